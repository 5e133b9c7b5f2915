// Instances → families → skins → charts → stencils → blocks → atlases.
#include "atlas/atlas.h"

#include "atlas/cutout.h"
#include "base/jobs.h"

// Texels from a mesh's origin. Beyond this a double cannot place a point within a texel.
static const double MAX_REACH = 1e14;

static const double CHARTING_SHARE = 0.8;

enum {
    ATLAS_STEP = 4,
    // Triangles for each thread between two reports of progress, at which all threads wait.
    BATCH = 1 << 16,
    // A mesh of this many triangles has the threads to itself.
    LARGE_MESH = 1 << 15,
};

typedef struct job {
    lk_context *context;
    const lk_scene_data *scene;
    lk_atlas_options options;
    lk_layout *layout;
    lk_arena scratch;
    lk_families families;
    lk_cutout *cutouts;
    uint32_t first_in_batch;
    double triangle_count; // of the cutouts
    lk_piece *pieces;
    lk_sheets atlases;
} job;

static const lk_scene_mesh *mesh_of(const job *j, const lk_cutout *cutout) {
    return &j->scene->meshes[cutout->family->mesh];
}

static bool check_pixel_count(const job *j, double pixels) {
    if (pixels <= LK_MAX_ATLAS_PIXELS) {
        return true;
    }
    return lk_fail(
        j->context, LK_ERROR_INPUT,
        "at a texel size of %g m the atlases need at least %.3g texels, and the limit is "
        "%.3g; try a texel size of %g m",
        j->options.texel_size, pixels, (double)LK_MAX_ATLAS_PIXELS,
        lk_greater(lk_choose_texel_size(j->scene, j->options.max_atlas_size),
                   2 * j->options.texel_size));
}

// The least numbers of texels that triangles will cover.
typedef struct demand {
    double asked;   // all of them, at the texel size
    double fitting; // those that an atlas has room for
    double shrunk;  // the others, once they are shrunk to fit
} demand;

static bool measure_cutout(const job *j, const lk_cutout *cutout, demand *texels) {
    const lk_scene_mesh *mesh = mesh_of(j, cutout);
    lk_axes normal_axes = lk_axes_for_normals(&cutout->to_texels);
    double largest = (double)cutout->limit * cutout->limit / 2;
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        const lk_scene_primitive *primitive = &mesh->primitives[i];
        for (size_t corner = 0; corner < 3 * (size_t)primitive->triangle_count; corner++) {
            lk_xyz p = lk_xyz_of(&primitive->positions[3 * (size_t)primitive->indices[corner]]);
            p = lk_axes_apply(&cutout->to_texels, p);
            if (!(lk_xyz_dot(p, p) < MAX_REACH * MAX_REACH)) {
                return lk_fail(j->context, LK_ERROR_INPUT,
                               "mesh '%s' reaches more than %g texels of %g m from its origin",
                               mesh->name, MAX_REACH, j->options.texel_size);
            }
        }
        for (size_t triangle = 0; triangle < primitive->triangle_count; triangle++) {
            lk_xyz normal = lk_axes_apply(&normal_axes, lk_area_vector(primitive, triangle));
            double area = lk_xyz_length(normal) / 2;
            texels->asked += cutout->copies * area;
            if (area <= largest) {
                texels->fitting += cutout->copies * area;
            } else {
                texels->shrunk += cutout->copies * largest;
            }
        }
    }
    return true;
}

static bool plan_cutouts(job *j) {
    j->cutouts = LK_NEW(j->context, &j->scratch, lk_cutout, j->families.count);
    if (!j->cutouts) {
        return false;
    }
    for (uint32_t i = 0; i < j->families.count; i++) {
        j->cutouts[i] = lk_plan_cutout(&j->families.families[i], j->families.scales, &j->options);
        j->triangle_count += mesh_of(j, &j->cutouts[i])->triangle_count;
    }
    if (j->triangle_count > LK_MAX_UNWRAPPED_TRIANGLES) {
        return lk_fail(j->context, LK_ERROR_INPUT,
                       "there are %.0f triangles to unwrap; the limit is %d", j->triangle_count,
                       LK_MAX_UNWRAPPED_TRIANGLES);
    }
    demand texels = {0};
    for (uint32_t i = 0; i < j->families.count; i++) {
        if (!measure_cutout(j, &j->cutouts[i], &texels)) {
            return false;
        }
    }
    // A vast ground may shrink so that what stands on it keeps the texel size. A size that no
    // triangle would keep is a mistake, and is judged as it was asked for.
    return check_pixel_count(j, texels.fitting > 0 ? texels.fitting + texels.shrunk : texels.asked);
}

static void make_cutouts(void *data, size_t begin, size_t end) {
    const job *j = data;
    for (size_t i = begin; i < end; i++) {
        lk_cutout *cutout = &j->cutouts[j->first_in_batch + i];
        lk_make_cutout(j->context, mesh_of(j, cutout), cutout);
    }
}

