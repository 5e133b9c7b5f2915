// Rectangles and discs. Their unshadowed light is exact (Lambert 1760), so only shadows have noise.
// A shadow ray goes to each part of the lamp about as often as that part gives light: by slices of
// equal angle, then by steps of equal solid angle along a slice, each weighed by its cosine.
#ifndef LK_KERNEL_AREA_LAMPS_H
#define LK_KERNEL_AREA_LAMPS_H

#include "kernel/point.h"

enum {
    LK_DISC_CORNERS = 16,
    LK_PANEL_SLICES = 16,
    LK_SLICE_STEPS = 8,
};

// The corners of that polygon lie this far out when it has the area of a unit disc.
#define LK_DISC_CORNER_RADIUS 1.0130016f

// A lamp as one point sees it: the point is the origin, and the lamp lies across the z axis.
typedef struct lk_panel {
    lk_vec3 centre;
    lk_vec3 normal; // the point's
    lk_vec2 half_size;
    bool is_disc;
} lk_panel;

typedef struct lk_interval {
    float low, high;
} lk_interval;

LK_FUNCTION lk_panel lk_panel_from(LK_GLOBAL const lk_lamp *lamp,
                                   LK_GLOBAL const lk_lamp_form *form, const lk_point *point) {
    lk_vec3 way = lk_sub(lamp->position, point->origin);
    lk_vec3 normal = point->normal;
    lk_panel panel = {
        {lk_dot(way, form->x_axis), lk_dot(way, form->y_axis), -lk_dot(way, lamp->axis)},
        {lk_dot(normal, form->x_axis), lk_dot(normal, form->y_axis), -lk_dot(normal, lamp->axis)},
        form->half_size,
        form->shape == LK_SHAPE_DISC};
    return panel;
}

LK_FUNCTION lk_vec3 lk_panel_corner(const lk_panel *panel, uint32_t index) {
    lk_vec2 unit = {(index + 1) & 2 ? 1.0f : -1.0f, index & 2 ? 1.0f : -1.0f};
    if (panel->is_disc) {
        unit = lk_circle_point(((float)index + 0.5f) / LK_DISC_CORNERS);
        unit.x *= LK_DISC_CORNER_RADIUS;
        unit.y *= LK_DISC_CORNER_RADIUS;
    }
    return lk_add(panel->centre,
                  lk_vec(unit.x * panel->half_size.x, unit.y * panel->half_size.y, 0.0f));
}

// The cross product takes the edge itself, which keeps a small, far lamp precise.
LK_FUNCTION float lk_edge_term(lk_vec3 normal, lk_vec3 from, lk_vec3 to) {
    lk_vec3 across = lk_cross(from, lk_sub(to, from));
    float length = lk_length(across);
    return atan2f(length, lk_dot(from, to)) * lk_dot(across, normal) / lk_max(length, 1e-30f);
}

// For a luminance of 1, from the part of the lamp that is above the point's horizon.
LK_FUNCTION float lk_panel_irradiance(const lk_panel *panel) {
    uint32_t count = panel->is_disc ? LK_DISC_CORNERS : 4;
    lk_vec3 normal = panel->normal;
    lk_vec3 from = lk_panel_corner(panel, count - 1);
    lk_vec3 sets = from;
    lk_vec3 rises = from;
    float sum = 0.0f;
    for (uint32_t i = 0; i < count; i++) {
        lk_vec3 to = lk_panel_corner(panel, i);
        float start = lk_dot(normal, from);
        float end = lk_dot(normal, to);
        if (start > 0.0f && end <= 0.0f) {
            sets = lk_mix(from, to, start / (start - end));
        } else if (start <= 0.0f && end > 0.0f) {
            rises = lk_mix(from, to, start / (start - end));
        }
        if (start > 0.0f || end > 0.0f) {
            sum += lk_edge_term(normal, start > 0.0f ? from : rises, end > 0.0f ? to : sets);
        }
        from = to;
    }
    return 0.5f * fabsf(lk_equal(sets, rises) ? sum : sum + lk_edge_term(normal, sets, rises));
}

// The part of `middle` ± `half_length` where `slope` × it + `height` is above 0.
LK_INLINE lk_interval lk_above_horizon(float middle, float half_length, float slope, float height) {
    lk_interval whole = {middle - half_length, middle + half_length};
    float cut =
        lk_clamp(-height / copysignf(lk_max(fabsf(slope), 1e-20f), slope), whole.low, whole.high);
    bool rises = copysignf(1.0f, slope) > 0.0f;
    lk_interval part = {rises ? cut : whole.low, rises ? whole.high : cut};
    return part;
}

