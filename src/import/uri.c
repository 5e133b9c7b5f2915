// URIs after RFC 3986, data URIs after RFC 2397, base64 after RFC 4648.
#include "import/uri.h"

#include "import/fields.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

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
    uint32_t bits = 0;
    int bit_count = 0;
    for (size_t i = 0; i < length; i++) {
        bits = bits << 6 | values[(uint8_t)text[i]];
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            contents->data[contents->size++] = (uint8_t)(bits >> bit_count);
        }
    }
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

bool lk_read_uri(lk_context *context, lk_arena *arena, const char *document, const char *uri,
                 lk_bytes *contents) {
    if (lk_is_data_uri(uri)) {
        return read_data_uri(context, arena, uri, contents);
    }
    if (strstr(uri, "://")) {
        return LK_REFUSE(context, "only file names and data URIs can be read, not %s", uri);
    }
    char *name = lk_format(context, arena, "%s", uri);
    if (!name) {
        return false;
    }
    unescape(name);
    const char *path = lk_path_beside(context, arena, document, name);
    return path && lk_read_file(context, arena, path, contents);
}
