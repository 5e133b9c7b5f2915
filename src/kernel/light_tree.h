// Choosing among many lights, after Conty and Kulla 2018.
// Departure: a mean normal stands in for their cone of normals, with a floor to stay unbiased.
#ifndef LK_KERNEL_LIGHT_TREE_H
#define LK_KERNEL_LIGHT_TREE_H

#include "kernel/point.h"

enum {
    LK_LIGHT_TREE_DEPTH = 64, // 30 bits of position, then halving
};

// A guess at a node's light on a point, which is 0 only if there can be none.
LK_FUNCTION float lk_light_importance(LK_GLOBAL const lk_light_node *node, lk_vec3 origin,
                                      lk_vec3 normal) {
    lk_vec3 way = lk_sub(node->centre, origin);
    float height = lk_dot(normal, way) + lk_dot(lk_abs(normal), node->half_size);
    lk_vec3 gap = lk_upper(lk_sub(lk_abs(way), node->half_size), lk_splat(0.0f));
    if (height <= 0.0f || lk_length(gap) >= node->range) {
        return 0.0f;
    }
    float squared = lk_max(lk_dot(way, way), lk_dot(node->half_size, node->half_size)) + 1e-12f;
    float inverse = 1.0f / sqrtf(squared);
    float ahead = lk_dot(lk_abs(node->facing), node->half_size) - lk_dot(node->facing, way);
    float facing = 0.51f - 0.5f * lk_length(node->facing) + lk_clamp(ahead * inverse, 0.0f, 1.0f);
    return node->power * lk_min(height * inverse, 1.0f) * facing * inverse * inverse;
}

// The share of a node's importance that its first child has, or -1 if neither child has any.
LK_FUNCTION float lk_first_child_share(const lk_data *data, uint32_t node, lk_vec3 origin,
                                       lk_vec3 normal) {
    LK_GLOBAL const lk_light_node *nodes = data->light_nodes;
    float first = lk_light_importance(&nodes[node + 1], origin, normal);
    float second = lk_light_importance(&nodes[nodes[node].second_child], origin, normal);
    return first + second > 0.0f ? first / (first + second) : -1.0f;
}

// Returns a lamp or triangle with the chance that it had, or LK_NONE.
LK_FUNCTION uint32_t lk_pick_light(const lk_data *data, uint32_t node, const lk_point *point,
                                   float random, float *chance) {
    *chance = 1.0f;
    while (data->light_nodes[node].second_child) {
        float share = lk_first_child_share(data, node, point->origin, point->normal);
        if (share < 0.0f) {
            return LK_NONE;
        }
        bool first = random < share;
        float taken = first ? share : 1.0f - share;
        random = lk_min((first ? random : random - share) / taken, LK_BELOW_ONE);
        *chance *= taken;
        node = first ? node + 1 : data->light_nodes[node].second_child;
    }
    return data->light_nodes[node].light;
}

// The chance that lk_pick_light ends at `leaf`.
LK_FUNCTION float lk_light_chance(const lk_data *data, uint32_t node, uint32_t leaf, lk_vec3 origin,
                                  lk_vec3 normal) {
    float chance = 1.0f;
    while (node != leaf) {
        float share = lk_first_child_share(data, node, origin, normal);
        if (share < 0.0f) {
            return 0.0f;
        }
        bool first = leaf < data->light_nodes[node].second_child;
        chance *= first ? share : 1.0f - share;
        node = first ? node + 1 : data->light_nodes[node].second_child;
    }
    return chance;
}

// Visits each lamp whose part of a budget of samples is one or more, and an evenly spread choice
// of the others. So a few lamps give exact light, and thousands cost little more.
typedef struct lk_lamp_walk {
    uint32_t nodes[LK_LIGHT_TREE_DEPTH];
    float budgets[LK_LIGHT_TREE_DEPTH];
    uint32_t depth;
    float skipped; // the budget passed over since the last choice
} lk_lamp_walk;

LK_FUNCTION void lk_start_lamp_walk(const lk_data *data, lk_lamp_walk *walk, float budget,
                                    float random) {
    walk->nodes[0] = 0;
    walk->budgets[0] = budget;
    walk->depth = data->params.lighting.lamp_count > 0 ? 1 : 0;
    walk->skipped = random;
}

// Returns the next lamp with the chance that it had, or LK_NONE.
LK_FUNCTION uint32_t lk_next_lamp(const lk_data *data, lk_lamp_walk *walk, const lk_point *point,
                                  float *chance) {
    while (walk->depth > 0) {
        uint32_t node = walk->nodes[--walk->depth];
        float budget = walk->budgets[walk->depth];
        if (walk->skipped + budget < 1.0f) {
            walk->skipped += budget;
            continue;
        }
        uint32_t second_child = data->light_nodes[node].second_child;
        if (!second_child) {
            *chance = lk_min(budget, 1.0f);
            walk->skipped = lk_clamp(walk->skipped + (*chance - 1.0f), 0.0f, LK_BELOW_ONE);
            return data->light_nodes[node].light;
        }
        float share = lk_first_child_share(data, node, point->origin, point->normal);
        if (share >= 0.0f) {
            walk->nodes[walk->depth] = second_child;
            walk->budgets[walk->depth++] = budget * (1.0f - share);
            walk->nodes[walk->depth] = node + 1;
            walk->budgets[walk->depth++] = budget * share;
        } else {
            // A choice that falls on lamps which cannot reach is still used up.
            walk->skipped = lk_fraction(walk->skipped + lk_fraction(budget));
        }
    }
    return LK_NONE;
}

#endif
