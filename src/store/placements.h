#ifndef LK_STORE_PLACEMENTS_H
#define LK_STORE_PLACEMENTS_H

#include "import/gltf.h"
#include "scene/layout.h"
#include "store/manifest.h"

// Makes the layout's unwraps and placements from a stored model, which `scene` was imported from.
// Fails unless the manifest places each lightmapped primitive once, inside its atlas.
bool lk_rebuild_placements(lk_context *context, const lk_manifest *manifest, const lk_gltf *model,
                           const lk_scene_data *scene, lk_layout *layout);

#endif
