// A place where kernels run: the CPU with Embree, or an OpenCL device with our own BVH.
// A device reports to the context that opened it, and is used by one thread.
#ifndef LK_DEVICE_DEVICE_H
#define LK_DEVICE_DEVICE_H

#include "device/kernel_list.h"
#include "world/world.h"

typedef struct lk_device lk_device;

#define LK_ARRAY_ID(type, name) LK_ARRAY_##name,
typedef enum lk_array_id {
    LK_ARRAYS(LK_ARRAY_ID) LK_ARRAY_COUNT
} lk_array_id;

#define LK_KERNEL_ID(name) LK_KERNEL_##name,
typedef enum lk_kernel_id {
    LK_DEVICE_KERNELS(LK_KERNEL_ID) LK_KERNEL_COUNT
} lk_kernel_id;

// Fills up to `capacity` entries, the CPU first, and returns how many devices there are.
size_t lk_device_list(lk_device_info *entries, size_t capacity);

// `choice` is "auto", "cpu", "gpu" or "opencl:N". NULL on failure.
lk_device *lk_device_open(lk_context *context, const char *choice);
void lk_device_close(lk_device *device);
const lk_device_info *lk_device_describe(const lk_device *device);

// In bytes. The CPU sets no limits of its own: both are SIZE_MAX there, and its BVH is not counted.
typedef struct lk_device_memory {
    size_t total;
    size_t largest_array;
    size_t used; // by the arrays and the BVH, now
} lk_device_memory;

lk_device_memory lk_device_memory_of(const lk_device *device);

// Shares the world's arrays and builds its BVH. The world must outlive its use by kernels.
bool lk_device_load_world(lk_device *device, const lk_world *world);

// Makes `count` elements of host memory the contents of an array. The CPU works on that memory in
// place and other devices copy it: so keep it alive, share again after changing it, and fetch
// before reading what kernels wrote.
bool lk_device_share(lk_device *device, lk_array_id array, void *host, size_t count);

// Makes an array of `count` zeroed elements that only kernels see. A count of 0 releases an array.
bool lk_device_reserve(lk_device *device, lk_array_id array, size_t count);

// Brings the host memory of a shared array up to date.
bool lk_device_fetch(lk_device *device, lk_array_id array);

// Runs a kernel for items `first` to `first + count - 1`, in any order, and waits for it.
// Reports progress over the context's span, and stops when cancelled.
bool lk_device_run(lk_device *device, lk_kernel_id kernel, const lk_params *params, uint32_t first,
                   uint32_t count);

// The nearest hit of each ray. Progress stays at the start of the context's span.
bool lk_device_cast(lk_device *device, lk_ray *rays, size_t count, lk_hit *hits);

// The seconds that the longest GPU launch has taken so far, from being queued to being seen to end.
// 0 on the CPU, which has none.
double lk_device_longest_launch(const lk_device *device);

#endif
