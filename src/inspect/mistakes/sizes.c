// Scenes in the wrong unit, and surfaces that take the whole atlas.
#include "inspect/mistakes/inquiry.h"

#include "atlas/instances.h"

#include <stdio.h>

// In metres. A real scene with tall things has more small ones, or many more of middling size.
static const double TALL = 50, SMALL = 20, LEAST_TALLEST = 80;
static const double TALL_SHARE = 1.0 / 3;
static const double TALLEST_IN_CENTIMETRES = 1500;
// One thing that towers over all others is a sky dome.
static const double MOST_TOWERING = 10;
// Tiles and decals tell nothing, and a landscape may really be that tall.
static const double FLAT = 0.02;
static const double LEAST_STEEPNESS = 0.3;

// The mean square of the level part of the normals: 0 for a floor and 1 for a wall.
static double steepness_of(const lk_facing *facing, const lk_scene_instance *instance) {
    lk_axes axes = lk_instance_axes(instance);
    lk_axes normals = lk_axes_for_normals(&axes);
    lk_xyz up = {normals.x.y, normals.y.y, normals.z.y};
    double upward = lk_xyz_dot(up, lk_axes_apply(&facing->moments, up)) * facing->area;
    return 1 - upward / pow(lk_instance_area(facing, instance), 2);
}

typedef struct census {
    uint32_t tall, small, all; // landscapes count as small
    const lk_scene_instance *tallest;
    double height, next_height;
} census;

static census take_census(const lk_scene_data *scene, const lk_extents *boxes, lk_facing *facings) {
    census c = {0};
    for (uint32_t i = 0; i < scene->instance_count; i++) {
        const lk_scene_instance *instance = &scene->instances[i];
        const lk_scene_mesh *mesh = &scene->meshes[instance->mesh];
        double height = lk_extent_along(&boxes[i], 1);
        double width = lk_greater(lk_extent_along(&boxes[i], 0), lk_extent_along(&boxes[i], 2));
        if (height <= FLAT * width || !lk_has_lightmap(instance, mesh)) {
            continue;
        }
        lk_facing *facing = &facings[instance->mesh];
        if (height >= TALL) {
            *facing = facing->area > 0 ? *facing : lk_measure_facing(mesh);
            if (!(steepness_of(facing, instance) >= LEAST_STEEPNESS)) {
                c.small++;
                continue;
            }
        }
        c.all++;
        c.tall += height >= TALL;
        c.small += lk_greater(height, width) < SMALL;
        c.next_height = lk_greater(c.next_height, lk_lesser(height, c.height));
        if (height > c.height) {
            c.height = height;
            c.tallest = instance;
        }
    }
    return c;
}

lk_advice lk_judge_units(lk_context *context, const lk_scene_data *scene) {
    lk_arena scratch = {0};
    const lk_extents *boxes = lk_bound_instances(context, &scratch, scene);
    lk_facing *facings = LK_NEW(context, &scratch, lk_facing, scene->mesh_count);
    census c = boxes && facings ? take_census(scene, boxes, facings) : (census){0};
    lk_arena_free(&scratch);
    lk_advice advice = {""};
    bool is_dome = c.all > 1 && c.height > MOST_TOWERING * c.next_height;
    if (c.height >= LEAST_TALLEST && !is_dome && c.tall > c.small && c.tall >= TALL_SHARE * c.all) {
        static const char *const units[] = {"centimetres, set --scale 0.01",
                                            "millimetres, set --scale 0.001"};
        bool is_finer = c.height > TALLEST_IN_CENTIMETRES;
        snprintf(
            advice.text, sizeof advice.text, "%s is %.0f m tall; if the scene is in %s; if in %s",
            lk_label_instance(scene, c.tallest).text, c.height, units[is_finer], units[!is_finer]);
    }
    return advice;
}

lk_advice lk_advise_on_vast_surfaces(const lk_scene_data *scene, lk_vast_surfaces vast,
                                     bool were_thinned) {
    lk_advice advice = {""};
    if (!vast.largest) {
        return advice;
    }
    char others[48] = "";
    if (vast.count > 1) {
        snprintf(others, sizeof others, ", with %u more of its kind,", vast.count - 1);
    }
    snprintf(
        advice.text, sizeof advice.text, "%s%s has %.1f %% of the scene's area%s%g%s",
        lk_label_instance(scene, vast.largest).text, others, floor(1000 * vast.share) / 10,
        were_thinned ? ", so it gets a density of " : ", and eats the atlas; set its density to ",
        vast.density,
        were_thinned ? "; set its density yourself, or cut out the near part for sharper shadows"
                     : ", or its role to \"probes\"");
    return advice;
}
