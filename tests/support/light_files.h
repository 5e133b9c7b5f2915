// Settings and IES files, written into the current folder.
#ifndef TESTS_SUPPORT_LIGHT_FILES_H
#define TESTS_SUPPORT_LIGHT_FILES_H

#include "luxkiln.h"

void write_text(const char *path, const char *text);

// Writes JSON that has ' for ".
void write_json(const char *path, const char *text);

// Loads such JSON as a settings file, and applies it. `error` may be NULL if that must succeed.
bool apply_settings(lk_scene *scene, const char *text, lk_error *error);

typedef struct angle_run {
    int first, last, step; // degrees
} angle_run;

typedef struct ies_table {
    int photometry;
    angle_run verticals, horizontals;
    double (*candela)(double vertical, double horizontal); // of radians
} ies_table;

void write_ies(const char *path, ies_table table);

#endif
