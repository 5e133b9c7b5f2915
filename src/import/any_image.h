// Images in the formats that glTF does not allow, but other models and terrains bring.
#ifndef LK_IMPORT_ANY_IMAGE_H
#define LK_IMPORT_ANY_IMAGE_H

#include "import/image.h"

bool lk_is_png_or_jpeg(lk_bytes file);

// What lk_decode_image takes, and also TGA, BMP, PSD, GIF and PNM.
bool lk_decode_any_image(lk_context *context, lk_arena *arena, lk_bytes file,
                         lk_scene_image *image);

// One channel of 16 bits, as the file has them or scaled up from 8.
typedef struct lk_grey_image {
    uint32_t width, height;
    uint16_t *values;
    bool is_coarse; // the file has 8 bits or fewer
} lk_grey_image;

bool lk_decode_grey_image(lk_context *context, lk_arena *arena, lk_bytes file,
                          lk_grey_image *image);

#endif
