#include "solve/budget.h"

#include "base/jobs.h"

// Surveying a texel costs about as much as this many gather samples, on any device.
static const double SAMPLES_PER_SURVEY = 2;

void lk_fit_effort_to_deadline(lk_solver *solver) {
    double surveys = (solver->deadline - lk_now()) / solver->survey_seconds;
    solver->effort =
        lk_effort_within(solver->effort, lk_max((float)(SAMPLES_PER_SURVEY * surveys), 1));
}

bool lk_plan(lk_solver *solver, lk_kernel_id kernel, double *total) {
    if (!lk_run_aside(solver, kernel, solver->params.texel_count) ||
        !lk_device_fetch(solver->device, LK_ARRAY_demands)) {
        return false;
    }
    *total = 0;
    solver->largest_demand = 0;
    for (uint32_t i = 0; i < solver->params.texel_count; i++) {
        *total += solver->demands[i];
        solver->largest_demand = lk_max(solver->largest_demand, solver->demands[i]);
    }
    return true;
}

// Each round is sized by the pace of the last. The first stops short, in case that has changed.
static bool gather_against_clock(lk_solver *solver, lk_ration ration, float *taken) {
    lk_span whole = solver->context->span;
    double start = lk_now();
    double seconds = fmax(ration.time_share * (solver->deadline - start), 1e-6);
    double elapsed = 0;
    do {
        double planned = (seconds - elapsed) * (*taken > 0 ? 1 : 0.8);
        float samples = lk_max((float)(solver->pace * planned / ration.demand), ration.least);
        samples = lk_min(samples, ration.most - *taken);
        double foreseen = solver->pace > 0 ? samples * ration.demand / solver->pace : 0;
        solver->context->span =
            lk_subspan(whole, elapsed / seconds, fmin((elapsed + foreseen) / seconds, 1));
        if (!lk_run_sampler(solver, ration.sampler, samples)) {
            return false;
        }
        *taken += samples;
        double before = elapsed;
        elapsed = lk_now() - start;
        solver->pace = samples * ration.demand / fmax(elapsed - before, 1e-6);
    } while (*taken < 0.999f * ration.most && elapsed < 0.95 * seconds);
    return true;
}

bool lk_take_ration(lk_solver *solver, lk_ration ration, float *taken) {
    *taken = solver->deadline > 0 ? 0 : ration.most;
    return solver->deadline > 0 ? gather_against_clock(solver, ration, taken)
                                : lk_run_sampler(solver, ration.sampler, ration.most);
}
