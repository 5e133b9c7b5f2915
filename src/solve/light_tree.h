// Builds the trees that kernel/light_tree.h walks.
#ifndef LK_SOLVE_LIGHT_TREE_H
#define LK_SOLVE_LIGHT_TREE_H

#include "base/memory.h"
#include "kernel/light_types.h"

// One light, or all those under a node.
typedef struct lk_light_bounds {
    lk_vec3 low, high;
    lk_vec3 facing; // the mean front normal: shorter as the lights face more ways
    float power;    // above 0
    float inverse_range;
    uint32_t light; // a lamp or triangle
} lk_light_bounds;

typedef struct lk_light_trees {
    lk_light_node *nodes;
    uint32_t count, capacity;
} lk_light_trees;

// Appends a tree, whose root comes first. No lights give no nodes.
bool lk_add_light_tree(lk_context *context, lk_arena *arena, const lk_light_bounds *lights,
                       uint32_t count, lk_light_trees *trees);

#endif
