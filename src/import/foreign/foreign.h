// Model files of any format, as glTF documents. Assimp reads those that are not glTF.
#ifndef LK_IMPORT_FOREIGN_FOREIGN_H
#define LK_IMPORT_FOREIGN_FOREIGN_H

#include "import/gltf.h"

typedef struct lk_model_source {
    const char *path;
    const char *allowed_folder; // or NULL
    lk_watch_fn watch;          // or NULL
    void *watch_user;
} lk_model_source;

// A file that states its units and axes comes out in metres with +Y up. Errors name the file.
// Free the document after a failure too.
bool lk_read_model(lk_context *context, const lk_model_source *source, lk_gltf *gltf);

// Whether files with this name's ending state neither units nor axes.
bool lk_has_bare_numbers(const char *path);

#endif
