#ifndef LK_IMPORT_FOREIGN_OBJ_TEXT_H
#define LK_IMPORT_FOREIGN_OBJ_TEXT_H

#include "base/files.h"

// Assimp skips a vertex whose line it does not like, which shifts every later index. This replaces
// `text`, which lies in the arena and ends with a zero byte, by text without such lines.
bool lk_tidy_obj(lk_context *context, lk_arena *arena, lk_bytes *text);

#endif
