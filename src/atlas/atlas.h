// Unwrapping and packing: from a scene to a layout.
#ifndef LK_ATLAS_ATLAS_H
#define LK_ATLAS_ATLAS_H

#include "scene/layout.h"
#include "scene/scene.h"

enum {
    LK_MIN_ATLAS_SIZE = 16,
    LK_MAX_ATLAS_SIZE = 32768,
    LK_MAX_ATLAS_PIXELS = 1 << 30, // of all atlases together
    LK_MAX_UNWRAPPED_TRIANGLES = 1 << 28,
};

typedef struct lk_atlas_options {
    float texel_size;        // metres
    uint32_t max_atlas_size; // texels along a side
} lk_atlas_options;

// A round texel size that suits the scene's size and surface area, and at which its large triangles
// fit an atlas; 1 if it has no area.
float lk_choose_texel_size(const lk_scene_data *scene, uint32_t max_atlas_size);

// A scene without any area is an error. Free the layout's arena after a failure too.
bool lk_make_layout(lk_context *context, const lk_scene_data *scene,
                    const lk_atlas_options *options, lk_layout *layout);

#endif
