#include "solve/sampler.h"

#include "kernel/random.h"

enum {
    CHORES_PER_RUN = 64, // of one texel
    // A CPU loses nothing by long items, and a little by starting each.
    CPU_CHORE_FACTOR = 8,
    SMALLEST_BATCH = 1 << 18,
    LARGEST_BATCH = 1 << 21,
};

typedef struct run {
    lk_solver *solver;
    lk_sampler sampler;
    float samples, taken, limit; // in all, in earlier runs, and at most in this one
    lk_chore *chores;
    uint32_t capacity;
} run;

// Clears the mantissa.
float lk_power_of_two_below(float value) {
    return lk_bits_float(lk_float_bits(value) & 0x7f800000u);
}

// Its mean over many texels is what was asked for.
static uint32_t sample_count(const run *r, uint32_t texel) {
    float wanted = r->samples * (r->sampler.planned ? r->solver->demands[texel] : 1) - r->taken;
    if (!(wanted > 0)) {
        return 0;
    }
    wanted = lk_min(wanted, r->limit);
    float below = lk_power_of_two_below(wanted);
    float above = lk_max(2 * below, (float)r->sampler.least);
    below = below < (float)r->sampler.least ? 0 : below;
    // The golden ratio spreads the texels that round up evenly among their neighbours.
    float chance = lk_unit_float(texel * 0x9e3779b9u + r->solver->params.seed);
    return (uint32_t)(chance * (above - below) < wanted - below ? above : below);
}

// Lists the chores of as many texels from `*next` as fit, and returns their number.
static uint32_t fill_batch(const run *r, uint32_t *next) {
    const lk_params *params = &r->solver->params;
    uint32_t listed = 0;
    uint32_t texel = *next;
    for (; texel < params->texel_count && listed + CHORES_PER_RUN <= r->capacity; texel++) {
        uint32_t count = sample_count(r, texel);
        for (uint32_t first = 0; first < count; first += params->chore_samples) {
            r->chores[listed++] = (lk_chore){texel, (uint16_t)first, (uint16_t)count};
        }
    }
    *next = texel;
    return listed;
}

static bool run_batches(const run *r) {
    lk_solver *solver = r->solver;
    lk_span whole = solver->context->span;
    double texel_count = solver->params.texel_count;
    bool done = true;
    for (uint32_t next = 0; done && next < solver->params.texel_count;) {
        double begin = next / texel_count;
        uint32_t count = fill_batch(r, &next);
        solver->context->span = lk_subspan(whole, begin, next / texel_count);
        done = lk_device_share(solver->device, LK_ARRAY_chores, r->chores, count) &&
               lk_device_run(solver->device, r->sampler.kernel, &solver->params, 0, count) &&
               lk_device_run(solver->device, r->sampler.merge, &solver->params, 0, count);
    }
    return done;
}

static bool run_all(run *r) {
    lk_solver *solver = r->solver;
    lk_span left = solver->context->span;
    float most = r->samples * (r->sampler.planned ? solver->largest_demand : 1);
    int runs = (int)lk_max(ceilf(most / r->limit), 1);
    // Few texels need the later runs, so those count for little.
    float typical = lk_clamp(r->samples / r->limit, 1, (float)runs);
    for (int i = 0; i < runs; i++) {
        r->taken = (float)i * r->limit;
        lk_take_span(solver, &left, i + 1 < runs ? 0.9 / lk_max(typical - (float)i, 1) : 1);
        solver->params.seed += 0x61c88647u;
        if (!run_batches(r)) {
            return false;
        }
        solver->params.carry = 1;
    }
    return true;
}

bool lk_run_sampler(lk_solver *solver, lk_sampler sampler, float samples) {
    bool is_gpu = lk_device_describe(solver->device)->is_gpu;
    solver->params.chore_samples = sampler.chore_samples * (is_gpu ? 1 : CPU_CHORE_FACTOR);
    // Each batch takes a GPU a few launches to come up to speed.
    uint32_t capacity = is_gpu ? (uint32_t)lk_clamp(2.0f * (float)solver->params.texel_count,
                                                    SMALLEST_BATCH, LARGEST_BATCH)
                               : SMALLEST_BATCH;
    if (!solver->chores) {
        solver->chores = LK_NEW(solver->context, &solver->arena, lk_chore, capacity);
        if (!solver->chores || !lk_device_reserve(solver->device, LK_ARRAY_yields, capacity)) {
            return false;
        }
    }
    float limit = (float)(CHORES_PER_RUN * sampler.chore_samples);
    run r = {solver, sampler, samples, 0, limit, solver->chores, capacity};
    return run_all(&r);
}
