#include "import/any_image.h"

#include "import/codecs.h"
#include "import/fields.h"

#include <limits.h>
#include <stb_image.h>
#include <stdlib.h>
#include <string.h>

bool lk_is_png_or_jpeg(lk_bytes file) {
    return lk_starts_with(file, "\x89PNG") || lk_starts_with(file, "\xff\xd8");
}

static bool measure(lk_bytes file, int *width, int *height) {
    int channels = 0;
    return file.size <= INT_MAX &&
           stbi_info_from_memory(file.data, (int)file.size, width, height, &channels);
}

// Moves what stb_image has decoded, or failed to, into the arena.
static void *take_pixels(lk_context *context, lk_arena *arena, void *decoded, size_t size) {
    if (!decoded) {
        lk_fail(context, LK_ERROR_INPUT, "the image is damaged");
        return NULL;
    }
    void *pixels = LK_NEW(context, arena, uint8_t, size);
    if (pixels) {
        memcpy(pixels, decoded, size);
    }
    stbi_image_free(decoded);
    return pixels;
}

// stb_image reads on past the end of most files without a word.
typedef struct reader {
    lk_bytes unread;
    int buffer_size; // what its first read asks for; only a read to fill that may come up short
    bool ran_out;
} reader;

static void skip_bytes(void *user, int count) {
    lk_bytes *unread = &((reader *)user)->unread;
    size_t skipped = (size_t)count < unread->size ? (size_t)count : unread->size;
    *unread = (lk_bytes){unread->data + skipped, unread->size - skipped};
}

static int read_bytes(void *user, char *bytes, int count) {
    reader *file = user;
    lk_bytes before = file->unread;
    skip_bytes(file, count);
    size_t taken = before.size - file->unread.size;
    memcpy(bytes, before.data, taken);
    memset(bytes + taken, 0, (size_t)count - taken);
    file->buffer_size = file->buffer_size ? file->buffer_size : count;
    file->ran_out |= taken < (size_t)count && (taken == 0 || count != file->buffer_size);
    return (int)taken;
}

static int is_at_end(void *user) {
    return ((reader *)user)->unread.size == 0;
}

bool lk_decode_any_image(lk_context *context, lk_arena *arena, lk_bytes file,
                         lk_scene_image *image) {
    int width = 0, height = 0, channels = 0;
    if (lk_is_png_or_jpeg(file) || !measure(file, &width, &height)) {
        return lk_decode_image(context, arena, file, image);
    }
    // A BMP file gives a negative height for rows that run downwards.
    if (!lk_check_image_size(context, width, llabs(height))) {
        return false;
    }
    reader source = {.unread = file};
    void *decoded =
        stbi_load_from_callbacks(&(stbi_io_callbacks){read_bytes, skip_bytes, is_at_end}, &source,
                                 &width, &height, &channels, 4);
    if (source.ran_out) {
        stbi_image_free(decoded);
        return LK_REFUSE(context, "the image is truncated");
    }
    *image = (lk_scene_image){.width = (uint32_t)width, .height = (uint32_t)height};
    image->pixels = take_pixels(context, arena, decoded, (size_t)width * (size_t)height * 4);
    return image->pixels != NULL;
}

bool lk_decode_grey_image(lk_context *context, lk_arena *arena, lk_bytes file,
                          lk_grey_image *image) {
    int width = 0, height = 0, channels = 0;
    if (!lk_starts_with(file, "\x89PNG") || !measure(file, &width, &height)) {
        return LK_REFUSE(context,
                         "this is not a PNG image, and its name ends in neither .raw nor .r16");
    }
    if (!lk_check_image_size(context, width, height)) {
        return false;
    }
    void *decoded =
        stbi_load_16_from_memory(file.data, (int)file.size, &width, &height, &channels, 1);
    *image = (lk_grey_image){
        .width = (uint32_t)width,
        .height = (uint32_t)height,
        .values = take_pixels(context, arena, decoded, (size_t)width * (size_t)height * 2),
        .is_coarse = !stbi_is_16_bit_from_memory(file.data, (int)file.size),
    };
    return image->values != NULL;
}
