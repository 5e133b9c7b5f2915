// What stands behind the public handles, and what the public calls share.
#ifndef LK_BAKE_HANDLES_H
#define LK_BAKE_HANDLES_H

#include "import/merge.h"
#include "scene/layout.h"
#include "scene/settings.h"

enum {
    LK_MAX_STAGES = 12,
};

struct lk_scene {
    lk_arena arena;    // holds this struct and the guests
    atomic_int owners; // the caller, and each bake, which needs the document in order to be saved
    lk_gltf gltf;
    lk_guest *guests; // the models and terrains that have joined the document
    size_t guest_count;
    json_t *seen_images;   // for lk_share_images; or NULL
    json_t *guest_numbers; // for the path of each model; or NULL
    uint64_t revision;     // counts additions to the document
    lk_arena sky_arena;
    lk_scene_sky sky;
    bool has_sky; // one was set, even a black one
    // What loading found and took, for the reports of bakes.
    lk_context model_loading, sky_loading;
    double model_seconds, sky_seconds;
};

struct lk_bake {
    lk_arena arena;   // holds this struct and the report's text
    lk_scene *source; // NULL in a bake read from disk
    uint64_t source_revision;
    lk_scene_data scene;
    lk_layout layout;
    lk_lightmaps lightmaps;
    lk_report report;
    lk_stage_info stages[LK_MAX_STAGES];
};

// Ends a public call: hands over the context's error, if any, and says whether all went well.
bool lk_finish_call(const lk_context *context, lk_error *error);

// Fails if a caller's pointer is NULL.
bool lk_require(lk_context *context, const void *argument, const char *name);

// Zeroed memory for a struct whose first member is the arena that holds it.
void *lk_new_handle(lk_context *context, size_t size);
void lk_free_handle(void *handle);

// A scene without a document.
lk_scene *lk_new_scene(lk_context *context);

// Fails if either is NULL.
bool lk_can_add(lk_context *context, const lk_scene *scene, const void *desc);

// Another owner's pointer, to be given to lk_scene_free.
lk_scene *lk_share_scene(const lk_scene *scene);

// Decodes the scene, with its sky and settings, into arrays that do not point back into it.
bool lk_decode_scene(lk_context *context, const lk_scene *scene, const lk_bake_desc *desc,
                     lk_scene_data *data);

bool lk_copy_sky(lk_context *context, const lk_scene *scene, lk_scene_data *data);

// Gives a scene without any light a neutral sky, and warns of that.
void lk_ensure_light(lk_context *context, lk_scene_data *data);

// Fails for a result of lk_unwrap_scene.
bool lk_require_light(lk_context *context, const lk_bake *bake);

bool lk_copy_warnings(lk_context *context, lk_arena *arena, const char *const **warnings,
                      uint32_t *count);

// Adds the sizes and the context's warnings to the report.
bool lk_complete_report(lk_context *context, lk_bake *bake);

#endif
