// The scene's suns, lamps and emissive triangles, with a tree over each of the last two.
#include "base/sort.h"
#include "kernel/random.h"
#include "kernel/surface.h"
#include "solve/morton.h"
#include "solve/solver.h"

enum {
    TREE_GRID = 1000,      // cells along the scene: 30 bits of key, which bounds a tree's depth
    EMISSION_SAMPLES = 16, // of a textured emitter, to guess its power
};

typedef struct tree {
    const lk_light_node *leaves;
    uint64_t *keys;
    uint32_t *order;
    lk_light_node *nodes;
} tree;

static lk_light_node join_nodes(const lk_light_node *a, const lk_light_node *b) {
    lk_vec3 low = lk_lower(lk_sub(a->centre, a->half_size), lk_sub(b->centre, b->half_size));
    lk_vec3 high = lk_upper(lk_add(a->centre, a->half_size), lk_add(b->centre, b->half_size));
    return (lk_light_node){
        .centre = lk_mix(low, high, 0.5f),
        .half_size = lk_scale(lk_sub(high, low), 0.5f),
        .power = a->power + b->power,
        .range = lk_max(a->range, b->range),
        .facing = lk_mix(a->facing, b->facing, b->power / (a->power + b->power)),
    };
}

// NOLINTNEXTLINE(misc-no-recursion): at most LK_LIGHT_TREE_DEPTH deep
static void build_subtree(const tree *t, uint32_t node, size_t begin, size_t end) {
    if (end - begin == 1) {
        t->nodes[node] = t->leaves[t->order[begin]];
        return;
    }
    size_t split = lk_morton_split(t->keys, begin, end);
    uint32_t second_child = node + 2 * (uint32_t)(split - begin);
    build_subtree(t, node + 1, begin, split);
    build_subtree(t, second_child, split, end);
    t->nodes[node] = join_nodes(&t->nodes[node + 1], &t->nodes[second_child]);
    t->nodes[node].second_child = second_child;
}

static bool build_tree(lk_context *context, lk_arena *scratch, const lk_light_node *leaves,
                       uint32_t count, lk_light_node *nodes, uint32_t root) {
    tree t = {leaves, LK_NEW(context, scratch, uint64_t, count),
              LK_NEW(context, scratch, uint32_t, count), nodes};
    if (count == 0 || !t.keys || !t.order) {
        return !lk_failed(context);
    }
    lk_vec3 low = leaves[0].centre;
    lk_vec3 high = low;
    for (uint32_t i = 0; i < count; i++) {
        low = lk_lower(low, leaves[i].centre);
        high = lk_upper(high, leaves[i].centre);
    }
    float cell_size = lk_max(lk_largest(lk_sub(high, low)), 1e-10f) / TREE_GRID;
    for (uint32_t i = 0; i < count; i++) {
        t.keys[i] = lk_morton_key(leaves[i].centre, low, cell_size);
        t.order[i] = i;
    }
    if (!lk_sort_by_key(context, t.keys, t.order, count)) {
        return false;
    }
    build_subtree(&t, root, 0, count);
    return true;
}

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
                               lk_lamp *lamps, lk_light_node *leaves) {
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
    leaves[index] = (lk_light_node){
        .centre = lamps[index].position,
        .half_size = lk_splat(light->radius),
        .power = lk_brightness(intensity),
        .range = light->range > 0 ? light->range : LK_FAR,
        .facing = lamps[index].axis,
        .light = index,
    };
}

// A triangle whose power is guessed as 0 stays out of the tree. Gather rays still find its light.
static lk_light_node make_emitter(const lk_data *data, uint32_t triangle) {
    const lk_material *material = lk_material_of(data, triangle);
    uint32_t samples = data->shadings[triangle].paint == LK_NONE ? 1 : EMISSION_SAMPLES;
    float luminance = 0;
    for (uint32_t i = 0; i < samples; i++) {
        lk_vec2 at = lk_triangle_point(lk_sobol(i, lk_hash(triangle)));
        luminance += lk_brightness(lk_emission_at(data, triangle, at.x, at.y)) / (float)samples;
    }
    const lk_vec3 *corners = data->triangles[triangle].corners;
    lk_vec3 low = lk_lower(corners[0], lk_lower(corners[1], corners[2]));
    lk_vec3 high = lk_upper(corners[0], lk_upper(corners[1], corners[2]));
    lk_vec3 area = lk_area_vector(data, triangle);
    return (lk_light_node){
        .centre = lk_mix(low, high, 0.5f),
        .half_size = lk_scale(lk_sub(high, low), 0.5f),
        .power = luminance * 0.5f * lk_length(area),
        .range = LK_FAR,
        .facing = material->flags & LK_MATERIAL_DOUBLE_SIDED ? lk_splat(0) : lk_normalize(area),
        .light = triangle,
    };
}

