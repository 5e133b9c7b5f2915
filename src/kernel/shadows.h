// Shadow rays, collected until they fill the lanes, and the light that gets through.
#ifndef LK_KERNEL_SHADOWS_H
#define LK_KERNEL_SHADOWS_H

#include "kernel/hot_texels.h"

enum {
    LK_MAX_SHEER_LAYERS = 256,
};

typedef struct lk_shadows {
    lk_rays rays;
    lk_vec3 light[LK_LANES];
    uint32_t groups[LK_LANES];
    uint32_t watches[LK_LANES];
    uint32_t count;
    uint32_t group;   // that new samples are added to
    uint32_t watch;   // of the next sample
    float near_light; // the brightness that got through, times the nearness of its source
    lk_tally tally;
} lk_shadows;

LK_FUNCTION void lk_start_shadows(lk_shadows *shadows) {
    shadows->count = 0;
    shadows->group = 0;
    shadows->near_light = 0.0f;
    shadows->watch = LK_NONE;
    shadows->tally = lk_empty_tally();
}

// From 1 at no distance towards 0. Light changes over about the distance to where it comes from.
LK_FUNCTION float lk_nearness_of(const lk_data *data, float distance) {
    return data->params.texel_size / (data->params.texel_size + distance);
}

LK_FUNCTION void lk_add_light(lk_shadows *shadows, uint32_t group, lk_vec3 light) {
    shadows->tally.sums[group] = lk_add(shadows->tally.sums[group], light);
}

LK_FUNCTION lk_vec3 lk_transmittance(const lk_data *data, lk_ray ray) {
    lk_vec3 passed = lk_splat(1.0f);
    for (uint32_t layer = 0; layer < LK_MAX_SHEER_LAYERS && lk_largest(passed) > 1e-6f; layer++) {
        lk_hit hit = lk_trace(data, ray);
        if (hit.triangle == LK_NONE) {
            return passed;
        }
        passed = lk_mul(passed, lk_response_at(data, hit.triangle, hit.u, hit.v).passed);
        ray = lk_ray_beyond(ray, hit);
    }
    return lk_splat(0.0f);
}

LK_FUNCTION void lk_flush_shadows(const lk_data *data, lk_shadows *shadows) {
    if (shadows->count == 0) {
        return;
    }
    for (uint32_t lane = shadows->count; lane < LK_LANES; lane++) {
        lk_set_lane(&shadows->rays, lane, lk_ray_along(lk_splat(0.0f), lk_splat(1.0f), 0.0f));
    }
    lk_blocking blocking[LK_LANES];
    lk_occluded_lanes(data, &shadows->rays, blocking);
    for (uint32_t lane = 0; lane < shadows->count; lane++) {
        lk_vec3 light = shadows->light[lane];
        if (blocking[lane] == LK_SHEER) {
            light = lk_mul(light, lk_transmittance(data, lk_get_lane(&shadows->rays, lane)));
        }
        if (blocking[lane] != LK_SOLID) {
            lk_add_light(shadows, shadows->groups[lane], light);
        }
        // Just the rays from the texel itself to the lights of a tree are watched.
        if (blocking[lane] != LK_SOLID && shadows->watches[lane] != LK_NONE) {
            float distance = lk_length(lk_get_lane(&shadows->rays, lane).direction);
            shadows->near_light += lk_brightness(light) * lk_nearness_of(data, distance);
            lk_count_sighting(data, shadows->watches[lane], false);
        }
    }
    shadows->count = 0;
}

// How far the surface that the corner normals imply stands above a point, after Hanika 2021.
LK_FUNCTION float lk_implied_height(const lk_data *data, const lk_point *point) {
    lk_vec3 position = lk_position_at(data, point->triangle, point->u, point->v);
    float weights[3] = {1.0f - point->u - point->v, point->u, point->v};
    float height = 0.0f;
    for (uint32_t corner = 0; corner < 3; corner++) {
        lk_vec3 normal = lk_unpack_direction(data->shadings[point->triangle].normals[corner]);
        lk_vec3 to_corner = lk_sub(data->triangles[point->triangle].corners[corner], position);
        height += weights[corner] * lk_dot(to_corner, normal) * lk_dot(normal, point->face);
    }
    return height;
}

// Only grazing light shows facets, so only its rays start higher: other shadows stay in place.
LK_FUNCTION lk_vec3 lk_shadow_origin(const lk_data *data, const lk_point *point,
                                     lk_vec3 direction) {
    float grazing = lk_min(1.0f - lk_dot(point->face, direction) * 8.0f, 1.0f);
    if (grazing <= 0.0f || lk_dot(point->face, point->normal) > 0.999999f) {
        return point->origin;
    }
    float lift = grazing * lk_implied_height(data, point);
    lk_ray up = lk_ray_along(point->origin, point->face, lift + point->offset);
    if (lift <= point->offset || lk_occluded(data, up) != LK_CLEAR) {
        return point->origin;
    }
    return lk_add_scaled(point->origin, point->face, lift);
}

