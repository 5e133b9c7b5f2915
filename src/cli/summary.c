#include "summary.h"

#include "cli.h"
#include "report.h"

#include <inttypes.h>
#include <stdio.h>

static double total_seconds(const lk_report *report) {
    double seconds = 0;
    for (uint32_t i = 0; i < report->stage_count; i++) {
        seconds += report->stages[i].seconds;
    }
    return seconds;
}

static void print_layout(const lk_bake *bake) {
    const lk_report *report = lk_bake_report(bake);
    uint32_t count = lk_bake_atlas_count(bake);
    lk_atlas_info first = lk_bake_atlas(bake, 0);
    fprintf(stderr, "  texel size  %g m%s\n", report->texel_size,
            report->texel_size_chosen ? ", chosen from the scene; --texel-size sets another" : "");
    fprintf(stderr,
            "  meshes      %" PRIu32 " unwrapped, %" PRIu32 " repacked, %" PRIu32
            " with their own UVs kept\n",
            report->unwrapped_meshes, report->repacked_meshes, report->kept_meshes);
    fprintf(stderr, "  charts      %" PRIu64 ", and %" PRIu64 " hidden\n", report->charts,
            report->hidden_charts);
    fprintf(stderr, "  atlases     %" PRIu32 "%s %" PRIu32 " x %" PRIu32 "\n", count,
            count == 1 ? " of" : ", the first", first.width, first.height);
    fprintf(stderr, "  texels      %" PRIu64, report->atlas_texels);
    if (first.pixels) {
        fprintf(stderr, ", with %" PRIu64 " covered and %" PRIu64 " buried", report->covered_texels,
                report->buried_texels);
    }
    fprintf(stderr, "\n  fill        %.0f%%\n", report->fill * 100);
}

void lk_print_summary(const lk_bake *bake) {
    const lk_report *report = lk_bake_report(bake);
    bool is_lit = lk_bake_atlas(bake, 0).pixels != NULL;
    fprintf(stderr, "%s %" PRIu64 " triangles in %.2f s", is_lit ? "Baked" : "Unwrapped",
            report->triangles, total_seconds(report));
    if (report->device) {
        fprintf(stderr, " on %s (%s)", report->device, report->device_name);
    }
    fputc('\n', stderr);
    for (uint32_t i = 0; i < report->stage_count; i++) {
        fprintf(stderr, "  %-12s%.2f s\n", report->stages[i].name, report->stages[i].seconds);
    }
    if (report->longest_launch_seconds > 0) {
        fprintf(stderr, "  launches    up to %.1f ms\n", report->longest_launch_seconds * 1000);
    }
    print_layout(bake);
    if (is_lit) {
        fprintf(stderr, "  samples     %.1f for the mean texel\n", report->samples);
    }
    if (report->parts > 1) {
        fprintf(stderr, "  parts       %" PRIu32 "\n", report->parts);
    }
    for (uint32_t i = 0; i < report->warning_count; i++) {
        lk_complain("warning: %s", report->warnings[i]);
    }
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

bool lk_print_json_report(const lk_bake *bake, const char *scene, const char *output_key,
                          const char *output) {
    const lk_report *report = lk_bake_report(bake);
    const struct {
        const char *key;
        json_t *value;
    } members[] = {
        {"scene", lk_json_text(scene)},
        {output_key, lk_json_text(output)},
        {"device", report->device ? lk_json_text(report->device) : json_null()},
        {"device_name", report->device ? lk_json_text(report->device_name) : json_null()},
        {"triangles", json_integer((json_int_t)report->triangles)},
        {"texel_size", json_real(report->texel_size)},
        {"texel_size_chosen", json_boolean(report->texel_size_chosen)},
        {"meshes", json_pack("{si si si}", "unwrapped", (int)report->unwrapped_meshes, "repacked",
                             (int)report->repacked_meshes, "kept", (int)report->kept_meshes)},
        {"charts", json_integer((json_int_t)report->charts)},
        {"hidden_charts", json_integer((json_int_t)report->hidden_charts)},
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
        {"warnings", lk_json_lines(report->warnings, report->warning_count)},
    };
    json_t *root = json_object();
    bool whole = true;
    for (size_t i = 0; i < sizeof members / sizeof members[0]; i++) {
        whole &= json_object_set_new(root, members[i].key, members[i].value) == 0;
    }
    if (!whole) {
        json_decref(root);
    }
    return lk_print_json(whole ? root : NULL);
}
