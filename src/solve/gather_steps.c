#include "solve/gather_steps.h"

#include "kernel/sources.h"

lk_sampler lk_gather_sampler(bool planned) {
    return (lk_sampler){LK_KERNEL_gather, LK_KERNEL_merge_gather, planned, LK_PACKET, LK_PACKET};
}

bool lk_refresh_cache(lk_solver *solver, lk_cache_use use) {
    solver->params.cache_use = use;
    return lk_run_aside(solver, LK_KERNEL_cache, solver->params.texel_count);
}

static bool run_on_guides(lk_solver *solver, lk_kernel_id kernel) {
    return lk_run_aside(solver, kernel, solver->guide_count);
}

bool lk_plant_sights(lk_solver *solver) {
    solver->params.sighted = lk_has_any_source(&solver->params, LK_TREE_SOURCES);
    solver->params.learns_sights = true;
    size_t count = (size_t)LK_TREE_SOURCES * LK_SIGHTS * solver->guide_count;
    return !solver->params.sighted || (lk_device_reserve(solver->device, LK_ARRAY_sights, count) &&
                                       run_on_guides(solver, LK_KERNEL_plant_sights));
}

bool lk_learn_sights(lk_solver *solver) {
    return !solver->params.sighted || run_on_guides(solver, LK_KERNEL_learn_sights);
}

bool lk_learn_guides(lk_solver *solver) {
    return run_on_guides(solver, LK_KERNEL_guide);
}
