// Grows a flat patch outwards from one triangle, for as long as it stays a good chart.
#ifndef LK_ATLAS_FLATTEN_H
#define LK_ATLAS_FLATTEN_H

#include "atlas/mixing.h"
#include "atlas/overlap.h"

#define LK_SLOT_FREE 0u
#define LK_SLOT_TAKEN UINT32_MAX

typedef enum lk_flattening {
    LK_PROJECT, // onto one plane: exact on flat surfaces, and untroubled by bumps
    LK_UNROLL,  // edge by edge: exact on developable surfaces
    LK_COPY,    // the skin's authored UVs, at the seed's scale
} lk_flattening;

// The stretch that an authored chart may have before it is cut.
#define LK_GOOD_COPY 4.0

typedef struct lk_flattener {
    const lk_skin *skin;
    uint32_t *slots; // for each triangle: free, taken by a chart, or 1 + its place in the patch
    lk_rim rim;      // the caller sets its cell size
    lk_mixing normals, places;
    struct lk_front_edge *front;
    size_t front_count;

    lk_flattening method;
    lk_patch *patch;
    lk_xyz origin, across, up; // the plane of projection
    lk_xy authored_origin, authored_scale;
} lk_flattener;

// No patch may have more than `capacity` triangles within its reach.
bool lk_start_flattener(lk_context *context, lk_arena *arena, const lk_skin *skin, uint32_t *slots,
                        size_t capacity, lk_flattener *flattener);

// The patch holds at least the seed, and its triangles are left free.
bool lk_flatten(lk_flattener *flattener, lk_flattening method, uint32_t seed, lk_patch *patch);

#endif
