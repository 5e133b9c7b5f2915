// Random numbers that depend only on what is sampled, never on the thread or the order of work.
// Sobol points with hashed Owen scrambling, after Burley 2020 and Vegdahl 2021.
#ifndef LK_KERNEL_RANDOM_H
#define LK_KERNEL_RANDOM_H

#include "kernel/vector.h"

#define LK_BELOW_ONE 0.99999994f

LK_INLINE uint32_t lk_hash(uint32_t x) {
    x = (x ^ x >> 16) * 0x7feb352du;
    x = (x ^ x >> 15) * 0x846ca68bu;
    return x ^ x >> 16;
}

LK_FUNCTION uint32_t lk_hash_pair(uint32_t a, uint32_t b) {
    return lk_hash(lk_hash(a + 0x9e3779b9u) + b);
}

LK_FUNCTION float lk_unit_float(uint32_t bits) {
    return (float)(int32_t)(bits >> 8) * (1.0f / 16777216.0f);
}

LK_FUNCTION float lk_next_random(uint32_t *state) {
    *state += 0x9e3779b9u;
    return lk_unit_float(lk_hash(*state));
}

LK_FUNCTION lk_vec2 lk_next_random2(uint32_t *state) {
    lk_vec2 pair;
    pair.x = lk_next_random(state);
    pair.y = lk_next_random(state);
    return pair;
}

LK_INLINE uint32_t lk_reverse_bits(uint32_t x) {
    x = (x & 0x55555555u) << 1 | (x >> 1 & 0x55555555u);
    x = (x & 0x33333333u) << 2 | (x >> 2 & 0x33333333u);
    x = (x & 0x0f0f0f0fu) << 4 | (x >> 4 & 0x0f0f0f0fu);
    x = (x & 0x00ff00ffu) << 8 | (x >> 8 & 0x00ff00ffu);
    return x << 16 | x >> 16;
}

// Flips each bit by a hash of the bits below it.
LK_FUNCTION uint32_t lk_scramble(uint32_t x, uint32_t seed) {
    x ^= x * 0x3d20adeau;
    x = (x + seed) * (seed >> 16 | 1u);
    x ^= x * 0x05526c56u;
    return x ^ x * 0x53a22864u;
}

// Any aligned run of 2^k indices is evenly spread over the unit square.
LK_INLINE lk_vec2 lk_sobol(uint32_t index, uint32_t seed) {
    uint32_t x = lk_reverse_bits(lk_scramble(lk_reverse_bits(index), seed));
    // The second dimension's matrix is Pascal's triangle modulo 2.
    uint32_t y = x ^ (x >> 1 & 0x55555555u);
    y ^= y >> 2 & 0x33333333u;
    y ^= y >> 4 & 0x0f0f0f0fu;
    y ^= y >> 8 & 0x00ff00ffu;
    y ^= y >> 16;
    lk_vec2 point = {lk_unit_float(lk_reverse_bits(lk_scramble(x, lk_hash(seed + 1u)))),
                     lk_unit_float(lk_reverse_bits(lk_scramble(y, lk_hash(seed + 2u))))};
    return point;
}

// A point on the unit circle. The series has no branches, so loops around it vectorise.
LK_INLINE lk_vec2 lk_circle_point(float turns) {
    float half_angle = (turns - 0.5f) * LK_PI;
    float squared = half_angle * half_angle;
    float sine = 1.0f - squared * (1.0f / 72.0f);
    sine = 1.0f - squared * (1.0f / 42.0f) * sine;
    sine = 1.0f - squared * (1.0f / 20.0f) * sine;
    sine = half_angle * (1.0f - squared * (1.0f / 6.0f) * sine);
    float cosine = 1.0f - squared * (1.0f / 90.0f);
    cosine = 1.0f - squared * (1.0f / 56.0f) * cosine;
    cosine = 1.0f - squared * (1.0f / 30.0f) * cosine;
    cosine = 1.0f - squared * (1.0f / 12.0f) * cosine;
    cosine = 1.0f - squared * 0.5f * cosine;
    lk_vec2 point = {cosine * cosine - sine * sine, 2.0f * sine * cosine};
    return point;
}

// Directions around the frame's normal, as dense as their cosine.
LK_INLINE lk_vec3 lk_cosine_direction(lk_frame frame, lk_vec2 random) {
    lk_vec2 circle = lk_circle_point(random.y);
    float radius = sqrtf(random.x);
    return lk_from_frame(frame, radius * circle.x, radius * circle.y, sqrtf(1.0f - random.x));
}

// Barycentric coordinates, evenly spread over a triangle.
LK_FUNCTION lk_vec2 lk_triangle_point(lk_vec2 random) {
    float root = sqrtf(random.x);
    lk_vec2 point = {root * (1.0f - random.y), root * random.y};
    return point;
}

// The entry whose share of 0 to 1 holds `*random`, which is stretched to be used again.
// `cumulative` has the start of each entry's share.
LK_FUNCTION uint32_t lk_pick_entry(LK_GLOBAL const float *cumulative, uint32_t count,
                                   float *random) {
    uint32_t entry = 0;
    for (uint32_t left = count; left > 1; left -= left / 2) {
        entry += cumulative[entry + left / 2] <= *random ? left / 2 : 0;
    }
    float end = entry + 1 < count ? cumulative[entry + 1] : 1.0f;
    *random =
        lk_clamp((*random - cumulative[entry]) / (end - cumulative[entry]), 0.0f, LK_BELOW_ONE);
    return entry;
}

#endif
