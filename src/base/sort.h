#ifndef LK_BASE_SORT_H
#define LK_BASE_SORT_H

#include "base/context.h"

// Sorts `keys` upwards and moves `values` with them. Stable, parallel and linear in time.
bool lk_sort_by_key(lk_context *context, uint64_t *keys, uint32_t *values, size_t count);

// How many of the keys, of which there is at least one, equal the first.
size_t lk_run_length(const uint64_t *keys, size_t count);

// Of rising keys, the place of the first that is `key` or more; `count` if there is none.
size_t lk_first_not_below(const uint64_t *keys, size_t count, uint64_t key);

#endif
