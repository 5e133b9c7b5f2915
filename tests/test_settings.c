#include "base/files.h"
#include "scene/settings.h"
#include "support/check.h"
#include "support/workdir.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static bool load(lk_context *context, lk_settings *settings, const char *text) {
    assert_true(lk_write_file(context, "./s.json", (lk_bytes){(uint8_t *)text, strlen(text)}));
    return lk_read_settings_file(context, settings, "./s.json");
}

static lk_settings loaded(const char *text) {
    lk_context context = {0};
    lk_settings settings = {0};
    if (!load(&context, &settings, text)) {
        fail_msg("%s", context.error.message);
    }
    return settings;
}

static void assert_refused(const lk_context *context, lk_status status, const char *phrase) {
    if (context->error.status != status || !strstr(context->error.message, phrase)) {
        fail_msg("\"%s\" (%d) lacks \"%s\"", context->error.message, context->error.status, phrase);
    }
}

static void reads_a_file_as_windows_saves_it(void **state) {
    (void)state;
    lk_settings settings =
        loaded("\xEF\xBB\xBF{\r\n\"$schema\": \"x\", \"quality\": \"high\", \"threads\": 3.0,\r\n"
               "\"device\": \"opencl:12\", \"texel_size\": 1e-6, \"reference\": true}\r\n");
    lk_bake_desc desc = {.max_atlas_size = 512, .folder = "out"};
    lk_fill_bake_desc(&settings, &desc);
    assert_int_equal(desc.quality, LK_QUALITY_HIGH);
    assert_int_equal(desc.threads, 3);
    assert_string_equal(desc.device, "opencl:12");
    assert_near(desc.texel_size, 1e-6, 1e-12);
    assert_true(desc.reference);
    assert_int_equal(desc.max_atlas_size, 512);
    assert_string_equal(desc.folder, "out");
    assert_true(lk_check_bake_desc(&(lk_context){0}, &desc));
    assert_false(lk_fill_sky_desc(&settings, &(lk_sky_desc){0}));
    lk_arena_free(&settings.arena);
}

static void a_quality_flag_takes_back_earlier_samples_and_time(void **state) {
    (void)state;
    lk_settings settings = loaded("{\"samples\": 40, \"time\": 9}");
    lk_bake_desc before = {0};
    lk_bake_desc after = {0};
    lk_fill_bake_desc(&settings, &before);
    assert_true(lk_settings_set(&settings, "quality", "high", NULL));
    lk_fill_bake_desc(&settings, &after);
    assert_true(before.samples == 40 && before.time == 9);
    assert_true(after.samples == 0 && after.time == 0 && after.quality == LK_QUALITY_HIGH);
    lk_arena_free(&settings.arena);
}

static void flags_override_even_with_the_default(void **state) {
    (void)state;
    lk_settings settings = loaded("{\"quality\": \"high\", \"reference\": true, \"threads\": 2}");
    lk_context context = {0};
    assert_true(lk_read_setting_text(&context, &settings, "quality", "standard"));
    assert_true(lk_read_setting_text(&context, &settings, "reference", "false"));
    assert_true(lk_read_setting_text(&context, &settings, "texel_size", ".5"));
    lk_bake_desc desc = {.quality = LK_QUALITY_DRAFT, .reference = true};
    lk_fill_bake_desc(&settings, &desc);
    assert_int_equal(desc.quality, LK_QUALITY_STANDARD);
    assert_false(desc.reference);
    assert_near(desc.texel_size, 0.5, 0);
    assert_int_equal(desc.threads, 2);
    lk_arena_free(&settings.arena);
}

