// CSV after RFC 4180, with any line ending, and with semicolons or tabs in place of commas.
#include "points.h"

#include "cli.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    COLUMN_COUNT = 6,
    FIELD_SIZE = 128,
    MAX_FILE_SIZE = 1 << 30,
};

static const char *const column_names[COLUMN_COUNT] = {"x", "y", "z", "nx", "ny", "nz"};

static bool refuse_file(const lk_point_table *table, const char *cause) {
    lk_complain("%s: %s", table->name, cause);
    return false;
}

static bool read_stream(FILE *stream, lk_point_table *table) {
    size_t size = 0;
    for (size_t capacity = 4096; capacity <= MAX_FILE_SIZE; capacity *= 2) {
        char *contents = realloc(table->contents, capacity + 1);
        if (!contents) {
            return refuse_file(table, "out of memory");
        }
        table->contents = contents;
        size += fread(contents + size, 1, capacity - size, stream);
        contents[size] = '\0';
        if (ferror(stream)) {
            return refuse_file(table, strerror(errno));
        }
        if (strlen(contents) != size) {
            return refuse_file(table, "it is not UTF-8 text");
        }
        if (size < capacity) {
            return true;
        }
    }
    return refuse_file(table, "it is past the limit of 1 GiB");
}

static bool read_contents(const char *path, lk_point_table *table) {
    if (strcmp(path, "-") == 0) {
        table->name = "standard input";
        return read_stream(stdin, table);
    }
    table->name = path;
    FILE *stream = fopen(path, "rb");
    if (!stream) {
        return refuse_file(table, strerror(errno));
    }
    bool read = read_stream(stream, table);
    fclose(stream);
    return read;
}

static bool ends_line(const char *text) {
    return text[0] == '\n' || (text[0] == '\r' && text[1] != '\n');
}

static size_t count_line_ends(const char *text, size_t length) {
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

// Fills in the row's length and field count. False if a quote is never closed.
static bool measure_row(lk_csv_row *row, char separator) {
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

// Copies a measured row's field without its quotes and spaces, and returns the next field.
static const char *copy_field(const char *text, char separator, char field[FIELD_SIZE]) {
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
    bool fits = length < FIELD_SIZE;
    snprintf(field, FIELD_SIZE, "%.*s%s", fits ? length : FIELD_SIZE / 4, text, fits ? "" : "...");
    return next;
}

static void find_field(const lk_csv_row *row, char separator, size_t index,
                       char field[FIELD_SIZE]) {
    const char *text = row->text;
    for (size_t i = 0; i < index; i++) {
        text = end_of_field(text, separator) + 1;
    }
    copy_field(text, separator, field);
}

// Columns are found by name, so that their order cannot be misread.
static bool read_header(lk_point_table *table, const lk_csv_row *row,
                        size_t columns[COLUMN_COUNT]) {
    size_t uses[COLUMN_COUNT] = {0};
    const char *text = row->text;
    for (size_t i = 0; i < row->field_count; i++) {
        char field[FIELD_SIZE];
        text = copy_field(text, table->separator, field);
        for (char *letter = field; *letter; letter++) {
            *letter = (char)tolower((unsigned char)*letter);
        }
        for (size_t column = 0; column < COLUMN_COUNT; column++) {
            if (strcmp(field, column_names[column]) == 0) {
                columns[column] = i;
                uses[column]++;
            }
        }
    }
    for (size_t column = 0; column < COLUMN_COUNT; column++) {
        if (uses[column] != 1) {
            lk_complain("%s: line %zu: the header needs one column named %s, and has %zu; the "
                        "first row must be x,y,z,nx,ny,nz or numbers",
                        table->name, row->line, column_names[column], uses[column]);
            return false;
        }
    }
    table->header = *row;
    return true;
}

static bool read_number(const lk_point_table *table, const lk_csv_row *row, size_t index,
                        const char *name, double *number) {
    if (index >= row->field_count) {
        lk_complain("%s: line %zu: %s is missing; a row needs x,y,z,nx,ny,nz", table->name,
                    row->line, name);
        return false;
    }
    char field[FIELD_SIZE];
    find_field(row, table->separator, index, field);
    if (!lk_parse_numbers(field, '\0', number, 1)) {
        lk_complain("%s: line %zu: %s is \"%s\", which is not a number such as -1.5", table->name,
                    row->line, name, field);
        return false;
    }
    return true;
}

static bool read_point(lk_point_table *table, const lk_csv_row *row,
                       const size_t columns[COLUMN_COUNT]) {
    if (table->header.text && row->field_count > table->header.field_count) {
        lk_complain("%s: line %zu: there are %zu fields, but the header has %zu", table->name,
                    row->line, row->field_count, table->header.field_count);
        return false;
    }
    lk_sample_point *point = &table->points[table->count];
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        double *number = i < 3 ? &point->position[i] : &point->normal[i - 3];
        if (!read_number(table, row, columns[i], column_names[i], number)) {
            return false;
        }
    }
    if (point->normal[0] == 0 && point->normal[1] == 0 && point->normal[2] == 0) {
        lk_complain("%s: line %zu: the normal is zero", table->name, row->line);
        return false;
    }
    table->rows[table->count++] = *row;
    return true;
}

static bool read_row(lk_point_table *table, lk_csv_row *row, size_t columns[COLUMN_COUNT]) {
    bool is_first = table->field_count == 0;
    char first_separator = row->text[strcspn(row->text, ",;\t\r\n")];
    if (is_first && (first_separator == ';' || first_separator == '\t')) {
        table->separator = first_separator;
    }
    if (!measure_row(row, table->separator)) {
        lk_complain("%s: line %zu: a quote is never closed", table->name, row->line);
        return false;
    }
    if (row->field_count > table->field_count) {
        table->field_count = row->field_count;
    }
    if (is_first) {
        char field[FIELD_SIZE];
        copy_field(row->text, table->separator, field);
        if (strspn(field, "0123456789+-.") == 0) {
            return read_header(table, row, columns);
        }
    }
    return read_point(table, row, columns);
}

static bool read_rows(lk_point_table *table, const char *text) {
    size_t columns[COLUMN_COUNT] = {0, 1, 2, 3, 4, 5};
    size_t line = 1;
    while (*text) {
        lk_csv_row row = {.text = text, .length = strcspn(text, "\r\n"), .line = line};
        bool is_blank = strspn(text, " \t,;") == row.length;
        if (!is_blank && !read_row(table, &row, columns)) {
            return false;
        }
        size_t length = row.length + (text[row.length] != '\0');
        line += count_line_ends(text, length);
        text += length;
    }
    return table->field_count > 0 || refuse_file(table, "there are no rows of x,y,z,nx,ny,nz");
}

bool lk_read_points(const char *path, lk_point_table *table) {
    *table = (lk_point_table){.separator = ','};
    if (!read_contents(path, table)) {
        return false;
    }
    const char *text = table->contents;
    if (strncmp(text, "\xEF\xBB\xBF", 3) == 0) {
        text += 3;
    }
    size_t capacity = count_line_ends(text, strlen(text)) + 1;
    table->rows = calloc(capacity, sizeof *table->rows);
    table->points = calloc(capacity, sizeof *table->points);
    if (!table->rows || !table->points) {
        return refuse_file(table, "out of memory");
    }
    return read_rows(table, text);
}

void lk_free_points(lk_point_table *table) {
    free(table->contents);
    free(table->rows);
    free(table->points);
}
