// Making rays. The host needs this too, and cannot include trace.h, which only devices define.
#ifndef LK_KERNEL_RAY_H
#define LK_KERNEL_RAY_H

#include "kernel/geometry_types.h"

LK_FUNCTION lk_ray lk_ray_along(lk_vec3 origin, lk_vec3 direction, float end) {
    lk_ray ray = {origin, 0.0f, direction, end};
    return ray;
}

LK_FUNCTION lk_ray lk_ray_between(lk_vec3 from, lk_vec3 to) {
    return lk_ray_along(from, lk_sub(to, from), 1.0f);
}

// The rest of a ray after a hit. It keeps its origin, so it cannot meet that surface again.
LK_FUNCTION lk_ray lk_ray_beyond(lk_ray ray, lk_hit hit) {
    ray.start = hit.t * (1.0f + 1e-5f) + 1e-30f;
    return ray;
}

#endif
