#include "atlas/texel_size.h"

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

// Vast surfaces have this area together, and this many times that of all the rest. Each alone is
// larger than the rest too.
static const double LEAST_VAST_AREA = 500 * 500;
static const double VAST_OVER_REST = 250;
static const double LEAST_DENSITY = 0.01;

enum {
    DOUBLINGS = 80, // of an area, from 1 m² up
};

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

typedef struct survey {
    const lk_scene_data *scene;
    lk_facing *facings; // for each mesh. Without this memory each instance is measured anew
    double vast_from;   // the area from which an instance is vast
    bool counts_resolutions;
} survey;

static lk_facing facing_of(const survey *s, const lk_scene_instance *instance) {
    lk_facing own = {0};
    lk_facing *facing = s->facings ? &s->facings[instance->mesh] : &own;
    if (facing->area == 0) {
        *facing = lk_measure_facing(&s->scene->meshes[instance->mesh]);
    }
    return *facing;
}

// 0 for an instance whose texels do not follow the texel size.
static double area_of(const survey *s, const lk_scene_instance *instance) {
    if (!lk_has_lightmap(instance, &s->scene->meshes[instance->mesh]) ||
        (instance->settings.resolution && !s->counts_resolutions)) {
        return 0;
    }
    lk_facing facing = facing_of(s, instance);
    return lk_instance_area(&facing, instance);
}

static double finest_area_of(const survey *s, const lk_scene_instance *instance) {
    return instance->lod == 0 ? area_of(s, instance) : 0;
}

// Free its facings.
static survey start_survey(const lk_scene_data *scene) {
    survey s = {scene, calloc(scene->mesh_count + 1, sizeof(lk_facing)), INFINITY, false};
    double sums[DOUBLINGS] = {0}, up_to[DOUBLINGS];
    for (uint32_t i = 0; i < scene->instance_count; i++) {
        double area = finest_area_of(&s, &scene->instances[i]);
        sums[(int)lk_lesser(log2(lk_greater(area, 1)), DOUBLINGS - 1)] += area;
    }
    for (int i = 0; i < DOUBLINGS; i++) {
        up_to[i] = sums[i] + (i > 0 ? up_to[i - 1] : 0);
    }
    for (int i = 1; i < DOUBLINGS; i++) {
        double rest = up_to[i - 1], vast = up_to[DOUBLINGS - 1] - rest;
        if (rest > 0 && ldexp(1, i) > rest &&
            vast >= lk_greater(LEAST_VAST_AREA, VAST_OVER_REST * rest)) {
            s.vast_from = ldexp(1, i);
        }
    }
    return s;
}

// A greater density asks for more texels in one place, not for fewer in all others.
static double thinning_of(const lk_scene_instance *instance) {
    return instance->settings.density > 0 ? lk_lesser(instance->settings.density, 1) : 1;
}

static double longest_large_edge(const survey *s, double total_area) {
    double longest = 0;
    for (uint32_t i = 0; i < s->scene->instance_count; i++) {
        const lk_scene_instance *instance = &s->scene->instances[i];
        double thinning = thinning_of(instance);
        double least = LARGE_SHARE * total_area / (thinning * thinning);
        if (area_of(s, instance) >= least) {
            const lk_scene_mesh *mesh = &s->scene->meshes[instance->mesh];
            longest = lk_greater(longest, thinning * longest_edge_of(mesh, instance, least));
        }
    }
    return longest;
}

// 0 if there is no area.
static double choose_size(const survey *s, uint32_t max_atlas_size, uint32_t gutter) {
    double total = 0, counted = 0, ground = 0;
    for (uint32_t i = 0; i < s->scene->instance_count; i++) {
        const lk_scene_instance *instance = &s->scene->instances[i];
        double whole = finest_area_of(s, instance), thinning = thinning_of(instance);
        double area = whole * thinning * thinning;
        total += area;
        if (area > 0 && (whole < s->vast_from || thinning == 1)) {
            lk_facing facing = facing_of(s, instance);
            counted += area;
            ground = area > ground && flatness_of(&facing) > FLAT ? area : ground;
        }
    }
    if (!(total > 0 && isfinite(total))) {
        return 0;
    }
    double rest = counted - ground;
    double weighed = rest > 0 ? lk_lesser(counted, (1 + GROUND_WEIGHT) * rest) : counted;
    double size = lk_greater(size_for_area(weighed), sqrt(total / MOST_TEXELS_WITH_GROUND));
    // Beside the gutters, rounding the sizes of atlases and blocks takes a few texels.
    double room = (double)max_atlas_size - 2.0 * gutter - 6;
    return nearest_round(size, longest_large_edge(s, total) / room);
}

float lk_choose_texel_size(const lk_scene_data *scene, uint32_t max_atlas_size, uint32_t gutter) {
    survey s = start_survey(scene);
    double size = choose_size(&s, max_atlas_size, gutter);
    if (size == 0) {
        // Even if every node has a resolution, the solver takes its distances from the texel size.
        s.counts_resolutions = true;
        size = choose_size(&s, max_atlas_size, gutter);
    }
    free(s.facings);
    return size > 0 ? (float)size : 1;
}

static bool is_vast_and_unset(const survey *s, const lk_scene_instance *instance) {
    return instance->settings.density == 0 && area_of(s, instance) >= s->vast_from;
}

// A texel size of 0 is the one that the rest would get alone.
static lk_vast_surfaces describe_vast(const survey *s, uint32_t max_atlas_size, double texel_size) {
    lk_vast_surfaces found = {0};
    double vast = 0, rest = 0, largest = 0;
    for (uint32_t i = 0; i < s->scene->instance_count; i++) {
        const lk_scene_instance *instance = &s->scene->instances[i];
        double area = finest_area_of(s, instance);
        rest += area < s->vast_from ? area : 0;
        if (area > 0 && is_vast_and_unset(s, instance)) {
            vast += area;
            found.count++;
            found.largest = area > largest ? instance : found.largest;
            largest = lk_greater(largest, area);
        }
    }
    if (vast <= MOST_TEXELS * texel_size * texel_size) {
        found.largest = NULL;
    } else {
        // A little is left for gutters and for rounding the texel size down.
        double fitting = longest_large_edge(s, vast) / (0.7 * max_atlas_size);
        double size = texel_size > 0 ? texel_size : nearest_round(size_for_area(rest), 0);
        double density = size / lk_greater(sqrt(vast / MOST_TEXELS), fitting);
        found.density = (float)nearest_round(lk_lesser(density, 0.8), LEAST_DENSITY);
        found.share = vast / (vast + rest);
    }
    return found;
}

lk_vast_surfaces lk_find_vast_surfaces(const lk_scene_data *scene, uint32_t max_atlas_size,
                                       float texel_size) {
    survey s = start_survey(scene);
    lk_vast_surfaces found = describe_vast(&s, max_atlas_size, texel_size);
    free(s.facings);
    return found;
}

lk_vast_surfaces lk_thin_vast_surfaces(lk_scene_data *scene, uint32_t max_atlas_size) {
    survey s = start_survey(scene);
    lk_vast_surfaces found = describe_vast(&s, max_atlas_size, 0);
    for (uint32_t i = 0; found.largest && i < scene->instance_count; i++) {
        if (is_vast_and_unset(&s, &scene->instances[i])) {
            scene->instances[i].settings.density = found.density;
        }
    }
    free(s.facings);
    return found;
}
