// luxkiln bake
#include "setup.h"
#include "summary.h"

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
    [SETTINGS] = LK_SETTINGS_OPTION,
    [JSON] = LK_JSON_OPTION,
};

static lk_exit bake_scene(const lk_arguments *arguments, const lk_scene *scene,
                          const lk_bake_desc *desc) {
    lk_bake *bake = lk_make_with_progress(lk_bake_scene, scene, desc);
    if (!bake) {
        return LK_EXIT_FAILED;
    }
    const char *folder = desc->folder;
    const char *slash = folder[0] && folder[strlen(folder) - 1] == '/' ? "" : "/";
    lk_print_summary(bake);
    fprintf(stderr, "The bake is in %s, and a picture of it in %s%spreview.png\n", folder, folder,
            slash);
    bool reported = !arguments->values[JSON] ||
                    lk_print_json_report(bake, arguments->operands[0], "folder", folder);
    lk_bake_free(bake);
    return reported ? LK_EXIT_DONE : LK_EXIT_FAILED;
}

static lk_exit run(const lk_arguments *arguments) {
    char default_folder[FILENAME_MAX];
    lk_name_after(arguments->operands[0], ".bake", default_folder);
    const char *folder = arguments->values[OUTPUT];
    lk_bake_desc defaults = {.folder = folder ? folder : default_folder};
    return lk_work_on_scene(arguments, arguments->values[SETTINGS], defaults, bake_scene);
}

const lk_command lk_bake_command = {
    .name = "bake",
    .operands = {"SCENE"},
    .summary = "Bake a scene into lightmaps.",
    .details = LK_SETTINGS_ORDER,
    .options = options,
    .option_count = OPTION_COUNT,
    .takes_settings = true,
    .run = run,
};
