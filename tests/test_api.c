// The library as a caller sees it. Leaks are found by the sanitizer run.
#include "luxkiln.h"
#include "support/check.h"
#include "support/workdir.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define PI 3.14159265358979

static const float floor_positions[] = {-1, 0, -1, -1, 0, 1, 1, 0, 1, 1, 0, -1};
static const uint32_t floor_indices[] = {0, 1, 2, 0, 2, 3};
static const lk_sky_desc blue_sky = {.color = {0.25f, 0.5f, 2}};
static const lk_bake_desc quick = {
    .quality = LK_QUALITY_DRAFT, .device = "cpu", .texel_size = 0.125f};

// Two floors of 2 x 2 m that share a mesh, at x = 0 and x = 3, with no light.
static lk_scene *make_floors(float emission) {
    lk_scene *scene = lk_scene_create(NULL);
    lk_material_desc material = {.base_color = {0.5f, 0.5f, 0.5f}, .emission = {emission}};
    lk_primitive_desc quad = {
        .vertex_count = 4,
        .positions = floor_positions,
        .index_count = 6,
        .indices = floor_indices,
        .material = lk_scene_add_material(scene, &material, NULL),
    };
    lk_mesh_desc mesh = {.primitive_count = 1, .primitives = &quad};
    lk_node_desc node = {.name = "near", .mesh = lk_scene_add_mesh(scene, &mesh, NULL)};
    assert_int_equal(lk_scene_add_node(scene, &node, NULL).number, 1);
    node = (lk_node_desc){"far", node.mesh,
                          .matrix = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 3, 0, 0, 1}};
    assert_int_equal(lk_scene_add_node(scene, &node, NULL).number, 2);
    return scene;
}

// Floors under a lamp of 100 cd, 2 m above the origin.
static lk_scene *make_lit_floors(void) {
    lk_scene *scene = make_floors(0);
    lk_light_desc lamp = {.name = "Lamp", .position = {0, 2, 0}, .intensity = 100};
    assert_true(lk_scene_add_light(scene, &lamp, NULL));
    return scene;
}

static double lamp_lux(double x, double z) {
    return 100 * 2 / pow(x * x + 4 + z * z, 1.5);
}

static lk_bake *bake_and_free(lk_scene *scene, const lk_bake_desc *desc) {
    lk_error error = {0};
    lk_bake *bake = lk_bake_scene(scene, desc, &error);
    lk_scene_free(scene);
    if (!bake) {
        fail_msg("%s", error.message);
    }
    return bake;
}

static float blue_lux_at(const lk_bake *bake, double x, double z) {
    lk_sample_point point = {.position = {x, 0, z}, .normal = {0, 1, 0}};
    lk_sample_result result;
    assert_true(lk_bake_sample(bake, &point, 1, &result, NULL));
    assert_true(result.found);
    return result.lux[2];
}

// Clears the error for the next call.
static void assert_refused(bool succeeded, lk_error *error, lk_status status, const char *phrase) {
    if (succeeded || error->status != status || !strstr(error->message, phrase)) {
        fail_msg("\"%s\" (%d) lacks \"%s\"", error->message, error->status, phrase);
    }
    *error = (lk_error){0};
}

static void null_arguments_are_errors(void **state) {
    (void)state;
    lk_error error = {0};
    lk_status wrong = LK_ERROR_ARGUMENT;
    lk_scene *scene = make_floors(0);
    assert_refused(lk_scene_load(NULL, &error), &error, wrong, "path");
    assert_refused(lk_scene_add_mesh(scene, NULL, &error).number, &error, wrong, "desc");
    assert_refused(lk_scene_add_light(NULL, &(lk_light_desc){0}, &error), &error, wrong, "scene");
    assert_refused(lk_scene_set_sky(scene, NULL, &error), &error, wrong, "desc");
    assert_refused(lk_scene_save(scene, NULL, &error), &error, wrong, "path");
    assert_refused(lk_bake_scene(NULL, NULL, &error), &error, wrong, "scene");
    assert_refused(lk_bake_save(NULL, "out", &error), &error, wrong, "bake");
    assert_refused(lk_bake_open(NULL, &error), &error, wrong, "folder");
    assert_refused(lk_bake_sample(NULL, NULL, 0, NULL, &error), &error, wrong, "bake");
    assert_refused(lk_bake_render(NULL, NULL, &error), &error, wrong, "bake");
    assert_refused(lk_picture_save(NULL, "a.png", &error), &error, wrong, "picture");
    assert_refused(lk_settings_load(NULL, "a.json", &error), &error, wrong, "settings");
    assert_refused(lk_settings_apply(NULL, scene, NULL, &error), &error, wrong, "settings");
    assert_null(lk_bake_scene(NULL, NULL, NULL));
    assert_null(lk_bake_atlas(NULL, 0).pixels);
    lk_scene_free(scene);
}

