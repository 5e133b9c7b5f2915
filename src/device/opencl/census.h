// The OpenCL devices of this machine.
#ifndef LK_DEVICE_OPENCL_CENSUS_H
#define LK_DEVICE_OPENCL_CENSUS_H

#include "device/device.h"

#define CL_TARGET_OPENCL_VERSION 120
#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#include <CL/cl.h>
#endif

enum {
    LK_MAX_OPENCL_DEVICES = 64,
};

typedef struct lk_opencl_device {
    lk_device_info entry;
    cl_platform_id platform;
    cl_device_id id;
    cl_uint compute_units, megahertz;
    cl_bool shares_host_memory;
    cl_ulong largest_buffer; // bytes
    bool is_recent_nvidia;   // of compute capability 7 or above
} lk_opencl_device;

typedef struct lk_census {
    size_t count;
    lk_opencl_device devices[LK_MAX_OPENCL_DEVICES];
} lk_census;

// Finds the devices that can run our kernels. A driver that is missing or broken has none.
void lk_take_census(lk_census *census);

// The real GPU that promises to be fastest, or NULL.
const lk_opencl_device *lk_best_gpu(const lk_census *census);

#endif
