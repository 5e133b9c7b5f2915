// Three floats, as a point, a direction or a colour. OpenCL's own float3 is padded, so it cannot
// be shared with the host.
#ifndef LK_KERNEL_VECTOR_H
#define LK_KERNEL_VECTOR_H

#include "kernel/dialect.h"

#define LK_PI 3.14159265358979f
#define LK_FAR 1e30f

typedef struct lk_vec3 {
    float x, y, z;
} lk_vec3;

LK_FUNCTION float lk_min(float a, float b) {
    return a < b ? a : b;
}

LK_FUNCTION float lk_max(float a, float b) {
    return a > b ? a : b;
}

// Not-a-number becomes `low`.
LK_FUNCTION float lk_clamp(float value, float low, float high) {
    return lk_min(lk_max(value, low), high);
}

// From 0 at `start` to 1 at `end`, with no kink at either.
LK_FUNCTION float lk_smooth_step(float start, float end, float value) {
    float rise = lk_clamp((value - start) / (end - start), 0.0f, 1.0f);
    return rise * rise * (3.0f - 2.0f * rise);
}

LK_FUNCTION float lk_fraction(float value) {
    return value - floorf(value);
}

// The place of the lowest bit that is set. One must be.
LK_FUNCTION uint32_t lk_lowest_set_bit(uint32_t bits) {
    return 31 - (uint32_t)lk_leading_zeros(bits & -bits);
}

LK_FUNCTION float lk_square(float value) {
    return value * value;
}

LK_FUNCTION lk_vec3 lk_vec(float x, float y, float z) {
    lk_vec3 v = {x, y, z};
    return v;
}

LK_FUNCTION lk_vec3 lk_splat(float value) {
    return lk_vec(value, value, value);
}

LK_FUNCTION lk_vec3 lk_add(lk_vec3 a, lk_vec3 b) {
    return lk_vec(a.x + b.x, a.y + b.y, a.z + b.z);
}

LK_FUNCTION lk_vec3 lk_sub(lk_vec3 a, lk_vec3 b) {
    return lk_vec(a.x - b.x, a.y - b.y, a.z - b.z);
}

LK_FUNCTION lk_vec3 lk_mul(lk_vec3 a, lk_vec3 b) {
    return lk_vec(a.x * b.x, a.y * b.y, a.z * b.z);
}

LK_FUNCTION lk_vec3 lk_scale(lk_vec3 v, float factor) {
    return lk_vec(v.x * factor, v.y * factor, v.z * factor);
}

LK_FUNCTION lk_vec3 lk_add_scaled(lk_vec3 a, lk_vec3 b, float factor) {
    return lk_add(a, lk_scale(b, factor));
}

LK_FUNCTION lk_vec3 lk_mix(lk_vec3 a, lk_vec3 b, float share_of_b) {
    return lk_add_scaled(a, lk_sub(b, a), share_of_b);
}

LK_FUNCTION lk_vec3 lk_lower(lk_vec3 a, lk_vec3 b) {
    return lk_vec(lk_min(a.x, b.x), lk_min(a.y, b.y), lk_min(a.z, b.z));
}

LK_FUNCTION lk_vec3 lk_upper(lk_vec3 a, lk_vec3 b) {
    return lk_vec(lk_max(a.x, b.x), lk_max(a.y, b.y), lk_max(a.z, b.z));
}

LK_FUNCTION bool lk_equal(lk_vec3 a, lk_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

LK_FUNCTION lk_vec3 lk_abs(lk_vec3 v) {
    return lk_vec(fabsf(v.x), fabsf(v.y), fabsf(v.z));
}

LK_FUNCTION float lk_largest(lk_vec3 v) {
    return lk_max(v.x, lk_max(v.y, v.z));
}

// The mean of the channels. Unlike luminance it does not slight blue light.
LK_FUNCTION float lk_brightness(lk_vec3 color) {
    return (color.x + color.y + color.z) * (1.0f / 3.0f);
}

LK_FUNCTION float lk_dot(lk_vec3 a, lk_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

LK_FUNCTION lk_vec3 lk_cross(lk_vec3 a, lk_vec3 b) {
    return lk_vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

LK_FUNCTION float lk_length(lk_vec3 v) {
    return sqrtf(lk_dot(v, v));
}

// Zero stays zero.
LK_FUNCTION lk_vec3 lk_normalize(lk_vec3 v) {
    return lk_scale(v, 1.0f / sqrtf(lk_max(lk_dot(v, v), 1e-37f)));
}

// The value between three corners at barycentric (u, v): u weighs `b` and v weighs `c`.
LK_FUNCTION lk_vec3 lk_interpolate(lk_vec3 a, lk_vec3 b, lk_vec3 c, float u, float v) {
    return lk_add_scaled(lk_add_scaled(a, lk_sub(b, a), u), lk_sub(c, a), v);
}

typedef struct lk_frame {
    lk_vec3 tangent, bitangent, normal;
} lk_frame;

// After Duff et al. 2017.
LK_INLINE lk_frame lk_frame_around(lk_vec3 n) {
    float side = copysignf(1.0f, n.z);
    float a = -1.0f / (side + n.z);
    float b = n.x * n.y * a;
    lk_frame frame = {lk_vec(1.0f + side * n.x * n.x * a, side * b, -side * n.x),
                      lk_vec(b, side + n.y * n.y * a, -n.y), n};
    return frame;
}

LK_FUNCTION lk_vec3 lk_from_frame(lk_frame frame, float x, float y, float z) {
    return lk_add_scaled(lk_add_scaled(lk_scale(frame.tangent, x), frame.bitangent, y),
                         frame.normal, z);
}

typedef struct lk_vec2 {
    float x, y;
} lk_vec2;

// The octahedral map from directions to the square from -1 to 1, with +Y in the middle.
LK_FUNCTION lk_vec2 lk_to_octahedron(lk_vec3 direction) {
    lk_vec3 size = lk_abs(direction);
    lk_vec3 p = lk_scale(direction, 1.0f / lk_max(size.x + size.y + size.z, 1e-30f));
    float fold = lk_max(-p.y, 0.0f);
    lk_vec2 point = {p.x + copysignf(fold, p.x), p.z + copysignf(fold, p.z)};
    return point;
}

LK_FUNCTION lk_vec3 lk_from_octahedron(float x, float z) {
    float y = 1.0f - fabsf(x) - fabsf(z);
    float fold = lk_max(-y, 0.0f);
    return lk_normalize(lk_vec(x - copysignf(fold, x), y, z - copysignf(fold, z)));
}

// A direction in 32 bits. The axes are exact.
LK_FUNCTION uint32_t lk_pack_direction(lk_vec3 direction) {
    lk_vec2 point = lk_to_octahedron(direction);
    uint32_t x = (uint32_t)(point.x * 32767.0f + 32767.5f);
    uint32_t y = (uint32_t)(point.y * 32767.0f + 32767.5f);
    return x | y << 16;
}

LK_FUNCTION lk_vec3 lk_unpack_direction(uint32_t packed) {
    return lk_from_octahedron(((float)(packed & 0xffffu) - 32767.0f) * (1.0f / 32767.0f),
                              ((float)(packed >> 16) - 32767.0f) * (1.0f / 32767.0f));
}

#endif
