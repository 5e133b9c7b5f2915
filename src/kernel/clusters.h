// The ray-traced steps of building the pyramid: which nodes join, and which clusters are
// neighbours. Both ignore charts and objects, and neither reaches through a wall.
#ifndef LK_KERNEL_CLUSTERS_H
#define LK_KERNEL_CLUSTERS_H

#include "kernel/nodes.h"
#include "kernel/texel.h"

// Whether light can pass between two nodes, which are `width` metres wide.
LK_FUNCTION bool lk_nodes_connected(const lk_data *data, uint32_t a, uint32_t b, float width) {
    uint32_t a_flags = lk_flags_of(data, a);
    uint32_t b_flags = lk_flags_of(data, b);
    if ((a_flags ^ b_flags) & LK_TEXEL_ENCLOSED) {
        return false;
    }
    // Whole, untouched nodes that lie side by side in one plane need no ray.
    lk_node from = data->nodes[a];
    lk_node to = data->nodes[b];
    lk_vec3 way = lk_sub(to.position, from.position);
    float whole = 0.9f * lk_square(width / data->params.texel_size);
    if ((a_flags | b_flags) == 0 && lk_min(from.area, to.area) > whole &&
        fabsf(lk_dot(lk_unpack_facing(from.normal), way)) < 4e-3f * width &&
        lk_dot(way, way) < lk_square(1.45f * width)) {
        return true;
    }
    return lk_anchors_connected(data, lk_texel_for(data, a), lk_texel_for(data, b));
}

LK_FUNCTION bool lk_may_join(const lk_data *data, uint32_t a, uint32_t b, lk_vec3 a_normal) {
    lk_vec3 way = lk_sub(data->nodes[b].position, data->nodes[a].position);
    float spacing = data->params.spacing;
    return lk_dot(a_normal, lk_unpack_facing(data->nodes[b].normal)) > 0.9f &&
           fabsf(lk_dot(a_normal, way)) < 0.3f * spacing &&
           lk_dot(way, way) < lk_square(2.0f * spacing) &&
           lk_nodes_connected(data, a, b, 0.5f * spacing);
}

// Sets the parent of each node in a cell to the first node there that it may join, or to itself.
LK_FUNCTION void lk_kernel_join(const lk_data *data, uint32_t item) {
    lk_cell cell = data->cells[item];
    for (uint32_t node = cell.first_node; node < cell.first_node + cell.node_count; node++) {
        lk_vec3 normal = lk_unpack_facing(data->nodes[node].normal);
        uint32_t leader = cell.first_node;
        while (leader < node &&
               (data->nodes[leader].parent != leader || !lk_may_join(data, node, leader, normal))) {
            leader++;
        }
        data->nodes[node].parent = leader;
    }
}

// How much a cluster's light says about a point, from 0 to 1. `reach` is in cluster spacings.
LK_FUNCTION float lk_affinity(const lk_data *data, lk_vec3 way, lk_vec3 normal,
                              uint32_t other_normal, float reach) {
    float inverse = 1.0f / lk_square(reach * data->params.spacing);
    float height = lk_dot(way, normal);
    float nearness = 1.0f - (lk_dot(way, way) + 8.0f * height * height) * inverse;
    float alignment = (lk_dot(normal, lk_unpack_facing(other_normal)) - 0.7f) * (1.0f / 0.3f);
    return lk_square(lk_max(nearness, 0.0f) * lk_max(alignment, 0.0f));
}

typedef struct lk_candidates {
    uint32_t nodes[LK_LINKS]; // best first
    float scores[LK_LINKS];
    uint32_t count;
} lk_candidates;

LK_FUNCTION void lk_offer_candidate(lk_candidates *best, uint32_t node, float score) {
    if (score <= (best->count < LK_LINKS ? 0.0f : best->scores[LK_LINKS - 1])) {
        return;
    }
    uint32_t place = best->count < LK_LINKS ? best->count++ : LK_LINKS - 1;
    for (; place > 0 && best->scores[place - 1] < score; place--) {
        best->nodes[place] = best->nodes[place - 1];
        best->scores[place] = best->scores[place - 1];
    }
    best->nodes[place] = node;
    best->scores[place] = score;
}

LK_FUNCTION lk_candidates lk_find_candidates(const lk_data *data, uint32_t node) {
    uint32_t home = data->clusters[node - data->params.texel_count].cell;
    lk_cell centre = data->cells[home];
    lk_vec3 position = data->nodes[node].position;
    lk_vec3 normal = lk_unpack_facing(data->nodes[node].normal);
    lk_candidates best;
    best.count = 0;
    for (uint32_t i = 0; i < 27; i++) {
        uint32_t x = i % 3;
        uint32_t y = i / 3 % 3;
        uint32_t z = i / 9;
        uint32_t cell =
            i == 13 ? home
                    : *lk_cell_slot(data, centre.x + x - 1, centre.y + y - 1, centre.z + z - 1);
        uint32_t first = cell == LK_NONE ? 0 : data->cells[cell].first_node;
        uint32_t end = cell == LK_NONE ? 0 : first + data->cells[cell].node_count;
        for (uint32_t other = first; other < end; other++) {
            LK_GLOBAL const lk_node *candidate = &data->nodes[other];
            lk_vec3 way = lk_sub(candidate->position, position);
            float affinity = lk_affinity(data, way, normal, candidate->normal, 2.2f);
            if (affinity > 0.02f && other != node) {
                lk_offer_candidate(&best, other, affinity * sqrtf(candidate->area));
            }
        }
    }
    return best;
}

// Finds a cluster's neighbours.
LK_FUNCTION void lk_kernel_link(const lk_data *data, uint32_t node) {
    lk_candidates best = lk_find_candidates(data, node);
    LK_GLOBAL uint32_t *links = data->links + (size_t)(node - data->params.texel_count) * LK_LINKS;
    uint32_t count = 0;
    for (uint32_t i = 0; i < best.count; i++) {
        if (lk_nodes_connected(data, node, best.nodes[i], data->params.spacing)) {
            links[count++] = best.nodes[i];
        }
    }
    while (count < LK_LINKS) {
        links[count++] = LK_NONE;
    }
}

#endif
