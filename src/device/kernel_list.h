// Every kernel that a device offers: the baker's, and those of trial_kernels.h.
#ifndef LK_DEVICE_KERNEL_LIST_H
#define LK_DEVICE_KERNEL_LIST_H

#include "kernel/data.h"

#define LK_DEVICE_KERNELS(X) LK_KERNELS(X) X(cast_lanes) X(cast_shadow) X(cast_shadow_lanes)

enum {
    LK_TRIAL_RAYS = 8,
};

#endif
