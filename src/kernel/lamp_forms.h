// How a lamp's light changes with distance and, by its IES profile, with direction.
#ifndef LK_KERNEL_LAMP_FORMS_H
#define LK_KERNEL_LAMP_FORMS_H

#include "kernel/data.h"

// `reach` is the distance over the range.
LK_FUNCTION float lk_gltf_window(float reach) {
    return lk_max(1.0f - lk_square(lk_square(reach)), 0.0f);
}

LK_FUNCTION float lk_window_of(LK_GLOBAL const lk_lamp_form *form, float reach) {
    switch (form->window) {
    case LK_WINDOW_SQUARED:
        return lk_square(lk_gltf_window(reach));
    case LK_WINDOW_EXPONENT:
        return reach < 1.0f ? powf(1.0f - reach * reach, form->exponent) : 0.0f;
    case LK_WINDOW_SMOOTHSTEP:
        return 1.0f - lk_smooth_step(form->fade_start, 1.0f, reach);
    default:
        return lk_gltf_window(reach);
    }
}

// Where an angle lies among a profile's: after the one at `index`, and `share` of the way on.
typedef struct lk_angle_place {
    uint32_t index;
    float share;
    bool inside;
} lk_angle_place;

LK_FUNCTION lk_angle_place lk_place_angle(LK_GLOBAL const float *angles, uint32_t count,
                                          float angle) {
    const float slack = 1e-5f; // for rounding at the poles, and where a turn closes
    uint32_t index = 0;
    for (uint32_t left = count - 1; left > 1; left -= left / 2) {
        index += angles[index + left / 2] <= angle ? left / 2 : 0;
    }
    float step = lk_max(angles[index + 1] - angles[index], 1e-20f);
    lk_angle_place place = {index, lk_clamp((angle - angles[index]) / step, 0.0f, 1.0f),
                            angle >= angles[0] - slack && angle <= angles[count - 1] + slack};
    return place;
}

// The horizontal and the vertical angle of a way in the lamp's frame, whose z is its axis. As in
// EXT_lights_ies, vertical angles rise towards x, and horizontal ones of type C towards y.
LK_FUNCTION lk_vec2 lk_profile_angles(uint32_t shape, lk_vec3 way, float first_horizontal) {
    lk_vec2 angles;
    if (shape == LK_SHAPE_PROFILE_C) {
        float turns = (atan2f(way.y, way.x) - first_horizontal) * (0.5f / LK_PI);
        angles.x = first_horizontal + 2.0f * LK_PI * lk_fraction(turns);
        angles.y = atan2f(sqrtf(way.x * way.x + way.y * way.y), way.z);
    } else if (shape == LK_SHAPE_PROFILE_B) {
        angles.x = asinf(lk_clamp(-way.y, -1.0f, 1.0f));
        angles.y = atan2f(way.x, way.z);
    } else {
        angles.x = atan2f(-way.y, way.z);
        angles.y = asinf(lk_clamp(way.x, -1.0f, 1.0f));
    }
    return angles;
}

// The share of its peak that a lamp sends this way. Beyond the measured angles it is 0.
LK_FUNCTION float lk_profile_share(const lk_data *data, LK_GLOBAL const lk_lamp *lamp,
                                   LK_GLOBAL const lk_lamp_form *form, lk_vec3 direction) {
    LK_GLOBAL const float *verticals = data->profile_numbers + form->profile;
    LK_GLOBAL const float *horizontals = verticals + form->vertical_count;
    lk_vec3 way = lk_vec(lk_dot(direction, form->x_axis), lk_dot(direction, form->y_axis),
                         lk_dot(direction, lamp->axis));
    lk_vec2 angles = lk_profile_angles(form->shape, way, horizontals[0]);
    lk_angle_place plane = lk_place_angle(horizontals, form->horizontal_count, angles.x);
    lk_angle_place row = lk_place_angle(verticals, form->vertical_count, angles.y);
    if (!plane.inside || !row.inside) {
        return 0.0f;
    }
    uint32_t first = form->horizontal_count + plane.index * form->vertical_count + row.index;
    LK_GLOBAL const float *before = horizontals + first;
    LK_GLOBAL const float *after = before + form->vertical_count;
    return (1.0f - plane.share) * (before[0] + row.share * (before[1] - before[0])) +
           plane.share * (after[0] + row.share * (after[1] - after[0]));
}

#endif
