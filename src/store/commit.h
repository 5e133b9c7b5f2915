// Puts a finished bake in the place of an earlier one.
#ifndef LK_STORE_COMMIT_H
#define LK_STORE_COMMIT_H

#include "base/pieces.h"
#include "import/gltf.h"
#include "store/manifest.h"

typedef struct lk_bake_files {
    lk_manifest manifest;
    lk_pieces *contents; // of each file, numbered as by lk_manifest_file
    lk_bytes preview;    // a PNG file; empty: none
} lk_bake_files;

// A file name that holds a hash of the contents: stem_0123456789abcdef.extension.
const char *lk_name_contents(lk_context *context, lk_arena *arena, const char *stem,
                             const char *extension, lk_pieces contents);

// Marks a PNG file as Luxkiln's own, so that a bake may replace it when it is a folder's preview.
bool lk_mark_picture(lk_context *context, lk_arena *arena, lk_bytes *png);

// Fails if the folder cannot be written, or if that would replace somebody else's file.
bool lk_check_commit(lk_context *context, const char *folder);

// The files that `source` was made from are never replaced or deleted.
bool lk_commit_bake(lk_context *context, const char *folder, const lk_bake_files *files,
                    const lk_gltf *source);

#endif
