// Edges of the world's triangles, and whether two of them make a seam.
// Edge 3 t + c runs from corner c of triangle t to the next corner.
#ifndef LK_FILTER_SEAM_EDGES_H
#define LK_FILTER_SEAM_EDGES_H

#include "filter/seams.h"

#include <float.h>

static inline uint32_t lk_next_edge(uint32_t edge) {
    return edge % 3 == 2 ? edge - 2 : edge + 1;
}

static inline lk_vec2 lk_edge_atlas_start(const lk_world *world, uint32_t edge) {
    return world->surfaces[edge / 3].texels[edge % 3];
}

static inline lk_vec3 lk_edge_start(const lk_world *world, uint32_t edge) {
    return world->triangles[edge / 3].corners[edge % 3];
}

static inline lk_vec3 lk_edge_vector(const lk_world *world, uint32_t edge) {
    return lk_sub(lk_edge_start(world, lk_next_edge(edge)), lk_edge_start(world, edge));
}

// How far from an edge its partner may lie, in metres.
static inline float lk_edge_tolerance(const lk_world *world, uint32_t edge) {
    const float widest_gap = 0.02f; // texels, before rounding
    float reach = lk_largest(lk_upper(lk_abs(lk_edge_start(world, edge)),
                                      lk_abs(lk_edge_start(world, lk_next_edge(edge)))));
    return lk_min(widest_gap * world->texel_size + 4 * FLT_EPSILON * reach, world->texel_size);
}

static inline lk_vec3 lk_point_on_edge(const lk_world *world, uint32_t edge, float t) {
    return lk_add_scaled(lk_edge_start(world, edge), lk_edge_vector(world, edge), t);
}

// Two edges that run against each other.
typedef struct lk_edge_pair {
    uint32_t edges[2];
    float places[2][2]; // for each edge, the ends of the stretch that they share, from 0 to 1
} lk_edge_pair;

// Sets `places`. False if the edges do not coincide anywhere.
bool lk_find_edge_overlap(const lk_world *world, lk_edge_pair *pair);

// False if the surface has a crease there, or if both sides are in one place in the atlas.
bool lk_make_seam(const lk_world *world, const lk_edge_pair *pair, lk_seam *seam);

#endif
