// Charts → stencils → blocks → atlases → the layout's arrays.
#include "atlas/charting.h"

#include "base/jobs.h"
#include "base/sort.h"

static const double MOST_COARSENESS = 16; // one vast triangle must not set the scale for all

enum {
    GROUP_BITS = 28, // for each coordinate of a square of ground
    MIDDLE_SQUARE = 1 << (GROUP_BITS - 1),
};

typedef struct job {
    lk_context *context;
    lk_charting *charting;
    lk_layout *layout;
    lk_arena scratch;
    uint32_t piece_count;
    lk_piece *pieces;      // cutout after cutout
    uint64_t *zones;       // for each piece; those of different zones share no atlas
    lk_sheet *atlases;     // in texels
    uint64_t *atlas_zones; // rising
} job;

static lk_cutout *end_of_cutouts(const job *j) {
    return j->charting->cutouts + j->charting->families.count;
}

static void pack_cutouts(void *data, size_t begin, size_t end) {
    const job *j = data;
    for (size_t i = begin; i < end; i++) {
        lk_pack_cutout(j->context, &j->charting->cutouts[i]);
    }
}

static size_t piece_count_of(const lk_cutout *cutout) {
    return cutout->in_blocks ? (size_t)cutout->blocks.count * cutout->family->member_count
                             : cutout->piece_count;
}

// No more than the members will take.
static double claimed_area_of(const lk_cutout *cutout) {
    double area = 0;
    for (uint32_t i = 0; cutout->in_blocks && i < cutout->blocks.count; i++) {
        area += cutout->copies * cutout->blocks.sheets[i].width * cutout->blocks.sheets[i].height;
    }
    for (uint32_t i = 0; !cutout->in_blocks && i < cutout->piece_count; i++) {
        area += cutout->pieces[i].stencil->area * cutout->cell * cutout->cell;
    }
    return area;
}

static lk_xyz middle_of(const lk_scene_mesh *mesh) {
    lk_interval bounds[3] = {LK_EMPTY_INTERVAL, LK_EMPTY_INTERVAL, LK_EMPTY_INTERVAL};
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        const lk_scene_primitive *primitive = &mesh->primitives[i];
        for (size_t value = 0; value < 9 * (size_t)primitive->triangle_count; value++) {
            size_t vertex = primitive->indices[value / 3];
            lk_include(&bounds[value % 3], primitive->positions[3 * vertex + value % 3]);
        }
    }
    return (lk_xyz){(bounds[0].low + bounds[0].high) / 2, (bounds[1].low + bounds[1].high) / 2,
                    (bounds[2].low + bounds[2].high) / 2};
}

// Only streaming groups need it.
static lk_xyz group_middle_of(const job *j, const lk_cutout *cutout) {
    return j->charting->options.group_size > 0 ? middle_of(cutout->mesh) : (lk_xyz){0};
}

// The level of detail, and then the square of ground under the instance's middle.
static uint64_t zone_of(const job *j, uint32_t number, lk_xyz mesh_middle) {
    const lk_scene_instance *instance = &j->charting->scene->instances[number];
    double size = j->charting->options.group_size;
    lk_axes axes = lk_instance_axes(instance);
    lk_xyz offset = lk_axes_apply(&axes, mesh_middle);
    double ground[2] = {offset.z + instance->matrix[2][3], offset.x + instance->matrix[0][3]};
    uint64_t zone = instance->lod;
    for (int axis = 0; axis < 2; axis++) {
        int64_t square = size > 0 ? lk_floor(ground[axis] / size) : 0;
        zone = zone << GROUP_BITS | (uint64_t)(square + MIDDLE_SQUARE) % (1u << GROUP_BITS);
    }
    return zone;
}

static int32_t square_of(uint64_t zone) {
    return (int32_t)(zone % (1u << GROUP_BITS)) - MIDDLE_SQUARE;
}

// A wholly hidden mesh takes no texels, but names an atlas: one that is loaded along with it, or
// else the last before those.
static uint32_t nearest_atlas(const job *j, uint64_t zone) {
    size_t later = lk_first_not_below(j->atlas_zones, j->layout->atlas_count, zone + 1);
    return later > 0 ? (uint32_t)later - 1 : 0;
}

static double scale_of(const job *j, const lk_cutout *cutout, uint32_t instance) {
    return lk_greater(j->charting->families.scales[instance] / cutout->headroom, 1);
}

// Rounding must not push a block that just fits an atlas over its edge.
static uint32_t scaled_size(uint32_t size, double scale) {
    return (uint32_t)ceil(size * scale - 1e-6);
}

