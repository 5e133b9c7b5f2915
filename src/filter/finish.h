// The last steps on a lightmap, in this order.
#ifndef LK_FILTER_FINISH_H
#define LK_FILTER_FINISH_H

#include "device/device.h"

// Gives every uncovered pixel within the world's gutter of a chart a value from that chart.
bool lk_fill_gutters(lk_context *context, const lk_world *world, lk_lightmaps *lightmaps);

// Makes bilinear look-ups agree on both sides of each seam where the surface is smooth, within and
// between objects. `texel_flags` has the survey's for each pixel: where other geometry meets a
// texel, a wall may stand on the seam, and then the two sides must keep their own light.
// `device` has the world loaded.
bool lk_stitch_seams(lk_context *context, lk_device *device, const lk_world *world,
                     const uint8_t *texel_flags, lk_lightmaps *lightmaps);

#endif
