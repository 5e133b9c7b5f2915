// From a packed cutout to the UVs of its triangles.
#include "atlas/cutout.h"

void lk_count_parts(lk_cutout *cutout) {
    uint32_t first = cutout->piece_count > 0 ? cutout->pieces[0].sheet : 0;
    uint32_t last = first;
    for (uint32_t i = 0; i < cutout->piece_count; i++) {
        uint32_t sheet = cutout->pieces[i].sheet;
        first = sheet < first ? sheet : first;
        last = sheet > last ? sheet : last;
    }
    cutout->first_sheet = first;
    cutout->part_count = last - first + 1;
}

static bool has_texels(const lk_cutout *cutout, size_t triangle) {
    uint32_t chart = cutout->piece_count > 0 ? cutout->charts.numbers[triangle] : LK_NO_CHART;
    return chart != LK_NO_CHART && !cutout->charts.charts[chart].hidden;
}

// A triangle without texels lies on a corner that it touches, or else where the last one lay.
static bool find_hosts(lk_context *context, lk_cutout *cutout) {
    size_t count = cutout->mesh->triangle_count;
    cutout->hosts = LK_NEW(context, &cutout->packing, uint32_t, count);
    uint32_t *corners = LK_NEW(context, &cutout->packing, uint32_t, cutout->vertex_count); // plus 1
    if (!cutout->hosts || !corners) {
        return false;
    }
    uint32_t host = LK_NO_EDGE;
    for (uint32_t corner = (uint32_t)(3 * count); corner-- > 0;) {
        if (has_texels(cutout, corner / 3)) {
            corners[cutout->vertices[corner]] = corner + 1;
            host = corner;
        }
    }
    for (size_t corner = 0; corner < 3 * count; corner++) {
        uint32_t found = cutout->piece_count > 0 ? corners[cutout->vertices[corner]] : 0;
        host = found ? found - 1 : host;
        cutout->hosts[corner / 3] = host;
    }
    return true;
}

// The piece that a triangle lies on; NULL if the cutout has none.
static const lk_piece *piece_under(const lk_cutout *cutout, size_t triangle) {
    if (cutout->piece_count == 0) {
        return NULL;
    }
    size_t charted = has_texels(cutout, triangle) ? triangle : cutout->hosts[triangle] / 3;
    return &cutout->pieces[cutout->piece_numbers[cutout->charts.numbers[charted]]];
}

static lk_unwrap *unwrap_of(const lk_cutout *cutout, const lk_piece *piece) {
    return &cutout->unwraps[piece ? piece->sheet - cutout->first_sheet : 0];
}

bool lk_allocate_unwraps(lk_context *context, lk_arena *arena, lk_cutout *cutout) {
    if (!find_hosts(context, cutout)) {
        return false;
    }
    for (uint32_t triangle = 0; triangle < cutout->mesh->triangle_count; triangle++) {
        unwrap_of(cutout, piece_under(cutout, triangle))->triangle_count++;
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

static void write_uv(const lk_cutout *cutout, const lk_sheet *sheets, size_t corner, float uv[2]) {
    const lk_chart *chart = &cutout->charts.charts[cutout->charts.numbers[corner / 3]];
    const lk_piece *piece = piece_under(cutout, corner / 3);
    lk_xy room = {piece->stencil->width * cutout->cell - cutout->gap,
                  piece->stencil->height * cutout->cell - cutout->gap};
    lk_xy point =
        lk_turn_point(lk_fitted_corner(&cutout->charts, chart, corner), room, piece->turns);
    double border = cutout->in_blocks ? 0 : cutout->gutter;
    uv[0] = (float)((border + piece->x * cutout->cell + point.x) / sheets[piece->sheet].width);
    uv[1] = (float)((border + piece->y * cutout->cell + point.y) / sheets[piece->sheet].height);
}

// Its charts matter only for grouping seams, so all count as one.
static void copy_kept_set(const lk_cutout *cutout) {
    lk_unwrap *unwrap = cutout->unwraps;
    uint32_t source = cutout->family->model->settings.uv_source;
    unwrap->kept_set = source;
    unwrap->chart_count = 1;
    for (uint32_t i = 0; i < cutout->mesh->primitive_count; i++) {
        const lk_scene_primitive *primitive = &cutout->mesh->primitives[i];
        const float *set = primitive->uv_sets[source - LK_UV_SET(0)];
        float *uvs = &unwrap->uvs[6 * (size_t)primitive->first_triangle];
        for (size_t value = 0; value < 6 * (size_t)primitive->triangle_count; value++) {
            uvs[value] = set[2 * (size_t)primitive->indices[value / 2] + value % 2];
        }
    }
    for (; unwrap->triangle_count < cutout->mesh->triangle_count; unwrap->triangle_count++) {
        unwrap->triangles[unwrap->triangle_count] = unwrap->triangle_count;
    }
}

bool lk_fill_unwraps(lk_context *context, const lk_sheet *sheets, lk_cutout *cutout) {
    if (cutout->mode == LK_UV_MODE_KEEP) {
        copy_kept_set(cutout);
        return true;
    }
    uint32_t *numbers_in_part = LK_NEW(context, &cutout->packing, uint32_t, cutout->piece_count);
    if (!numbers_in_part) {
        return false;
    }
    for (uint32_t i = 0; i < cutout->piece_count; i++) {
        numbers_in_part[i] = unwrap_of(cutout, &cutout->pieces[i])->chart_count++;
    }
    for (uint32_t i = 0; i < cutout->charts.count; i++) {
        lk_chart *chart = &cutout->charts.charts[i];
        chart->turned = !chart->hidden && cutout->pieces[cutout->piece_numbers[i]].turns % 2;
    }
    for (uint32_t triangle = 0; triangle < cutout->mesh->triangle_count; triangle++) {
        const lk_piece *piece = piece_under(cutout, triangle);
        lk_unwrap *unwrap = unwrap_of(cutout, piece);
        size_t place = unwrap->triangle_count++;
        bool charted = has_texels(cutout, triangle);
        unwrap->triangles[place] = triangle;
        unwrap->charts[place] = charted ? numbers_in_part[piece - cutout->pieces] : LK_NO_CHART;
        for (size_t corner = 0; piece && corner < 3; corner++) {
            write_uv(cutout, sheets,
                     charted ? 3 * (size_t)triangle + corner : cutout->hosts[triangle],
                     &unwrap->uvs[6 * place + 2 * corner]);
        }
    }
    return true;
}
