// The kernels, with Embree as their tracer. The build compiles this file once for each
// instruction set, and names the result with LK_KERNEL_SET.
#include "device/cpu/kernel_set.h"

#include "device/traceable.h"
#include "device/trial_kernels.h"
#include "kernel/kernels.h"

#include <float.h>
#include <stdalign.h>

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

// Embree's range includes its ends and ours does not. Each end moves in by a few floats, because
// Embree's distances come from an approximate reciprocal.
static inline struct RTCRay to_embree(lk_ray ray) {
    return (struct RTCRay){
        .org_x = ray.origin.x,
        .org_y = ray.origin.y,
        .org_z = ray.origin.z,
        .tnear = lk_max(ray.start * (1 + 4 * FLT_EPSILON), FLT_MIN),
        .dir_x = ray.direction.x,
        .dir_y = ray.direction.y,
        .dir_z = ray.direction.z,
        .tfar = ray.end * (1 - 4 * FLT_EPSILON),
        .mask = ~0u,
    };
}

static inline lk_hit from_embree(const lk_data *data, lk_ray ray, struct RTCHit hit, float t) {
    if (hit.geomID == RTC_INVALID_GEOMETRY_ID) {
        return (lk_hit){.triangle = LK_NONE, .t = ray.end};
    }
    bool back = lk_dot(lk_vec(hit.Ng_x, hit.Ng_y, hit.Ng_z), ray.direction) > 0;
    return (lk_hit){hit.primID + hit.geomID * data->tracer->opaque_count, t, hit.u, hit.v, back};
}

// Embree marks a blocked ray with an end of minus infinity.
static inline lk_blocking blocking_of(bool traced, float end, bool met_sheer) {
    if (traced && end < 0) {
        return LK_SOLID;
    }
    return met_sheer ? LK_SHEER : LK_CLEAR;
}

LK_FUNCTION lk_hit lk_trace(const lk_data *data, lk_ray ray) {
    struct RTCRayHit found = {.ray = to_embree(ray), .hit.geomID = RTC_INVALID_GEOMETRY_ID};
    if (lk_is_traceable(ray)) {
        query q = start_query(data);
        lk_embree_intersect1(data->tracer->scene, &q.embree, &found);
    }
    return from_embree(data, ray, found.hit, found.ray.tfar);
}

LK_FUNCTION lk_blocking lk_occluded(const lk_data *data, lk_ray ray) {
    query q = start_query(data);
    struct RTCRay shadow = to_embree(ray);
    bool traced = lk_is_traceable(ray);
    if (traced) {
        lk_embree_occluded1(data->tracer->scene, &q.embree, &shadow);
    }
    return blocking_of(traced, shadow.tfar, q.met_sheer[0]);
}

// Packets beat single rays even for diffuse directions, since Embree splits them as they diverge.
// Returns whether any lane is on.
static inline bool fill_packet(const lk_rays *restrict rays, struct RTCRay8 *restrict packet,
                               int *restrict valid) {
    _Static_assert(LK_LANES == 8, "the size of Embree's packets");
    int any = 0;
    LK_FOR_LANES (lane) {
        struct RTCRay ray = to_embree(lk_get_lane(rays, lane));
        packet->org_x[lane] = ray.org_x;
        packet->org_y[lane] = ray.org_y;
        packet->org_z[lane] = ray.org_z;
        packet->tnear[lane] = ray.tnear;
        packet->dir_x[lane] = ray.dir_x;
        packet->dir_y[lane] = ray.dir_y;
        packet->dir_z[lane] = ray.dir_z;
        packet->time[lane] = 0;
        packet->tfar[lane] = ray.tfar;
        packet->mask[lane] = ray.mask;
        packet->id[lane] = lane;
        packet->flags[lane] = 0;
        valid[lane] = -(int)lk_is_traceable(lk_get_lane(rays, lane));
        any |= valid[lane];
    }
    return any;
}

LK_FUNCTION void lk_trace_lanes(const lk_data *data, const lk_rays *rays, lk_hit *hits) {
    struct RTCRayHit8 packet;
    struct RTCHit8 *found = &packet.hit;
    LK_FOR_LANES (lane) {
        found->Ng_x[lane] = found->Ng_y[lane] = found->Ng_z[lane] = 0;
        found->u[lane] = found->v[lane] = 0;
        found->geomID[lane] = found->primID[lane] = RTC_INVALID_GEOMETRY_ID;
    }
    alignas(32) int valid[LK_LANES];
    if (fill_packet(rays, &packet.ray, valid)) {
        query q = start_query(data);
        lk_embree_intersect8(valid, data->tracer->scene, &q.embree, &packet);
    }
    LK_FOR_LANES (lane) {
        struct RTCHit hit = {.Ng_x = found->Ng_x[lane],
                             .Ng_y = found->Ng_y[lane],
                             .Ng_z = found->Ng_z[lane],
                             .u = found->u[lane],
                             .v = found->v[lane],
                             .primID = found->primID[lane],
                             .geomID = found->geomID[lane]};
        hits[lane] = from_embree(data, lk_get_lane(rays, lane), hit, packet.ray.tfar[lane]);
    }
}

LK_FUNCTION void lk_occluded_lanes(const lk_data *data, const lk_rays *rays,
                                   lk_blocking *blocking) {
    query q = start_query(data);
    struct RTCRay8 packet;
    alignas(32) int valid[LK_LANES];
    if (fill_packet(rays, &packet, valid)) {
        lk_embree_occluded8(valid, data->tracer->scene, &q.embree, &packet);
    }
    LK_FOR_LANES (lane) {
        blocking[lane] = blocking_of(valid[lane], packet.tfar[lane], q.met_sheer[lane]);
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
