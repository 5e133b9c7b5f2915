// From a family to its charts and blocks. Its UVs are written in unwraps.c.
#include "atlas/cutout.h"

#include "atlas/bracket.h"

#include <string.h>

// Of the texels that a chart is packed with, the share that it may leave empty inside its box.
static const double HOLLOW_SHARE = 0.005;
static const double LEAST_HOLLOW = 256; // texels

// A kept set may get this many times the usual texels along a side, or else this many texels, where
// that makes its gutters wide enough.
static const double MOST_WIDENING = 2;
static const double CHEAP_SIDE = 128;
// Of all members together, where the mesh could be unwrapped instead.
static const double CHEAP_TEXELS = 16 * 128 * 128;

// An authored set that fills less of its bounds was laid out for some other atlas.
static const double LEAST_AUTHORED_FILL = 0.15;

// A few overlapping slivers hardly show, so a set that must be kept may have this share.
static const double TOLERATED_OVERLAP = 0.02;

static const double LEVELLING_GAIN = 0.9;

enum {
    BLOCK_SIDE = 4,
};

static uint32_t resolution_of(const lk_cutout *cutout) {
    return cutout->family->model->settings.resolution;
}

// At a fixed resolution, charts start so large that they would fill the square without gaps.
static double texels_per_metre(const lk_cutout *cutout, const lk_atlas_options *options) {
    if (!resolution_of(cutout)) {
        return 1.0 / options->texel_size;
    }
    lk_facing facing = lk_measure_facing(cutout->mesh);
    lk_axes axes = lk_instance_axes(cutout->family->model);
    double density = lk_xyz_length(cutout->family->axes.x) / lk_xyz_length(axes.x);
    double area = lk_instance_area(&facing, cutout->family->model);
    return area > 0 && density > 0 ? cutout->limit / sqrt(area) / density : 1;
}

bool lk_check_resolution(lk_context *context, const lk_atlas_options *options,
                         const lk_scene_instance *instance) {
    uint32_t resolution = instance->settings.resolution;
    uint32_t least = 2 * options->gutter + 4;
    return resolution == 0 || (resolution >= least && resolution <= options->max_atlas_size) ||
           lk_fail(context, LK_ERROR_INPUT,
                   "node '%s': its resolution is %u, but the gutter and the largest atlas allow "
                   "only %u to %u",
                   instance->name, resolution, least, options->max_atlas_size);
}

lk_cutout lk_plan_cutout(const lk_scene_data *scene, const lk_family *family, const double *scales,
                         const lk_atlas_options *options) {
    lk_cutout cutout = {
        .family = family,
        .mesh = &scene->meshes[family->mesh],
        .gutter = options->gutter,
        .gap = 2 * options->gutter,
        .cell = options->block_align ? BLOCK_SIDE : 1,
    };
    // A scaled member's charts lie off the texel grid, where a gap holds one whole texel less than
    // its length. From this scale on, the usual gap has grown by that texel.
    double roomy_scale = 1 + 1.0 / cutout.gap;
    double largest = 1;
    for (uint32_t i = 0; i < family->member_count; i++) {
        double scale = scales[family->members[i]];
        largest = lk_greater(largest, scale);
        cutout.copies += scale * scale;
        if (scale > 1 && scale < roomy_scale) {
            cutout.gap = 2 * options->gutter + 1;
        }
    }
    uint32_t side = resolution_of(&cutout) ? resolution_of(&cutout) : options->max_atlas_size;
    cutout.limit = (uint32_t)((side - side % cutout.cell - 2 * options->gutter) / largest);
    cutout.largest = largest;
    double spare = options->texel_budget ? 0 : CHEAP_TEXELS;
    cutout.cheap_side = family->model->settings.uv_mode == LK_UV_MODE_KEEP
                            ? CHEAP_SIDE
                            : lk_lesser(sqrt(spare / family->member_count), CHEAP_SIDE);
    cutout.headroom = 1;
    cutout.in_blocks = family->member_count > 1 || options->uv_per_mesh || resolution_of(&cutout);
    cutout.to_texels = lk_axes_scale(&family->axes, texels_per_metre(&cutout, options));
    return cutout;
}

