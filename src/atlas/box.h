// Turns a flat patch to the box that takes the fewest texels, and sets it on the texel grid.
#ifndef LK_ATLAS_BOX_H
#define LK_ATLAS_BOX_H

#include "atlas/patch.h"

// Texels between a chart and the border of its box, which rounding its UVs to floats cannot cross.
#define LK_BOX_MARGIN 0.01

// Moves the triangles into a box from the origin to the returned size, no higher than it is wide.
// `scratch` has room for 9 points a triangle.
lk_xy lk_turn_to_box(lk_patch_triangle *triangles, size_t count, lk_xy *scratch);

// The whole texels that a length takes: the nearest number, unless that would squeeze it much.
double lk_texels_for(double length);

// Where a value from 0 to `length` lies in that many texels. It fills them if that stretches it
// little, and is centred otherwise. A chart with seams fills them even if it is much thinner, since
// only then can its two edges have different light, and so each match its neighbour.
double lk_fit_to_texels(double value, double length, double texels, bool has_seams);

#endif
