// Keeps a growing patch from covering itself.
#ifndef LK_ATLAS_OVERLAP_H
#define LK_ATLAS_OVERLAP_H

#include "atlas/buckets.h"
#include "atlas/patch.h"

// The patch's outer edges in a grid. A triangle that grows from the patch can reach its inside
// only across one of them.
typedef struct lk_rim {
    lk_buckets edges;
    double cell; // texels; a few triangles wide
} lk_rim;

// Whether two counter-clockwise triangles reach further than `touch` into each other.
bool lk_triangles_overlap(const lk_xy a[3], const lk_xy b[3], double touch);

bool lk_overlaps_patch(lk_rim *rim, const lk_patch *patch, const lk_patch_triangle *triangle);

// Adds the outer edges of the patch's last triangle.
bool lk_extend_rim(lk_rim *rim, const lk_patch *patch);

#endif
