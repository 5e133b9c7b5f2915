#include "import/foreign/obj_text.h"

#include "import/fields.h"

#include <string.h>

#define BLANKS " \t"
#define LINE_ENDS "\r\n"

// Copies up to `most` words and no comment, with a 0 before a bare point. Returns how many words.
static int copy_numbers(const char *line, const char *end, int most, char **out) {
    int count = 0;
    for (line += strspn(line, BLANKS); line < end && *line != '#' && count < most; count++) {
        size_t length = strcspn(line, BLANKS LINE_ENDS);
        size_t sign = *line == '-' || *line == '+';
        size_t zero = line[sign] == '.';
        *(*out)++ = ' ';
        memcpy(*out, line, sign);
        memset(*out + sign, '0', zero);
        memcpy(*out + sign + zero, line + sign, length - sign);
        *out += length + zero;
        line += length + strspn(line + length, BLANKS);
    }
    return count;
}

// False for a vertex that has neither a position, nor that with a weight or a colour.
static bool copy_line(const char *line, const char *end, char **out) {
    size_t keyword = strcspn(line, BLANKS LINE_ENDS);
    bool has_numbers = (line[0] == 'v' && keyword <= 2) || (line[0] == 'f' && keyword == 1);
    bool is_position = has_numbers && line[0] == 'v' && keyword == 1 && end[-1] != '\\';
    size_t length = has_numbers ? keyword : (size_t)(end - line);
    memcpy(*out, line, length);
    *out += length;
    int count = copy_numbers(line + length, end, is_position ? 6 : INT32_MAX, out);
    return !is_position || count == 3 || count == 4 || count == 6;
}

bool lk_tidy_obj(lk_context *context, lk_arena *arena, lk_bytes *text) {
    const char *line = (const char *)text->data;
    const char *last = line + text->size;
    if (memchr(line, 0, text->size / 2)) {
        return LK_REFUSE(context, "it is not text, or is UTF-16; save it as UTF-8");
    }
    char *start = LK_NEW(context, arena, char, text->size + text->size / 2 + 2), *out = start;
    line += lk_starts_with(*text, "\xef\xbb\xbf") ? 3 : 0;
    for (size_t number = 1; start && line < last; number++) {
        line += strspn(line, BLANKS);
        const char *end = line + strcspn(line, LINE_ENDS);
        if (!copy_line(line, end, &out)) {
            return LK_REFUSE(context, "line %zu: a vertex must have 3, 4, 6 or 7 numbers", number);
        }
        *out++ = '\n';
        line = end + (end[0] == '\r' && end[1] == '\n' ? 2 : 1);
    }
    lk_release(arena, text->data);
    *text = (lk_bytes){(uint8_t *)start, (size_t)(out - start)};
    return start != NULL;
}
