// The kernels' samplers, against their densities and against closed forms.
#include "support/check.h"

#include "kernel/guide.h"
#include "solve/morton.h"

static void sobol_runs_fill_every_stratum(void **state) {
    (void)state;
    for (uint32_t trial = 0; trial < 20; trial++) {
        for (uint32_t columns = 1; columns <= 64; columns *= 2) {
            uint32_t rows = 64 / columns;
            uint64_t filled = 0;
            for (uint32_t i = 0; i < 64; i++) {
                lk_vec2 point = lk_sobol(64 * 7919 * trial + i, lk_hash(trial));
                filled |= UINT64_C(1) << ((uint32_t)(point.y * (float)rows) * columns +
                                          (uint32_t)(point.x * (float)columns));
            }
            assert_true(filled == UINT64_MAX);
        }
    }
}

static void circle_points_match_the_maths_library(void **state) {
    (void)state;
    for (int i = 0; i < 1000; i++) {
        lk_vec2 point = lk_circle_point((float)i / 1000);
        assert_near(point.x, -cos(2 * M_PI * i / 1000), 1e-5);
        assert_near(point.y, -sin(2 * M_PI * i / 1000), 1e-5);
    }
}

// The mean of directions that are as dense as their cosine is two thirds of the normal.
static void cosine_directions_have_the_right_mean(void **state) {
    (void)state;
    const lk_vec3 normals[] = {{0, 0, 1}, {0, 0, -1}, {0.48f, -0.6f, 0.64f}};
    for (size_t n = 0; n < 3; n++) {
        lk_vec3 mean = lk_splat(0);
        for (uint32_t i = 0; i < 4096; i++) {
            lk_vec3 direction = lk_cosine_direction(lk_frame_around(normals[n]), lk_sobol(i, 5));
            assert_near(lk_length(direction), 1, 1e-5);
            mean = lk_add_scaled(mean, direction, 1.0f / 4096);
        }
        assert_near(lk_length(lk_add_scaled(mean, normals[n], -2.0f / 3)), 0, 1e-3);
    }
}

static void packed_directions_come_back(void **state) {
    (void)state;
    uint64_t random = 1;
    for (int i = 0; i < 10000; i++) {
        float x = (float)next_random(&random) - 0.5f;
        float y = (float)next_random(&random) - 0.5f;
        lk_vec3 direction = lk_normalize(lk_vec(x, y, (float)next_random(&random) - 0.5f));
        assert_near(lk_length(lk_sub(lk_unpack_direction(lk_pack_direction(direction)), direction)),
                    0, 1e-4);
    }
}

// Dividing by the density must undo the guide: the sphere is 4π, and a cosine lobe is π.
static void guided_directions_follow_their_density(void **state) {
    (void)state;
    static lk_guide_counts counts = {.total = 1, .samples = 100000};
    static lk_guide guide;
    uint64_t random = 2;
    for (uint32_t bin = 0; bin < LK_GUIDE_BINS; bin++) {
        counts.bright[bin] = 100 + (uint32_t)(2000 * pow(next_random(&random), 8));
    }
    lk_data data = {.guide_counts = &counts, .guides = &guide};
    lk_kernel_guide(&data, 0);
    const uint32_t count = 1 << 18;
    double sphere = 0;
    double lobe = 0;
    for (uint32_t i = 0; i < count; i++) {
        lk_vec3 direction = lk_guided_direction(&guide, lk_sobol(i, 9));
        double density = lk_guided_density(&guide, lk_guide_bin(direction), direction);
        sphere += 1 / (density * count);
        lobe += lk_max(lk_dot(direction, lk_vec(0.48f, -0.6f, 0.64f)), 0) / (density * count);
    }
    assert_near(sphere, 4 * M_PI, 0.01);
    assert_near(lobe, M_PI, 0.005);
}

static void morton_keys_keep_their_cell_and_split_in_space(void **state) {
    (void)state;
    uint64_t key = lk_morton_key(lk_vec(1000.3f, 7.1f, 500000), lk_vec(-1, -1, -1), 0.5f);
    assert_int_equal(lk_morton_coordinate(key, 0), 2002);
    assert_int_equal(lk_morton_coordinate(key, 1), 16);
    assert_int_equal(lk_morton_coordinate(key, 2), 1000002);
    const uint64_t keys[] = {16, 17, 19, 24, 24, 24, 24};
    assert_int_equal(lk_morton_split(keys, 0, 7), 3);
    assert_int_equal(lk_morton_split(keys, 0, 3), 2);
    assert_int_equal(lk_morton_split(keys, 3, 7), 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sobol_runs_fill_every_stratum),
        cmocka_unit_test(circle_points_match_the_maths_library),
        cmocka_unit_test(cosine_directions_have_the_right_mean),
        cmocka_unit_test(packed_directions_come_back),
        cmocka_unit_test(guided_directions_follow_their_density),
        cmocka_unit_test(morton_keys_keep_their_cell_and_split_in_space),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
