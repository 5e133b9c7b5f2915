#include "base/files.h"

#include "base/capacity.h"
#include "base/pieces.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    // Some systems refuse a larger single read.
    MAX_TRANSFER = 1 << 30,
    MAX_TEMPORARY_NAMES = 1000,
};

bool lk_starts_with(lk_bytes bytes, const char *signature) {
    size_t length = strlen(signature);
    return bytes.size >= length && memcmp(bytes.data, signature, length) == 0;
}

static size_t transfer_size(size_t remaining) {
    return remaining < MAX_TRANSFER ? remaining : MAX_TRANSFER;
}

static bool cannot_read(lk_context *context, const char *path, const char *reason) {
    return lk_fail(context, LK_ERROR_INPUT, "%s: %s", path, reason);
}

static bool read_contents(lk_context *context, const char *path, int file, lk_bytes contents) {
    size_t done = 0;
    while (done < contents.size) {
        ssize_t count = read(file, contents.data + done, transfer_size(contents.size - done));
        if (count > 0) {
            done += (size_t)count;
        } else if (count == 0) {
            return cannot_read(context, path, "the file shrank while it was being read");
        } else if (errno != EINTR) {
            return cannot_read(context, path, strerror(errno));
        }
    }
    return true;
}

bool lk_read_file(lk_context *context, lk_arena *arena, const char *path, lk_bytes *contents) {
    // Look before opening: merely opening a pipe or a device can block or have effects.
    struct stat status;
    if (stat(path, &status) != 0) {
        return cannot_read(context, path, strerror(errno));
    }
    if (!S_ISREG(status.st_mode)) {
        return cannot_read(context, path,
                           S_ISDIR(status.st_mode) ? "this is a folder, not a file"
                                                   : "this is a device or a pipe, not a file");
    }
    contents->size = (size_t)status.st_size;
    bool fits =
        lk_check_memory(context, (double)contents->size, "reading it", "use a smaller file");
    contents->data = fits ? LK_NEW(context, arena, uint8_t, contents->size + 1) : NULL;
    if (!contents->data) {
        return lk_blame(context, path);
    }
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) {
        return cannot_read(context, path, strerror(errno));
    }
    bool done = read_contents(context, path, file, *contents);
    close(file);
    return done;
}

static bool write_slice(void *file, lk_bytes slice) {
    size_t done = 0;
    while (done < slice.size) {
        ssize_t count = write(*(int *)file, slice.data + done, slice.size - done);
        if (count >= 0) {
            done += (size_t)count;
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

// Returns 0 or the system's error number.
static int write_and_close(int file, lk_pieces contents) {
    int error = lk_pour_pieces(contents, write_slice, &file) ? 0 : errno;
    // Without this, a power cut could keep the new name and lose the contents.
    if (!error && fsync(file) != 0 && errno != EINVAL) {
        error = errno;
    }
    if (close(file) != 0 && !error) {
        error = errno;
    }
    return error;
}

// Creates a file beside `path` under a name that nothing has yet. Returns -1 on failure.
static int create_temporary(lk_context *context, lk_arena *arena, const char *path, char **name) {
    for (int attempt = 0; attempt < MAX_TEMPORARY_NAMES; attempt++) {
        char leaf[64];
        snprintf(leaf, sizeof leaf, ".luxkiln-%ld-%d.tmp", (long)getpid(), attempt);
        *name = lk_path_beside(context, arena, path, leaf);
        if (!*name) {
            return -1;
        }
        int file = open(*name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file >= 0 || errno != EEXIST) {
            return file;
        }
    }
    return -1;
}

static bool cannot_write(lk_context *context, const char *path, const char *reason) {
    return lk_fail(context, LK_ERROR_OUTPUT, "%s: cannot write: %s", path, reason);
}

static bool replace_file(lk_context *context, lk_arena *arena, const char *path,
                         lk_pieces contents) {
    char *temporary = NULL;
    int file = create_temporary(context, arena, path, &temporary);
    if (file < 0) {
        return cannot_write(context, path, strerror(errno));
    }
    int error = write_and_close(file, contents);
    if (!error && rename(temporary, path) != 0) {
        error = errno;
    }
    if (error) {
        unlink(temporary);
        return cannot_write(context, path, strerror(error));
    }
    return true;
}

bool lk_write_pieces(lk_context *context, const char *path, lk_pieces contents) {
    // Renaming onto a device or a pipe would replace it.
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        return cannot_write(context, path, "it is a folder, a device or a pipe");
    }
    lk_arena scratch = {0};
    bool done = replace_file(context, &scratch, path, contents);
    lk_arena_free(&scratch);
    return done;
}

bool lk_write_file(lk_context *context, const char *path, lk_bytes contents) {
    return lk_write_pieces(context, path, (lk_pieces){&(lk_piece){.bytes = contents}, 1});
}

bool lk_file_exists(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

char *lk_path_beside(lk_context *context, lk_arena *arena, const char *file, const char *name) {
    const char *slash = file && name[0] != '/' ? strrchr(file, '/') : NULL;
    if (!slash) {
        return lk_format(context, arena, "%s", name);
    }
    return lk_format(context, arena, "%.*s/%s", (int)(slash - file), file, name);
}

size_t lk_length_without_extension(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && !strpbrk(dot, "/\\") ? (size_t)(dot - path) : strlen(path);
}
