// The binary tree from which the wide one is made.
#ifndef LK_DEVICE_OPENCL_BINARY_TREE_H
#define LK_DEVICE_OPENCL_BINARY_TREE_H

#include "base/context.h"
#include "device/opencl/box.h"
#include "device/opencl/tree_types.h"

enum {
    LK_TASK_PIECES = 2048, // a smaller branch stays on one thread
};

// A triangle, or the part of it within a box.
typedef struct lk_piece {
    lk_box box;
    uint32_t triangle;
} lk_piece;

// The number of a fork, or LK_PIECE plus that of a piece.
typedef uint32_t lk_branch;
#define LK_PIECE 0x80000000u

typedef struct lk_fork {
    lk_box box;
    lk_branch sides[2];
    uint32_t parent;
    uint32_t size;   // pieces
    uint32_t height; // forks on the longest way down, itself included
    // Entry i is the least cost of holding it in at most i + 1 slots of a wide node.
    float costs[LK_TREE_WIDTH - 1];
} lk_fork;

// Fork 0 only holds the root, as its first side. No piece has more than LK_TREE_DEPTH other forks
// above it.
typedef struct lk_binary_tree {
    lk_piece *pieces;
    lk_fork *forks; // as many as pieces
} lk_binary_tree;

// Sorts the pieces, of which there is at least one, and fills the forks but for their costs.
// The result does not depend on the number of threads.
void lk_grow_binary_tree(const lk_context *context, lk_binary_tree *tree, uint32_t piece_count);

// Makes `branch` one side of a fork.
void lk_attach_branch(lk_binary_tree *tree, uint32_t fork, int side, lk_branch branch);

// Sets a fork's box, size and height from its sides.
void lk_refit_fork(lk_binary_tree *tree, uint32_t fork);

static inline lk_branch lk_root_of(const lk_binary_tree *tree) {
    return tree->forks[0].sides[0];
}

static inline const lk_box *lk_box_of_branch(const lk_binary_tree *tree, lk_branch branch) {
    return branch & LK_PIECE ? &tree->pieces[branch - LK_PIECE].box : &tree->forks[branch].box;
}

static inline uint32_t lk_size_of_branch(const lk_binary_tree *tree, lk_branch branch) {
    return branch & LK_PIECE ? 1 : tree->forks[branch].size;
}

static inline uint32_t lk_height_of_branch(const lk_binary_tree *tree, lk_branch branch) {
    return branch & LK_PIECE ? 0 : tree->forks[branch].height;
}

#endif
