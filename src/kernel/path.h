// The light that arrives along one ray. With a full cache that is mostly one look-up; without one
// this is a plain path tracer.
#ifndef LK_KERNEL_PATH_H
#define LK_KERNEL_PATH_H

#include "kernel/ambient.h"
#include "kernel/cache.h"
#include "kernel/shadows.h"

enum {
    // Only a bound on time: with 99 % reflected at each bounce, it loses 0.004 % of the light.
    LK_MOST_PATH_STEPS = 1024,
};

typedef struct lk_path {
    lk_ray ray;
    lk_vec3 normal; // where the ray started
    float rays;     // like this one, for each that was aimed at an emitter from there
    lk_vec3 weight; // what light along the ray counts for
    lk_vec3 light;  // found so far, other than by shadow rays
    uint32_t random;
} lk_path;

LK_FUNCTION void lk_add_to_path(lk_path *path, lk_vec3 luminance) {
    path->light = lk_add(path->light, lk_mul(path->weight, luminance));
}

LK_FUNCTION void lk_add_emission(const lk_data *data, lk_path *path, lk_hit hit) {
    const lk_ray *ray = &path->ray;
    float share = 1.0f;
    uint32_t place =
        data->params.lighting.emitter_count ? data->emitter_places[hit.triangle] : LK_NONE;
    if (place != LK_NONE) {
        float chance = lk_light_chance(data, place, ray->origin, path->normal);
        share =
            lk_unaimed_share(path->rays, lk_dot(path->normal, ray->direction),
                             lk_aimed_density(data, hit.triangle, chance, ray->direction, hit.t));
    }
    lk_add_to_path(path, lk_scale(lk_emission_at(data, hit.triangle, hit.u, hit.v), share));
}

// Chooses between going straight through a sheer surface and bouncing off it.
LK_FUNCTION bool lk_passes_through(const lk_data *data, lk_path *path, lk_hit hit, bool reflects) {
    lk_response response = lk_response_at(data, hit.triangle, hit.u, hit.v);
    float passed = lk_brightness(response.passed);
    if (passed <= 0.0f) {
        return false;
    }
    float chance = reflects ? passed / (passed + lk_brightness(response.reflected)) : 1.0f;
    if (lk_next_random(&path->random) >= chance) {
        path->weight = lk_scale(path->weight, 1.0f / (1.0f - chance));
        return false;
    }
    path->weight = lk_mul(path->weight, lk_scale(response.passed, 1.0f / chance));
    // Skipping ahead could skip the wall under a decal too, so there the ray stops just behind it.
    lk_ray around_hit = lk_ray_beyond(path->ray, hit);
    around_hit.end = around_hit.start * (1.0f + 1e-5f);
    around_hit.start = lk_max(hit.t * (1.0f - 1e-5f), path->ray.start);
    if (lk_occluded(data, around_hit) == LK_SOLID) {
        path->ray.start = hit.t;
        path->ray.end = around_hit.end;
    } else {
        path->ray = lk_ray_beyond(path->ray, hit);
    }
    return true;
}

// Samples the lights at a hit and sends the path on from there. False if it ends.
LK_FUNCTION bool lk_bounce(const lk_data *data, lk_path *path, lk_hit hit, bool direct_is_known,
                           lk_shadows *shadows, float scale) {
    path->weight = lk_mul(path->weight, lk_response_at(data, hit.triangle, hit.u, hit.v).reflected);
    // Russian roulette starts late, since its noise is worse than the cost of a bounce.
    float survival = lk_min(2.0f * lk_largest(path->weight), 0.99f);
    if (survival <= 0.0f) {
        return false;
    }
    lk_point point = lk_point_at_hit(data, path->ray, hit);
    lk_vec3 weight = lk_scale(path->weight, scale);
    float pick = lk_next_random(&path->random);
    lk_vec2 random = lk_next_random2(&path->random);
    if (!direct_is_known) {
        lk_queue_some_direct(data, shadows, &point, pick, random, weight);
    }
    lk_aim aim = {LK_NONE, 1.0f, pick, random};
    lk_queue_smooth(data, shadows, &point, aim, weight);
    if (lk_next_random(&path->random) >= survival) {
        return false;
    }
    lk_vec3 direction =
        lk_cosine_direction(lk_frame_around(point.normal), lk_next_random2(&path->random));
    path->ray = lk_ray_along(point.origin, lk_above_face(point.face, direction), LK_FAR);
    path->normal = point.normal;
    path->rays = 1.0f;
    path->weight = lk_scale(path->weight, 1.0f / survival);
    return true;
}

// Whether the ray has got as far as the sky, whose light it then takes.
LK_INLINE bool lk_ends_in_sky(const lk_data *data, lk_path *path, lk_hit hit) {
    float reach = data->params.lighting.sky_reach;
    if (hit.triangle != LK_NONE && !(reach > 0.0f && hit.t > reach)) {
        return false;
    }
    if (path->ray.end == LK_FAR) {
        lk_add_to_path(path, reach > 0.0f ? lk_ambient_light(data->sky, path->normal)
                                          : lk_sky_luminance(data, path->ray.direction));
    }
    return true;
}

// Follows a path from its first hit. Light that needs a shadow ray goes, times `scale`, to
// `shadows`; the rest is added to the path.
LK_FUNCTION void lk_follow_path(const lk_data *data, lk_path *path, lk_hit hit, lk_shadows *shadows,
                                float scale) {
    bool is_ambient = data->params.lighting.sky_reach > 0.0f;
    for (uint32_t step = 0; step < LK_MOST_PATH_STEPS; step++) {
        if (step > 0) {
            hit = lk_trace(data, path->ray);
        }
        if (lk_ends_in_sky(data, path, hit)) {
            return;
        }
        hit = lk_prefer_front(data, hit);
        uint32_t flags = lk_material_of(data, hit.triangle)->flags;
        bool reflects = (!hit.back || (flags & LK_MATERIAL_DOUBLE_SIDED)) &&
                        !(flags & LK_MATERIAL_BLACK) && !is_ambient;
        if (reflects && (flags & LK_MATERIAL_EMISSIVE)) {
            lk_add_emission(data, path, hit);
        }
        if ((flags & LK_MATERIAL_SHEER) && lk_passes_through(data, path, hit, reflects)) {
            continue;
        }
        if (!reflects) {
            return;
        }
        uint32_t entry = lk_read_cache(data, path->ray, hit, step);
        if (entry) {
            lk_add_to_path(path, lk_cached_light(data, hit, entry));
        }
        if ((entry && data->params.cache_use == LK_CACHE_ALL) ||
            !lk_bounce(data, path, hit, entry != 0, shadows, scale)) {
            return;
        }
    }
}

#endif
