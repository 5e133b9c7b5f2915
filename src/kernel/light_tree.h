// Choosing among many lights, after Conty and Kulla 2018.
// Departures: a node has eight children, which vector units weigh at once; and a mean normal stands
// in for their cone of normals, with a floor to stay unbiased.
#ifndef LK_KERNEL_LIGHT_TREE_H
#define LK_KERNEL_LIGHT_TREE_H

#include "kernel/point.h"

LK_INLINE lk_vec3 lk_light_vector(LK_GLOBAL const lk_light_vectors *vectors, uint32_t slot) {
    return lk_vec(vectors->x[slot], vectors->y[slot], vectors->z[slot]);
}

// The square of the distance to a child's box.
LK_INLINE float lk_squared_gap(LK_GLOBAL const lk_light_node *node, uint32_t slot, lk_vec3 origin) {
    lk_vec3 way = lk_sub(lk_light_vector(&node->centres, slot), origin);
    lk_vec3 half_size = lk_light_vector(&node->half_sizes, slot);
    lk_vec3 gap = lk_upper(lk_sub(lk_abs(way), half_size), lk_splat(0.0f));
    return lk_dot(gap, gap);
}

// A guess at a child's light on a point, which is 0 only if there can be none. It has no steps, so
// neither have the shares of direct light that come from it.
LK_INLINE float lk_light_importance(LK_GLOBAL const lk_light_node *node, uint32_t slot,
                                    lk_vec3 origin, lk_vec3 normal) {
    lk_vec3 way = lk_sub(lk_light_vector(&node->centres, slot), origin);
    lk_vec3 half_size = lk_light_vector(&node->half_sizes, slot);
    lk_vec3 facing = lk_light_vector(&node->facings, slot);
    float window =
        1.0f - lk_squared_gap(node, slot, origin) * lk_square(node->inverse_ranges[slot]);
    float inverse = 1.0f / sqrtf(lk_max(lk_dot(way, way), lk_dot(half_size, half_size)) + 1e-12f);
    float height = lk_dot(normal, way) + lk_dot(lk_abs(normal), half_size);
    float ahead = lk_dot(lk_abs(facing), half_size) - lk_dot(facing, way);
    float turned = node->least_facings[slot] + lk_clamp(ahead * inverse, 0.0f, 1.0f);
    return node->powers[slot] * lk_max(window, 0.0f) * lk_clamp(height * inverse, 0.0f, 1.0f) *
           turned * inverse * inverse;
}

// Gives each child's importance, and returns their sum.
LK_INLINE float lk_weigh_children(LK_GLOBAL const lk_light_node *node, lk_vec3 origin,
                                  lk_vec3 normal, float *importances) {
    for (uint32_t slot = 0; slot < LK_LIGHT_TREE_WIDTH; slot++) {
        importances[slot] = lk_light_importance(node, slot, origin, normal);
    }
    float sum = 0.0f;
    for (uint32_t slot = 0; slot < LK_LIGHT_TREE_WIDTH; slot++) {
        sum += importances[slot];
    }
    return sum;
}

// The chance that a walk down the tree by importance ends at a `place`.
LK_FUNCTION float lk_light_chance(const lk_data *data, uint32_t place, lk_vec3 origin,
                                  lk_vec3 normal) {
    float chance = 1.0f;
    while (place != LK_NONE) {
        LK_GLOBAL const lk_light_node *node = &data->light_nodes[place / LK_LIGHT_TREE_WIDTH];
        float importances[LK_LIGHT_TREE_WIDTH];
        float sum = lk_weigh_children(node, origin, normal, importances);
        chance *= sum > 0.0f ? importances[place % LK_LIGHT_TREE_WIDTH] / sum : 0.0f;
        place = node->place;
    }
    return chance;
}

// Of many lamps, only those that matter most to a point are direct light there, with sharp shadows.
// The rest are sampled with the smooth light, and denoised with it. This is the share of a lamp
// that is major, from the chance that it is picked.
LK_FUNCTION float lk_major_share(const lk_data *data, float chance) {
    if (data->params.major_lamps == 0.0f) {
        return 1.0f;
    }
    return lk_smooth_step(1.0f, 3.0f, chance * data->params.major_lamps);
}

#define LK_NEAR_LAMP_REACH 8.0f // in texels

// Of the rest, the share that is direct too, from the square of a lamp's distance. Lamps that hug
// a surface make a hot spot, which only direct light can keep whole.
LK_FUNCTION float lk_near_share(const lk_data *data, float squared) {
    float reach = LK_NEAR_LAMP_REACH * data->params.texel_size;
    return 1.0f - lk_smooth_step(0.25f * reach, reach, sqrtf(squared));
}

// Visits every lamp that has a major share. What waits has a chance above
// 1 / major_lamps, and so never overflows.
typedef struct lk_lamp_walk {
    uint32_t nodes[LK_MOST_MAJOR_LAMPS];
    float chances[LK_MOST_MAJOR_LAMPS];
    uint32_t waiting;
} lk_lamp_walk;

LK_FUNCTION void lk_start_lamp_walk(const lk_data *data, lk_lamp_walk *walk) {
    walk->nodes[0] = 0;
    walk->chances[0] = 1.0f;
    walk->waiting = data->params.major_lamps == 0.0f ? data->params.lighting.lamp_count : 1;
}

// Returns the next lamp with its share, or LK_NONE.
LK_FUNCTION uint32_t lk_next_lamp(const lk_data *data, lk_lamp_walk *walk, const lk_point *point,
                                  float *share) {
    *share = 1.0f;
    if (data->params.major_lamps == 0.0f) {
        return walk->waiting > 0 ? --walk->waiting : LK_NONE;
    }
    while (walk->waiting > 0) {
        uint32_t node = walk->nodes[--walk->waiting];
        float chance = walk->chances[walk->waiting];
        if (node & LK_LIGHT_LEAF) {
            *share = lk_major_share(data, chance);
            return node & ~LK_LIGHT_LEAF;
        }
        float importances[LK_LIGHT_TREE_WIDTH];
        float sum =
            lk_weigh_children(&data->light_nodes[node], point->origin, point->normal, importances);
        for (uint32_t slot = 0; slot < LK_LIGHT_TREE_WIDTH; slot++) {
            if (chance * importances[slot] * data->params.major_lamps > 1.001f * sum) {
                walk->nodes[walk->waiting] = data->light_nodes[node].children[slot];
                walk->chances[walk->waiting++] = chance * importances[slot] / sum;
            }
        }
    }
    return LK_NONE;
}

#endif
