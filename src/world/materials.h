// The world's materials, textures and paints.
#ifndef LK_WORLD_MATERIALS_H
#define LK_WORLD_MATERIALS_H

#include "world/world.h"

// The mesh's corner that a world triangle has in place `corner`.
static inline size_t lk_corner(int corner, bool mirrored) {
    return (size_t)(mirrored ? (3 - corner) % 3 : corner);
}

// The scene's materials are followed by a copy of each that only casts shadows.
bool lk_flatten_materials(lk_context *context, const lk_scene_data *scene, lk_world_use use,
                          lk_world *world);

// Adds each primitive's paints to the world once for each handedness that is asked for.
typedef struct lk_painter {
    lk_context *context;
    const lk_scene_data *scene;
    lk_world *world;
    size_t capacity;
    size_t *first_primitives;    // for each mesh
    uint32_t (*first_paints)[2]; // for each primitive and handedness; LK_NONE until painted
} lk_painter;

bool lk_start_painter(lk_context *context, lk_arena *scratch, const lk_scene_data *scene,
                      lk_world *world, lk_painter *painter);

// Gives the paint of the primitive's first triangle, or LK_NONE if it needs none.
bool lk_paint_primitive(lk_painter *painter, uint32_t mesh, uint32_t primitive, bool mirrored,
                        uint32_t *first_paint);

#endif
