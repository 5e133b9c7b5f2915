// Numbers as GPU textures and their files pack them: lowest byte and lowest bit first.
#ifndef LK_IMPORT_SKY_BITS_H
#define LK_IMPORT_SKY_BITS_H

#include <math.h>
#include <stdint.h>

static inline uint64_t lk_little_endian(const uint8_t *bytes, int size) {
    uint64_t value = 0;
    for (int i = 0; i < size; i++) {
        value |= (uint64_t)bytes[i] << 8 * i;
    }
    return value;
}

static inline uint32_t lk_word_at(const uint8_t *bytes, int offset) {
    return (uint32_t)lk_little_endian(bytes + offset, 4);
}

// The bits that are still to be read.
typedef struct lk_bits {
    uint64_t low, high;
} lk_bits;

static inline lk_bits lk_bits_of_block(const uint8_t block[16]) {
    return (lk_bits){lk_little_endian(block, 8), lk_little_endian(block + 8, 8)};
}

// `count` is from 0 to 31.
static inline int32_t lk_take_bits(lk_bits *bits, int count) {
    if (count < 1) {
        return 0;
    }
    int32_t value = (int32_t)(bits->low & ((1u << count) - 1));
    bits->low = bits->low >> count | bits->high << (64 - count);
    bits->high >>= count;
    return value;
}

// A float with 5 bits of exponent and no sign, such as the lower 15 bits of a half.
static inline float lk_small_float(int32_t bits, int mantissa_bits) {
    int32_t one = 1 << mantissa_bits;
    int32_t exponent = bits >> mantissa_bits;
    int32_t mantissa = bits & (one - 1);
    if (exponent == 31) {
        return mantissa ? NAN : INFINITY;
    }
    float steps =
        exponent ? (float)(one + mantissa) * (float)(1 << (exponent - 1)) : (float)mantissa;
    return steps / (float)(one << 14);
}

#endif
