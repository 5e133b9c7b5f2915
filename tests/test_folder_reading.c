// What comes back from a bake folder, and how damaged ones are refused.
#include "store/draft.h"
#include "support/check.h"
#include "support/stored_bake.h"
#include "support/workdir.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void assert_same_light(const float *read, const float *written, size_t pixel_count) {
    for (size_t i = 0; i < 3 * pixel_count; i++) {
        assert_near(read[i], written[i], written[i] * 0x1p-11);
    }
}

static void assert_same_corners(const stored_bake *read, const stored_bake *written) {
    const lk_scene_primitive *a = &read->scene.meshes[0].primitives[0];
    const lk_scene_primitive *b = &written->scene.meshes[0].primitives[0];
    assert_int_equal(a->triangle_count, b->triangle_count);
    for (size_t i = 0; i < 3 * (size_t)a->triangle_count; i++) {
        assert_memory_equal(&a->positions[3 * a->indices[i]], &b->positions[3 * b->indices[i]], 12);
    }
    assert_memory_equal(read->layout.unwraps[0].uvs, written->layout.unwraps[0].uvs,
                        6 * sizeof(float) * a->triangle_count);
    // The source's vertices keep their numbers.
    assert_memory_equal(a->positions, b->positions, 3 * sizeof(float) * b->vertex_count);
}

// The larger grid needs 32-bit indices.
static void a_bake_comes_back(void **state) {
    (void)state;
    for (uint32_t side = 4; side <= 256; side += 252) {
        stored_bake written, read;
        make_stored_bake(&written, side, 1);
        assert_true(write_stored_bake(&written, "out"));
        assert_true(read_stored_bake(&read, "out"));
        assert_same_corners(&read, &written);
        // Only the column between the two charts is doubled.
        assert_int_equal(read.scene.meshes[0].primitives[0].vertex_count, side * side + side);
        assert_int_equal(read.layout.unwrap_count, 1);
        assert_int_equal(read.layout.placement_count, 2);
        assert_int_equal(read.layout.pixel_count, written.layout.pixel_count);
        assert_memory_equal(read.layout.placements, written.layout.placements,
                            2 * sizeof(lk_layout_placement));
        assert_memory_equal(read.layout.atlases, written.layout.atlases,
                            2 * sizeof(lk_layout_atlas));
        assert_near(read.layout.texel_size, 0.1f, 0);
        assert_same_light(read.lightmaps.pixels, written.lightmaps.pixels, read.layout.pixel_count);
        assert_same_light(read.scene.sky.color, written.scene.sky.color, 1);
        assert_same_light(read.scene.sky.image.pixels, written.scene.sky.image.pixels, 32);
        free_stored_bake(&written);
        free_stored_bake(&read);
    }
}

static json_t *first_primitive(const lk_gltf *gltf) {
    return lk_item_at(lk_item_at(gltf->root, "meshes", 0), "primitives", 0);
}

static const char *listed_path(const json_t *owner, const char *key, char path[128]) {
    snprintf(path, 128, "out/%s", json_string_value(json_object_get(owner, key)));
    return path;
}

static void morph_targets_and_authored_uv_sets_are_carried(void **state) {
    (void)state;
    stored_bake bake;
    make_stored_bake(&bake, 4, 1);
    json_t *attributes = json_object_get(first_primitive(&bake.gltf), "attributes");
    json_t *positions = json_object_get(attributes, "POSITION");
    json_object_set_new(first_primitive(&bake.gltf), "targets",
                        json_pack("[{sO}]", "POSITION", positions));
    json_object_set(attributes, "TEXCOORD_0", positions);
    json_object_set(attributes, "TEXCOORD_1", positions);
    assert_true(write_stored_bake(&bake, "out"));

    char path[128];
    lk_gltf model;
    json_t *manifest = json_load_file("out/bake.json", 0, NULL);
    assert_int_equal(
        json_integer_value(json_object_get(lk_item_at(manifest, "placements", 0), "uv_set")), 2);
    assert_true(lk_gltf_read(&bake.context, listed_path(manifest, "model", path), NULL, &model));
    json_int_t numbers[3] = {0};
    assert_int_equal(json_unpack(first_primitive(&model), "{s{sIsI}s[{sI}]}", "attributes",
                                 "POSITION", &numbers[0], "TEXCOORD_1", &numbers[1], "targets",
                                 "POSITION", &numbers[2]),
                     0);
    const float *values[3];
    for (int i = 0; i < 3; i++) {
        uint32_t count = 0;
        values[i] = lk_gltf_read_floats(&bake.context, &model.arena, &model, numbers[i], 3, &count);
        assert_int_equal(count, 20);
        assert_memory_equal(values[i], values[0], 3 * sizeof(float) * count);
    }
    json_decref(manifest);
    lk_gltf_free(&model);
    free_stored_bake(&bake);
}

