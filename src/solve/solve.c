#include "solve/solve.h"

#include "base/jobs.h"
#include "solve/passes.h"

static const lk_repair_step REPAIR_STEPS[] = {
    LK_REPAIR_ROOMS, LK_REPAIR_ROOMS, LK_REPAIR_BURIED, LK_REPAIR_BURIED, LK_REPAIR_LEAKS,
};

// Nodes are numbered in 32 bits, and each level can have as many as there are texels.
static const uint32_t MAX_TEXELS = UINT32_MAX / (LK_LEVELS + 1);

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

static bool release_arrays(lk_device *device, const lk_array_id *arrays, size_t count) {
    bool released = true;
    for (size_t i = 0; i < count; i++) {
        released = lk_device_reserve(device, arrays[i], 0) && released;
    }
    return released;
}

// Returns each texel's finished light.
static const lk_finished *finish_texels(lk_solver *solver) {
    static const lk_array_id spent[] = {LK_ARRAY_cache,  LK_ARRAY_albedos,
                                        LK_ARRAY_links,  LK_ARRAY_predicted,
                                        LK_ARRAY_guides, LK_ARRAY_guide_counts};
    size_t count = solver->params.texel_count;
    if (!release_arrays(solver->device, spent, LK_COUNT_OF(spent))) {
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

typedef struct painter {
    lk_context *context;
    const lk_texel *texels;
    const lk_finished *finished;
    lk_lightmaps *lightmaps;
    uint8_t *touched;
    atomic_uint buried;
} painter;

static void paint_texels(void *data, size_t begin, size_t end) {
    painter *p = data;
    unsigned buried = 0;
    for (size_t i = begin; i < end; i++) {
        lk_texel texel = p->texels[i];
        lk_finished finished = p->finished[i];
        if (!isfinite(lk_brightness(finished.light))) {
            lk_fail(p->context, LK_ERROR_INPUT, "the light is too strong to compute");
            return;
        }
        memcpy(&p->lightmaps->pixels[3 * (size_t)texel.pixel], &finished.light, sizeof(lk_vec3));
        p->lightmaps->coverage[texel.pixel] = lk_min(texel.area, 1);
        p->touched[texel.pixel] = texel.flags != 0;
        bool unlit = finished.standing == LK_STANDING_DOUBTFUL && lk_largest(finished.light) == 0;
        buried +=
            unlit || finished.standing == LK_STANDING_FILLED || (texel.flags & LK_TEXEL_MOVED);
    }
    atomic_fetch_add(&p->buried, buried);
}

static bool paint_lightmaps(const lk_solver *solver, painter *p) {
    size_t count = solver->world->pixel_count;
    lk_arena *arena = &p->lightmaps->arena;
    p->lightmaps->pixels = LK_NEW(solver->context, arena, float, 3 * count);
    p->lightmaps->coverage = LK_NEW(solver->context, arena, float, count);
    p->touched = LK_NEW(solver->context, arena, uint8_t, count);
    return lk_parallel_for(solver->context, solver->params.texel_count, 1 << 14, paint_texels, p);
}

bool lk_solve(lk_context *context, lk_device *device, const lk_scene_data *scene,
              const lk_world *world, lk_coverage *coverage, const lk_solve_options *options,
              lk_lightmaps *lightmaps, uint8_t **touched, lk_solve_report *report) {
    if (coverage->texel_count > MAX_TEXELS) {
        return lk_fail(context, LK_ERROR_INPUT,
                       "the scene covers %u texels and the limit is %u; use a larger texel size",
                       coverage->texel_count, MAX_TEXELS);
    }
    lk_solver solver = {.context = context, .device = device, .world = world, .coverage = coverage};
    solver.params.texel_size = world->texel_size;
    solver.params.texel_count = coverage->texel_count;
    *report = (lk_solve_report){0};

    lk_span left = context->span;
    lk_take_span(&solver, &left, options->reference ? 0.01 : 0.2);
    bool done = lk_load_lights(&solver, scene) && arrange_texels(&solver, options->reference);
    lk_take_span(&solver, &left, 0.99);
    done = done && (options->reference ? lk_run_reference_passes
                                       : lk_run_cached_passes)(&solver, options->quality);
    context->span = left;
    painter p = {.context = context, .lightmaps = lightmaps};
    p.finished = done ? finish_texels(&solver) : NULL;
    p.texels = coverage->texels;

#define ARRAY_ID(type, name) LK_ARRAY_##name,
    static const lk_array_id all[] = {LK_LIGHT_ARRAYS(ARRAY_ID) LK_TEXEL_ARRAYS(ARRAY_ID)
                                          LK_SOLVER_ARRAYS(ARRAY_ID)};
    done =
        release_arrays(device, all, LK_COUNT_OF(all)) && p.finished && paint_lightmaps(&solver, &p);
    *touched = p.touched;
    report->buried_texels = atomic_load(&p.buried);
    lk_arena_free(&solver.arena);
    return done;
}
