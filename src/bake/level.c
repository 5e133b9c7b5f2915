// The public calls that load a whole scene, from files and from the lists of the settings.
#include "bake/earlier.h"
#include "bake/placing.h"
#include "base/folders.h"
#include "base/jobs.h"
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

static void load_level(lk_context *context, lk_scene *scene, const lk_settings *settings,
                       const char *const *paths, size_t count) {
    lk_space space = settings->values.space;
    size_t listed = settings->lists[LK_MODEL_LIST].count + settings->lists[LK_TERRAIN_LIST].count;
    lk_model_source source = {count ? paths[0] : NULL, settings->values.allowed_folder,
                              settings->watch, settings->watch_user};
    bool reshapes = listed > 0 || space.scale > 0 || space.axes != LK_AXES_AUTO;
    if (count == 1 && reshapes && lk_is_baked_model(paths[0])) {
        lk_warn(context,
                "%s is a bake's own model, so scale, axes, models and terrains are not "
                "applied to it again",
                paths[0]);
        lk_adopt_model(context, scene, &source, (lk_space){0});
    } else if (count == 1 && listed == 0) {
        lk_adopt_model(context, scene, &source, space);
    } else if (count + listed == 0) {
        lk_fail(context, LK_ERROR_INPUT,
                "there is no model file, and the settings list neither "
                "\"models\" nor \"terrains\"");
    } else if (lk_gltf_create(context, &scene->gltf)) {
        for (size_t i = 0; i < count && !lk_failed(context); i++) {
            lk_model_desc desc = {paths[i], .space = space,
                                  .allowed_folder = source.allowed_folder};
            lk_place_model(context, scene, &desc, source);
        }
        add_listed_models(context, scene, settings, &source);
        refuse_repeated_tiles(context, settings->lists[LK_TERRAIN_LIST]);
        add_listed_terrains(context, scene, settings);
        warn_of_repeated_models(context, settings, paths, count);
    }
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
