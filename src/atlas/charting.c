#include "atlas/charting.h"

#include "base/jobs.h"

#include <string.h>

// Texels from a mesh's origin. Beyond this a double cannot place a point within a texel.
static const double MAX_REACH = 1e14;

static const double CHARTING_SHARE = 0.8; // of the progress; the rest is for hidden faces

enum {
    // Triangles for each thread between two reports of progress, at which all threads wait.
    BATCH = 1 << 16,
    // A mesh of this many triangles has the threads to itself.
    LARGE_MESH = 1 << 15,
};

typedef struct job {
    lk_context *context;
    lk_charting *charting;
    double *areas;    // in texels, of one member of each cutout
    double lone_area; // of the cutouts that go straight into the atlases
    uint32_t first_in_batch;
    double triangle_count; // of the cutouts
} job;

bool lk_check_pixel_count(lk_context *context, const lk_charting *charting, double pixels) {
    const lk_atlas_options *options = &charting->options;
    if (pixels <= LK_MAX_ATLAS_PIXELS) {
        return true;
    }
    return lk_fail(
        context, LK_ERROR_INPUT,
        "at a texel size of %g m the atlases need at least %.3g texels, and the limit is "
        "%.3g; try a texel size of %g m",
        options->texel_size, pixels, (double)LK_MAX_ATLAS_PIXELS,
        lk_greater(lk_choose_texel_size(charting->scene, options->max_atlas_size, options->gutter),
                   2 * options->texel_size));
}

// The least numbers of texels that triangles will cover.
typedef struct demand {
    double asked;   // all of them, at the texel size
    double fitting; // those that an atlas has room for
    double shrunk;  // the others, once they are shrunk to fit
} demand;

static bool measure_cutout(const job *j, const lk_cutout *cutout, demand *texels) {
    const lk_scene_mesh *mesh = cutout->mesh;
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
                               mesh->name, MAX_REACH, j->charting->options.texel_size);
            }
        }
        for (size_t triangle = 0; triangle < primitive->triangle_count; triangle++) {
            lk_xyz normal =
                lk_axes_apply(&normal_axes, lk_primitive_area_vector(primitive, triangle));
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
    lk_charting *c = j->charting;
    c->cutouts = LK_NEW(j->context, &c->arena, lk_cutout, c->families.count);
    c->instance_cutouts = LK_NEW(j->context, &c->arena, uint32_t, c->scene->instance_count);
    j->areas = LK_NEW(j->context, &c->arena, double, c->families.count);
    if (!c->cutouts || !c->instance_cutouts || !j->areas) {
        return false;
    }
    memset(c->instance_cutouts, 0xff, c->scene->instance_count * sizeof *c->instance_cutouts);
    for (uint32_t i = 0; i < c->families.count; i++) {
        const lk_family *family = &c->families.families[i];
        if (!lk_check_resolution(j->context, &c->options, family->model)) {
            return false;
        }
        c->cutouts[i] = lk_plan_cutout(c->scene, family, c->families.scales, &c->options);
        j->triangle_count += c->cutouts[i].mesh->triangle_count;
        for (uint32_t member = 0; member < family->member_count; member++) {
            c->instance_cutouts[family->members[member]] = i;
        }
    }
    return j->triangle_count <= LK_MAX_UNWRAPPED_TRIANGLES ||
           lk_fail(j->context, LK_ERROR_INPUT,
                   "there are %.0f triangles to unwrap; the limit is %d", j->triangle_count,
                   LK_MAX_UNWRAPPED_TRIANGLES);
}

static bool measure_cutouts(job *j) {
    const lk_charting *c = j->charting;
    demand texels = {0};
    for (uint32_t i = 0; i < c->families.count; i++) {
        double before = texels.asked;
        if (!measure_cutout(j, &c->cutouts[i], &texels)) {
            return false;
        }
        j->areas[i] = (texels.asked - before) / c->cutouts[i].copies;
        j->lone_area += c->cutouts[i].in_blocks ? 0 : j->areas[i];
    }
    // A vast ground may shrink so that what stands on it keeps the texel size. A size that no
    // triangle would keep is a mistake, and is judged as it was asked for.
    return lk_check_pixel_count(j->context, c,
                                texels.fitting > 0 ? texels.fitting + texels.shrunk : texels.asked);
}

static void make_cutouts(void *data, size_t begin, size_t end) {
    const job *j = data;
    double atlas_side = j->charting->options.max_atlas_size;
    for (size_t i = j->first_in_batch + begin; i < j->first_in_batch + end; i++) {
        lk_cutout *cutout = &j->charting->cutouts[i];
        double area = cutout->in_blocks ? j->areas[i] : j->lone_area;
        lk_make_cutout(j->context, lk_lesser(area, atlas_side * atlas_side), cutout);
    }
}