static lk_light_node *find_emitters(lk_solver *solver, lk_arena *scratch) {
    lk_data data = lk_world_data(solver->world);
    size_t most = 0;
    for (uint32_t i = 0; i < solver->world->triangle_count; i++) {
        most += (lk_material_of(&data, i)->flags & LK_MATERIAL_EMISSIVE) != 0;
    }
    lk_light_node *leaves = LK_NEW(solver->context, scratch, lk_light_node, most);
    uint32_t *count = &solver->params.lighting.emitter_count;
    for (uint32_t i = 0; leaves && most > 0 && i < solver->world->triangle_count; i++) {
        if (lk_material_of(&data, i)->flags & LK_MATERIAL_EMISSIVE) {
            leaves[*count] = make_emitter(&data, i);
            *count += leaves[*count].power > 0;
        }
    }
    return leaves;
}

static bool share_emitter_nodes(lk_solver *solver, const lk_light_node *nodes) {
    const lk_lighting *lighting = &solver->params.lighting;
    if (lighting->emitter_count == 0) {
        return true;
    }
    size_t count = solver->world->triangle_count;
    uint32_t *leaves = LK_NEW(solver->context, &solver->arena, uint32_t, count);
    if (!leaves) {
        return false;
    }
    memset(leaves, 0xff, count * sizeof *leaves);
    for (uint32_t i = 0; i < 2 * lighting->emitter_count - 1; i++) {
        const lk_light_node *node = &nodes[lighting->emitter_root + i];
        if (!node->second_child) {
            leaves[node->light] = lighting->emitter_root + i;
        }
    }
    return lk_device_share(solver->device, LK_ARRAY_emitter_nodes, leaves, count);
}

static bool load_lights(lk_solver *solver, const lk_scene_data *scene, lk_arena *scratch) {
    lk_context *context = solver->context;
    lk_lighting *lighting = &solver->params.lighting;
    lk_sun *suns = LK_NEW(context, &solver->arena, lk_sun, scene->light_count);
    lk_lamp *lamps = LK_NEW(context, &solver->arena, lk_lamp, scene->light_count);
    lk_light_node *lamp_leaves = LK_NEW(context, scratch, lk_light_node, scene->light_count);
    lk_light_node *emitter_leaves = find_emitters(solver, scratch);
    if (!suns || !lamps || !lamp_leaves || !emitter_leaves) {
        return false;
    }
    for (uint32_t i = 0; i < scene->light_count; i++) {
        add_punctual_light(solver, &scene->lights[i], suns, lamps, lamp_leaves);
    }
    lighting->emitter_root = 2 * lighting->lamp_count;
    size_t node_count = 2 * ((size_t)lighting->lamp_count + lighting->emitter_count);
    lk_light_node *nodes = LK_NEW(context, &solver->arena, lk_light_node, node_count);
    return nodes && build_tree(context, scratch, lamp_leaves, lighting->lamp_count, nodes, 0) &&
           build_tree(context, scratch, emitter_leaves, lighting->emitter_count, nodes,
                      lighting->emitter_root) &&
           lk_device_share(solver->device, LK_ARRAY_suns, suns, lighting->sun_count) &&
           lk_device_share(solver->device, LK_ARRAY_lamps, lamps, lighting->lamp_count) &&
           lk_device_share(solver->device, LK_ARRAY_light_nodes, nodes, node_count) &&
           share_emitter_nodes(solver, nodes);
}

bool lk_load_lights(lk_solver *solver, const lk_scene_data *scene) {
    lk_arena scratch = {0};
    bool loaded = load_lights(solver, scene, &scratch) && lk_load_sky(solver, &scene->sky);
    lk_arena_free(&scratch);
    return loaded;
}
