// luxkiln bake
#include "cli.h"
#include "progress.h"
#include "summary.h"

#include <stdio.h>
#include <string.h>

enum {
    OUTPUT,
    SETTINGS,
    JSON,
    OPTION_COUNT,
};

static const lk_option options[OPTION_COUNT] = {
    [OUTPUT] = {"--output", "FOLDER",
                "Where the bake goes. An earlier bake there is replaced, and other files are left "
                "alone. Default: NAME.bake in the current folder.",
                "-o"},
    [SETTINGS] = {"--settings", "FILE", "A JSON file of settings.", NULL},
    [JSON] = {"--json", NULL, "Print a report on standard output.", NULL},
};

static bool set_flags(const lk_arguments *arguments, lk_settings *settings) {
    for (size_t i = arguments->first_setting; i < arguments->option_count; i++) {
        const lk_setting_info *setting = &arguments->settings[i];
        const char *text = arguments->values[i];
        lk_error error;
        if (text && !lk_settings_set(settings, setting->key, text, &error)) {
            lk_complain("%s \"%s\": %s", setting->flag, text, error.message);
            return false;
        }
    }
    return true;
}

static void name_folder_after(const char *scene, char folder[FILENAME_MAX]) {
    const char *slash = strrchr(scene, '/');
    const char *name = slash ? slash + 1 : scene;
    const char *dot = strrchr(name, '.');
    size_t length = dot ? (size_t)(dot - name) : strlen(name);
    snprintf(folder, FILENAME_MAX, "%.*s.bake", (int)length, name);
}

static lk_exit bake_scene(const lk_arguments *arguments, lk_scene *scene,
                          const lk_settings *settings) {
    const char *path = arguments->operands[0];
    char default_folder[FILENAME_MAX];
    name_folder_after(path, default_folder);
    lk_bake_desc desc = {
        .folder = arguments->values[OUTPUT] ? arguments->values[OUTPUT] : default_folder,
    };
    lk_error error;
    if (!lk_settings_apply(settings, scene, &desc, &error)) {
        return lk_exit_for(&error);
    }

    lk_progress_display display = lk_start_progress();
    desc.progress = lk_show_progress;
    desc.progress_user = &display;
    lk_bake *bake = lk_bake_scene(scene, &desc, &error);
    lk_end_progress(&display);
    if (!bake) {
        lk_complain("%s", error.message);
        return LK_EXIT_FAILED;
    }

    lk_print_summary(bake, desc.folder);
    bool reported = !arguments->values[JSON] || lk_print_json_report(bake, path, desc.folder);
    lk_bake_free(bake);
    return reported ? LK_EXIT_DONE : LK_EXIT_FAILED;
}

static lk_exit load_and_bake(const lk_arguments *arguments, lk_settings *settings) {
    // Flags are set twice: first to find bad usage before any file is read, last so that they win.
    if (!set_flags(arguments, settings)) {
        return LK_EXIT_USAGE;
    }
    const char *path = arguments->operands[0];
    const char *file = arguments->values[SETTINGS];
    lk_error error;
    if (!lk_settings_load_beside(settings, path, &error) ||
        (file && !lk_settings_load(settings, file, &error))) {
        return lk_exit_for(&error);
    }
    if (!set_flags(arguments, settings)) {
        return LK_EXIT_FAILED;
    }
    lk_scene *scene = lk_scene_load(path, &error);
    lk_exit status = scene ? bake_scene(arguments, scene, settings) : lk_exit_for(&error);
    lk_scene_free(scene);
    return status;
}

static lk_exit run(const lk_arguments *arguments) {
    lk_error error;
    lk_settings *settings = lk_settings_create(&error);
    lk_exit status = settings ? load_and_bake(arguments, settings) : lk_exit_for(&error);
    lk_settings_free(settings);
    return status;
}

const lk_command lk_bake_command = {
    .name = "bake",
    .operands = {"SCENE"},
    .summary = "Bake a .glb or .gltf scene into lightmaps.",
    .details = "Settings come from the defaults, then NAME.luxkiln.json beside the scene NAME.glb, "
               "then --settings, then flags.",
    .options = options,
    .option_count = OPTION_COUNT,
    .takes_settings = true,
    .run = run,
};
