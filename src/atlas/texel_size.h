// Surfaces so vast that the default texel size would suit them and nothing else, such as a ground
// of 2 km under one house. lk_choose_texel_size is in atlas.h.
#ifndef LK_ATLAS_TEXEL_SIZE_H
#define LK_ATLAS_TEXEL_SIZE_H

#include "scene/scene.h"

typedef struct lk_vast_surfaces {
    const lk_scene_instance *largest; // NULL if there are none without a density of their own
    uint32_t count;
    double share;  // of the lightmapped area
    float density; // that leaves the rest of the scene its texels
} lk_vast_surfaces;

// Finds none if they take few texels at this size.
lk_vast_surfaces lk_find_vast_surfaces(const lk_scene_data *scene, uint32_t max_atlas_size,
                                       float texel_size);

// Gives them their density, for the default texel size.
lk_vast_surfaces lk_thin_vast_surfaces(lk_scene_data *scene, uint32_t max_atlas_size);

#endif