static void bad_input_is_refused_and_changes_nothing(void **state) {
    (void)state;
    lk_error error = {0};
    lk_scene *scene = lk_scene_create(NULL);
    assert_refused(lk_bake_scene(scene, &quick, &error), &error, LK_ERROR_INPUT, "triangles");
    lk_scene_free(scene);

    scene = make_floors(0);
    lk_bake_desc desc = {.texel_size = INFINITY};
    assert_refused(lk_bake_scene(scene, &desc, &error), &error, LK_ERROR_ARGUMENT, "texel_size");
    desc = (lk_bake_desc){.device = "opencl:999"};
    assert_refused(lk_bake_scene(scene, &desc, &error), &error, LK_ERROR_DEVICE, "opencl:999");

    assert_true(lk_scene_set_sky(scene, &blue_sky, NULL));
    const float pixel[3] = {1, NAN, 1};
    const lk_sky_desc skies[] = {
        {.color = {1, -1, 1}},
        {.pixels = pixel},
        {.pixels = pixel, .width = 1, .height = 1},
        {.path = "no-sky.hdr"},
    };
    for (size_t i = 0; i < sizeof skies / sizeof skies[0]; i++) {
        assert_refused(lk_scene_set_sky(scene, &skies[i], &error), &error, LK_ERROR_INPUT, "sky");
    }
    lk_bake *bake = bake_and_free(scene, &quick);
    assert_near(blue_lux_at(bake, 0, 0), 2 * PI, 0.1);

    lk_sample_result result;
    assert_refused(lk_bake_sample(bake, &(lk_sample_point){0}, 1, &result, &error), &error,
                   LK_ERROR_INPUT, "normal");
    lk_render_desc shot = {.eye = {1, 1, 1}, .target = {1, 1, 1}};
    assert_refused(lk_bake_render(bake, &shot, &error), &error, LK_ERROR_ARGUMENT, "target");
    shot = (lk_render_desc){.vertical_fov = 60};
    assert_refused(lk_bake_render(bake, &shot, &error), &error, LK_ERROR_ARGUMENT, "field of view");
    lk_bake_free(bake);
}

// Looks up the centre of a placement's triangle as an engine would, and gives the lamp's true
// light.
static void read_centre(const lk_bake *bake, const lk_placement_info *placement, size_t triangle,
                        double *baked, double *expected) {
    double x = 3.0 * placement->node, z = 0;
    double uv[2] = {placement->uv_offset[0], placement->uv_offset[1]};
    for (size_t corner = 0; corner < 3; corner++) {
        size_t vertex = floor_indices[3 * placement->triangles[triangle] + corner];
        x += floor_positions[3 * vertex] / 3;
        z += floor_positions[3 * vertex + 2] / 3;
        for (size_t axis = 0; axis < 2; axis++) {
            uv[axis] +=
                placement->uvs[6 * triangle + 2 * corner + axis] * placement->uv_scale[axis] / 3;
        }
    }
    lk_atlas_info atlas = lk_bake_atlas(bake, placement->atlas);
    size_t texel = (size_t)(uv[1] * atlas.height) * atlas.width + (size_t)(uv[0] * atlas.width);
    *baked = atlas.pixels[3 * texel] * PI;
    *expected = lamp_lux(x, z);
}

