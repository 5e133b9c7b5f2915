// Points on triangles, and where rays may safely leave them.
#ifndef LK_KERNEL_SURFACE_H
#define LK_KERNEL_SURFACE_H

#include "kernel/material.h"

LK_INLINE lk_vec3 lk_position_at(const lk_data *data, uint32_t triangle, float u, float v) {
    LK_GLOBAL const lk_vec3 *corners = data->triangles[triangle].corners;
    return lk_interpolate(corners[0], corners[1], corners[2], u, v);
}

// The triangle's normal, twice its area long.
LK_INLINE lk_vec3 lk_area_vector(const lk_data *data, uint32_t triangle) {
    LK_GLOBAL const lk_vec3 *corners = data->triangles[triangle].corners;
    return lk_cross(lk_sub(corners[1], corners[0]), lk_sub(corners[2], corners[0]));
}

LK_FUNCTION lk_vec3 lk_shading_normal_at(const lk_data *data, uint32_t triangle, float u, float v) {
    LK_GLOBAL const uint32_t *normals = data->shadings[triangle].normals;
    if (normals[0] == normals[1] && normals[0] == normals[2]) {
        return lk_unpack_direction(normals[0]);
    }
    return lk_normalize(lk_interpolate(lk_unpack_direction(normals[0]),
                                       lk_unpack_direction(normals[1]),
                                       lk_unpack_direction(normals[2]), u, v));
}

// Which of two twins a ray hits is down to rounding, but the one that faces it is meant.
LK_FUNCTION lk_hit lk_prefer_front(const lk_data *data, lk_hit hit) {
    if (hit.triangle == LK_NONE || !hit.back || data->shadings[hit.triangle].twin == LK_NONE) {
        return hit;
    }
    lk_hit front = {data->shadings[hit.triangle].twin, hit.t, 0.0f, 0.0f, 0};
    float weights[3] = {1.0f - hit.u - hit.v, hit.u, hit.v};
    LK_GLOBAL const lk_vec3 *corners = data->triangles[front.triangle].corners;
    for (uint32_t i = 0; i < 3; i++) {
        lk_vec3 corner = data->triangles[hit.triangle].corners[i];
        front.u += lk_equal(corner, corners[1]) ? weights[i] : 0.0f;
        front.v += lk_equal(corner, corners[2]) ? weights[i] : 0.0f;
    }
    return front;
}

// Where a point lies in its triangle's atlas, in texels.
LK_FUNCTION lk_vec2 lk_atlas_point_at(const lk_data *data, uint32_t triangle, float u, float v) {
    return lk_interpolate2(data->surfaces[triangle].texels, u, v);
}

#endif
