// The bake folder, written and read.
#ifndef LK_STORE_FOLDER_H
#define LK_STORE_FOLDER_H

#include "import/gltf.h"
#include "scene/layout.h"

// Fails if a bake could not be stored in `folder`, and changes nothing. For use before baking.
bool lk_check_folder(lk_context *context, const char *folder, const lk_gltf *source);

// `scene` was imported from `source`. An earlier bake stays whole until the new one is.
bool lk_write_folder(lk_context *context, const char *folder, const lk_gltf *source,
                     const lk_scene_data *scene, const lk_layout *layout,
                     const lk_lightmaps *lightmaps, lk_bytes preview_png);

// The model alone, and its layout beside it.
bool lk_write_model(lk_context *context, const char *path, const lk_gltf *source,
                    const lk_scene_data *scene, const lk_layout *layout);

// Gives the stored model with the sky it was baked under, its layout, and its light with the
// manifest's scale applied. Each unwrap is one chart. Free all three arenas after a failure too.
bool lk_read_folder(lk_context *context, const char *folder, lk_scene_data *scene,
                    lk_layout *layout, lk_lightmaps *lightmaps);

#endif