static json_t *write_good_bake(void) {
    stored_bake bake;
    make_stored_bake(&bake, 4, 1);
    assert_true(write_stored_bake(&bake, "out"));
    free_stored_bake(&bake);
    return json_load_file("out/bake.json", 0, NULL);
}

static void assert_unreadable(const char *file, const char *cause) {
    stored_bake bake;
    assert_false(read_stored_bake(&bake, "out"));
    const char *message = bake.context.error.message;
    if (!strstr(message, file) || !strstr(message, cause)) {
        fail_msg("'%s' does not name '%s' and '%s'", message, file, cause);
    }
    assert_int_equal(bake.context.error.status, LK_ERROR_INPUT);
    free_stored_bake(&bake);
}

static void wrong_manifests_are_refused(void **state) {
    (void)state;
    static const struct {
        const char *list, *change, *cause; // no list: the change is at the top
    } faults[] = {
        {NULL, "{\"format\": 2}", "format 2"},
        {NULL, "{\"model\": \"../scene.glb\"}", "plain file name"},
        {NULL, "{\"scale\": 0}", "scale of 0"},
        {NULL, "{\"atlases\": 3}", "must be lists"},
        {NULL, "{\"placements\": []}", "needs exactly one placement"},
        {NULL, "{\"sky\": {\"color\": [1, -1, 1]}}", "negative"},
        {"atlases", "{\"width\": 2000000000}", "it is 13 x 40"},
        {"atlases", "{\"height\": -1}", "atlas 1: -1 is out of range"},
        {"placements", "{\"atlas\": 2}", "placement 1: there is no atlas 2"},
        {"placements", "{\"node\": 99}", "node 1: primitive 0"},
        {"placements", "{\"node\": 0}", "node 1: primitive 0"},
        {"placements", "{\"primitive\": 1}", "node 1: primitive 0"},
        {"placements", "{\"instance\": 1}", "node 1: primitive 0"},
        {"placements", "{\"uv_set\": 5}", "uv_set"},
        {"placements", "{\"uv_offset\": [0.5, 0]}", "outside the atlas"},
        {"placements", "{\"uv_scale\": [1e300, 1]}", "out of range"},
        {"placements", "{\"uv_scale\": [1]}", "placement 1"},
    };
    json_t *good = write_good_bake();
    for (size_t i = 0; i < LK_COUNT_OF(faults); i++) {
        json_t *bad = json_deep_copy(good);
        json_t *target = faults[i].list ? lk_item_at(bad, faults[i].list, 1) : bad;
        assert_int_equal(json_object_update_new(target, json_loads(faults[i].change, 0, NULL)), 0);
        assert_int_equal(json_dump_file(bad, "out/bake.json", 0), 0);
        assert_unreadable("bake.json", faults[i].cause);
        json_decref(bad);
    }
    json_array_append(json_object_get(good, "placements"), lk_item_at(good, "placements", 0));
    assert_int_equal(json_dump_file(good, "out/bake.json", 0), 0);
    assert_unreadable("bake.json", "only 2 of 3 placements");
    assert_int_equal(truncate("out/bake.json", 100), 0);
    assert_unreadable("bake.json", "line 1");
    json_decref(good);
}

static void missing_and_truncated_files_are_named(void **state) {
    (void)state;
    assert_unreadable("out", "No such file");
    json_t *manifest = write_good_bake();
    char paths[3][128];
    listed_path(json_object_get(manifest, "sky"), "image", paths[0]);
    listed_path(lk_item_at(manifest, "atlases", 0), "light", paths[1]);
    listed_path(manifest, "model", paths[2]);
    for (int i = 0; i < 3; i++) {
        assert_int_equal(truncate(paths[i], 400), 0);
        assert_unreadable(paths[i], ": ");
        assert_int_equal(remove(paths[i]), 0);
        assert_unreadable(paths[i], "No such file");
    }
    json_decref(manifest);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_EMPTY_FOLDER(a_bake_comes_back),
        IN_EMPTY_FOLDER(morph_targets_and_authored_uv_sets_are_carried),
        IN_EMPTY_FOLDER(wrong_manifests_are_refused),
        IN_EMPTY_FOLDER(missing_and_truncated_files_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
