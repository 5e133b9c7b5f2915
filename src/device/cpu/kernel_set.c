// The kernels, with Embree as their tracer. The build compiles this file once for each
// instruction set, and names the result with LK_KERNEL_SET.
#include "device/cpu/kernel_set.h"

#include "device/traceable.h"
#include "device/trial_kernels.h"
#include "kernel/kernels.h"

#include <float.h>

#ifndef LK_KERNEL_SET
#define LK_KERNEL_SET lk_baseline_kernels
#endif

// What Embree hands back to the filters.
typedef struct query {
    lk_embree_context embree;
    const lk_data *data;
    bool met_sheer[LK_LANES]; // by ray id
} query;

static query start_query(const lk_data *data) {
    query q = {.data = data};
    lk_embree_start(&q.embree);
    return q;
}

static lk_blocking blocking_of_candidate(const struct RTCFilterFunctionNArguments *call,
                                         uint32_t lane) {
    const lk_data *data = ((const query *)call->context)->data;
    uint32_t number = LK_EMBREE_FIELD(uint32_t, call->hit, RTCHit, primID, call->N, lane);
    float u = LK_EMBREE_FIELD(float, call->hit, RTCHit, u, call->N, lane);
    float v = LK_EMBREE_FIELD(float, call->hit, RTCHit, v, call->N, lane);
    return lk_blocking_at(data, data->tracer->opaque_count + number, u, v);
}

static void filter_hits(const struct RTCFilterFunctionNArguments *call) {
    for (uint32_t lane = 0; lane < call->N; lane++) {
        if (call->valid[lane] && blocking_of_candidate(call, lane) == LK_CLEAR) {
            call->valid[lane] = 0;
        }
    }
}

static void filter_blockers(const struct RTCFilterFunctionNArguments *call) {
    for (uint32_t lane = 0; lane < call->N; lane++) {
        if (!call->valid[lane]) {
            continue;
        }
        lk_blocking blocking = blocking_of_candidate(call, lane);
        if (blocking == LK_SHEER) {
            uint32_t id = LK_EMBREE_FIELD(uint32_t, call->ray, RTCRay, id, call->N, lane);
            ((query *)call->context)->met_sheer[id] = true;
        }
        if (blocking != LK_SOLID) {
            call->valid[lane] = 0;
        }
    }
}

// Embree's range includes its ends and ours does not, so each moves in by one float.
static inline struct RTCRay to_embree(lk_ray ray) {
    return (struct RTCRay){
        .org_x = ray.origin.x,
        .org_y = ray.origin.y,
        .org_z = ray.origin.z,
        .tnear = lk_bits_float(lk_float_bits(lk_max(ray.start, FLT_MIN)) + 1),
        .dir_x = ray.direction.x,
        .dir_y = ray.direction.y,
        .dir_z = ray.direction.z,
        .tfar = lk_bits_float(lk_float_bits(ray.end) - 1),
        .mask = ~0u,
    };
}

LK_FUNCTION lk_hit lk_trace(const lk_data *data, lk_ray ray) {
    const lk_hit miss = {.triangle = LK_NONE, .t = ray.end};
    if (!lk_is_traceable(ray)) {
        return miss;
    }
    query q = start_query(data);
    struct RTCRayHit found = {.ray = to_embree(ray), .hit.geomID = RTC_INVALID_GEOMETRY_ID};
    lk_embree_intersect1(data->tracer->scene, &q.embree, &found);
    if (found.hit.geomID == RTC_INVALID_GEOMETRY_ID) {
        return miss;
    }
    lk_vec3 normal = lk_vec(found.hit.Ng_x, found.hit.Ng_y, found.hit.Ng_z);
    return (lk_hit){found.hit.primID + found.hit.geomID * data->tracer->opaque_count,
                    found.ray.tfar, found.hit.u, found.hit.v, lk_dot(normal, ray.direction) > 0};
}

LK_FUNCTION lk_blocking lk_occluded(const lk_data *data, lk_ray ray) {
    if (!lk_is_traceable(ray)) {
        return LK_CLEAR;
    }
    query q = start_query(data);
    struct RTCRay shadow = to_embree(ray);
    lk_embree_occluded1(data->tracer->scene, &q.embree, &shadow);
    if (shadow.tfar < 0) {
        return LK_SOLID;
    }
    return q.met_sheer[0] ? LK_SHEER : LK_CLEAR;
}

LK_FUNCTION void lk_trace_lanes(const lk_data *data, const lk_rays *rays, lk_hit *hits) {
    LK_FOR_LANES (lane) {
        hits[lane] = lk_trace(data, lk_get_lane(rays, lane));
    }
}

LK_FUNCTION void lk_occluded_lanes(const lk_data *data, const lk_rays *rays,
                                   lk_blocking *blocking) {
    LK_FOR_LANES (lane) {
        blocking[lane] = lk_occluded(data, lk_get_lane(rays, lane));
    }
}

#define DEFINE_RUNNER(name)                                                                        \
    static void run_##name(const lk_data *data, uint32_t first, uint32_t count) {                  \
        for (uint32_t i = 0; i < count; i++) {                                                     \
            lk_kernel_##name(data, first + i);                                                     \
        }                                                                                          \
    }
LK_DEVICE_KERNELS(DEFINE_RUNNER)

#define RUNNER(name) run_##name,
const lk_kernel_set LK_KERNEL_SET = {{LK_DEVICE_KERNELS(RUNNER)}, filter_hits, filter_blockers};
