// Compressed meshes are decoded as a document is read, so that nothing else need know of them.
#ifndef LK_IMPORT_COMPRESSION_H
#define LK_IMPORT_COMPRESSION_H

#include "import/gltf.h"

// Whether lk_expand_meshopt is to fill this buffer. Until then it has a size and no data.
bool lk_is_meshopt_fallback(const json_t *root, const json_t *buffer, bool has_source);

// Each leaves no trace of its extension in the document.
bool lk_expand_meshopt(lk_context *context, lk_gltf *gltf);
bool lk_expand_draco(lk_context *context, lk_gltf *gltf);

// What KHR_meshopt_compression adds to the older extension, and meshoptimizer 0.18 lacks.
// A stride is a multiple of 4, and at most 256; that of colours is 4 or 8.
bool lk_decode_meshopt_version_1(lk_bytes stream, size_t count, size_t stride, uint8_t *elements);
void lk_unfilter_meshopt_colors(void *elements, size_t count, size_t stride);

#endif
