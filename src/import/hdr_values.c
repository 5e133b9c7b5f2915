#include "import/hdr_values.h"

#include "import/maxima.h"

#include <math.h>

// An infinity is most often a sun that overflowed a half float, so it must stay bright.
void lk_clean_hdr_values(lk_context *context, const char *path, lk_hdr_image *image) {
    size_t count = (size_t)image->width * image->height * 3;
    size_t not_finite = 0;
    float brightest = 0;
    for (size_t i = 0; i < count; i++) {
        float value = image->pixels[i];
        not_finite += !isfinite(value);
        brightest = isfinite(value) && value > brightest ? value : brightest;
    }
    brightest = fminf(brightest, (float)LK_MAX_INTENSITY);
    for (size_t i = 0; i < count; i++) {
        float value = image->pixels[i] > 0 ? image->pixels[i] : 0;
        image->pixels[i] = value < brightest ? value : brightest;
    }
    if (not_finite > 0) {
        lk_warn(context, "%s: values that are not finite were replaced: %zu in all", path,
                not_finite);
    }
}
