// Cuts a skin into flat charts, each in its own box.
#ifndef LK_ATLAS_CHARTS_H
#define LK_ATLAS_CHARTS_H

#include "atlas/box.h"
#include "scene/layout.h"

typedef struct lk_chart {
    uint32_t first, count; // in the members
    lk_xy size;            // of its box, in texels of the skin
    lk_xy zoom;            // by which each side is scaled in the atlas
    bool has_seams;        // a smooth surface goes on beyond its outline
    bool hidden;
    uint32_t width, height; // the whole texels that it takes, once it is packed
    bool turned;            // its width runs down the atlas
} lk_chart;

// A triangle without area is no chart's member.
typedef struct lk_charts {
    uint32_t count;
    lk_chart *charts;
    uint32_t *members;     // triangles, chart after chart
    uint32_t *numbers;     // each triangle's chart, or LK_NO_CHART
    lk_xy *uvs;            // for each corner, from its chart's corner up to the chart's size
    uint32_t shrunk_count; // triangles that were larger than the limit
} lk_charts;

typedef struct lk_chart_limits {
    uint32_t side; // no chart is more texels wide or high
    double hollow; // a chart that leaves more texels of its box empty, and much of it, is cut
} lk_chart_limits;

// A skin with authored UVs keeps their charts, as far as they are sound.
bool lk_make_charts(lk_context *context, lk_arena *arena, const lk_skin *skin,
                    lk_chart_limits limits, lk_charts *charts);

// Where a corner lies in its chart's whole texels.
static inline lk_xy lk_fitted_corner(const lk_charts *charts, const lk_chart *chart,
                                     size_t corner) {
    lk_xy uv = charts->uvs[corner];
    lk_xy zoom = chart->zoom;
    return (lk_xy){
        lk_fit_to_texels(uv.x * zoom.x, chart->size.x * zoom.x, chart->width, chart->has_seams),
        lk_fit_to_texels(uv.y * zoom.y, chart->size.y * zoom.y, chart->height, chart->has_seams)};
}

#endif
