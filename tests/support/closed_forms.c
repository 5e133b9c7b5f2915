#include "support/closed_forms.h"

float lux_from_quad(quad q, lk_vec3 point, lk_vec3 normal) {
    const lk_vec3 corners[4] = {point_on(q, 0, 0), point_on(q, 1, 0), point_on(q, 1, 1),
                                point_on(q, 0, 1)};
    float sum = 0;
    for (int i = 0; i < 4; i++) {
        lk_vec3 from = lk_sub(corners[i], point);
        lk_vec3 to = lk_sub(corners[(i + 1) % 4], point);
        lk_vec3 across = lk_cross(from, to);
        sum += atan2f(lk_length(across), lk_dot(from, to)) * lk_dot(lk_normalize(across), normal);
    }
    return fabsf(sum) / 2;
}

float level_lux_from_quad(quad q, lk_vec3 point) {
    return lux_from_quad(q, point, lk_vec(0, 1, 0));
}

float level_lux_from_lamp(lk_vec3 lamp, lk_vec3 point) {
    lk_vec3 way = lk_sub(lamp, point);
    return lk_normalize(way).y / lk_dot(way, way);
}

float share_of_disc(float offset) {
    float t = lk_clamp(offset, -1, 1);
    return 0.5f + (t * sqrtf(1 - t * t) + asinf(t)) / LK_PI;
}
