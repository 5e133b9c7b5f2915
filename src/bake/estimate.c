#include "bake/estimate.h"

#include "atlas/instances.h"
#include "base/capacity.h"

#include <stdio.h>

// A little under what bakes are measured to take, as the solver can get by with less in parts.
static const double BYTES_PER_TRIANGLE = 200; // of each instance
static const double BYTES_PER_TEXEL = 40;     // that a triangle covers

// Negative on failure.
static double count_texels(lk_context *context, const lk_scene_data *scene,
                           const lk_atlas_options *options) {
    lk_arena scratch = {0};
    lk_facing *facings = LK_NEW(context, &scratch, lk_facing, scene->mesh_count);
    double texels = facings ? 0 : -1;
    for (uint32_t i = 0; facings && i < scene->instance_count; i++) {
        const lk_scene_instance *instance = &scene->instances[i];
        const lk_scene_mesh *mesh = &scene->meshes[instance->mesh];
        if (!lk_has_lightmap(instance, mesh)) {
            continue;
        }
        lk_facing *facing = &facings[instance->mesh];
        if (facing->area == 0) {
            *facing = lk_measure_facing(mesh);
        }
        double density = instance->settings.density > 0 ? instance->settings.density : 1;
        double per_metre = density / options->texel_size;
        double side = instance->settings.resolution;
        double asked =
            side > 0 ? side * side / 2 : lk_instance_area(facing, instance) * per_metre * per_metre;
        // A triangle that is larger than an atlas is shrunk.
        double atlas = (double)options->max_atlas_size * options->max_atlas_size;
        texels += fmin(asked, mesh->triangle_count * atlas / 2);
    }
    lk_arena_free(&scratch);
    return options->texel_budget ? fmin(texels, options->texel_budget) : texels;
}

static double count_triangles(const lk_scene_data *scene) {
    double triangles = 0;
    for (uint32_t i = 0; i < scene->instance_count; i++) {
        const lk_scene_instance *instance = &scene->instances[i];
        triangles += instance->lod == 0 ? scene->meshes[instance->mesh].triangle_count : 0;
    }
    return triangles;
}

bool lk_check_bake_memory(lk_context *context, const lk_scene_data *scene,
                          const lk_atlas_options *options) {
    char what[128];
    double triangles = count_triangles(scene);
    snprintf(what, sizeof what, "%.0f triangles, counting every instance,", triangles);
    if (!lk_check_memory(context, triangles * BYTES_PER_TRIANGLE, what,
                         "simplify meshes, or give nodes the role ignored")) {
        return false;
    }
    double texels = count_texels(context, scene, options);
    if (texels < 0 || texels > LK_MAX_ATLAS_PIXELS) {
        return texels >= 0; // the unwrapper refuses so many, and suggests a texel size
    }
    snprintf(what, sizeof what, "%.3g texels of %g m", texels, options->texel_size);
    return lk_check_memory(context, triangles * BYTES_PER_TRIANGLE + texels * BYTES_PER_TEXEL, what,
                           "raise texel_size, or set a texel_budget");
}
