// What a folder holds.
#ifndef LK_BASE_LISTING_H
#define LK_BASE_LISTING_H

#include "base/memory.h"

typedef struct lk_listing {
    const char **names; // in the order of their bytes, without those that start with a dot
    size_t count;
} lk_listing;

bool lk_is_folder(const char *path);

bool lk_list_folder(lk_context *context, lk_arena *arena, const char *path, lk_listing *listing);

#endif
