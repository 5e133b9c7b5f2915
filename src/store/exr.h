// Light in half floats.
#ifndef LK_STORE_EXR_H
#define LK_STORE_EXR_H

#include "base/files.h"
#include "scene/scene.h"

// The power of two that, as a divisor, brings the median lit pixel nearest to 1 while the
// brightest still fits a half float. It is 1 if nothing is lit. With `coverage`, only covered
// pixels count towards the median.
double lk_choose_scale(const float *pixels, const float *coverage, size_t count);

// An RGB OpenEXR file of image / scale. Negative values and not-a-number become 0.
bool lk_encode_exr(lk_context *context, lk_arena *arena, const lk_hdr_image *image, double scale,
                   lk_bytes *file);

#endif