// Adds `weight` times the sample's light to the tally, as far as it reaches the point.
LK_FUNCTION void lk_queue_shadow(const lk_data *data, lk_shadows *shadows, const lk_point *point,
                                 lk_light_sample sample, lk_vec3 weight) {
    lk_vec3 light = lk_mul(sample.light, weight);
    if (!(lk_largest(light) > 0.0f)) {
        return;
    }
    lk_vec3 origin = lk_shadow_origin(data, point, sample.direction);
    lk_ray ray = lk_ray_along(origin, sample.direction, sample.distance);
    if (sample.distance < LK_FAR) {
        lk_vec3 way = lk_add_scaled(lk_sub(point->origin, origin), ray.direction, ray.end);
        ray = lk_ray_along(origin, way, 1.0f);
    }
    lk_set_lane(&shadows->rays, shadows->count, ray);
    shadows->light[shadows->count] = light;
    shadows->groups[shadows->count] = shadows->group;
    shadows->watches[shadows->count] = shadows->watch;
    if (++shadows->count == LK_LANES) {
        lk_flush_shadows(data, shadows);
    }
}

// All direct light: suns, the sun of a sky image, the major lamps and one of the near ones. Each of
// these functions queues its sources in one loop, so that a GPU gets one copy of the tracer.
LK_FUNCTION void lk_queue_direct(const lk_data *data, lk_shadows *shadows, const lk_point *point,
                                 float pick, lk_vec2 random) {
    uint32_t suns = lk_sun_sources(&data->params);
    lk_lamp_walk walk;
    lk_start_lamp_walk(data, &walk);
    for (uint32_t source = 0;; source++) {
        lk_light_sample sample;
        if (source < suns) {
            sample = lk_sample_sun(data, source, point, random);
        } else if (source == suns && data->params.major_lamps > 0.0f) {
            sample =
                lk_sample_picked_lamp(data, lk_pick_light(data, 0, LK_NEAR_LAMPS_ONLY, point, pick),
                                      LK_LAMP_NEAR, point, random);
        } else {
            float share = 0.0f;
            uint32_t lamp = lk_next_lamp(data, &walk, point, &share);
            if (lamp == LK_NONE) {
                return;
            }
            sample = lk_sample_lamp(data, lamp, share, point, random);
        }
        lk_queue_shadow(data, shadows, point, sample, lk_splat(1.0f));
    }
}

// The same on average, with a single lamp.
LK_FUNCTION void lk_queue_some_direct(const lk_data *data, lk_shadows *shadows,
                                      const lk_point *point, float pick, lk_vec2 random,
                                      lk_vec3 weight) {
    uint32_t suns = lk_sun_sources(&data->params);
    for (uint32_t source = 0; source < suns + (data->params.lighting.lamp_count > 0); source++) {
        lk_light_sample sample =
            source < suns
                ? lk_sample_sun(data, source, point, random)
                : lk_sample_picked_lamp(data, lk_pick_light(data, 0, LK_NONE, point, pick),
                                        LK_LAMP_MAJOR | LK_LAMP_NEAR, point, random);
        lk_queue_shadow(data, shadows, point, sample, weight);
    }
}

// How one point aims at the sources of smooth light.
typedef struct lk_aim {
    uint32_t guide; // whose sights it uses, or LK_NONE
    float rays;     // that might hit an emitter, for each that is aimed at one
    float pick;
    lk_vec2 random;
} lk_aim;

LK_FUNCTION lk_light_sample lk_sample_pick(const lk_data *data, uint32_t source, lk_pick pick,
                                           const lk_point *point, lk_aim aim) {
    if (source == LK_SOURCE_EMITTERS) {
        return lk_sample_emitter(data, pick, point, aim.rays, aim.random);
    }
    return source == LK_SOURCE_HOT_TEXELS
               ? lk_sample_hot_texel(data, pick, point)
               : lk_sample_picked_lamp(data, pick, LK_LAMP_MINOR, point, aim.random);
}

// One sample of each source of smooth light.
LK_FUNCTION void lk_queue_smooth(const lk_data *data, lk_shadows *shadows, const lk_point *point,
                                 lk_aim aim, lk_vec3 weight) {
    for (uint32_t source = 0; source < LK_SMOOTH_SOURCES; source++) {
        if (!lk_has_source(&data->params, source)) {
            continue;
        }
        lk_light_sample sample;
        if (source == LK_SOURCE_SKY_GLOW) {
            sample = lk_sample_sky(data, data->params.lighting.sky_glow, point, aim.random);
        } else {
            lk_pick pick = lk_pick_light(data, lk_root_of_source(data, source),
                                         lk_first_sight(aim.guide, source), point, aim.pick);
            sample = lk_sample_pick(data, source, pick, point, aim);
            shadows->watch = pick.watch;
            lk_count_sighting(data, pick.watch, true);
        }
        lk_queue_shadow(data, shadows, point, sample, weight);
        shadows->watch = LK_NONE;
    }
}

#endif
