// The texels that a chart claims: those it covers, and a gap to the right of and below each.
// Charts whose stencils do not overlap are therefore a gap apart, diagonally too.
// A stencil's unit is a cell: a texel, or a block that holds any claimed texel.
#ifndef LK_ATLAS_STENCIL_H
#define LK_ATLAS_STENCIL_H

#include "atlas/charts.h"

enum {
    LK_SMALL_BOX = 32,
};

typedef struct lk_stencil_run {
    uint16_t y, begin, end;
} lk_stencil_run;

typedef struct lk_stencil_probe {
    uint16_t x, y;
} lk_stencil_probe;

typedef struct lk_stencil {
    uint32_t width, height, area;
    uint32_t run_count, probe_count;
    lk_stencil_run *runs;
    // Another stencil with this gap overlaps this one only if it holds one of these texels.
    lk_stencil_probe *probes;
} lk_stencil;

// Set the first four fields and zero the rest.
typedef struct lk_stencil_maker {
    lk_context *context;
    lk_arena *arena;
    uint32_t gap;
    uint32_t cell; // texels along a side
    const lk_stencil *small_boxes[LK_SMALL_BOX][LK_SMALL_BOX];
} lk_stencil_maker;

// These take sizes in texels, and return NULL on failure.
const lk_stencil *lk_box_stencil(lk_stencil_maker *maker, uint32_t width, uint32_t height);
const lk_stencil *lk_chart_stencil(lk_stencil_maker *maker, const lk_charts *charts,
                                   const lk_chart *chart);

// Sets the bits from `begin` up to but not including `end`, which is larger.
void lk_set_bits(uint64_t *row, uint32_t begin, uint32_t end);

// The place of the lowest set bit of a word that has one.
static inline uint32_t lk_lowest_bit(uint64_t word) {
    return (uint32_t)__builtin_ctzll(word);
}

#endif
