// Builds a glTF document from callers' arrays, so that such a scene is imported, stored and
// exported exactly as a file is. The functions also add to a document that was read from a file.
// A refused call gives LK_ERROR_INPUT and leaves the document as it was. Ids may be NULL.
#ifndef LK_IMPORT_BUILDER_H
#define LK_IMPORT_BUILDER_H

#include "import/gltf.h"

// An empty document. Free it with lk_gltf_free, after a failure too.
bool lk_gltf_create(lk_context *context, lk_gltf *gltf);

bool lk_gltf_add_texture(lk_context *context, lk_gltf *gltf, const lk_texture_desc *desc,
                         lk_texture_id *id);
bool lk_gltf_add_material(lk_context *context, lk_gltf *gltf, const lk_material_desc *desc,
                          lk_material_id *id);
bool lk_gltf_add_mesh(lk_context *context, lk_gltf *gltf, const lk_mesh_desc *desc, lk_mesh_id *id);

// The id is that of the node which holds the mesh, and so the one that placements name.
bool lk_gltf_add_node(lk_context *context, lk_gltf *gltf, const lk_node_desc *desc, lk_node_id *id);

bool lk_gltf_add_light(lk_context *context, lk_gltf *gltf, const lk_light_desc *desc);
bool lk_gltf_add_camera(lk_context *context, lk_gltf *gltf, const lk_camera_desc *desc);

#endif
