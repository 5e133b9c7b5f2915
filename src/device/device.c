#include "device/backend.h"
#include "device/opencl/opencl.h"

#include <string.h>

#define ARRAY_NAME(type, name) #name,
static const char *const ARRAY_NAMES[] = {LK_ARRAYS(ARRAY_NAME)};

#define ELEMENT_SIZE(type, name) sizeof(type),
static const size_t ELEMENT_SIZES[] = {LK_ARRAYS(ELEMENT_SIZE)};

size_t lk_device_list(lk_device_info *entries, size_t capacity) {
    lk_census census;
    lk_take_census(&census);
    for (size_t i = 0; i < capacity && i <= census.count; i++) {
        entries[i] = i == 0 ? lk_cpu_entry() : census.devices[i - 1].entry;
    }
    return 1 + census.count;
}

static bool open_numbered(lk_device *device, const char *choice) {
    lk_census census;
    lk_take_census(&census);
    for (size_t i = 0; i < census.count; i++) {
        if (strcmp(census.devices[i].entry.id, choice) == 0) {
            return lk_opencl_open(device, &census.devices[i]);
        }
    }
    return lk_fail(device->context, LK_ERROR_DEVICE,
                   "there is no device '%s': the number of OpenCL devices is %zu", choice,
                   census.count);
}

static bool open_best(lk_device *device, bool needs_gpu) {
    lk_census census;
    lk_take_census(&census);
    const lk_opencl_device *gpu = lk_best_gpu(&census);
    if (gpu) {
        return lk_opencl_open(device, gpu);
    }
    if (needs_gpu) {
        return lk_fail(device->context, LK_ERROR_DEVICE,
                       "there is no GPU with a driver for OpenCL 1.2 or later");
    }
    return lk_cpu_open(device);
}

static bool open_choice(lk_device *device, const char *choice) {
    if (strcmp(choice, "cpu") == 0) {
        return lk_cpu_open(device);
    }
    if (strcmp(choice, "auto") == 0 || strcmp(choice, "gpu") == 0) {
        return open_best(device, strcmp(choice, "gpu") == 0);
    }
    if (strncmp(choice, "opencl:", strlen("opencl:")) == 0) {
        return open_numbered(device, choice);
    }
    return lk_fail(device->context, LK_ERROR_ARGUMENT,
                   "'%s' is not a device: choose auto, cpu, gpu or opencl:N", choice);
}

lk_device *lk_device_open(lk_context *context, const char *choice) {
    lk_arena arena = {0};
    lk_device *device = LK_NEW(context, &arena, lk_device, 1);
    if (!device) {
        return NULL;
    }
    *device = (lk_device){.context = context, .arena = arena};
    if (!open_choice(device, choice)) {
        lk_device_close(device);
        return NULL;
    }
    return device;
}

void lk_device_close(lk_device *device) {
    if (!device) {
        return;
    }
    if (device->backend) {
        device->backend->close(device);
    }
    lk_arena arena = device->arena;
    lk_arena_free(&arena);
}

const lk_device_info *lk_device_describe(const lk_device *device) {
    return &device->entry;
}

lk_device_memory lk_device_memory_of(const lk_device *device) {
    lk_device_memory memory = {device->total_memory, device->largest_array, device->tree_size};
    for (size_t i = 0; i < LK_ARRAY_COUNT; i++) {
        memory.used += device->arrays[i].size;
    }
    return memory;
}

bool lk_device_load_world(lk_device *device, const lk_world *world) {
#define COUNT_FIELD(type, name) size_t name;
    const struct {
        LK_WORLD_ARRAYS(COUNT_FIELD)
    } counts = {
        .triangles = world->triangle_count,
        .surfaces = world->triangle_count,
        .shadings = world->triangle_count,
        .paints = world->paint_count,
        .materials = world->material_count,
        .texture_pixels = world->texture_pixel_count,
        .srgb_to_linear = 256,
        .pages = world->atlas_count,
    };
    bool shared = true;
#define SHARE(type, name)                                                                          \
    shared = shared && lk_device_share(device, LK_ARRAY_##name, world->name, counts.name);
    LK_WORLD_ARRAYS(SHARE)
    return shared && device->backend->build_tree(device, world);
}

bool lk_device_share(lk_device *device, lk_array_id array, void *host, size_t count) {
    if (count > SIZE_MAX / ELEMENT_SIZES[array]) {
        return lk_fail(device->context, LK_ERROR_MEMORY, "the array '%s' cannot have %zu elements",
                       ARRAY_NAMES[array], count);
    }
    device->arrays[array] = (lk_array){ARRAY_NAMES[array], host, count * ELEMENT_SIZES[array]};
    return device->backend->update(device, array);
}

bool lk_device_reserve(lk_device *device, lk_array_id array, size_t count) {
    return lk_device_share(device, array, NULL, count);
}

bool lk_device_fetch(lk_device *device, lk_array_id array) {
    return device->backend->fetch(device, array);
}

bool lk_device_run(lk_device *device, lk_kernel_id kernel, const lk_params *params, uint32_t first,
                   uint32_t count) {
    lk_run run = {kernel, params, first, count};
    return (count == 0 || device->backend->run(device, run)) && lk_progress(device->context, 1);
}

double lk_device_longest_launch(const lk_device *device) {
    return device->longest_launch;
}

bool lk_device_cast(lk_device *device, lk_ray *rays, size_t count, lk_hit *hits) {
    lk_span span = device->context->span;
    device->context->span.end = span.start;
    lk_params params = {0};
    bool cast = lk_device_share(device, LK_ARRAY_rays, rays, count) &&
                lk_device_share(device, LK_ARRAY_hits, hits, count) &&
                lk_device_run(device, LK_KERNEL_cast, &params, 0, (uint32_t)count) &&
                lk_device_fetch(device, LK_ARRAY_hits);
    device->context->span = span;
    return cast;
}
