// Keeps a growing patch from putting unlike surfaces into one texel: those that face different
// ways, as around a wire, and those that are far apart, as two turns of a spiral ramp.
#ifndef LK_ATLAS_MIXING_H
#define LK_ATLAS_MIXING_H

#include "atlas/buckets.h"
#include "atlas/patch.h"

typedef enum lk_mixing_kind {
    LK_MIXING_NORMALS,
    LK_MIXING_PLACES,
} lk_mixing_kind;

// Points on the edges of the patch's triangles, in a grid; one stands for all like it in a cell.
typedef struct lk_mixing {
    lk_mixing_kind kind;
    lk_buckets cells;
    struct lk_mark *marks;
    uint32_t mark_capacity;
    bool watching;   // false while the patch is too flat to need the grid
    uint32_t marked; // triangles of the patch
    uint32_t known;  // the triangle last asked about, if it would add no mark
} lk_mixing;

void lk_restart_mixing(lk_mixing *mixing);

// Also true after a failure.
bool lk_mixes_with_patch(lk_mixing *mixing, const lk_skin *skin, const lk_patch *patch,
                         const lk_patch_triangle *triangle);

#endif
