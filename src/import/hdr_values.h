#ifndef LK_IMPORT_HDR_VALUES_H
#define LK_IMPORT_HDR_VALUES_H

#include "scene/scene.h"

// Negative values and those that are not numbers become 0, and infinity becomes the brightest
// finite value. Warns, under the name `path`, of any that were not finite.
void lk_clean_hdr_values(lk_context *context, const char *path, lk_hdr_image *image);

#endif
