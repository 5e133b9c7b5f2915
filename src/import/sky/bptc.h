// BC6H and BC7, the two BPTC formats of the Khronos Data Format Specification. A block of 16 bytes
// gives 4 × 4 RGB pixels, row by row.
#ifndef LK_IMPORT_SKY_BPTC_H
#define LK_IMPORT_SKY_BPTC_H

#include "import/sky/bits.h"

#include <stdbool.h>

enum {
    LK_BLOCK_SIDE = 4,
    LK_BLOCK_PIXELS = 16,
};

// Negative values become 0.
void lk_decode_bc6h(const uint8_t *block, bool is_signed, float pixels[][3]);

// Gives codes from 0 to 255.
void lk_decode_bc7(const uint8_t *block, float pixels[][3]);

// One of 64 ways to share a block's pixels among 1 to 3 subsets, each with two endpoints.
typedef struct lk_partition {
    int subsets, number;
} lk_partition;

int lk_subset_of(lk_partition partition, int pixel);

// Reads an index for each pixel, as the weight of its second endpoint.
void lk_take_weights(lk_bits *bits, lk_partition partition, int index_bits,
                     int32_t weights[LK_BLOCK_PIXELS]);

static inline int32_t lk_between_endpoints(int32_t first, int32_t second, int32_t weight) {
    return (first * (64 - weight) + second * weight + 32) >> 6;
}

#endif
