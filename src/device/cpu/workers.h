// One run of a kernel, spread over the CPU's cores.
#ifndef LK_DEVICE_CPU_WORKERS_H
#define LK_DEVICE_CPU_WORKERS_H

#include "device/cpu/kernel_set.h"

bool lk_run_on_cores(lk_context *context, lk_kernel_fn kernel, const lk_data *data, uint32_t first,
                     uint32_t count);

#endif
