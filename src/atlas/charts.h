// Cuts a skin into flat charts, each in its own box of whole texels.
#ifndef LK_ATLAS_CHARTS_H
#define LK_ATLAS_CHARTS_H

#include "atlas/skin.h"

typedef struct lk_chart {
    uint32_t first, count; // in the members
    uint32_t width, height;
} lk_chart;

// A triangle without area is no chart's member, but has a number and a point in one, if any exists.
typedef struct lk_charts {
    uint32_t count;
    lk_chart *charts;
    uint32_t *members;     // triangles, chart after chart
    uint32_t *numbers;     // each triangle's chart
    lk_xy *uvs;            // for each corner, in texels from its chart's corner
    uint32_t shrunk_count; // triangles that were larger than the limit
} lk_charts;

// No chart is more than `limit` texels wide or high.
bool lk_make_charts(lk_context *context, lk_arena *arena, const lk_skin *skin, uint32_t limit,
                    lk_charts *charts);

#endif
