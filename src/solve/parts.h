// A scene with more texels than memory holds is solved in parts. Each part is a box of space. Its
// rays meet the whole scene, and where they leave its cache they go on as plain paths.
#ifndef LK_SOLVE_PARTS_H
#define LK_SOLVE_PARTS_H

#include "atlas/coverage.h"
#include "device/device.h"

enum {
    LK_SMALLEST_PART = 10000, // the least capacity, in texels
};

// Parts overlap, and fade into each other there. A texel's weights in all parts add up to 1.
typedef struct lk_member {
    uint32_t texel; // in the whole coverage
    float weight;
} lk_member;

typedef struct lk_part {
    lk_member *members;
    uint32_t count;
    lk_span span; // of the work on all parts, from 0 to 1
} lk_part;

typedef bool (*lk_part_fn)(void *data, const lk_part *part);

// An estimate of the most texels of one part that fit beside what a device holds already.
uint32_t lk_part_capacity(lk_device_memory memory, uint32_t pixel_count);

// Calls `visit` for each part in turn, until one fails. A part that runs out of memory is divided,
// and its pieces are visited instead. A part passes the capacity only if no cut would shrink it.
bool lk_visit_parts(lk_context *context, const lk_world *world, const lk_coverage *coverage,
                    uint32_t capacity, lk_part_fn visit, void *data);

// Copies the part's texels and their sites.
bool lk_cover_part(lk_context *context, const lk_coverage *whole, const lk_part *part,
                   lk_coverage *coverage);

#endif
