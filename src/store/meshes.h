// glTF meshes with lightmap UVs.
#ifndef LK_STORE_MESHES_H
#define LK_STORE_MESHES_H

#include "scene/layout.h"
#include "store/draft.h"

// The glTF mesh that holds one unwrap.
typedef struct lk_stored_mesh {
    size_t number;
    uint32_t uv_set;
    uint32_t primitive_count;           // of those with lightmap UVs
    uint32_t *primitives;               // their numbers
    const lk_scene_primitive **sources; // what they are parts of
    bool has_atlas_uvs;                 // that a later bake is to replace; set by the caller
} lk_stored_mesh;

// Fails if a primitive has an attribute that could not be carried over.
bool lk_check_meshes(lk_context *context, const lk_gltf *source);

// Takes the geometry that unwraps will replace out of one of the draft's meshes.
void lk_strip_mesh(lk_draft *draft, const lk_scene_data *scene, uint32_t mesh);

// Writes the draft's mesh `stored->number`, and fills in the rest of `stored`. `uv_set` is the
// layout's.
bool lk_store_mesh(lk_draft *draft, const lk_scene_data *scene, const lk_unwrap *unwrap,
                   uint32_t uv_set, lk_stored_mesh *stored);

#endif
