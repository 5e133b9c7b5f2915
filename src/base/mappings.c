#include "base/mappings.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct lk_mapping {
    struct lk_mapping *next;
    const char *path;
    struct stat status;
    lk_bytes contents;
} lk_mapping;

static bool map(lk_context *context, lk_mapping *mapping) {
    int file = open(mapping->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    void *data = MAP_FAILED;
    if (file >= 0 && fstat(file, &mapping->status) == 0) {
        data = mmap(NULL, (size_t)mapping->status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    }
    int error = errno;
    if (file >= 0) {
        close(file);
    }
    mapping->contents = (lk_bytes){data, (size_t)mapping->status.st_size};
    return data != MAP_FAILED ||
           lk_fail(context, error == ENOMEM ? LK_ERROR_MEMORY : LK_ERROR_INPUT, "%s: %s",
                   mapping->path, strerror(error));
}

bool lk_map_file(lk_context *context, lk_arena *arena, const char *path, size_t least_size,
                 lk_bytes *contents) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        (size_t)status.st_size < least_size) {
        return lk_read_file(context, arena, path, contents);
    }
    lk_mapping *mapping = LK_NEW(context, arena, lk_mapping, 1);
    if (!mapping) {
        return false;
    }
    mapping->path = lk_format(context, arena, "%s", path);
    if (!mapping->path || !map(context, mapping)) {
        return false;
    }
    mapping->next = arena->mappings;
    arena->mappings = mapping;
    *contents = mapping->contents;
    return true;
}

bool lk_is_mapped(const lk_arena *arena, const uint8_t *data) {
    for (const lk_mapping *mapping = arena->mappings; mapping; mapping = mapping->next) {
        if ((uintptr_t)data - (uintptr_t)mapping->contents.data < mapping->contents.size) {
            return true;
        }
    }
    return false;
}

void lk_rest_mapped_bytes(lk_bytes bytes) {
    size_t before = (uintptr_t)bytes.data % (size_t)sysconf(_SC_PAGESIZE);
    madvise(bytes.data - before, before + bytes.size, MADV_DONTNEED);
}

// A file that was deleted, or replaced by another under its name, stays as it was for us.
static bool was_written_to(const lk_mapping *mapping) {
    const struct stat *then = &mapping->status;
    struct stat now;
    return stat(mapping->path, &now) == 0 && now.st_dev == then->st_dev &&
           now.st_ino == then->st_ino &&
           (now.st_size != then->st_size || now.st_mtime != then->st_mtime);
}

bool lk_check_mappings(lk_context *context, const lk_arena *arena) {
    for (const lk_mapping *mapping = arena->mappings; mapping; mapping = mapping->next) {
        if (was_written_to(mapping)) {
            return lk_fail(context, LK_ERROR_INPUT, "%s has changed since it was loaded",
                           mapping->path);
        }
    }
    return true;
}

void lk_move_mappings(lk_arena *into, lk_arena *from) {
    while (from->mappings) {
        lk_mapping *mapping = from->mappings;
        from->mappings = mapping->next;
        mapping->next = into->mappings;
        into->mappings = mapping;
    }
}

void lk_unmap_files(lk_arena *arena) {
    for (; arena->mappings; arena->mappings = arena->mappings->next) {
        munmap(arena->mappings->contents.data, arena->mappings->contents.size);
    }
}
