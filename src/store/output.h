// A file that grows in memory.
#ifndef LK_STORE_OUTPUT_H
#define LK_STORE_OUTPUT_H

#include "base/files.h"

#include <jansson.h>

typedef struct lk_output {
    lk_context *context;
    lk_arena *arena;
    lk_bytes bytes;
    size_t capacity;
} lk_output;

// Bytes that a write skips over are zero.
bool lk_output_write(lk_output *output, size_t offset, const void *data, size_t size);

// The text ends with a line break. `flags` are Jansson's.
bool lk_encode_json(lk_context *context, lk_arena *arena, const json_t *root, size_t flags,
                    lk_bytes *text);

#endif
