// Checks a layout against its contract from the outside, with none of the unwrapper's code.
#ifndef TESTS_SUPPORT_LAYOUT_AUDIT_H
#define TESTS_SUPPORT_LAYOUT_AUDIT_H

#include "scene/layout.h"
#include "scene/scene.h"

typedef struct layout_audit {
    // Faults, all 0 in a sound layout.
    size_t malformed; // numbers out of range or order, and triangles missing or repeated
    size_t flipped;   // triangles
    size_t overlaps;  // points, of 16 in each texel, that lie in more than one triangle
    size_t crowded;   // covered texels too near to another chart or to the atlas's edge

    size_t charts, covered_texels; // over all instances
    size_t shared_blocks;          // of 4 × 4 texels, that two charts or their gutters reach
    double area_without_texels;    // in square texels
    // Texels per metre over those asked for: the median, least and most of the triangles.
    double median_density, least_density, most_density;
    double evenly_dense;  // the share of the area whose texels' area is right within 25 %
    double worst_skew;    // the most that a triangle's edges differ in their scale, as a ratio
    double widest_angle;  // degrees between the faces in one texel
    double widest_spread; // texels in the world between the surfaces in one texel
} layout_audit;

layout_audit audit_layout(const lk_scene_data *scene, const lk_layout *layout, uint32_t gutter);

#endif
