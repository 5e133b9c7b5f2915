// Everything that kernels can see, declared once. Devices derive their bindings from these lists.
#ifndef LK_KERNEL_DATA_H
#define LK_KERNEL_DATA_H

#include "kernel/geometry_types.h"
#include "kernel/light_types.h"
#include "kernel/texel_types.h"

// Set by lk_device_load_world.
#define LK_WORLD_ARRAYS(X)                                                                         \
    X(lk_triangle, triangles)                                                                      \
    X(lk_surface, surfaces)                                                                        \
    X(lk_shading, shadings)                                                                        \
    X(lk_paint, paints)                                                                            \
    X(lk_material, materials)                                                                      \
    X(uint32_t, texture_pixels)                                                                    \
    X(float, srgb_to_linear)                                                                       \
    X(lk_page, pages)

#define LK_ARRAYS(X)                                                                               \
    LK_WORLD_ARRAYS(X)                                                                             \
    X(lk_ray, rays)                                                                                \
    X(lk_hit, hits)

// Each name stands for `void lk_kernel_NAME(const lk_data *data, uint32_t item)` in kernels.h.
#define LK_KERNELS(X) X(cast)

// The values that one run of a kernel shares.
typedef struct lk_params {
    float texel_size;
} lk_params;

#define LK_ARRAY_FIELD(type, name) LK_GLOBAL type *name;
typedef struct lk_data {
    LK_ARRAYS(LK_ARRAY_FIELD)
    lk_params params;
    const struct lk_tracer *tracer; // the device's own, for its lk_trace and lk_occluded
} lk_data;

#endif
