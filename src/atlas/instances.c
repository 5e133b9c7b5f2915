#include "atlas/instances.h"

#include "atlas/skin.h"
#include "base/sort.h"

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
            lk_xyz area = lk_xyz_scale(lk_area_vector(&mesh->primitives[i], triangle), 0.5);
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

static double scale_along(const lk_scene_instance *instance, int axis) {
    const double(*m)[4] = instance->matrix;
    return lk_xyz_length((lk_xyz){m[0][axis], m[1][axis], m[2][axis]});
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

static void scale_members(const lk_scene_data *scene, const lk_facing *facing, lk_family *family,
                          double *scales) {
    double least = INFINITY;
    family->axes = lk_instance_axes(&scene->instances[family->members[0]]);
    for (uint32_t i = 0; i < family->member_count; i++) {
        const lk_scene_instance *instance = &scene->instances[family->members[i]];
        double area = lk_instance_area(facing, instance);
        scales[family->members[i]] = area;
        if (area > 0 && area < least) {
            least = area;
            family->axes = lk_instance_axes(instance);
        }
    }
    for (uint32_t i = 0; i < family->member_count; i++) {
        double scale = sqrt(scales[family->members[i]] / least);
        scales[family->members[i]] = scale > SAME_SCALE ? lk_lesser(scale, 2) : 1;
    }
}

static uint32_t run_length(const uint64_t *keys, uint32_t count) {
    uint32_t length = 1;
    while (length < count && keys[length] == keys[0]) {
        length++;
    }
    return length;
}

bool lk_find_families(lk_context *context, lk_arena *arena, const lk_scene_data *scene,
                      lk_families *families) {
    *families = (lk_families){
        .families = LK_NEW(context, arena, lk_family, scene->instance_count),
        .scales = LK_NEW(context, arena, double, scene->instance_count),
    };
    uint32_t *order = LK_NEW(context, arena, uint32_t, scene->instance_count);
    uint64_t *keys = LK_NEW(context, arena, uint64_t, scene->instance_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < scene->instance_count && !lk_failed(context); i++) {
        if (scene->meshes[scene->instances[i].mesh].triangle_count > 0) {
            keys[count] = scene->instances[i].mesh;
            order[count++] = i;
        }
    }
    if (!lk_sort_by_key(context, keys, order, count)) {
        return false;
    }
    for (uint32_t first = 0, length = 0; first < count; first += length) {
        length = run_length(keys + first, count - first);
        count_doublings(scene, order + first, length, keys + first);
    }
    if (!lk_sort_by_key(context, keys, order, count)) {
        return false;
    }
    lk_facing facing = {0};
    for (uint32_t first = 0, length = 0; first < count; first += length) {
        length = run_length(keys + first, count - first);
        lk_family *family = &families->families[families->count++];
        *family = (lk_family){.mesh = scene->instances[order[first]].mesh,
                              .member_count = length,
                              .members = order + first};
        if (first == 0 || family[-1].mesh != family->mesh) {
            facing = lk_measure_facing(&scene->meshes[family->mesh]);
        }
        scale_members(scene, &facing, family, families->scales);
    }
    return true;
}
