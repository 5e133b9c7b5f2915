// An unshadowed sky as engines have it: nine spherical harmonics (Ramamoorthi and Hanrahan 2001).
#ifndef LK_KERNEL_AMBIENT_H
#define LK_KERNEL_AMBIENT_H

#include "kernel/light_types.h"

LK_FUNCTION void lk_ambient_polynomials(lk_vec3 way, float *values) {
    values[0] = 1.0f;
    values[1] = way.y;
    values[2] = way.z;
    values[3] = way.x;
    values[4] = way.x * way.y;
    values[5] = way.y * way.z;
    values[6] = 3.0f * way.z * way.z - 1.0f;
    values[7] = way.x * way.z;
    values[8] = way.x * way.x - way.y * way.y;
}

// Irradiance / π.
LK_FUNCTION lk_vec3 lk_ambient_light(LK_GLOBAL const lk_vec3 *terms, lk_vec3 normal) {
    float polynomials[LK_AMBIENT_TERMS];
    lk_ambient_polynomials(normal, polynomials);
    lk_vec3 light = lk_splat(0.0f);
    for (uint32_t term = 0; term < LK_AMBIENT_TERMS; term++) {
        light = lk_add_scaled(light, terms[term], polynomials[term]);
    }
    return lk_upper(light, lk_splat(0.0f));
}

#endif