static bool make_all_cutouts(job *j) {
    const lk_cutout *cutouts = j->charting->cutouts;
    uint32_t count = j->charting->families.count;
    size_t full_batch = (size_t)BATCH * lk_thread_count(j->context);
    double done = 0;
    for (uint32_t next = 0; next < count;) {
        j->first_in_batch = next;
        uint32_t batch = cutouts[next++].mesh->triangle_count;
        bool alone = batch >= LARGE_MESH;
        while (!alone && batch < full_batch && next < count &&
               cutouts[next].mesh->triangle_count < LARGE_MESH) {
            batch += cutouts[next++].mesh->triangle_count;
        }
        if (!lk_progress(j->context, CHARTING_SHARE * done / j->triangle_count) ||
            !lk_parallel_for(j->context, next - j->first_in_batch, 1, make_cutouts, j)) {
            return false;
        }
        done += batch;
    }
    return true;
}

static bool check_output_set(const job *j) {
    const lk_charting *c = j->charting;
    uint32_t set = c->options.uv_set;
    for (const lk_cutout *cutout = c->cutouts; set && cutout < c->cutouts + c->families.count;
         cutout++) {
        bool stays =
            cutout->mode == LK_UV_MODE_KEEP && cutout->family->model->settings.uv_source == set;
        if (!stays && cutout->mesh->texture_uv_sets >> (set - LK_UV_SET(0)) & 1) {
            return lk_fail(j->context, LK_ERROR_INPUT,
                           "mesh '%s': a texture reads TEXCOORD_%u, so lightmap UVs cannot replace "
                           "it; choose another uv_set",
                           cutout->mesh->name, set - LK_UV_SET(0));
        }
    }
    return true;
}

lk_charting *lk_make_charting(lk_context *context, const lk_scene_data *scene,
                              const lk_atlas_options *options) {
    lk_arena arena = {0};
    lk_charting *charting = LK_NEW(context, &arena, lk_charting, 1);
    if (!charting) {
        return NULL;
    }
    *charting = (lk_charting){.arena = arena, .scene = scene, .options = *options};
    job j = {.context = context, .charting = charting};
    bool made = lk_find_families(context, &charting->arena, scene, options->block_align,
                                 &charting->families) &&
                plan_cutouts(&j) && measure_cutouts(&j) && make_all_cutouts(&j) &&
                check_output_set(&j);
    lk_span whole = context->span;
    context->span = lk_subspan(whole, CHARTING_SHARE, 1);
    made = made && (options->keep_hidden_faces || lk_find_hidden_charts(context, charting));
    context->span = whole;
    if (!made) {
        lk_free_charting(charting);
        return NULL;
    }
    return charting;
}

void lk_free_charting(lk_charting *charting) {
    if (!charting) {
        return;
    }
    for (uint32_t i = 0; charting->cutouts && i < charting->families.count; i++) {
        lk_arena_free(&charting->cutouts[i].arena);
        lk_arena_free(&charting->cutouts[i].packing);
    }
    lk_arena arena = charting->arena;
    lk_arena_free(&arena);
}

static void warn_of_authored_set(lk_context *context, const lk_cutout *cutout) {
    const lk_authored *set = &cutout->authored;
    char faults[LK_FAULTS_SIZE];
    bool faulty = lk_describe_authored(set, faults) != 0;
    if (cutout->mode != LK_UV_MODE_KEEP) {
        const char *other =
            set->is_wasteful ? "they leave most of their bounds empty" : "they do not fit an atlas";
        lk_warn(context, "mesh '%s' is unwrapped anew, in place of its lightmap UVs: %s",
                cutout->mesh->name, faulty ? faults : other);
    } else if (faulty) {
        lk_warn(context, "mesh '%s' keeps its lightmap UVs, though %s", cutout->mesh->name, faults);
    } else if (set->is_too_large) {
        lk_warn(context, "mesh '%s' keeps its lightmap UVs, with larger texels to fit an atlas",
                cutout->mesh->name);
    }
}

void lk_warn_of_charts(lk_context *context, const lk_charting *charting) {
    for (uint32_t i = 0; i < charting->families.count; i++) {
        const lk_cutout *cutout = &charting->cutouts[i];
        if (cutout->authored.chart_count > 0) {
            warn_of_authored_set(context, cutout);
        }
        if (cutout->charts.shrunk_count > 0 && !cutout->family->model->settings.resolution) {
            lk_warn(context,
                    "mesh '%s': %u of its triangles do not fit an atlas of %u texels, and get "
                    "larger texels; subdivide the mesh to avoid that",
                    cutout->mesh->name, cutout->charts.shrunk_count,
                    charting->options.max_atlas_size);
        }
    }
}

lk_chart_census lk_count_charts(const lk_charting *charting) {
    lk_chart_census census = {0};
    for (uint32_t i = 0; i < charting->families.count; i++) {
        const lk_cutout *cutout = &charting->cutouts[i];
        uint64_t members = cutout->family->member_count;
        bool kept = cutout->mode == LK_UV_MODE_KEEP;
        census.charts += members * (kept ? cutout->authored.chart_count : cutout->piece_count);
        census.hidden_charts += members * (cutout->charts.count - cutout->piece_count);
        bool counted = i > 0 && cutout[-1].mesh == cutout->mesh && cutout[-1].mode == cutout->mode;
        census.meshes[cutout->mode] += !counted;
    }
    return census;
}
