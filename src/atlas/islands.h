// Finds charts in UVs: the sets of triangles that have corners in common.
#ifndef LK_ATLAS_ISLANDS_H
#define LK_ATLAS_ISLANDS_H

#include "base/context.h"

// `keys` has one for each corner, equal where corners coincide, and is reordered. Each triangle's
// entry in `islands` becomes the lowest triangle of its island.
bool lk_find_islands(lk_context *context, uint64_t *keys, uint32_t triangle_count,
                     uint32_t *islands);

#endif
