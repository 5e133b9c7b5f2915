// The boxes that the tree is built over.
#ifndef LK_DEVICE_OPENCL_PIECES_H
#define LK_DEVICE_OPENCL_PIECES_H

#include "base/memory.h"
#include "device/opencl/binary_tree.h"
#include "kernel/geometry_types.h"

// Covers each triangle with one piece, or with several where one box would fit it badly.
// There are fewer than twice as many pieces as triangles. NULL on failure.
lk_piece *lk_cut_pieces(lk_context *context, lk_arena *arena, const lk_triangle *triangles,
                        uint32_t triangle_count, uint32_t *piece_count);

#endif
