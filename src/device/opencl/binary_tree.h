// The binary tree from which the wide one is made.
#ifndef LK_DEVICE_OPENCL_BINARY_TREE_H
#define LK_DEVICE_OPENCL_BINARY_TREE_H

#include "base/context.h"
#include "device/opencl/box.h"
#include "device/opencl/tree_types.h"

// A triangle, or the part of it within a box.
typedef struct lk_piece {
    lk_box box;
    uint32_t triangle;
} lk_piece;

// Pieces `begin` up to `end`. If there are several, fork number `middle` divides them there.
typedef struct lk_branch {
    uint32_t begin, middle, end;
} lk_branch;

typedef struct lk_fork {
    lk_box box;
    uint32_t middles[2]; // of its two branches
    // Entry i is the least cost of holding it in at most i + 1 slots of a wide node.
    float costs[LK_TREE_WIDTH - 1];
} lk_fork;

typedef struct lk_binary_tree {
    lk_piece *pieces;
    lk_fork *forks; // as many as pieces
    lk_branch root;
} lk_binary_tree;

// Sorts the pieces, of which there is at least one, and fills the forks and the root. No piece has
// more than LK_TREE_DEPTH forks above it. The result does not depend on the number of threads.
void lk_grow_binary_tree(const lk_context *context, lk_binary_tree *tree, uint32_t piece_count);

lk_box lk_box_of_branch(const lk_binary_tree *tree, lk_branch branch);

// Whether a branch that has one slot is cheapest as a leaf.
bool lk_is_leaf(const lk_binary_tree *tree, lk_branch branch);

// The cheapest children for a wide node that holds `branch`. Returns how many there are.
uint32_t lk_choose_children(const lk_binary_tree *tree, lk_branch branch,
                            lk_branch children[LK_TREE_WIDTH]);

#endif
