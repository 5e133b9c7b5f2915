// Points in double precision, which thin triangles far from a chart's origin need.
#ifndef LK_ATLAS_POINTS_H
#define LK_ATLAS_POINTS_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct lk_xy {
    double x, y;
} lk_xy;

typedef struct lk_xyz {
    double x, y, z;
} lk_xyz;

typedef struct lk_interval {
    double low, high;
} lk_interval;

#define LK_EMPTY_INTERVAL ((lk_interval){INFINITY, -INFINITY})

// Unlike fmin and fmax, these compile to one instruction.
static inline double lk_lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double lk_greater(double a, double b) {
    return a > b ? a : b;
}

// Faster than floor, which is a library call on processors without SSE4.
static inline int64_t lk_floor(double value) {
    int64_t whole = (int64_t)value;
    return whole - (value < (double)whole);
}

static inline void lk_include(lk_interval *interval, double value) {
    interval->low = lk_lesser(interval->low, value);
    interval->high = lk_greater(interval->high, value);
}

static inline lk_xy lk_xy_sub(lk_xy a, lk_xy b) {
    return (lk_xy){a.x - b.x, a.y - b.y};
}

static inline lk_xy lk_xy_add_scaled(lk_xy a, lk_xy b, double factor) {
    return (lk_xy){a.x + b.x * factor, a.y + b.y * factor};
}

static inline lk_xy lk_xy_scale(lk_xy v, double factor) {
    return (lk_xy){v.x * factor, v.y * factor};
}

static inline lk_xy lk_xy_mix(lk_xy a, lk_xy b, double share_of_b) {
    return lk_xy_add_scaled(a, lk_xy_sub(b, a), share_of_b);
}

static inline double lk_xy_dot(lk_xy a, lk_xy b) {
    return a.x * b.x + a.y * b.y;
}

// Positive if `b` points to the left of `a`.
static inline double lk_xy_cross(lk_xy a, lk_xy b) {
    return a.x * b.y - a.y * b.x;
}

static inline double lk_xy_distance(lk_xy a, lk_xy b) {
    lk_xy step = lk_xy_sub(a, b);
    return sqrt(lk_xy_dot(step, step));
}

static inline bool lk_xy_equal(lk_xy a, lk_xy b) {
    return a.x == b.x && a.y == b.y;
}

static inline lk_xy lk_xy_of(const float v[2]) {
    return (lk_xy){v[0], v[1]};
}

// Positive for a counter-clockwise triangle.
static inline double lk_xy_area(lk_xy a, lk_xy b, lk_xy c) {
    return lk_xy_cross(lk_xy_sub(b, a), lk_xy_sub(c, a)) / 2;
}

// Widens `xs` by the part of a segment that lies between two heights.
static inline void lk_include_segment(lk_interval *xs, lk_xy a, lk_xy b, lk_interval ys) {
    lk_xy low = a.y < b.y ? a : b;
    lk_xy high = a.y < b.y ? b : a;
    if (high.y < ys.low || low.y > ys.high) {
        return;
    }
    lk_xy step = lk_xy_sub(high, low);
    lk_include(xs, low.y >= ys.low ? low.x : low.x + step.x * (ys.low - low.y) / step.y);
    lk_include(xs, high.y <= ys.high ? high.x : low.x + step.x * (ys.high - low.y) / step.y);
}

static inline lk_xyz lk_xyz_of(const float v[3]) {
    return (lk_xyz){v[0], v[1], v[2]};
}

static inline lk_xyz lk_xyz_sub(lk_xyz a, lk_xyz b) {
    return (lk_xyz){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline lk_xyz lk_xyz_add_scaled(lk_xyz a, lk_xyz b, double factor) {
    return (lk_xyz){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

static inline lk_xyz lk_xyz_scale(lk_xyz v, double factor) {
    return (lk_xyz){v.x * factor, v.y * factor, v.z * factor};
}

static inline double lk_xyz_dot(lk_xyz a, lk_xyz b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline lk_xyz lk_xyz_cross(lk_xyz a, lk_xyz b) {
    return (lk_xyz){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double lk_xyz_length(lk_xyz v) {
    return sqrt(lk_xyz_dot(v, v));
}

static inline double lk_xyz_distance(lk_xyz a, lk_xyz b) {
    return lk_xyz_length(lk_xyz_sub(a, b));
}

// Zero stays zero.
static inline lk_xyz lk_xyz_unit(lk_xyz v) {
    double length = lk_xyz_length(v);
    return length > 0 ? lk_xyz_scale(v, 1 / length) : v;
}

// A linear map, as the images of the three axes.
typedef struct lk_axes {
    lk_xyz x, y, z;
} lk_axes;

static inline lk_xyz lk_axes_apply(const lk_axes *axes, lk_xyz v) {
    return lk_xyz_add_scaled(lk_xyz_add_scaled(lk_xyz_scale(axes->x, v.x), axes->y, v.y), axes->z,
                             v.z);
}

static inline lk_axes lk_axes_scale(const lk_axes *axes, double factor) {
    return (lk_axes){lk_xyz_scale(axes->x, factor), lk_xyz_scale(axes->y, factor),
                     lk_xyz_scale(axes->z, factor)};
}

// The map that carries the cross product of two edges.
static inline lk_axes lk_axes_for_normals(const lk_axes *axes) {
    return (lk_axes){lk_xyz_cross(axes->y, axes->z), lk_xyz_cross(axes->z, axes->x),
                     lk_xyz_cross(axes->x, axes->y)};
}

#endif
