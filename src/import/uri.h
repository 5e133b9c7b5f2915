#ifndef LK_IMPORT_URI_H
#define LK_IMPORT_URI_H

#include "base/files.h"

bool lk_is_data_uri(const char *uri);

// The contents of a base64 data URI, or of a file named relative to `document`, which may be NULL.
// Other schemes are refused: nothing is ever fetched from a network.
bool lk_read_uri(lk_context *context, lk_arena *arena, const char *document, const char *uri,
                 lk_bytes *contents);

#endif
