#include "report.h"

#include "cli.h"

#include <stdlib.h>
#include <string.h>

// JSON is UTF-8 and paths need not be. In one that is not, each byte past ASCII becomes "?".
json_t *lk_json_text(const char *text) {
    json_t *string = json_string(text);
    size_t size = strlen(text) + 1;
    char *ascii = string ? NULL : malloc(size);
    if (ascii) {
        for (size_t i = 0; i < size; i++) {
            ascii[i] = (char)((unsigned char)text[i] < 0x80 ? text[i] : '?');
        }
        string = json_string(ascii);
        free(ascii);
    }
    return string;
}

json_t *lk_json_lines(const char *const *lines, uint32_t count) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < count; i++) {
        json_array_append_new(list, lk_json_text(lines[i]));
    }
    return list;
}

bool lk_print_json(json_t *root) {
    if (!root) {
        lk_complain("out of memory");
        return false;
    }
    json_dumpf(root, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    putchar('\n');
    json_decref(root);
    return true;
}
