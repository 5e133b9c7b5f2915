// Lamps whose light ends on the backs of faces, or on something close all around them.
#include "inspect/mistakes/inquiry.h"

enum {
    RAYS = 48,
    MOST_LEAKS = 1, // rays that may get out
    // Most lamps are cleared by every fourth ray alone.
    GLANCE_STEP = 4,
};

// Metres to a shade. A spot may be meant to light a wall from close by.
static const float POINT_REACH = 0.4f, SPOT_REACH = 0.05f;
// A small scene is no shade.
static const float REACH_OVER_SCENE = 0.1f;
static const float CAVITY_OVER_MEAN = 2;
// Metres. An area light often lies in the plane of a ceiling.
static const float LEAST_START = 1e-3f;

typedef struct fate {
    uint32_t on_backs, close_by, escaped, useful;
} fate;

static lk_ray aim_ray(const lk_inquiry *inquiry, const lk_scene_light *light, uint32_t number) {
    lk_vec3 axis = lk_vec(light->direction[0], light->direction[1], light->direction[2]);
    float cosine = light->kind == LK_SCENE_SPOT ? cosf(light->outer_cone) : 0.2f;
    lk_vec3 direction = light->kind == LK_SCENE_POINT
                            ? lk_direction_in_cone(lk_vec(0, 1, 0), -1, number, RAYS)
                            : lk_direction_in_cone(axis, cosine, number, RAYS);
    lk_ray ray = lk_endless_ray(lk_world_point(inquiry->bake->world, light->position), direction);
    ray.start = lk_max(light->radius, LEAST_START);
    return ray;
}

// Where most rays end on backs, the lamp is in a solid, and so is the bit of floor under that.
static float size_of_cavity(const lk_inquiry *inquiry, const lk_hit *hits, uint32_t count) {
    uint32_t backs = 0;
    float doublings = 0;
    for (const lk_hit *hit = hits; hit < hits + count; hit++) {
        if (hit->back && lk_is_stopped(inquiry, *hit)) {
            backs++;
            doublings += log2f(hit->t);
        }
    }
    return 2 * backs > count ? CAVITY_OVER_MEAN * exp2f(doublings / (float)backs) : 0;
}

static fate follow(const lk_inquiry *inquiry, const lk_scene_light *light, const lk_hit *hits,
                   uint32_t count) {
    const lk_world *world = inquiry->bake->world;
    float reach = lk_min(light->kind == LK_SCENE_POINT ? POINT_REACH : SPOT_REACH,
                         REACH_OVER_SCENE * lk_length(lk_sub(world->high, world->low)));
    reach = lk_max(reach, size_of_cavity(inquiry, hits, count));
    fate f = {0};
    for (const lk_hit *hit = hits; hit < hits + count; hit++) {
        bool is_stopped = lk_is_stopped(inquiry, *hit);
        f.escaped += hit->triangle == LK_NONE;
        f.on_backs += is_stopped && hit->back;
        f.close_by += is_stopped && !hit->back && hit->t < reach;
    }
    f.useful = count - f.escaped - f.on_backs - f.close_by;
    return f;
}

// What is wrong with the lamp, as words before the blocker's name; or NULL.
static const char *judge(fate f) {
    if (f.useful + f.escaped <= MOST_LEAKS) {
        return f.on_backs > f.close_by ? "is inside" : "is shut in by";
    }
    return f.useful + f.close_by == 0 && f.on_backs >= RAYS / 4 ? "is behind" : NULL;
}

// Casts every `step`th ray of each lamp.
static const lk_hit *cast_from(lk_inquiry *inquiry, const lk_scene_light *const *lamps,
                               size_t count, uint32_t step) {
    lk_ray *rays = LK_NEW(inquiry->context, &inquiry->arena, lk_ray, count * (RAYS / step));
    size_t used = 0;
    for (size_t i = 0; rays && i < count; i++) {
        for (uint32_t number = step / 2; number < RAYS; number += step) {
            rays[used++] = aim_ray(inquiry, lamps[i], number);
        }
    }
    return rays ? lk_cast_for_inquiry(inquiry, rays, used) : NULL;
}

// Returns how many there are.
static size_t list_suspects(lk_inquiry *inquiry, const lk_scene_light **lamps) {
    const lk_scene_data *scene = inquiry->bake->scene;
    size_t count = 0;
    for (const lk_scene_light *light = scene->lights; light < scene->lights + scene->light_count;
         light++) {
        if (light->kind != LK_SCENE_SUN && !lk_is_black(light->intensity)) {
            lamps[count++] = light;
        }
    }
    const uint32_t each = RAYS / GLANCE_STEP;
    const lk_hit *hits = cast_from(inquiry, lamps, count, GLANCE_STEP);
    size_t kept = 0;
    for (size_t i = 0; hits && i < count; i++) {
        if (follow(inquiry, lamps[i], &hits[i * each], each).useful <= each / 4) {
            lamps[kept++] = lamps[i];
        }
    }
    return kept;
}

bool lk_find_shut_in_lamps(lk_inquiry *inquiry) {
    const lk_scene_data *scene = inquiry->bake->scene;
    const lk_scene_light **lamps =
        LK_NEW(inquiry->context, &inquiry->arena, const lk_scene_light *, scene->light_count);
    size_t count = lamps ? list_suspects(inquiry, lamps) : 0;
    const lk_hit *hits = cast_from(inquiry, lamps, count, 1);
    uint32_t found = 0;
    for (size_t i = 0; hits && i < count; i++, hits += RAYS) {
        const char *fault = judge(follow(inquiry, lamps[i], hits, RAYS));
        if (fault && found++ < LK_MOST_NAMED) {
            lk_warn(inquiry->context,
                    "%s %s %s, which stops its light; move it, set no_shadow on a shade or bulb, "
                    "or flip a room's faces inwards",
                    lk_label_light(scene, lamps[i]).text, fault,
                    lk_label_instance(scene, lk_commonest_blocker(inquiry, hits, RAYS)).text);
        }
    }
    if (found > LK_MOST_NAMED) {
        lk_warn(inquiry->context, "%u lights in all are inside or behind a surface", found);
    }
    return found > 0;
}
