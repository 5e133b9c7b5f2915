#include "import/sky/pixel_formats.h"

#include "base/jobs.h"
#include "import/codecs.h"
#include "import/fields.h"
#include "import/sky/bptc.h"
#include "scene/srgb.h"

#include <inttypes.h>
#include <string.h>

enum {
    ROWS_PER_JOB = 16,
};

// Each decodes one pixel or one block, into floats or into codes from 0 to 255.

static void decode_rgb8(const uint8_t *bytes, float pixels[][3]) {
    for (int channel = 0; channel < 3; channel++) {
        pixels[0][channel] = bytes[channel];
    }
}

static void decode_bgr8(const uint8_t *bytes, float pixels[][3]) {
    decode_rgb8((uint8_t[]){bytes[2], bytes[1], bytes[0]}, pixels);
}

static void decode_halves(const uint8_t *bytes, float pixels[][3]) {
    for (int channel = 0; channel < 3; channel++) {
        int32_t half = (int32_t)lk_little_endian(bytes + 2 * channel, 2);
        pixels[0][channel] = half >> 15 ? 0 : lk_small_float(half, 10);
    }
}

static void decode_floats(const uint8_t *bytes, float pixels[][3]) {
    memcpy(pixels[0], bytes, sizeof pixels[0]);
}

static void decode_rgb9e5(const uint8_t *bytes, float pixels[][3]) {
    lk_bits bits = {.low = lk_little_endian(bytes, 4)};
    float step = ldexpf(1, (bytes[3] >> 3) - 24);
    for (int channel = 0; channel < 3; channel++) {
        pixels[0][channel] = step * (float)lk_take_bits(&bits, 9);
    }
}

static void decode_r11g11b10(const uint8_t *bytes, float pixels[][3]) {
    lk_bits bits = {.low = lk_little_endian(bytes, 4)};
    for (int channel = 0; channel < 3; channel++) {
        int mantissa_bits = channel < 2 ? 6 : 5;
        pixels[0][channel] = lk_small_float(lk_take_bits(&bits, mantissa_bits + 5), mantissa_bits);
    }
}

static void decode_two_colors(const uint8_t *block, bool has_black, float pixels[][3]) {
    lk_bits bits = {.low = lk_little_endian(block, 8)};
    float palette[4][3];
    for (int endpoint = 0; endpoint < 2; endpoint++) {
        for (int channel = 2; channel >= 0; channel--) {
            int width = channel == 1 ? 6 : 5;
            palette[endpoint][channel] =
                roundf(255 * (float)lk_take_bits(&bits, width) / (float)((1 << width) - 1));
        }
    }
    for (int channel = 0; channel < 3; channel++) {
        float first = palette[0][channel], second = palette[1][channel];
        palette[2][channel] = has_black ? (first + second) / 2 : (2 * first + second) / 3;
        palette[3][channel] = has_black ? 0 : (first + 2 * second) / 3;
    }
    for (int pixel = 0; pixel < LK_BLOCK_PIXELS; pixel++) {
        memcpy(pixels[pixel], palette[lk_take_bits(&bits, 2)], sizeof pixels[pixel]);
    }
}

static void decode_bc1(const uint8_t *block, float pixels[][3]) {
    decode_two_colors(block, lk_little_endian(block, 2) <= lk_little_endian(block + 2, 2), pixels);
}

static void decode_bc3(const uint8_t *block, float pixels[][3]) {
    decode_two_colors(block + 8, false, pixels);
}

static void decode_bc6h(const uint8_t *block, float pixels[][3]) {
    lk_decode_bc6h(block, false, pixels);
}

static void decode_signed_bc6h(const uint8_t *block, float pixels[][3]) {
    lk_decode_bc6h(block, true, pixels);
}

typedef struct coding {
    uint32_t side, size; // of a block, in pixels and in bytes
    void (*decode)(const uint8_t *block, float pixels[][3]);
} coding;

