// What a model's URIs may lead to. Nothing is ever fetched from a network.
#ifndef LK_IMPORT_URI_H
#define LK_IMPORT_URI_H

#include "import/gltf.h"

bool lk_is_data_uri(const char *uri);

// The path of the file that `uri` names as seen from `document`, or NULL after lk_fail. It forgives
// backslashes, the wrong case, and the folders of the machine that the model was made on.
// A document without a path can name no files.
const char *lk_find_uri(lk_context *context, lk_arena *arena, const char *document,
                        const char *uri);

// The contents of a base64 data URI or of a file. That may be any file at all, so it must be
// understood before it is copied anywhere.
bool lk_read_uri(lk_context *context, lk_arena *arena, const char *document, const char *uri,
                 lk_bytes *contents);

// Whether a file lies in the model's folder or in the allowed one.
bool lk_is_at_home(const lk_gltf *gltf, const char *path);

#endif
