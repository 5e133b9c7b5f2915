// PNG and JPEG files, written here by the libraries' own encoders.
#include "import/image.h"
#include "support/documents.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>

typedef struct png_case {
    int color_type, depth;
    uint8_t row[16]; // two pixels
    uint8_t expected[8];
} png_case;

// Interlaced, with a gamma of 1 that a decoder for glTF must ignore. Where there is no alpha
// channel, tRNS makes the colour 1, 2, 3, the grey 1 or the first of the palette clear.
static lk_bytes write_png(lk_arena *arena, const png_case *sample) {
    char *data = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&data, &size);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, stream);
    png_set_IHDR(png, info, 2, 1, sample->depth, sample->color_type, PNG_INTERLACE_ADAM7, 0, 0);
    png_set_gAMA(png, info, 1);
    if (sample->color_type == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, (png_color[]){{10, 20, 30}, {40, 50, 60}}, 2);
    }
    if (!(sample->color_type & PNG_COLOR_MASK_ALPHA)) {
        png_color_16 clear = {.red = 1, .green = 2, .blue = 3, .gray = 1};
        png_set_tRNS(png, info, (png_byte[]){0}, 1, &clear);
    }
    png_set_rows(png, info, (png_bytep[]){(png_bytep)sample->row});
    png_write_png(png, info, PNG_TRANSFORM_IDENTITY, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(stream);
    lk_bytes file = copy_bytes(arena, data, size);
    free(data);
    return file;
}

enum {
    JPEG_SIDE = 16,
};

// Each channel rises by 8 a row, from 20, 60 and 100.
static lk_bytes write_jpeg(lk_arena *arena, int channels, bool progressive) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    unsigned char *data = NULL;
    unsigned long size = 0;
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &data, &size);
    jpeg.image_width = jpeg.image_height = JPEG_SIDE;
    jpeg.input_components = channels;
    jpeg.in_color_space = channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, 100, TRUE);
    if (progressive) {
        jpeg_simple_progression(&jpeg);
    }
    jpeg_start_compress(&jpeg, TRUE);
    for (int y = 0; y < JPEG_SIDE; y++) {
        JSAMPLE row[JPEG_SIDE * 3];
        for (int i = 0; i < JPEG_SIDE * channels; i++) {
            row[i] = (JSAMPLE)(20 + 40 * (i % channels) + 8 * y);
        }
        jpeg_write_scanlines(&jpeg, (JSAMPROW[]){row}, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    lk_bytes file = copy_bytes(arena, data, size);
    free(data);
    return file;
}

static lk_scene_image decode(lk_arena *arena, lk_bytes file) {
    lk_context context = {0};
    lk_scene_image image;
    lk_decode_image(&context, arena, file, &image);
    assert_string_equal(context.error.message, "");
    return image;
}

static void assert_every_cut_is_refused(lk_arena *arena, lk_bytes file) {
    for (size_t size = 0; size < file.size; size++) {
        lk_context context = {0};
        lk_scene_image image;
        assert_false(lk_decode_image(&context, arena, copy_bytes(arena, file.data, size), &image));
        assert_mentions(context.error.message, size < 4 ? "image" : "truncated");
    }
}

static void every_kind_of_png_becomes_rgba(void **state) {
    (void)state;
    static const png_case samples[] = {
        {PNG_COLOR_TYPE_GRAY, 2, {0x60}, {85, 85, 85, 0, 170, 170, 170, 255}},
        {PNG_COLOR_TYPE_GRAY, 16, {0, 1, 128, 128}, {0, 0, 0, 0, 128, 128, 128, 255}},
        {PNG_COLOR_TYPE_GRAY_ALPHA, 8, {9, 8, 7, 6}, {9, 9, 9, 8, 7, 7, 7, 6}},
        {PNG_COLOR_TYPE_PALETTE, 1, {0x80}, {40, 50, 60, 255, 10, 20, 30, 0}},
        {PNG_COLOR_TYPE_RGB, 8, {1, 2, 3, 1, 2, 99}, {1, 2, 3, 0, 1, 2, 99, 255}},
        {PNG_COLOR_TYPE_RGBA, 16, {50, 50, 0, 255, 255, 255, 7, 7}, {50, 1, 255, 7}},
    };
    lk_arena arena = {0};
    for (size_t i = 0; i < LK_COUNT_OF(samples); i++) {
        lk_bytes file = write_png(&arena, &samples[i]);
        lk_scene_image image = decode(&arena, file);
        assert_true(image.width == 2 && image.height == 1);
        assert_memory_equal(image.pixels, samples[i].expected, 8);
        assert_every_cut_is_refused(&arena, file);
    }
    lk_arena_free(&arena);
}

static void grey_colour_and_progressive_jpeg_become_rgba(void **state) {
    (void)state;
    lk_arena arena = {0};
    for (int kind = 0; kind < 3; kind++) {
        lk_bytes file = write_jpeg(&arena, kind == 0 ? 1 : 3, kind == 2);
        lk_scene_image image = decode(&arena, file);
        int step = kind == 0 ? 0 : 40;
        for (int y = 0; y < JPEG_SIDE; y++) {
            int red = 20 + 8 * y;
            assert_values(image.pixels + y * JPEG_SIDE * 4, 2, red, red + step, red + 2 * step,
                          255);
        }
        assert_every_cut_is_refused(&arena, file);
    }
    lk_arena_free(&arena);
}

static void a_huge_size_is_refused_before_decoding(void **state) {
    (void)state;
    lk_context context = {0};
    lk_arena arena = {0};
    lk_bytes file = write_jpeg(&arena, 3, false);
    uint8_t *frame = file.data;
    while (frame[0] != 0xff || frame[1] != 0xc0) {
        frame++;
    }
    memset(frame + 5, 0xf0, 4);
    lk_scene_image image;
    assert_false(lk_decode_image(&context, &arena, file, &image));
    assert_mentions(context.error.message, "61680 x 61680 pixels are more than the limit");
    lk_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_png_becomes_rgba),
        cmocka_unit_test(grey_colour_and_progressive_jpeg_become_rgba),
        cmocka_unit_test(a_huge_size_is_refused_before_decoding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
