// Unwrapping and packing: from a scene to a layout.
#ifndef LK_ATLAS_ATLAS_H
#define LK_ATLAS_ATLAS_H

#include "scene/layout.h"
#include "scene/scene.h"

enum {
    LK_DEFAULT_GUTTER = 2,
    LK_ATLAS_STEP = 4, // the sides of an atlas are multiples of this
    LK_MIN_ATLAS_SIZE = 16,
    LK_MAX_ATLAS_SIZE = 32768,
    LK_MAX_ATLAS_PIXELS = 1 << 30, // of all atlases together
    LK_MAX_UNWRAPPED_TRIANGLES = 1 << 28,
};

// The settings of the same names. The first two must be given; otherwise zero is the default.
typedef struct lk_atlas_options {
    float texel_size;        // metres
    uint32_t max_atlas_size; // texels along a side
    uint32_t gutter, uv_set, texel_budget;
    float group_size;
    bool power_of_two, block_align, uv_per_mesh, keep_hidden_faces;
    bool spends_budget; // the texel size is only a first guess, and may become finer
} lk_atlas_options;

// A scene cut into charts, which can be laid out more than once. It points to the scene.
typedef struct lk_charting lk_charting;

typedef struct lk_chart_census {
    uint64_t charts, hidden_charts;       // of all instances
    uint32_t meshes[LK_UV_MODE_KEEP + 1]; // that took each mode
} lk_chart_census;

// A round texel size that suits the scene's size and surface area, and at which its large triangles
// fit an atlas; 1 if it has no area.
float lk_choose_texel_size(const lk_scene_data *scene, uint32_t max_atlas_size, uint32_t gutter);

// A scene without any area is an error, and gives NULL. Free the layout's arena after a failure
// too.
lk_charting *lk_chart_scene(lk_context *context, const lk_scene_data *scene,
                            const lk_atlas_options *options, lk_layout *layout);

// Packs the charts as they are now. This replaces the layout, which is zeroed or an earlier one.
bool lk_lay_out(lk_context *context, lk_charting *charting, lk_layout *layout);

lk_chart_census lk_count_charts(const lk_charting *charting);

// NULL is allowed.
void lk_free_charting(lk_charting *charting);

// lk_chart_scene, for those who need only the layout.
bool lk_make_layout(lk_context *context, const lk_scene_data *scene,
                    const lk_atlas_options *options, lk_layout *layout);

#endif
