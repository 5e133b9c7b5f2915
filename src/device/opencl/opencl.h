// An OpenCL device: kernels work on copies of the arrays, and walk our own tree.
#ifndef LK_DEVICE_OPENCL_OPENCL_H
#define LK_DEVICE_OPENCL_OPENCL_H

#include "device/opencl/census.h"

bool lk_opencl_open(lk_device *device, const lk_opencl_device *hardware);

#endif
