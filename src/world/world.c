#include "world/world.h"

#include "base/jobs.h"
#include "world/materials.h"
#include "world/twins.h"

#include <float.h>

// Keeps every index of a corner within 32 bits, with room to spare.
static const uint64_t MAX_TRIANGLES = 1u << 28;

// Metres from the scene's centre. Squared areas must still fit in a float.
static const double MAX_REACH = 1e8;

// Neighbouring triangles of one placement and primitive: the unit of parallel work.
typedef struct run {
    const lk_layout_placement *placement;
    const lk_scene_primitive *primitive;
    uint32_t begin, end; // in the placement's unwrap
    uint32_t first_chart;
    uint32_t first_paint; // of the primitive, or LK_NONE
    bool mirrored;
    double low[3], high[3];
    uint32_t kept, first_triangle;
} run;

typedef struct builder {
    lk_context *context;
    const lk_scene_data *scene;
    const lk_layout *layout;
    lk_world *world;
    lk_arena scratch;
    run *runs;
    size_t run_count;
} builder;

enum {
    RUN_LENGTH = 8192,
};

// The matrix that carries normals, which exists even where the instance is squashed flat.
// Returns the determinant.
static double cofactors_of(const double matrix[3][4], double cofactors[3][3]) {
    for (int row = 0; row < 3; row++) {
        const double *next = matrix[(row + 1) % 3];
        const double *last = matrix[(row + 2) % 3];
        for (int column = 0; column < 3; column++) {
            cofactors[row][column] = next[(column + 1) % 3] * last[(column + 2) % 3] -
                                     next[(column + 2) % 3] * last[(column + 1) % 3];
        }
    }
    return matrix[0][0] * cofactors[0][0] + matrix[0][1] * cofactors[0][1] +
           matrix[0][2] * cofactors[0][2];
}

static double times_row(const double row[3], const float vector[3]) {
    return row[0] * vector[0] + row[1] * vector[1] + row[2] * vector[2];
}

static const lk_scene_instance *instance_of(const builder *b, const run *r) {
    return &b->scene->instances[r->placement->instance];
}

// The run's triangle, numbered within its primitive.
static size_t triangle_of(const builder *b, const run *r, uint32_t index) {
    return b->layout->unwraps[r->placement->unwrap].triangles[index] - r->primitive->first_triangle;
}

static size_t vertex_of(const builder *b, const run *r, uint32_t index, int corner) {
    return r->primitive->indices[3 * triangle_of(b, r, index) + lk_corner(corner, r->mirrored)];
}

static void place_corner(const builder *b, const run *r, uint32_t index, int corner,
                         double position[3]) {
    const float *local = &r->primitive->positions[3 * vertex_of(b, r, index, corner)];
    for (int axis = 0; axis < 3; axis++) {
        const double *row = instance_of(b, r)->matrix[axis];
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
        place_corner(b, r, index, corner, p);
        corners[corner] =
            lk_vec((float)(p[0] - origin[0]), (float)(p[1] - origin[1]), (float)(p[2] - origin[2]));
    }
    lk_vec3 area = lk_cross(lk_sub(corners[1], corners[0]), lk_sub(corners[2], corners[0]));
    return lk_dot(area, area) > 1e-36f ? lk_normalize(area) : lk_splat(0);
}

static void measure_runs(void *data, size_t begin, size_t end) {
    const builder *b = data;
    for (run *r = b->runs + begin; r < b->runs + end; r++) {
        for (int axis = 0; axis < 3; axis++) {
            r->low[axis] = DBL_MAX;
            r->high[axis] = -DBL_MAX;
        }
        for (uint32_t corner = 3 * r->begin; corner < 3 * r->end; corner++) {
            double p[3];
            place_corner(b, r, corner / 3, (int)(corner % 3), p);
            for (int axis = 0; axis < 3; axis++) {
                r->low[axis] = p[axis] < r->low[axis] ? p[axis] : r->low[axis];
                r->high[axis] = p[axis] > r->high[axis] ? p[axis] : r->high[axis];
            }
        }
    }
}

