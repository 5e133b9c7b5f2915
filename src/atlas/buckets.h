// A hash table from grid cells to lists of numbers, cheap to empty and fill again.
#ifndef LK_ATLAS_BUCKETS_H
#define LK_ATLAS_BUCKETS_H

#include "base/memory.h"

typedef struct lk_bucket_entry {
    uint32_t key, item;
    uint32_t next; // 0 ends a list
} lk_bucket_entry;

// Set the context and the arena, then call lk_empty_buckets.
typedef struct lk_buckets {
    lk_context *context;
    lk_arena *arena;
    uint32_t *heads;
    lk_bucket_entry *entries; // from 1
    uint32_t count, size, capacity;
} lk_buckets;

// Two cells may share a key, so users must be able to tell a stranger's item from their own.
static inline uint32_t lk_cell_key(int64_t x, int64_t y, int64_t z) {
    uint64_t mixed = (uint64_t)x * 0x9e3779b97f4a7c15u + (uint64_t)y * 0xc2b2ae3d27d4eb4fu +
                     (uint64_t)z * 0x165667b19e3779f9u;
    return (uint32_t)((mixed ^ mixed >> 32) * 0xd6e8feb86659fd93u >> 32);
}

// The link to the newest entry of a list that holds this key's entries among others.
static inline uint32_t *lk_bucket(const lk_buckets *buckets, uint32_t key) {
    return &buckets->heads[key & (buckets->size - 1)];
}

bool lk_empty_buckets(lk_buckets *buckets, size_t expected_count);
bool lk_add_to_bucket(lk_buckets *buckets, uint32_t key, uint32_t item);

#endif
