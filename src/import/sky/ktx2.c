// Khronos texture files of version 2, plain or supercompressed with Zstandard or zlib.
#include "import/sky/pixel_formats.h"

#include "import/fields.h"
#include "import/sky/bits.h"

#include <inttypes.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

// Where the fields lie. Those of the largest level have 8 bytes, and the others 4.
enum {
    FORMAT = 12,
    WIDTH = 20,
    HEIGHT = 24,
    DEPTH = 28,
    LAYERS = 32,
    FACES = 36,
    SCHEME = 44,
    KEYS_OFFSET = 56,
    KEYS_SIZE = 60,
    LEVEL_OFFSET = 80,
    LEVEL_SIZE = 88,
    HEADER_END = 104,
};

enum {
    PLAIN = 0,
    ZSTANDARD = 2,
    ZLIB = 3,
    // Zstandard's longest run is 128 KiB in 4 bytes, and zlib packs less.
    GREATEST_RATIO = 1 << 15,
};

static const struct {
    uint32_t linear, srgb; // Vulkan's numbers
    lk_pixel_format format;
} FORMATS[] = {
    {23, 29, LK_PIXELS_RGB8},        {30, 36, LK_PIXELS_BGR8},    {37, 43, LK_PIXELS_RGBA8},
    {44, 50, LK_PIXELS_BGRA8},       {90, 0, LK_PIXELS_RGB16F},   {97, 0, LK_PIXELS_RGBA16F},
    {106, 0, LK_PIXELS_RGB32F},      {109, 0, LK_PIXELS_RGBA32F}, {122, 0, LK_PIXELS_R11G11B10},
    {123, 0, LK_PIXELS_RGB9E5},      {131, 132, LK_PIXELS_BC1},   {133, 134, LK_PIXELS_BC1},
    {135, 136, LK_PIXELS_BC3},       {137, 138, LK_PIXELS_BC3},   {143, 0, LK_PIXELS_BC6H},
    {144, 0, LK_PIXELS_BC6H_SIGNED}, {145, 146, LK_PIXELS_BC7},
};

static bool find_format(lk_context *context, uint32_t number, lk_gpu_texture *texture) {
    if (number == 0) {
        return LK_REFUSE(context, "Basis Universal is not supported; `ktx extract --transcode "
                                  "rgb8 --face all` turns it into six faces");
    }
    for (size_t i = 0; i < LK_COUNT_OF(FORMATS); i++) {
        if (number == FORMATS[i].linear || number == FORMATS[i].srgb) {
            texture->format = FORMATS[i].format;
            texture->is_srgb = number == FORMATS[i].srgb;
            return true;
        }
    }
    return LK_REFUSE(context, "Vulkan format %u is not supported; a sky needs %s", number,
                     LK_PIXEL_FORMAT_NAMES);
}

static bool find_section(lk_context *context, lk_bytes file, uint64_t offset, uint64_t size,
                         lk_bytes *section) {
    if (offset > file.size || size > file.size - offset) {
        return LK_REFUSE(context,
                         "it is truncated: %" PRIu64 " bytes at %" PRIu64 " lie past its end", size,
                         offset);
    }
    *section = (lk_bytes){file.data + offset, size};
    return true;
}

static bool expand(lk_context *context, lk_arena *scratch, uint32_t scheme,
                   lk_gpu_texture *texture) {
    if (scheme != ZSTANDARD && scheme != ZLIB) {
        return LK_REFUSE(context, "supercompression scheme %u is not supported", scheme);
    }
    lk_bytes packed = texture->data;
    size_t size =
        texture->layers * lk_size_in_format(texture->format, texture->width, texture->height);
    if (size / GREATEST_RATIO > packed.size) {
        return LK_REFUSE(context, "it is truncated: %zu bytes cannot hold %zu", packed.size, size);
    }
    texture->data = (lk_bytes){LK_NEW(context, scratch, uint8_t, size), size};
    if (!texture->data.data) {
        return false;
    }
    uLongf made = size;
    if (scheme == ZSTANDARD) {
        made = ZSTD_decompress(texture->data.data, size, packed.data, packed.size);
    } else if (uncompress(texture->data.data, &made, packed.data, packed.size) != Z_OK) {
        made = 0;
    }
    return made == size || LK_REFUSE(context, "its compressed pixels are damaged");
}

// Each entry is its size, then a key and a value with a zero byte between, padded to 4 bytes.
static bool starts_at_bottom(lk_bytes keys) {
    static const char upwards[] = "KTXorientation\0ru";
    const size_t length = sizeof upwards - 1;
    for (uint64_t at = 0; at + 4 + length <= keys.size;) {
        if (memcmp(keys.data + at + 4, upwards, length) == 0) {
            return true;
        }
        at += 4 + (lk_little_endian(keys.data + at, 4) + 3) / 4 * 4;
    }
    return false;
}

static void flip_layers(lk_hdr_image *image, size_t height) {
    size_t row_size = 3 * (size_t)image->width;
    for (size_t row = 0; row < image->height; row++) {
        size_t opposite = row - row % height + height - 1 - row % height;
        for (size_t i = 0; row < opposite && i < row_size; i++) {
            float upper = image->pixels[row * row_size + i];
            image->pixels[row * row_size + i] = image->pixels[opposite * row_size + i];
            image->pixels[opposite * row_size + i] = upper;
        }
    }
}

static bool read_header(lk_context *context, lk_bytes file, lk_gpu_texture *texture) {
    if (file.size < HEADER_END) {
        return LK_REFUSE(context, "its KTX2 header is truncated");
    }
    if (lk_word_at(file.data, DEPTH) > 1) {
        return LK_REFUSE(context, "it is a volume texture, not a sky");
    }
    uint64_t elements = lk_word_at(file.data, LAYERS);
    uint64_t layers = (elements > 1 ? elements : 1) * lk_word_at(file.data, FACES);
    *texture = (lk_gpu_texture){.width = lk_word_at(file.data, WIDTH),
                                .height = lk_word_at(file.data, HEIGHT),
                                .layers = (uint32_t)layers};
    return find_format(context, lk_word_at(file.data, FORMAT), texture) &&
           lk_check_texture_shape(context, texture->width, texture->height, layers) &&
           find_section(context, file, lk_little_endian(file.data + LEVEL_OFFSET, 8),
                        lk_little_endian(file.data + LEVEL_SIZE, 8), &texture->data);
}

bool lk_decode_ktx2(lk_context *context, lk_arena *arena, lk_bytes file, lk_hdr_image *image) {
    lk_gpu_texture texture;
    lk_bytes keys;
    if (!read_header(context, file, &texture) ||
        !find_section(context, file, lk_word_at(file.data, KEYS_OFFSET),
                      lk_word_at(file.data, KEYS_SIZE), &keys)) {
        return false;
    }
    lk_arena scratch = {0};
    uint32_t scheme = lk_word_at(file.data, SCHEME);
    bool done = (scheme == PLAIN || expand(context, &scratch, scheme, &texture)) &&
                lk_decode_gpu_texture(context, arena, &texture, image);
    lk_arena_free(&scratch);
    if (done && starts_at_bottom(keys)) {
        flip_layers(image, texture.height);
    }
    return done;
}
