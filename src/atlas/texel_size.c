#include "atlas/atlas.h"

#include "atlas/instances.h"
#include "atlas/skin.h"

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

// A triangle with this share of the area must fit an atlas. A lesser one, such as a long wire, is
// shrunk rather than making every texel coarse.
static const double LARGE_SHARE = 0.01;

static double size_for_area(double area) {
    double texels = FEWEST_TEXELS * pow(lk_greater(area / PROP_AREA, 1), GROWTH);
    return sqrt(area / lk_lesser(texels, MOST_TEXELS));
}

// The round size nearest to `size` that is no less than `least`.
static double nearest_round(double size, double least) {
    static const double ROUND[] = {1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10};
    double decade = pow(10, floor(log10(lk_greater(size, least))));
    size_t i = 0;
    while (i + 1 < LK_COUNT_OF(ROUND) &&
           (size > decade * sqrt(ROUND[i] * ROUND[i + 1]) || decade * ROUND[i] < least)) {
        i++;
    }
    return ROUND[i] * decade;
}

// Of the instance's triangles that have at least `least_area`.
static double longest_edge_of(const lk_scene_mesh *mesh, const lk_scene_instance *instance,
                              double least_area) {
    lk_axes axes = lk_instance_axes(instance);
    lk_axes normal_axes = lk_axes_for_normals(&axes);
    double longest = 0;
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        const lk_scene_primitive *primitive = &mesh->primitives[i];
        for (size_t triangle = 0; triangle < primitive->triangle_count; triangle++) {
            lk_xyz normal =
                lk_axes_apply(&normal_axes, lk_primitive_area_vector(primitive, triangle));
            if (lk_xyz_length(normal) / 2 < least_area) {
                continue;
            }
            const uint32_t *corners = &primitive->indices[3 * triangle];
            for (int edge = 0; edge < 3; edge++) {
                lk_xyz from = lk_xyz_of(&primitive->positions[3 * (size_t)corners[edge]]);
                lk_xyz to = lk_xyz_of(&primitive->positions[3 * (size_t)corners[(edge + 1) % 3]]);
                lk_xyz step = lk_axes_apply(&axes, lk_xyz_sub(to, from));
                longest = lk_greater(longest, lk_xyz_length(step));
            }
        }
    }
    return longest;
}

// 1 if all the area faces along one axis, either way, and a third for a ball.
static double flatness_of(const lk_facing *facing) {
    const lk_axes *m = &facing->moments;
    return (lk_xyz_dot(m->x, m->x) + lk_xyz_dot(m->y, m->y) + lk_xyz_dot(m->z, m->z)) /
           (facing->area * facing->area);
}

float lk_choose_texel_size(const lk_scene_data *scene, uint32_t max_atlas_size, uint32_t gutter) {
    double total = 0;
    double longest = 0;
    double ground = 0;
    // Without this memory each instance is measured anew.
    lk_facing *facings = calloc(scene->mesh_count + 1, sizeof *facings);
    for (uint32_t i = 0; i < scene->instance_count; i++) {
        const lk_scene_instance *instance = &scene->instances[i];
        if (!lk_has_lightmap(instance, &scene->meshes[instance->mesh]) || instance->lod > 0) {
            continue;
        }
        lk_facing own = {0};
        lk_facing *facing = facings ? &facings[instance->mesh] : &own;
        if (facing->area == 0) {
            *facing = lk_measure_facing(&scene->meshes[instance->mesh]);
        }
        double area = lk_instance_area(facing, instance);
        total += area;
        ground = area > ground && flatness_of(facing) > FLAT ? area : ground;
    }
    for (uint32_t i = 0; i < scene->instance_count; i++) {
        const lk_scene_instance *instance = &scene->instances[i];
        double least = LARGE_SHARE * total;
        const lk_scene_mesh *mesh = &scene->meshes[instance->mesh];
        if (lk_has_lightmap(instance, mesh) &&
            (!facings || lk_instance_area(&facings[instance->mesh], instance) >= least)) {
            longest = lk_greater(longest, longest_edge_of(mesh, instance, least));
        }
    }
    free(facings);
    if (!(total > 0 && isfinite(total))) {
        return 1;
    }
    double rest = total - ground;
    double weighed = rest > 0 ? lk_lesser(total, (1 + GROUND_WEIGHT) * rest) : total;
    double size = lk_greater(size_for_area(weighed), sqrt(total / MOST_TEXELS_WITH_GROUND));
    // Beside the gutters, rounding the sizes of atlases and blocks takes a few texels.
    double room = (double)max_atlas_size - 2.0 * gutter - 6;
    return (float)nearest_round(size, longest / room);
}
