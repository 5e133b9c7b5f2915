#include "points.h"

#include "cli.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    COLUMN_COUNT = 6,
    MOST_TITLE_LINES = 100,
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
            return refuse_file(
                table,
                "it is not UTF-8 text; if it is UTF-16 or a workbook, save it as CSV in UTF-8");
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

// The first that gives the row enough fields, or else the one that gives it the most.
static char choose_separator(lk_csv_row row) {
    char best = ',';
    size_t most = 1;
    for (const char *separator = "\t;, "; *separator && most < COLUMN_COUNT; separator++) {
        if (lk_measure_row(&row, *separator) && row.field_count > most) {
            most = row.field_count;
            best = *separator;
        }
    }
    return best;
}

// What a row's fields would mean in a header.
typedef struct heading {
    size_t columns[COLUMN_COUNT], uses[COLUMN_COUNT];
    size_t number_count;
} heading;

static bool starts_like_number(const char *field) {
    return strspn(field, "0123456789+-.,") > 0;
}

// The row is measured.
static heading read_heading(const lk_csv_row *row, char separator) {
    heading h = {0};
    const char *text = row->text;
    for (size_t i = 0; i < row->field_count; i++) {
        char field[LK_FIELD_SIZE];
        text = lk_copy_field(text, separator, field);
        h.number_count += starts_like_number(field);
        for (size_t column = 0; column < COLUMN_COUNT; column++) {
            if (strcasecmp(field, column_names[column]) == 0) {
                h.columns[column] = i;
                h.uses[column]++;
            }
        }
    }
    return h;
}

// NumPy and others write a header as a comment.
static const char *skip_comment_mark(const char *text) {
    return strncmp(text, "# ", 2) == 0 || strncasecmp(text, "#x", 2) == 0 ? text + 1 : text;
}

static const char *next_line(const char *text) {
    text += strcspn(text, "\r\n");
    return text + (*text != '\0');
}

// The header's line if only titles and notes come before it, and else `start`.
static const char *skip_titles(const char *start) {
    const char *text = start;
    for (int line = 0; *text && line < MOST_TITLE_LINES; line++, text = next_line(text)) {
        lk_csv_row row = {.text = skip_comment_mark(text)};
        char separator = choose_separator(row);
        heading h = lk_measure_row(&row, separator) ? read_heading(&row, separator) : (heading){0};
        if (h.uses[0] && h.uses[1] && h.uses[2]) {
            return row.text;
        }
        if (h.number_count >= COLUMN_COUNT) {
            break;
        }
    }
    return start;
}

// Columns are found by name, so that their order cannot be misread.
static bool read_header(lk_point_table *table, const lk_csv_row *row,
                        size_t columns[COLUMN_COUNT]) {
    heading h = read_heading(row, table->separator);
    for (size_t column = 0; column < COLUMN_COUNT; column++) {
        if (h.uses[column] != 1) {
            lk_complain("%s: line %zu: the header needs one column named %s, and has %zu; the "
                        "first row must be x,y,z,nx,ny,nz or numbers",
                        table->name, row->line, column_names[column], h.uses[column]);
            return false;
        }
        columns[column] = h.columns[column];
    }
    table->header = *row;
    return true;
}

// Beside commas that part fields, one within a number could as well mark thousands.
static bool parse_number(const lk_point_table *table, const char *field, double *number) {
    char plain[LK_FIELD_SIZE];
    snprintf(plain, sizeof plain, "%s", field);
    char *comma = table->separator == ',' ? NULL : strchr(plain, ',');
    if (comma) {
        *comma = '.';
    }
    return lk_parse_numbers(plain, '\0', number, 1);
}

static bool read_number(lk_point_table *table, const lk_csv_row *row, size_t index,
                        const char *name, double *number) {
    if (index >= row->field_count) {
        lk_complain("%s: line %zu: %s is missing; a row needs x,y,z,nx,ny,nz", table->name,
                    row->line, name);
        return false;
    }
    char field[LK_FIELD_SIZE];
    lk_find_field(row, table->separator, index, field);
    if (!parse_number(table, field, number)) {
        lk_complain("%s: line %zu: %s is \"%s\", which is not a number such as -1.5", table->name,
                    row->line, name, field);
        return false;
    }
    const char *mark = strpbrk(field, ".,");
    if (mark && table->decimal_mark && *mark != table->decimal_mark) {
        lk_complain("%s: line %zu: %s is \"%s\", but an earlier number has \"%c\"; use one decimal "
                    "mark, and none for thousands",
                    table->name, row->line, name, field, table->decimal_mark);
        return false;
    }
    if (mark) {
        table->decimal_mark = *mark;
    }
    return true;
}

// Empty fields at the end are left out.
static size_t count_filled_fields(const lk_csv_row *row, char separator) {
    size_t count = 0;
    const char *text = row->text;
    for (size_t i = 0; i < row->field_count; i++) {
        char field[LK_FIELD_SIZE];
        text = lk_copy_field(text, separator, field);
        count = field[0] ? i + 1 : count;
    }
    return count;
}

static bool read_point(lk_point_table *table, const lk_csv_row *row,
                       const size_t columns[COLUMN_COUNT]) {
    if (table->header.text &&
        count_filled_fields(row, table->separator) > table->header.field_count) {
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
    if (is_first) {
        table->separator = choose_separator(*row);
    }
    if (!lk_measure_row(row, table->separator)) {
        lk_complain("%s: line %zu: a quote is never closed", table->name, row->line);
        return false;
    }
    if (row->field_count > table->field_count) {
        table->field_count = row->field_count;
    }
    if (is_first) {
        char field[LK_FIELD_SIZE];
        lk_copy_field(row->text, table->separator, field);
        if (!starts_like_number(field)) {
            return read_header(table, row, columns);
        }
    }
    return read_point(table, row, columns);
}

// A header or a point may start with # too, in a column that numbers the rows.
static bool is_comment(lk_csv_row row) {
    if (row.text[0] != '#') {
        return false;
    }
    char separator = choose_separator(row);
    heading h = lk_measure_row(&row, separator) ? read_heading(&row, separator) : (heading){0};
    return !h.uses[0] && h.number_count < 3;
}

static bool read_rows(lk_point_table *table, const char *start) {
    const char *text = skip_titles(start);
    size_t columns[COLUMN_COUNT] = {0, 1, 2, 3, 4, 5};
    size_t line = 1 + lk_count_line_ends(start, (size_t)(text - start));
    while (*text) {
        lk_csv_row row = {.text = text, .length = strcspn(text, "\r\n"), .line = line};
        bool is_blank = strspn(text, " \t,;") == row.length || is_comment(row);
        if (!is_blank && !read_row(table, &row, columns)) {
            return false;
        }
        size_t length = row.length + (text[row.length] != '\0');
        line += lk_count_line_ends(text, length);
        text += length;
    }
    return table->field_count > 0 || refuse_file(table, "there are no rows of x,y,z,nx,ny,nz");
}

bool lk_read_points(const char *path, lk_point_table *table) {
    *table = (lk_point_table){0};
    if (!read_contents(path, table)) {
        return false;
    }
    const char *text = table->contents;
    if (strncmp(text, "\xEF\xBB\xBF", 3) == 0) {
        text += 3;
    }
    size_t capacity = lk_count_line_ends(text, strlen(text)) + 1;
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

void lk_print_number(const lk_point_table *table, double number) {
    char text[32];
    snprintf(text, sizeof text, "%.6g", number);
    char *mark = strchr(text, '.');
    if (mark && table->decimal_mark) {
        *mark = table->decimal_mark;
    }
    fputs(text, stdout);
}
