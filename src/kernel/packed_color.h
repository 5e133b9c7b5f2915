// Colours of any brightness in 31 bits, which are never all 0.
#ifndef LK_KERNEL_PACKED_COLOR_H
#define LK_KERNEL_PACKED_COLOR_H

#include "kernel/vector.h"

// The bit that is left over.
#define LK_COLOR_FLAG 0x80000000u

// Three 8-bit mantissas and a 7-bit exponent above 0. Rounding by `dither` has no bias.
LK_FUNCTION uint32_t lk_pack_color(lk_vec3 color, float dither) {
    float largest = lk_clamp(lk_largest(color) * 1.004f, 0x1p-63f, 0x1p63f);
    uint32_t exponent = lk_float_bits(largest) >> 23;
    float to_mantissa = lk_bits_float((261u - exponent) << 23);
    uint32_t red = (uint32_t)lk_clamp(color.x * to_mantissa + dither, 0.0f, 255.0f);
    uint32_t green = (uint32_t)lk_clamp(color.y * to_mantissa + dither, 0.0f, 255.0f);
    uint32_t blue = (uint32_t)lk_clamp(color.z * to_mantissa + dither, 0.0f, 255.0f);
    return red | green << 8 | blue << 16 | (exponent - 63u) << 24;
}

LK_FUNCTION lk_vec3 lk_unpack_color(uint32_t packed) {
    lk_vec3 mantissas =
        lk_vec((float)(packed & 255u), (float)(packed >> 8 & 255u), (float)(packed >> 16 & 255u));
    return lk_scale(mantissas, lk_bits_float(((packed >> 24 & 127u) + 56u) << 23));
}

#endif
