// Learning which lights a region can see. A light tree knows nothing of walls, so in a building it
// would send most shadow rays to other rooms. Each region watches the few nodes of each tree that
// matter most to it, and counts how many rays to their children got through.
#ifndef LK_KERNEL_SIGHTS_H
#define LK_KERNEL_SIGHTS_H

#include "kernel/light_tree.h"
#include "kernel/nodes.h"
#include "kernel/sources.h"

// Every light keeps a chance, so that none is lost where only a corner of the region sees it.
#define LK_LEAST_OPENNESS 0.01f

LK_FUNCTION uint32_t lk_root_of_source(const lk_data *data, uint32_t source) {
    if (source == LK_SOURCE_HOT_TEXELS) {
        return data->params.hot_root;
    }
    return source == LK_SOURCE_EMITTERS ? data->params.lighting.emitter_root : 0;
}

// A guide has LK_SIGHTS for each source with a tree. The first is the root's.
LK_FUNCTION uint32_t lk_first_sight(uint32_t guide, uint32_t source) {
    return guide == LK_NONE ? LK_NONE : (LK_TREE_SOURCES * guide + source) * LK_SIGHTS;
}

// Watches the root, and then again and again the likeliest child of a watched node.
LK_FUNCTION void lk_plant_sights(const lk_data *data, uint32_t first, uint32_t node,
                                 lk_node viewer) {
    float chances[LK_SIGHTS * LK_LIGHT_TREE_WIDTH];
    float chance = 1.0f;
    for (uint32_t count = 0; count < LK_SIGHTS && chance > 0.0f; count++) {
        LK_GLOBAL lk_light_sight *sight = &data->sights[first + count];
        float *added = chances + count * LK_LIGHT_TREE_WIDTH;
        float sum = lk_weigh_children(&data->light_nodes[node], viewer.position,
                                      lk_unpack_facing(viewer.normal), added);
        sight->node = node;
        for (uint32_t slot = 0; slot < LK_LIGHT_TREE_WIDTH; slot++) {
            bool is_leaf = data->light_nodes[node].children[slot] & LK_LIGHT_LEAF;
            added[slot] *= is_leaf || sum <= 0.0f ? 0.0f : chance / sum;
            sight->children[slot] = LK_NONE;
            sight->openness[slot] = 1.0f;
        }
        uint32_t best = 0;
        for (uint32_t i = 1; i < (count + 1) * LK_LIGHT_TREE_WIDTH; i++) {
            best = chances[i] > chances[best] ? i : best;
        }
        chance = count + 1 < LK_SIGHTS ? chances[best] : 0.0f;
        chances[best] = 0.0f;
        LK_GLOBAL lk_light_sight *parent = &data->sights[first + best / LK_LIGHT_TREE_WIDTH];
        if (chance > 0.0f) {
            parent->children[best % LK_LIGHT_TREE_WIDTH] = first + count + 1;
            node = data->light_nodes[parent->node].children[best % LK_LIGHT_TREE_WIDTH];
        }
    }
}

LK_FUNCTION void lk_kernel_plant_sights(const lk_data *data, uint32_t guide) {
    lk_node viewer = data->nodes[data->guide_texels[guide]];
    for (uint32_t source = 0; source < LK_TREE_SOURCES; source++) {
        if (lk_has_source(&data->params, source)) {
            lk_plant_sights(data, lk_first_sight(guide, source), lk_root_of_source(data, source),
                            viewer);
        }
    }
}

// Rays are counted at the last watched node on their way, and summed upwards here. The noise is
// least when chances follow the root of the share that gets through.
LK_FUNCTION void lk_kernel_learn_sights(const lk_data *data, uint32_t guide) {
    for (uint32_t left = LK_TREE_SOURCES * LK_SIGHTS; left > 0; left--) {
        LK_GLOBAL lk_light_sight *sight = &data->sights[lk_first_sight(guide, 0) + left - 1];
        sight->all_tried = 0;
        sight->all_seen = 0;
        for (uint32_t slot = 0; slot < LK_LIGHT_TREE_WIDTH; slot++) {
            uint32_t child = sight->children[slot];
            // A sight that was never planted is all zeros, and no sight has the first as its child.
            bool watched = child != LK_NONE && child != 0;
            uint32_t tried = watched ? data->sights[child].all_tried : sight->tried[slot];
            uint32_t seen = watched ? data->sights[child].all_seen : sight->seen[slot];
            sight->all_tried += tried;
            sight->all_seen += seen;
            sight->openness[slot] =
                lk_max(sqrtf(((float)seen + 0.1f) / ((float)tried + 0.1f)), LK_LEAST_OPENNESS);
        }
    }
}