static void sky_is_colour_times_intensity(void **state) {
    (void)state;
    static const struct {
        const char *text;
        float blue;
        const char *path;
    } cases[] = {
        {"{\"sky\": {\"color\": [1, 2, 3], \"intensity\": 2}}", 6, NULL},
        {"{\"sky\": {\"intensity\": 5}}", 5, NULL},
        {"{\"sky\": {\"image\": \"../a.hdr\"}}", 1, "./../a.hdr"},
        {"{\"sky\": {\"image\": \"/a.hdr\", \"color\": [1, 0, 0]}}", 0, "/a.hdr"},
        {"{\"sky\": {\"image\": \"a.hdr\", \"intensity\": 0}}", 0, NULL},
        {"{\"sky\": {\"image\": \"\"}}", 0, NULL},
        {"{\"sky\": {\"image\": \"skies\\\\noon.hdr\"}}", 1, "./skies/noon.hdr"},
        {"{\"engine\": \"blender\", \"sky\": {\"intensity\": 2}}", 2 * 683, NULL},
    };
    for (size_t i = 0; i < LK_COUNT_OF(cases); i++) {
        lk_settings settings = loaded(cases[i].text);
        lk_sky_desc sky;
        assert_true(lk_fill_sky_desc(&settings, &sky));
        assert_near(sky.color[2], cases[i].blue, 0);
        assert_string_equal(sky.path ? sky.path : "none", cases[i].path ? cases[i].path : "none");
        lk_arena_free(&settings.arena);
    }
}

static void bad_files_are_named_and_change_nothing(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "s.json: line 1"},
        {"{\n\n\"threads\": 4,}", "s.json: line 3"},
        {"{\"threads\": 4,\r\n}", "remove the comma before the bracket"},
        {"{\"sky\": {\"color\": [1, 1, 1, ]}}", "remove the comma"},
        {"{\n// why\n\"threads\": 4}",
         "line 2 is not valid UTF-8 JSON: string or '}' expected near '/'; JSON has no comments"},
        {"{\"threads\": 4 /* why */}", "JSON has no comments"},
        {"{“threads”: 4}", "use straight quotes"},
        {"{'threads': 4}", "use double quotes"},
        {"{\"threads\":\xC2\xA0 4}", "no-break space"},
        {"\xFF\xFE{", "not as UTF-16"},
        {"{\"sky\": {\"image\": \"caf\xE9.hdr\"}}", "save the file as UTF-8"},
        {"{\"sky\": {\"image\": \"C:\\skies\\a.hdr\"}}", "write / or \\\\ in paths"},
        {"{\"sky\": {\"image\": \"skies\\noon.hdr\"}}", "sky.image: in JSON a backslash"},
        {"{\"models\": {}}", "models must be an array"},
        {"{\"models\": [{\"file\": \"a\"}, \"b\"]}", "models[1]: must be an object"},
        {"{\"models\": [{\"id\": 1}]}", "models[0]: \"file\" is missing"},
        {"{\"models\": [{\"file\": \"a\", \"id\": 1.5}]}", "text or a whole number"},
        {"{\"models\": [{\"file\": \"a\", \"matrix\": [1]}]}", "matrix must be 16 numbers"},
        {"{\"terrains\": [{\"height_map\": \"a\"}]}", "\"height\" is missing"},
        {"{\"terrains\": [{\"hieght\": 1}]}", "did you mean \"height\"?"},
        {"{\"lights\": {\"A\": {\"type\": \"spot\"}}}", "unknown setting \"type\""},
        {"{\"lights\": {\"A\": {\"position\": [0, 1e99, 0]}}}", "3 numbers from -1e+12"},
        {"{\"materials\": {\"A\": {\"opacity\": 2}}}", "materials \"A\": opacity must be"},
        {"[]", "must be a JSON object"},
        {"{\"threads\": 4, \"threads\": 5}", "duplicate"},
        {"{\"threads\": 4, \"texelSize\": 1}", "did you mean \"texel_size\"?"},
        {"{\"sky\": {\"colour\": [1, 1, 1]}}", "did you mean \"sky.color\"?"},
        {"{\"intensity\": 2}", "did you mean \"sky.intensity\"?"},
        {"{\"skys\": {}}", "did you mean \"sky\"?"},
        {"{\"light\": {}}", "did you mean \"lights\"?"},
        {"{\"sky.color\": [1, 1, 1]}", "as \"sky\": {\"color\""},
        {"{\"sky\": \"a.hdr\"}", "sky must be an object"},
        {"{\"sky\": {\"color\": [1, 1]}}", "three numbers"},
        {"{\"sky\": {\"color\": [1, -1, 1]}}", "three numbers from 0"},
        {"{\"sky\": {\"image\": 1}}", "a path"},
        {"{\"threads\": 1.5}", "whole number"},
        {"{\"texel_size\": 0}", "from 1e-06"},
        {"{\"texel_size\": 1e300}", "to 1e+06"},
        {"{\"texel_size\": \"0.1\"}", "a number"},
        {"{\"reference\": 1}", "true or false"},
        {"{\"lights\": []}", "lights must be an object"},
        {"{\"lights\": {\"A\": 1}}", "lights \"A\": must be an object"},
        {"{\"lights\": {\"A\": {}, \"B\": {\"raduis\": 1}}}", "did you mean \"radius\"?"},
        {"{\"lights\": {\"A\": {\"angle\": 181}}}", "lights \"A\": angle must be"},
    };
    lk_settings settings = loaded("{\"threads\": 2, \"lights\": {\"*\": {\"radius\": 1}}}");
    for (size_t i = 0; i < LK_COUNT_OF(cases); i++) {
        lk_context context = {0};
        assert_false(load(&context, &settings, cases[i][0]));
        assert_refused(&context, LK_ERROR_INPUT, cases[i][1]);
        assert_refused(&context, LK_ERROR_INPUT, "s.json");
        assert_int_equal(settings.values.bake.threads, 2);
        assert_int_equal(settings.rules[LK_LIGHT_RULES].count, 1);
        assert_int_equal(settings.lists[LK_MODEL_LIST].count, 0);
        assert_false(lk_fill_sky_desc(&settings, &(lk_sky_desc){0}));
    }
    lk_arena_free(&settings.arena);
}

