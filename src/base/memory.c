#include "base/memory.h"

#include "base/mappings.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>
#endif

// Stands before each array.
typedef struct lk_block {
    alignas(16) struct lk_block *next;
    struct lk_block *previous;
} lk_block;

static void *link_block(lk_arena *arena, lk_block *block) {
    *block = (lk_block){.next = arena->blocks};
    if (block->next) {
        block->next->previous = block;
    }
    arena->blocks = block;
    return block + 1;
}

static lk_block *unlink_block(lk_arena *arena, void *array) {
    lk_block *block = (lk_block *)array - 1;
    if (block->next) {
        block->next->previous = block->previous;
    }
    if (block->previous) {
        block->previous->next = block->next;
    } else {
        arena->blocks = block->next;
    }
    return block;
}

// Rays read large arrays at random, where small pages cost a page-table walk at nearly every read.
static lk_block *with_large_pages(lk_block *block, size_t size) {
#ifdef MADV_HUGEPAGE
    const size_t large_page = (size_t)2 << 20;
    if (size >= 2 * large_page) {
        // Advice on a part would split the mapping, and realloc would then copy it, not move it.
        size_t before = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
        madvise((char *)block - before, before + sizeof *block + size + alignof(max_align_t),
                MADV_HUGEPAGE);
    }
#endif
    return block;
}

static bool fits(size_t count, size_t size) {
    return size == 0 || count <= (PTRDIFF_MAX - sizeof(lk_block)) / size;
}

static void *out_of_memory(lk_context *context, size_t count, size_t size) {
    lk_fail(context, LK_ERROR_MEMORY, "out of memory: %.0f MB more is needed",
            (double)count * (double)size / 1e6);
    return NULL;
}

void *lk_allocate(lk_context *context, lk_arena *arena, size_t count, size_t size) {
    lk_block *block = fits(count, size) ? calloc(1, sizeof(lk_block) + count * size) : NULL;
    return block ? link_block(arena, with_large_pages(block, count * size))
                 : out_of_memory(context, count, size);
}

void *lk_resize(lk_context *context, lk_arena *arena, void *array, size_t count, size_t size) {
    if (!fits(count, size)) {
        return out_of_memory(context, count, size);
    }
    lk_block *old = array ? unlink_block(arena, array) : NULL;
    lk_block *block = realloc(old, sizeof(lk_block) + count * size);
    if (block) {
        return link_block(arena, with_large_pages(block, count * size));
    }
    if (old) {
        link_block(arena, old);
    }
    return out_of_memory(context, count, size);
}

void lk_release(lk_arena *arena, void *array) {
    if (array) {
        free(unlink_block(arena, array));
    }
}

void lk_arena_adopt(lk_arena *into, lk_arena *from) {
    while (from->blocks) {
        link_block(into, unlink_block(from, from->blocks + 1));
    }
    lk_move_mappings(into, from);
}

void lk_arena_free(lk_arena *arena) {
    lk_unmap_files(arena);
    while (arena->blocks) {
        lk_block *block = arena->blocks;
        arena->blocks = block->next;
        free(block);
    }
}

char *lk_format(lk_context *context, lk_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = LK_NEW(context, arena, char, size);
    if (text) {
        va_start(arguments, format);
        vsnprintf(text, size, format, arguments);
        va_end(arguments);
    }
    return text;
}
