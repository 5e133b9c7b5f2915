// Rows and fields of CSV after RFC 4180, with any line ending and any separator.
#ifndef LK_CLI_CSV_H
#define LK_CLI_CSV_H

#include <stdbool.h>
#include <stddef.h>

enum {
    LK_FIELD_SIZE = 128,
};

// A row as it stands in the file, without its line ending.
typedef struct lk_csv_row {
    const char *text;
    size_t length;
    size_t line; // from 1
    size_t field_count;
} lk_csv_row;

size_t lk_count_line_ends(const char *text, size_t length);

// Fills in the row's length and field count. False if a quote is never closed.
bool lk_measure_row(lk_csv_row *row, char separator);

// Copies a measured row's field without its quotes and spaces, and returns the next field.
const char *lk_copy_field(const char *text, char separator, char field[LK_FIELD_SIZE]);

void lk_find_field(const lk_csv_row *row, char separator, size_t index, char field[LK_FIELD_SIZE]);

#endif
