// The few words in which C11 and OpenCL C differ. Everything else in this folder is both.
#ifndef LK_KERNEL_DIALECT_H
#define LK_KERNEL_DIALECT_H

#ifdef __OPENCL_VERSION__

typedef uchar uint8_t;
typedef ushort uint16_t;
typedef int int32_t;
typedef uint uint32_t;
typedef ulong uint64_t;

#define LK_FUNCTION static inline
#define LK_INLINE static inline
#define LK_GLOBAL __global
#define LK_CHECK_SIZE(type, size) typedef char type##_has_its_size[sizeof(type) == (size) ? 1 : -1]

// A GPU's lanes are its work items.
#define LK_LANES 1
#define LK_FOR_LANES(lane) for (uint32_t lane = 0; lane < LK_LANES; lane++)

#define sqrtf sqrt
#define fabsf fabs
#define floorf floor
#define expf exp
#define cbrtf cbrt
#define sinf sin
#define cosf cos
#define acosf acos
#define asinf asin
#define powf pow
#define atan2f atan2
#define copysignf copysign
#define lk_float_bits as_uint
#define lk_bits_float as_float
#define lk_atomic_add atomic_add
#define lk_prefetch(address)
#define lk_leading_zeros clz

#else

#include <math.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define LK_FUNCTION static inline
// For what inner loops call: a call that is left in keeps LK_FOR_LANES from vectorising, and
// computes results that its caller does not need.
#define LK_INLINE static inline __attribute__((always_inline))
#define LK_GLOBAL
#define LK_CHECK_SIZE(type, size) _Static_assert(sizeof(type) == (size), "the size of " #type)

// Rays go through the CPU's vector units, and through Embree, this many at a time.
#define LK_LANES 8
#define LK_FOR_LANES(lane) for (uint32_t lane = 0; (lane) < LK_LANES; (lane)++)

LK_FUNCTION uint32_t lk_float_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

LK_FUNCTION float lk_bits_float(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#define lk_prefetch __builtin_prefetch
#define lk_leading_zeros __builtin_clz

#define lk_atomic_add(sum, value)                                                                  \
    atomic_fetch_add_explicit((_Atomic uint32_t *)(sum), value, memory_order_relaxed)

#endif

#endif
