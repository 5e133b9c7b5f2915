// The CPU as a device: kernels work on host memory in place, and Embree traces their rays.
#include "base/capacity.h"
#include "base/jobs.h"
#include "device/backend.h"
#include "device/cpu/workers.h"

#include <stdio.h>

typedef struct cpu {
    RTCDevice embree;
    lk_tracer tracer;
    const lk_kernel_set *kernels;
    void *reserved[LK_ARRAY_COUNT];
} cpu;

static const lk_kernel_set *fastest_kernels(void) {
#ifdef LK_HAS_AVX2_KERNELS
    if (__builtin_cpu_supports("avx2")) {
        return &lk_avx2_kernels;
    }
#endif
    return &lk_baseline_kernels;
}

static void on_embree_error(void *context, enum RTCError code, const char *message) {
    lk_fail(context, code == RTC_ERROR_OUT_OF_MEMORY ? LK_ERROR_MEMORY : LK_ERROR_DEVICE,
            "Embree failed with error %d: %s", code, message ? message : "no reason given");
}

static void add_geometry(lk_device *device, uint32_t id, const lk_triangle *triangles,
                         uint32_t count) {
    const cpu *c = device->state;
    RTCGeometry geometry = count ? rtcNewGeometry(c->embree, RTC_GEOMETRY_TYPE_TRIANGLE) : NULL;
    if (!geometry) {
        return;
    }
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, triangles, 0,
                               sizeof(lk_vec3), 3 * (size_t)count);
    uint32_t *indices = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0,
                                                RTC_FORMAT_UINT3, 3 * sizeof(uint32_t), count);
    for (uint32_t corner = 0; indices && corner < 3 * count; corner++) {
        indices[corner] = corner;
    }
    if (id == 1) {
        rtcSetGeometryIntersectFilterFunction(geometry, c->kernels->filter_hits);
        rtcSetGeometryOccludedFilterFunction(geometry, c->kernels->filter_blockers);
    }
    rtcCommitGeometry(geometry);
    rtcAttachGeometryByID(c->tracer.scene, geometry, id);
    rtcReleaseGeometry(geometry);
}

static bool build_tree(lk_device *device, const lk_world *world) {
    cpu *c = device->state;
    if (c->tracer.scene) {
        rtcReleaseScene(c->tracer.scene);
    }
    c->tracer = (lk_tracer){rtcNewScene(c->embree), world->opaque_count};
    if (!c->tracer.scene) {
        return false;
    }
    rtcSetSceneFlags(c->tracer.scene, RTC_SCENE_FLAG_ROBUST);
    rtcSetSceneBuildQuality(c->tracer.scene,
                            world->is_brief ? RTC_BUILD_QUALITY_LOW : RTC_BUILD_QUALITY_MEDIUM);
    add_geometry(device, 0, world->triangles, world->opaque_count);
    add_geometry(device, 1, world->triangles + world->opaque_count,
                 lk_traced_count(world) - world->opaque_count);
    if (!lk_failed(device->context)) {
        rtcCommitScene(c->tracer.scene);
    }
    return !lk_failed(device->context);
}

static bool update(lk_device *device, lk_array_id id) {
    cpu *c = device->state;
    const lk_array *array = &device->arrays[id];
    lk_release(&device->arena, c->reserved[id]);
    c->reserved[id] = NULL;
    if (array->host || array->size == 0) {
        return true;
    }
    c->reserved[id] = lk_allocate(device->context, &device->arena, array->size, 1);
    return c->reserved[id] != NULL;
}

static bool fetch(lk_device *device, lk_array_id id) {
    (void)device;
    (void)id;
    return true;
}

static void *memory_of(const lk_device *device, lk_array_id id) {
    const cpu *c = device->state;
    return c->reserved[id] ? c->reserved[id] : device->arrays[id].host;
}

static bool run_kernel(lk_device *device, lk_run run) {
    const cpu *c = device->state;
    lk_data data = {.params = *run.params, .tracer = &c->tracer};
#define POINT_AT_ARRAY(type, name) data.name = memory_of(device, LK_ARRAY_##name);
    LK_ARRAYS(POINT_AT_ARRAY)
    return lk_run_on_cores(device->context, c->kernels->kernels[run.kernel], &data, run.first,
                           run.count);
}

static void close_cpu(lk_device *device) {
    const cpu *c = device->state;
    if (c->tracer.scene) {
        rtcReleaseScene(c->tracer.scene);
    }
    if (c->embree) {
        rtcReleaseDevice(c->embree);
    }
}

static const lk_backend CPU_BACKEND = {close_cpu, build_tree, update, fetch, run_kernel};

lk_device_info lk_cpu_entry(void) {
    return (lk_device_info){.id = "cpu", .name = "CPU with Embree " RTC_VERSION_STRING};
}

bool lk_cpu_open(lk_device *device) {
    cpu *c = LK_NEW(device->context, &device->arena, cpu, 1);
    if (!c) {
        return false;
    }
    device->entry = lk_cpu_entry();
    device->backend = &CPU_BACKEND;
    device->state = c;
    device->total_memory = device->largest_array = (size_t)lk_usable_memory();
    c->kernels = fastest_kernels();

    char configuration[32];
    snprintf(configuration, sizeof configuration, "threads=%d", lk_thread_count(device->context));
    c->embree = rtcNewDevice(configuration);
    if (!c->embree) {
        on_embree_error(device->context, rtcGetDeviceError(NULL), "it could not start");
        return false;
    }
    rtcSetDeviceErrorFunction(c->embree, on_embree_error, device->context);
    // Without them, cut-outs and glass would silently be solid.
    if (!rtcGetDeviceProperty(c->embree, RTC_DEVICE_PROPERTY_FILTER_FUNCTION_SUPPORTED)) {
        return lk_fail(device->context, LK_ERROR_DEVICE, "Embree was built without filters");
    }
    return true;
}
