// Cuts a flat patch where it is too long for an atlas, or too hollow to pack well.
#ifndef LK_ATLAS_CUTS_H
#define LK_ATLAS_CUTS_H

#include "atlas/charts.h"

// Takes a connected piece that is turned to its box.
typedef void (*lk_keep_fn)(void *data, const lk_patch_triangle *triangles, uint32_t count,
                           lk_xy size);

typedef struct lk_cutter {
    const lk_skin *skin;
    lk_chart_limits limits;
    uint32_t *slots; // the flattener's; the patch's triangles are free there until they are kept
    lk_xy *points;   // room for 9 for each triangle
    lk_keep_fn keep;
    void *data;
} lk_cutter;

// Reorders the triangles.
void lk_cut_patch(const lk_cutter *cutter, lk_patch_triangle *triangles, uint32_t count);

#endif
