#include "setup.h"

#include "guard.h"
#include "progress.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#define SETTINGS_ENDING ".luxkiln.json"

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

static bool ends_with(const char *text, const char *ending) {
    size_t length = strlen(text);
    return length >= strlen(ending) && strcasecmp(text + length - strlen(ending), ending) == 0;
}

static const char *file_name_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static int length_without_ending(const char *path) {
    const char *dot = strrchr(file_name_of(path), '.');
    if (ends_with(path, SETTINGS_ENDING)) {
        return (int)(strlen(path) - strlen(SETTINGS_ENDING));
    }
    return (int)(dot ? (size_t)(dot - path) : strlen(path));
}

void lk_name_after(const char *scene, const char *ending, char name[FILENAME_MAX]) {
    const char *file = file_name_of(scene);
    snprintf(name, FILENAME_MAX, "%.*s%s", length_without_ending(file), file, ending);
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

// The operands by their kind, and the other settings files, in their order.
typedef struct scene_files {
    const char **models, **settings;
    size_t model_count, settings_count;
    char beside[FILENAME_MAX];
} scene_files;

static bool find_settings_beside(const char *model, char path[FILENAME_MAX]) {
    struct stat status;
    snprintf(path, FILENAME_MAX, "%.*s%s", length_without_ending(model), model, SETTINGS_ENDING);
    return lstat(path, &status) == 0;
}

static bool is_among(const char *path, const char *const *others, size_t count) {
    struct stat own, other;
    for (size_t i = 0; i < count && stat(path, &own) == 0; i++) {
        if (stat(others[i], &other) == 0 && own.st_dev == other.st_dev &&
            own.st_ino == other.st_ino) {
            return true;
        }
    }
    return false;
}

static void sort_files(const lk_arguments *arguments, const char *settings_file,
                       scene_files *files) {
    for (size_t i = 0; i < arguments->operand_count; i++) {
        if (!ends_with(arguments->operands[i], ".json")) {
            files->models[files->model_count++] = arguments->operands[i];
        }
    }
    if (files->model_count > 0 && find_settings_beside(files->models[0], files->beside)) {
        files->settings[files->settings_count++] = files->beside;
    }
    for (size_t i = 0; i < arguments->operand_count; i++) {
        if (ends_with(arguments->operands[i], ".json")) {
            files->settings[files->settings_count++] = arguments->operands[i];
        }
    }
    if (settings_file) {
        files->settings[files->settings_count++] = settings_file;
    }
}

static void warn_of_unread_settings(const scene_files *files) {
    for (size_t i = 1; i < files->model_count; i++) {
        char path[FILENAME_MAX];
        if (find_settings_beside(files->models[i], path) &&
            !is_among(path, files->settings, files->settings_count)) {
            lk_complain("warning: %s is not read, as its model is not the first", path);
        }
    }
}

static lk_exit read_settings(const lk_arguments *arguments, const scene_files *files,
                             lk_settings *settings) {
    // Flags are set twice: first to find bad usage before any file is read, last so that they win.
    if (!set_flags(arguments, settings)) {
        return LK_EXIT_USAGE;
    }
    for (size_t i = 0; i < files->settings_count; i++) {
        lk_error error;
        // A file that is read twice would place its models twice.
        if (!is_among(files->settings[i], files->settings + i + 1, files->settings_count - i - 1) &&
            !lk_settings_load(settings, files->settings[i], &error)) {
            return lk_exit_for(&error);
        }
    }
    warn_of_unread_settings(files);
    return set_flags(arguments, settings) ? LK_EXIT_DONE : LK_EXIT_FAILED;
}

static lk_exit work_on_files(const lk_arguments *arguments, const scene_files *files,
                             lk_bake_desc defaults, lk_scene_work work) {
    lk_error error;
    lk_settings *settings = lk_settings_create(&error);
    lk_exit status = settings ? read_settings(arguments, files, settings) : lk_exit_for(&error);
    if (status == LK_EXIT_DONE) {
        lk_settings_watch(settings, lk_guard_reading, NULL);
        lk_scene *scene =
            lk_settings_load_scene(settings, files->models, files->model_count, &error);
        bool ready = scene && lk_settings_apply(settings, scene, &defaults, &error);
        status = ready ? work(arguments, scene, &defaults) : lk_exit_for(&error);
        lk_scene_free(scene);
    }
    lk_settings_free(settings);
    return status;
}

lk_exit lk_work_on_scene(const lk_arguments *arguments, const char *settings_file,
                         lk_bake_desc defaults, lk_scene_work work) {
    size_t most = arguments->operand_count + 2;
    const char **paths = calloc(2 * most, sizeof *paths);
    if (!paths) {
        lk_complain("out of memory");
        return LK_EXIT_FAILED;
    }
    scene_files files = {.models = paths, .settings = paths + most};
    sort_files(arguments, settings_file, &files);
    lk_exit status = work_on_files(arguments, &files, defaults, work);
    free(paths);
    return status;
}
