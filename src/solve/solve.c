// Solves the parts in turn, blends their light and paints it into the atlases.
#include "solve/solve.h"

#include "base/jobs.h"
#include "solve/parts.h"
#include "solve/solver.h"

enum {
    GRAIN = 1 << 14,
    DEFAULT_PART_TEXELS = 5000000, // about 1.5 GB
};

typedef struct result {
    lk_vec3 light;
    float area; // less what a wall parts from the texel's anchor
} result;

typedef struct blender {
    lk_solver base; // with the lights; each part starts from a copy
    const lk_solve_options *options;
    lk_coverage *coverage;
    lk_span span;
    result *results; // for each texel of the whole coverage, whose flags are set too
    lk_solve_report *report;

    const lk_part *part;
    const lk_solver *solver;
    const lk_finished *finished;
    _Atomic uint64_t buried; // in 256ths, since parts share texels

    lk_lightmaps *lightmaps;
    uint8_t *texel_flags;
} blender;

static bool is_buried(lk_texel texel, lk_finished finished) {
    bool unlit = finished.standing == LK_STANDING_DOUBTFUL && lk_largest(finished.light) == 0;
    return unlit || finished.standing == LK_STANDING_FILLED || (texel.flags & LK_TEXEL_MOVED);
}

static void blend_members(void *data, size_t begin, size_t end) {
    blender *b = data;
    uint64_t buried = 0;
    for (size_t i = begin; i < end; i++) {
        lk_member member = b->part->members[i];
        lk_texel *whole = &b->coverage->texels[member.texel];
        uint32_t index = b->solver->pixel_texels[whole->pixel];
        lk_texel solved = b->solver->coverage->texels[index];
        lk_finished finished = b->finished[index];
        result *sum = &b->results[member.texel];
        sum->light = lk_add_scaled(sum->light, finished.light, member.weight);
        // The survey gives the same answer in every part.
        sum->area = solved.area;
        whole->flags |= (uint16_t)(solved.flags | (finished.is_parted ? LK_TEXEL_PARTED : 0));
        buried += is_buried(solved, finished) ? (uint64_t)lroundf(256 * member.weight) : 0;
    }
    atomic_fetch_add(&b->buried, buried);
}

static bool release_part_arrays(lk_device *device) {
    static const lk_array_id arrays[] = {LK_TEXEL_ARRAYS(LK_ARRAY_ID)
                                             LK_SOLVER_ARRAYS(LK_ARRAY_ID)};
    return lk_release_arrays(device, arrays, LK_COUNT_OF(arrays));
}

static bool solve_part(void *data, const lk_part *part) {
    blender *b = data;
    lk_context *context = b->base.context;
    double share = part->span.end - part->span.start;
    lk_coverage coverage = {0};
    lk_solver solver = b->base;
    solver.arena = (lk_arena){0};
    solver.coverage = &coverage;
    solver.params.texel_count = part->count;
    solver.effort = lk_effort_for(b->options, share);

    if (b->options->deadline > 0) {
        double now = lk_now();
        solver.deadline = now + (b->options->deadline - now) * share / (1 - part->span.start);
    }
    context->span = lk_subspan(b->span, part->span.start, part->span.end);

    b->part = part;
    b->solver = &solver;
    b->finished = lk_cover_part(context, b->coverage, part, &coverage)
                      ? lk_solve_part(&solver, b->options->reference)
                      : NULL;
    bool done = release_part_arrays(solver.device) && b->finished &&
                lk_parallel_for(context, part->count, GRAIN, blend_members, b);
    if (done) {
        b->report->parts++;
        b->report->samples += share * solver.smooth_samples / part->count;
    }
    lk_arena_free(&solver.arena);
    lk_arena_free(&coverage.arena);
    return done;
}

