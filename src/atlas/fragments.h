// Fragments: what each triangle covers of each texel, for a few rows of an atlas at a time.
#ifndef LK_ATLAS_FRAGMENTS_H
#define LK_ATLAS_FRAGMENTS_H

#include "base/memory.h"
#include "kernel/data.h"

typedef struct lk_fragment {
    lk_site site;     // at the centroid; a triangle of no area in the atlas still gets a little
    lk_vec2 offset;   // of the centroid from the texel's centre
    uint32_t earlier; // the texel's fragment before this one, or 0
} lk_fragment;

typedef struct lk_fragment_list {
    uint32_t last; // 0: the texel has no fragment
    float area;
} lk_fragment_list;

// A zeroed canvas is ready for lk_reset_canvas.
typedef struct lk_canvas {
    lk_arena arena;
    int32_t width, top, bottom; // it holds the rows from `top` up to but not including `bottom`
    lk_fragment_list *lists;    // one for each texel of those rows
    lk_fragment *fragments;     // from 1
    size_t fragment_count, fragment_capacity;
} lk_canvas;

// The texels from `begin` up to but not including `end`, along one axis.
typedef struct lk_texel_range {
    int32_t begin, end;
} lk_texel_range;

// The rows within `limits` that a triangle overlaps.
lk_texel_range lk_rows_of(const lk_surface *surface, lk_texel_range limits);

bool lk_reset_canvas(lk_context *context, lk_canvas *canvas, int32_t width, lk_texel_range rows);

bool lk_add_fragments(lk_context *context, lk_canvas *canvas, const lk_surface *surface,
                      uint32_t triangle);

#endif