static const coding CODINGS[] = {
    [LK_PIXELS_RGB8] = {1, 3, decode_rgb8},
    [LK_PIXELS_BGR8] = {1, 3, decode_bgr8},
    [LK_PIXELS_RGBA8] = {1, 4, decode_rgb8},
    [LK_PIXELS_BGRA8] = {1, 4, decode_bgr8},
    [LK_PIXELS_BC1] = {LK_BLOCK_SIDE, 8, decode_bc1},
    [LK_PIXELS_BC3] = {LK_BLOCK_SIDE, 16, decode_bc3},
    [LK_PIXELS_BC7] = {LK_BLOCK_SIDE, 16, lk_decode_bc7},
    [LK_PIXELS_RGB16F] = {1, 6, decode_halves},
    [LK_PIXELS_RGBA16F] = {1, 8, decode_halves},
    [LK_PIXELS_RGB32F] = {1, 12, decode_floats},
    [LK_PIXELS_RGBA32F] = {1, 16, decode_floats},
    [LK_PIXELS_RGB9E5] = {1, 4, decode_rgb9e5},
    [LK_PIXELS_R11G11B10] = {1, 4, decode_r11g11b10},
    [LK_PIXELS_BC6H] = {LK_BLOCK_SIDE, 16, decode_bc6h},
    [LK_PIXELS_BC6H_SIGNED] = {LK_BLOCK_SIDE, 16, decode_signed_bc6h},
};

static size_t blocks_along(const coding *c, uint32_t pixels) {
    return (pixels + c->side - 1) / c->side;
}

uint64_t lk_size_in_format(lk_pixel_format format, uint32_t width, uint32_t height) {
    const coding *c = &CODINGS[format];
    return (uint64_t)blocks_along(c, width) * blocks_along(c, height) * c->size;
}

bool lk_check_texture_shape(lk_context *context, uint32_t width, uint32_t height, uint64_t layers) {
    if (layers != 1 && (layers != 6 || width != height)) {
        return LK_REFUSE(context,
                         "it holds %" PRIu64 " images of %u x %u; a sky is one image, or six "
                         "square faces",
                         layers, width, height);
    }
    return lk_check_image_size(context, width, height * (int64_t)layers);
}

typedef struct decoder {
    const lk_gpu_texture *texture;
    const coding *coding;
    size_t layer_step;
    float levels[256]; // what each code stands for
    float *pixels;
} decoder;

// Blocks may overhang the right and the bottom.
static void place_block(const decoder *d, float block[][3], size_t layer, size_t left, size_t top) {
    const lk_gpu_texture *texture = d->texture;
    size_t side = d->coding->side;
    bool is_coded = texture->format < LK_PIXELS_RGB16F;
    for (size_t y = top; y < top + side && y < texture->height; y++) {
        float *row = &d->pixels[3 * (layer * texture->height + y) * texture->width];
        for (size_t x = left; x < left + side && x < texture->width; x++) {
            const float *pixel = block[(y - top) * side + x - left];
            for (int channel = 0; channel < 3; channel++) {
                row[3 * x + channel] =
                    is_coded ? d->levels[lroundf(pixel[channel])] : pixel[channel];
            }
        }
    }
}

static void decode_rows(void *data, size_t begin, size_t end) {
    const decoder *d = data;
    const coding *c = d->coding;
    size_t across = blocks_along(c, d->texture->width), down = blocks_along(c, d->texture->height);
    for (size_t i = begin; i < end; i++) {
        size_t layer = i / down, row = i % down;
        const uint8_t *bytes = d->texture->data.data + layer * d->layer_step;
        for (size_t column = 0; column < across; column++) {
            float block[LK_BLOCK_PIXELS][3];
            c->decode(bytes + (row * across + column) * c->size, block);
            place_block(d, block, layer, column * c->side, row * c->side);
        }
    }
}

bool lk_decode_gpu_texture(lk_context *context, lk_arena *arena, const lk_gpu_texture *texture,
                           lk_hdr_image *image) {
    uint64_t size = lk_size_in_format(texture->format, texture->width, texture->height);
    uint64_t needed = (texture->layers - 1) * (size + texture->gap) + size;
    if (needed > texture->data.size) {
        return LK_REFUSE(context,
                         "it is truncated: its pixels need %" PRIu64 " bytes, and have %zu", needed,
                         texture->data.size);
    }
    if (!lk_allocate_hdr_image(context, arena, texture->width,
                               (int64_t)texture->height * texture->layers, image)) {
        return false;
    }
    decoder d = {texture, &CODINGS[texture->format], size + texture->gap, .pixels = image->pixels};
    for (int code = 0; code < 256; code++) {
        d.levels[code] = texture->is_srgb ? lk_linear_from_srgb(code / 255.0) : (float)code / 255;
    }
    size_t rows = texture->layers * blocks_along(d.coding, texture->height);
    return lk_parallel_for(context, rows, ROWS_PER_JOB, decode_rows, &d);
}
