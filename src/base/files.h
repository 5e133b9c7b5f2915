// Files and folders. Errors name the path and the system's reason.
#ifndef LK_BASE_FILES_H
#define LK_BASE_FILES_H

#include "base/memory.h"

typedef struct lk_bytes {
    uint8_t *data;
    size_t size;
} lk_bytes;

bool lk_starts_with(lk_bytes bytes, const char *signature);

// A zero byte follows the contents. Folders, devices and pipes are refused.
bool lk_read_file(lk_context *context, lk_arena *arena, const char *path, lk_bytes *contents);

// Writes under a temporary name and renames, so that `path` is never half written.
bool lk_write_file(lk_context *context, const char *path, lk_bytes contents);

// Whether anything has this name, even a folder or a broken link.
bool lk_file_exists(const char *path);

size_t lk_length_without_extension(const char *path);

// `name` as seen from the folder that holds `file`. An absolute name is returned as it is.
char *lk_path_beside(lk_context *context, lk_arena *arena, const char *file, const char *name);

#endif