static void bad_flags_change_nothing(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"texel_size", ""},      {"texel_size", "5cm"},    {"texel_size", "nan"},
        {"texel_size", "0,1"},   {"threads", "0"},         {"max_atlas_size", "16385"},
        {"sky.color", "1,2"},    {"sky.color", "1,2,3,"},  {"sky.color", "1,inf,3"},
        {"sky.color", "1,2,-3"}, {"sky.color", "1,2,3,4"}, {"device", "opencl:"},
        {"device", "opencl:-1"}, {"quality", "High"},      {"reference", "yes"},
        {"banana", "1"},
    };
    lk_settings settings = {0};
    for (size_t i = 0; i < LK_COUNT_OF(cases); i++) {
        lk_context context = {0};
        assert_false(lk_read_setting_text(&context, &settings, cases[i][0], cases[i][1]));
        assert_refused(&context, LK_ERROR_ARGUMENT, cases[i][0]);
        assert_near(settings.values.sky_color[0], 0, 0);
        assert_null(memchr(settings.values.given, true, sizeof settings.values.given));
    }
}

static void descs_are_held_to_the_same_ranges(void **state) {
    (void)state;
    const struct {
        lk_bake_desc desc;
        const char *key;
    } cases[] = {
        {{.quality = (lk_quality)3}, "quality"}, {{.device = ""}, "device"},
        {{.texel_size = -1}, "texel_size"},      {{.texel_size = NAN}, "texel_size"},
        {{.threads = UINT32_MAX}, "threads"},    {{.max_atlas_size = 31}, "max_atlas_size"},
    };
    for (size_t i = 0; i < LK_COUNT_OF(cases); i++) {
        lk_context context = {0};
        assert_false(lk_check_bake_desc(&context, &cases[i].desc));
        assert_refused(&context, LK_ERROR_ARGUMENT, cases[i].key);
    }
}

