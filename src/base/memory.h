// Arenas: a stage takes its arrays from one, and they are all released in one place.
#ifndef LK_BASE_MEMORY_H
#define LK_BASE_MEMORY_H

#include "base/context.h"

// A zeroed arena is empty. One thread uses an arena at a time.
typedef struct lk_arena {
    struct lk_block *blocks;
    struct lk_mapping *mappings; // see mappings.h
} lk_arena;

// Returns zeroed memory, or NULL after lk_fail. A count of 0 gives a valid pointer.
void *lk_allocate(lk_context *context, lk_arena *arena, size_t count, size_t size);
#define LK_NEW(context, arena, type, count)                                                        \
    ((type *)lk_allocate(context, arena, count, sizeof(type)))

// Changes the size of an arena's array, or makes one from NULL. Added memory is not zeroed.
// On failure returns NULL, and the old array stays in the arena.
void *lk_resize(lk_context *context, lk_arena *arena, void *array, size_t count, size_t size);

// Releases one array before the rest. NULL is allowed.
void lk_release(lk_arena *arena, void *array);

void lk_arena_free(lk_arena *arena);

// Hands all that `from` holds to `into`, and leaves it empty. Nothing moves in memory.
void lk_arena_adopt(lk_arena *into, lk_arena *from);

char *lk_format(lk_context *context, lk_arena *arena, const char *format, ...) LK_PRINTF(3, 4);

#endif
