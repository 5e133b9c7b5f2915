// What the commands that read a scene share: its settings, from files and flags, and the scene.
#ifndef LK_CLI_SETUP_H
#define LK_CLI_SETUP_H

#include "cli.h"

#include <stdio.h>

#define LK_SETTINGS_OPTION                                                                         \
    { "--settings", "FILE", "A JSON file of settings.", NULL }
#define LK_JSON_OPTION                                                                             \
    { "--json", NULL, "Print a report on standard output.", NULL }

#define LK_SETTINGS_ORDER                                                                          \
    "A SCENE is a model (glTF, FBX, OBJ and others), or a .json settings file that lists "         \
    "models and terrains; several make one scene. Settings come from the defaults, then "          \
    "NAME.luxkiln.json beside the first model NAME.glb, then such files, then --settings, then "   \
    "flags."

typedef lk_exit (*lk_scene_work)(const lk_arguments *arguments, const lk_scene *scene,
                                 const lk_bake_desc *desc);

// Loads the operands as one scene, lays the settings over `defaults`, and does the work.
// `settings_file` may be NULL.
lk_exit lk_work_on_scene(const lk_arguments *arguments, const char *settings_file,
                         lk_bake_desc defaults, lk_scene_work work);

// The scene's file name, without its folder and with another ending.
void lk_name_after(const char *scene, const char *ending, char name[FILENAME_MAX]);

// Calls `make` while showing its progress. Complains and returns NULL if it fails.
lk_bake *lk_make_with_progress(lk_bake *(*make)(const lk_scene *, const lk_bake_desc *, lk_error *),
                               const lk_scene *scene, const lk_bake_desc *desc);

#endif
