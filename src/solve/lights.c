// All of the scene's light, and the tree over its emissive triangles.
#include "kernel/random.h"
#include "kernel/surface.h"
#include "solve/light_tree.h"
#include "solve/solver.h"

enum {
    EMISSION_SAMPLES = 16, // of a textured emitter, to guess its power
};

// A triangle whose power is guessed as 0 stays out of the tree. Gather rays still find its light.
static lk_light_bounds make_emitter(const lk_data *data, uint32_t triangle) {
    const lk_material *material = lk_material_of(data, triangle);
    uint32_t samples = data->shadings[triangle].paint == LK_NONE ? 1 : EMISSION_SAMPLES;
    float luminance = 0;
    for (uint32_t i = 0; i < samples; i++) {
        lk_vec2 at = lk_triangle_point(lk_sobol(i, lk_hash(triangle)));
        luminance += lk_brightness(lk_emission_at(data, triangle, at.x, at.y)) / (float)samples;
    }
    const lk_vec3 *corners = data->triangles[triangle].corners;
    lk_vec3 area = lk_area_vector(data, triangle);
    return (lk_light_bounds){
        .low = lk_lower(corners[0], lk_lower(corners[1], corners[2])),
        .high = lk_upper(corners[0], lk_upper(corners[1], corners[2])),
        .power = luminance * 0.5f * lk_length(area),
        .facing = material->flags & LK_MATERIAL_DOUBLE_SIDED ? lk_splat(0) : lk_normalize(area),
        .light = triangle,
    };
}

static lk_light_bounds *find_emitters(lk_solver *solver, lk_arena *scratch) {
    lk_data data = lk_world_data(solver->world);
    size_t most = 0;
    for (uint32_t i = 0; i < solver->world->triangle_count; i++) {
        most += (lk_material_of(&data, i)->flags & LK_MATERIAL_EMISSIVE) != 0;
    }
    lk_light_bounds *leaves = LK_NEW(solver->context, scratch, lk_light_bounds, most);
    uint32_t *count = &solver->params.lighting.emitter_count;
    for (uint32_t i = 0; leaves && most > 0 && i < solver->world->triangle_count; i++) {
        if (lk_material_of(&data, i)->flags & LK_MATERIAL_EMISSIVE) {
            leaves[*count] = make_emitter(&data, i);
            *count += leaves[*count].power > 0;
        }
    }
    return leaves;
}

static bool share_emitter_places(lk_solver *solver, lk_light_trees trees) {
    const lk_lighting *lighting = &solver->params.lighting;
    if (lighting->emitter_count == 0) {
        return true;
    }
    size_t count = solver->world->triangle_count;
    uint32_t *places = LK_NEW(solver->context, &solver->arena, uint32_t, count);
    if (!places) {
        return false;
    }
    memset(places, 0xff, count * sizeof *places);
    for (uint32_t node = lighting->emitter_root; node < trees.count; node++) {
        for (uint32_t slot = 0; slot < LK_LIGHT_TREE_WIDTH; slot++) {
            uint32_t child = trees.nodes[node].children[slot];
            if (child & LK_LIGHT_LEAF) {
                places[child & ~LK_LIGHT_LEAF] = node * LK_LIGHT_TREE_WIDTH + slot;
            }
        }
    }
    return lk_device_share(solver->device, LK_ARRAY_emitter_places, places, count);
}

static bool load_lights(lk_solver *solver, const lk_scene_data *scene, lk_arena *scratch) {
    lk_context *context = solver->context;
    lk_lighting *lighting = &solver->params.lighting;
    lk_light_bounds *emitter_leaves = find_emitters(solver, scratch);
    if (!emitter_leaves || !lk_load_lamps(solver, scene, scratch)) {
        return false;
    }
    lk_light_trees *trees = &solver->light_trees;
    lighting->emitter_root = trees->count;
    return lk_add_light_tree(context, &solver->arena, emitter_leaves, lighting->emitter_count,
                             trees) &&
           share_emitter_places(solver, *trees);
}

bool lk_load_lights(lk_solver *solver, const lk_scene_data *scene) {
    lk_arena scratch = {0};
    const lk_scene_sky *sky = scene->sky_reach > 0 ? &(lk_scene_sky){0} : &scene->sky;
    bool loaded = load_lights(solver, scene, &scratch) && lk_load_sky(solver, sky);
    lk_arena_free(&scratch);
    return loaded;
}
