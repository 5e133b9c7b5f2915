// Judges a UV set that came with a mesh.
#ifndef LK_ATLAS_AUTHORED_H
#define LK_ATLAS_AUTHORED_H

#include "atlas/skin.h"

// Texels between charts. With the first, no bilinear look-up reads a texel that another chart
// needs. With the second, each chart has a whole ring of gutter too.
#define LK_LEAST_AUTHORED_GAP 2.0
#define LK_AMPLE_AUTHORED_GAP 3.0

// Faces that turn by more must not be joined. Other tools' unwrappers join them up to this.
#define LK_CREASE_DEGREES 88.0

enum {
    LK_FAULTS_SIZE = 160,
};

typedef struct lk_authored {
    lk_xy square;    // texels across the unit square, at which the set has the skin's area
    lk_xy low, high; // its bounds
    uint32_t chart_count;
    // Shares of the surface.
    double collapsed, overlapping, stretched;
    double creases; // the length of the sharp edges within charts, over the root of the area
    double fill;    // of its bounds
    double gap;     // texels between the nearest charts, or the ample gap if that is less
    bool is_wasteful, is_too_large; // faults that only the caller can find
} lk_authored;

// The skin has authored UVs.
bool lk_judge_authored(lk_context *context, const lk_skin *skin, lk_authored *set);

// Multiplies the resolution.
void lk_widen_authored(lk_authored *set, double factor);

// The whole texel at or before the set's lowest corner.
lk_xy lk_authored_corner(const lk_authored *set);

// Returns the lk_uv_fault bits, and puts them into words.
uint32_t lk_describe_authored(const lk_authored *set, char text[LK_FAULTS_SIZE]);

// What lk_judge_authored measures with. `places` has the corners of the triangles with an area, in
// texels; `charts` has a number for each triangle. The second sets the gap, and the creases in
// texels.
bool lk_measure_overlap(lk_context *context, const lk_skin *skin, const lk_xy *places,
                        double *area);
bool lk_measure_gap(lk_context *context, const lk_skin *skin, const lk_xy *places,
                    const uint32_t *charts, lk_authored *set);

#endif
