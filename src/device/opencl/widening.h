// Which branches of the binary tree become the nodes and leaves of the wide one.
#ifndef LK_DEVICE_OPENCL_WIDENING_H
#define LK_DEVICE_OPENCL_WIDENING_H

#include "device/opencl/binary_tree.h"

// Fills the costs of all forks, which the other functions need.
void lk_price_forks(const lk_context *context, lk_binary_tree *tree);

// Whether a branch that has one slot is cheapest as a leaf.
bool lk_is_leaf(const lk_binary_tree *tree, lk_branch branch);

// The cheapest children for a wide node that holds `branch`. Returns how many there are.
uint32_t lk_choose_children(const lk_binary_tree *tree, lk_branch branch,
                            lk_branch children[LK_TREE_WIDTH]);

#endif
