// luxkiln check
#include "report.h"
#include "setup.h"

#include <inttypes.h>

enum {
    SETTINGS,
    JSON,
    OPTION_COUNT,
};

static const lk_option options[OPTION_COUNT] = {
    [SETTINGS] = LK_SETTINGS_OPTION,
    [JSON] = LK_JSON_OPTION,
};

static json_t *json_faults(uint32_t faults) {
    static const struct {
        lk_uv_fault fault;
        const char *name;
    } names[] = {
        {LK_UV_MISSING, "missing"},           {LK_UV_OUT_OF_RANGE, "out_of_range"},
        {LK_UV_OVERLAPPING, "overlapping"},   {LK_UV_STRETCHED, "stretched"},
        {LK_UV_THIN_GUTTERS, "thin_gutters"},
    };
    json_t *list = json_array();
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        if (faults & names[i].fault) {
            json_array_append_new(list, json_string(names[i].name));
        }
    }
    return list;
}

static json_t *json_finding(const lk_uv_finding *f) {
    return json_pack("{sI so so ss? sI sI sI sf sf sf}", "mesh", (json_int_t)f->mesh, "name",
                     lk_json_text(f->name), "faults", json_faults(f->faults), "set", f->set,
                     "charts", (json_int_t)f->charts, "width", (json_int_t)f->width, "height",
                     (json_int_t)f->height, "overlapping", f->overlapping, "stretched",
                     f->stretched, "gap", f->gap);
}

static bool print_json(const lk_uv_check *check, const char *scene) {
    json_t *meshes = json_array();
    for (uint32_t i = 0; i < check->finding_count; i++) {
        json_array_append_new(meshes, json_finding(&check->findings[i]));
    }
    return lk_print_json(json_pack("{so sf so so}", "scene", lk_json_text(scene), "texel_size",
                                   check->texel_size, "meshes", meshes, "warnings",
                                   lk_json_lines(check->warnings, check->warning_count)));
}

static lk_exit check_scene(const lk_arguments *arguments, const lk_scene *scene,
                           const lk_bake_desc *desc) {
    lk_error error;
    lk_uv_check *check = lk_check_uvs(scene, desc, &error);
    if (!check) {
        return lk_exit_for(&error);
    }
    bool as_json = arguments->values[JSON] != NULL;
    uint32_t faulty = 0;
    for (const lk_uv_finding *f = check->findings; f < check->findings + check->finding_count;
         f++) {
        faulty += f->faults != 0;
        if (f->faults && !as_json) {
            lk_print_line(stdout, "mesh %" PRIu32 " '%s': %s%s%s", f->mesh, f->name,
                          f->set ? f->set : "", f->set ? ": " : "", f->text);
        }
    }
    for (uint32_t i = 0; i < check->warning_count; i++) {
        lk_complain("warning: %s", check->warnings[i]);
    }
    fprintf(stderr,
            "%" PRIu32 " of %" PRIu32 " meshes have faulty lightmap UVs at a texel size of %g m\n",
            faulty, check->finding_count, check->texel_size);
    bool printed = !as_json || print_json(check, arguments->operands[0]);
    lk_uv_check_free(check);
    return printed && faulty == 0 ? LK_EXIT_DONE : LK_EXIT_FAILED;
}

static lk_exit run(const lk_arguments *arguments) {
    return lk_work_on_scene(arguments, arguments->values[SETTINGS], (lk_bake_desc){0}, check_scene);
}

const lk_command lk_check_command = {
    .name = "check",
    .operands = {"SCENE"},
    .summary = "Find faults in a scene's own lightmap UVs.",
    .details = "Lists each mesh whose UVs are missing, out of range, overlapping or stretched, or "
               "have thin gutters. The exit status is 1 if there is any. " LK_SETTINGS_ORDER,
    .options = options,
    .option_count = OPTION_COUNT,
    .takes_settings = true,
    .run = run,
};
