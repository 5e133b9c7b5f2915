#include "world/world.h"

#include "base/jobs.h"
#include "world/materials.h"
#include "world/runs.h"
#include "world/twins.h"

#include <float.h>

// Metres from the scene's centre. Squared areas must still fit in a float.
static const double MAX_REACH = 1e8;

static const lk_shading UNSHADED = {.paint = LK_NONE, .twin = LK_NONE};

typedef lk_run_of_triangles run;

typedef struct builder {
    lk_context *context;
    const lk_scene_data *scene;
    const lk_layout *layout;
    lk_world_options options;
    lk_world *world;
    lk_arena scratch;
    lk_runs runs;
    uint32_t first_atlas; // of the world's pages
} builder;

static double times_row(const double row[3], const float vector[3]) {
    return row[0] * vector[0] + row[1] * vector[1] + row[2] * vector[2];
}

// The run's triangle, numbered within its primitive.
static size_t triangle_of(const run *r, uint32_t index) {
    return (r->numbers ? r->numbers[index] : index) - r->primitive->first_triangle;
}

static size_t vertex_of(const run *r, uint32_t index, int corner) {
    return r->primitive->indices[3 * triangle_of(r, index) + lk_corner(corner, r->mirrored)];
}

static void place_corner(const run *r, uint32_t index, int corner, double position[3]) {
    const float *local = &r->primitive->positions[3 * vertex_of(r, index, corner)];
    for (int axis = 0; axis < 3; axis++) {
        const double *row = r->instance->matrix[axis];
        position[axis] = times_row(row, local) + row[3];
    }
}

// Returns the triangle's unit normal, or zero if it has no area.
static lk_vec3 place_triangle(const builder *b, const run *r, uint32_t index,
                              lk_triangle *triangle) {
    const double *origin = b->world->origin;
    lk_vec3 *corners = triangle->corners;
    for (int corner = 0; corner < 3; corner++) {
        double p[3];
        place_corner(r, index, corner, p);
        corners[corner] =
            lk_vec((float)(p[0] - origin[0]), (float)(p[1] - origin[1]), (float)(p[2] - origin[2]));
    }
    lk_vec3 area = lk_cross(lk_sub(corners[1], corners[0]), lk_sub(corners[2], corners[0]));
    return lk_dot(area, area) > 1e-36f ? lk_normalize(area) : lk_splat(0);
}

static void measure_runs(void *data, size_t begin, size_t end) {
    const builder *b = data;
    for (run *r = b->runs.items + begin; r < b->runs.items + end; r++) {
        for (int axis = 0; axis < 3; axis++) {
            r->low[axis] = DBL_MAX;
            r->high[axis] = -DBL_MAX;
        }
        for (uint32_t corner = 3 * r->begin; corner < 3 * r->end; corner++) {
            double p[3];
            place_corner(r, corner / 3, (int)(corner % 3), p);
            for (int axis = 0; axis < 3; axis++) {
                r->low[axis] = p[axis] < r->low[axis] ? p[axis] : r->low[axis];
                r->high[axis] = p[axis] > r->high[axis] ? p[axis] : r->high[axis];
            }
        }
    }
}

static bool recentre(builder *b) {
    if (!lk_parallel_for(b->context, b->runs.count, 1, measure_runs, b)) {
        return false;
    }
    float reach[3] = {0};
    for (int axis = 0; axis < 3 && b->runs.count > 0; axis++) {
        double low = DBL_MAX;
        double high = -DBL_MAX;
        for (size_t i = 0; i < b->runs.count; i++) {
            low = fmin(low, b->runs.items[i].low[axis]);
            high = fmax(high, b->runs.items[i].high[axis]);
        }
        if (!(high - low < 2 * MAX_REACH)) {
            return lk_fail(b->context, LK_ERROR_INPUT, "the scene is %g m across; the limit is %g",
                           high - low, 2 * MAX_REACH);
        }
        b->world->origin[axis] = (low + high) / 2;
        reach[axis] = (float)((high - low) / 2);
    }
    b->world->high = lk_vec(reach[0], reach[1], reach[2]);
    b->world->low = lk_scale(b->world->high, -1);
    return true;
}

