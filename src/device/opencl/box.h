#ifndef LK_DEVICE_OPENCL_BOX_H
#define LK_DEVICE_OPENCL_BOX_H

#include "kernel/vector.h"

// The fourth values mean nothing. They let the compiler merge boxes with vector instructions.
typedef struct lk_box {
    float low[4], high[4];
} lk_box;

static inline lk_box lk_empty_box(void) {
    return (lk_box){{LK_FAR, LK_FAR, LK_FAR}, {-LK_FAR, -LK_FAR, -LK_FAR}};
}

static inline void lk_merge_box(lk_box *restrict box, const lk_box *restrict other) {
#pragma omp simd
    for (int axis = 0; axis < 4; axis++) {
        box->low[axis] = lk_min(box->low[axis], other->low[axis]);
        box->high[axis] = lk_max(box->high[axis], other->high[axis]);
    }
}

static inline float lk_box_centre(const lk_box *box, int axis) {
    return 0.5f * (box->low[axis] + box->high[axis]);
}

static inline float lk_half_area(const lk_box *box) {
    float x = box->high[0] - box->low[0];
    float y = box->high[1] - box->low[1];
    float z = box->high[2] - box->low[2];
    return x * y + y * z + z * x;
}

#endif
