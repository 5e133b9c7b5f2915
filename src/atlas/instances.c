#include "atlas/instances.h"

#include "atlas/skin.h"
#include "base/sort.h"
#include "scene/layout.h"

#include <stdlib.h>

// Members this near to the smallest are laid out like it, which keeps them on the texel grid.
static const double SAME_SCALE = 1.01;

// Keeps rounding from putting an exact doubling on either side of a border.
static const double DOUBLING_SLACK = 1e-4;

lk_axes lk_instance_axes(const lk_scene_instance *instance) {
    const double(*m)[4] = instance->matrix;
    return (lk_axes){
        {m[0][0], m[1][0], m[2][0]}, {m[0][1], m[1][1], m[2][1]}, {m[0][2], m[1][2], m[2][2]}};
}

lk_facing lk_measure_facing(const lk_scene_mesh *mesh) {
    lk_facing facing = {0};
    lk_axes *moments = &facing.moments;
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        for (size_t triangle = 0; triangle < mesh->primitives[i].triangle_count; triangle++) {
            lk_xyz area =
                lk_xyz_scale(lk_primitive_area_vector(&mesh->primitives[i], triangle), 0.5);
            lk_xyz normal = lk_xyz_unit(area);
            moments->x = lk_xyz_add_scaled(moments->x, area, normal.x);
            moments->y = lk_xyz_add_scaled(moments->y, area, normal.y);
            moments->z = lk_xyz_add_scaled(moments->z, area, normal.z);
        }
    }
    facing.area = moments->x.x + moments->y.y + moments->z.z;
    return facing;
}

double lk_instance_area(const lk_facing *facing, const lk_scene_instance *instance) {
    lk_axes axes = lk_instance_axes(instance);
    lk_axes normals = lk_axes_for_normals(&axes);
    double squares = lk_xyz_dot(normals.x, lk_axes_apply(&normals, facing->moments.x)) +
                     lk_xyz_dot(normals.y, lk_axes_apply(&normals, facing->moments.y)) +
                     lk_xyz_dot(normals.z, lk_axes_apply(&normals, facing->moments.z));
    return sqrt(lk_greater(squares * facing->area, 0));
}

static double density_of(const lk_scene_instance *instance) {
    double density = instance->settings.density > 0 ? instance->settings.density : 1;
    return density / lk_lod_coarseness(instance->lod);
}

double lk_lightmapped_area(const lk_scene_data *scene) {
    double area = 0;
    // Without this memory each instance is measured anew.
    lk_facing *facings = calloc(scene->mesh_count + 1, sizeof *facings);
    for (uint32_t i = 0; i < scene->instance_count; i++) {
        const lk_scene_instance *instance = &scene->instances[i];
        const lk_scene_mesh *mesh = &scene->meshes[instance->mesh];
        lk_facing own = {0};
        lk_facing *facing = facings ? &facings[instance->mesh] : &own;
        if (lk_has_lightmap(instance, mesh)) {
            *facing = facing->area > 0 ? *facing : lk_measure_facing(mesh);
            area += lk_instance_area(facing, instance) * pow(density_of(instance), 2);
        }
    }
    free(facings);
    return area;
}

// At a fixed resolution, only the proportions matter.
static double scale_along(const lk_scene_instance *instance, int axis) {
    lk_axes axes = lk_instance_axes(instance);
    double scales[3] = {lk_xyz_length(axes.x), lk_xyz_length(axes.y), lk_xyz_length(axes.z)};
    double largest = lk_greater(scales[0], lk_greater(scales[1], scales[2]));
    return instance->settings.resolution ? scales[axis] / largest
                                         : scales[axis] * density_of(instance);
}

// Equal for the instances that may share an unwrap if their scales allow.
static uint64_t kind_of(const lk_scene_data *scene, const lk_scene_instance *instance) {
    const lk_node_settings *settings = &instance->settings;
    const lk_scene_mesh *mesh = &scene->meshes[instance->mesh];
    bool maps_all = true;
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        maps_all &= lk_is_lightmapped(instance, &mesh->primitives[i]);
    }
    bool unwraps = settings->uv_mode == LK_UV_MODE_AUTO && !settings->uv_source;
    uint64_t mode = unwraps ? LK_UV_MODE_UNWRAP : settings->uv_mode;
    return (uint64_t)instance->mesh << 32 | (uint64_t)settings->resolution << 16 |
           (uint64_t)settings->uv_source << 8 | mode << 1 | maps_all;
}