// A piece for each block of each member, block after block.
static void add_blocks(job *j, lk_stencil_maker *maker, const lk_cutout *cutout, lk_xyz middle) {
    const lk_family *family = cutout->family;
    for (uint32_t block = 0; block < cutout->blocks.count; block++) {
        lk_sheet size = cutout->blocks.sheets[block];
        const lk_stencil *stencil = NULL;
        double stencil_scale = 0;
        for (uint32_t i = 0; i < family->member_count && !lk_failed(j->context); i++) {
            double scale = scale_of(j, cutout, family->members[i]);
            if (scale != stencil_scale) {
                stencil_scale = scale;
                stencil = lk_box_stencil(maker, scaled_size(size.width, scale),
                                         scaled_size(size.height, scale));
            }
            j->zones[j->piece_count] = zone_of(j, family->members[i], middle);
            j->pieces[j->piece_count] =
                (lk_piece){.stencil = stencil, .group = j->piece_count, .upright = true};
            j->piece_count++;
        }
    }
}

static void add_charts(job *j, lk_cutout *cutout, lk_xyz middle) {
    uint32_t first = j->piece_count;
    uint64_t zone = zone_of(j, cutout->family->members[0], middle);
    for (uint32_t i = 0; i < cutout->piece_count; i++) {
        j->zones[j->piece_count] = zone;
        j->pieces[j->piece_count++] =
            (lk_piece){.stencil = cutout->pieces[i].stencil, .group = first};
    }
    cutout->pieces = j->pieces + first;
}

static bool gather_pieces(job *j) {
    const lk_atlas_options *options = &j->charting->options;
    size_t count = 0;
    double area = 0;
    for (const lk_cutout *cutout = j->charting->cutouts; cutout < end_of_cutouts(j); cutout++) {
        count += piece_count_of(cutout);
        area += claimed_area_of(cutout);
    }
    if (count == 0) {
        return lk_fail(j->context, LK_ERROR_INPUT,
                       "there is nothing to bake: the scene has no static triangle with an area "
                       "that takes a lightmap");
    }
    if (!lk_check_pixel_count(j->context, j->charting, area)) {
        return false;
    }
    j->pieces = LK_NEW(j->context, &j->scratch, lk_piece, count);
    j->zones = LK_NEW(j->context, &j->scratch, uint64_t, count);
    lk_stencil_maker maker = {.context = j->context,
                              .arena = &j->scratch,
                              .gap = 2 * options->gutter,
                              .cell = j->charting->cutouts->cell};
    for (lk_cutout *cutout = j->charting->cutouts;
         j->pieces && j->zones && cutout < end_of_cutouts(j); cutout++) {
        lk_xyz middle = group_middle_of(j, cutout);
        if (cutout->in_blocks) {
            add_blocks(j, &maker, cutout, middle);
        } else {
            add_charts(j, cutout, middle);
        }
    }
    return !lk_failed(j->context);
}

// Adds the zone's sheets to the layout's atlases, and renumbers its pieces' sheets to match.
static bool pack_zone(job *j, lk_piece *pieces, uint32_t count, uint64_t zone) {
    const lk_atlas_options *settings = &j->charting->options;
    uint32_t cell = j->charting->cutouts->cell;
    lk_pack_options options = {.max_size = settings->max_atlas_size / cell,
                               .size_step = LK_ATLAS_STEP / cell,
                               .copies = 1,
                               .power_of_two = settings->power_of_two,
                               .report_progress = true};
    lk_sheets sheets;
    if (!lk_pack(j->context, &j->scratch, &options, pieces, count, &sheets)) {
        return false;
    }
    lk_layout *layout = j->layout;
    for (uint32_t i = 0; i < count; i++) {
        pieces[i].sheet += layout->atlas_count;
    }
    for (uint32_t i = 0; i < sheets.count; i++) {
        lk_sheet size = {sheets.sheets[i].width * cell, sheets.sheets[i].height * cell};
        double pixels = (double)layout->pixel_count + (double)size.width * size.height;
        if (!lk_check_pixel_count(j->context, j->charting, pixels)) {
            return false;
        }
        j->atlases[layout->atlas_count] = size;
        j->atlas_zones[layout->atlas_count] = zone;
        layout->atlases[layout->atlas_count++] = (lk_layout_atlas){
            .width = size.width,
            .height = size.height,
            .first_pixel = layout->pixel_count,
            .lod = (uint32_t)(zone >> 2 * GROUP_BITS),
            .square = {square_of(zone), square_of(zone >> GROUP_BITS)},
        };
        layout->pixel_count = (uint32_t)pixels;
    }
    return true;
}

