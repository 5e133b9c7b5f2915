// Chooses the texels that kernel/hot_texels.h aims at.
#include "kernel/nodes.h"
#include "solve/passes.h"

// Times the mean direct light.
static const double HOT_LIGHT = 20;

// Aiming doubles the cost of a sample, so it must remove far more than the usual variance. This is
// the mean square of the excess, against that of the mean light.
static const double LEAST_VARIANCE = 50;

static lk_light_bounds bounds_of(const lk_solver *solver, uint32_t texel) {
    lk_node node = solver->nodes[texel];
    lk_vec3 reach = lk_splat(0.5f * solver->params.texel_size);
    return (lk_light_bounds){
        .low = lk_sub(node.position, reach),
        .high = lk_add(node.position, reach),
        .facing = lk_normalize(lk_unpack_facing(node.normal)),
        .power = (solver->demands[texel] / solver->params.hot_light - 0.99f) * node.area,
        .light = texel,
    };
}

// The scene's trees serve every part, so this part's tree joins a copy of them.
static bool plant_tree(lk_solver *solver, uint32_t count) {
    lk_context *context = solver->context;
    lk_light_trees trees = solver->light_trees;
    trees.nodes = LK_NEW(context, &solver->arena, lk_light_node, trees.count);
    trees.capacity = trees.count;
    lk_light_bounds *lights = LK_NEW(context, &solver->arena, lk_light_bounds, count);
    if (!trees.nodes || !lights) {
        return false;
    }
    for (uint32_t i = 0; i < trees.count; i++) {
        trees.nodes[i] = solver->light_trees.nodes[i];
    }
    lk_light_bounds *next = lights;
    for (uint32_t i = 0; i < solver->params.texel_count; i++) {
        if (solver->demands[i] > solver->params.hot_light) {
            *next++ = bounds_of(solver, i);
        }
    }
    solver->params.hot_root = trees.count;
    return lk_add_light_tree(context, &solver->arena, lights, count, &trees) &&
           lk_device_share(solver->device, LK_ARRAY_light_nodes, trees.nodes, trees.count);
}

bool lk_choose_hot_texels(lk_solver *solver) {
    double flux = 0;
    if (!lk_plan(solver, LK_KERNEL_measure, &flux)) {
        return false;
    }
    double mean = flux / solver->params.texel_count;
    float hot_light = (float)(HOT_LIGHT * mean);
    uint32_t count = 0;
    double squares = 0;
    for (uint32_t i = 0; i < solver->params.texel_count; i++) {
        if (solver->demands[i] > hot_light) {
            count++;
            squares += solver->nodes[i].area * pow((solver->demands[i] - hot_light) / mean, 2);
        }
    }
    if (!(hot_light > 0 && squares > LEAST_VARIANCE * solver->params.texel_count)) {
        return true;
    }
    solver->params.hot_light = hot_light;
    return plant_tree(solver, count) && lk_run_on_texels(solver, LK_KERNEL_mark_hot_texels);
}
