// The steps that solve one part.
#include "base/jobs.h"
#include "solve/passes.h"

static const lk_repair_step REPAIR_STEPS[] = {
    LK_REPAIR_ROOMS,  LK_REPAIR_ROOMS,    LK_REPAIR_BURIED,
    LK_REPAIR_BURIED, LK_REPAIR_OUTLOOKS, LK_REPAIR_LEAKS,
};

// The last denoising and the repairs take about this share of the time of arranging the texels.
static const double FINISH_PER_ARRANGEMENT = 0.4;

// The survey, with the pyramid and guides unless the bake is a plain reference.
static bool arrange_texels(lk_solver *solver, bool reference) {
    lk_span left = solver->context->span;
    uint64_t *keys = LK_NEW(solver->context, &solver->arena, uint64_t, solver->params.texel_count);
    lk_take_span(solver, &left, 0.55);
    bool done = keys && lk_survey_texels(solver, keys);
    solver->context->span = left;
    done =
        done && (reference || (lk_assign_guides(solver, keys) && lk_build_pyramid(solver, keys)));
    lk_release(&solver->arena, keys);
    return done;
}

bool lk_release_arrays(lk_device *device, const lk_array_id *arrays, size_t count) {
    bool released = true;
    for (size_t i = 0; i < count; i++) {
        released = lk_device_reserve(device, arrays[i], 0) && released;
    }
    return released;
}

static const lk_finished *finish_texels(lk_solver *solver) {
    static const lk_array_id spent[] = {LK_ARRAY_cache,     LK_ARRAY_albedos, LK_ARRAY_links,
                                        LK_ARRAY_predicted, LK_ARRAY_guides,  LK_ARRAY_guide_counts,
                                        LK_ARRAY_sights,    LK_ARRAY_yields};
    size_t count = solver->params.texel_count;
    if (!lk_release_arrays(solver->device, spent, LK_COUNT_OF(spent))) {
        return NULL;
    }
    lk_span left = solver->context->span;
    lk_take_span(solver, &left, 0.3);
    lk_finished *finished = LK_NEW(solver->context, &solver->arena, lk_finished, 2 * count);
    bool done = finished &&
                lk_device_share(solver->device, LK_ARRAY_finished, finished, 2 * count) &&
                lk_run_on_texels(solver, LK_KERNEL_combine);
    for (size_t step = 0; done && step < LK_COUNT_OF(REPAIR_STEPS); step++) {
        lk_take_span(solver, &left, 0.3);
        solver->params.repair_step = REPAIR_STEPS[step];
        done = lk_run_on_texels(solver, LK_KERNEL_repair);
        solver->params.copy = 1 - solver->params.copy;
    }
    done = done && lk_device_fetch(solver->device, LK_ARRAY_finished);
    return done ? finished + solver->params.copy * count : NULL;
}

const lk_finished *lk_solve_part(lk_solver *solver, bool reference) {
    double start = lk_now();
    lk_span left = solver->context->span;
    lk_take_span(solver, &left, reference ? 0.01 : 0.2);
    // The survey needs only a rough idea of the light.
    lk_choose_major_lamps(solver, 1);
    if (!lk_device_share(solver->device, LK_ARRAY_light_nodes, solver->light_trees.nodes,
                         solver->light_trees.count) ||
        !arrange_texels(solver, reference)) {
        return NULL;
    }
    if (solver->deadline > 0) {
        solver->deadline -= FINISH_PER_ARRANGEMENT * (lk_now() - start);
        lk_fit_effort_to_deadline(solver);
    }
    lk_choose_major_lamps(solver, solver->effort.samples);
    lk_take_span(solver, &left, 0.99);
    bool done = reference ? lk_run_reference_passes(solver) : lk_run_cached_passes(solver);
    solver->context->span = left;
    return done ? finish_texels(solver) : NULL;
}