static void count_kept(void *data, size_t begin, size_t end) {
    const builder *b = data;
    for (run *r = b->runs.items + begin; r < b->runs.items + end; r++) {
        for (uint32_t index = r->begin; index < r->end; index++) {
            lk_triangle triangle;
            r->kept += lk_length(place_triangle(b, r, index, &triangle)) > 0;
        }
    }
}

static lk_shading shade_triangle(const run *r, uint32_t index, double cofactors[3][3],
                                 lk_vec3 face) {
    lk_shading shading = UNSHADED;
    if (r->first_paint != LK_NONE) {
        shading.paint = r->first_paint + (uint32_t)triangle_of(r, index);
    }
    for (int corner = 0; corner < 3; corner++) {
        lk_vec3 normal = face;
        if (r->primitive->normals) {
            const float *local = &r->primitive->normals[3 * vertex_of(r, index, corner)];
            double x = times_row(cofactors[0], local);
            double y = times_row(cofactors[1], local);
            double z = times_row(cofactors[2], local);
            double length = sqrt(x * x + y * y + z * z) * (r->mirrored ? -1 : 1);
            normal = lk_vec((float)(x / length), (float)(y / length), (float)(z / length));
        }
        // A normal of no length, or one that points into the surface, cannot light the front.
        shading.normals[corner] = lk_pack_direction(lk_dot(normal, face) > 0.01f ? normal : face);
    }
    return shading;
}

static uint32_t chart_of(const builder *b, const run *r, uint32_t index) {
    return r->placement ? b->layout->unwraps[r->placement->unwrap].charts[index] : LK_NO_CHART;
}

// A triangle without a lightmap lies on the first pixel, which no chart covers.
static lk_surface map_triangle(const builder *b, const run *r, uint32_t index) {
    const lk_layout_placement *placement = r->placement;
    lk_surface surface = {.material = r->material};
    if (!placement ||
        (b->options.use == LK_WORLD_TO_LIGHT && chart_of(b, r, index) == LK_NO_CHART)) {
        return surface;
    }
    const lk_layout_atlas *atlas = &b->layout->atlases[placement->atlas];
    const float *uvs = &b->layout->unwraps[placement->unwrap].uvs[6 * (size_t)index];
    surface.atlas = placement->atlas - b->first_atlas;
    for (int corner = 0; corner < 3; corner++) {
        const float *uv = &uvs[2 * lk_corner(corner, r->mirrored)];
        double u = (double)uv[0] * placement->uv_scale[0] + placement->uv_offset[0];
        double v = (double)uv[1] * placement->uv_scale[1] + placement->uv_offset[1];
        surface.texels[corner] = (lk_vec2){(float)(u * atlas->width), (float)(v * atlas->height)};
    }
    return surface;
}

static void fill_runs(void *data, size_t begin, size_t end) {
    const builder *b = data;
    lk_world *world = b->world;
    for (const run *r = b->runs.items + begin; r < b->runs.items + end; r++) {
        double cofactors[3][3];
        lk_cofactors_of(r->instance->matrix, cofactors);
        uint32_t next = r->first_triangle;
        for (uint32_t index = r->begin; index < r->end; index++) {
            lk_triangle triangle;
            lk_vec3 face = place_triangle(b, r, index, &triangle);
            if (!(lk_length(face) > 0)) {
                continue;
            }
            uint32_t chart = chart_of(b, r, index);
            world->triangles[next] = triangle;
            world->surfaces[next] = map_triangle(b, r, index);
            world->shadings[next] = b->options.use == LK_WORLD_TO_SEARCH
                                        ? UNSHADED
                                        : shade_triangle(r, index, cofactors, face);
            world->charts[next] = chart == LK_NO_CHART ? 0 : r->first_chart + chart;
            if (world->provenances) {
                world->provenances[next] =
                    (lk_provenance){(uint32_t)(r->instance - b->scene->instances),
                                    r->primitive->first_triangle + (uint32_t)triangle_of(r, index)};
            }
            next++;
        }
    }
}

