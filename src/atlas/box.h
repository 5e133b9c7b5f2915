// Turns a flat patch to the box that takes the fewest texels, and sets it on the texel grid.
#ifndef LK_ATLAS_BOX_H
#define LK_ATLAS_BOX_H

#include "atlas/patch.h"

// Texels between a chart and the border of its box, which rounding its UVs to floats cannot cross.
#define LK_BOX_MARGIN 0.01

// Moves the triangles into a box from the origin to the returned size, no higher than it is wide.
// `scratch` has room for 9 points a triangle.
lk_xy lk_turn_to_box(lk_patch_triangle *triangles, size_t count, lk_xy *scratch);

// The whole texels that a length takes.
double lk_texels_for(double length);

// Centres a turned box of this size in its whole texels, after scaling it by `shrink`.
void lk_centre_in_texels(lk_patch_triangle *triangles, size_t count, lk_xy size, double shrink);

#endif
