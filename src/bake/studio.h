// A bake made ready to be traced: its world, and a device that has the world loaded.
#ifndef LK_BAKE_STUDIO_H
#define LK_BAKE_STUDIO_H

#include "bake/handles.h"
#include "inspect/inspect.h"

typedef struct lk_studio {
    lk_world world;
    lk_device *device; // NULL where no rays are needed
} lk_studio;

// Builds the world, and loads it on the studio's device if one is open.
bool lk_furnish_studio(lk_context *context, const lk_bake *bake, lk_world_options options,
                       lk_studio *studio);

#define LK_FINEST_TO_SEE ((lk_world_options){.use = LK_WORLD_TO_SEE})

// Safe on a zeroed or half-furnished studio, which is zeroed again.
void lk_close_studio(lk_studio *studio);

lk_baked_scene lk_view_bake(const lk_bake *bake, const lk_studio *studio);

bool lk_make_preview_png(lk_context *context, lk_arena *arena, const lk_bake *bake,
                         const lk_studio *studio, lk_bytes *png);

#endif
