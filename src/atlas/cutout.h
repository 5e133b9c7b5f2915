// A family's charts, ready to be packed, and the UVs that they give once they have been.
#ifndef LK_ATLAS_CUTOUT_H
#define LK_ATLAS_CUTOUT_H

#include "atlas/atlas.h"
#include "atlas/instances.h"
#include "atlas/pack.h"

// The charts of a family of one go straight into the atlases. Those of a larger family are packed
// into blocks, more than one only if the mesh is too large, and each member gets a copy of each.
typedef struct lk_cutout {
    lk_arena arena;
    const lk_family *family;
    lk_axes to_texels;
    uint32_t gap;
    uint32_t limit; // the longest side of a chart or block, so that every member fits an atlas
    double copies;  // the members' areas over the smallest one's

    lk_charts charts;
    lk_piece *pieces; // one for each chart
    lk_sheets blocks; // their sizes leave out the gap
    uint32_t first_sheet, part_count;
    lk_unwrap *unwraps; // one for each part
} lk_cutout;

static inline bool lk_is_shared(const lk_cutout *cutout) {
    return cutout->family->member_count > 1;
}

// Sets the fields up to `copies`.
lk_cutout lk_plan_cutout(const lk_family *family, const double *scales,
                         const lk_atlas_options *options);

// Sets the charts, the pieces and the blocks.
bool lk_make_cutout(lk_context *context, const lk_scene_mesh *mesh, lk_cutout *cutout);

// Once the pieces have their places: sets first_sheet and part_count.
void lk_count_parts(lk_cutout *cutout);

// Gives `unwraps` their arrays, then fills them. `sheets` are those that the pieces lie on.
bool lk_allocate_unwraps(lk_context *context, lk_arena *arena, const lk_scene_mesh *mesh,
                         const lk_cutout *cutout);
bool lk_fill_unwraps(lk_context *context, const lk_scene_mesh *mesh, const lk_sheet *sheets,
                     lk_cutout *cutout);

#endif
