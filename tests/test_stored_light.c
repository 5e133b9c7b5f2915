// Light in half floats: the scale, and OpenEXR files.
#include "import/image.h"
#include "store/exr.h"
#include "support/check.h"
#include "support/workdir.h"

#include <math.h>

static double scale_of_greys(const float greys[5], const float *coverage) {
    float pixels[15];
    for (int i = 0; i < 15; i++) {
        pixels[i] = greys[i / 3];
    }
    return lk_choose_scale(pixels, coverage, 5);
}

static void scale_is_the_power_of_two_nearest_the_median(void **state) {
    (void)state;
    assert_near(scale_of_greys((float[]){1, 2, 1400, 9000, 9000}, NULL), 1024, 0);
    assert_near(scale_of_greys((float[]){1, 2, 1500, 9000, 9000}, NULL), 2048, 0);
    assert_near(scale_of_greys((float[]){1e-9f, 1e-9f, 1e-9f, 0, 0}, NULL), 0x1p-30, 0);
}

static void black_and_uncovered_pixels_do_not_count(void **state) {
    (void)state;
    assert_near(scale_of_greys((float[]){0, 0, 0, 0, 8}, NULL), 8, 0);
    assert_near(scale_of_greys((float[]){1, 1, 1, 1, 8}, (float[]){0, 0, 0, 0, 0.1f}), 8, 0);
    assert_near(scale_of_greys((float[]){0, 0, 0, 0, 0}, NULL), 1, 0);
    assert_near(scale_of_greys((float[]){NAN, INFINITY, -1, 4, 4}, NULL), 4, 0);
}

static void the_brightest_pixel_fits_even_in_a_gutter(void **state) {
    (void)state;
    assert_near(scale_of_greys((float[]){1, 1, 1, 1, 65504}, NULL), 1, 0);
    assert_near(scale_of_greys((float[]){1, 1, 1, 1, 65505}, (float[]){1, 1, 1, 1, 0}), 2, 0);
}

static lk_hdr_image through_a_file(lk_arena *arena, const lk_hdr_image *image, double scale) {
    lk_context context = {0};
    lk_bytes file;
    lk_hdr_image result = {0};
    assert_true(lk_encode_exr(&context, arena, image, scale, &file));
    assert_true(lk_write_file(&context, "image.exr", file));
    assert_true(lk_read_hdr_image(&context, arena, "image.exr", &result));
    assert_int_equal(result.width, image->width);
    assert_int_equal(result.height, image->height);
    return result;
}

// Noise over all exponents does not compress, so its chunks are stored as they are.
static void images_come_back_within_half_precision(void **state) {
    (void)state;
    static const uint32_t sizes[][2] = {{1, 1}, {7, 33}, {345, 32}, {64, 100}};
    static const double octaves[] = {28, 0.01, NAN}; // the last stands for black
    uint64_t seed = 1;
    for (size_t i = 0; i < LK_COUNT_OF(sizes) * LK_COUNT_OF(octaves); i++) {
        lk_arena arena = {0};
        lk_hdr_image image = {sizes[i / 3][0], sizes[i / 3][1], NULL};
        size_t count = 3 * (size_t)image.width * image.height;
        image.pixels = LK_NEW(&(lk_context){0}, &arena, float, count);
        for (size_t k = 0; k < count && !isnan(octaves[i % 3]); k++) {
            image.pixels[k] = (float)exp2(octaves[i % 3] * next_random(&seed));
        }
        lk_hdr_image result = through_a_file(&arena, &image, 0x1p14);
        for (size_t k = 0; k < count; k++) {
            assert_near(result.pixels[k] * 0x1p14, image.pixels[k], image.pixels[k] * 0x1p-11);
        }
        lk_arena_free(&arena);
    }
}

static void stored_values_are_finite(void **state) {
    (void)state;
    lk_arena arena = {0};
    lk_hdr_image image =
        through_a_file(&arena, &(lk_hdr_image){1, 1, (float[]){NAN, INFINITY, -1}}, 1);
    assert_near(image.pixels[0], 0, 0);
    assert_near(image.pixels[1], 65504, 0);
    assert_near(image.pixels[2], 0, 0);
    lk_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scale_is_the_power_of_two_nearest_the_median),
        cmocka_unit_test(black_and_uncovered_pixels_do_not_count),
        cmocka_unit_test(the_brightest_pixel_fits_even_in_a_gutter),
        cmocka_unit_test(images_come_back_within_half_precision),
        cmocka_unit_test(stored_values_are_finite),
    };
    return cmocka_run_group_tests(tests, enter_empty_folder, leave_and_remove_folder);
}
