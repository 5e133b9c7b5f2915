// Z-order keys: sorting by them puts things that are close in space close in memory.
#ifndef LK_SOLVE_MORTON_H
#define LK_SOLVE_MORTON_H

#include "kernel/vector.h"

#include <stddef.h>

// The key of the grid cell that holds `position`. Cells repeat after 2^21 along an axis.
uint64_t lk_morton_key(lk_vec3 position, lk_vec3 corner, float cell_size);

// One of a key's three cell coordinates.
uint32_t lk_morton_coordinate(uint64_t key, int axis);

// Where two or more sorted keys fall into two halves of space, or their middle if all are equal.
size_t lk_morton_split(const uint64_t *keys, size_t begin, size_t end);

#endif
