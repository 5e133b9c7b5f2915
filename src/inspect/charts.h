// Pictures of the layout rather than of the light.
#ifndef LK_INSPECT_CHARTS_H
#define LK_INSPECT_CHARTS_H

#include "inspect/inspect.h"

// For each triangle, a number that is the same throughout its chart.
// A stored bake does not list its charts, so they are found from the UVs. NULL on failure.
uint32_t *lk_name_charts(lk_context *context, lk_arena *arena, const lk_world *world);

// The linear colour of a point in the bake's view, which is not LK_VIEW_LIT.
lk_vec3 lk_layout_color_at(const lk_baked_scene *bake, uint32_t triangle, float u, float v);

// A pixel for each texel of one of the world's pages. The bake has its chart names.
bool lk_draw_atlas(lk_context *context, const lk_baked_scene *bake, uint32_t page, lk_arena *arena,
                   lk_scene_image *picture);

#endif
