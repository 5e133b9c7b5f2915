// Improves a finished binary tree.
#ifndef LK_DEVICE_OPENCL_REINSERTION_H
#define LK_DEVICE_OPENCL_REINSERTION_H

#include "device/opencl/binary_tree.h"

// Moves large branches to where they add least to the summed area of the forks.
bool lk_reinsert_branches(lk_context *context, lk_binary_tree *tree);

#endif