// The factor on an authored set's usual resolution.
static double widening_for(const lk_cutout *cutout, const lk_authored *set) {
    lk_xy size = lk_xy_sub(set->high, set->low);
    double side = lk_greater(size.x * set->square.x, size.y * set->square.y);
    double fitting = (cutout->limit - 1) / side;
    if (resolution_of(cutout)) {
        return fitting;
    }
    double most = lk_greater(MOST_WIDENING, cutout->cheap_side / side);
    bool helps = set->gap * most >= LK_LEAST_AUTHORED_GAP;
    return lk_lesser(helps ? lk_lesser(LK_AMPLE_AUTHORED_GAP / set->gap, most) : 1, fitting);
}

// Judges the authored set at the resolution that it would be kept at.
static bool choose_to_keep(lk_context *context, lk_cutout *cutout) {
    lk_authored *set = &cutout->authored;
    double widening = widening_for(cutout, set);
    lk_widen_authored(set, widening);
    cutout->headroom = lk_greater(widening, 1);
    char faults[LK_FAULTS_SIZE];
    uint32_t found = lk_describe_authored(set, faults);
    const char *name = cutout->mesh->name;
    if (cutout->mode == LK_UV_MODE_KEEP) {
        if (set->overlapping > TOLERATED_OVERLAP || set->collapsed > TOLERATED_OVERLAP) {
            return lk_fail(context, LK_ERROR_INPUT,
                           "mesh '%s': its lightmap UVs cannot be kept: %s; repack or unwrap it",
                           name, faults);
        }
        set->is_too_large = widening < 1 && !resolution_of(cutout);
        return true;
    }
    set->is_wasteful = set->fill < LEAST_AUTHORED_FILL;
    set->is_too_large = widening < 1 / MOST_WIDENING && !resolution_of(cutout);
    return !found && !set->is_wasteful && !set->is_too_large;
}

static bool make_skin(lk_context *context, lk_arena *arena, const lk_cutout *cutout,
                      bool with_authored, lk_skin *skin) {
    const lk_scene_instance *model = cutout->family->model;
    return lk_make_skin(context, arena, cutout->mesh, model, &cutout->to_texels,
                        with_authored ? model->settings.uv_source : 0, skin);
}

static bool judge_at_scale(lk_context *context, lk_cutout cutout, double scale, lk_authored *set) {
    cutout.to_texels = lk_axes_scale(&cutout.to_texels, scale);
    lk_arena scratch = {0};
    lk_skin skin;
    bool judged = make_skin(context, &scratch, &cutout, true, &skin) &&
                  lk_judge_authored(context, &skin, set);
    lk_arena_free(&scratch);
    return judged;
}

bool lk_judge_cutout(lk_context *context, const lk_cutout *cutout, lk_authored *set) {
    if (!judge_at_scale(context, *cutout, 1, set)) {
        return false;
    }
    // Gaps are measured only up to an ample one, which says too little of a set that must shrink.
    double widening = widening_for(cutout, set);
    lk_authored shrunk;
    if (widening < 1 && set->gap >= LK_AMPLE_AUTHORED_GAP) {
        if (!judge_at_scale(context, *cutout, widening, &shrunk)) {
            return false;
        }
        set->gap = lk_greater(set->gap, shrunk.gap / widening);
    }
    if (resolution_of(cutout)) {
        lk_widen_authored(set, widening);
    }
    return true;
}

