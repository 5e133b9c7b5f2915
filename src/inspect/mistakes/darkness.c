// A bake that came out black, and the likeliest cause. Each dark spot votes for what keeps the
// scene's main light from it.
#include "inspect/mistakes/inquiry.h"

#include "kernel/material.h"

#include <stdio.h>

enum {
    MOST_VOTERS = 128,
};

// From the least telling up.
typedef enum cause {
    FACING_AWAY,
    OUTSIDE_CONE,
    OUT_OF_RANGE,
    BLOCKED,
    CAUSE_COUNT,
} cause;

typedef struct ballot {
    uint32_t votes[CAUSE_COUNT];
    const lk_scene_light *lights[CAUSE_COUNT]; // of the last vote; NULL for the sky
    lk_ray rays[MOST_VOTERS];                  // of the votes for BLOCKED
} ballot;

// `spots` are one mesh's. An emitter shows without any light on it.
static bool is_black(const lk_inquiry *inquiry, const lk_spot *spots) {
    bool has_texels = false;
    for (uint32_t i = 0; i < inquiry->spots_each; i++) {
        const lk_material *material = lk_material_of(&inquiry->data, spots[i].triangle);
        if (spots[i].light > inquiry->darkness || (material->flags & LK_MATERIAL_EMISSIVE)) {
            return false;
        }
        has_texels |= spots[i].light >= 0;
    }
    return has_texels;
}

// A sun, or else the nearest lamp; NULL if there is neither.
static const lk_scene_light *main_light_at(const lk_inquiry *inquiry, lk_vec3 position) {
    const lk_scene_data *scene = inquiry->bake->scene;
    const lk_scene_light *nearest = NULL;
    float least = INFINITY;
    for (const lk_scene_light *light = scene->lights; light < scene->lights + scene->light_count;
         light++) {
        lk_vec3 lamp = lk_world_point(inquiry->bake->world, light->position);
        float distance = light->kind == LK_SCENE_SUN ? 0 : lk_length(lk_sub(lamp, position));
        if (distance < least && !lk_is_black(light->intensity)) {
            least = distance;
            nearest = light;
        }
    }
    return nearest;
}

// Turns `ray` towards the light.
static cause find_cause(const lk_inquiry *inquiry, const lk_scene_light *light, lk_ray *ray) {
    lk_vec3 normal = ray->direction;
    lk_vec3 axis = lk_vec(light->direction[0], light->direction[1], light->direction[2]);
    lk_vec3 way = lk_sub(lk_world_point(inquiry->bake->world, light->position), ray->origin);
    bool is_sun = light->kind == LK_SCENE_SUN;
    ray->direction = is_sun ? lk_scale(axis, -1) : lk_normalize(way);
    ray->end = is_sun ? LK_FAR : lk_length(way);
    if (!is_sun && light->range > 0 && ray->end >= light->range) {
        return OUT_OF_RANGE;
    }
    float edge = light->kind == LK_SCENE_SPOT ? cosf(light->outer_cone) : 0;
    if (light->kind != LK_SCENE_POINT && -lk_dot(axis, ray->direction) < edge) {
        return OUTSIDE_CONE;
    }
    return lk_dot(normal, ray->direction) > 0 ? BLOCKED : FACING_AWAY;
}

static void vote(const lk_inquiry *inquiry, const lk_spot *spot, ballot *b) {
    const lk_scene_light *light = main_light_at(inquiry, spot->position);
    if (spot->light < 0 || (!light && lk_is_black(inquiry->bake->scene->sky.color))) {
        return;
    }
    lk_ray ray = lk_ray_from_spot(spot, 1, spot->normal);
    cause c = light ? find_cause(inquiry, light, &ray) : BLOCKED;
    if (c == BLOCKED) {
        b->rays[b->votes[c]] = ray;
    }
    b->votes[c]++;
    b->lights[c] = light;
}

