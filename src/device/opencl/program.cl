// The whole OpenCL program: an entry point for each kernel. The build joins it with all that it
// includes. The order of the arguments is also in opencl.c.
#include "device/opencl/shortcuts.cl" // first, since it can change LK_FUNCTION

#include "device/opencl/launch_types.h"
#include "device/opencl/tracer.cl"
#include "device/trial_kernels.h"
#include "kernel/kernels.h"

#define LK_ARRAY_ARGUMENT(type, name) __global type *array_##name,
#define LK_ARRAY_VALUE(type, name) .name = array_##name,

#define LK_ENTRY_POINT(name)                                                                       \
    __kernel void run_##name(LK_ARRAYS(LK_ARRAY_ARGUMENT) __global const uint4 *rows,              \
                             uint32_t opaque_count, __global uint32_t *finished, lk_params params, \
                             lk_launch launch) {                                                   \
        struct lk_tracer tracer = {rows, opaque_count};                                            \
        lk_data data = {LK_ARRAYS(LK_ARRAY_VALUE).params = params, .tracer = &tracer};             \
        uint32_t item = lk_dealt_item(launch, launch.start + get_global_id(0));                    \
        if (item < launch.item_count) {                                                            \
            lk_kernel_##name(&data, launch.first_item + item);                                     \
        }                                                                                          \
        atomic_inc(finished);                                                                      \
    }
LK_DEVICE_KERNELS(LK_ENTRY_POINT)
