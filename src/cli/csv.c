#include "csv.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static bool ends_line(const char *text) {
    return text[0] == '\n' || (text[0] == '\r' && text[1] != '\n');
}

size_t lk_count_line_ends(const char *text, size_t length) {
    size_t count = 0;
    for (size_t i = 0; i < length; i++) {
        count += ends_line(text + i);
    }
    return count;
}

// Where the field that starts at `text` ends, or NULL if its quote is never closed.
static const char *end_of_field(const char *text, char separator) {
    text += strspn(text, " ");
    // A doubled quote reads as one quoted part after another.
    while (*text == '"') {
        text = strchr(text + 1, '"');
        if (!text) {
            return NULL;
        }
        text++;
    }
    const char stops[] = {separator, '\r', '\n', '\0'};
    return text + strcspn(text, stops);
}

bool lk_measure_row(lk_csv_row *row, char separator) {
    const char *end = end_of_field(row->text, separator);
    for (row->field_count = 1; end && *end == separator; row->field_count++) {
        end = end_of_field(end + 1, separator);
    }
    row->length = end ? (size_t)(end - row->text) : 0;
    return end != NULL;
}

static bool is_padding(char letter) {
    return letter == '"' || isspace((unsigned char)letter);
}

const char *lk_copy_field(const char *text, char separator, char field[LK_FIELD_SIZE]) {
    const char *end = end_of_field(text, separator);
    const char *next = end + (*end == separator);
    while (text < end && is_padding(*text)) {
        text++;
    }
    while (text < end && is_padding(end[-1])) {
        end--;
    }
    // One that is too long ends in dots, and so is no number.
    int length = (int)(end - text);
    bool fits = length < LK_FIELD_SIZE;
    snprintf(field, LK_FIELD_SIZE, "%.*s%s", fits ? length : LK_FIELD_SIZE / 4, text,
             fits ? "" : "...");
    return next;
}

void lk_find_field(const lk_csv_row *row, char separator, size_t index, char field[LK_FIELD_SIZE]) {
    const char *text = row->text;
    for (size_t i = 0; i < index; i++) {
        text = end_of_field(text, separator) + 1;
    }
    lk_copy_field(text, separator, field);
}
