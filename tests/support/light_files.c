#include "support/light_files.h"

#include "support/check.h"

#include <math.h>
#include <stdio.h>

static FILE *create(const char *path) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    return file;
}

void write_text(const char *path, const char *text) {
    FILE *file = create(path);
    fputs(text, file);
    fclose(file);
}

void write_json(const char *path, const char *text) {
    FILE *file = create(path);
    for (; *text; text++) {
        fputc(*text == '\'' ? '"' : *text, file);
    }
    fclose(file);
}

bool apply_settings(lk_scene *scene, const char *text, lk_error *error) {
    write_json("settings.json", text);
    lk_error unexpected;
    lk_error *found = error ? error : &unexpected;
    lk_settings *settings = lk_settings_create(NULL);
    bool applied = lk_settings_load(settings, "settings.json", found) &&
                   lk_settings_apply(settings, scene, &(lk_bake_desc){0}, found);
    lk_settings_free(settings);
    if (!applied && !error) {
        fail_msg("%s", unexpected.message);
    }
    return applied;
}

static int write_angles(FILE *file, angle_run run) {
    for (int angle = run.first; file && angle <= run.last; angle += run.step) {
        fprintf(file, "%d\n", angle);
    }
    return (run.last - run.first) / run.step + 1;
}

void write_ies(const char *path, ies_table table) {
    const angle_run v = table.verticals, h = table.horizontals;
    FILE *file = create(path);
    fprintf(file, "IESNA:LM-63-2002\nTILT=NONE\n1 -1 1 %d %d %d 2 0 0 0\n1 1 10\n",
            write_angles(NULL, v), write_angles(NULL, h), table.photometry);
    write_angles(file, v);
    write_angles(file, h);
    for (int horizontal = h.first; horizontal <= h.last; horizontal += h.step) {
        for (int vertical = v.first; vertical <= v.last; vertical += v.step) {
            fprintf(file, "%.4f ", table.candela(vertical * M_PI / 180, horizontal * M_PI / 180));
        }
    }
    fclose(file);
}
