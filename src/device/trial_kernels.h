// Kernels that lay the tracing functions open, so that they can be tested and timed.
// An item of a _lanes kernel is LK_TRIAL_RAYS neighbouring rays on every device.
#ifndef LK_DEVICE_TRIAL_KERNELS_H
#define LK_DEVICE_TRIAL_KERNELS_H

#include "device/kernel_list.h"
#include "kernel/trace.h"

LK_FUNCTION void lk_load_lanes(const lk_data *data, uint32_t first, lk_rays *rays) {
    LK_FOR_LANES (lane) {
        lk_set_lane(rays, lane, data->rays[first + lane]);
    }
}

LK_FUNCTION void lk_kernel_cast_lanes(const lk_data *data, uint32_t item) {
    for (uint32_t ray = item * LK_TRIAL_RAYS; ray < (item + 1) * LK_TRIAL_RAYS; ray += LK_LANES) {
        lk_rays rays;
        lk_hit hits[LK_LANES];
        lk_load_lanes(data, ray, &rays);
        lk_trace_lanes(data, &rays, hits);
        LK_FOR_LANES (lane) {
            data->hits[ray + lane] = hits[lane];
        }
    }
}

// Leaves each ray's lk_blocking in the `triangle` of its hit.
LK_FUNCTION void lk_kernel_cast_shadow_lanes(const lk_data *data, uint32_t item) {
    for (uint32_t ray = item * LK_TRIAL_RAYS; ray < (item + 1) * LK_TRIAL_RAYS; ray += LK_LANES) {
        lk_rays rays;
        lk_blocking blocking[LK_LANES];
        lk_load_lanes(data, ray, &rays);
        lk_occluded_lanes(data, &rays, blocking);
        LK_FOR_LANES (lane) {
            data->hits[ray + lane].triangle = blocking[lane];
        }
    }
}

// The same for one ray to an item.
LK_FUNCTION void lk_kernel_cast_shadow(const lk_data *data, uint32_t item) {
    data->hits[item].triangle = lk_occluded(data, data->rays[item]);
}

#endif