static bool make_all_cutouts(job *j) {
    size_t full_batch = (size_t)BATCH * lk_thread_count(j->context);
    double done = 0;
    for (uint32_t next = 0; next < j->families.count;) {
        j->first_in_batch = next;
        uint32_t batch = mesh_of(j, &j->cutouts[next++])->triangle_count;
        bool alone = batch >= LARGE_MESH;
        while (!alone && batch < full_batch && next < j->families.count &&
               mesh_of(j, &j->cutouts[next])->triangle_count < LARGE_MESH) {
            batch += mesh_of(j, &j->cutouts[next++])->triangle_count;
        }
        if (!lk_progress(j->context, CHARTING_SHARE * done / j->triangle_count) ||
            !lk_parallel_for(j->context, next - j->first_in_batch, 1, make_cutouts, j)) {
            return false;
        }
        done += batch;
    }
    return true;
}

static void warn_of_shrinking(const job *j) {
    for (const lk_cutout *cutout = j->cutouts; cutout < j->cutouts + j->families.count; cutout++) {
        if (cutout->charts.shrunk_count > 0) {
            lk_warn(j->context,
                    "mesh '%s': %u of its triangles do not fit an atlas of %u texels, and get "
                    "larger texels; subdivide the mesh to avoid that",
                    mesh_of(j, cutout)->name, cutout->charts.shrunk_count,
                    j->options.max_atlas_size);
        }
    }
}

static size_t piece_count_of(const lk_cutout *cutout) {
    return lk_is_shared(cutout) ? (size_t)cutout->blocks.count * cutout->family->member_count
                                : cutout->charts.count;
}

// No more than the members will take.
static double claimed_area_of(const lk_cutout *cutout) {
    double area = 0;
    for (uint32_t i = 0; i < cutout->charts.count; i++) {
        area += cutout->pieces[i].stencil->area;
    }
    return area * cutout->family->member_count;
}

// Rounding must not push a block that just fits an atlas over its edge.
static uint32_t scaled_size(uint32_t size, double scale) {
    return (uint32_t)ceil(size * scale - 1e-6);
}

// A piece for each block of each member, block after block.
static void add_blocks(job *j, lk_stencil_maker *maker, const lk_cutout *cutout, uint32_t first) {
    const lk_family *family = cutout->family;
    for (uint32_t block = 0; block < cutout->blocks.count; block++) {
        lk_sheet size = cutout->blocks.sheets[block];
        const lk_stencil *stencil = NULL;
        double stencil_scale = 0;
        for (uint32_t i = 0; i < family->member_count && !lk_failed(j->context); i++, first++) {
            double scale = j->families.scales[family->members[i]];
            if (scale != stencil_scale) {
                stencil_scale = scale;
                stencil = lk_box_stencil(maker, scaled_size(size.width, scale),
                                         scaled_size(size.height, scale));
            }
            j->pieces[first] = (lk_piece){.stencil = stencil, .group = first, .upright = true};
        }
    }
}

static bool pack_atlases(job *j) {
    size_t count = 0;
    double area = 0;
    for (uint32_t i = 0; i < j->families.count; i++) {
        count += piece_count_of(&j->cutouts[i]);
        area += claimed_area_of(&j->cutouts[i]);
    }
    if (count == 0) {
        return lk_fail(j->context, LK_ERROR_INPUT,
                       "there is nothing to bake: the scene has no static triangle with an area");
    }
    if (!check_pixel_count(j, area)) {
        return false;
    }
    j->pieces = LK_NEW(j->context, &j->scratch, lk_piece, count);
    lk_stencil_maker maker = {.context = j->context, .arena = &j->scratch, .gap = 2 * LK_GUTTER};
    uint32_t first = 0;
    for (uint32_t i = 0; j->pieces && i < j->families.count; i++) {
        lk_cutout *cutout = &j->cutouts[i];
        if (lk_is_shared(cutout)) {
            add_blocks(j, &maker, cutout, first);
        } else {
            for (uint32_t chart = 0; chart < cutout->charts.count; chart++) {
                j->pieces[first + chart] =
                    (lk_piece){.stencil = cutout->pieces[chart].stencil, .group = first};
            }
            cutout->pieces = j->pieces + first;
        }
        first += (uint32_t)piece_count_of(cutout);
    }
    lk_pack_options options = {.max_size = j->options.max_atlas_size,
                               .size_step = ATLAS_STEP,
                               .copies = 1,
                               .report_progress = true};
    lk_span whole = j->context->span;
    j->context->span = lk_subspan(whole, CHARTING_SHARE, 1);
    bool packed = lk_progress(j->context, 0) &&
                  lk_pack(j->context, &j->scratch, &options, j->pieces, first, &j->atlases);
    j->context->span = whole;
    return packed;
}

static bool write_atlases(job *j) {
    lk_layout *layout = j->layout;
    layout->atlases = LK_NEW(j->context, &layout->arena, lk_layout_atlas, j->atlases.count);
    double pixels = 0;
    for (uint32_t i = 0; layout->atlases && i < j->atlases.count; i++) {
        lk_sheet size = j->atlases.sheets[i];
        layout->atlases[layout->atlas_count++] =
            (lk_layout_atlas){size.width, size.height, layout->pixel_count};
        layout->pixel_count += size.width * size.height;
        pixels += size.width * size.height;
    }
    return layout->atlases && check_pixel_count(j, pixels);
}

