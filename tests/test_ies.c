// The IES reader, and the kernels' look-up in what it gives.
#include "import/ies.h"
#include "kernel/lamp_forms.h"
#include "support/documents.h"
#include "support/light_files.h"
#include "support/workdir.h"

#define HEADER(counts) "TILT=NONE\n1 -1 1 " counts " 2 0 0 0\n1 1 9\n"

static lk_arena arena;

static lk_light_profile decoded(const char *text) {
    lk_context context = {0};
    lk_light_profile profile;
    if (!lk_decode_ies(&context, &arena, copy_bytes(&arena, text, strlen(text)), &profile)) {
        fail_msg("%s: %s", text, context.error.message);
    }
    return profile;
}

// For a lamp that is not turned.
static double candela_towards(lk_light_profile profile, lk_vec3 way) {
    lk_lamp lamp = {.axis = {0, 0, -1}};
    lk_lamp_form form = {.shape = LK_SHAPE_PROFILE_C + profile.photometry - LK_PHOTOMETRY_C,
                         .x_axis = {1, 0, 0},
                         .y_axis = {0, 1, 0},
                         .vertical_count = profile.vertical_count,
                         .horizontal_count = profile.horizontal_count};
    lk_data data = {.profile_numbers = profile.numbers};
    return profile.peak * lk_profile_share(&data, &lamp, &form, lk_normalize(way));
}

static void files_as_makers_save_them(void **state) {
    (void)state;
    static const char from_windows[] =
        "IESNA:LM-63-2002\r\n[MANUFAC] L\xFC"
        "ders\r\n[MORE] TILT=5\r\nTILT=NONE\r\n"
        "1 -1 1.0 2 1 1 2 -0.08 0 0\r\n1.0 1.0 9\r\n0.0 90.0\r\n0.0\r\n100 -0.1\r\nEND\r\n\x1a";
    static const char *const files[] = {
        from_windows,
        "\xEF\xBB\xBFIESNA91\rTILT = NONE\r1,1000,2,2,1,1,1,0,0,0,\r1,1,9,\r0,90,\r0,\r5e1,0",
        "of 1986\nTILT=INCLUDE\n1\n2\n0 90\n1 .5\n1 900 4\n2 1 1 1 0 0 0 .5 .5 9 0\t90 0 100 0",
        "\xEF\xBB\xBFTilt=None\n1 -1 1 2 1 1 2 0 0 0 1 1 9 0 90 0 100 0\n-------\n",
        "IES:LM-63-2019\nTILT=lamp.tlt\n1 -1 1 2. 1. 1 2 0 0 0\n1 1.11100 9\n0 90\n0\n100 0\n",
        "IESNA:LM-63-1995\nTILT=NONE\n1 -1 1 2 1 1 2 0 0 0\n0 0 0\n0 90\n0\n100 0\n",
    };
    for (size_t i = 0; i < LK_COUNT_OF(files); i++) {
        lk_light_profile profile = decoded(files[i]);
        assert_near(candela_towards(profile, lk_vec(0, 0, -1)), 100, 1e-3);
        assert_near(candela_towards(profile, lk_vec(0, -1, -1)), 50, 1e-3);
        assert_near(candela_towards(profile, lk_vec(1, 0, 0.1f)), 0, 0);
    }
}

