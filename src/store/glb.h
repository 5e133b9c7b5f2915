#ifndef LK_STORE_GLB_H
#define LK_STORE_GLB_H

#include "base/pieces.h"
#include "store/draft.h"

// A document as one self-contained .glb file: its buffers are joined and its images embedded.
bool lk_encode_glb(lk_context *context, lk_arena *arena, const lk_gltf *gltf, lk_bytes *file);

// The same for a draft, which can then only be freed. The pieces lie in `arena` and in the draft's
// source.
bool lk_finish_glb(lk_draft *draft, lk_arena *arena, lk_pieces *file);

#endif
