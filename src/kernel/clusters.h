// The ray-traced steps of building the pyramid: which nodes join, and which clusters are
// neighbours. Both ignore charts and objects, and neither reaches through a wall.
#ifndef LK_KERNEL_CLUSTERS_H
#define LK_KERNEL_CLUSTERS_H

#include "kernel/nodes.h"
#include "kernel/texel.h"

LK_FUNCTION bool lk_nodes_connected(const lk_data *data, uint32_t a, uint32_t b) {
    lk_node from = data->nodes[lk_texel_for(data, a)];
    lk_node to = data->nodes[lk_texel_for(data, b)];
    return lk_connected(data, from.position, lk_unpack_direction(from.normal), to.position,
                        lk_unpack_direction(to.normal));
}

LK_FUNCTION bool lk_may_join(const lk_data *data, uint32_t a, uint32_t b, lk_vec3 a_normal) {
    lk_vec3 way = lk_sub(data->nodes[b].position, data->nodes[a].position);
    float spacing = data->params.spacing;
    float height = fabsf(lk_dot(a_normal, way));
    if (height > 0.3f * spacing || lk_dot(way, way) > lk_square(2.0f * spacing) ||
        lk_dot(a_normal, lk_unpack_direction(data->nodes[b].normal)) < 0.9f) {
        return false;
    }
    uint32_t a_flags = data->texels[lk_texel_for(data, a)].flags;
    uint32_t b_flags = data->texels[lk_texel_for(data, b)].flags;
    if ((a_flags ^ b_flags) & LK_TEXEL_ENCLOSED) {
        return false;
    }
    // Untouched texels that lie side by side in one plane need no ray.
    bool adjacent = a < data->params.texel_count && (a_flags | b_flags) == 0 &&
                    height < 1e-3f * spacing && lk_dot(way, way) < lk_square(0.75f * spacing);
    return adjacent || lk_nodes_connected(data, a, b);
}

// Sets the parent of each node in a cell to the first node there that it may join, or to itself.
LK_FUNCTION void lk_kernel_join(const lk_data *data, uint32_t item) {
    lk_cell cell = data->cells[item];
    for (uint32_t node = cell.first_node; node < cell.first_node + cell.node_count; node++) {
        lk_vec3 normal = lk_unpack_direction(data->nodes[node].normal);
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
    if (nearness <= 0.0f) {
        return 0.0f;
    }
    float alignment = (lk_dot(normal, lk_unpack_direction(other_normal)) - 0.7f) / 0.3f;
    return lk_square(nearness * lk_max(alignment, 0.0f));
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

LK_FUNCTION void lk_link_node(const lk_data *data, uint32_t node, const lk_range *nearby,
                              uint32_t nearby_count) {
    lk_vec3 position = data->nodes[node].position;
    lk_vec3 normal = lk_unpack_direction(data->nodes[node].normal);
    lk_candidates best;
    best.count = 0;
    for (const lk_range *cell = nearby; cell < nearby + nearby_count; cell++) {
        for (uint32_t other = cell->first; other < cell->first + cell->count; other++) {
            LK_GLOBAL const lk_node *candidate = &data->nodes[other];
            lk_vec3 way = lk_sub(candidate->position, position);
            float affinity = lk_affinity(data, way, normal, candidate->normal, 2.2f);
            if (affinity > 0.0f && other != node) {
                lk_offer_candidate(&best, other, affinity * sqrtf(candidate->area));
            }
        }
    }
    LK_GLOBAL uint32_t *links = data->links + (size_t)(node - data->params.texel_count) * LK_LINKS;
    uint32_t enclosed = data->texels[lk_texel_for(data, node)].flags & LK_TEXEL_ENCLOSED;
    uint32_t count = 0;
    for (uint32_t i = 0; i < best.count; i++) {
        uint32_t other = best.nodes[i];
        if ((data->texels[lk_texel_for(data, other)].flags & LK_TEXEL_ENCLOSED) == enclosed &&
            lk_nodes_connected(data, node, other)) {
            links[count++] = other;
        }
    }
    while (count < LK_LINKS) {
        links[count++] = LK_NONE;
    }
}

// Finds the neighbours of each cluster in a cell.
LK_FUNCTION void lk_kernel_link(const lk_data *data, uint32_t item) {
    lk_cell cell = data->cells[item];
    lk_range nearby[27];
    uint32_t count = 0;
    for (uint32_t i = 0; i < 27; i++) {
        uint32_t index = i == 13 ? item
                                 : *lk_cell_slot(data, cell.x + i % 3 - 1, cell.y + i / 3 % 3 - 1,
                                                 cell.z + i / 9 - 1);
        if (index != LK_NONE) {
            nearby[count].first = data->cells[index].first_node;
            nearby[count++].count = data->cells[index].node_count;
        }
    }
    for (uint32_t node = cell.first_node; node < cell.first_node + cell.node_count; node++) {
        lk_link_node(data, node, nearby, count);
    }
}

#endif
