#include "atlas/atlas.h"

#include "atlas/instances.h"

#include <stdlib.h>

// A prop gets the fewest texels, and the count grows with a root of the area up to the most.
static const double PROP_AREA = 10; // m²
static const double FEWEST_TEXELS = 0.25e6;
static const double MOST_TEXELS = 2e6;
static const double GROWTH = 0.2;

// A flat ground counts for no more than this many times the area of all that stands on it, as long
// as the whole stays within a number of texels that can still be baked.
static const double GROUND_WEIGHT = 20;
static const double MOST_TEXELS_WITH_GROUND = 6e6;
static const double FLAT = 0.8;

static double size_for_area(double area) {
    double texels = FEWEST_TEXELS * pow(lk_greater(area / PROP_AREA, 1), GROWTH);
    return sqrt(area / lk_lesser(texels, MOST_TEXELS));
}

static double nearest_round(double size) {
    static const double ROUND[] = {1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10};
    double decade = pow(10, floor(log10(size)));
    size_t i = 0;
    while (i + 1 < LK_COUNT_OF(ROUND) && size > decade * sqrt(ROUND[i] * ROUND[i + 1])) {
        i++;
    }
    return ROUND[i] * decade;
}

// 1 if all the area faces along one axis, either way, and a third for a ball.
static double flatness_of(const lk_facing *facing) {
    const lk_axes *m = &facing->moments;
    return (lk_xyz_dot(m->x, m->x) + lk_xyz_dot(m->y, m->y) + lk_xyz_dot(m->z, m->z)) /
           (facing->area * facing->area);
}

float lk_choose_texel_size(const lk_scene_data *scene) {
    double total = 0;
    double ground = 0;
    // Without this memory each instance is measured anew.
    lk_facing *facings = calloc(scene->mesh_count + 1, sizeof *facings);
    for (uint32_t i = 0; i < scene->instance_count; i++) {
        const lk_scene_instance *instance = &scene->instances[i];
        lk_facing own = {0};
        lk_facing *facing = facings ? &facings[instance->mesh] : &own;
        if (facing->area == 0) {
            *facing = lk_measure_facing(&scene->meshes[instance->mesh]);
        }
        double area = lk_instance_area(facing, instance);
        total += area;
        ground = area > ground && flatness_of(facing) > FLAT ? area : ground;
    }
    free(facings);
    if (!(total > 0 && isfinite(total))) {
        return 1;
    }
    double rest = total - ground;
    double weighed = rest > 0 ? lk_lesser(total, (1 + GROUND_WEIGHT) * rest) : total;
    double size = lk_greater(size_for_area(weighed), sqrt(total / MOST_TEXELS_WITH_GROUND));
    return (float)nearest_round(size);
}
