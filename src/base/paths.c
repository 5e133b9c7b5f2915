#include "base/paths.h"

#include "base/files.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool lk_lies_within(const char *path, const char *folder) {
    char *inner = realpath(path, NULL);
    char *outer = realpath(folder, NULL);
    bool within = false;
    if (inner && outer) {
        size_t length = strcmp(outer, "/") == 0 ? 0 : strlen(outer);
        within = strncmp(inner, outer, length) == 0 && inner[length] == '/';
    }
    free(inner);
    free(outer);
    return within;
}

// Corrects `name`, the last part of `path`. Of several spellings the first in ASCII's order wins,
// so that the order of the folder's entries does not matter.
static bool correct_name(const char *path, char *name) {
    char *parent = name == path ? strdup(".") : strndup(path, (size_t)(name - path));
    DIR *folder = parent ? opendir(parent) : NULL;
    free(parent);
    if (!folder) {
        return false;
    }
    bool found = false;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        if (strcasecmp(entry->d_name, name) == 0 && (!found || strcmp(entry->d_name, name) < 0)) {
            memcpy(name, entry->d_name, strlen(name) + 1);
            found = true;
        }
    }
    closedir(folder);
    return found;
}

bool lk_find_in_any_case(char *path) {
    bool found = true;
    for (char *name = path + strspn(path, "/"); found && *name; name += strspn(name, "/")) {
        char *end = name + strcspn(name, "/");
        char separator = *end;
        *end = 0;
        found = lk_file_exists(path) || correct_name(path, name);
        *end = separator;
        name = end;
    }
    return found;
}
