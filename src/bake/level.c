// The public calls that load a whole scene, from files and from the lists of the settings.
#include "bake/placing.h"
#include "base/folders.h"
#include "base/jobs.h"
#include "import/document.h"
#include "import/record.h"
#include "import/terrain/terrain.h"
#include "scene/space.h"

#include <stdio.h>

static void add_listed_models(lk_context *context, lk_scene *scene, const lk_settings *settings,
                              const lk_model_source *watched) {
    lk_space space = settings->values.space;
    lk_conversion conversion = lk_convert_bare_numbers(space);
    lk_setting_list list = settings->lists[LK_MODEL_LIST];
    for (size_t i = 0; i < list.count && !lk_failed(context); i++) {
        lk_model_desc desc = ((const lk_model_desc *)list.items)[i];
        lk_convert_placement(&conversion, desc.matrix);
        desc.space = (lk_space){space.engine, desc.space.scale > 0 ? desc.space.scale : space.scale,
                                desc.space.axes ? desc.space.axes : space.axes};
        desc.allowed_folder = watched->allowed_folder;
        if (!lk_place_model(context, scene, &desc, *watched).number) {
            char culprit[32];
            snprintf(culprit, sizeof culprit, "models[%zu]", i);
            lk_blame(context, culprit);
        }
    }
}

static void add_listed_terrains(lk_context *context, lk_scene *scene, const lk_settings *settings) {
    lk_conversion conversion = lk_convert_bare_numbers(settings->values.space);
    lk_setting_list list = settings->lists[LK_TERRAIN_LIST];
    for (size_t i = 0; i < list.count && !lk_failed(context); i++) {
        lk_terrain_desc desc = ((const lk_terrain_desc *)list.items)[i];
        lk_convert_point(&conversion, desc.position);
        desc.spacing = (float)(desc.spacing * conversion.metres);
        desc.height = (float)(desc.height * conversion.metres);
        lk_place_terrain(context, scene, &desc, conversion.turn[0][0]);
    }
}

static void warn_of_repeated_models(lk_context *context, const lk_settings *settings,
                                    const char *const *paths, size_t count) {
    lk_setting_list list = settings->lists[LK_MODEL_LIST];
    json_t *ids = json_object();
    for (const lk_model_desc *model = list.items; list.count-- > 0; model++) {
        if (model->id && json_object_get(ids, model->id)) {
            lk_warn(context, "more than one model has the id '%s'", model->id);
        } else if (model->id) {
            json_object_set_new_nocheck(ids, model->id, json_true());
        }
        for (size_t i = 0; i < count; i++) {
            if (lk_same_file(paths[i], model->path)) {
                lk_warn(context,
                        "%s is placed both as it is and by \"models\"; name only the settings file "
                        "if that is not meant",
                        paths[i]);
            }
        }
    }
    json_decref(ids);
}

static void refuse_repeated_tiles(lk_context *context, lk_setting_list list) {
    const lk_terrain_desc *terrains = list.items;
    for (size_t i = 0; i < list.count * list.count && !lk_failed(context); i++) {
        const char *first = terrains[i / list.count].height_map,
                   *other = terrains[i % list.count].height_map;
        if (lk_brings_tile(first, other)) {
            lk_fail(context, LK_ERROR_INPUT,
                    "terrains: %s brings its other tiles, so do not list %s too", first, other);
        }
    }
}

static size_t count_listed(const lk_settings *settings) {
    return settings->lists[LK_MODEL_LIST].count + settings->lists[LK_TERRAIN_LIST].count;
}

// What the settings do to model files. It is empty if they are taken as they are.
static json_t *describe_level(lk_context *context, const lk_settings *settings) {
    lk_space space = settings->values.space;
    json_t *level = json_object();
    if (space.scale > 0) {
        char scale[32]; // as text, which comes back from a file exactly
        snprintf(scale, sizeof scale, "%g", space.scale);
        lk_set_member(context, level, "scale", json_string(scale));
    }
    if (space.axes != LK_AXES_AUTO) {
        lk_set_member(context, level, "axes", json_string(lk_axis_names[space.axes]));
    }
    if (count_listed(settings) > 0) {
        lk_set_member(context, level, "listed", json_integer((json_int_t)count_listed(settings)));
    }
    return level;
}

// Whether we saved the model after doing just this to it. A file that cannot be read is reported
// when it is loaded.
static bool is_made_as(const char *path, const json_t *level) {
    lk_context quiet = {0};
    lk_gltf gltf = {0};
    bool same =
        lk_gltf_read(&quiet, path, NULL, &gltf) && json_equal(lk_level_of(gltf.root), level);
    lk_gltf_free(&gltf);
    return same;
}

static void join_level(lk_context *context, lk_scene *scene, const lk_settings *settings,
                       const char *const *paths, size_t count, const lk_model_source *source) {
    for (size_t i = 0; i < count && !lk_failed(context); i++) {
        lk_model_desc desc = {paths[i], .space = settings->values.space,
                              .allowed_folder = source->allowed_folder};
        lk_place_model(context, scene, &desc, *source);
    }
    add_listed_models(context, scene, settings, source);
    refuse_repeated_tiles(context, settings->lists[LK_TERRAIN_LIST]);
    add_listed_terrains(context, scene, settings);
    warn_of_repeated_models(context, settings, paths, count);
}

static void load_level(lk_context *context, lk_scene *scene, const lk_settings *settings,
                       const char *const *paths, size_t count) {
    size_t listed = count_listed(settings);
    lk_model_source source = {count ? paths[0] : NULL, settings->values.allowed_folder,
                              settings->watch, settings->watch_user};
    json_t *level = describe_level(context, settings);
    bool reshapes = json_object_size(level) > 0;
    if (count == 1 && reshapes && is_made_as(paths[0], level)) {
        lk_warn(context,
                "%s was saved with this scale, axes, models and terrains, so they are not "
                "applied to it again",
                paths[0]);
        lk_adopt_model(context, scene, &source, (lk_space){0});
    } else if (count == 1 && listed == 0) {
        lk_adopt_model(context, scene, &source, settings->values.space);
    } else if (count + listed == 0) {
        lk_fail(context, LK_ERROR_INPUT,
                "there is no model file, and the settings list neither "
                "\"models\" nor \"terrains\"");
    } else if (lk_gltf_create(context, &scene->gltf)) {
        join_level(context, scene, settings, paths, count, &source);
    }
    if (reshapes && !lk_failed(context)) {
        lk_keep_level(context, scene->gltf.root, json_incref(level));
    }
    json_decref(level);
}

lk_scene *lk_settings_load_scene(const lk_settings *settings, const char *const *paths,
                                 size_t count, lk_error *error) {
    lk_context context = {0};
    double start = lk_now();
    bool complete = lk_require(&context, settings, "settings");
    for (size_t i = 0; complete && i < count; i++) {
        complete = lk_require(&context, paths, "paths") && lk_require(&context, paths[i], "path");
    }
    lk_scene *scene = complete ? lk_new_scene(&context) : NULL;
    if (scene) {
        load_level(&context, scene, settings, paths, count);
    }
    if (!lk_finish_loading(&context, scene, start, error)) {
        lk_scene_free(scene);
        return NULL;
    }
    return scene;
}

lk_scene *lk_scene_load(const char *path, lk_error *error) {
    return lk_settings_load_scene(&(lk_settings){0}, &path, 1, error);
}

void lk_settings_watch(lk_settings *settings, lk_watch_fn watch, void *user) {
    if (settings) {
        settings->watch = watch;
        settings->watch_user = user;
    }
}
