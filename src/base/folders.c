#include "base/folders.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool cannot_use(lk_context *context, const char *path, const char *reason) {
    return lk_fail(context, LK_ERROR_OUTPUT, "%s: cannot write in this folder: %s", path, reason);
}

// Visits the parent of `path`, if it has one.
static bool visit_parent(lk_context *context, const char *path,
                         bool (*visit)(lk_context *, const char *)) {
    lk_arena scratch = {0};
    char *copy = lk_format(context, &scratch, "%s", path);
    const char *parent = copy ? dirname(copy) : NULL;
    bool done = parent && (strcmp(parent, path) == 0 || visit(context, parent));
    lk_arena_free(&scratch);
    return done;
}

bool lk_check_writable_folder(lk_context *context, const char *path) {
    if (path[0] == '\0') {
        return lk_fail(context, LK_ERROR_ARGUMENT, "the folder's name is empty");
    }
    struct stat status;
    if (stat(path, &status) != 0) {
        if (errno != ENOENT && errno != ENOTDIR) {
            return cannot_use(context, path, strerror(errno));
        }
        return lk_file_exists(path) ? cannot_use(context, path, "it is a broken link")
                                    : visit_parent(context, path, lk_check_writable_folder);
    }
    if (!S_ISDIR(status.st_mode)) {
        return lk_fail(context, LK_ERROR_OUTPUT, "%s: this is a file, not a folder", path);
    }
    return access(path, W_OK | X_OK) == 0 || cannot_use(context, path, strerror(errno));
}

bool lk_make_folder(lk_context *context, const char *path) {
    if (lk_file_exists(path)) {
        return true;
    }
    if (!visit_parent(context, path, lk_make_folder)) {
        return false;
    }
    return mkdir(path, 0777) == 0 || errno == EEXIST || cannot_use(context, path, strerror(errno));
}

bool lk_lock_folder(lk_context *context, const char *path, lk_folder_access access,
                    lk_folder_lock *lock) {
    bool writing = access == LK_FOLDER_WRITE;
    lock->handle = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock->handle < 0) {
        return lk_fail(context, writing ? LK_ERROR_OUTPUT : LK_ERROR_INPUT, "%s: %s", path,
                       strerror(errno));
    }
    int result = 0;
    do {
        result = flock(lock->handle, writing ? LOCK_EX : LOCK_SH);
    } while (result != 0 && errno == EINTR);
    // Some network file systems have no locks, which must not stop a lone bake.
    if (result != 0 && writing) {
        lk_warn(context, "%s: cannot lock the folder (%s); run one bake at a time into it", path,
                strerror(errno));
    }
    return true;
}

void lk_unlock_folder(lk_folder_lock lock) {
    close(lock.handle);
}

void lk_sync_folder(lk_folder_lock lock) {
    fsync(lock.handle);
}

void lk_remove_file(lk_context *context, const char *path) {
    if (unlink(path) != 0 && errno != ENOENT) {
        lk_warn(context, "%s: cannot remove: %s", path, strerror(errno));
    }
}

bool lk_same_file(const char *first, const char *second) {
    struct stat a, b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}
