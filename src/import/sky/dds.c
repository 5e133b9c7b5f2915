// DirectDraw Surface files, with the old header or with Direct3D 10's after it.
#include "import/sky/pixel_formats.h"

#include "import/fields.h"
#include "import/sky/bits.h"

#include <string.h>

// Where the fields of 4 bytes lie.
enum {
    HEIGHT = 12,
    WIDTH = 16,
    LEVELS = 28,
    FORMAT_FLAGS = 80,
    FORMAT_CODE = 84,
    PIXEL_BITS = 88,
    RED_MASK = 92,
    GREEN_MASK = 96,
    SHAPE_FLAGS = 112,
    OLD_HEADER_END = 128,
    DXGI_FORMAT = 128,
    DIMENSION = 132,
    DXGI_FLAGS = 136,
    ARRAY_SIZE = 140,
    NEW_HEADER_END = 148,
};

enum {
    HAS_FORMAT_CODE = 0x4,
    CUBE = 0x200,
    ALL_FACES = 0xfc00,
    VOLUME = 0x200000,
    DXGI_CUBE = 0x4,
    DXGI_VOLUME = 4,
    D3D_RGBA16F = 113,
    D3D_RGBA32F = 116,
    MOST_LEVELS = 32,
};

// Typeless and sRGB formats go with their plain ones.
static const lk_pixel_format DXGI_FORMATS[] = {
    [2] = LK_PIXELS_RGBA32F,    [6] = LK_PIXELS_RGB32F,       [10] = LK_PIXELS_RGBA16F,
    [26] = LK_PIXELS_R11G11B10, [27] = LK_PIXELS_RGBA8,       [28] = LK_PIXELS_RGBA8,
    [29] = LK_PIXELS_RGBA8,     [67] = LK_PIXELS_RGB9E5,      [70] = LK_PIXELS_BC1,
    [71] = LK_PIXELS_BC1,       [72] = LK_PIXELS_BC1,         [73] = LK_PIXELS_BC3,
    [74] = LK_PIXELS_BC3,       [75] = LK_PIXELS_BC3,         [76] = LK_PIXELS_BC3,
    [77] = LK_PIXELS_BC3,       [78] = LK_PIXELS_BC3,         [87] = LK_PIXELS_BGRA8,
    [88] = LK_PIXELS_BGRA8,     [90] = LK_PIXELS_BGRA8,       [91] = LK_PIXELS_BGRA8,
    [92] = LK_PIXELS_BGRA8,     [93] = LK_PIXELS_BGRA8,       [94] = LK_PIXELS_BC6H,
    [95] = LK_PIXELS_BC6H,      [96] = LK_PIXELS_BC6H_SIGNED, [97] = LK_PIXELS_BC7,
    [98] = LK_PIXELS_BC7,       [99] = LK_PIXELS_BC7,
};

static bool has_code(lk_bytes file, const char code[4]) {
    return (lk_word_at(file.data, FORMAT_FLAGS) & HAS_FORMAT_CODE) &&
           memcmp(file.data + FORMAT_CODE, code, 4) == 0;
}

static lk_pixel_format format_from_code(lk_bytes file) {
    if (has_code(file, "DXT1")) {
        return LK_PIXELS_BC1;
    }
    if (has_code(file, "DXT3") || has_code(file, "DXT5")) {
        return LK_PIXELS_BC3;
    }
    if (lk_word_at(file.data, FORMAT_CODE) == D3D_RGBA16F) {
        return LK_PIXELS_RGBA16F;
    }
    return lk_word_at(file.data, FORMAT_CODE) == D3D_RGBA32F ? LK_PIXELS_RGBA32F
                                                             : LK_PIXELS_UNKNOWN;
}

