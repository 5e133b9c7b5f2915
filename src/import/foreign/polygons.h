#ifndef LK_IMPORT_FOREIGN_POLYGONS_H
#define LK_IMPORT_FOREIGN_POLYGONS_H

#include "base/memory.h"

// Cuts a polygon of 3 or more corners into `count` - 2 triangles with its winding. It may be
// concave, and have holes that a doubled edge leads to. `corners` index `positions`.
bool lk_triangulate(lk_context *context, lk_arena *scratch, const float *positions,
                    const unsigned *corners, uint32_t count, uint32_t *triangles);

#endif
