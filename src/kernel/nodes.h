// Look-ups in the pyramid, which the host needs too while it builds it.
#ifndef LK_KERNEL_NODES_H
#define LK_KERNEL_NODES_H

#include "kernel/data.h"
#include "kernel/random.h"

// A unit vector to a tenth of a degree, which unpacks in a few instructions.
LK_FUNCTION uint32_t lk_pack_facing(lk_vec3 unit) {
    return (uint32_t)(unit.x * 511.0f + 511.5f) | (uint32_t)(unit.y * 511.0f + 511.5f) << 10 |
           (uint32_t)(unit.z * 511.0f + 511.5f) << 20;
}

LK_FUNCTION lk_vec3 lk_unpack_facing(uint32_t packed) {
    lk_vec3 codes = lk_vec((float)(int32_t)(packed & 1023u), (float)(int32_t)(packed >> 10 & 1023u),
                           (float)(int32_t)(packed >> 20));
    return lk_scale(lk_sub(codes, lk_splat(511.0f)), 1.0f / 511.0f);
}

// The survey's flags of all of a node's texels together.
LK_FUNCTION uint32_t lk_flags_of(const lk_data *data, uint32_t node) {
    uint32_t texel_count = data->params.texel_count;
    return node < texel_count ? data->texels[node].flags : data->clusters[node - texel_count].flags;
}

// The texel that stands for a node.
LK_FUNCTION uint32_t lk_texel_for(const lk_data *data, uint32_t node) {
    uint32_t texel_count = data->params.texel_count;
    return node < texel_count ? node : data->clusters[node - texel_count].texel;
}

// The nearness of other surfaces to a node, or to its parent if it has no samples itself.
LK_FUNCTION float lk_nearness_at(const lk_data *data, uint32_t node) {
    return data->gathered[data->gathered[node].samples >= 1.0f ? node : data->nodes[node].parent]
        .nearness;
}

LK_FUNCTION uint32_t lk_ancestor(const lk_data *data, uint32_t node, uint32_t levels) {
    for (uint32_t level = 0; level < levels; level++) {
        node = data->nodes[node].parent;
    }
    return node;
}

// A walk from a top node to each cluster of level 1 under it.
typedef struct lk_descent {
    uint32_t next[LK_LEVELS], end[LK_LEVELS]; // in `children`, by the level of the child
    uint32_t level;
} lk_descent;

LK_FUNCTION void lk_enter_cluster(const lk_data *data, lk_descent *descent, uint32_t node) {
    LK_GLOBAL const lk_cluster *cluster = &data->clusters[node - data->params.texel_count];
    descent->level--;
    descent->next[descent->level] = cluster[0].first_child;
    descent->end[descent->level] = cluster[1].first_child;
}

LK_FUNCTION lk_descent lk_descend_from(const lk_data *data, uint32_t top) {
    lk_descent descent = {.level = LK_LEVELS - 1};
    lk_enter_cluster(data, &descent, top);
    return descent;
}

// LK_NONE after the last.
LK_FUNCTION uint32_t lk_next_small_cluster(const lk_data *data, lk_descent *descent) {
    while (descent->level < LK_LEVELS - 1) {
        if (descent->next[descent->level] == descent->end[descent->level]) {
            descent->level++;
            continue;
        }
        uint32_t node = data->children[descent->next[descent->level]++];
        if (descent->level == 1) {
            return node;
        }
        lk_enter_cluster(data, descent, node);
    }
    return LK_NONE;
}

// The slot of cell_table that holds a cell, or the empty one where it would go. Nearby cells get
// nearby slots, which spares the processor's cache.
LK_FUNCTION LK_GLOBAL uint32_t *lk_cell_slot(const lk_data *data, uint32_t x, uint32_t y,
                                             uint32_t z) {
    uint32_t block = lk_hash((x >> 1) * 0x8da6b343u + (y >> 1) * 0xd8163841u + (z >> 1));
    for (uint32_t place = block + (x & 1u) + (y & 1u) * 2u + (z & 1u) * 4u;; place++) {
        LK_GLOBAL uint32_t *slot = &data->cell_table[place & data->params.cell_mask];
        if (*slot == LK_NONE ||
            (data->cells[*slot].x == x && data->cells[*slot].y == y && data->cells[*slot].z == z)) {
            return slot;
        }
    }
}

#endif
