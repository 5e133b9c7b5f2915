#include "base/listing.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool lk_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static int is_shown(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

// alphasort would depend on the locale.
static int compare_names(const struct dirent **first, const struct dirent **second) {
    return strcmp((*first)->d_name, (*second)->d_name);
}

bool lk_list_folder(lk_context *context, lk_arena *arena, const char *path, lk_listing *listing) {
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, is_shown, compare_names);
    if (count < 0) {
        return lk_fail(context, LK_ERROR_INPUT, "%s: %s", path, strerror(errno));
    }
    *listing = (lk_listing){LK_NEW(context, arena, const char *, count), (size_t)count};
    for (int i = 0; i < count; i++) {
        if (listing->names) {
            listing->names[i] = lk_format(context, arena, "%s", entries[i]->d_name);
        }
        free(entries[i]);
    }
    free(entries);
    return !lk_failed(context);
}
