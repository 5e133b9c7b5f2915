// The bake's model: the input with lightmap UVs added, and all else kept.
#ifndef LK_STORE_MODEL_H
#define LK_STORE_MODEL_H

#include "base/pieces.h"
#include "import/gltf.h"
#include "scene/layout.h"
#include "store/manifest.h"

// Fails if no layout would let `source` be stored.
bool lk_check_model(lk_context *context, const lk_gltf *source);

// Gives the .glb file, whose pieces point into `source` too, and fills in the manifest's placements
// and unmapped items.
bool lk_encode_model(lk_context *context, lk_arena *arena, const lk_gltf *source,
                     const lk_scene_data *scene, const lk_layout *layout, lk_pieces *file,
                     lk_manifest *manifest);

#endif
