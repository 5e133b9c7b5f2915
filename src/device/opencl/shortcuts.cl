// What makes NVIDIA's cards faster, beside the plain OpenCL C that all others get. The host defines
// LK_PTX for those of compute capability 7 and above.
#include "kernel/dialect.h"

#ifdef LK_PTX

// A call that is left in moves lk_data from constant registers to memory.
#undef LK_FUNCTION
#define LK_FUNCTION static inline __attribute__((always_inline))

// These cards convert integers to floats slowly. A dot product instead puts the byte straight into
// the mantissa of the bias.
#define LK_BYTE_BIAS 65536.0f

// LK_BYTE_BIAS plus one of a word's bytes.
LK_FUNCTION float lk_biased_byte(uint32_t word, uint32_t byte) {
    uint32_t bits;
    asm("dp4a.u32.u32 %0, %1, %2, %3;"
        : "=r"(bits)
        : "r"(word), "r"(128u << 8 * byte), "r"(as_uint(LK_BYTE_BIAS)));
    return as_float(bits);
}

// Shifts the bits up, and puts the sign of `value` below them.
LK_FUNCTION uint32_t lk_append_sign(uint32_t bits, float value) {
    asm("shf.l.wrap.b32 %0, %1, %0, 1;" : "+r"(bits) : "r"(as_uint(value)));
    return bits;
}

#else

#define LK_BYTE_BIAS 0.0f

LK_FUNCTION float lk_biased_byte(uint32_t word, uint32_t byte) {
    return (float)(word >> 8 * byte & 255u);
}

LK_FUNCTION uint32_t lk_append_sign(uint32_t bits, float value) {
    return bits << 1 | as_uint(value) >> 31;
}

#endif
