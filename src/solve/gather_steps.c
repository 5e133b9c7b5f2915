#include "solve/gather_steps.h"

lk_sampler lk_gather_sampler(bool planned) {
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

bool lk_refresh_cache(lk_solver *solver, lk_cache_use use) {
    solver->params.cache_use = use;
    return run_aside(solver, LK_KERNEL_cache, solver->params.texel_count);
}

static bool run_on_guides(lk_solver *solver, lk_kernel_id kernel) {
    return run_aside(solver, kernel, solver->guide_count);
}

bool lk_plant_sights(lk_solver *solver) {
    solver->params.sighted = solver->params.major_lamps > 0 || solver->params.hot_light > 0 ||
                             solver->params.lighting.emitter_count > 0;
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