static bool recentre(builder *b) {
    if (!lk_parallel_for(b->context, b->run_count, 1, measure_runs, b)) {
        return false;
    }
    float reach[3] = {0};
    for (int axis = 0; axis < 3 && b->run_count > 0; axis++) {
        double low = DBL_MAX;
        double high = -DBL_MAX;
        for (size_t i = 0; i < b->run_count; i++) {
            low = fmin(low, b->runs[i].low[axis]);
            high = fmax(high, b->runs[i].high[axis]);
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
    for (run *r = b->runs + begin; r < b->runs + end; r++) {
        for (uint32_t index = r->begin; index < r->end; index++) {
            lk_triangle triangle;
            r->kept += lk_length(place_triangle(b, r, index, &triangle)) > 0;
        }
    }
}

static lk_shading shade_triangle(const builder *b, const run *r, uint32_t index,
                                 double cofactors[3][3], lk_vec3 face) {
    lk_shading shading = {.paint = LK_NONE, .twin = LK_NONE};
    if (r->first_paint != LK_NONE) {
        shading.paint = r->first_paint + (uint32_t)triangle_of(b, r, index);
    }
    for (int corner = 0; corner < 3; corner++) {
        lk_vec3 normal = face;
        if (r->primitive->normals) {
            const float *local = &r->primitive->normals[3 * vertex_of(b, r, index, corner)];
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

static lk_surface map_triangle(const builder *b, const run *r, uint32_t index) {
    const lk_layout_placement *placement = r->placement;
    const lk_layout_atlas *atlas = &b->layout->atlases[placement->atlas];
    const float *uvs = &b->layout->unwraps[placement->unwrap].uvs[6 * (size_t)index];
    lk_surface surface = {.atlas = placement->atlas, .material = r->primitive->material};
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
    for (const run *r = b->runs + begin; r < b->runs + end; r++) {
        const uint32_t *charts = b->layout->unwraps[r->placement->unwrap].charts;
        double cofactors[3][3];
        cofactors_of(instance_of(b, r)->matrix, cofactors);
        uint32_t next = r->first_triangle;
        for (uint32_t index = r->begin; index < r->end; index++) {
            lk_triangle triangle;
            lk_vec3 face = place_triangle(b, r, index, &triangle);
            if (lk_length(face) > 0) {
                world->triangles[next] = triangle;
                world->surfaces[next] = map_triangle(b, r, index);
                world->shadings[next] = shade_triangle(b, r, index, cofactors, face);
                world->charts[next] = r->first_chart + charts[index];
                next++;
            }
        }
    }
}

static bool add_runs(builder *b, lk_painter *painter, run next) {
    const lk_unwrap *unwrap = &b->layout->unwraps[next.placement->unwrap];
    const lk_scene_mesh *mesh = &b->scene->meshes[unwrap->mesh];
    double cofactors[3][3];
    next.mirrored = cofactors_of(instance_of(b, &next)->matrix, cofactors) < 0;
    for (uint32_t number = 0; number < mesh->primitive_count; number++) {
        next.primitive = &mesh->primitives[number];
        if (!lk_paint_primitive(painter, unwrap->mesh, number, next.mirrored, &next.first_paint)) {
            return false;
        }
        uint32_t limit = next.primitive->first_triangle + next.primitive->triangle_count;
        while (next.end < unwrap->triangle_count && unwrap->triangles[next.end] < limit) {
            next.begin = next.end;
            while (next.end < unwrap->triangle_count && unwrap->triangles[next.end] < limit &&
                   next.end - next.begin < RUN_LENGTH) {
                next.end++;
            }
            b->runs[b->run_count++] = next;
        }
    }
    return true;
}

static bool make_runs(builder *b) {
    const lk_layout *layout = b->layout;
    uint64_t triangles = 0;
    size_t capacity = 0;
    for (uint32_t i = 0; i < layout->placement_count; i++) {
        const lk_unwrap *unwrap = &layout->unwraps[layout->placements[i].unwrap];
        triangles += unwrap->triangle_count;
        capacity += b->scene->meshes[unwrap->mesh].primitive_count;
        capacity += unwrap->triangle_count / RUN_LENGTH;
    }
    if (triangles > MAX_TRIANGLES) {
        return lk_fail(b->context, LK_ERROR_INPUT,
                       "the scene has %.0f triangles, counting every instance; the limit is %.0f",
                       (double)triangles, (double)MAX_TRIANGLES);
    }
    lk_painter painter;
    b->runs = LK_NEW(b->context, &b->scratch, run, capacity);
    if (!b->runs || !lk_start_painter(b->context, &b->scratch, b->scene, b->world, &painter)) {
        return false;
    }
    uint32_t charts = 0;
    for (uint32_t i = 0; i < layout->placement_count; i++) {
        const lk_layout_placement *placement = &layout->placements[i];
        if (!add_runs(b, &painter, (run){.placement = placement, .first_chart = charts})) {
            return false;
        }
        charts += layout->unwraps[placement->unwrap].chart_count;
    }
    return true;
}

// Gives places to the triangles of the opaque runs, or of the others.
static void number_runs(builder *b, bool opaque) {
    for (run *r = b->runs; r < b->runs + b->run_count; r++) {
        uint32_t flags = b->world->materials[r->primitive->material].flags;
        if (opaque == !(flags & (LK_MATERIAL_MASKED | LK_MATERIAL_SHEER))) {
            r->first_triangle = b->world->triangle_count;
            b->world->triangle_count += r->kept;
        }
    }
}

static bool flatten_triangles(builder *b) {
    lk_world *world = b->world;
    lk_parallel_for(b->context, b->run_count, 1, count_kept, b);
    number_runs(b, true);
    world->opaque_count = world->triangle_count;
    number_runs(b, false);
    world->triangles = LK_NEW(b->context, &world->arena, lk_triangle, world->triangle_count + 1);
    world->surfaces = LK_NEW(b->context, &world->arena, lk_surface, world->triangle_count);
    world->shadings = LK_NEW(b->context, &world->arena, lk_shading, world->triangle_count);
    world->charts = LK_NEW(b->context, &world->arena, uint32_t, world->triangle_count);
    return lk_parallel_for(b->context, b->run_count, 1, fill_runs, b);
}

static bool copy_pages(lk_context *context, const lk_layout *layout, lk_world *world) {
    world->atlas_count = layout->atlas_count;
    world->pixel_count = layout->pixel_count;
    world->pages = LK_NEW(context, &world->arena, lk_page, layout->atlas_count);
    for (uint32_t i = 0; world->pages && i < layout->atlas_count; i++) {
        const lk_layout_atlas *atlas = &layout->atlases[i];
        world->pages[i] = (lk_page){atlas->width, atlas->height, atlas->first_pixel};
    }
    return world->pages != NULL;
}

bool lk_build_world(lk_context *context, const lk_scene_data *scene, const lk_layout *layout,
                    lk_world *world) {
    *world = (lk_world){.texel_size = layout->texel_size};
    builder b = {.context = context, .scene = scene, .layout = layout, .world = world};
    bool built = copy_pages(context, layout, world) &&
                 lk_flatten_materials(context, scene, world) && make_runs(&b) && recentre(&b) &&
                 flatten_triangles(&b) && lk_find_twins(context, world);
    lk_arena_free(&b.scratch);
    return built;
}

lk_data lk_world_data(const lk_world *world) {
    lk_data data = {.params.texel_size = world->texel_size};
#define POINT_AT_WORLD(type, name) data.name = world->name;
    LK_WORLD_ARRAYS(POINT_AT_WORLD)
    return data;
}
