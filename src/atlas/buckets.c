#include "atlas/buckets.h"

#include <string.h>

static void link_entry(lk_buckets *buckets, uint32_t number) {
    uint32_t *head = lk_bucket(buckets, buckets->entries[number].key);
    buckets->entries[number].next = *head;
    *head = number;
}

static bool set_size(lk_buckets *buckets, size_t size) {
    if (size > UINT32_MAX) {
        return lk_fail(buckets->context, LK_ERROR_MEMORY, "a mesh is too large to unwrap");
    }
    if (size > buckets->capacity) {
        lk_bucket_entry *entries =
            lk_resize(buckets->context, buckets->arena, buckets->entries, size, sizeof *entries);
        if (!entries) {
            return false;
        }
        buckets->entries = entries;
        uint32_t *heads =
            lk_resize(buckets->context, buckets->arena, buckets->heads, size, sizeof *heads);
        if (!heads) {
            return false;
        }
        buckets->heads = heads;
        buckets->capacity = (uint32_t)size;
    }
    buckets->size = (uint32_t)size;
    memset(buckets->heads, 0, size * sizeof *buckets->heads);
    for (uint32_t number = 1; number <= buckets->count; number++) {
        link_entry(buckets, number);
    }
    return true;
}

bool lk_empty_buckets(lk_buckets *buckets, size_t expected_count) {
    size_t size = 128;
    while (size <= expected_count) {
        size *= 2;
    }
    buckets->count = 0;
    return set_size(buckets, size);
}

bool lk_add_to_bucket(lk_buckets *buckets, uint32_t key, uint32_t item) {
    if (buckets->count + 1 == buckets->size && !set_size(buckets, 4 * (size_t)buckets->size)) {
        return false;
    }
    buckets->entries[++buckets->count] = (lk_bucket_entry){.key = key, .item = item};
    link_entry(buckets, buckets->count);
    return true;
}