static lk_pixel_format format_from_masks(lk_bytes file) {
    uint32_t red = lk_word_at(file.data, RED_MASK), bits = lk_word_at(file.data, PIXEL_BITS);
    if ((red != 0xff && red != 0xff0000) || lk_word_at(file.data, GREEN_MASK) != 0xff00) {
        return LK_PIXELS_UNKNOWN;
    }
    if (bits == 24) {
        return red == 0xff ? LK_PIXELS_RGB8 : LK_PIXELS_BGR8;
    }
    if (bits == 32) {
        return red == 0xff ? LK_PIXELS_RGBA8 : LK_PIXELS_BGRA8;
    }
    return LK_PIXELS_UNKNOWN;
}

static bool find_format(lk_context *context, lk_bytes file, lk_pixel_format *format) {
    if (has_code(file, "DX10")) {
        uint32_t number = lk_word_at(file.data, DXGI_FORMAT);
        *format = number < LK_COUNT_OF(DXGI_FORMATS) ? DXGI_FORMATS[number] : LK_PIXELS_UNKNOWN;
        return *format || LK_REFUSE(context, "DXGI format %u is not supported; a sky needs %s",
                                    number, LK_PIXEL_FORMAT_NAMES);
    }
    bool is_coded = lk_word_at(file.data, FORMAT_FLAGS) & HAS_FORMAT_CODE;
    *format = is_coded ? format_from_code(file) : format_from_masks(file);
    return *format || LK_REFUSE(context, "its pixel format is not supported; a sky needs %s",
                                LK_PIXEL_FORMAT_NAMES);
}

static bool count_layers(lk_context *context, lk_bytes file, uint64_t *layers) {
    uint32_t shape = lk_word_at(file.data, SHAPE_FLAGS);
    bool is_new = has_code(file, "DX10");
    if ((shape & VOLUME) || (is_new && lk_word_at(file.data, DIMENSION) == DXGI_VOLUME)) {
        return LK_REFUSE(context, "it is a volume texture, not a sky");
    }
    if (!is_new) {
        *layers = shape & CUBE ? 6 : 1;
        return !(shape & CUBE) || (shape & ALL_FACES) == ALL_FACES ||
               LK_REFUSE(context, "the cube map lacks some of its six faces");
    }
    uint64_t count = lk_word_at(file.data, ARRAY_SIZE) > 1 ? lk_word_at(file.data, ARRAY_SIZE) : 1;
    *layers = lk_word_at(file.data, DXGI_FLAGS) & DXGI_CUBE ? 6 * count : count;
    return true;
}

static uint32_t side_at(uint32_t side, uint32_t level) {
    return side >> level ? side >> level : 1;
}

bool lk_decode_dds(lk_context *context, lk_arena *arena, lk_bytes file, lk_hdr_image *image) {
    size_t start =
        file.size >= OLD_HEADER_END && has_code(file, "DX10") ? NEW_HEADER_END : OLD_HEADER_END;
    if (file.size < start) {
        return LK_REFUSE(context, "its DDS header is truncated");
    }
    // Tools write sRGB colours whether or not they choose the format that says so.
    lk_gpu_texture texture = {.is_srgb = true,
                              .width = lk_word_at(file.data, WIDTH),
                              .height = lk_word_at(file.data, HEIGHT),
                              .data = {file.data + start, file.size - start}};
    uint64_t layers = 0;
    if (!find_format(context, file, &texture.format) || !count_layers(context, file, &layers) ||
        !lk_check_texture_shape(context, texture.width, texture.height, layers)) {
        return false;
    }
    texture.layers = (uint32_t)layers;
    uint32_t levels = lk_word_at(file.data, LEVELS);
    if (levels > MOST_LEVELS) {
        return LK_REFUSE(context, "it cannot have %u mip levels", levels);
    }
    for (uint32_t level = 1; level < levels; level++) {
        texture.gap += lk_size_in_format(texture.format, side_at(texture.width, level),
                                         side_at(texture.height, level));
    }
    return lk_decode_gpu_texture(context, arena, &texture, image);
}
