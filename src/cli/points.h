// The light meter's input: a table of points in CSV.
#ifndef LK_CLI_POINTS_H
#define LK_CLI_POINTS_H

#include "csv.h"
#include "luxkiln.h"

typedef struct lk_point_table {
    const char *name; // what messages call the file
    char *contents;
    char separator;
    char decimal_mark;  // '.' or ','; 0 if no number has one
    lk_csv_row header;  // its text is NULL if there is none
    size_t field_count; // of the widest row
    size_t count;
    lk_csv_row *rows;
    lk_sample_point *points;
} lk_point_table;

// "-" is standard input. Complains if it fails; free the table then too.
bool lk_read_points(const char *path, lk_point_table *table);
void lk_free_points(lk_point_table *table);

// To standard output, with the table's own decimal mark.
void lk_print_number(const lk_point_table *table, double number);

#endif
