// Where names that come from a file really lead.
#ifndef LK_BASE_PATHS_H
#define LK_BASE_PATHS_H

#include "base/memory.h"

// Whether `path` lies in `folder` or below it, once all links are followed. Both must exist.
bool lk_lies_within(const char *path, const char *folder);

// Finds a file as Windows and macOS would, and corrects the case of ASCII letters in `path`.
// False if there is none.
bool lk_find_in_any_case(char *path);

#endif