static bool solve_parts(blender *b) {
    const lk_solver *base = &b->base;
    uint32_t fitting =
        lk_part_capacity(lk_device_memory_of(base->device), base->world->pixel_count);
    if (fitting < LK_SMALLEST_PART) {
        return lk_fail(base->context, LK_ERROR_DEVICE,
                       "%s has too little memory for this scene's triangles, textures and atlases; "
                       "use another device or a larger texel size",
                       lk_device_describe(base->device)->name);
    }
    uint32_t wanted = b->options->part_texels ? b->options->part_texels : DEFAULT_PART_TEXELS;
    return b->coverage->texel_count == 0 ||
           lk_visit_parts(base->context, base->world, b->coverage,
                          wanted < fitting ? wanted : fitting, solve_part, b);
}

// Engines that light with an unshadowed sky do not bounce it. So it is solved apart, and added.
static bool solve_with_ambient(blender *b, const lk_scene_data *scene) {
    const lk_solve_options *options = b->options;
    const lk_lighting *lighting = &b->base.params.lighting;
    lk_span span = b->span;
    bool done = true;
    if (lighting->sun_count + lighting->lamp_count + lighting->emitter_count > 0) {
        lk_solve_options first = *options;
        first.deadline = options->deadline > 0 ? (lk_now() + options->deadline) / 2 : 0;
        b->options = &first;
        b->span = lk_subspan(span, 0, 0.5);
        done = solve_parts(b);
        b->options = options;
        b->span = lk_subspan(span, 0.5, 1);
        *b->report = (lk_solve_report){0};
        atomic_store(&b->buried, 0);
    }
    return done && lk_load_ambient(&b->base, scene) && solve_parts(b);
}

static void paint_texels(void *data, size_t begin, size_t end) {
    const blender *b = data;
    for (size_t i = begin; i < end; i++) {
        lk_texel texel = b->coverage->texels[i];
        result sum = b->results[i];
        if (!isfinite(lk_brightness(sum.light))) {
            lk_fail(b->base.context, LK_ERROR_INPUT, "the light is too strong to compute");
            return;
        }
        memcpy(&b->lightmaps->pixels[3 * (size_t)texel.pixel], &sum.light, sizeof sum.light);
        b->lightmaps->coverage[texel.pixel] = lk_min(sum.area, 1);
        b->texel_flags[texel.pixel] = (uint8_t)texel.flags;
    }
}

static bool paint_lightmaps(blender *b) {
    lk_context *context = b->base.context;
    size_t count = b->base.world->pixel_count;
    lk_arena *arena = &b->lightmaps->arena;
    b->lightmaps->pixels = LK_NEW(context, arena, float, 3 * count);
    b->lightmaps->coverage = LK_NEW(context, arena, float, count);
    b->texel_flags = LK_NEW(context, arena, uint8_t, count);
    return lk_parallel_for(context, b->coverage->texel_count, GRAIN, paint_texels, b);
}

bool lk_solve(lk_context *context, lk_device *device, const lk_scene_data *scene,
              const lk_world *world, lk_coverage *coverage, const lk_solve_options *options,
              lk_lightmaps *lightmaps, uint8_t **texel_flags, lk_solve_report *report) {
    *report = (lk_solve_report){0};
    blender b = {
        .base = {.context = context, .device = device, .world = world},
        .options = options,
        .coverage = coverage,
        .span = context->span,
        .report = report,
        .lightmaps = lightmaps,
    };
    b.base.params = lk_world_params(world);
    b.results = LK_NEW(context, &b.base.arena, result, coverage->texel_count);
    bool has_ambient = scene->sky_reach > 0 && !lk_is_black(scene->sky.color);
    bool done = b.results && lk_load_lights(&b.base, scene) &&
                (has_ambient ? solve_with_ambient(&b, scene) : solve_parts(&b));

    static const lk_array_id light_arrays[] = {LK_LIGHT_ARRAYS(LK_ARRAY_ID)};
    done = lk_release_arrays(device, light_arrays, LK_COUNT_OF(light_arrays)) && done;
    lk_release(&coverage->arena, coverage->sites);
    coverage->sites = NULL;
    done = done && paint_lightmaps(&b);
    *texel_flags = b.texel_flags;
    report->buried_texels = (uint32_t)(atomic_load(&b.buried) / 256);
    lk_arena_free(&b.base.arena);
    return done;
}
