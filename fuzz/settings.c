// Each input is tried as a settings file, and as the record of settings in a model.
#include "import/gltf.h"
#include "import/record.h"

#include <math.h>
#include <stdlib.h>

static const char MODEL[] =
    "{\"asset\": {\"version\": \"2.0\"}, \"materials\": [{\"name\": \"Wall\"}], \"extensions\": {"
    "\"KHR_lights_punctual\": {\"lights\": [{\"type\": \"spot\"}, {\"type\": \"directional\"}]},"
    "\"EXT_lights_area\": {\"lights\": [{\"type\": \"rect\"}, {\"type\": \"disk\"}]}}, \"nodes\": ["
    "{\"name\": \"Lamp\", \"extensions\": {\"KHR_lights_punctual\": {\"light\": 0},"
    "\"EXT_lights_area\": {\"light\": 0}}}, {\"name\": \"Sun\", \"extensions\": {"
    "\"KHR_lights_punctual\": {\"light\": 1}, \"EXT_lights_area\": {\"light\": 1}}}]}";

static bool is_sound(const lk_scene_light *light) {
    const float *way = light->direction;
    return isfinite(light->intensity[0] + light->intensity[1] + light->intensity[2]) &&
           fabsf(way[0] * way[0] + way[1] * way[1] + way[2] * way[2] - 1) < 1e-4f;
}

// Takes over `record`.
static void import_with(const lk_gltf *gltf, json_t *record) {
    lk_context context = {0};
    lk_scene_data scene = {0};
    if (record && lk_keep_record(&context, gltf->root, record) &&
        lk_gltf_import(&context, gltf, NULL, &scene)) {
        for (uint32_t i = 0; i < scene.light_count; i++) {
            if (!is_sound(&scene.lights[i])) {
                abort();
            }
        }
    }
    lk_arena_free(&scene.arena);
}

// No file is to be opened on the fuzzer's word.
static void forget_paths(lk_rules rules) {
    for (size_t i = 0; i < rules.count; i++) {
        rules.items[i].values.light.ies = NULL;
        rules.items[i].given &= ~LK_LIGHT_BIT(ies);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static lk_gltf gltf;
    gltf.root = gltf.root ? gltf.root : json_loads(MODEL, 0, NULL);
    json_object_del(json_object_get(gltf.root, "asset"), "extras");

    lk_context context = {0};
    lk_settings settings = {0};
    lk_bytes file = {(uint8_t *)data, size};
    if (lk_read_settings(&context, &settings, "folder/settings.json", file)) {
        forget_paths(settings.rules[LK_LIGHT_RULES]);
        forget_paths(settings.rules[LK_NEW_LIGHTS]);
        lk_fill_sky_desc(&settings, &(lk_sky_desc){0});
        import_with(&gltf, lk_make_record(&context, gltf.root, &settings));
    } else {
        import_with(&gltf, json_loadb((const char *)data, size, 0, NULL));
    }
    lk_arena_free(&settings.arena);
    return 0;
}
