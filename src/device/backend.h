// What each kind of device implements behind device.h.
#ifndef LK_DEVICE_BACKEND_H
#define LK_DEVICE_BACKEND_H

#include "device/device.h"

typedef struct lk_array {
    const char *name;
    void *host;  // NULL if only kernels see it
    size_t size; // bytes
} lk_array;

typedef struct lk_run {
    lk_kernel_id kernel;
    const lk_params *params;
    uint32_t first, count;
} lk_run;

typedef struct lk_backend {
    void (*close)(lk_device *device);
    bool (*build_tree)(lk_device *device, const lk_world *world);
    // Follows a change to the device's record of that array.
    bool (*update)(lk_device *device, lk_array_id array);
    bool (*fetch)(lk_device *device, lk_array_id array);
    bool (*run)(lk_device *device, lk_run run);
} lk_backend;

struct lk_device {
    lk_context *context;
    lk_arena arena; // holds the device itself
    lk_device_info entry;
    lk_array arrays[LK_ARRAY_COUNT];
    size_t total_memory, largest_array, tree_size; // bytes
    double longest_launch;
    const lk_backend *backend;
    void *state; // the backend's own
};

// A backend sets `backend` and `state` before anything else can fail, so that it can be closed.
lk_device_info lk_cpu_entry(void);
bool lk_cpu_open(lk_device *device);

#endif
