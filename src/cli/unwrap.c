// luxkiln unwrap
#include "setup.h"
#include "summary.h"

#include <inttypes.h>
#include <string.h>

enum {
    OUTPUT,
    PICTURE,
    AS_BAKED,
    SETTINGS,
    JSON,
    OPTION_COUNT,
};

static const lk_option options[OPTION_COUNT] = {
    [OUTPUT] = {"--output", "GLB",
                "The model to write. Atlas sizes and placements go beside it, in NAME.layout.json. "
                "Default: NAME.unwrapped.glb in the current folder.",
                "-o"},
    [PICTURE] = {"--picture", "PNG",
                 "Also draw the atlas. Further atlases get _1, _2 and so on in their names.", NULL},
    [AS_BAKED] = {"--as-baked", NULL,
                  "Lay out as bake would. Without this, --uv-per-mesh and --keep-hidden-faces are "
                  "on, so that each mesh can be used anywhere.",
                  NULL},
    [SETTINGS] = LK_SETTINGS_OPTION,
    [JSON] = LK_JSON_OPTION,
};

static bool draw_atlases(const lk_scene *scene, const lk_bake *bake, const char *path,
                         lk_error *error) {
    bool saved = true;
    for (uint32_t i = 0; saved && i < lk_bake_atlas_count(bake); i++) {
        char name[FILENAME_MAX];
        snprintf(name, sizeof name, "%.*s_%" PRIu32 ".png", (int)(strrchr(path, '.') - path), path,
                 i);
        const char *target = i == 0 ? path : name;
        if (lk_scene_has_input(scene, target)) {
            snprintf(error->message, sizeof error->message,
                     "%.400s is part of the scene, which is never replaced", target);
            return false;
        }
        lk_picture *picture = lk_bake_draw_atlas(bake, i, error);
        saved = picture && lk_picture_save(picture, target, error);
        lk_picture_free(picture);
    }
    return saved;
}

static lk_exit unwrap_scene(const lk_arguments *arguments, const lk_scene *scene,
                            const lk_bake_desc *desc) {
    const char *const *values = arguments->values;
    char default_path[FILENAME_MAX];
    lk_name_after(arguments->operands[0], ".unwrapped.glb", default_path);
    const char *path = values[OUTPUT] ? values[OUTPUT] : default_path;
    lk_bake *bake = lk_make_with_progress(lk_unwrap_scene, scene, desc);
    if (!bake) {
        return LK_EXIT_FAILED;
    }
    lk_error error;
    bool done = lk_bake_save_model(bake, path, &error) &&
                (!values[PICTURE] || draw_atlases(scene, bake, values[PICTURE], &error));
    if (done) {
        lk_print_summary(bake);
        fprintf(stderr, "The model is %s\n", path);
        done = !values[JSON] || lk_print_json_report(bake, arguments->operands[0], "model", path);
    } else {
        lk_complain("%s", error.message);
    }
    lk_bake_free(bake);
    return done ? LK_EXIT_DONE : LK_EXIT_FAILED;
}

static lk_exit run(const lk_arguments *arguments) {
    if (!lk_check_ending(arguments, OUTPUT, ".glb") ||
        !lk_check_ending(arguments, PICTURE, ".png")) {
        return LK_EXIT_USAGE;
    }
    bool for_any_use = !arguments->values[AS_BAKED];
    lk_bake_desc defaults = {.uv_per_mesh = for_any_use, .keep_hidden_faces = for_any_use};
    return lk_work_on_scene(arguments, arguments->values[SETTINGS], defaults, unwrap_scene);
}

const lk_command lk_unwrap_command = {
    .name = "unwrap",
    .operands = {"SCENE"},
    .summary = "Give a scene lightmap UVs without baking it.",
    .details = LK_SETTINGS_ORDER,
    .options = options,
    .option_count = OPTION_COUNT,
    .takes_settings = true,
    .run = run,
};
