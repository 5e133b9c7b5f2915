#include "filter/seam_edges.h"

#include "kernel/surface.h"

static const float SMOOTH_COSINE = 0.98f; // between shading normals
static const float LEAST_OVERLAP = 0.01f; // of the shorter edge
static const float SAME_PLACE = 0.1f;     // texels in the atlas

// The place on an edge's line that is nearest to a point, from 0 to 1 along the edge.
static float project(const lk_world *world, uint32_t edge, lk_vec3 point) {
    lk_vec3 vector = lk_edge_vector(world, edge);
    return lk_dot(lk_sub(point, lk_edge_start(world, edge)), vector) / lk_dot(vector, vector);
}

bool lk_find_edge_overlap(const lk_world *world, lk_edge_pair *pair) {
    const uint32_t *edges = pair->edges;
    float(*places)[2] = pair->places;
    places[0][0] =
        lk_max(project(world, edges[0], lk_edge_start(world, lk_next_edge(edges[1]))), 0);
    places[0][1] = lk_min(project(world, edges[0], lk_edge_start(world, edges[1])), 1);
    float length = lk_length(lk_edge_vector(world, edges[0]));
    float shorter = lk_min(length, lk_length(lk_edge_vector(world, edges[1])));
    if (!((places[0][1] - places[0][0]) * length > LEAST_OVERLAP * shorter)) {
        return false;
    }
    float tolerance =
        lk_max(lk_edge_tolerance(world, edges[0]), lk_edge_tolerance(world, edges[1]));
    for (int end = 0; end < 2; end++) {
        lk_vec3 point = lk_point_on_edge(world, edges[0], places[0][end]);
        places[1][end] = lk_clamp(project(world, edges[1], point), 0, 1);
        if (lk_length(lk_sub(point, lk_point_on_edge(world, edges[1], places[1][end]))) >
            tolerance) {
            return false;
        }
    }
    return true;
}

// Gives the shading normal at a place along an edge, and where that is in the atlas.
static lk_vec3 look_along(const lk_data *data, uint32_t edge, float t, lk_vec2 *atlas_point) {
    float weights[3] = {0};
    weights[edge % 3] = 1 - t;
    weights[lk_next_edge(edge) % 3] = t;
    *atlas_point = lk_atlas_point_at(data, edge / 3, weights[1], weights[2]);
    return lk_shading_normal_at(data, edge / 3, weights[1], weights[2]);
}

bool lk_make_seam(const lk_world *world, const lk_edge_pair *pair, lk_seam *seam) {
    lk_data data = lk_world_data(world);
    const uint32_t *edges = pair->edges;
    *seam = (lk_seam){.sides = {{.triangle = edges[0] / 3}, {.triangle = edges[1] / 3}}};
    bool apart = world->surfaces[edges[0] / 3].atlas != world->surfaces[edges[1] / 3].atlas;
    for (int end = 0; end < 2; end++) {
        lk_vec2 *here = &seam->sides[0].ends[end];
        lk_vec2 *there = &seam->sides[1].ends[end];
        if (lk_dot(look_along(&data, edges[0], pair->places[0][end], here),
                   look_along(&data, edges[1], pair->places[1][end], there)) < SMOOTH_COSINE) {
            return false;
        }
        seam->ends[end] = lk_point_on_edge(world, edges[0], pair->places[0][end]);
        apart = apart || lk_atlas_distance(*here, *there) > SAME_PLACE;
    }
    return apart;
}