// Gives places to the triangles of one kind, and returns how many there are.
static uint32_t number_runs(builder *b, lk_presence presence) {
    uint32_t before = b->world->triangle_count;
    for (run *r = b->runs.items; r < b->runs.items + b->runs.count; r++) {
        if (r->presence == presence) {
            r->first_triangle = b->world->triangle_count;
            b->world->triangle_count += r->kept;
        }
    }
    return b->world->triangle_count - before;
}

static bool flatten_triangles(builder *b) {
    lk_world *world = b->world;
    lk_parallel_for(b->context, b->runs.count, 1, count_kept, b);
    world->opaque_count = number_runs(b, LK_OPAQUE);
    number_runs(b, LK_SEE_THROUGH);
    world->ghost_count = number_runs(b, LK_GHOST);
    if (b->options.with_provenances) {
        world->provenances =
            LK_NEW(b->context, &world->arena, lk_provenance, world->triangle_count);
    }
    world->triangles = LK_NEW(b->context, &world->arena, lk_triangle, world->triangle_count + 1);
    world->surfaces = LK_NEW(b->context, &world->arena, lk_surface, world->triangle_count);
    world->shadings = LK_NEW(b->context, &world->arena, lk_shading, world->triangle_count);
    world->charts = LK_NEW(b->context, &world->arena, uint32_t, world->triangle_count);
    return lk_parallel_for(b->context, b->runs.count, 1, fill_runs, b);
}

static bool copy_pages(builder *b) {
    const lk_layout *layout = b->layout;
    lk_world *world = b->world;
    world->pages = LK_NEW(b->context, &world->arena, lk_page, layout->atlas_count);
    for (uint32_t i = 0; world->pages && i < layout->atlas_count; i++) {
        const lk_layout_atlas *atlas = &layout->atlases[i];
        if (b->options.use != LK_WORLD_TO_SEE && atlas->lod != b->options.lod) {
            continue;
        }
        if (world->atlas_count == 0) {
            b->first_atlas = i;
            world->first_pixel = atlas->first_pixel;
        }
        world->pages[world->atlas_count++] =
            (lk_page){atlas->width, atlas->height, world->pixel_count};
        world->pixel_count += atlas->width * atlas->height;
    }
    return world->pages != NULL;
}

bool lk_build_world(lk_context *context, const lk_scene_data *scene, const lk_layout *layout,
                    lk_world_options options, lk_world *world) {
    *world = (lk_world){
        .texel_size = layout->texel_size * (float)lk_lod_coarseness(options.lod),
        .coarseness = lk_max(layout->coarseness, 1),
        .gutter = layout->gutter,
        .gap = layout->gap,
        .is_brief = options.use == LK_WORLD_TO_SEARCH,
    };
    builder b = {
        .context = context, .scene = scene, .layout = layout, .options = options, .world = world};
    bool built = copy_pages(&b) && lk_flatten_materials(context, scene, options.use, world) &&
                 lk_list_runs(context, &b.scratch, scene, layout, options, world, &b.runs) &&
                 recentre(&b) && flatten_triangles(&b) &&
                 (options.use == LK_WORLD_TO_SEARCH || lk_find_twins(context, world));
    lk_arena_free(&b.scratch);
    return built;
}

lk_params lk_world_params(const lk_world *world) {
    return (lk_params){.texel_size = world->texel_size,
                       .chart_reach = lk_min((float)world->gap, 2) + 0.5f,
                       .longest_step = 4 * world->coarseness * world->texel_size,
                       .traced_count = lk_traced_count(world)};
}

lk_data lk_world_data(const lk_world *world) {
    lk_data data = {.params = lk_world_params(world)};
#define POINT_AT_WORLD(type, name) data.name = world->name;
    LK_WORLD_ARRAYS(POINT_AT_WORLD)
    return data;
}
