// The tree that the host builds and OpenCL kernels walk: eight children to a node, with their
// boxes in bytes, after Ylitie, Karras and Laine 2017.
//
// Departures: nodes and triangles share one array of 16-byte rows, so a node needs one offset;
// one word of flags replaces their byte for each child; and the room saved holds the grid's steps
// as whole floats, which fit the boxes more tightly than powers of two.
#ifndef LK_DEVICE_OPENCL_TREE_TYPES_H
#define LK_DEVICE_OPENCL_TREE_TYPES_H

#include "kernel/dialect.h"

enum {
    LK_TREE_WIDTH = 8,
    LK_TREE_DEPTH = 48,    // the builder keeps within it, and a walk's stack has room for it
    LK_LEAF_TRIANGLES = 3, // at most
    LK_INNER_SHIFT = LK_TREE_WIDTH * LK_LEAF_TRIANGLES,
    LK_ROW_SIZE = 16,
    LK_NODE_ROWS = 5,
    LK_TRIANGLE_ROWS = 3,
};

// Bit `axis` of a child's slot is set if the child lies towards that axis's high end.
typedef struct lk_tree_node {
    float origin[3];
    float step[3];
    uint32_t first_row; // of the inner children, in slot order; the leaves' triangles follow them
    // Bit LK_INNER_SHIFT + slot for an inner child, and bit LK_TREE_WIDTH × i + slot for
    // triangle i of a leaf. The triangles are stored in the order of their bits.
    uint32_t contents;
    uint8_t planes[3][2][LK_TREE_WIDTH]; // by axis, low or high, and slot: origin + plane × step
} lk_tree_node;
LK_CHECK_SIZE(lk_tree_node, LK_NODE_ROWS *LK_ROW_SIZE);

// A triangle has a row for each axis, so a ray reorders the axes just by where it reads.
typedef struct lk_triangle_row {
    float corners[3];
    uint32_t triangle;
} lk_triangle_row;
LK_CHECK_SIZE(lk_triangle_row, LK_ROW_SIZE);

#endif
