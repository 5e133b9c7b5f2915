#include "summary.h"

#include "cli.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static double total_seconds(const lk_report *report) {
    double seconds = 0;
    for (uint32_t i = 0; i < report->stage_count; i++) {
        seconds += report->stages[i].seconds;
    }
    return seconds;
}

static void print_atlases(const lk_bake *bake) {
    const lk_report *report = lk_bake_report(bake);
    uint32_t count = lk_bake_atlas_count(bake);
    lk_atlas_info first = lk_bake_atlas(bake, 0);
    fprintf(stderr, "  atlases     %" PRIu32 "%s %" PRIu32 " x %" PRIu32 "\n", count,
            count == 1 ? " of" : ", the first", first.width, first.height);
    fprintf(stderr, "  texels      %" PRIu64 ", with %" PRIu64 " covered and %" PRIu64 " buried\n",
            report->atlas_texels, report->covered_texels, report->buried_texels);
    fprintf(stderr, "  fill        %.0f%%\n", report->fill * 100);
}

void lk_print_summary(const lk_bake *bake, const char *folder) {
    const lk_report *report = lk_bake_report(bake);
    fprintf(stderr, "Baked %" PRIu64 " triangles in %.2f s on %s (%s)\n", report->triangles,
            total_seconds(report), report->device, report->device_name);
    for (uint32_t i = 0; i < report->stage_count; i++) {
        fprintf(stderr, "  %-12s%.2f s\n", report->stages[i].name, report->stages[i].seconds);
    }
    if (report->longest_launch_seconds > 0) {
        fprintf(stderr, "  launches    up to %.1f ms\n", report->longest_launch_seconds * 1000);
    }
    fprintf(stderr, "  texel size  %g m%s\n", report->texel_size,
            report->texel_size_chosen ? ", chosen from the scene; --texel-size sets another" : "");
    print_atlases(bake);
    fprintf(stderr, "  samples     %.1f for the mean texel\n", report->samples);
    if (report->parts > 1) {
        fprintf(stderr, "  parts       %" PRIu32 "\n", report->parts);
    }
    for (uint32_t i = 0; i < report->warning_count; i++) {
        lk_complain("warning: %s", report->warnings[i]);
    }
    const char *slash = folder[0] && folder[strlen(folder) - 1] == '/' ? "" : "/";
    fprintf(stderr, "The bake is in %s, and a picture of it in %s%spreview.png\n", folder, folder,
            slash);
}

// JSON is UTF-8 and paths need not be. In one that is not, each byte past ASCII becomes "?".
static json_t *json_text(const char *text) {
    json_t *string = json_string(text);
    size_t size = strlen(text) + 1;
    char *ascii = string ? NULL : malloc(size);
    if (ascii) {
        for (size_t i = 0; i < size; i++) {
            ascii[i] = (char)((unsigned char)text[i] < 0x80 ? text[i] : '?');
        }
        string = json_string(ascii);
        free(ascii);
    }
    return string;
}

static json_t *json_stages(const lk_report *report) {
    json_t *stages = json_object();
    for (uint32_t i = 0; i < report->stage_count; i++) {
        json_object_set_new(stages, report->stages[i].name, json_real(report->stages[i].seconds));
    }
    return stages;
}

static json_t *json_atlases(const lk_bake *bake) {
    json_t *atlases = json_array();
    for (uint32_t i = 0; i < lk_bake_atlas_count(bake); i++) {
        lk_atlas_info atlas = lk_bake_atlas(bake, i);
        json_array_append_new(
            atlases, json_pack("{si si}", "width", (int)atlas.width, "height", (int)atlas.height));
    }
    return atlases;
}

static json_t *json_warnings(const lk_report *report) {
    json_t *warnings = json_array();
    for (uint32_t i = 0; i < report->warning_count; i++) {
        json_array_append_new(warnings, json_text(report->warnings[i]));
    }
    return warnings;
}

bool lk_print_json_report(const lk_bake *bake, const char *scene, const char *folder) {
    const lk_report *report = lk_bake_report(bake);
    const struct {
        const char *key;
        json_t *value;
    } members[] = {
        {"scene", json_text(scene)},
        {"folder", json_text(folder)},
        {"device", json_text(report->device)},
        {"device_name", json_text(report->device_name)},
        {"triangles", json_integer((json_int_t)report->triangles)},
        {"texel_size", json_real(report->texel_size)},
        {"texel_size_chosen", json_boolean(report->texel_size_chosen)},
        {"atlases", json_atlases(bake)},
        {"atlas_texels", json_integer((json_int_t)report->atlas_texels)},
        {"covered_texels", json_integer((json_int_t)report->covered_texels)},
        {"buried_texels", json_integer((json_int_t)report->buried_texels)},
        {"fill", json_real(report->fill)},
        {"samples", json_real(report->samples)},
        {"parts", json_integer(report->parts)},
        {"seconds", json_real(total_seconds(report))},
        {"stages", json_stages(report)},
        {"longest_launch_seconds", json_real(report->longest_launch_seconds)},
        {"warnings", json_warnings(report)},
    };
    json_t *root = json_object();
    bool whole = true;
    for (size_t i = 0; i < sizeof members / sizeof members[0]; i++) {
        whole &= json_object_set_new(root, members[i].key, members[i].value) == 0;
    }
    if (whole) {
        json_dumpf(root, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
        putchar('\n');
    } else {
        lk_complain("out of memory");
    }
    json_decref(root);
    return whole;
}
