#include "import/codecs.h"

#include "base/capacity.h"
#include "import/fields.h"
#include "import/hdr_values.h"
#include "import/maxima.h"

#include <inttypes.h>

bool lk_check_image_size(lk_context *context, int64_t width, int64_t height) {
    if (width < 1 || height < 1) {
        return LK_REFUSE(context, "the image has no pixels");
    }
    if (width > LK_MAX_IMAGE_PIXELS / height) {
        return LK_REFUSE(context, "%" PRId64 " x %" PRId64 " pixels are more than the limit of %d",
                         width, height, LK_MAX_IMAGE_PIXELS);
    }
    return true;
}

bool lk_allocate_pixels(lk_context *context, lk_arena *arena, lk_scene_image *image) {
    size_t count = (size_t)image->width * image->height;
    bool fits = lk_check_memory(context, 4.0 * (double)count, "decoding it", "scale it down");
    image->pixels = fits ? lk_allocate(context, arena, count, 4) : NULL;
    return image->pixels != NULL;
}

const lk_image_format *lk_identify_image(lk_bytes file) {
    static const lk_image_format formats[] = {
        {"PNG", "image/png", "\x89PNG", 0, lk_decode_png_into},
        {"JPEG", "image/jpeg", "\xff\xd8", 0, lk_decode_jpeg_into},
        {"WebP", "image/webp", "WEBP", 8, lk_decode_webp_into},
        {"KTX2", "image/ktx2", "KTX 20", 1, NULL},
        {"AVIF", "image/avif", "ftypavif", 4, NULL},
        {"DDS", "image/vnd-ms.dds", "DDS ", 0, NULL},
    };
    for (size_t i = 0; i < LK_COUNT_OF(formats); i++) {
        size_t offset = formats[i].signature_offset;
        if (file.size > offset && lk_starts_with((lk_bytes){file.data + offset, file.size - offset},
                                                 formats[i].signature)) {
            return &formats[i];
        }
    }
    return NULL;
}

bool lk_decode_image_into(lk_context *context, lk_bytes file, lk_scene_image *image) {
    const lk_image_format *format = lk_identify_image(file);
    if (!format || !format->decode_into) {
        return LK_REFUSE(context, "this is not a PNG, JPEG or WebP image");
    }
    return format->decode_into(context, file, image) &&
           lk_check_image_size(context, image->width, image->height);
}

bool lk_decode_image(lk_context *context, lk_arena *arena, lk_bytes file, lk_scene_image *image) {
    *image = (lk_scene_image){0};
    return lk_decode_image_into(context, file, image) &&
           lk_allocate_pixels(context, arena, image) && lk_decode_image_into(context, file, image);
}

bool lk_allocate_hdr_image(lk_context *context, lk_arena *arena, int64_t width, int64_t height,
                           lk_hdr_image *image) {
    if (!lk_check_image_size(context, width, height)) {
        return false;
    }
    float *pixels = LK_NEW(context, arena, float, (size_t)(width * height) * 3);
    *image = (lk_hdr_image){(uint32_t)width, (uint32_t)height, pixels};
    return pixels != NULL;
}

static bool decode_hdr_image(lk_context *context, lk_arena *arena, lk_bytes file,
                             lk_hdr_image *image) {
    *image = (lk_hdr_image){0};
    if (lk_starts_with(file, "\x76\x2f\x31\x01")) {
        return lk_decode_exr(context, arena, file, image);
    }
    if (lk_starts_with(file, "#?")) {
        return lk_decode_radiance(context, arena, file, image);
    }
    return LK_REFUSE(context, "this is not a Radiance .hdr or OpenEXR image");
}

bool lk_read_hdr_image(lk_context *context, lk_arena *arena, const char *path,
                       lk_hdr_image *image) {
    lk_arena scratch = {0};
    lk_bytes file;
    bool done = lk_read_file(context, &scratch, path, &file) &&
                (decode_hdr_image(context, arena, file, image) || lk_blame(context, path));
    lk_arena_free(&scratch);
    if (done) {
        lk_clean_hdr_values(context, path, image);
    }
    return done;
}
