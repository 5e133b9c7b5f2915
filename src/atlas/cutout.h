// A family's charts, ready to be packed, and the UVs that they give once they have been.
#ifndef LK_ATLAS_CUTOUT_H
#define LK_ATLAS_CUTOUT_H

#include "atlas/atlas.h"
#include "atlas/authored.h"
#include "atlas/instances.h"
#include "atlas/pack.h"

// The charts of a family of one go straight into the atlases. Others are packed into blocks, more
// than one only if the mesh is too large, and each member gets a copy of each. A kept set is one
// block and has no charts.
typedef struct lk_cutout {
    // Set by lk_plan_cutout.
    const lk_family *family;
    const lk_scene_mesh *mesh;
    lk_axes to_texels;
    uint32_t gutter, gap;
    uint32_t cell;     // texels along a side of the cells that it is packed in
    uint32_t limit;    // the longest side of a chart or block, so that every member fits an atlas
    double copies;     // the members' areas over the model's
    double largest;    // of the members' scales
    double cheap_side; // texels that a kept set may take for the sake of its gutters
    bool in_blocks;

    // Set by lk_make_cutout.
    lk_arena arena;
    lk_uv_mode mode;
    lk_authored authored; // if the family has a source that might be kept
    lk_charts charts;
    uint32_t *vertices; // the skin's
    uint32_t vertex_count;
    double headroom; // the charts are this much larger than the model needs, so members scale less

    // Set anew for each layout.
    lk_arena packing;
    uint32_t piece_count;
    lk_piece *pieces;        // one for each chart that is not hidden
    uint32_t *piece_numbers; // for each chart
    lk_sheets blocks;        // in texels; their sizes leave out the gap
    uint32_t first_sheet, part_count;
    uint32_t *hosts; // for each triangle without texels: the corner that it lies on, or LK_NO_EDGE
    lk_unwrap *unwraps;  // one for each part
    bool borrows_unwrap; // of the cutout before, which keeps the same set
} lk_cutout;

// Fails if the instance has a resolution that no cutout can be planned for.
bool lk_check_resolution(lk_context *context, const lk_atlas_options *options,
                         const lk_scene_instance *instance);

lk_cutout lk_plan_cutout(const lk_scene_data *scene, const lk_family *family, const double *scales,
                         const lk_atlas_options *options);

// Judges the authored set of a planned cutout, whose family has a UV source.
bool lk_judge_cutout(lk_context *context, const lk_cutout *cutout, lk_authored *set);

// `sheet_area` is roughly the texels of all that the cutout's charts will be packed with.
bool lk_make_cutout(lk_context *context, double sheet_area, lk_cutout *cutout);

// Sets the pieces and the blocks.
bool lk_pack_cutout(lk_context *context, lk_cutout *cutout);

// Once the pieces have their places: sets first_sheet and part_count.
void lk_count_parts(lk_cutout *cutout);

// Gives `unwraps` their arrays, then fills them. `sheets` are those that the pieces lie on.
bool lk_allocate_unwraps(lk_context *context, lk_arena *arena, lk_cutout *cutout);
bool lk_fill_unwraps(lk_context *context, const lk_sheet *sheets, lk_cutout *cutout);

#endif