static void lists_grow_with_each_file(void **state) {
    (void)state;
    lk_settings settings = loaded(
        "{\"models\": [{\"file\": \"a.fbx\", \"id\": 9007199254740993, \"axes\": \"z_up\", "
        "\"matrix\": [1,0,0,0, 0,1,0,0, 0,0,1,0, 7000.001,0,0,1]}], "
        "\"terrains\": [{\"height_map\": \"h.png\", \"height\": 50, \"position\": [1, 2, 3]}]}");
    assert_true(load(&(lk_context){0}, &settings, "{\"models\": [{\"file\": \"/b.glb\"}]}"));
    const lk_model_desc *models = settings.lists[LK_MODEL_LIST].items;
    const lk_terrain_desc *terrain = settings.lists[LK_TERRAIN_LIST].items;
    assert_int_equal(settings.lists[LK_MODEL_LIST].count, 2);
    assert_string_equal(models[0].path, "./a.fbx");
    assert_string_equal(models[0].id, "9007199254740993");
    assert_int_equal(models[0].space.axes, LK_AXES_Z_UP);
    assert_near(models[0].matrix[12], 7000.001, 0);
    assert_string_equal(models[1].path, "/b.glb");
    assert_true(!models[1].id && models[1].matrix[15] == 0);
    assert_string_equal(terrain->height_map, "./h.png");
    assert_true(terrain->height == 50 && terrain->position[2] == 3);
    lk_arena_free(&settings.arena);
}

static void assert_file_refused(const char *phrase) {
    lk_context context = {0};
    lk_settings settings = {0};
    assert_false(lk_read_settings_file(&context, &settings, "s.json"));
    assert_refused(&context, LK_ERROR_INPUT, phrase);
    lk_arena_free(&settings.arena);
}

static void size_depth_and_patterns_are_limited(void **state) {
    (void)state;
    FILE *file = fopen("s.json", "wb");
    fputs("{\"nodes\": {", file);
    for (int i = 0; i < 10000; i++) {
        fprintf(file, "\"%d\": {},", i);
    }
    fputs("\"*\": {}}}", file);
    fflush(file);
    assert_file_refused("nodes has 10001 patterns; the limit is 10000");
    rewind(file);
    for (int i = 0; i < 100000; i++) {
        fputc('[', file);
    }
    fflush(file);
    assert_file_refused("depth");
    fseek(file, 64L << 20, SEEK_SET);
    fputc(' ', file);
    fclose(file);
    assert_file_refused("up to 64 MB");
}

static void only_near_names_are_suggested(void **state) {
    (void)state;
    static const char *const names[] = {"bake", "render", "sample"};
    assert_string_equal(lk_nearest_name("bkae", names, 3), "bake");
    assert_string_equal(lk_nearest_name("RENDER", names, 3), "render");
    assert_null(lk_nearest_name("export", names, 3));
    assert_null(lk_nearest_name("", names, 3));
    char long_word[300] = {0};
    memset(long_word, 'e', sizeof long_word - 1);
    assert_null(lk_nearest_name(long_word, names, 3));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_a_file_as_windows_saves_it),
        cmocka_unit_test(a_quality_flag_takes_back_earlier_samples_and_time),
        cmocka_unit_test(flags_override_even_with_the_default),
        cmocka_unit_test(sky_is_colour_times_intensity),
        cmocka_unit_test(bad_files_are_named_and_change_nothing),
        cmocka_unit_test(bad_flags_change_nothing),
        cmocka_unit_test(descs_are_held_to_the_same_ranges),
        cmocka_unit_test(lists_grow_with_each_file),
        cmocka_unit_test(size_depth_and_patterns_are_limited),
        cmocka_unit_test(only_near_names_are_suggested),
    };
    return cmocka_run_group_tests(tests, enter_empty_folder, leave_and_remove_folder);
}
