// The passes of smooth light.
#include "kernel/nodes.h"
#include "solve/passes.h"

enum {

    SCOUT_LEVEL = 2,
    MOST_GLOW_SAMPLES = 256,
    MOST_LEARNING_SAMPLES = 1024, // more would teach the guides nothing, and overflow their counts
};

static const double SCOUT_TIME_SHARE = 0.1;
static const double GLOW_SHARE = 0.02; // of the effort

// Each gather pass takes a share of the samples that are left. It has a better cache and guide than
// the last, so earlier samples count for less once it is in. The scouts' count only where there are
// no others.
static const struct {
    float share, carry;
} GATHER_PASSES[] = {{0.125f, 1e-4f}, {0.29f, 0.5f}, {1, 0.75f}};

static lk_sampler gather_sampler(bool planned) {
    return (lk_sampler){LK_KERNEL_gather, LK_KERNEL_merge_gather, planned, LK_PACKET, LK_PACKET};
}

// Runs a kernel that is too quick to count as progress.
static bool run_aside(lk_solver *solver, lk_kernel_id kernel, uint32_t count) {
    lk_span left = solver->context->span;
    lk_take_span(solver, &left, 0);
    bool done = lk_device_run(solver->device, kernel, &solver->params, 0, count);
    solver->context->span = left;
    return done;
}

static bool refresh_cache(lk_solver *solver, lk_cache_use use) {
    solver->params.cache_use = use;
    return run_aside(solver, LK_KERNEL_cache, solver->params.texel_count);
}

static bool run_on_guides(lk_solver *solver, lk_kernel_id kernel) {
    return run_aside(solver, kernel, solver->guide_count);
}

static bool plant_sights(lk_solver *solver) {
    solver->params.sighted = solver->params.major_lamps > 0 || solver->params.hot_light > 0 ||
                             solver->params.lighting.emitter_count > 0;
    size_t count = (size_t)LK_TREE_SOURCES * LK_SIGHTS * solver->guide_count;
    return !solver->params.sighted || (lk_device_reserve(solver->device, LK_ARRAY_sights, count) &&
                                       run_on_guides(solver, LK_KERNEL_plant_sights));
}

static bool learn_sights(lk_solver *solver) {
    return !solver->params.sighted || run_on_guides(solver, LK_KERNEL_learn_sights);
}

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
    float samples = lk_max(solver->effort.samples / 3, LK_PACKET / 2.0f);
    samples =
        lk_power_of_two_below(samples * lk_boost_for(&solver->effort, 16.0 * samples * demand));
    // Under a deadline, the first round may be the only one.
    float least = solver->deadline > 0 ? 1 : LK_PACKET / samples;
    solver->largest_demand = 1;
    for (uint32_t node = starts[LK_LEVELS - 1]; node < starts[LK_LEVELS]; node++) {
        float *wanted = &solver->demands[cluster_at(solver, node)->texel];
        demand += lk_max(least - *wanted, 0);
        *wanted = lk_max(*wanted, least);
    }
    lk_ration ration = {gather_sampler(true), demand, LK_PACKET, samples, SCOUT_TIME_SHARE};
    float taken = 0;
    return refresh_cache(solver, LK_CACHE_DIRECT) && plant_sights(solver) &&
           lk_take_ration(solver, ration, &taken) && lk_denoise(solver, false) &&
           learn_sights(solver);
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

static bool gather_glows(lk_solver *solver) {
    double demand = 0;
    if (solver->params.lighting.emitter_count == 0 ||
        !lk_plan(solver, LK_KERNEL_plan_glows, &demand) || demand == 0) {
        return !lk_failed(solver->context);
    }
    if (!spread_over_clusters(solver, &demand) || !refresh_cache(solver, LK_CACHE_ALL)) {
        return false;
    }
    double affordable = GLOW_SHARE * solver->effort.samples * solver->params.texel_count / demand;
    float samples = lk_clamp((float)affordable, LK_PACKET, MOST_GLOW_SAMPLES);
    return lk_run_sampler(solver, gather_sampler(true), samples) && lk_denoise(solver, false);
}

// `share` is of the work that the passes before have left.
static lk_ration ration_for(const lk_solver *solver, double demand, double share, double done) {
    const lk_effort *effort = &solver->effort;
    double work = effort->samples * (effort->is_draft ? solver->calm_demand : demand);
    work = effort->mean_samples > 0 ? (double)effort->mean_samples * solver->params.texel_count
                                    : work * lk_boost_for(effort, work);
    float most = (float)(work * (1 - done) * share / demand);
    return (lk_ration){gather_sampler(true), demand, 0.5f, most, share};
}

// `done` is the share of the work that the passes have taken so far.
static bool gather_pass(lk_solver *solver, size_t pass, double *done) {
    solver->params.carry = GATHER_PASSES[pass].carry;
    solver->params.heeds_noise = true;
    double demand = 0;
    if (!refresh_cache(solver, LK_CACHE_ALL) || !lk_plan(solver, LK_KERNEL_plan_gather, &demand)) {
        return false;
    }
    bool learning = pass + 1 < LK_COUNT_OF(GATHER_PASSES);

    solver->params.guided = pass > 0;
    solver->params.learning = learning;
    lk_ration ration = ration_for(solver, demand, GATHER_PASSES[pass].share, *done);
    float due = ration.most;
    ration.most = learning ? lk_min(due, MOST_LEARNING_SAMPLES) : due;
    float taken = 0;
    if (!lk_take_ration(solver, ration, &taken) || !lk_denoise(solver, !learning)) {
        return false;
    }
    solver->smooth_samples += taken * demand;
    *done += (1 - *done) * GATHER_PASSES[pass].share * taken / due;
    return !learning || (run_on_guides(solver, LK_KERNEL_guide) && learn_sights(solver));
}

static bool measure_calm_demand(lk_solver *solver) {
    solver->params.carry = 1;
    solver->params.heeds_noise = false;
    return !solver->effort.is_draft || lk_plan(solver, LK_KERNEL_plan_gather, &solver->calm_demand);
}

bool lk_gather(lk_solver *solver) {
    // Where small parts are few, each can have more.
    uint32_t top_count = solver->level_starts[LK_LEVELS] - solver->level_starts[LK_LEVELS - 1];
    solver->params.least_demand =
        lk_clamp(0.08f * (float)solver->params.texel_count / (float)top_count, 0.5f, 6);
    lk_span left = solver->context->span;
    lk_take_span(solver, &left, 0);
    if (!gather_glows(solver) || !measure_calm_demand(solver)) {
        return false;
    }
    double done = 0;
    for (size_t pass = 0; pass < LK_COUNT_OF(GATHER_PASSES); pass++) {
        lk_take_span(solver, &left, GATHER_PASSES[pass].share);
        if (!gather_pass(solver, pass, &done)) {
            return false;
        }
    }
    return true;
}

bool lk_trace_paths(lk_solver *solver) {
    // With fewer than a packet, some texels would get none.
    float most = lk_max(solver->effort.mean_samples, LK_PACKET);
    lk_ration ration = {gather_sampler(false), solver->params.texel_count, LK_PACKET, most, 1};
    float taken = 0;
    bool done = lk_take_ration(solver, ration, &taken);
    solver->smooth_samples = taken * ration.demand;
    return done;
}
