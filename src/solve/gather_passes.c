// The passes of smooth light.
#include "solve/gather_steps.h"
#include "solve/passes.h"

enum {
    MOST_LEARNING_SAMPLES = 1024, // more would teach the guides nothing, and overflow their counts
};

// Each gather pass takes a share of the samples that are left. It has a better cache and guide than
// the last, so earlier samples count for less once it is in. The scouts' count only where there are
// no others.
static const struct {
    float share, carry;
} GATHER_PASSES[] = {{0.125f, 1e-4f}, {0.29f, 0.5f}, {1, 0.75f}};

// `share` is of the work that the passes before have left.
static lk_ration ration_for(const lk_solver *solver, double demand, double share, double done) {
    const lk_effort *effort = &solver->effort;
    double work = effort->samples * (effort->is_draft ? solver->calm_demand : demand);
    work = effort->mean_samples > 0 ? (double)effort->mean_samples * solver->params.texel_count
                                    : work * lk_boost_for(effort, work);
    float most = (float)(work * (1 - done) * share / demand);
    return (lk_ration){lk_gather_sampler(true), demand, 0.5f, most, share};
}

// `done` is the share of the work that the passes have taken so far.
static bool gather_pass(lk_solver *solver, size_t pass, double *done) {
    solver->params.carry = GATHER_PASSES[pass].carry;
    solver->params.heeds_noise = true;
    double demand = 0;
    if (!lk_refresh_cache(solver, LK_CACHE_ALL) ||
        !lk_plan(solver, LK_KERNEL_plan_gather, &demand)) {
        return false;
    }
    bool learning = pass + 1 < LK_COUNT_OF(GATHER_PASSES);
    solver->params.guided = pass > 0;
    solver->params.learning = learning;
    solver->params.learns_sights = learning;
    lk_ration ration = ration_for(solver, demand, GATHER_PASSES[pass].share, *done);
    float due = ration.most;
    ration.most = learning ? lk_min(due, MOST_LEARNING_SAMPLES) : due;
    float taken = 0;
    if (!lk_take_ration(solver, ration, &taken) || !lk_denoise(solver, !learning)) {
        return false;
    }
    solver->smooth_samples += taken * demand;
    *done += (1 - *done) * GATHER_PASSES[pass].share * taken / due;
    return !learning || (lk_learn_guides(solver) && lk_learn_sights(solver));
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
    if (!lk_gather_glows(solver) || !measure_calm_demand(solver)) {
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
    lk_ration ration = {lk_gather_sampler(false), solver->params.texel_count, LK_PACKET, most, 1};
    float taken = 0;
    bool done = lk_take_ration(solver, ration, &taken);
    solver->smooth_samples = taken * ration.demand;
    return done;
}
