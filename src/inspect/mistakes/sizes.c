// Scenes in the wrong unit, and surfaces that take the whole atlas.
#include "inspect/mistakes/inquiry.h"

#include "atlas/instances.h"
#include "atlas/skin.h"

#include <stdio.h>

// In metres. A real scene with tall things has more small ones, or many more of middling size.
static const double TALL = 50, SMALL = 20, LEAST_TALLEST = 80;
static const double TALL_SHARE = 1.0 / 3;
static const double TALLEST_IN_CENTIMETRES = 1500;
// Tiles and decals tell nothing. A landscape or a dome may really be that tall, but has no walls.
static const double FLAT = 0.02;
static const double UPRIGHT = 0.03; // of a normal's Y
static const double LEAST_WALL_SHARE = 0.08;
// A sky box reaches this share of its height below what it holds, and a room does not.
static const double SKY_BOX_DEPTH = 0.35;

static bool has_walls(const lk_scene_mesh *mesh, const lk_scene_instance *instance) {
    lk_axes axes = lk_instance_axes(instance);
    lk_axes normals = lk_axes_for_normals(&axes);
    double walls = 0, total = 0;
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        const lk_scene_primitive *primitive = &mesh->primitives[i];
        for (size_t triangle = 0; triangle < primitive->triangle_count; triangle++) {
            lk_xyz normal = lk_axes_apply(&normals, lk_primitive_area_vector(primitive, triangle));
            double area = lk_xyz_length(normal);
            walls += fabs(normal.y) < UPRIGHT * area ? area : 0;
            total += area;
        }
    }
    return walls > LEAST_WALL_SHARE * total;
}

static bool is_flat(const lk_extents *box) {
    return lk_extent_along(box, 1) <= FLAT * lk_greatest_extent(box);
}

// The lowest point of all that is neither flat nor tall, or infinity.
static double find_floor(const lk_scene_data *scene, const lk_extents *boxes) {
    double lowest = INFINITY;
    for (const lk_extents *box = boxes; box < boxes + scene->instance_count; box++) {
        if (!is_flat(box) && lk_extent_along(box, 1) < TALL) {
            lowest = lk_lesser(lowest, box->along[1].low);
        }
    }
    return lowest;
}

typedef struct census {
    uint32_t tall, small, all; // landscapes count as small
    const lk_scene_instance *tallest;
    double height;
} census;

// `walls` is for each mesh: 1 if it has some, -1 if not, 0 until known.
static census take_census(const lk_scene_data *scene, const lk_extents *boxes, int8_t *walls) {
    census c = {0};
    double floor_level = find_floor(scene, boxes);
    for (uint32_t i = 0; i < scene->instance_count; i++) {
        const lk_scene_instance *instance = &scene->instances[i];
        const lk_scene_mesh *mesh = &scene->meshes[instance->mesh];
        double height = lk_extent_along(&boxes[i], 1);
        bool is_sky_box =
            isfinite(floor_level) && floor_level - boxes[i].along[1].low > SKY_BOX_DEPTH * height;
        if (is_flat(&boxes[i]) || is_sky_box || !lk_has_lightmap(instance, mesh)) {
            continue;
        }
        if (height >= TALL && walls[instance->mesh] == 0) {
            walls[instance->mesh] = has_walls(mesh, instance) ? 1 : -1;
        }
        bool is_tall = height >= TALL && walls[instance->mesh] > 0;
        c.all++;
        c.tall += is_tall;
        c.small += height >= TALL ? !is_tall : lk_greatest_extent(&boxes[i]) < SMALL;
        if (is_tall && height > c.height) {
            c.height = height;
            c.tallest = instance;
        }
    }
    return c;
}

lk_advice lk_judge_units(lk_context *context, const lk_scene_data *scene) {
    lk_arena scratch = {0};
    const lk_extents *boxes = lk_bound_instances(context, &scratch, scene);
    int8_t *walls = LK_NEW(context, &scratch, int8_t, scene->mesh_count);
    census c = boxes && walls ? take_census(scene, boxes, walls) : (census){0};
    lk_arena_free(&scratch);
    lk_advice advice = {""};
    if (c.height >= LEAST_TALLEST && c.tall > c.small && c.tall >= TALL_SHARE * c.all) {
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
