// The order of passes.
#include "solve/passes.h"

// Sets params.dim_light from the mean logarithm of the lit texels, which neither sunlit nor
// sealed places can sway.
static bool measure_dim_light(lk_solver *solver) {
    double flux = 0;
    if (!lk_plan(solver, LK_KERNEL_measure, &flux)) {
        return false;
    }
    double logarithms = 0;
    double area = 0;
    uint32_t stride = solver->params.texel_count / 65536 + 1;
    for (uint32_t i = 0; i < solver->params.texel_count; i += stride) {
        if (solver->demands[i] > 0) {
            logarithms += solver->nodes[i].area * log((double)solver->demands[i]);
            area += solver->nodes[i].area;
        }
    }
    solver->params.dim_light = area > 0 ? lk_max(0.1f * (float)exp(logarithms / area), 1e-15f) : 1;
    return true;
}

static bool reserve_for_passes(lk_solver *solver) {
    lk_device *device = solver->device;
    size_t texels = solver->params.texel_count;
    size_t nodes = solver->level_starts[LK_LEVELS];
    solver->demands = LK_NEW(solver->context, &solver->arena, float, texels);
    return solver->demands && lk_device_share(device, LK_ARRAY_demands, solver->demands, texels) &&
           lk_device_reserve(device, LK_ARRAY_albedos, texels) &&
           lk_device_reserve(device, LK_ARRAY_cache, solver->world->pixel_count) &&
           lk_device_reserve(device, LK_ARRAY_direct, texels) &&
           lk_device_reserve(device, LK_ARRAY_gathered, nodes) &&
           lk_device_reserve(device, LK_ARRAY_predicted, texels) &&
           lk_device_reserve(device, LK_ARRAY_denoised, nodes);
}

bool lk_run_cached_passes(lk_solver *solver) {
    solver->params.filtered = true;
    double direct_share = lk_min(0.02f + 0.003f * lk_lights_per_sample(solver), 0.2f);
    lk_span left = solver->context->span;
    lk_take_span(solver, &left, 0.01);
    bool done = reserve_for_passes(solver) && lk_run_on_texels(solver, LK_KERNEL_albedo);
    lk_take_span(solver, &left, direct_share);
    done = done && lk_start_direct(solver);
    lk_take_span(solver, &left, 0.01);
    done = done && lk_refine_hot_spots(solver) && lk_choose_hot_texels(solver);
    lk_take_span(solver, &left, 0.08);
    done = done && lk_scout(solver);
    lk_take_span(solver, &left, direct_share);
    done = done && measure_dim_light(solver) && lk_refine_direct(solver);
    // A second round follows thin shadows and sunbeams into the texels where they were missed.
    lk_take_span(solver, &left, direct_share / 2);
    done = done && (solver->effort.is_draft || lk_refine_direct(solver));
    solver->context->span = left;
    return done && lk_gather(solver);
}

bool lk_run_reference_passes(lk_solver *solver) {
    size_t texels = solver->params.texel_count;
    lk_span left = solver->context->span;
    lk_take_span(solver, &left, 0.1);
    bool done = lk_device_reserve(solver->device, LK_ARRAY_direct, texels) &&
                lk_device_reserve(solver->device, LK_ARRAY_gathered, texels) &&
                lk_sample_direct(solver, lk_max(solver->effort.samples / 16, 1));
    solver->context->span = left;
    return done && lk_trace_paths(solver);
}