static bool settle_mode(lk_context *context, lk_cutout *cutout) {
    const lk_node_settings *settings = &cutout->family->model->settings;
    cutout->mode = settings->uv_mode;
    if (!settings->uv_source &&
        (cutout->mode == LK_UV_MODE_KEEP || cutout->mode == LK_UV_MODE_REPACK)) {
        return lk_fail(
            context, LK_ERROR_INPUT,
            "mesh '%s' has no lightmap UVs to %s; name a set that it has with uv_source, "
            "or unwrap it",
            cutout->mesh->name, cutout->mode == LK_UV_MODE_KEEP ? "keep" : "repack");
    }
    if (!settings->uv_source || cutout->mode == LK_UV_MODE_REPACK) {
        cutout->mode = settings->uv_source ? LK_UV_MODE_REPACK : LK_UV_MODE_UNWRAP;
        return true;
    }
    bool keeps =
        lk_judge_cutout(context, cutout, &cutout->authored) && choose_to_keep(context, cutout);
    cutout->mode = keeps ? LK_UV_MODE_KEEP : LK_UV_MODE_UNWRAP;
    cutout->in_blocks |= keeps;
    cutout->headroom = keeps ? cutout->headroom : 1;
    cutout->copies =
        lk_greater(cutout->copies / pow(cutout->headroom, 2), cutout->family->member_count);
    return !lk_failed(context);
}

static double box_texels(const lk_charts *charts, double zoom, uint32_t gap) {
    double texels = 0;
    for (const lk_chart *chart = charts->charts; chart < charts->charts + charts->count; chart++) {
        texels += (lk_texels_for(chart->size.x * chart->zoom.x * zoom) + gap) *
                  (lk_texels_for(chart->size.y * chart->zoom.y * zoom) + gap);
    }
    return texels;
}

// A scaled member's gutters grow with it. Where charts are mostly gutter, as in foliage, it is
// cheaper to give every member the largest one's texels.
static void level_members_if_cheaper(lk_cutout *cutout) {
    lk_charts *charts = &cutout->charts;
    uint32_t members = cutout->family->member_count;
    uint32_t limit = (uint32_t)(cutout->limit * cutout->largest);
    for (const lk_chart *chart = charts->charts; chart < charts->charts + charts->count; chart++) {
        if (lk_texels_for(chart->size.x * chart->zoom.x * cutout->largest) > limit) {
            return;
        }
    }
    if (cutout->largest == 1 ||
        members * box_texels(charts, cutout->largest, 2 * cutout->gutter) >
            LEVELLING_GAIN * cutout->copies * box_texels(charts, 1, cutout->gap)) {
        return;
    }
    for (lk_chart *chart = charts->charts; chart < charts->charts + charts->count; chart++) {
        chart->zoom = lk_xy_scale(chart->zoom, cutout->largest);
    }
    cutout->limit = limit;
    cutout->gap = 2 * cutout->gutter;
    cutout->copies = members;
    cutout->headroom = cutout->largest;
}

bool lk_make_cutout(lk_context *context, double sheet_area, lk_cutout *cutout) {
    if (!settle_mode(context, cutout) || cutout->mode == LK_UV_MODE_KEEP) {
        return !lk_failed(context);
    }
    lk_arena scratch = {0};
    lk_skin skin;
    lk_chart_limits limits = {cutout->limit, lk_greater(HOLLOW_SHARE * sheet_area, LEAST_HOLLOW)};
    size_t corners = 3 * (size_t)cutout->mesh->triangle_count;
    cutout->vertices = LK_NEW(context, &cutout->arena, uint32_t, corners);
    bool charted = cutout->vertices &&
                   make_skin(context, &scratch, cutout, cutout->mode == LK_UV_MODE_REPACK, &skin) &&
                   lk_make_charts(context, &cutout->arena, &skin, limits, &cutout->charts);
    if (charted) {
        memcpy(cutout->vertices, skin.vertices, corners * sizeof *skin.vertices);
        cutout->vertex_count = skin.vertex_count;
        level_members_if_cheaper(cutout);
    }
    lk_arena_free(&scratch);
    return charted;
}

