// The equirectangular map between directions and a sky image, whose top row is +Y.
#ifndef LK_KERNEL_PANORAMA_H
#define LK_KERNEL_PANORAMA_H

#include "kernel/vector.h"

// Both coordinates are from 0 to 1. The direction has unit length.
LK_FUNCTION lk_vec2 lk_panorama_point(lk_vec3 direction) {
    lk_vec2 point = {0.5f + atan2f(direction.z, direction.x) * (0.5f / LK_PI),
                     acosf(lk_clamp(direction.y, -1.0f, 1.0f)) * (1.0f / LK_PI)};
    return point;
}

LK_FUNCTION lk_vec3 lk_panorama_direction(float u, float v) {
    float azimuth = (u - 0.5f) * 2.0f * LK_PI;
    float ring = sinf(v * LK_PI);
    return lk_vec(ring * cosf(azimuth), cosf(v * LK_PI), ring * sinf(azimuth));
}

#endif
