// Seams: where a smooth surface goes on in another chart, or in another part of the same one.
#ifndef LK_FILTER_SEAMS_H
#define LK_FILTER_SEAMS_H

#include "world/world.h"

typedef struct lk_seam_side {
    uint32_t triangle;
    lk_vec2 ends[2]; // in the triangle's atlas, in texels
} lk_seam_side;

// A straight stretch that two triangles share. Both sides list its ends in the same order.
typedef struct lk_seam {
    lk_seam_side sides[2];
} lk_seam;

typedef struct lk_seams {
    size_t count;
    lk_seam *items;
} lk_seams;

static inline float lk_atlas_distance(lk_vec2 a, lk_vec2 b) {
    return sqrtf(lk_square(a.x - b.x) + lk_square(a.y - b.y));
}

bool lk_find_seams(lk_context *context, lk_arena *arena, const lk_world *world, lk_seams *seams);

#endif
