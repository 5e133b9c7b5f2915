// The kernels as compiled for one instruction set, and the scene that they trace.
#ifndef LK_DEVICE_CPU_KERNEL_SET_H
#define LK_DEVICE_CPU_KERNEL_SET_H

#include "device/cpu/embree.h"
#include "device/device.h"

// Geometry 0 holds the opaque triangles, and geometry 1 the rest.
typedef struct lk_tracer {
    RTCScene scene;
    uint32_t opaque_count;
} lk_tracer;

typedef void (*lk_kernel_fn)(const lk_data *data, uint32_t first, uint32_t count);

typedef struct lk_kernel_set {
    lk_kernel_fn kernels[LK_KERNEL_COUNT];
    RTCFilterFunctionN filter_hits, filter_blockers; // for geometry 1
} lk_kernel_set;

extern const lk_kernel_set lk_baseline_kernels;
extern const lk_kernel_set lk_avx2_kernels;

#endif
