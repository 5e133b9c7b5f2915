// The whole kernel source: what LK_KERNELS lists, and all that it calls.
#ifndef LK_KERNEL_KERNELS_H
#define LK_KERNEL_KERNELS_H

#include "kernel/denoise.h"
#include "kernel/gather.h"
#include "kernel/gather_plans.h"
#include "kernel/hiding.h"
#include "kernel/polish.h"
#include "kernel/repair.h"
#include "kernel/survey.h"

// The nearest hit of each of the caller's rays.
LK_FUNCTION void lk_kernel_cast(const lk_data *data, uint32_t item) {
    data->hits[item] = lk_prefer_front(data, lk_trace(data, data->rays[item]));
}

#endif
