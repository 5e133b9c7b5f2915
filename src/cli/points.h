// The light meter's input: a table of points in CSV.
#ifndef LK_CLI_POINTS_H
#define LK_CLI_POINTS_H

#include "luxkiln.h"

// A row as it stands in the file, without its line ending.
typedef struct lk_csv_row {
    const char *text;
    size_t length;
    size_t line; // from 1
    size_t field_count;
} lk_csv_row;

typedef struct lk_point_table {
    const char *name; // what messages call the file
    char *contents;
    char separator;
    lk_csv_row header;  // its text is NULL if there is none
    size_t field_count; // of the widest row
    size_t count;
    lk_csv_row *rows;
    lk_sample_point *points;
} lk_point_table;

// "-" is standard input. Complains if it fails; free the table then too.
bool lk_read_points(const char *path, lk_point_table *table);
void lk_free_points(lk_point_table *table);

#endif
