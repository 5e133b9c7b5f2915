// The first, sparse samples of smooth light, which fill the cache.
#include "kernel/nodes.h"
#include "solve/gather_steps.h"
#include "solve/passes.h"

enum {
    SCOUT_LEVEL = 2,
    MOST_GLOW_SAMPLES = 256,
};

static const double SCOUT_TIME_SHARE = 0.1;
static const double GLOW_SHARE = 0.02; // of the effort

static const lk_cluster *cluster_at(const lk_solver *solver, uint32_t node) {
    return &solver->clusters[node - solver->params.texel_count];
}

bool lk_scout(lk_solver *solver) {
    const uint32_t *starts = solver->level_starts;
    memset(solver->demands, 0, solver->params.texel_count * sizeof *solver->demands);
    double demand = 0;
    for (uint32_t node = starts[SCOUT_LEVEL]; node < starts[SCOUT_LEVEL + 1]; node++) {
        float share = lk_min(solver->nodes[node].area / (1 << 2 * SCOUT_LEVEL), 1);
        solver->demands[cluster_at(solver, node)->texel] = share;
        demand += share;
    }
    // Under a deadline the first round may be the only one, so it is a packet for every top node.
    bool timed = solver->deadline > 0;
    float samples = lk_max(solver->effort.samples / 3, timed ? LK_PACKET : LK_PACKET / 2.0f);
    samples =
        lk_power_of_two_below(samples * lk_boost_for(&solver->effort, 16.0 * samples * demand));
    float least = timed ? 1 : LK_PACKET / samples;
    solver->largest_demand = 1;
    for (uint32_t node = starts[LK_LEVELS - 1]; node < starts[LK_LEVELS]; node++) {
        float *wanted = &solver->demands[cluster_at(solver, node)->texel];
        demand += lk_max(least - *wanted, 0);
        *wanted = lk_max(*wanted, least);
    }
    lk_ration ration = {lk_gather_sampler(true), demand, LK_PACKET, samples, SCOUT_TIME_SHARE};
    float taken = 0;
    return lk_refresh_cache(solver, LK_CACHE_DIRECT) && lk_plant_sights(solver) &&
           lk_take_ration(solver, ration, &taken) && lk_denoise(solver, false) &&
           lk_learn_sights(solver);
}

// A scout stands for its whole cluster, so either all of a cluster is sampled anew or none of it.
static bool spread_over_clusters(lk_solver *solver, double *demand) {
    lk_data data = {.nodes = solver->nodes};
    uint32_t first = solver->level_starts[SCOUT_LEVEL];
    bool *wanted = LK_NEW(solver->context, &solver->arena, bool,
                          solver->level_starts[SCOUT_LEVEL + 1] - first);
    for (uint32_t i = 0; wanted && i < solver->params.texel_count; i++) {
        wanted[lk_ancestor(&data, i, SCOUT_LEVEL) - first] |= solver->demands[i] > 0;
    }
    *demand = 0;
    for (uint32_t i = 0; wanted && i < solver->params.texel_count; i++) {
        solver->demands[i] = wanted[lk_ancestor(&data, i, SCOUT_LEVEL) - first];
        *demand += solver->demands[i];
    }
    lk_release(&solver->arena, wanted);
    return !lk_failed(solver->context);
}

bool lk_gather_glows(lk_solver *solver) {
    double demand = 0;
    bool has_hot_texels = solver->params.hot_light > 0;
    if ((solver->params.lighting.emitter_count == 0 && !has_hot_texels) ||
        !lk_plan(solver, LK_KERNEL_plan_glows, &demand) || demand == 0) {
        return !lk_failed(solver->context);
    }
    // Hot texels in a corner light each other many times over, which only whole paths find.
    lk_cache_use use = has_hot_texels ? LK_CACHE_DIRECT : LK_CACHE_ALL;
    if (!spread_over_clusters(solver, &demand) || !lk_refresh_cache(solver, use)) {
        return false;
    }
    double affordable = GLOW_SHARE * solver->effort.samples * solver->params.texel_count / demand;
    float samples = lk_clamp((float)affordable, LK_PACKET, MOST_GLOW_SAMPLES);
    return lk_run_sampler(solver, lk_gather_sampler(true), samples) && lk_denoise(solver, false);
}
