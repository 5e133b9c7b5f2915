// Light profiles in the IES LM-63 format, of 1986 to 2019.
#ifndef LK_IMPORT_IES_H
#define LK_IMPORT_IES_H

#include "import/gltf.h"

#define LK_IES_MEDIA_TYPE "application/x-ies-lm-63"

bool lk_decode_ies(lk_context *context, lk_arena *arena, lk_bytes file, lk_light_profile *profile);

// Reads and decodes a file, whose name errors carry.
bool lk_read_ies_file(lk_context *context, lk_arena *arena, const char *path, lk_bytes *contents,
                      lk_light_profile *profile);

// The same for one of EXT_lights_ies's "lights".
bool lk_gltf_read_profile(lk_context *context, lk_arena *arena, const lk_gltf *gltf,
                          const json_t *item, lk_bytes *contents, lk_light_profile *profile);

#endif
