// Points that light is measured at, and from which rays can leave without crossing anything.
#ifndef LK_KERNEL_POINT_H
#define LK_KERNEL_POINT_H

#include "kernel/random.h"
#include "kernel/surface.h"
#include "kernel/trace.h"

typedef struct lk_point {
    lk_vec3 origin; // `offset` above the surface
    lk_vec3 face;   // the triangle's normal, on the origin's side
    lk_vec3 normal; // the shading normal, likewise
    float offset;
    uint32_t triangle;
    float u, v;
} lk_point;

// Rounding can put a point on an edge behind the next wall, so this keeps it `margin` away from
// the edges, or as far as the triangle allows.
LK_FUNCTION void lk_pull_inside(const lk_data *data, lk_point *point, float twice_area,
                                float margin) {
    LK_GLOBAL const lk_vec3 *corners = data->triangles[point->triangle].corners;
    lk_vec3 sides[3] = {lk_sub(corners[2], corners[1]), lk_sub(corners[2], corners[0]),
                        lk_sub(corners[1], corners[0])};
    lk_vec3 squares =
        lk_vec(lk_dot(sides[0], sides[0]), lk_dot(sides[1], sides[1]), lk_dot(sides[2], sides[2]));
    lk_vec3 weights = lk_vec(1.0f - point->u - point->v, point->u, point->v);
    float nearest = lk_min(weights.x, lk_min(weights.y, weights.z)) * twice_area / margin;
    if (nearest * fabsf(nearest) > lk_largest(squares)) {
        return;
    }
    lk_vec3 edges = lk_vec(sqrtf(squares.x), sqrtf(squares.y), sqrtf(squares.z));
    float perimeter = edges.x + edges.y + edges.z;
    lk_vec3 least = lk_scale(edges, lk_min(margin / twice_area, 1.0f / perimeter));
    lk_vec3 spare = lk_upper(lk_sub(weights, least), lk_splat(0.0f));
    float room = 1.0f - least.x - least.y - least.z;
    float stretch = room / lk_max(spare.x + spare.y + spare.z, 1e-20f);
    float du = least.y + spare.y * stretch - point->u;
    float dv = least.z + spare.z * stretch - point->v;
    // The only room in a sliver is at its wide end, which may lie in quite another light.
    float furthest = 0.1f * data->params.texel_size + 4.0f * margin;
    float distance = lk_length(lk_add_scaled(lk_scale(sides[2], du), sides[1], dv));
    float share = furthest / lk_max(distance, furthest);
    point->u += share * du;
    point->v += share * dv;
}

// The first term bounds the rounding of the triangle's plane; the second clears doubled faces.
LK_FUNCTION float lk_safe_offset(const lk_data *data, lk_vec3 face, lk_vec3 extent) {
    return 1e-6f * lk_dot(lk_abs(face), extent) + 1e-3f * data->params.texel_size;
}

// The largest coordinates of a triangle, on which its rounding errors depend.
LK_FUNCTION lk_vec3 lk_extent_of(const lk_data *data, uint32_t triangle) {
    LK_GLOBAL const lk_vec3 *corners = data->triangles[triangle].corners;
    return lk_upper(lk_abs(corners[0]), lk_upper(lk_abs(corners[1]), lk_abs(corners[2])));
}

LK_FUNCTION lk_point lk_point_on(const lk_data *data, uint32_t triangle, float u, float v) {
    lk_vec3 area = lk_area_vector(data, triangle);
    float twice_area = lk_max(lk_length(area), 1e-20f);
    lk_vec3 extent = lk_extent_of(data, triangle);
    lk_point point = {
        .face = lk_scale(area, 1.0f / twice_area), .triangle = triangle, .u = u, .v = v};
    point.offset = lk_safe_offset(data, point.face, extent);
    lk_pull_inside(data, &point, twice_area, 3.0f * point.offset + 4e-7f * lk_largest(extent));
    point.origin =
        lk_add_scaled(lk_position_at(data, triangle, point.u, point.v), point.face, point.offset);
    point.normal = lk_shading_normal_at(data, triangle, point.u, point.v);
    return point;
}

// The point at a hit, on the side that the ray came from. The ray came through free space, so
// stepping back along it keeps clear of any wall that meets or crosses the surface there.
LK_FUNCTION lk_point lk_point_at_hit(const lk_data *data, lk_ray ray, lk_hit hit) {
    float side = hit.back ? -1.0f : 1.0f;
    lk_point point = {.triangle = hit.triangle, .u = hit.u, .v = hit.v};
    point.face = lk_scale(lk_normalize(lk_area_vector(data, hit.triangle)), side);
    point.normal = lk_scale(lk_shading_normal_at(data, hit.triangle, hit.u, hit.v), side);
    lk_vec3 extent = lk_extent_of(data, hit.triangle);
    point.offset = lk_safe_offset(data, point.face, extent);
    float cosine = fabsf(lk_dot(point.face, ray.direction));
    float step =
        lk_min(point.offset / lk_max(cosine, 0.05f) + 1e-6f * lk_largest(extent), 0.5f * hit.t);
    point.origin =
        lk_add_scaled(lk_position_at(data, hit.triangle, hit.u, hit.v), ray.direction, -step);
    point.origin =
        lk_add_scaled(point.origin, point.face, lk_max(0.5f * point.offset - step * cosine, 0.0f));
    return point;
}

// A shading normal lets directions dip under the triangle. Those are mirrored back above it.
LK_FUNCTION lk_vec3 lk_above_face(lk_vec3 face, lk_vec3 direction) {
    return lk_add_scaled(direction, face, -2.0f * lk_min(lk_dot(face, direction), 0.0f));
}

// Whether light can pass between two surface points: straight, or else over a low arch, since
// the straight way is under the surface where that is convex or bumpy.
LK_FUNCTION bool lk_connected(const lk_data *data, lk_vec3 a, lk_vec3 a_normal, lk_vec3 b,
                              lk_vec3 b_normal) {
    lk_vec3 way = lk_sub(b, a);
    float distance = lk_length(way);
    bool convex = lk_min(lk_dot(a_normal, way), -lk_dot(b_normal, way)) < -0.01f * distance;
    lk_vec3 top = lk_add_scaled(lk_mix(a, b, 0.5f), lk_add(a_normal, b_normal), 0.15f * distance);
    for (uint32_t leg = convex ? 1 : 0; leg < 3; leg++) {
        lk_ray ray = lk_ray_between(leg == 2 ? b : a, leg == 0 ? b : top);
        // The legs overshoot, or they could meet inside a wall that stands exactly halfway.
        ray.end = leg == 0 ? 1.0f : 1.05f;
        bool clear = distance == 0.0f || lk_occluded(data, ray) == LK_CLEAR;
        if (clear ? leg != 1 : leg != 0) {
            return clear;
        }
    }
    return false;
}

#endif