static bool make_pieces(lk_context *context, lk_cutout *cutout, double zoom) {
    lk_arena_free(&cutout->packing);
    const lk_charts *charts = &cutout->charts;
    lk_stencil_maker maker = {
        .context = context, .arena = &cutout->packing, .gap = cutout->gap, .cell = cutout->cell};
    cutout->pieces = LK_NEW(context, &cutout->packing, lk_piece, charts->count);
    cutout->piece_numbers = LK_NEW(context, &cutout->packing, uint32_t, charts->count);
    cutout->piece_count = 0;
    cutout->blocks = (lk_sheets){0};
    for (uint32_t i = 0; i < charts->count && !lk_failed(context); i++) {
        lk_chart *chart = &charts->charts[i];
        chart->zoom = lk_xy_scale(chart->zoom, zoom);
        if (!chart->hidden) {
            chart->width = (uint32_t)lk_texels_for(chart->size.x * chart->zoom.x);
            chart->height = (uint32_t)lk_texels_for(chart->size.y * chart->zoom.y);
            cutout->piece_numbers[i] = cutout->piece_count;
            cutout->pieces[cutout->piece_count++].stencil = lk_chart_stencil(&maker, charts, chart);
        }
    }
    return !lk_failed(context);
}

static bool pack_blocks(lk_context *context, lk_cutout *cutout) {
    lk_pack_options options = {.max_size = (cutout->limit + cutout->gap) / cutout->cell,
                               .size_step = 1,
                               .copies = cutout->family->member_count,
                               .square = resolution_of(cutout) > 0};
    if (!lk_pack(context, &cutout->packing, &options, cutout->pieces, cutout->piece_count,
                 &cutout->blocks)) {
        return false;
    }
    for (lk_sheet *block = cutout->blocks.sheets;
         block < cutout->blocks.sheets + cutout->blocks.count; block++) {
        *block = options.square ? (lk_sheet){cutout->limit, cutout->limit}
                                : (lk_sheet){block->width * cutout->cell - cutout->gap,
                                             block->height * cutout->cell - cutout->gap};
    }
    return true;
}

// Finds the largest zoom at which the charts make one block.
static bool fill_square(lk_context *context, lk_cutout *cutout) {
    lk_bracket search = lk_start_bracket(1, 1e-3);
    double applied = 1;
    for (bool searching = true; searching;) {
        if (!make_pieces(context, cutout, search.next / applied) || !pack_blocks(context, cutout)) {
            return false;
        }
        applied = search.next;
        searching = lk_narrow_bracket(&search, cutout->blocks.count <= 1, 0);
    }
    return cutout->blocks.count <= 1 ||
           lk_fail(context, LK_ERROR_INPUT,
                   "node '%s': its %u charts and their gutters do not fit a resolution of %u",
                   cutout->family->model->name, cutout->piece_count, resolution_of(cutout));
}

static bool frame_kept_set(lk_context *context, lk_cutout *cutout) {
    lk_arena_free(&cutout->packing);
    const lk_authored *set = &cutout->authored;
    cutout->blocks = (lk_sheets){LK_NEW(context, &cutout->packing, lk_sheet, 1), 1};
    if (cutout->blocks.sheets) {
        lk_xy corner = lk_authored_corner(set);
        cutout->blocks.sheets[0] =
            (lk_sheet){(uint32_t)lk_greater(ceil(set->high.x * set->square.x - corner.x), 1),
                       (uint32_t)lk_greater(ceil(set->high.y * set->square.y - corner.y), 1)};
    }
    return cutout->blocks.sheets != NULL;
}

bool lk_pack_cutout(lk_context *context, lk_cutout *cutout) {
    if (cutout->mode == LK_UV_MODE_KEEP) {
        return frame_kept_set(context, cutout);
    }
    if (resolution_of(cutout)) {
        return fill_square(context, cutout);
    }
    return make_pieces(context, cutout, 1) && (!cutout->in_blocks || pack_blocks(context, cutout));
}
