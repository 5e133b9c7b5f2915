// Disjoint sets by union and find, with path halving. At first each item is its own parent.
#ifndef LK_BASE_SETS_H
#define LK_BASE_SETS_H

#include <stdint.h>

// The lowest item of the set.
static inline uint32_t lk_find_set(uint32_t *parents, uint32_t item) {
    while (parents[item] != item) {
        parents[item] = parents[parents[item]];
        item = parents[item];
    }
    return item;
}

static inline void lk_join_sets(uint32_t *parents, uint32_t a, uint32_t b) {
    a = lk_find_set(parents, a);
    b = lk_find_set(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}

#endif
