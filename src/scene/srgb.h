#ifndef LK_SCENE_SRGB_H
#define LK_SCENE_SRGB_H

#include <math.h>

// Both are from 0 to 1.
static inline float lk_linear_from_srgb(double value) {
    return (float)(value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4));
}

#endif
