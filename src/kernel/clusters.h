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
LK_INLINE float lk_affinity(const lk_data *data, lk_vec3 way, lk_vec3 normal, uint32_t other_normal,
                            float reach) {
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

// Clusters of one cell, which look for their neighbours together.
typedef struct lk_seekers {
    uint32_t first, count;
    float x[LK_LANES], y[LK_LANES], z[LK_LANES];
    float normal_x[LK_LANES], normal_y[LK_LANES], normal_z[LK_LANES];
    lk_candidates best[LK_LANES];
} lk_seekers;

LK_FUNCTION void lk_start_seeking(const lk_data *data, lk_seekers *seekers) {
    for (uint32_t lane = 0; lane < LK_LANES; lane++) {
        lk_node node = data->nodes[seekers->first + (lane < seekers->count ? lane : 0)];
        lk_vec3 normal = lk_unpack_facing(node.normal);
        seekers->x[lane] = node.position.x;
        seekers->y[lane] = node.position.y;
        seekers->z[lane] = node.position.z;
        seekers->normal_x[lane] = normal.x;
        seekers->normal_y[lane] = normal.y;
        seekers->normal_z[lane] = normal.z;
        seekers->best[lane].count = 0;
    }
}

LK_FUNCTION void lk_show_candidate(const lk_data *data, lk_seekers *seekers, uint32_t index) {
    lk_node candidate = data->nodes[index];
    float affinities[LK_LANES];
    uint32_t interested = 0;
    LK_FOR_LANES (lane) {
        lk_vec3 way = lk_sub(candidate.position,
                             lk_vec(seekers->x[lane], seekers->y[lane], seekers->z[lane]));
        lk_vec3 normal =
            lk_vec(seekers->normal_x[lane], seekers->normal_y[lane], seekers->normal_z[lane]);
        affinities[lane] = lk_affinity(data, way, normal, candidate.normal, 2.2f);
        interested |= affinities[lane] > 0.02f && lane < seekers->count ? 1u << lane : 0;
    }
    for (; interested; interested &= interested - 1) {
        uint32_t lane = lk_lowest_set_bit(interested);
        if (index != seekers->first + lane) {
            lk_offer_candidate(&seekers->best[lane], index,
                               affinities[lane] * sqrtf(candidate.area));
        }
    }
}

LK_FUNCTION void lk_keep_links(const lk_data *data, uint32_t node, const lk_candidates *best) {
    LK_GLOBAL uint32_t *links = data->links + (size_t)(node - data->params.texel_count) * LK_LINKS;
    uint32_t count = 0;
    for (uint32_t i = 0; i < best->count; i++) {
        // Siblings were found to be connected when they were joined.
        if (data->nodes[node].parent == data->nodes[best->nodes[i]].parent ||
            lk_nodes_connected(data, node, best->nodes[i], data->params.spacing)) {
            links[count++] = best->nodes[i];
        }
    }
    while (count < LK_LINKS) {
        links[count++] = LK_NONE;
    }
}

// Finds a cluster's neighbours. The first of each LK_LANES clusters in a cell does so for them all.
LK_FUNCTION void lk_kernel_link(const lk_data *data, uint32_t node) {
    uint32_t home = data->clusters[node - data->params.texel_count].cell;
    lk_cell centre = data->cells[home];
    if ((node - centre.first_node) % LK_LANES != 0) {
        return;
    }
    uint32_t left = centre.first_node + centre.node_count - node;
    lk_seekers seekers;
    seekers.first = node;
    seekers.count = left < LK_LANES ? left : LK_LANES;
    lk_start_seeking(data, &seekers);
    for (uint32_t i = 0; i < 27; i++) {
        uint32_t x = centre.x + i % 3 - 1;
        uint32_t y = centre.y + i / 3 % 3 - 1;
        uint32_t z = centre.z + i / 9 - 1;
        uint32_t cell = i == 13 ? home : *lk_cell_slot(data, x, y, z);
        for (uint32_t j = 0; cell != LK_NONE && j < data->cells[cell].node_count; j++) {
            lk_show_candidate(data, &seekers, data->cells[cell].first_node + j);
        }
    }
    for (uint32_t lane = 0; lane < seekers.count; lane++) {
        lk_keep_links(data, node + lane, &seekers.best[lane]);
    }
}

#endif