static bool pack_atlases(job *j) {
    uint32_t count = j->piece_count;
    uint32_t *order = LK_NEW(j->context, &j->scratch, uint32_t, count);
    lk_piece *sorted = LK_NEW(j->context, &j->scratch, lk_piece, count);
    j->atlases = LK_NEW(j->context, &j->scratch, lk_sheet, count);
    j->atlas_zones = LK_NEW(j->context, &j->scratch, uint64_t, count);
    j->layout->atlases = LK_NEW(j->context, &j->layout->arena, lk_layout_atlas, count);
    for (uint32_t i = 0; order && i < count; i++) {
        order[i] = i;
    }
    if (lk_failed(j->context) || !lk_sort_by_key(j->context, j->zones, order, count)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        sorted[i] = j->pieces[order[i]];
    }
    lk_span whole = j->context->span;
    bool packed = lk_progress(j->context, 0);
    for (uint32_t first = 0, length = 0; packed && first < count; first += length) {
        length = (uint32_t)lk_run_length(j->zones + first, count - first);
        j->context->span =
            lk_subspan(whole, (double)first / count, (double)(first + length) / count);
        packed = pack_zone(j, sorted + first, length, j->zones[first]);
    }
    j->context->span = whole;
    for (uint32_t i = 0; i < count; i++) {
        j->pieces[order[i]] = sorted[i];
    }
    return packed;
}

static void fill_unwraps(void *data, size_t begin, size_t end) {
    const job *j = data;
    for (size_t i = begin; i < end; i++) {
        lk_cutout *cutout = &j->charting->cutouts[i];
        if (!cutout->borrows_unwrap) {
            lk_fill_unwraps(j->context, cutout->in_blocks ? cutout->blocks.sheets : j->atlases,
                            cutout);
        }
    }
}

static bool keep_same_set(const lk_cutout *a, const lk_cutout *b) {
    return a->mode == LK_UV_MODE_KEEP && b->mode == LK_UV_MODE_KEEP && a->mesh == b->mesh &&
           a->family->model->settings.uv_source == b->family->model->settings.uv_source;
}

static bool write_unwraps(job *j) {
    lk_layout *layout = j->layout;
    uint32_t count = 0;
    for (lk_cutout *cutout = j->charting->cutouts; cutout < end_of_cutouts(j); cutout++) {
        lk_count_parts(cutout);
        count += cutout->part_count;
    }
    layout->unwraps = LK_NEW(j->context, &layout->arena, lk_unwrap, count);
    for (lk_cutout *cutout = j->charting->cutouts;
         cutout < end_of_cutouts(j) && !lk_failed(j->context); cutout++) {
        cutout->borrows_unwrap = cutout > j->charting->cutouts && keep_same_set(cutout - 1, cutout);
        if (cutout->borrows_unwrap) {
            cutout->unwraps = cutout[-1].unwraps;
            continue;
        }
        cutout->unwraps = layout->unwraps + layout->unwrap_count;
        layout->unwrap_count += cutout->part_count;
        lk_allocate_unwraps(j->context, &layout->arena, cutout);
    }
    return lk_parallel_for(j->context, j->charting->families.count, 1, fill_unwraps, j);
}

// `pieces` are those that the cutout put into the atlases.
static lk_layout_placement place_part(const job *j, const lk_cutout *cutout, const lk_piece *pieces,
                                      uint32_t member, uint32_t part) {
    lk_layout_placement placement = {
        .instance = cutout->family->members[member],
        .unwrap = (uint32_t)(cutout->unwraps - j->layout->unwraps) + part,
        .atlas = cutout->first_sheet + part,
        .uv_scale = {1, 1},
    };
    if (cutout->blocks.count == 0) {
        return placement;
    }
    const lk_piece *piece = &pieces[(size_t)part * cutout->family->member_count + member];
    lk_sheet atlas = j->atlases[piece->sheet];
    lk_xy square = {cutout->blocks.sheets[part].width, cutout->blocks.sheets[part].height};
    lk_xy corner = {0};
    if (cutout->mode == LK_UV_MODE_KEEP) {
        square = cutout->authored.square;
        corner = lk_authored_corner(&cutout->authored);
    }
    double scale = scale_of(j, cutout, placement.instance);
    placement.atlas = piece->sheet;
    placement.uv_scale[0] = (float)(square.x * scale / atlas.width);
    placement.uv_scale[1] = (float)(square.y * scale / atlas.height);
    placement.uv_offset[0] =
        (float)((piece->x * cutout->cell + cutout->gutter - corner.x * scale) / atlas.width);
    placement.uv_offset[1] =
        (float)((piece->y * cutout->cell + cutout->gutter - corner.y * scale) / atlas.height);
    return placement;
}

