#ifndef LK_IMPORT_GLTF_TEXT_H
#define LK_IMPORT_GLTF_TEXT_H

#include "base/files.h"

#include <jansson.h>

// The JSON of a .gltf file or a .glb chunk.
bool lk_parse_gltf_text(lk_context *context, lk_bytes text, json_t **root);

#endif
