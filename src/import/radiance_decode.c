// Radiance RGBE through stb_image. That reads zeros past the end of a file without complaint, and
// some versions then loop for ever, so it is fed through callbacks that notice the end.
#include "import/codecs.h"

#include "import/fields.h"

#include <limits.h>
#include <stb_image.h>
#include <string.h>

enum {
    PIXEL_SIZE = 4,
    // The longest run holds 127 pixels in 8 bytes.
    MAX_PIXELS_PER_BYTE = 16,
    // Read as the start of a run, it uses up a scanline, so decoding comes to an end.
    FILLER = 0xff,
};

typedef struct source {
    lk_bytes unread;
    bool ran_out;
} source;

static int read_bytes(void *user, char *bytes, int wanted) {
    source *from = user;
    size_t size = (size_t)wanted < from->unread.size ? (size_t)wanted : from->unread.size;
    // A large request fills a buffer and may come short. A small one is for the rest of a pixel.
    if (size == 0 || (wanted <= PIXEL_SIZE && size < (size_t)wanted)) {
        from->ran_out = true;
        memset(bytes, FILLER, (size_t)wanted);
        return 1;
    }
    memcpy(bytes, from->unread.data, size);
    from->unread = (lk_bytes){from->unread.data + size, from->unread.size - size};
    return (int)size;
}

static int is_at_end(void *user) {
    const source *from = user;
    return from->unread.size == 0;
}

static bool refuse_truncated(lk_context *context) {
    return LK_REFUSE(context, "bad Radiance image: it is truncated");
}

bool lk_decode_radiance(lk_context *context, lk_arena *arena, lk_bytes file, lk_hdr_image *image) {
    int width = 0;
    int height = 0;
    int size = file.size < INT_MAX ? (int)file.size : INT_MAX;
    if (!stbi_is_hdr_from_memory(file.data, size) ||
        !stbi_info_from_memory(file.data, size, &width, &height, NULL)) {
        return LK_REFUSE(context, "bad Radiance image: its header must give the format "
                                  "32-bit_rle_rgbe and a size as -Y height +X width");
    }
    if ((int64_t)width * height > (int64_t)size * MAX_PIXELS_PER_BYTE) {
        return refuse_truncated(context);
    }
    if (!lk_allocate_hdr_image(context, arena, width, height, image)) {
        return false;
    }
    source from = {.unread = file};
    // Nothing in this format is skipped.
    stbi_io_callbacks callbacks = {.read = read_bytes, .eof = is_at_end};
    float *pixels = stbi_loadf_from_callbacks(&callbacks, &from, &width, &height, NULL, 3);
    if (from.ran_out) {
        refuse_truncated(context);
    } else if (!pixels) {
        lk_fail(context, LK_ERROR_INPUT, "bad Radiance image: %s", stbi_failure_reason());
    } else {
        memcpy(image->pixels, pixels, (size_t)image->width * image->height * 3 * sizeof(float));
    }
    stbi_image_free(pixels);
    return !lk_failed(context);
}