static bool write_placements(job *j) {
    lk_layout *layout = j->layout;
    const lk_charting *charting = j->charting;
    uint32_t instance_count = charting->scene->instance_count;
    uint32_t *firsts = LK_NEW(j->context, &j->scratch, uint32_t, instance_count);
    for (uint32_t i = 0; firsts && i < instance_count; i++) {
        uint32_t cutout = charting->instance_cutouts[i];
        firsts[i] = layout->placement_count;
        layout->placement_count += cutout == LK_NO_CHART ? 0 : charting->cutouts[cutout].part_count;
    }
    layout->placements =
        LK_NEW(j->context, &layout->arena, lk_layout_placement, layout->placement_count);
    const lk_piece *pieces = j->pieces;
    for (const lk_cutout *cutout = charting->cutouts;
         firsts && layout->placements && cutout < end_of_cutouts(j); cutout++) {
        bool is_hidden = piece_count_of(cutout) == 0;
        lk_xyz middle = is_hidden ? group_middle_of(j, cutout) : (lk_xyz){0};
        for (uint32_t member = 0; member < cutout->family->member_count; member++) {
            uint32_t instance = cutout->family->members[member];
            lk_layout_placement *parts = &layout->placements[firsts[instance]];
            for (uint32_t part = 0; part < cutout->part_count; part++) {
                parts[part] = place_part(j, cutout, pieces, member, part);
            }
            if (is_hidden) {
                parts->atlas = nearest_atlas(j, zone_of(j, instance, middle));
            }
        }
        pieces += piece_count_of(cutout);
    }
    return !lk_failed(j->context);
}

// How many times the usual size the cutout's largest texels are.
static double coarseness_of(const job *j, const lk_cutout *cutout) {
    const lk_scene_instance *model = cutout->family->model;
    lk_axes axes = lk_instance_axes(model);
    double metres = lk_xyz_length(lk_axes_apply(&axes, (lk_xyz){1, 1, 1}));
    double texels = lk_xyz_length(lk_axes_apply(&cutout->to_texels, (lk_xyz){1, 1, 1}));
    double zoom = 1;
    for (uint32_t i = 0; i < cutout->charts.count; i++) {
        const lk_chart *chart = &cutout->charts.charts[i];
        zoom = lk_lesser(zoom, lk_lesser(chart->zoom.x, chart->zoom.y));
    }
    double usual = j->layout->texel_size * lk_lod_coarseness(model->lod);
    return texels > 0 ? lk_lesser(metres / (texels * zoom) / usual, MOST_COARSENESS) : 1;
}

static void note_extremes(const job *j) {
    lk_layout *layout = j->layout;
    for (const lk_cutout *cutout = j->charting->cutouts; cutout < end_of_cutouts(j); cutout++) {
        layout->coarseness = (float)lk_greater(layout->coarseness, coarseness_of(j, cutout));
        if (cutout->mode == LK_UV_MODE_KEEP && cutout->authored.chart_count > 1) {
            // Off the texel grid a gap holds one whole texel less than its length.
            double gap = lk_greater(floor(cutout->authored.gap + 1e-6) - 1, 1);
            layout->gap = (uint32_t)lk_lesser(layout->gap, gap);
        }
    }
}

bool lk_lay_out(lk_context *context, lk_charting *charting, lk_layout *layout) {
    const lk_atlas_options *options = &charting->options;
    lk_arena_free(&layout->arena);
    *layout = (lk_layout){.texel_size = options->texel_size,
                          .group_size = options->group_size,
                          .coarseness = 1,
                          .gutter = options->gutter,
                          .gap = 2 * options->gutter,
                          .uv_set = options->uv_set,
                          .stands_alone = options->uv_per_mesh && options->keep_hidden_faces};
    job j = {.context = context, .charting = charting, .layout = layout};
    bool made = lk_parallel_for(context, charting->families.count, 1, pack_cutouts, &j) &&
                gather_pieces(&j) && pack_atlases(&j) && write_unwraps(&j) && write_placements(&j);
    if (made) {
        note_extremes(&j);
    }
    lk_arena_free(&j.scratch);
    return made;
}
