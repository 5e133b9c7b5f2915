// Six faces in six files, which are told apart by their names.
#ifndef LK_IMPORT_SKY_FACE_FILES_H
#define LK_IMPORT_SKY_FACE_FILES_H

#include "import/sky/cube.h"

typedef struct lk_face_files {
    const char *paths[LK_FACE_COUNT];
    bool by_axis; // otherwise by words such as "left", on which engines disagree
} lk_face_files;

// `path` is a folder, or has a * in its last part.
bool lk_find_face_files(lk_context *context, lk_arena *arena, const char *path,
                        lk_face_files *files);

// For faces that were named by words: swaps left and right, and turns the top and the bottom, where
// they then meet clearly better. Warns if left and right differ and would fit either way.
void lk_arrange_faces(lk_context *context, const char *path, lk_cube *cube);

#endif
