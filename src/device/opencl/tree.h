// Builds the tree of tree_types.h.
#ifndef LK_DEVICE_OPENCL_TREE_H
#define LK_DEVICE_OPENCL_TREE_H

#include "base/memory.h"
#include "device/opencl/tree_types.h"
#include "kernel/geometry_types.h"

// The root is the node at row 0. Where the others lie depends on the threads' timing, but the
// tree itself, and so every walk of it, does not.
typedef struct lk_tree {
    uint8_t (*rows)[LK_ROW_SIZE];
    size_t row_count;
} lk_tree;

bool lk_build_tree(lk_context *context, lk_arena *arena, const lk_triangle *triangles,
                   uint32_t count, lk_tree *tree);

#endif
