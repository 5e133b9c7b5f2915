// libpng's full interface, because the simplified one applies gamma, which glTF forbids.
#include "import/codecs.h"

#include <png.h>
#include <string.h>

static void on_error(png_structp png, const char *message) {
    lk_fail(png_get_error_ptr(png), LK_ERROR_INPUT, "bad PNG image: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *message) {
    (void)png;
    (void)message;
}

static void read_bytes(png_structp png, png_bytep bytes, size_t size) {
    lk_bytes *unread = png_get_io_ptr(png);
    if (size > unread->size) {
        png_error(png, "it is truncated");
    }
    memcpy(bytes, unread->data, size);
    *unread = (lk_bytes){unread->data + size, unread->size - size};
}

static void read_pixels(png_structp png, png_infop info, const lk_scene_image *image) {
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++) {
        for (size_t y = 0; y < image->height; y++) {
            png_read_row(png, image->pixels + y * image->width * 4, NULL);
        }
    }
    png_read_end(png, NULL);
}

static bool read_png(png_structp png, png_infop info, lk_scene_image *image) {
    if (setjmp(png_jmpbuf(png))) {
        return false;
    }
    // Skips every optional chunk but tRNS.
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, info);
    image->width = png_get_image_width(png, info);
    image->height = png_get_image_height(png, info);
    if (image->pixels) {
        read_pixels(png, info, image);
    }
    return true;
}

bool lk_decode_png_into(lk_context *context, lk_bytes file, lk_scene_image *image) {
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, context, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &file, read_bytes);
    bool done = info ? read_png(png, info, image)
                     : lk_fail(context, LK_ERROR_MEMORY, "out of memory for a PNG decoder");
    png_destroy_read_struct(&png, &info, NULL);
    return done;
}
