// Builds scenes out of parametric surfaces.
#ifndef TESTS_SUPPORT_MODEL_SHOP_H
#define TESTS_SUPPORT_MODEL_SHOP_H

#include "kernel/vector.h"
#include "scene/scene.h"

// A zeroed shop is empty. Free the scene's arena when done.
typedef struct model_shop {
    lk_context context;
    lk_scene_data scene;
} model_shop;

// `u` and `v` run from 0 to 1, and the front is the side of (along u) × (along v).
typedef lk_vec3 (*surface_fn)(float u, float v);

// Parts go into the newest mesh, and instances are of it.
void begin_mesh(model_shop *shop);
lk_scene_instance *add_scaled_instance(model_shop *shop, double x, double y, double z);

// A primitive with three vertices of its own for each triangle, all at the origin.
lk_scene_primitive *add_loose_triangles(model_shop *shop, uint32_t count);
void set_triangle(lk_scene_primitive *primitive, size_t triangle, lk_vec3 a, lk_vec3 b, lk_vec3 c);

// Loose triangles too. Without `smooth` they have no normals.
lk_scene_primitive *add_surface(model_shop *shop, surface_fn surface, uint32_t columns,
                                uint32_t rows, bool smooth);

// Faces towards first × second.
void add_parallelogram(model_shop *shop, lk_vec3 corner, lk_vec3 first, lk_vec3 second);
void add_cuboid(model_shop *shop, lk_vec3 size);

// An instance of the newest mesh, of its own size.
lk_scene_instance *add_instance_at(model_shop *shop, double x, double y, double z);

#endif
