// Instances → families → skins → charts, less the hidden ones. atlas.c packs them.
#ifndef LK_ATLAS_CHARTING_H
#define LK_ATLAS_CHARTING_H

#include "atlas/cutout.h"

struct lk_charting {
    lk_arena arena; // holds this struct
    const lk_scene_data *scene;
    lk_atlas_options options; // with the defaults filled in
    lk_families families;
    lk_cutout *cutouts;         // one for each family
    uint32_t *instance_cutouts; // for each instance, or LK_NO_CHART if it has no lightmap
};

// NULL on failure.
lk_charting *lk_make_charting(lk_context *context, const lk_scene_data *scene,
                              const lk_atlas_options *options);

// Fails if atlases of this many pixels pass the limit.
bool lk_check_pixel_count(lk_context *context, const lk_charting *charting, double pixels);

// Of triangles that were shrunk, and of authored sets that were not kept or are faulty.
void lk_warn_of_charts(lk_context *context, const lk_charting *charting);

// Marks the charts that no instance shows, at any level of detail.
bool lk_find_hidden_charts(lk_context *context, lk_charting *charting);

#endif
