// Embree 3 and 4 under one set of names.
#ifndef LK_DEVICE_CPU_EMBREE_H
#define LK_DEVICE_CPU_EMBREE_H

#if LK_EMBREE_VERSION >= 4

#include <embree4/rtcore.h>

typedef struct RTCRayQueryContext lk_embree_context;
#define lk_embree_start rtcInitRayQueryContext

#define LK_EMBREE_ARGUMENTS(type, shared)                                                          \
    &(struct type) {                                                                               \
        .feature_mask = RTC_FEATURE_FLAG_ALL, .context = (shared)                                  \
    }
#define lk_embree_intersect1(scene, shared, ray)                                                   \
    rtcIntersect1(scene, ray, LK_EMBREE_ARGUMENTS(RTCIntersectArguments, shared))
#define lk_embree_intersect8(valid, scene, shared, rays)                                           \
    rtcIntersect8(valid, scene, rays, LK_EMBREE_ARGUMENTS(RTCIntersectArguments, shared))
#define lk_embree_occluded1(scene, shared, ray)                                                    \
    rtcOccluded1(scene, ray, LK_EMBREE_ARGUMENTS(RTCOccludedArguments, shared))
#define lk_embree_occluded8(valid, scene, shared, rays)                                            \
    rtcOccluded8(valid, scene, rays, LK_EMBREE_ARGUMENTS(RTCOccludedArguments, shared))

#else

#include <embree3/rtcore.h>

typedef struct RTCIntersectContext lk_embree_context;
#define lk_embree_start rtcInitIntersectContext
#define lk_embree_intersect1 rtcIntersect1
#define lk_embree_intersect8 rtcIntersect8
#define lk_embree_occluded1 rtcOccluded1
#define lk_embree_occluded8 rtcOccluded8

#endif

#include <stddef.h>

// A filter gets N rays and hits, with N values in place of each field of RTCRay and RTCHit.
// Embree's own accessors for them are C++.
#define LK_EMBREE_FIELD(type, packet, single, field, n, lane)                                      \
    (((const type *)(packet))[offsetof(struct single, field) / sizeof(type) * (n) + (lane)])

#endif
