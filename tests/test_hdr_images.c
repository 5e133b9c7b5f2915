// Radiance files written byte by byte, and OpenEXR files written by the library's own encoder.
#include "import/codecs.h"
#include "support/documents.h"
#include "support/workdir.h"

#include <math.h>
#include <openexr.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define PATH "sky"

enum {
    WIDTH = 11,
    HEIGHT = 19,
    TILE = 8,
    LEFT = -3, // the data window need not start at 0
    TOP = 5,
};

typedef struct exr_case {
    const char *channels; // one letter each
    exr_pixel_type_t type;
    exr_compression_t compression;
    bool tiled;
} exr_case;

// Planes of red, green, blue and any other channel.
typedef struct planes {
    float values[4][HEIGHT][WIDTH];
} planes;

static planes make_planes(void) {
    planes image;
    for (int i = 0; i < 4 * HEIGHT * WIDTH; i++) {
        image.values[i / (HEIGHT * WIDTH)][i / WIDTH % HEIGHT][i % WIDTH] = (float)i / 4;
    }
    return image;
}

static void write_chunk(exr_context_t exr, const exr_chunk_info_t *chunk, const planes *image,
                        int x, int y) {
    exr_encode_pipeline_t pipeline = EXR_ENCODE_PIPELINE_INITIALIZER;
    assert_int_equal(exr_encoding_initialize(exr, 0, chunk, &pipeline), 0);
    for (int i = 0; i < pipeline.channel_count; i++) {
        exr_coding_channel_info_t *channel = &pipeline.channels[i];
        size_t plane = strcspn("RGB", channel->channel_name);
        channel->encode_from_ptr = (const uint8_t *)&image->values[plane][y][x];
        channel->user_data_type = EXR_PIXEL_FLOAT;
        channel->user_bytes_per_element = sizeof(float);
        channel->user_pixel_stride = sizeof(float);
        channel->user_line_stride = WIDTH * sizeof(float);
    }
    assert_int_equal(exr_encoding_choose_default_routines(exr, 0, &pipeline), 0);
    assert_int_equal(exr_encoding_run(exr, 0, &pipeline), 0);
    exr_encoding_destroy(exr, &pipeline);
}

static exr_context_t start_exr(const exr_case *kind) {
    exr_context_t exr = NULL;
    int part = 0;
    exr_attr_box2i_t window = {{.x = LEFT, .y = TOP},
                               {.x = LEFT + WIDTH - 1, .y = TOP + HEIGHT - 1}};
    assert_int_equal(exr_start_write(&exr, PATH, EXR_WRITE_FILE_DIRECTLY, NULL), 0);
    exr_add_part(exr, NULL, kind->tiled ? EXR_STORAGE_TILED : EXR_STORAGE_SCANLINE, &part);
    exr_initialize_required_attr_simple(exr, part, WIDTH, HEIGHT, kind->compression);
    exr_set_data_window(exr, part, &window);
    if (kind->tiled) {
        exr_set_tile_descriptor(exr, part, TILE, TILE, EXR_TILE_ONE_LEVEL, EXR_TILE_ROUND_DOWN);
    }
    for (const char *name = kind->channels; *name; name++) {
        exr_add_channel(exr, part, (char[]){*name, 0}, kind->type, 0, 1, 1);
    }
    assert_int_equal(exr_write_header(exr), 0);
    return exr;
}

static void write_exr(const exr_case *kind, const planes *image) {
    exr_context_t exr = start_exr(kind);
    exr_chunk_info_t chunk = {0};
    for (int y = 0; y < HEIGHT; y += chunk.height) {
        for (int x = 0; x < WIDTH; x += chunk.width) {
            assert_int_equal(
                kind->tiled ? exr_write_tile_chunk_info(exr, 0, x / TILE, y / TILE, 0, 0, &chunk)
                            : exr_write_scanline_chunk_info(exr, 0, TOP + y, &chunk),
                0);
            write_chunk(exr, &chunk, image, x, y);
        }
    }
    assert_int_equal(exr_finish(&exr), 0);
}

static lk_hdr_image read_back(lk_context *context, lk_arena *arena) {
    lk_hdr_image image;
    lk_read_hdr_image(context, arena, PATH, &image);
    assert_string_equal(context->error.message, "");
    return image;
}

static void assert_refused(const char *cause) {
    lk_context context = {.threads = 1};
    lk_arena arena = {0};
    lk_hdr_image image;
    assert_false(lk_read_hdr_image(&context, &arena, PATH, &image));
    assert_mentions(context.error.message, cause);
    lk_arena_free(&arena);
}

static void assert_every_cut_is_refused(void) {
    lk_context context = {0};
    lk_arena arena = {0};
    lk_bytes file;
    assert_true(lk_read_file(&context, &arena, PATH, &file));
    for (size_t size = file.size; size-- > 0;) {
        assert_int_equal(truncate(PATH, (off_t)size), 0);
        assert_refused(PATH ": ");
    }
    lk_arena_free(&arena);
}