static void hold_ballot(const lk_inquiry *inquiry, uint32_t black_count, ballot *b) {
    size_t step = (size_t)inquiry->spots_each * black_count / MOST_VOTERS + 1, passed = 0;
    for (size_t first = 0; first < inquiry->spot_count; first += inquiry->spots_each) {
        uint32_t count = is_black(inquiry, &inquiry->spots[first]) ? inquiry->spots_each : 0;
        for (size_t i = first; i < first + count; i++) {
            if (passed++ % step == 0) {
                vote(inquiry, &inquiry->spots[i], b);
            }
        }
    }
}

// Half of any solid faces away from the light, so that counts only if nothing else does.
static lk_advice tell_cause(lk_inquiry *inquiry, ballot *b) {
    const lk_scene_data *scene = inquiry->bake->scene;
    const lk_hit *hits = lk_cast_for_inquiry(inquiry, b->rays, b->votes[BLOCKED]);
    const lk_scene_instance *blocker =
        hits ? lk_commonest_blocker(inquiry, hits, b->votes[BLOCKED]) : NULL;
    b->votes[BLOCKED] = blocker ? b->votes[BLOCKED] : 0;
    cause likeliest = FACING_AWAY;
    for (cause c = OUTSIDE_CONE; c < CAUSE_COUNT; c++) {
        likeliest =
            b->votes[c] > (likeliest == FACING_AWAY ? 0 : b->votes[likeliest]) ? c : likeliest;
    }
    const lk_scene_light *light = b->lights[likeliest];
    lk_label source = light ? lk_label_light(scene, light) : (lk_label){"the sky"};
    static const char *const faults[] = {
        [FACING_AWAY] = "shines only on the backs of faces; turn it or flip them, or add a sky",
        [OUTSIDE_CONE] = "points elsewhere; turn it, or widen its cone",
        [OUT_OF_RANGE] = "does not reach that far; raise its range, or check the scale",
    };
    lk_advice advice = {"the light that there is faces away; add a light or a sky"};
    if (light && light->kind == LK_SCENE_SUN && light->direction[1] > 0) {
        snprintf(advice.text, sizeof advice.text, "%s shines from below; turn it, or check --axes",
                 source.text);
    } else if (blocker && likeliest == BLOCKED) {
        snprintf(advice.text, sizeof advice.text,
                 "%s blocks %s; set no_shadow on it, or make its glass clear",
                 lk_label_instance(scene, blocker).text, source.text);
    } else if (likeliest != BLOCKED && b->votes[likeliest] > 0) {
        snprintf(advice.text, sizeof advice.text, "%s %s", source.text, faults[likeliest]);
    }
    return advice;
}

// Also finds the first of them.
static uint32_t count_black_meshes(const lk_inquiry *inquiry, const lk_scene_instance **example) {
    uint32_t count = 0;
    for (size_t first = 0; first < inquiry->spot_count; first += inquiry->spots_each) {
        if (is_black(inquiry, &inquiry->spots[first]) && count++ == 0) {
            *example = lk_instance_at(inquiry, inquiry->spots[first].triangle);
        }
    }
    return count;
}

void lk_explain_darkness(lk_inquiry *inquiry, bool is_explained) {
    bool is_all_black = inquiry->darkness == 0;
    if (is_explained) {
        if (is_all_black) {
            lk_warn(inquiry->context, "the bake came out black, most likely for the reason above");
        }
        return;
    }
    const lk_scene_instance *example = NULL;
    uint32_t black_count = count_black_meshes(inquiry, &example);
    size_t mesh_count = inquiry->spot_count / inquiry->spots_each;
    // On a lone mesh, the spots may just have missed a small pool of light.
    bool is_mostly_black = 2 * black_count >= mesh_count && mesh_count > 1;
    ballot *b = LK_NEW(inquiry->context, &inquiry->arena, ballot, 1);
    if (!b || !example || !(is_all_black || is_mostly_black)) {
        return;
    }
    hold_ballot(inquiry, black_count, b);
    lk_advice advice = tell_cause(inquiry, b);
    if (is_all_black) {
        lk_warn(inquiry->context, "the bake came out black: %s", advice.text);
    } else {
        lk_warn(inquiry->context, "%u of %zu meshes came out black, such as %s: %s", black_count,
                mesh_count, lk_label_instance(inquiry->bake->scene, example).text, advice.text);
    }
}
