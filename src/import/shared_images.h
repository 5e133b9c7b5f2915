// The pieces of a kit usually share their textures, which a merged model should hold once.
#ifndef LK_IMPORT_SHARED_IMAGES_H
#define LK_IMPORT_SHARED_IMAGES_H

#include "import/merge.h"

// Leads the textures of a guest that has just joined to equal images that came earlier. `seen` is
// an object that is kept from call to call.
void lk_share_images(lk_context *context, lk_gltf *host, const lk_guest *guest, json_t *seen);

#endif
