// The passes of smooth light.
#include "solve/passes.h"

enum {
    CACHED_SAMPLES_PER_RUN = 256,
    PATHS_PER_RUN = 32,
    SCOUT_LEVEL = 2,
};

// The gather passes' shares of the samples. Each has a better cache and guide than the last, so
// earlier samples count for less once it is in. The scouts' count only where there are no others.
static const struct {
    float share, carry;
} GATHER_PASSES[] = {{0.125f, 1e-4f}, {0.25f, 0.5f}, {0.625f, 0.75f}};

static bool refresh_cache(lk_solver *solver, lk_cache_use use) {
    lk_span left = solver->context->span;
    lk_take_span(solver, &left, 0);
    solver->params.cache_use = use;
    bool refreshed = lk_run_on_texels(solver, LK_KERNEL_cache);
    solver->context->span = left;
    return refreshed;
}

static bool gather_and_denoise(lk_solver *solver, float samples, bool final) {
    lk_span left = solver->context->span;
    lk_take_span(solver, &left, 0.95);
    solver->params.planned = true;
    if (!lk_run_sampler(solver, LK_KERNEL_gather, samples,
                        solver->params.cache_use == LK_CACHE_ALL ? CACHED_SAMPLES_PER_RUN
                                                                 : PATHS_PER_RUN)) {
        return false;
    }
    solver->context->span = left;
    return lk_denoise(solver, final);
}

static const lk_cluster *cluster_at(const lk_solver *solver, uint32_t node) {
    return &solver->clusters[node - solver->params.texel_count];
}

bool lk_scout(lk_solver *solver, const lk_effort *e) {
    const uint32_t *starts = solver->level_starts;
    memset(solver->demands, 0, solver->params.texel_count * sizeof *solver->demands);
    double demand = 0;
    for (uint32_t node = starts[SCOUT_LEVEL]; node < starts[SCOUT_LEVEL + 1]; node++) {
        float share = lk_min(solver->nodes[node].area / (1 << 2 * SCOUT_LEVEL), 1);
        solver->demands[cluster_at(solver, node)->texel] = share;
        demand += share;
    }
    float samples = lk_max(e->gather_samples / 3, LK_PACKET);
    samples = lk_power_of_two_below(samples * lk_boost_for(e, 16.0 * samples * demand));
    float least = LK_PACKET / samples;
    solver->largest_demand = 1;
    for (uint32_t node = starts[LK_LEVELS - 1]; node < starts[LK_LEVELS]; node++) {
        float *wanted = &solver->demands[cluster_at(solver, node)->texel];
        *wanted = lk_max(*wanted, least);
    }
    return lk_device_share(solver->device, LK_ARRAY_demands, solver->demands,
                           solver->params.texel_count) &&
           refresh_cache(solver, LK_CACHE_DIRECT) && gather_and_denoise(solver, samples, false);
}

static bool gather_pass(lk_solver *solver, const lk_effort *e, size_t pass) {
    double demand = 0;
    if (!refresh_cache(solver, LK_CACHE_ALL) || !lk_plan(solver, LK_KERNEL_plan_gather, &demand)) {
        return false;
    }
    float samples = e->gather_samples * lk_boost_for(e, e->gather_samples * demand);
    samples *= GATHER_PASSES[pass].share;
    solver->params.carry = GATHER_PASSES[pass].carry;
    solver->params.guided = pass > 0;
    solver->params.learning = pass + 1 < LK_COUNT_OF(GATHER_PASSES);
    return gather_and_denoise(solver, samples, !solver->params.learning) &&
           (!solver->params.learning || lk_device_run(solver->device, LK_KERNEL_guide,
                                                      &solver->params, 0, solver->guide_count));
}

bool lk_gather(lk_solver *solver, const lk_effort *e) {
    // Where small parts are few, each can have more.
    uint32_t top_count = solver->level_starts[LK_LEVELS] - solver->level_starts[LK_LEVELS - 1];
    solver->params.least_demand =
        lk_clamp(0.1f * (float)solver->params.texel_count / (float)top_count, 1, 6);
    lk_span left = solver->context->span;
    double shares_left = 1;
    for (size_t pass = 0; pass < LK_COUNT_OF(GATHER_PASSES); pass++) {
        lk_take_span(solver, &left, GATHER_PASSES[pass].share / shares_left);
        shares_left -= GATHER_PASSES[pass].share;
        if (!gather_pass(solver, e, pass)) {
            return false;
        }
    }
    return true;
}

bool lk_trace_paths(lk_solver *solver, float samples) {
    return lk_run_sampler(solver, LK_KERNEL_gather, samples, PATHS_PER_RUN);
}
