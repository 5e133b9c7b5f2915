// Models and terrains as a caller adds them. Leaks are found by the sanitizer run.
#include "base/files.h"
#include "luxkiln.h"
#include "support/check.h"
#include "support/workdir.h"

#include <math.h>
#include <string.h>

// Facing +Z, with 200 to a side.
static const char tile[] = "v 0 0 0\nv 200 0 0\nv 200 200 0\nv 0 200 0\nf 1 2 3 4\n";

static void put_file(const char *path, const void *contents, size_t size) {
    assert_true(lk_write_file(&(lk_context){0}, path, (lk_bytes){(uint8_t *)contents, size}));
}

static void models_and_terrains_join_a_loaded_scene(void **state) {
    (void)state;
    put_file("tile.obj", tile, strlen(tile));
    put_file("flat.r16", "\xff\xff\xff\xff\xff\xff\xff\xff", 8);
    lk_scene *scene = lk_scene_create(NULL);
    lk_model_desc model = {"tile.obj", .space = {.scale = 0.01f, .axes = LK_AXES_Z_UP}};
    assert_int_not_equal(lk_scene_add_model(scene, &model, NULL).number, 0);
    assert_true(lk_scene_save(scene, "first.glb", NULL));
    lk_scene_free(scene);

    scene = lk_scene_load("first.glb", NULL);
    memcpy(model.matrix, (double[16]){1, [5] = 1, [10] = 1, [12] = 5, [15] = 1},
           sizeof model.matrix);
    assert_int_not_equal(lk_scene_add_model(scene, &model, NULL).number, 0);
    model.matrix[13] = 1;
    model.settings.role = LK_ROLE_IGNORED;
    assert_int_not_equal(lk_scene_add_model(scene, &model, NULL).number, 0);
    lk_terrain_desc land = {.height_map = "flat.r16", .height = 0.5f, .position = {10, -0.5, 0}};
    assert_int_not_equal(lk_scene_add_terrain(scene, &land, NULL).number, 0);
    assert_true(lk_scene_has_input(scene, "./flat.r16") && lk_scene_has_input(scene, "first.glb"));
    assert_false(lk_scene_has_input(scene, "."));

    lk_bake_desc desc = {.quality = LK_QUALITY_DRAFT, .device = "cpu", .texel_size = 0.25f};
    lk_bake *bake = lk_bake_scene(scene, &desc, NULL);
    lk_scene_free(scene);
    lk_sample_point points[] = {
        {{1, 0, -1}, {0, 1, 0}}, {{6, 0, -1}, {0, 1, 0}}, {{10.5, 0, 0.5}, {0, 1, 0}}};
    lk_sample_result results[LK_COUNT_OF(points)];
    assert_true(lk_bake_sample(bake, points, LK_COUNT_OF(points), results, NULL));
    for (size_t i = 0; i < LK_COUNT_OF(points); i++) {
        assert_true(results[i].found);
        assert_float_equal(results[i].lux[0], M_PI, 0.03);
    }
    assert_true(lk_bake_save(bake, "out", NULL));
    lk_bake_free(bake);
}

static void a_refused_file_leaves_the_scene_as_it_was(void **state) {
    (void)state;
    static const char stray[] = "{\"asset\": {\"version\": \"2.0\"}, \"materials\": [{}],"
                                "\"nodes\": [{\"children\": [7]}]}";
    put_file("tile.obj", tile, strlen(tile));
    put_file("stray.gltf", stray, strlen(stray));
    lk_scene *scene = lk_scene_load("tile.obj", NULL);
    assert_true(lk_scene_save(scene, "before.glb", NULL));
    const lk_model_desc models[] = {
        {.path = "stray.gltf"},
        {.path = "none.fbx"},
        {.path = NULL},
        {"tile.obj", .id = "\xff"},
        {"tile.obj", .matrix = {NAN}},
        {"tile.obj", .space.scale = -1},
        {"tile.obj", .space.axes = 99},
        {"tile.obj", .settings.density = 1e6f},
    };
    for (size_t i = 0; i < LK_COUNT_OF(models); i++) {
        lk_error error = {0};
        assert_int_equal(lk_scene_add_model(scene, &models[i], &error).number, 0);
        assert_int_not_equal(error.status, LK_OK);
    }
    lk_terrain_desc land = {.height_map = "tile.obj", .height = 1};
    assert_int_equal(lk_scene_add_terrain(scene, &land, NULL).number, 0);
    assert_true(lk_scene_save(scene, "after.glb", NULL));
    lk_scene_free(scene);

    lk_context context = {0};
    lk_arena arena = {0};
    lk_bytes before, after;
    assert_true(lk_read_file(&context, &arena, "before.glb", &before));
    assert_true(lk_read_file(&context, &arena, "after.glb", &after));
    assert_int_equal(before.size, after.size);
    assert_memory_equal(before.data, after.data, before.size);
    lk_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_EMPTY_FOLDER(models_and_terrains_join_a_loaded_scene),
        IN_EMPTY_FOLDER(a_refused_file_leaves_the_scene_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
