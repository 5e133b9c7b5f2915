#include "atlas/cutout.h"

// A scaled member's charts lie off the texel grid, where a gap holds one whole texel less than its
// length. From this scale on, the usual gap has grown by that texel.
static const double ROOMY_SCALE = 1 + 1.0 / (2 * LK_GUTTER);

lk_cutout lk_plan_cutout(const lk_family *family, const double *scales,
                         const lk_atlas_options *options) {
    double per_metre = 1.0 / options->texel_size;
    lk_cutout cutout = {
        .family = family,
        .to_texels = {lk_xyz_scale(family->axes.x, per_metre),
                      lk_xyz_scale(family->axes.y, per_metre),
                      lk_xyz_scale(family->axes.z, per_metre)},
        .gap = 2 * LK_GUTTER,
    };
    double largest = 1;
    for (uint32_t i = 0; i < family->member_count; i++) {
        double scale = scales[family->members[i]];
        largest = lk_greater(largest, scale);
        cutout.copies += scale * scale;
        if (scale > 1 && scale < ROOMY_SCALE) {
            cutout.gap = 2 * LK_GUTTER + 1;
        }
    }
    cutout.limit = (uint32_t)((options->max_atlas_size - 2 * LK_GUTTER) / largest);
    return cutout;
}

static bool make_pieces(lk_context *context, lk_cutout *cutout) {
    const lk_charts *charts = &cutout->charts;
    lk_stencil_maker maker = {.context = context, .arena = &cutout->arena, .gap = cutout->gap};
    cutout->pieces = LK_NEW(context, &cutout->arena, lk_piece, charts->count);
    for (uint32_t i = 0; i < charts->count && !lk_failed(context); i++) {
        cutout->pieces[i].stencil = lk_chart_stencil(&maker, charts, &charts->charts[i]);
    }
    return !lk_failed(context);
}

static bool pack_blocks(lk_context *context, lk_cutout *cutout) {
    lk_pack_options options = {.max_size = cutout->limit + cutout->gap,
                               .size_step = 1,
                               .copies = cutout->family->member_count};
    if (!lk_pack(context, &cutout->arena, &options, cutout->pieces, cutout->charts.count,
                 &cutout->blocks)) {
        return false;
    }
    for (uint32_t i = 0; i < cutout->blocks.count; i++) {
        cutout->blocks.sheets[i].width -= cutout->gap;
        cutout->blocks.sheets[i].height -= cutout->gap;
    }
    return true;
}

bool lk_make_cutout(lk_context *context, const lk_scene_mesh *mesh, lk_cutout *cutout) {
    lk_arena scratch = {0};
    lk_skin skin;
    bool charted = lk_make_skin(context, &scratch, mesh, &cutout->to_texels, &skin) &&
                   lk_make_charts(context, &cutout->arena, &skin, cutout->limit, &cutout->charts);
    lk_arena_free(&scratch);
    return charted && make_pieces(context, cutout) &&
           (!lk_is_shared(cutout) || pack_blocks(context, cutout));
}

void lk_count_parts(lk_cutout *cutout) {
    uint32_t first = cutout->charts.count > 0 ? cutout->pieces[0].sheet : 0;
    uint32_t last = first;
    for (uint32_t i = 0; i < cutout->charts.count; i++) {
        uint32_t sheet = cutout->pieces[i].sheet;
        first = sheet < first ? sheet : first;
        last = sheet > last ? sheet : last;
    }
    cutout->first_sheet = first;
    cutout->part_count = last - first + 1;
}

static lk_unwrap *unwrap_of(const lk_cutout *cutout, uint32_t chart) {
    uint32_t part =
        cutout->charts.count > 0 ? cutout->pieces[chart].sheet - cutout->first_sheet : 0;
    return &cutout->unwraps[part];
}

bool lk_allocate_unwraps(lk_context *context, lk_arena *arena, const lk_scene_mesh *mesh,
                         const lk_cutout *cutout) {
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        unwrap_of(cutout, cutout->charts.numbers[triangle])->triangle_count++;
    }
    for (uint32_t part = 0; part < cutout->part_count; part++) {
        size_t count = cutout->unwraps[part].triangle_count;
        cutout->unwraps[part] = (lk_unwrap){
            .mesh = cutout->family->mesh,
            .triangles = LK_NEW(context, arena, uint32_t, count),
            .uvs = LK_NEW(context, arena, float, 6 * count),
            .charts = LK_NEW(context, arena, uint32_t, count),
        };
    }
    return !lk_failed(context);
}

static void write_uvs(const lk_cutout *cutout, const lk_sheet *sheets, size_t triangle,
                      float uvs[6]) {
    uint32_t number = cutout->charts.numbers[triangle];
    const lk_chart *chart = &cutout->charts.charts[number];
    const lk_piece *piece = &cutout->pieces[number];
    lk_xy size = {chart->width, chart->height};
    double border = lk_is_shared(cutout) ? 0 : LK_GUTTER;
    for (size_t corner = 0; corner < 3; corner++) {
        lk_xy uv = lk_turn_point(cutout->charts.uvs[3 * triangle + corner], size, piece->turns);
        uvs[2 * corner] = (float)((border + piece->x + uv.x) / sheets[piece->sheet].width);
        uvs[2 * corner + 1] = (float)((border + piece->y + uv.y) / sheets[piece->sheet].height);
    }
}

bool lk_fill_unwraps(lk_context *context, const lk_scene_mesh *mesh, const lk_sheet *sheets,
                     lk_cutout *cutout) {
    // A mesh without area has one chart, which is a point at the origin.
    uint32_t chart_count = cutout->charts.count > 0 ? cutout->charts.count : 1;
    uint32_t *numbers_in_part = LK_NEW(context, &cutout->arena, uint32_t, chart_count);
    if (!numbers_in_part) {
        return false;
    }
    for (uint32_t chart = 0; chart < chart_count; chart++) {
        numbers_in_part[chart] = unwrap_of(cutout, chart)->chart_count++;
    }
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        uint32_t chart = cutout->charts.numbers[triangle];
        lk_unwrap *unwrap = unwrap_of(cutout, chart);
        size_t place = unwrap->triangle_count++;
        unwrap->triangles[place] = triangle;
        unwrap->charts[place] = numbers_in_part[chart];
        if (cutout->charts.count > 0) {
            write_uvs(cutout, sheets, triangle, &unwrap->uvs[6 * place]);
        }
    }
    return true;
}