static void every_layout_of_exr_becomes_rgb(void **state) {
    (void)state;
    static const exr_case kinds[] = {
        {"RGB", EXR_PIXEL_HALF, EXR_COMPRESSION_ZIP, false},
        {"RGBA", EXR_PIXEL_FLOAT, EXR_COMPRESSION_ZIP, true},
        {"RGBA", EXR_PIXEL_HALF, EXR_COMPRESSION_RLE, true},
        {"Y", EXR_PIXEL_FLOAT, EXR_COMPRESSION_NONE, false},
    };
    planes written = make_planes();
    for (size_t k = 0; k < LK_COUNT_OF(kinds); k++) {
        lk_context context = {0};
        lk_arena arena = {0};
        write_exr(&kinds[k], &written);
        lk_hdr_image image = read_back(&context, &arena);
        assert_true(image.width == WIDTH && image.height == HEIGHT);
        for (int i = 0; i < WIDTH * HEIGHT * 3; i++) {
            int plane = kinds[k].channels[0] == 'Y' ? 3 : i % 3;
            assert_near(image.pixels[i], written.values[plane][i / 3 / WIDTH][i / 3 % WIDTH], 0);
        }
        lk_arena_free(&arena);
        assert_every_cut_is_refused();
    }
}

static void unusable_exr_files_are_named(void **state) {
    (void)state;
    planes written = make_planes();
    write_exr(&(exr_case){"Z", EXR_PIXEL_FLOAT, EXR_COMPRESSION_NONE, false}, &written);
    assert_refused("needs channels R, G and B");
    write_exr(&(exr_case){"RGB", EXR_PIXEL_FLOAT, EXR_COMPRESSION_B44, false}, &written);
    assert_refused("B44 compression");
}

static void an_exr_file_with_any_byte_changed_is_read_or_refused(void **state) {
    (void)state;
    planes black = {0};
    write_exr(&(exr_case){"RGB", EXR_PIXEL_HALF, EXR_COMPRESSION_ZIP, true}, &black);
    lk_context reading = {0};
    lk_arena arena = {0};
    lk_bytes file;
    assert_true(lk_read_file(&reading, &arena, PATH, &file));
    size_t refused = 0;
    for (size_t i = 0; i < file.size * 2; i++) {
        uint8_t original = file.data[i / 2];
        file.data[i / 2] = i % 2 ? 0xff : original ^ 1;
        lk_context context = {.threads = 1};
        lk_arena scratch = {0};
        lk_hdr_image image;
        bool done = lk_decode_exr(&context, &scratch, file, &image);
        assert_int_equal(context.error.status, done ? LK_OK : LK_ERROR_INPUT);
        refused += !done;
        lk_arena_free(&scratch);
        file.data[i / 2] = original;
    }
    assert_in_range(refused, file.size, file.size * 2 - 1);
    lk_arena_free(&arena);
}

static void negative_and_infinite_values_are_made_safe(void **state) {
    (void)state;
    planes written = {{{{-1, INFINITY}}, {{NAN, 7}}, {{-INFINITY, 2}}}};
    write_exr(&(exr_case){"RGB", EXR_PIXEL_FLOAT, EXR_COMPRESSION_ZIP, false}, &written);
    lk_context context = {0};
    lk_arena arena = {0};
    lk_hdr_image image = read_back(&context, &arena);
    assert_values(image.pixels, 0, 0, 0, 0, 7, 7, 2);
    assert_mentions(context.warnings[0], "3 in all");
    lk_arena_free(&arena);
}

static void write_radiance(const char *size, const uint8_t *row, size_t row_size, int rows) {
    FILE *file = fopen(PATH, "wb");
    assert_non_null(file);
    fprintf(file, "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n%s\n", size);
    for (int y = 0; y < rows; y++) {
        fwrite(row, 1, row_size, file);
    }
    fclose(file);
}

// A value is its byte times 2 to the power of the fourth byte, less 136.
static void radiance_files_are_read_whole_or_refused(void **state) {
    (void)state;
    lk_context context = {0};
    lk_arena arena = {0};
    const uint8_t flat[] = {128, 64, 32, 129, 255, 0, 1, 136};
    write_radiance("-Y 30 +X 2", flat, sizeof flat, 30);
    lk_hdr_image image = read_back(&context, &arena);
    assert_values(image.pixels + 29 * 2 * 3, 0, 1, 0.5, 0.25, 255, 0, 1);
    assert_every_cut_is_refused();

    const uint8_t runs[] = {2, 2, 0, 8, 136, 128, 2, 1, 2, 134, 3, 136, 0, 136, 137};
    write_radiance("-Y 20 +X 8", runs, sizeof runs, 20);
    image = read_back(&context, &arena);
    assert_values(image.pixels + 19 * 8 * 3, 0, 256, 2, 0, 256, 4, 0, 256, 6, 0);
    assert_every_cut_is_refused();

    write_radiance("-Y 9000 +X 9000", runs, sizeof runs, 1);
    assert_refused("truncated");
    lk_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_layout_of_exr_becomes_rgb),
        cmocka_unit_test(unusable_exr_files_are_named),
        cmocka_unit_test(an_exr_file_with_any_byte_changed_is_read_or_refused),
        cmocka_unit_test(negative_and_infinite_values_are_made_safe),
        cmocka_unit_test(radiance_files_are_read_whole_or_refused),
    };
    return cmocka_run_group_tests(tests, enter_empty_folder, leave_and_remove_folder);
}
