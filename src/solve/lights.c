// The scene's suns, lamps and emissive triangles, with a tree over each of the last two.
#include "kernel/random.h"
#include "kernel/surface.h"
#include "solve/light_tree.h"
#include "solve/solver.h"

enum {
    EMISSION_SAMPLES = 16, // of a textured emitter, to guess its power
};

static lk_vec3 vec_from(const float values[3]) {
    return lk_vec(values[0], values[1], values[2]);
}

static lk_lamp make_lamp(const lk_world *world, const lk_scene_light *light) {
    lk_lamp lamp = {
        .position = lk_world_point(world, light->position),
        .radius = light->radius,
        .inverse_range = light->range > 0 ? 1 / light->range : 0,
        .candela = vec_from(light->intensity),
        .cone_offset = 1,
    };
    if (light->kind == LK_SCENE_SPOT) {
        lamp.axis = vec_from(light->direction);
        lamp.cone_scale = 1 / lk_max(cosf(light->inner_cone) - cosf(light->outer_cone), 0.001f);
        lamp.cone_offset = -cosf(light->outer_cone) * lamp.cone_scale;
    }
    return lamp;
}

static void add_punctual_light(lk_solver *solver, const lk_scene_light *light, lk_sun *suns,
                               lk_lamp *lamps, lk_light_bounds *leaves) {
    lk_lighting *lighting = &solver->params.lighting;
    lk_vec3 intensity = vec_from(light->intensity);
    if (!(lk_brightness(intensity) > 0)) {
        return;
    }
    if (light->kind == LK_SCENE_SUN) {
        float sine = sinf(lk_min(light->angle, 180) * (LK_PI / 360));
        suns[lighting->sun_count++] =
            (lk_sun){lk_scale(vec_from(light->direction), -1), sine, intensity};
        return;
    }
    uint32_t index = lighting->lamp_count++;
    lamps[index] = make_lamp(solver->world, light);
    leaves[index] = (lk_light_bounds){
        .low = lk_sub(lamps[index].position, lk_splat(light->radius)),
        .high = lk_add(lamps[index].position, lk_splat(light->radius)),
        .power = lk_brightness(intensity),
        .inverse_range = lamps[index].inverse_range,
        .facing = lamps[index].axis,
        .light = index,
    };
}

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
    lk_sun *suns = LK_NEW(context, &solver->arena, lk_sun, scene->light_count);
    lk_lamp *lamps = LK_NEW(context, &solver->arena, lk_lamp, scene->light_count);
    lk_light_bounds *lamp_leaves = LK_NEW(context, scratch, lk_light_bounds, scene->light_count);
    lk_light_bounds *emitter_leaves = find_emitters(solver, scratch);
    if (!suns || !lamps || !lamp_leaves || !emitter_leaves) {
        return false;
    }
    for (uint32_t i = 0; i < scene->light_count; i++) {
        add_punctual_light(solver, &scene->lights[i], suns, lamps, lamp_leaves);
    }
    lk_light_trees *trees = &solver->light_trees;
    if (!lk_add_light_tree(context, &solver->arena, lamp_leaves, lighting->lamp_count, trees)) {
        return false;
    }
    lighting->emitter_root = trees->count;
    return lk_add_light_tree(context, &solver->arena, emitter_leaves, lighting->emitter_count,
                             trees) &&
           lk_device_share(solver->device, LK_ARRAY_suns, suns, lighting->sun_count) &&
           lk_device_share(solver->device, LK_ARRAY_lamps, lamps, lighting->lamp_count) &&
           share_emitter_places(solver, *trees);
}

bool lk_load_lights(lk_solver *solver, const lk_scene_data *scene) {
    lk_arena scratch = {0};
    bool loaded = load_lights(solver, scene, &scratch) && lk_load_sky(solver, &scene->sky);
    lk_arena_free(&scratch);
    return loaded;
}
