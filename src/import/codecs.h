// The decoders behind image.h.
#ifndef LK_IMPORT_CODECS_H
#define LK_IMPORT_CODECS_H

#include "import/image.h"

// Given an image without pixels, these read only its size. Given that image again with room for
// its pixels, they fill it. They need no arena, so any thread may call them.
bool lk_decode_image_into(lk_context *context, lk_bytes file, lk_scene_image *image);
bool lk_decode_png_into(lk_context *context, lk_bytes file, lk_scene_image *image);
bool lk_decode_jpeg_into(lk_context *context, lk_bytes file, lk_scene_image *image);
bool lk_decode_webp_into(lk_context *context, lk_bytes file, lk_scene_image *image);

typedef struct lk_image_format {
    const char *name, *media_type;
    const char *signature;
    size_t signature_offset;
    bool (*decode_into)(lk_context *context, lk_bytes file, lk_scene_image *image); // or NULL
} lk_image_format;

// One of the formats that glTF and its extensions allow, or NULL.
const lk_image_format *lk_identify_image(lk_bytes file);

bool lk_allocate_pixels(lk_context *context, lk_arena *arena, lk_scene_image *image);

// Values are as the file has them, and may be negative or not finite.
bool lk_decode_radiance(lk_context *context, lk_arena *arena, lk_bytes file, lk_hdr_image *image);
bool lk_decode_exr(lk_context *context, lk_arena *arena, lk_bytes file, lk_hdr_image *image);

// Refuses an image that is empty or past the limit.
bool lk_check_image_size(lk_context *context, int64_t width, int64_t height);

// Checks the size, and makes a black image of it.
bool lk_allocate_hdr_image(lk_context *context, lk_arena *arena, int64_t width, int64_t height,
                           lk_hdr_image *image);

#endif
