#include "setup.h"

#include "progress.h"

#include <string.h>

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

void lk_name_after(const char *scene, const char *ending, char name[FILENAME_MAX]) {
    const char *slash = strrchr(scene, '/');
    const char *file = slash ? slash + 1 : scene;
    const char *dot = strrchr(file, '.');
    size_t length = dot ? (size_t)(dot - file) : strlen(file);
    snprintf(name, FILENAME_MAX, "%.*s%s", (int)length, file, ending);
}

lk_bake *lk_make_with_progress(lk_bake *(*make)(const lk_scene *, const lk_bake_desc *, lk_error *),
                               const lk_scene *scene, const lk_bake_desc *desc) {
    lk_progress_display display = lk_start_progress();
    lk_bake_desc shown = *desc;
    shown.progress = lk_show_progress;
    shown.progress_user = &display;
    lk_error error;
    lk_bake *bake = make(scene, &shown, &error);
    lk_end_progress(&display);
    if (!bake) {
        lk_complain("%s", error.message);
    }
    return bake;
}

static lk_exit read_settings(const lk_arguments *arguments, const char *file,
                             lk_settings *settings) {
    // Flags are set twice: first to find bad usage before any file is read, last so that they win.
    if (!set_flags(arguments, settings)) {
        return LK_EXIT_USAGE;
    }
    lk_error error;
    if (!lk_settings_load_beside(settings, arguments->operands[0], &error) ||
        (file && !lk_settings_load(settings, file, &error))) {
        return lk_exit_for(&error);
    }
    return set_flags(arguments, settings) ? LK_EXIT_DONE : LK_EXIT_FAILED;
}

lk_exit lk_work_on_scene(const lk_arguments *arguments, const char *settings_file,
                         lk_bake_desc defaults, lk_scene_work work) {
    lk_error error;
    lk_settings *settings = lk_settings_create(&error);
    lk_exit status =
        settings ? read_settings(arguments, settings_file, settings) : lk_exit_for(&error);
    if (status == LK_EXIT_DONE) {
        lk_scene *scene = lk_scene_load(arguments->operands[0], &error);
        bool ready = scene && lk_settings_apply(settings, scene, &defaults, &error);
        status = ready ? work(arguments, scene, &defaults) : lk_exit_for(&error);
        lk_scene_free(scene);
    }
    lk_settings_free(settings);
    return status;
}