typedef struct lk_pick {
    uint32_t light;    // a lamp or triangle, or LK_NONE
    float chance;      // that it had
    float tree_chance; // that it would have had without sights
    uint32_t watch;    // sight × LK_LIGHT_TREE_WIDTH + slot where its ray counts, or LK_NONE
} lk_pick;

// In place of a sight: pick only among the lamps that have a near share.
#define LK_NEAR_LAMPS_ONLY 0xfffffffeu

// Weighs a node's children by what is known beyond their importance.
LK_INLINE void lk_favour_children(const lk_data *data, uint32_t node, uint32_t sight,
                                  lk_vec3 origin, float chance_per_weight, float *weights) {
    LK_GLOBAL const lk_light_node *parent = &data->light_nodes[node];
    if (sight == LK_NEAR_LAMPS_ONLY) {
        for (uint32_t slot = 0; slot < LK_LIGHT_TREE_WIDTH; slot++) {
            bool is_leaf = parent->children[slot] & LK_LIGHT_LEAF;
            float major = is_leaf ? lk_major_share(data, weights[slot] * chance_per_weight) : 0.0f;
            weights[slot] *=
                (1.0f - major) * lk_near_share(data, lk_squared_gap(parent, slot, origin));
        }
    } else if (sight != LK_NONE) {
        for (uint32_t slot = 0; slot < LK_LIGHT_TREE_WIDTH; slot++) {
            weights[slot] *= data->sights[sight].openness[slot];
        }
    }
}

// Picks from the tree under `node`, which `sight` watches unless it is LK_NONE.
LK_FUNCTION lk_pick lk_pick_light(const lk_data *data, uint32_t node, uint32_t sight,
                                  const lk_point *point, float random) {
    lk_pick pick = {LK_NONE, 1.0f, 1.0f, LK_NONE};
    while (!(node & LK_LIGHT_LEAF)) {
        float importances[LK_LIGHT_TREE_WIDTH];
        float weights[LK_LIGHT_TREE_WIDTH];
        float tree_sum =
            lk_weigh_children(&data->light_nodes[node], point->origin, point->normal, importances);
        for (uint32_t slot = 0; slot < LK_LIGHT_TREE_WIDTH; slot++) {
            weights[slot] = importances[slot];
        }
        lk_favour_children(data, node, sight, point->origin,
                           pick.tree_chance / lk_max(tree_sum, 1e-37f), weights);
        float sum = 0.0f;
        for (uint32_t slot = 0; slot < LK_LIGHT_TREE_WIDTH; slot++) {
            sum += weights[slot];
        }
        float goal = random * sum;
        float passed = 0.0f;
        float running = 0.0f;
        uint32_t slot = 0;
        for (uint32_t i = 0; i + 1 < LK_LIGHT_TREE_WIDTH; i++) {
            running += weights[i];
            passed = lk_max(passed, running * (float)(running <= goal));
            slot += running <= goal;
        }
        if (!(weights[slot] > 0.0f)) {
            return pick;
        }
        random = lk_min((goal - passed) / weights[slot], LK_BELOW_ONE);
        pick.chance *= weights[slot] / sum;
        pick.tree_chance *= importances[slot] / tree_sum;
        node = data->light_nodes[node].children[slot];
        if (sight < LK_NEAR_LAMPS_ONLY) {
            pick.watch = sight * LK_LIGHT_TREE_WIDTH + slot;
            sight = data->sights[sight].children[slot];
        }
    }
    pick.light = node & ~LK_LIGHT_LEAF;
    return pick;
}

// Counts a ray that was `tried`, or else one that got through.
LK_FUNCTION void lk_count_sighting(const lk_data *data, uint32_t watch, bool tried) {
    if (watch != LK_NONE && data->params.learns_sights) {
        LK_GLOBAL lk_light_sight *sight = &data->sights[watch / LK_LIGHT_TREE_WIDTH];
        lk_atomic_add((tried ? sight->tried : sight->seen) + watch % LK_LIGHT_TREE_WIDTH, 1u);
    }
}

#endif
