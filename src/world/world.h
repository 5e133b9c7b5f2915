// The scene flattened for kernels: every triangle in one recentred space, and the materials.
#ifndef LK_WORLD_WORLD_H
#define LK_WORLD_WORLD_H

#include "kernel/data.h"
#include "scene/layout.h"
#include "scene/scene.h"

// Which triangle of the scene a triangle of the world is.
typedef struct lk_provenance {
    uint32_t instance;
    uint32_t triangle; // numbered through the whole mesh
} lk_provenance;

typedef struct lk_world {
    lk_arena arena;
    double origin[3];             // the scene position of this space's zero
    lk_vec3 low, high;            // bounds of the triangles
    float texel_size, coarseness; // as in the layout, for the world's level of detail
    uint32_t gutter, gap;
    bool is_brief; // few rays will be traced, so its BVH should be quick to build

    // Triangles without area are left out, and mirrored ones are turned to face the right way.
    uint32_t triangle_count;
    uint32_t opaque_count;      // these come first; the rest may have holes or be see-through
    uint32_t ghost_count;       // these come last, and no ray meets them
    lk_triangle *triangles;     // followed by one of padding, for Embree's wide loads
    lk_surface *surfaces;       // one for each triangle
    lk_shading *shadings;       // one for each triangle
    uint32_t *charts;           // one for each triangle; no two placements share a chart number
    lk_provenance *provenances; // one for each triangle, or NULL

    uint32_t paint_count, material_count, texture_pixel_count, atlas_count, pixel_count;
    lk_paint *paints;
    lk_material *materials;
    uint32_t *texture_pixels;
    float *srgb_to_linear; // 256 values
    lk_page *pages;        // one for each atlas
    uint32_t first_pixel;  // of the first page, among the layout's
} lk_world;

typedef enum lk_world_use {
    LK_WORLD_TO_SEE,    // what an engine draws, with all the atlases
    LK_WORLD_TO_LIGHT,  // what light meets, with only the atlases and charts of this level
    LK_WORLD_TO_SEARCH, // for hidden faces: all that cannot hide one is a ghost. It has no atlases
} lk_world_use;

typedef struct lk_world_options {
    lk_world_use use;
    uint32_t lod;
    bool with_provenances;
} lk_world_options;

// For LK_WORLD_TO_SEARCH, the layout needs only its texel size.
bool lk_build_world(lk_context *context, const lk_scene_data *scene, const lk_layout *layout,
                    lk_world_options options, lk_world *world);

static inline uint32_t lk_traced_count(const lk_world *world) {
    return world->triangle_count - world->ghost_count;
}

// A scene position in the world's recentred space.
static inline lk_vec3 lk_world_point(const lk_world *world, const double position[3]) {
    return lk_vec((float)(position[0] - world->origin[0]), (float)(position[1] - world->origin[1]),
                  (float)(position[2] - world->origin[2]));
}

// The parameters that the world settles. The rest are zero.
lk_params lk_world_params(const lk_world *world);

// For calling the functions of kernel/material.h and kernel/surface.h on the host.
lk_data lk_world_data(const lk_world *world);

#endif
