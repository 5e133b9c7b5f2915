// luxkiln sample
#include "cli.h"
#include "points.h"

#include <stdio.h>
#include <stdlib.h>

// Short rows are padded, so that the added columns line up.
static void print_row(const lk_point_table *table, const lk_csv_row *row) {
    fwrite(row->text, 1, row->length, stdout);
    for (size_t i = row->field_count; i < table->field_count; i++) {
        putchar(table->separator);
    }
}

static void print_table(const lk_point_table *table, const lk_sample_result *results) {
    char separator = table->separator;
    if (table->header.text) {
        print_row(table, &table->header);
        printf("%cr%cg%cb\n", separator, separator, separator);
    }
    for (size_t i = 0; i < table->count; i++) {
        print_row(table, &table->rows[i]);
        for (int channel = 0; channel < 3; channel++) {
            if (results[i].found) {
                putchar(separator);
                lk_print_number(table, results[i].lux[channel]);
            } else {
                printf("%cnan", separator);
            }
        }
        putchar('\n');
    }
}

static void warn_of_missing(const lk_point_table *table, const lk_sample_result *results) {
    size_t missing = 0;
    size_t first_line = 0;
    for (size_t i = 0; i < table->count; i++) {
        if (!results[i].found && missing++ == 0) {
            first_line = table->rows[i].line;
        }
    }
    if (missing > 0) {
        lk_complain("warning: %s: no lightmapped surface faces that way at %zu of %zu points, "
                    "first on line %zu; their light is nan",
                    table->name, missing, table->count, first_line);
    }
}

static lk_exit measure(const char *folder, const lk_point_table *table) {
    lk_sample_result *results = calloc(table->count + 1, sizeof *results);
    if (!results) {
        lk_complain("out of memory");
        return LK_EXIT_FAILED;
    }
    lk_error error;
    lk_bake *bake = lk_bake_open(folder, &error);
    bool measured = bake && lk_bake_sample(bake, table->points, table->count, results, &error);
    if (measured) {
        print_table(table, results);
        warn_of_missing(table, results);
    }
    lk_bake_free(bake);
    free(results);
    return measured ? LK_EXIT_DONE : lk_exit_for(&error);
}

static lk_exit run(const lk_arguments *arguments) {
    lk_point_table table;
    bool read = lk_read_points(arguments->operands[1], &table);
    lk_exit status = read ? measure(arguments->operands[0], &table) : LK_EXIT_FAILED;
    lk_free_points(&table);
    return status;
}

const lk_command lk_sample_command = {
    .name = "sample",
    .operands = {"FOLDER", "CSV"},
    .summary = "Read a bake's light at points, as a light meter would.",
    .details = "Each row is x,y,z,nx,ny,nz: a point on a surface in metres, and the way that the "
               "surface faces. A header and further columns are allowed, and - reads standard "
               "input. The rows go to standard output with r,g,b in lux added, or nan where a "
               "point is on no surface.",
    .run = run,
};
