// The rays that every tracer turns away at once, so that they meet nothing.
#ifndef LK_DEVICE_TRACEABLE_H
#define LK_DEVICE_TRACEABLE_H

#include "kernel/geometry_types.h"

// Embree's behaviour is undefined for not-a-number and for coordinates past about 1.8e18, and a
// direction of no length would meet every box.
LK_FUNCTION bool lk_is_traceable(lk_ray ray) {
    float length = fabsf(ray.direction.x) + fabsf(ray.direction.y) + fabsf(ray.direction.z);
    float distance = fabsf(ray.origin.x) + fabsf(ray.origin.y) + fabsf(ray.origin.z);
    return ray.end > lk_max(ray.start, 1e-37f) && length > 1e-15f && distance + length < 1e18f;
}

#endif
