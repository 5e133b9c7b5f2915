// A chart while it grows, triangle by triangle.
#ifndef LK_ATLAS_PATCH_H
#define LK_ATLAS_PATCH_H

#include "atlas/skin.h"

typedef struct lk_patch_triangle {
    lk_xy uvs[3];
    lk_xyz tangent;      // the direction in the triangle that the patch's x axis stands for
    uint32_t number;     // in the skin
    bool inner[3];       // whether a neighbour in the patch lies against each edge
    uint32_t piece_size; // while the patch is cut: of the connected piece that starts here
} lk_patch_triangle;

typedef struct lk_patch {
    lk_patch_triangle *triangles;
    uint32_t count;
    double area;
    double strained_area; // of the triangles that are stretched more than is good
    double flat_area;     // what the others cover in the plane
    double strain;        // the sum of area × (stretch - 1)
    double seam_length;   // of the smooth edges at which the patch ends
} lk_patch;

#endif
