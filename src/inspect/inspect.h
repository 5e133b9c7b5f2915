// Looking at a finished bake: pictures of it, a place to take them from, and a light meter.
#ifndef LK_INSPECT_INSPECT_H
#define LK_INSPECT_INSPECT_H

#include "device/device.h"

enum {
    LK_PREVIEW_WIDTH = 960,
    LK_PREVIEW_HEIGHT = 540,
    LK_MAX_PICTURE_SIZE = 16384,
};

typedef struct lk_baked_scene {
    lk_device *device; // with the world loaded; the light meter needs none
    const lk_world *world;
    const lk_scene_data *scene;
    const lk_lightmaps *lightmaps;
    lk_vec3 mean_light; // for surfaces without a lightmap
    lk_view view;
    float texel_size;            // that LK_VIEW_DENSITY compares with
    const uint32_t *chart_names; // for LK_VIEW_CHARTS
} lk_baked_scene;

// Of the lit pixels, from a sample of them.
lk_vec3 lk_mean_light(const lk_lightmaps *lightmaps, size_t pixel_count);

// The scene's first camera. Without one: a view at eye height from inside a room or level, or a
// three-quarter view from outside. `aspect` is the picture's width over its height.
bool lk_choose_viewpoint(lk_context *context, const lk_baked_scene *bake, float aspect,
                         lk_scene_camera *camera);

typedef struct lk_shot {
    lk_scene_camera camera; // in scene coordinates; `forward` and `up` may have any length
    uint32_t width, height; // from 1 to LK_MAX_PICTURE_SIZE
    bool light_only;        // every surface is white
    bool fixed_exposure;    // false: the picture chooses its own
    float exposure;         // if fixed, luminance in cd/m² is multiplied by 2 to this power
} lk_shot;

// Shades as an engine would: base colour × lightmap + emission. The pixels come from `arena`.
// `exposure`, unless NULL, receives the stops that were used.
bool lk_render_shot(lk_context *context, const lk_baked_scene *bake, const lk_shot *shot,
                    lk_arena *arena, lk_scene_image *picture, float *exposure);

// A shot of the preview's size from lk_choose_viewpoint.
bool lk_render_preview(lk_context *context, const lk_baked_scene *bake, lk_arena *arena,
                       lk_scene_image *picture);

// Reads the lightmap on the triangle nearest to each point.
bool lk_read_meter(lk_context *context, const lk_baked_scene *bake, const lk_sample_point *points,
                   size_t count, lk_sample_result *readings);

#endif