// The lamp's chord at one x. Its ends are the sines of their angles from the plane y = 0, in which
// solid angle is even.
typedef struct lk_slice {
    float x;
    float distance; // of its line
    lk_interval ys, sines;
    float facing; // the point's cosine at a sine of 0
} lk_slice;

LK_INLINE lk_slice lk_slice_at(const lk_panel *panel, lk_interval xs, float angle) {
    lk_vec3 centre = panel->centre;
    lk_vec2 way = lk_circle_point(0.5f + angle * (0.5f / LK_PI));
    lk_slice slice;
    slice.x = lk_clamp(centre.z * way.y / lk_max(way.x, 1e-10f), xs.low, xs.high);
    float squared = slice.x * slice.x + centre.z * centre.z;
    float chord =
        sqrtf(lk_max(lk_square(panel->half_size.x) - lk_square(slice.x - centre.x), 0.0f));
    float height = panel->normal.x * slice.x + panel->normal.z * centre.z;
    slice.distance = sqrtf(squared);
    slice.ys = lk_above_horizon(centre.y, panel->is_disc ? chord : panel->half_size.y,
                                panel->normal.y, height);
    slice.sines.low = slice.ys.low / sqrtf(squared + lk_square(slice.ys.low));
    slice.sines.high = slice.ys.high / sqrtf(squared + lk_square(slice.ys.high));
    slice.facing = height / slice.distance;
    return slice;
}

LK_INLINE float lk_part_way(lk_interval interval, float share) {
    return interval.low + share * (interval.high - interval.low);
}

LK_INLINE float lk_cosine_in_slice(const lk_panel *panel, lk_slice slice, float share) {
    float sine = lk_part_way(slice.sines, share);
    float level = sqrtf(lk_max(1.0f - sine * sine, 0.0f));
    return lk_max(slice.facing * level + panel->normal.y * sine, 0.0f);
}

// Moves a number from 0 to 1 so that it falls into each step as often as that step's weight says.
LK_INLINE float lk_warp_by_steps(const float *weights, uint32_t count, float random) {
    float sum = 0.0f;
    for (uint32_t step = 0; step < count; step++) {
        sum += weights[step];
    }
    float left = random * sum;
    float passed = 0.0f;
    for (uint32_t step = 0; step < count; step++) {
        passed += lk_clamp(left / lk_max(weights[step], 1e-30f), 0.0f, 1.0f);
        left -= weights[step];
    }
    return sum > 0.0f ? passed / (float)count : random;
}

LK_FUNCTION lk_vec2 lk_point_on_panel(const lk_panel *panel, lk_vec2 random) {
    lk_vec3 centre = panel->centre;
    lk_vec3 normal = panel->normal;
    float highest =
        normal.y * centre.y + fabsf(normal.y) * panel->half_size.y + normal.z * centre.z;
    lk_interval xs = lk_above_horizon(centre.x, panel->half_size.x, normal.x, highest);
    lk_interval angles = {atan2f(xs.low, centre.z), atan2f(xs.high, centre.z)};
    float weights[LK_PANEL_SLICES];
    for (uint32_t step = 0; step < LK_PANEL_SLICES; step++) {
        lk_slice slice =
            lk_slice_at(panel, xs, lk_part_way(angles, ((float)step + 0.5f) / LK_PANEL_SLICES));
        // Gauss's rule of two points.
        weights[step] =
            lk_max(slice.sines.high - slice.sines.low, 0.0f) *
            (lk_cosine_in_slice(panel, slice, 0.2113f) + lk_cosine_in_slice(panel, slice, 0.7887f));
    }
    lk_slice slice = lk_slice_at(
        panel, xs, lk_part_way(angles, lk_warp_by_steps(weights, LK_PANEL_SLICES, random.x)));
    for (uint32_t step = 0; step < LK_SLICE_STEPS; step++) {
        weights[step] = lk_cosine_in_slice(panel, slice, ((float)step + 0.5f) / LK_SLICE_STEPS);
    }
    float sine = lk_part_way(slice.sines, lk_warp_by_steps(weights, LK_SLICE_STEPS, random.y));
    float y = slice.distance * sine / sqrtf(lk_max(1.0f - sine * sine, 1e-14f));
    lk_vec2 at = {slice.x, lk_clamp(y, slice.ys.low, slice.ys.high)};
    return at;
}

#endif
