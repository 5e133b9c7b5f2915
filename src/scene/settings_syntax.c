#include "scene/settings_syntax.h"

#include <string.h>

// Whether the last sign before `end`, but for spaces, is a comma.
static bool follows_comma(const char *text, const char *end) {
    while (end > text && strchr(" \t\r\n", end[-1])) {
        end--;
    }
    return end > text && end[-1] == ',';
}

// Jansson says what it met, and this says why people write that. NULL if there is nothing to add.
static const char *likely_cause(lk_bytes contents, const json_error_t *problem) {
    static const char *const signs[][2] = {
        {"invalid escape", LK_BACKSLASH_ADVICE},
        {"near '/'", "JSON has no comments"},
        {"near '#'", "JSON has no comments"},
        {"near '“'", "use straight quotes, not curly ones"},
        {"near '”'", "use straight quotes, not curly ones"},
        {"near '„'", "use straight quotes, not curly ones"},
        {"near '‘'", "use straight double quotes"},
        {"near '''", "use double quotes, not single ones"},
        {"near '\xC2\xA0'", "that is a no-break space; type a plain one"},
    };
    const char *text = (const char *)contents.data;
    if (json_error_code(problem) == json_error_invalid_utf8 || memchr(text, 0, contents.size)) {
        return "save the file as UTF-8, not as UTF-16 or in a code page";
    }
    for (size_t i = 0; i < LK_COUNT_OF(signs); i++) {
        if (strstr(problem->text, signs[i][0])) {
            return signs[i][1];
        }
    }
    const char *last = problem->position > 0 ? text + problem->position - 1 : "";
    if ((*last == '}' || *last == ']') && follows_comma(text, last)) {
        return "remove the comma before the bracket";
    }
    return NULL;
}

json_t *lk_parse_settings(lk_context *context, lk_bytes contents) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (contents.size > LK_MAX_SETTINGS_SIZE) {
        lk_fail(context, LK_ERROR_INPUT, "a settings file may have up to %d MB",
                LK_MAX_SETTINGS_SIZE >> 20);
        return NULL;
    }
    if (lk_starts_with(contents, byte_order_mark)) {
        contents.data += strlen(byte_order_mark);
        contents.size -= strlen(byte_order_mark);
    }
    // Jansson itself stops at a depth of 2,048.
    json_error_t problem;
    json_t *root =
        json_loadb((const char *)contents.data, contents.size, JSON_REJECT_DUPLICATES, &problem);
    if (!root) {
        const char *cause = likely_cause(contents, &problem);
        lk_fail(context, LK_ERROR_INPUT, "line %d is not valid UTF-8 JSON: %s%s%s", problem.line,
                problem.text, cause ? "; " : "", cause ? cause : "");
    }
    return root;
}