static void fill_unwraps(void *data, size_t begin, size_t end) {
    const job *j = data;
    for (lk_cutout *cutout = j->cutouts + begin; cutout < j->cutouts + end; cutout++) {
        const lk_sheets *sheets = lk_is_shared(cutout) ? &cutout->blocks : &j->atlases;
        lk_fill_unwraps(j->context, mesh_of(j, cutout), sheets->sheets, cutout);
    }
}

static bool write_unwraps(job *j) {
    lk_layout *layout = j->layout;
    uint32_t count = 0;
    for (uint32_t i = 0; i < j->families.count; i++) {
        lk_count_parts(&j->cutouts[i]);
        count += j->cutouts[i].part_count;
    }
    layout->unwraps = LK_NEW(j->context, &layout->arena, lk_unwrap, count);
    for (uint32_t i = 0; i < j->families.count && !lk_failed(j->context); i++) {
        lk_cutout *cutout = &j->cutouts[i];
        cutout->unwraps = layout->unwraps + layout->unwrap_count;
        layout->unwrap_count += cutout->part_count;
        lk_allocate_unwraps(j->context, &layout->arena, mesh_of(j, cutout), cutout);
    }
    return lk_parallel_for(j->context, j->families.count, 1, fill_unwraps, j);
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
    if (cutout->blocks.count > 0) {
        const lk_piece *piece = &pieces[(size_t)part * cutout->family->member_count + member];
        lk_sheet block = cutout->blocks.sheets[part];
        lk_sheet atlas = j->atlases.sheets[piece->sheet];
        double scale = j->families.scales[placement.instance];
        placement.atlas = piece->sheet;
        placement.uv_scale[0] = (float)(block.width * scale / atlas.width);
        placement.uv_scale[1] = (float)(block.height * scale / atlas.height);
        placement.uv_offset[0] = (float)((double)(piece->x + LK_GUTTER) / atlas.width);
        placement.uv_offset[1] = (float)((double)(piece->y + LK_GUTTER) / atlas.height);
    }
    return placement;
}

static bool write_placements(job *j) {
    lk_layout *layout = j->layout;
    const lk_cutout *end = j->cutouts + j->families.count;
    uint32_t *firsts = LK_NEW(j->context, &j->scratch, uint32_t, j->scene->instance_count + 1);
    if (!firsts) {
        return false;
    }
    for (const lk_cutout *cutout = j->cutouts; cutout < end; cutout++) {
        for (uint32_t member = 0; member < cutout->family->member_count; member++) {
            firsts[cutout->family->members[member] + 1] = cutout->part_count;
        }
    }
    for (uint32_t i = 0; i < j->scene->instance_count; i++) {
        firsts[i + 1] += firsts[i];
    }
    layout->placement_count = firsts[j->scene->instance_count];
    layout->placements =
        LK_NEW(j->context, &layout->arena, lk_layout_placement, layout->placement_count);
    const lk_piece *pieces = j->pieces;
    for (const lk_cutout *cutout = j->cutouts; layout->placements && cutout < end; cutout++) {
        for (uint32_t member = 0; member < cutout->family->member_count; member++) {
            for (uint32_t part = 0; part < cutout->part_count; part++) {
                layout->placements[firsts[cutout->family->members[member]] + part] =
                    place_part(j, cutout, pieces, member, part);
            }
        }
        pieces += piece_count_of(cutout);
    }
    return layout->placements != NULL;
}

static bool check_options(lk_context *context, const lk_atlas_options *options) {
    if (!(options->texel_size > 0 && isfinite(options->texel_size))) {
        return lk_fail(context, LK_ERROR_ARGUMENT, "the texel size must be above 0, not %g",
                       options->texel_size);
    }
    if (options->max_atlas_size < LK_MIN_ATLAS_SIZE ||
        options->max_atlas_size > LK_MAX_ATLAS_SIZE) {
        return lk_fail(context, LK_ERROR_ARGUMENT,
                       "the largest atlas size must be from %d to %d, not %u", LK_MIN_ATLAS_SIZE,
                       LK_MAX_ATLAS_SIZE, options->max_atlas_size);
    }
    return true;
}

bool lk_make_layout(lk_context *context, const lk_scene_data *scene,
                    const lk_atlas_options *options, lk_layout *layout) {
    *layout = (lk_layout){.texel_size = options->texel_size};
    job j = {.context = context, .scene = scene, .options = *options, .layout = layout};
    j.options.max_atlas_size -= options->max_atlas_size % ATLAS_STEP;
    bool made = check_options(context, options) &&
                lk_find_families(context, &j.scratch, scene, &j.families) && plan_cutouts(&j) &&
                make_all_cutouts(&j) && pack_atlases(&j) && write_atlases(&j) &&
                write_unwraps(&j) && write_placements(&j);
    if (made) {
        warn_of_shrinking(&j);
    }
    for (uint32_t i = 0; j.cutouts && i < j.families.count; i++) {
        lk_arena_free(&j.cutouts[i].arena);
    }
    lk_arena_free(&j.scratch);
    return made;
}
