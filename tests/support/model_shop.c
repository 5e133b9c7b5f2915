#include "support/model_shop.h"

#include "support/check.h"

#include <string.h>

static void *grown(model_shop *shop, void *array, size_t count, size_t size) {
    array = lk_resize(&shop->context, &shop->scene.arena, array, count, size);
    assert_non_null(array);
    return array;
}

void begin_mesh(model_shop *shop) {
    lk_scene_data *scene = &shop->scene;
    scene->material_count = 1;
    scene->materials = grown(shop, scene->materials, 1, sizeof *scene->materials);
    scene->materials[0] =
        (lk_scene_material){.name = "", .base_texture.image = -1, .emission_texture.image = -1};
    scene->meshes = grown(shop, scene->meshes, scene->mesh_count + 1, sizeof *scene->meshes);
    scene->meshes[scene->mesh_count++] = (lk_scene_mesh){.name = "model"};
}

lk_scene_instance *add_scaled_instance(model_shop *shop, double x, double y, double z) {
    lk_scene_data *scene = &shop->scene;
    scene->instances =
        grown(shop, scene->instances, scene->instance_count + 1, sizeof *scene->instances);
    scene->instances[scene->instance_count] = (lk_scene_instance){
        .name = "copy", .mesh = scene->mesh_count - 1, .matrix = {{x}, {0, y}, {0, 0, z}}};
    return &scene->instances[scene->instance_count++];
}

lk_scene_primitive *add_loose_triangles(model_shop *shop, uint32_t count) {
    lk_scene_mesh *mesh = &shop->scene.meshes[shop->scene.mesh_count - 1];
    mesh->primitives =
        grown(shop, mesh->primitives, mesh->primitive_count + 1, sizeof *mesh->primitives);
    lk_scene_primitive *primitive = &mesh->primitives[mesh->primitive_count++];
    *primitive = (lk_scene_primitive){
        .vertex_count = 3 * count,
        .triangle_count = count,
        .first_triangle = mesh->triangle_count,
        .indices = LK_NEW(&shop->context, &shop->scene.arena, uint32_t, 3 * (size_t)count),
        .positions = LK_NEW(&shop->context, &shop->scene.arena, float, 9 * (size_t)count),
    };
    mesh->triangle_count += count;
    for (uint32_t i = 0; i < 3 * count; i++) {
        primitive->indices[i] = i;
    }
    return primitive;
}

void set_triangle(lk_scene_primitive *primitive, size_t triangle, lk_vec3 a, lk_vec3 b, lk_vec3 c) {
    lk_vec3 corners[3] = {a, b, c};
    memcpy(&primitive->positions[9 * triangle], corners, sizeof corners);
}

// Taken just inside the borders, where a surface may shrink to a point.
static lk_vec3 normal_of(surface_fn surface, float u, float v) {
    const float step = 1e-3f;
    u = lk_clamp(u, step, 1 - step);
    v = lk_clamp(v, step, 1 - step);
    return lk_normalize(lk_cross(lk_sub(surface(u + step, v), surface(u - step, v)),
                                 lk_sub(surface(u, v + step), surface(u, v - step))));
}

lk_scene_primitive *add_surface(model_shop *shop, surface_fn surface, uint32_t columns,
                                uint32_t rows, bool smooth) {
    static const uint32_t CORNERS[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    lk_scene_primitive *primitive = add_loose_triangles(shop, 2 * columns * rows);
    size_t count = primitive->vertex_count;
    if (smooth) {
        primitive->normals = LK_NEW(&shop->context, &shop->scene.arena, float, 3 * count);
    }
    for (size_t i = 0; i < count; i++) {
        size_t column = i / 6 % columns + CORNERS[i % 6][0];
        size_t row = i / 6 / columns + CORNERS[i % 6][1];
        float u = (float)column / (float)columns;
        float v = (float)row / (float)rows;
        lk_vec3 position = surface(u, v);
        memcpy(&primitive->positions[3 * i], &position, sizeof position);
        if (smooth) {
            lk_vec3 normal = normal_of(surface, u, v);
            memcpy(&primitive->normals[3 * i], &normal, sizeof normal);
        }
    }
    return primitive;
}

void add_parallelogram(model_shop *shop, lk_vec3 corner, lk_vec3 first, lk_vec3 second) {
    lk_scene_primitive *primitive = add_loose_triangles(shop, 2);
    lk_vec3 far = lk_add(lk_add(corner, first), second);
    set_triangle(primitive, 0, corner, lk_add(corner, first), far);
    set_triangle(primitive, 1, corner, far, lk_add(corner, second));
}

void add_cuboid(model_shop *shop, lk_vec3 size) {
    lk_vec3 edges[3] = {{size.x, 0, 0}, {0, size.y, 0}, {0, 0, size.z}};
    for (int axis = 0; axis < 3; axis++) {
        add_parallelogram(shop, edges[axis], edges[(axis + 1) % 3], edges[(axis + 2) % 3]);
        add_parallelogram(shop, lk_splat(0), edges[(axis + 2) % 3], edges[(axis + 1) % 3]);
    }
}

lk_scene_instance *add_instance_at(model_shop *shop, double x, double y, double z) {
    lk_scene_instance *instance = add_scaled_instance(shop, 1, 1, 1);
    instance->matrix[0][3] = x;
    instance->matrix[1][3] = y;
    instance->matrix[2][3] = z;
    return instance;
}
