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
    lk_vec3 ends[2]; // in the world; the first side's triangle runs this way round
} lk_seam;

typedef struct lk_seams {
    size_t count;
    lk_seam *items;
} lk_seams;

static inline float lk_atlas_distance(lk_vec2 a, lk_vec2 b) {
    return sqrtf(lk_square(a.x - b.x) + lk_square(a.y - b.y));
}

// In texels, on the side that has more of them.
static inline float lk_seam_length(const lk_seam *seam) {
    return lk_max(lk_atlas_distance(seam->sides[0].ends[0], seam->sides[0].ends[1]),
                  lk_atlas_distance(seam->sides[1].ends[0], seam->sides[1].ends[1]));
}

// A seam is compared at three points in each texel.
static inline size_t lk_seam_sample_count(const lk_seam *seam) {
    return (size_t)(lk_seam_length(seam) * 3) + 1;
}

// From 0 to 1 along the seam.
static inline float lk_seam_place(const lk_seam *seam, size_t sample) {
    return ((float)sample + 0.5f) / (float)lk_seam_sample_count(seam);
}

bool lk_find_seams(lk_context *context, lk_arena *arena, const lk_world *world, lk_seams *seams);

#endif
