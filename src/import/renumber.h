// Every place where a glTF document, or an extension that we know, holds an index.
#ifndef LK_IMPORT_RENUMBER_H
#define LK_IMPORT_RENUMBER_H

#include "import/document.h"

typedef enum lk_gltf_list {
    // All uses of a file share these.
    LK_BUFFERS,
    LK_VIEWS,
    LK_ACCESSORS,
    LK_IMAGES,
    LK_SAMPLERS,
    LK_TEXTURES,
    LK_MATERIALS,
    LK_MESHES,
    LK_VARIANTS,
    // Each use has its own of these, as they name nodes or hold lengths that no node scales.
    LK_NODES,
    LK_SKINS,
    LK_ANIMATIONS,
    LK_CAMERAS,
    LK_PUNCTUAL_LIGHTS,
    LK_AREA_LIGHTS,
    LK_IES_LIGHTS,
    LK_GLTF_LISTS,
} lk_gltf_list;

typedef struct lk_list_name {
    const char *key;
    const char *extension; // of the root, that holds the list; or NULL
} lk_list_name;

lk_list_name lk_name_of_list(lk_gltf_list list);

// NULL if the document has no such array.
json_t *lk_find_list(const json_t *root, lk_gltf_list list);

// Adds `offsets[kind]` to each index in a list's items. Fails if one is out of the range of
// `source`, the root that they come from.
bool lk_renumber(lk_context *context, const json_t *source, const size_t offsets[LK_GLTF_LISTS],
                 lk_gltf_list list, json_t *items);

// Whether the extension holds no indices but those that lk_renumber knows.
bool lk_can_renumber(const char *extension);

#endif
