#include "device/opencl/census.h"

#include <stdio.h>

enum {
    MAX_PLATFORMS = 16,
    TEXT_SIZE = 1024,
    NVIDIA_COMPUTE_CAPABILITY = 0x4000, // its major number, in cl_nv_device_attribute_query
};

static bool ask(cl_device_id id, cl_device_info question, void *answer, size_t size) {
    return clGetDeviceInfo(id, question, size, answer, NULL) == CL_SUCCESS;
}

static bool can_run_kernels(cl_device_id id) {
    const cl_device_info needs[] = {CL_DEVICE_AVAILABLE, CL_DEVICE_COMPILER_AVAILABLE,
                                    CL_DEVICE_ENDIAN_LITTLE};
    for (size_t i = 0; i < LK_COUNT_OF(needs); i++) {
        cl_bool met = CL_FALSE;
        if (!ask(id, needs[i], &met, sizeof met) || !met) {
            return false;
        }
    }
    char version[TEXT_SIZE];
    return ask(id, CL_DEVICE_OPENCL_C_VERSION, version, sizeof version) &&
           strcmp(version, "OpenCL C 1.2") >= 0;
}

// Other drivers for these cards may answer the question, but do not take inline PTX.
static bool is_recent_nvidia(const lk_opencl_device *device) {
    char platform[TEXT_SIZE];
    cl_uint capability = 0;
    return clGetPlatformInfo(device->platform, CL_PLATFORM_NAME, sizeof platform, platform, NULL) ==
               CL_SUCCESS &&
           strcmp(platform, "NVIDIA CUDA") == 0 &&
           ask(device->id, NVIDIA_COMPUTE_CAPABILITY, &capability, sizeof capability) &&
           capability >= 7;
}

static bool describe(lk_opencl_device *device, size_t number) {
    cl_device_id id = device->id;
    cl_device_type type = 0;
    char name[TEXT_SIZE];
    if (!ask(id, CL_DEVICE_TYPE, &type, sizeof type) ||
        !ask(id, CL_DEVICE_NAME, name, sizeof name) ||
        !ask(id, CL_DEVICE_GLOBAL_MEM_SIZE, &device->entry.memory, sizeof(cl_ulong)) ||
        !ask(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, &device->largest_buffer, sizeof(cl_ulong)) ||
        !ask(id, CL_DEVICE_MAX_COMPUTE_UNITS, &device->compute_units, sizeof(cl_uint)) ||
        !ask(id, CL_DEVICE_MAX_CLOCK_FREQUENCY, &device->megahertz, sizeof(cl_uint)) ||
        !ask(id, CL_DEVICE_HOST_UNIFIED_MEMORY, &device->shares_host_memory, sizeof(cl_bool))) {
        return false;
    }
    lk_device_info *entry = &device->entry;
    snprintf(entry->id, sizeof entry->id, "opencl:%u", (unsigned)number);
    snprintf(entry->name, sizeof entry->name, "%.*s", (int)sizeof entry->name - 1, name);
    entry->is_gpu = (type & CL_DEVICE_TYPE_GPU) && !(type & CL_DEVICE_TYPE_CPU);
    device->is_recent_nvidia = is_recent_nvidia(device);
    return device->compute_units > 0;
}

static void add_platform(lk_census *census, cl_platform_id platform) {
    cl_device_id ids[LK_MAX_OPENCL_DEVICES];
    cl_uint count = 0;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, LK_COUNT_OF(ids), ids, &count) != CL_SUCCESS) {
        return;
    }
    for (size_t i = 0; i < count && i < LK_COUNT_OF(ids); i++) {
        lk_opencl_device device = {.platform = platform, .id = ids[i]};
        if (census->count < LK_MAX_OPENCL_DEVICES && can_run_kernels(device.id) &&
            describe(&device, census->count)) {
            census->devices[census->count++] = device;
        }
    }
}

void lk_take_census(lk_census *census) {
    census->count = 0;
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &count) != CL_SUCCESS) {
        return;
    }
    for (size_t i = 0; i < count && i < MAX_PLATFORMS; i++) {
        add_platform(census, platforms[i]);
    }
}

// Vendors count compute units differently, and a GPU built into the processor can claim more of
// them than a far faster card. So a card with its own memory always comes first.
static bool is_faster(const lk_opencl_device *a, const lk_opencl_device *b) {
    if (a->shares_host_memory != b->shares_host_memory) {
        return !a->shares_host_memory;
    }
    return (uint64_t)a->compute_units * a->megahertz > (uint64_t)b->compute_units * b->megahertz;
}

const lk_opencl_device *lk_best_gpu(const lk_census *census) {
    const lk_opencl_device *best = NULL;
    for (size_t i = 0; i < census->count; i++) {
        const lk_opencl_device *device = &census->devices[i];
        if (device->entry.is_gpu && (!best || is_faster(device, best))) {
            best = device;
        }
    }
    return best;
}