static void placements_lead_to_the_right_light(void **state) {
    (void)state;
    lk_bake_desc desc = quick;
    desc.max_atlas_size = 32; // room for one floor each
    lk_bake *bake = bake_and_free(make_lit_floors(), &desc);
    assert_int_equal(lk_bake_atlas_count(bake), 2);
    assert_int_equal(lk_bake_placement_count(bake), 2);
    for (uint32_t i = 0; i < 2; i++) {
        lk_placement_info placement = lk_bake_placement(bake, i);
        assert_string_equal(placement.name, placement.node ? "far" : "near");
        assert_int_equal(placement.triangle_count, 2);
        for (size_t triangle = 0; triangle < 2; triangle++) {
            double baked, expected;
            read_centre(bake, &placement, triangle, &baked, &expected);
            assert_near(baked, expected, 0.07 * expected); // up to half a texel away
        }
    }
    assert_null(lk_bake_placement(bake, 2).uvs);
    assert_null(lk_bake_atlas(bake, 2).pixels);

    const lk_report *report = lk_bake_report(bake);
    assert_int_equal(report->triangles, 4);
    assert_near(report->fill * (double)report->atlas_texels, 8 / (0.125 * 0.125), 30);
    assert_false(report->texel_size_chosen);
    assert_string_equal(report->device, "cpu");
    assert_string_equal(report->stages[report->stage_count - 1].name, "filter");
    assert_int_equal(report->warning_count, 0);
    lk_bake_free(bake);
}

static void only_an_unlit_scene_gets_a_neutral_sky(void **state) {
    (void)state;
    for (int emission = 0; emission <= 1; emission++) {
        lk_bake *bake = bake_and_free(make_floors((float)emission), &quick);
        assert_near(blue_lux_at(bake, 0, 0), emission ? 0 : PI, 0.05);
        assert_int_equal(lk_bake_report(bake)->warning_count, emission ? 0 : 1);
        lk_bake_free(bake);
    }
}

static void sky_pixels_are_copied_and_untinted(void **state) {
    (void)state;
    float pixels[8 * 4 * 3];
    for (size_t i = 0; i < sizeof pixels / sizeof pixels[0]; i++) {
        pixels[i] = 3;
    }
    lk_scene *scene = make_floors(0);
    lk_sky_desc sky = {.pixels = pixels, .width = 8, .height = 4};
    assert_true(lk_scene_set_sky(scene, &sky, NULL));
    memset(pixels, 0, sizeof pixels);
    lk_bake *bake = lk_bake_scene(scene, &quick, NULL);
    assert_true(lk_scene_set_sky(scene, &(lk_sky_desc){0}, NULL));
    assert_near(blue_lux_at(bake, 0, 0), 3 * PI, 0.3);

    lk_render_desc shot = {.width = 32, .eye = {0, 1, 0}, .target = {0, 9, 1}};
    lk_picture *picture = lk_bake_render(bake, &shot, NULL);
    assert_int_equal(picture->height, 18);
    assert_in_range(picture->pixels[0], 1, 255);
    lk_picture_free(picture);
    lk_bake_free(bake);
    lk_scene_free(scene);
}

typedef struct watcher {
    int calls, cancel_at;
    const char *cancel_in; // a stage, or NULL
    double done;
} watcher;

static bool watch(void *user, const char *stage, double done) {
    watcher *seen = user;
    assert_non_null(stage);
    assert_true(seen->done < 1 && done >= seen->done && done <= 1);
    assert_true(seen->cancel_at == 0 || seen->calls < seen->cancel_at);
    seen->done = done;
    if (seen->cancel_in && strcmp(stage, seen->cancel_in) == 0) {
        seen->cancel_at = seen->calls + 1;
    }
    return ++seen->calls != seen->cancel_at;
}

static void assert_cancels(const lk_scene *scene, lk_bake_desc desc, watcher seen) {
    desc.progress_user = &seen;
    lk_error error = {0};
    assert_refused(lk_bake_scene(scene, &desc, &error), &error, LK_CANCELLED, "cancelled");
    assert_int_not_equal(access(desc.folder, F_OK), 0);
}

static void progress_rises_and_every_call_can_cancel(void **state) {
    (void)state;
    lk_scene *scene = make_lit_floors();
    watcher whole = {0};
    lk_bake_desc desc = quick;
    desc.texel_size = 0.5f;
    desc.threads = 1;
    desc.progress = watch;
    desc.progress_user = &whole;
    lk_bake_free(lk_bake_scene(scene, &desc, NULL));
    assert_near(whole.done, 1, 0);
    assert_true(whole.calls > 7);

    // With a folder the bake goes on, so the last two of these fall in the preview. Kernels report
    // by the clock, so a quicker run can get as far as saving.
    desc.folder = "cancelled";
    for (int call = 1; call <= whole.calls + 1; call++) {
        assert_cancels(scene, desc, (watcher){.cancel_at = call, .cancel_in = "save"});
    }
    assert_cancels(scene, desc, (watcher){.cancel_in = "save"});
    lk_scene_free(scene);
}

