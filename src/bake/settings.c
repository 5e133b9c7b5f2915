// The public calls on settings.
#include "bake/handles.h"
#include "import/record.h"

#include <stdlib.h>
#include <string.h>

lk_settings *lk_settings_create(lk_error *error) {
    lk_context context = {0};
    lk_settings *settings = lk_new_handle(&context, sizeof(lk_settings));
    lk_finish_call(&context, error);
    return settings;
}

void lk_settings_free(lk_settings *settings) {
    lk_free_handle(settings);
}

bool lk_settings_load(lk_settings *settings, const char *path, lk_error *error) {
    lk_context context = {0};
    if (lk_require(&context, settings, "settings") && lk_require(&context, path, "path")) {
        lk_read_settings_file(&context, settings, path);
    }
    return lk_finish_call(&context, error);
}

bool lk_settings_load_beside(lk_settings *settings, const char *scene_path, lk_error *error) {
    lk_context context = {0};
    if (lk_require(&context, settings, "settings") &&
        lk_require(&context, scene_path, "scene_path")) {
        const char *path = lk_format(&context, &settings->arena, "%.*s.luxkiln.json",
                                     (int)lk_length_without_extension(scene_path), scene_path);
        if (path && lk_file_exists(path)) {
            lk_read_settings_file(&context, settings, path);
        }
    }
    return lk_finish_call(&context, error);
}

bool lk_settings_set(lk_settings *settings, const char *key, const char *text, lk_error *error) {
    lk_context context = {0};
    if (lk_require(&context, settings, "settings") && lk_require(&context, key, "key") &&
        lk_require(&context, text, "text")) {
        lk_read_setting_text(&context, settings, key, text);
    }
    return lk_finish_call(&context, error);
}

bool lk_settings_apply(const lk_settings *settings, lk_scene *scene, lk_bake_desc *desc,
                       lk_error *error) {
    lk_context context = {0};
    json_t *record = NULL;
    if (lk_require(&context, settings, "settings") && lk_require(&context, scene, "scene") &&
        lk_require(&context, desc, "desc")) {
        record = lk_make_record(&context, scene->gltf.root, settings);
    }
    lk_sky_desc sky;
    if (record && lk_fill_sky_desc(settings, &sky) && !lk_scene_set_sky(scene, &sky, error)) {
        json_decref(record);
        return false;
    }
    if (record && lk_keep_record(&context, scene->gltf.root, record)) {
        lk_fill_bake_desc(settings, desc);
    }
    return lk_finish_call(&context, error);
}

char *lk_settings_schema(lk_error *error) {
    lk_context context = {0};
    json_t *schema = lk_make_settings_schema();
    char *text = json_dumps(schema, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    json_decref(schema);
    if (!text) {
        lk_fail(&context, LK_ERROR_MEMORY, "out of memory");
    }
    lk_finish_call(&context, error);
    return text;
}
