// A mesh at its size in the world, measured in texels, with the edges that a chart may cross.
#ifndef LK_ATLAS_SKIN_H
#define LK_ATLAS_SKIN_H

#include "atlas/points.h"
#include "scene/scene.h"

#define LK_NO_EDGE UINT32_MAX

// Corner 3 t + c is corner c of triangle t, and the edge of that number runs to the next corner.
typedef struct lk_skin {
    uint32_t triangle_count, vertex_count;
    lk_xyz *positions;
    uint32_t *vertices; // for each corner; coincident corners have the same one
    uint32_t *twins;    // for each edge, the same edge in a smooth neighbour, or LK_NO_EDGE
    // Two for each edge, at its start and its end: an edge that runs back along a part of it in the
    // same plane, as at a T-junction, or LK_NO_EDGE.
    uint32_t *bridges;
    lk_xy *authored;  // for each corner, or NULL. Twins and bridges then do not cross its seams
    double *areas;    // 0 for a triangle that is clear, or too thin to hold light; it has no twins
    lk_xyz *faces;    // unit normals
    lk_xyz *shadings; // each triangle's mean shading normal
} lk_skin;

static inline uint32_t lk_next_corner(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static inline uint32_t lk_previous_corner(uint32_t corner) {
    return corner % 3 == 0 ? corner + 2 : corner - 1;
}

enum {
    LK_WAYS_ACROSS = 3,
};

// An edge's twin, and then its two bridges.
static inline uint32_t lk_edge_across(const lk_skin *skin, uint32_t edge, int way) {
    return way == 0 ? skin->twins[edge] : skin->bridges[2 * (size_t)edge + way - 1];
}

static inline lk_xyz lk_corner_position(const lk_skin *skin, uint32_t corner) {
    return skin->positions[skin->vertices[corner]];
}

static inline lk_xyz lk_edge_vector(const lk_skin *skin, uint32_t edge) {
    return lk_xyz_sub(lk_corner_position(skin, lk_next_corner(edge)),
                      lk_corner_position(skin, edge));
}

// Twice the area of a primitive's triangle, along its normal.
lk_xyz lk_primitive_area_vector(const lk_scene_primitive *primitive, size_t triangle);

// `uv_source` is the LK_UV_SET that becomes `authored`, or 0.
bool lk_make_skin(lk_context *context, lk_arena *arena, const lk_scene_mesh *mesh,
                  const lk_scene_instance *instance, const lk_axes *to_texels, uint32_t uv_source,
                  lk_skin *skin);

// The largest factor by which a triangle's lengths or area grow or shrink at these places in the
// plane; infinite if it is flipped there.
double lk_stretch_of(const lk_skin *skin, uint32_t triangle, const lk_xy uvs[3]);

// Gives coincident corners the same vertex, without collapsing any edge that has a length.
bool lk_weld(lk_context *context, lk_skin *skin);

#endif
