// The ways in which GPU textures store their pixels.
#ifndef LK_IMPORT_SKY_PIXEL_FORMATS_H
#define LK_IMPORT_SKY_PIXEL_FORMATS_H

#include "base/files.h"
#include "scene/scene.h"

typedef enum lk_pixel_format {
    LK_PIXELS_UNKNOWN,
    LK_PIXELS_RGB8,
    LK_PIXELS_BGR8,
    LK_PIXELS_RGBA8,
    LK_PIXELS_BGRA8,
    LK_PIXELS_BC1,
    LK_PIXELS_BC3, // or BC2, which differs only in its alpha
    LK_PIXELS_BC7,
    // The rest are floats.
    LK_PIXELS_RGB16F,
    LK_PIXELS_RGBA16F,
    LK_PIXELS_RGB32F,
    LK_PIXELS_RGBA32F,
    LK_PIXELS_RGB9E5,
    LK_PIXELS_R11G11B10,
    LK_PIXELS_BC6H,
    LK_PIXELS_BC6H_SIGNED,
} lk_pixel_format;

// For messages.
#define LK_PIXEL_FORMAT_NAMES                                                                      \
    "32-bit or 16-bit floats, RGB9E5, R11G11B10, 8-bit RGB, BC1, BC2, BC3, BC6H or BC7"

// One or more images of the same size.
typedef struct lk_gpu_texture {
    lk_pixel_format format;
    bool is_srgb; // floats never are
    uint32_t width, height, layers;
    lk_bytes data;
    uint64_t gap; // bytes to skip after each layer
} lk_gpu_texture;

// The bytes of one image. The format is known, and the size is within the limit for images.
uint64_t lk_size_in_format(lk_pixel_format format, uint32_t width, uint32_t height);

// Stacks the layers from the top down, so a cube map becomes a strip. Alpha is dropped.
bool lk_decode_gpu_texture(lk_context *context, lk_arena *arena, const lk_gpu_texture *texture,
                           lk_hdr_image *image);

// The largest level of a 2D texture or of a cube map, stacked likewise. Values are as the file has
// them, and may be negative or not finite.
bool lk_decode_dds(lk_context *context, lk_arena *arena, lk_bytes file, lk_hdr_image *image);
bool lk_decode_ktx2(lk_context *context, lk_arena *arena, lk_bytes file, lk_hdr_image *image);

// Refuses all but one image or six square ones, of a size within the limit.
bool lk_check_texture_shape(lk_context *context, uint32_t width, uint32_t height, uint64_t layers);

#endif
