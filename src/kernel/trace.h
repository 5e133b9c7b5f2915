// All that kernels know of ray tracing. Each device defines these functions, in the translation
// unit that includes kernels.h.
//
// Tracing is watertight, meets both sides of a triangle, and passes through the holes that
// lk_blocking_at reports. A ray whose end is not above its start meets nothing.
#ifndef LK_KERNEL_TRACE_H
#define LK_KERNEL_TRACE_H

#include "kernel/material.h"
#include "kernel/ray.h"

// The nearest hit, sheer surfaces included.
LK_FUNCTION lk_hit lk_trace(const lk_data *data, lk_ray ray);

// LK_SOLID if anything solid is in the way, else LK_SHEER if anything sheer is, else LK_CLEAR.
LK_FUNCTION lk_blocking lk_occluded(const lk_data *data, lk_ray ray);

// LK_LANES rays, laid out for vector units.
typedef struct lk_rays {
    float origin_x[LK_LANES], origin_y[LK_LANES], origin_z[LK_LANES];
    float direction_x[LK_LANES], direction_y[LK_LANES], direction_z[LK_LANES];
    float start[LK_LANES], end[LK_LANES];
} lk_rays;

// The same for LK_LANES rays at once, with one result for each.
LK_FUNCTION void lk_trace_lanes(const lk_data *data, const lk_rays *rays, lk_hit *hits);
LK_FUNCTION void lk_occluded_lanes(const lk_data *data, const lk_rays *rays, lk_blocking *blocking);

LK_FUNCTION void lk_set_lane(lk_rays *rays, uint32_t lane, lk_ray ray) {
    rays->origin_x[lane] = ray.origin.x;
    rays->origin_y[lane] = ray.origin.y;
    rays->origin_z[lane] = ray.origin.z;
    rays->direction_x[lane] = ray.direction.x;
    rays->direction_y[lane] = ray.direction.y;
    rays->direction_z[lane] = ray.direction.z;
    rays->start[lane] = ray.start;
    rays->end[lane] = ray.end;
}

LK_FUNCTION lk_ray lk_get_lane(const lk_rays *rays, uint32_t lane) {
    lk_ray ray = {lk_vec(rays->origin_x[lane], rays->origin_y[lane], rays->origin_z[lane]),
                  rays->start[lane],
                  lk_vec(rays->direction_x[lane], rays->direction_y[lane], rays->direction_z[lane]),
                  rays->end[lane]};
    return ray;
}

#endif