static void symmetries_are_unfolded(void **state) {
    (void)state;
    static const struct {
        const char *text;
        double candela[4]; // 45° from the axis, towards +X, +Y, -X and -Y
    } cases[] = {
        {HEADER("2 2 1") "0 90  0 90  1 1 2 2", {1, 2, 1, 2}},
        {HEADER("2 3 1") "0 90  0 90 180  1 1 2 2 3 3", {1, 2, 3, 2}},
        {HEADER("2 3 1") "0 90  90 180 270  1 1 2 2 3 3", {2, 1, 2, 3}},
        {HEADER("2 3 1") "0 90  -90 0 90  1 1 2 2 3 3", {2, 3, 2, 1}},
        {HEADER("2 4 1") "0 90  0 90 180 270  1 1 2 2 3 3 4 4", {1, 2, 3, 4}},
        {HEADER("2 3 1") "0 90  0 180 360  1 1 3 3 1 1", {1, 2, 3, 2}},
        {HEADER("2 1 1") "90 180  0  1 1", {0, 0, 0, 0}},
        {HEADER("2 2 2") "-90 90  0 90  2 6 0 0", {5, 2, 3, 2}},
        {HEADER("2 2 3") "-30 60  -90 90  0 0 6 6", {3, 1.5, 0, 4.5}},
    };
    const lk_vec3 ways[] = {{1, 0, -1}, {0, 1, -1}, {-1, 0, -1}, {0, -1, -1}};
    for (size_t i = 0; i < LK_COUNT_OF(cases); i++) {
        lk_light_profile profile = decoded(cases[i].text);
        for (int way = 0; way < 4; way++) {
            assert_near(candela_towards(profile, ways[way]), cases[i].candela[way], 1e-4);
        }
    }
}

static double cosine_lobe(double vertical, double horizontal) {
    return 10 * cos(vertical) * cos(horizontal);
}

static void lumens_add_up(void **state) {
    (void)state;
    assert_near(decoded(HEADER("2 1 1") "0 180 0 7 7").solid_angle, 4 * M_PI, 1e-5);
    assert_near(decoded(HEADER("2 2 1") "0 60 0 90 7 7 7 7").solid_angle, M_PI, 1e-5);
    const ies_table tables[] = {{1, {0, 90, 2}, {0, 0, 1}, cosine_lobe},
                                {2, {-90, 90, 2}, {0, 90, 2}, cosine_lobe},
                                {3, {-90, 90, 2}, {-90, 90, 2}, cosine_lobe}};
    for (size_t i = 0; i < LK_COUNT_OF(tables); i++) {
        lk_light_profile profile;
        write_ies("lobe.ies", tables[i]);
        assert_true(
            lk_read_ies_file(&(lk_context){0}, &arena, "lobe.ies", &(lk_bytes){0}, &profile));
        assert_near(profile.peak * profile.solid_angle, 10 * M_PI, 0.02);
    }
}

static void each_fault_is_named(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "no line starts with TILT="},
        {"TILT=NONE", "ends among its first 13 numbers"},
        {"TILT=INCLUDE\n1 1e9", "number of tilt angles is 1e+09"},
        {HEADER("2.5 1 1"), "number of vertical angles is 2.5"},
        {HEADER("2 0 1"), "number of horizontal angles is 0"},
        {HEADER("2 1 4"), "photometric type is 4"},
        {HEADER("3600 3600 1") "0", "ends among its vertical angles"},
        {HEADER("2 1 1") "90 0 0 1 1", "vertical angles must rise"},
        {HEADER("2 1 1") "0 90 361 1 1", "horizontal angles must rise from -180 to 360"},
        {HEADER("2 1 1") "0 90 0 1", "ends among its candela values"},
        {HEADER("2 1 1") "0 90 0 1 nan", "candela values is not a number"},
        {HEADER("2 1 1") "0 90 0 1 2cd", "candela values is not a number"},
        {HEADER("2 1 1") "0 90 0 1,5 2,5", "written with commas"},
        {HEADER("2 1 1") "0 90 0 0 0", "gives no light"},
        {HEADER("1 1 1") "0 0 5", "gives no light"},
    };
    for (size_t i = 0; i < LK_COUNT_OF(cases); i++) {
        lk_context context = {0};
        lk_bytes file = copy_bytes(&arena, cases[i][0], strlen(cases[i][0]));
        assert_false(lk_decode_ies(&context, &arena, file, &(lk_light_profile){0}));
        assert_mentions(context.error.message, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_as_makers_save_them),
        cmocka_unit_test(symmetries_are_unfolded),
        IN_EMPTY_FOLDER(lumens_add_up),
        cmocka_unit_test(each_fault_is_named),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    lk_arena_free(&arena);
    return failures;
}
