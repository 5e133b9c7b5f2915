// The scene flattened for kernels: every triangle in one recentred space, and the materials.
#ifndef LK_WORLD_WORLD_H
#define LK_WORLD_WORLD_H

#include "kernel/data.h"
#include "scene/layout.h"
#include "scene/scene.h"

typedef struct lk_world {
    lk_arena arena;
    double origin[3];  // the scene position of this space's zero
    lk_vec3 low, high; // bounds of the triangles
    float texel_size;

    // Triangles without area are left out, and mirrored ones are turned to face the right way.
    uint32_t triangle_count;
    uint32_t opaque_count;  // these come first; the rest may have holes or be see-through
    lk_triangle *triangles; // followed by one of padding, for Embree's wide loads
    lk_surface *surfaces;   // one for each triangle
    lk_shading *shadings;   // one for each triangle
    uint32_t *charts;       // one for each triangle; no two placements share a chart number

    uint32_t paint_count, material_count, texture_pixel_count, atlas_count, pixel_count;
    lk_paint *paints;
    lk_material *materials;
    uint32_t *texture_pixels;
    float *srgb_to_linear; // 256 values
    lk_page *pages;        // one for each atlas
} lk_world;

bool lk_build_world(lk_context *context, const lk_scene_data *scene, const lk_layout *layout,
                    lk_world *world);

// A scene position in the world's recentred space.
static inline lk_vec3 lk_world_point(const lk_world *world, const double position[3]) {
    return lk_vec((float)(position[0] - world->origin[0]), (float)(position[1] - world->origin[1]),
                  (float)(position[2] - world->origin[2]));
}

// For calling the functions of kernel/material.h and kernel/surface.h on the host.
lk_data lk_world_data(const lk_world *world);

#endif
