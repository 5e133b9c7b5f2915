// Look-ups in the pyramid, which the host needs too while it builds it.
#ifndef LK_KERNEL_NODES_H
#define LK_KERNEL_NODES_H

#include "kernel/data.h"
#include "kernel/random.h"

// The texel that stands for a node.
LK_FUNCTION uint32_t lk_texel_for(const lk_data *data, uint32_t node) {
    uint32_t texel_count = data->params.texel_count;
    return node < texel_count ? node : data->clusters[node - texel_count].texel;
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
