// URIs after RFC 3986, data URIs after RFC 2397, base64 after RFC 4648.
#include "import/uri.h"

#include "base/mappings.h"
#include "base/paths.h"
#include "import/fields.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEAST_MAPPED_SIZE = 64 << 20, // so that a caller can refuse a huge file unread
};

static bool decode_base64(lk_context *context, lk_arena *arena, const char *text,
                          lk_bytes *contents) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    size_t length = strspn(text, digits);
    if (text[length + strspn(text + length, "=")] || length % 4 == 1) {
        return LK_REFUSE(context, "the data URI is not valid base64");
    }
    *contents = (lk_bytes){LK_NEW(context, arena, uint8_t, length / 4 * 3 + 3), 0};
    if (!contents->data) {
        return false;
    }
    uint8_t values[256] = {0};
    for (uint8_t value = 0; value < 64; value++) {
        values[(uint8_t)digits[value]] = value;
    }
    const uint8_t *in = (const uint8_t *)text;
    uint8_t *out = contents->data;
    for (size_t i = 0; i < length; i += 4) {
        // The last group has two digits at least, and may end in the text's zero byte.
        uint8_t fourth = i + 3 < length ? values[in[i + 3]] : 0;
        uint32_t bits =
            values[in[i]] << 18 | values[in[i + 1]] << 12 | values[in[i + 2]] << 6 | fourth;
        *out++ = (uint8_t)(bits >> 16);
        *out++ = (uint8_t)(bits >> 8);
        *out++ = (uint8_t)bits;
    }
    contents->size = length * 3 / 4;
    return true;
}

static bool read_data_uri(lk_context *context, lk_arena *arena, const char *uri,
                          lk_bytes *contents) {
    static const char marker[] = ";base64,";
    const char *start = strstr(uri, marker);
    if (!start) {
        return LK_REFUSE(context, "the data URI is not in base64");
    }
    return decode_base64(context, arena, start + strlen(marker), contents);
}

// A % that starts no escape stands for itself, since many exporters do not escape names at all.
static void unescape(char *text) {
    char *out = text;
    while (*text) {
        bool escape = text[0] == '%' && isxdigit((uint8_t)text[1]) && isxdigit((uint8_t)text[2]);
        long value = escape ? strtol((char[]){text[1], text[2], 0}, NULL, 16) : 0;
        if (value) {
            *out++ = (char)value;
            text += 3;
        } else {
            *out++ = *text++;
        }
    }
    *out = 0;
}

bool lk_is_data_uri(const char *uri) {
    return strncmp(uri, "data:", strlen("data:")) == 0;
}

static bool is_absolute(const char *name) {
    return name[0] == '/' || (isalpha((uint8_t)name[0]) && name[1] == ':');
}

static const char *find_beside(lk_context *context, lk_arena *arena, const char *document,
                               const char *folder, const char *name) {
    const char *relative = lk_format(context, arena, "%s%s", folder, name);
    char *path = relative ? lk_path_beside(context, arena, document, relative) : NULL;
    return path && lk_find_in_any_case(path) ? path : NULL;
}

static const char *find_name(lk_context *context, lk_arena *arena, const char *document,
                             char *name) {
    for (char *slash = strchr(name, '\\'); slash; slash = strchr(slash, '\\')) {
        *slash = '/';
    }
    const char *path = find_beside(context, arena, document, "", name);
    const char *last_slash = strrchr(name, '/');
    if (path || !last_slash || !is_absolute(name)) {
        return path;
    }
    path = find_beside(context, arena, document, "", last_slash + 1);
    return path ? path : find_beside(context, arena, document, "textures/", last_slash + 1);
}

const char *lk_find_uri(lk_context *context, lk_arena *arena, const char *document,
                        const char *uri) {
    static const char file_scheme[] = "file://";
    bool has_scheme = strncmp(uri, file_scheme, strlen(file_scheme)) == 0;
    if (!has_scheme && strstr(uri, "://")) {
        lk_fail(context, LK_ERROR_INPUT, "only file names and data URIs can be read, not %.200s",
                uri);
        return NULL;
    }
    const char *path = NULL;
    const char *given = has_scheme ? uri + strlen(file_scheme) : uri;
    char *name = document && given[0] ? lk_format(context, arena, "%s", given) : NULL;
    if (name) {
        unescape(name);
        path = find_name(context, arena, document, name);
    }
    if (name && !path) {
        // An exporter that does not escape may have meant "100%25.png" as it stands.
        path = find_beside(context, arena, document, "", given);
    }
    if (!path) {
        lk_fail(context, LK_ERROR_INPUT, "%.200s: there is no such file", uri);
    }
    return path;
}

bool lk_read_uri(lk_context *context, lk_arena *arena, const char *document, const char *uri,
                 lk_bytes *contents) {
    if (lk_is_data_uri(uri)) {
        return read_data_uri(context, arena, uri, contents);
    }
    const char *path = lk_find_uri(context, arena, document, uri);
    return path && lk_map_file(context, arena, path, LEAST_MAPPED_SIZE, contents);
}

bool lk_is_at_home(const lk_gltf *gltf, const char *path) {
    lk_context context = {0};
    lk_arena scratch = {0};
    const char *folder = lk_path_beside(&context, &scratch, gltf->path, ".");
    bool at_home = (folder && lk_lies_within(path, folder)) ||
                   (gltf->allowed_folder && lk_lies_within(path, gltf->allowed_folder));
    lk_arena_free(&scratch);
    return at_home;
}
