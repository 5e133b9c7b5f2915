#ifndef LK_IMPORT_PNG_H
#define LK_IMPORT_PNG_H

#include "base/files.h"
#include "scene/scene.h"

// Lossless, and compressed for speed rather than size.
bool lk_encode_png(lk_context *context, lk_arena *arena, const lk_scene_image *image,
                   lk_bytes *file);

#endif
