#ifndef LK_STORE_GLB_H
#define LK_STORE_GLB_H

#include "import/gltf.h"

// A document as one self-contained .glb file: its buffers are joined and its images embedded.
bool lk_encode_glb(lk_context *context, lk_arena *arena, const lk_gltf *gltf, lk_bytes *file);

#endif