// An instance's key counts, for each axis, the doublings from the mesh's smallest scale along it.
static void count_doublings(const lk_scene_data *scene, const uint32_t *instances, uint32_t count,
                            uint64_t *keys) {
    for (int axis = 0; axis < 3; axis++) {
        double smallest = INFINITY;
        for (uint32_t i = 0; i < count; i++) {
            double scale = scale_along(&scene->instances[instances[i]], axis);
            smallest = scale > 0 ? lk_lesser(smallest, scale) : smallest;
        }
        for (uint32_t i = 0; i < count; i++) {
            double scale = scale_along(&scene->instances[instances[i]], axis);
            double doublings = scale > 0 ? 1 + log2(scale / smallest) + DOUBLING_SLACK : 0;
            keys[i] = keys[i] << 10 | (uint64_t)lk_lesser(doublings, 1023);
        }
    }
}

static void scale_members(const lk_scene_data *scene, const lk_facing *facing, bool on_grid,
                          lk_family *family, double *scales) {
    double chosen = 0;
    family->model = &scene->instances[family->members[0]];
    for (uint32_t i = 0; i < family->member_count; i++) {
        const lk_scene_instance *instance = &scene->instances[family->members[i]];
        double area = lk_instance_area(facing, instance) * pow(density_of(instance), 2);
        scales[family->members[i]] = area;
        if (area > 0 && (chosen == 0 || (on_grid ? area > chosen : area < chosen))) {
            chosen = area;
            family->model = instance;
        }
    }
    lk_axes axes = lk_instance_axes(family->model);
    family->axes = lk_axes_scale(&axes, density_of(family->model));
    for (uint32_t i = 0; i < family->member_count; i++) {
        double scale = sqrt(scales[family->members[i]] / chosen);
        bool scaled = scale > SAME_SCALE && !family->model->settings.resolution;
        scales[family->members[i]] = scaled ? lk_lesser(scale, 2) : 1;
    }
}

bool lk_find_families(lk_context *context, lk_arena *arena, const lk_scene_data *scene,
                      bool on_grid, lk_families *families) {
    *families = (lk_families){
        .families = LK_NEW(context, arena, lk_family, scene->instance_count),
        .scales = LK_NEW(context, arena, double, scene->instance_count),
    };
    uint32_t *order = LK_NEW(context, arena, uint32_t, scene->instance_count);
    uint64_t *keys = LK_NEW(context, arena, uint64_t, scene->instance_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < scene->instance_count && !lk_failed(context); i++) {
        const lk_scene_instance *instance = &scene->instances[i];
        if (lk_has_lightmap(instance, &scene->meshes[instance->mesh])) {
            keys[count] = kind_of(scene, instance);
            order[count++] = i;
        }
    }
    if (!lk_sort_by_key(context, keys, order, count)) {
        return false;
    }
    for (uint32_t first = 0, length = 0; first < count; first += length) {
        length = (uint32_t)lk_run_length(keys + first, count - first);
        for (uint32_t i = first; i < first + length; i++) {
            keys[i] = first;
        }
        count_doublings(scene, order + first, length, keys + first);
    }
    if (!lk_sort_by_key(context, keys, order, count)) {
        return false;
    }
    lk_facing facing = {0};
    for (uint32_t first = 0, length = 0; first < count; first += length) {
        length = (uint32_t)lk_run_length(keys + first, count - first);
        lk_family *family = &families->families[families->count++];
        *family = (lk_family){.mesh = scene->instances[order[first]].mesh,
                              .member_count = length,
                              .members = order + first};
        if (first == 0 || family[-1].mesh != family->mesh) {
            facing = lk_measure_facing(&scene->meshes[family->mesh]);
        }
        scale_members(scene, &facing, on_grid, family, families->scales);
    }
    return true;
}
