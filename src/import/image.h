// Image files in. The format is told from the contents.
#ifndef LK_IMPORT_IMAGE_H
#define LK_IMPORT_IMAGE_H

#include "base/files.h"
#include "scene/scene.h"

// PNG, JPEG or WebP. Gamma and colour profiles are ignored, as glTF demands.
bool lk_decode_image(lk_context *context, lk_arena *arena, lk_bytes file, lk_scene_image *image);

// Radiance .hdr or OpenEXR. Errors name the file. Negative values and those that are not numbers
// become 0, and infinity becomes the brightest finite value.
bool lk_read_hdr_image(lk_context *context, lk_arena *arena, const char *path, lk_hdr_image *image);

#endif
