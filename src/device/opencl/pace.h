// How a run is cut into launches. Desktop drivers reset a GPU whose launch takes too long.
#ifndef LK_DEVICE_OPENCL_PACE_H
#define LK_DEVICE_OPENCL_PACE_H

#include "device/opencl/launch_types.h"

// The first launch of a run of at least one item.
lk_launch lk_deal_items(uint32_t first, uint32_t count);

typedef struct lk_pace {
    uint32_t group_size; // every launch is a multiple of it
    uint32_t least;      // a group for each compute unit: fewer work items would end no sooner
    uint32_t full;       // enough work items to keep the device busy
    uint32_t size;       // of the next launch
    double aim;          // seconds for a launch
} lk_pace;

lk_pace lk_first_pace(uint32_t compute_units, uint32_t group_size, bool is_gpu);

// The pace after a launch of `pace.size` work items has taken `seconds`.
lk_pace lk_next_pace(lk_pace pace, double seconds);

#endif