static void a_saved_bake_opens_with_the_same_light(void **state) {
    (void)state;
    lk_error error = {0};
    lk_bake *bake = bake_and_free(make_lit_floors(), &quick);
    assert_true(lk_bake_save(bake, "saved", NULL));
    assert_int_equal(access("saved/preview.png", F_OK), 0);
    lk_bake *opened = lk_bake_open("saved", NULL);
    assert_int_equal(lk_bake_placement_count(opened), 2);
    assert_int_equal(lk_bake_report(opened)->atlas_texels, lk_bake_report(bake)->atlas_texels);
    for (int x = 0; x <= 3; x += 3) {
        float lux = blue_lux_at(bake, x, 0.4);
        assert_near(lux, lamp_lux(x, 0.4), 0.02 * lux);
        assert_near(blue_lux_at(opened, x, 0.4), lux, 0.002 * lux); // half floats
    }
    assert_refused(lk_bake_save(opened, "copy", &error), &error, LK_ERROR_ARGUMENT, "opened");
    lk_bake_free(opened);
    lk_bake_free(bake);
}

static void a_bake_of_a_changed_scene_is_not_saved(void **state) {
    (void)state;
    lk_error error = {0};
    lk_scene *scene = make_floors(0);
    lk_bake *bake = lk_bake_scene(scene, &quick, NULL);
    assert_true(lk_scene_add_light(scene, &(lk_light_desc){.intensity = 1}, NULL));
    assert_refused(lk_bake_save(bake, "stale", &error), &error, LK_ERROR_ARGUMENT, "added to");
    lk_bake_free(bake);
    lk_scene_free(scene);
}

static void a_saved_scene_bakes_with_the_settings_beside_it(void **state) {
    (void)state;
    lk_scene *scene = make_lit_floors();
    assert_true(lk_scene_save(scene, "floors.v2.glb", NULL));
    lk_scene_free(scene);
    FILE *file = fopen("floors.v2.luxkiln.json", "w");
    fputs("{\"texel_size\": 0.25, \"sky\": {\"color\": [0, 0, 2]},"
          " \"lights\": {\"Lamp\": {\"radius\": 0.01}, \"Torch\": {}}}",
          file);
    fclose(file);

    scene = lk_scene_load("floors.v2.glb", NULL);
    lk_settings *settings = lk_settings_create(NULL);
    lk_bake_desc desc = quick;
    assert_true(lk_settings_load_beside(settings, "floors.v2.glb", NULL));
    assert_true(lk_settings_load_beside(settings, "none.glb", NULL));
    assert_true(lk_settings_apply(settings, scene, &desc, NULL));
    lk_bake *bake = bake_and_free(scene, &desc);
    lk_settings_free(settings);
    const lk_report *report = lk_bake_report(bake);
    assert_near(report->texel_size, 0.25, 0);
    assert_near(blue_lux_at(bake, 3, 0), lamp_lux(3, 0) + 2 * PI, 0.3);
    assert_int_equal(report->warning_count, 1);
    assert_non_null(strstr(report->warnings[0], "Torch"));
    lk_bake_free(bake);
}

static void the_device_list_keeps_to_its_capacity(void **state) {
    (void)state;
    lk_device_info devices[2] = {[1] = {.id = "untouched"}};
    assert_int_equal(lk_list_devices(devices, 1), lk_list_devices(NULL, 0));
    assert_string_equal(devices[0].id, "cpu");
    assert_string_equal(devices[1].id, "untouched");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(null_arguments_are_errors),
        cmocka_unit_test(bad_input_is_refused_and_changes_nothing),
        cmocka_unit_test(placements_lead_to_the_right_light),
        cmocka_unit_test(only_an_unlit_scene_gets_a_neutral_sky),
        cmocka_unit_test(sky_pixels_are_copied_and_untinted),
        cmocka_unit_test(progress_rises_and_every_call_can_cancel),
        cmocka_unit_test(a_saved_bake_opens_with_the_same_light),
        cmocka_unit_test(a_bake_of_a_changed_scene_is_not_saved),
        cmocka_unit_test(a_saved_scene_bakes_with_the_settings_beside_it),
        cmocka_unit_test(the_device_list_keeps_to_its_capacity),
    };
    return cmocka_run_group_tests(tests, enter_empty_folder, leave_and_remove_folder);
}
