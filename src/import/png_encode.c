#include "import/png.h"

#include <png.h>

bool lk_encode_png(lk_context *context, lk_arena *arena, const lk_scene_image *image,
                   lk_bytes *file) {
    png_image png = {
        .version = PNG_IMAGE_VERSION,
        .width = image->width,
        .height = image->height,
        .format = PNG_FORMAT_RGBA,
        .flags = PNG_IMAGE_FLAG_FAST,
    };
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    uint8_t *data = LK_NEW(context, arena, uint8_t, size);
    if (!data) {
        return false;
    }
    if (!png_image_write_to_memory(&png, data, &size, 0, image->pixels, 0, NULL)) {
        return lk_fail(context, LK_ERROR_OUTPUT, "cannot encode a PNG image: %s", png.message);
    }
    *file = (lk_bytes){lk_resize(context, arena, data, size, 1), size};
    return file->data != NULL;
}
