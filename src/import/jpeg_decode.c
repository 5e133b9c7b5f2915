#include "import/codecs.h"

#include <setjmp.h>
#include <stdio.h>

// In this order, as each needs the one before.
#include <jpeglib.h>

#include <jerror.h>

enum {
    // A progressive image has about ten. Each costs a pass over all pixels, however short it is.
    MAX_SCANS = 256,
};

typedef struct jpeg_reader {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    lk_context *context;
} jpeg_reader;

static _Noreturn void give_up(j_common_ptr jpeg, const char *cause) {
    jpeg_reader *reader = jpeg->client_data;
    lk_fail(reader->context, LK_ERROR_INPUT, "bad JPEG image: %s", cause);
    longjmp(reader->escape, 1);
}

static void on_error(j_common_ptr jpeg) {
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    give_up(jpeg, jpeg->err->msg_code == JWRN_JPEG_EOF ? "it is truncated" : message);
}

// libjpeg only warns of lost data, and paints it grey. A few warnings leave the pixels whole.
static void on_message(j_common_ptr jpeg, int level) {
    int code = jpeg->err->msg_code;
    bool harmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR ||
                    code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL;
    if (level < 0 && !harmless) {
        on_error(jpeg);
    }
}

static void on_progress(j_common_ptr jpeg) {
    const jpeg_reader *reader = jpeg->client_data;
    if (reader->jpeg.input_scan_number > MAX_SCANS) {
        give_up(jpeg, "it has too many scans");
    }
}

static void read_pixels(j_decompress_ptr jpeg, const lk_scene_image *image) {
    if (jpeg->num_components == 4) {
        give_up((j_common_ptr)jpeg, "CMYK is not supported; save it as RGB");
    }
    jpeg->out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < image->height) {
        JSAMPROW row = image->pixels + (size_t)jpeg->output_scanline * image->width * 4;
        jpeg_read_scanlines(jpeg, &row, 1);
    }
    jpeg_finish_decompress(jpeg);
}

static bool read_jpeg(jpeg_reader *reader, lk_bytes file, lk_scene_image *image) {
    if (setjmp(reader->escape)) {
        return false;
    }
    jpeg_create_decompress(&reader->jpeg);
    reader->jpeg.progress = &reader->progress;
    jpeg_mem_src(&reader->jpeg, file.data, file.size);
    jpeg_read_header(&reader->jpeg, TRUE);
    image->width = reader->jpeg.image_width;
    image->height = reader->jpeg.image_height;
    if (image->pixels) {
        read_pixels(&reader->jpeg, image);
    }
    return true;
}

bool lk_decode_jpeg_into(lk_context *context, lk_bytes file, lk_scene_image *image) {
    jpeg_reader reader = {.context = context, .progress.progress_monitor = on_progress};
    reader.jpeg.client_data = &reader;
    reader.jpeg.err = jpeg_std_error(&reader.errors);
    reader.errors.error_exit = on_error;
    reader.errors.emit_message = on_message;
    bool done = read_jpeg(&reader, file, image);
    jpeg_destroy_decompress(&reader.jpeg);
    return done;
}
