#include "solve/budget.h"

static const lk_effort EFFORTS[] = {
    [LK_QUALITY_DRAFT] = {10, 32, 24, 2e6f, 16, 256},
    [LK_QUALITY_STANDARD] = {60, 256, 96, 8e6f, 192, 1024},
    [LK_QUALITY_HIGH] = {256, 1024, 256, 128e6f, 192, 8192},
};

const lk_effort *lk_effort_for(lk_quality quality) {
    return &EFFORTS[quality];
}

float lk_boost_for(const lk_effort *e, double work) {
    return lk_clamp(e->small_job / (float)work, 1, e->most_boost);
}

float lk_power_of_two_below(float value) {
    return exp2f(floorf(log2f(value)));
}

bool lk_plan(lk_solver *solver, lk_kernel_id kernel, double *total) {
    lk_span left = solver->context->span;
    lk_take_span(solver, &left, 0);
    if (!lk_run_on_texels(solver, kernel) || !lk_device_fetch(solver->device, LK_ARRAY_demands)) {
        return false;
    }
    *total = 0;
    solver->largest_demand = 0;
    for (uint32_t i = 0; i < solver->params.texel_count; i++) {
        *total += solver->demands[i];
        solver->largest_demand = lk_max(solver->largest_demand, solver->demands[i]);
    }
    solver->context->span = left;
    return true;
}

bool lk_run_sampler(lk_solver *solver, lk_kernel_id kernel, float samples, float per_run) {
    lk_span left = solver->context->span;
    float most = samples * (solver->params.planned ? solver->largest_demand : 1);
    int runs = (int)lk_max(ceilf(most / per_run), 1);
    // Texels that need no more leave a run at once, so the later runs count for little.
    float typical = lk_clamp(samples / per_run, 1, (float)runs);
    solver->params.samples = samples;
    solver->params.run_limit = per_run;
    for (int run = 0; run < runs; run++) {
        solver->params.samples_taken = (float)run * per_run;
        lk_take_span(solver, &left, run + 1 < runs ? 0.9 / lk_max(typical - (float)run, 1) : 1);
        solver->params.seed += 0x61c88647u;
        if (!lk_run_on_texels(solver, kernel)) {
            return false;
        }
        solver->params.carry = 1;
    }
    return true;
}
