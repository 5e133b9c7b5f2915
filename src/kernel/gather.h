// Smooth light: the sky, emitters and everything that has bounced.
#ifndef LK_KERNEL_GATHER_H
#define LK_KERNEL_GATHER_H

#include "kernel/chores.h"
#include "kernel/guide.h"
#include "kernel/path.h"

enum {
    LK_AIMED_PER_PACKET = LK_GROUPS, // so that every group has its share
};

typedef struct lk_gatherer {
    uint32_t count;       // of samples
    uint32_t first_index; // neighbours take runs of one sequence, so they fill each other's gaps
    uint32_t seed;
    LK_GLOBAL const lk_guide *guide;
    float guided_share;
    uint32_t sighted_guide; // or LK_NONE
    LK_GLOBAL lk_guide_counts *counts;
    float bright;       // luminance above this is taught to the guide
    float inverse_unit; // one over the texel's light so far
    float nearness;     // summed over the samples
} lk_gatherer;

typedef struct lk_fan {
    lk_rays rays;
    float weights[LK_LANES]; // the cosine's density over the density in use
    uint32_t bins[LK_LANES];
} lk_fan;

// Each loop but the guide's search is free of branches, so that it runs on all lanes at once.
LK_FUNCTION void lk_aim_fan(const lk_gatherer *gatherer, const lk_point *point, uint32_t first,
                            lk_fan *fan) {
    lk_frame frame = lk_frame_around(point->normal);
    lk_vec3 origin = point->origin;
    lk_vec3 face = point->face;
    float share = gatherer->guided_share;
    uint32_t first_index = gatherer->first_index + first;
    uint32_t seed = gatherer->seed;
    float random_x[LK_LANES];
    float random_y[LK_LANES];
    LK_FOR_LANES (lane) {
        lk_vec2 random = lk_sobol(first_index + lane, seed);
        random_x[lane] = random.x;
        random_y[lane] = random.y;
        random.x = lk_clamp((random.x - share) / (1.0f - share), 0.0f, LK_BELOW_ONE);
        lk_set_lane(&fan->rays, lane,
                    lk_ray_along(origin, lk_cosine_direction(frame, random), LK_FAR));
        fan->weights[lane] = 1.0f;
    }
    LK_FOR_LANES (lane) {
        if (random_x[lane] < share) {
            lk_vec2 random = {lk_min(random_x[lane] / share, LK_BELOW_ONE), random_y[lane]};
            lk_set_lane(&fan->rays, lane,
                        lk_ray_along(origin, lk_guided_direction(gatherer->guide, random), LK_FAR));
        }
    }
    LK_FOR_LANES (lane) {
        fan->bins[lane] = lk_guide_bin(lk_get_lane(&fan->rays, lane).direction);
    }
    if (share > 0.0f) {
        LK_FOR_LANES (lane) {
            lk_vec3 direction = lk_get_lane(&fan->rays, lane).direction;
            float cosine = lk_max(lk_dot(frame.normal, direction), 0.0f) * (1.0f / LK_PI);
            float guided = lk_guided_density(gatherer->guide, fan->bins[lane], direction);
            fan->weights[lane] = cosine / lk_max(cosine + share * (guided - cosine), 1e-20f);
        }
    }
    LK_FOR_LANES (lane) {
        lk_vec3 direction = lk_above_face(face, lk_get_lane(&fan->rays, lane).direction);
        float end = fan->weights[lane] > 0.0f ? LK_FAR : 0.0f;
        lk_set_lane(&fan->rays, lane, lk_ray_along(origin, direction, end));
    }
}

LK_FUNCTION void lk_gather_fan(const lk_data *data, lk_gatherer *gatherer, const lk_point *point,
                               uint32_t first, lk_shadows *shadows) {
    lk_fan fan;
    lk_aim_fan(gatherer, point, first, &fan);
    lk_hit hits[LK_LANES];
    lk_trace_lanes(data, &fan.rays, hits);
    lk_prefetch_cache(data, hits);
    for (uint32_t lane = 0; lane < LK_LANES; lane++) {
        float weight = fan.weights[lane];
        if (weight <= 0.0f) {
            continue;
        }
        gatherer->nearness += weight * lk_nearness_of(data, hits[lane].t);
        lk_path path = {lk_get_lane(&fan.rays, lane),
                        point->normal,
                        (float)LK_PACKET / LK_AIMED_PER_PACKET,
                        {1.0f, 1.0f, 1.0f},
                        {0.0f, 0.0f, 0.0f},
                        lk_hash(gatherer->seed + gatherer->first_index + first + lane)};
        shadows->group = (first + lane) * LK_GROUPS / gatherer->count;
        lk_follow_path(data, &path, hits[lane], shadows, weight);
        lk_add_light(shadows, shadows->group, lk_scale(path.light, weight));
        float excess = lk_brightness(path.light) - gatherer->bright;
        if (data->params.learning && excess > 0.0f) {
            lk_atomic_add(&gatherer->counts->bright[fan.bins[lane]],
                          lk_guide_units(excess * weight * gatherer->inverse_unit, 256.0f));
        }
    }
}

LK_FUNCTION void lk_gather_packet(const lk_data *data, lk_gatherer *gatherer, const lk_point *point,
                                  uint32_t first, lk_shadows *shadows) {
    for (uint32_t sample = first; sample < first + LK_PACKET; sample += LK_LANES) {
        lk_gather_fan(data, gatherer, point, sample, shadows);
    }
    if (!lk_has_any_source(&data->params, LK_SMOOTH_SOURCES)) {
        return;
    }
    uint32_t stride = LK_PACKET / LK_AIMED_PER_PACKET;
    for (uint32_t sample = first; sample < first + LK_PACKET; sample += stride) {
        uint32_t index = (gatherer->first_index + sample) / stride;
        shadows->group = sample * LK_GROUPS / gatherer->count;
        lk_aim aim = {gatherer->sighted_guide, (float)stride,
                      lk_sobol(index, lk_hash(gatherer->seed + 7u)).x,
                      lk_sobol(index, lk_hash(gatherer->seed + 8u))};
        lk_queue_smooth(data, shadows, point, aim, lk_splat((float)stride));
    }
}

LK_FUNCTION lk_gatherer lk_start_gathering(const lk_data *data, uint32_t index, uint32_t count) {
    lk_gatherer gatherer = {
        .count = count,
        .first_index = index * count,
        .seed = lk_hash_pair(data->params.seed, count),
        .guide = data->guides,
        .sighted_guide = data->params.sighted ? data->texel_guides[index] : LK_NONE,
        .counts = data->guide_counts,
    };
    if (data->params.guided) {
        gatherer.guide += data->texel_guides[index];
        gatherer.guided_share = gatherer.guide->share;
    }
    if (data->params.learning) {
        float smooth = lk_brightness(data->denoised[index].light);
        gatherer.counts += data->texel_guides[index];
        gatherer.bright = 1.5f * smooth;
        gatherer.inverse_unit =
            1.0f / (smooth + lk_brightness(data->direct[index].light) + data->params.dim_light);
    }
    return gatherer;
}

LK_FUNCTION void lk_kernel_gather(const lk_data *data, uint32_t item) {
    lk_chore chore = data->chores[item];
    uint32_t index = chore.texel;
    uint32_t count = chore.count;
    lk_texel texel = data->texels[index];
    lk_gatherer gatherer = lk_start_gathering(data, index, count);
    float site_shift = lk_unit_float(lk_hash_pair(gatherer.seed, index));
    lk_shadows shadows;
    lk_start_shadows(&shadows);
    lk_point point;
    for (uint32_t first = chore.first; first < lk_chore_end(data, chore); first += LK_PACKET) {
        if (lk_has_any_source(&data->params, LK_SMOOTH_SOURCES) && texel.flags == 0) {
            // Small sources cast sharp shadows, which one point for each texel would alias.
            point = lk_spread_point(data, index, first / LK_PACKET, count / LK_PACKET,
                                    lk_hash_pair(gatherer.seed, index));
        } else if (first == chore.first || texel.site_count > 1) {
            // Counting in reverse bit order spreads each group of samples over the sites.
            float share = lk_unit_float(lk_reverse_bits(first / LK_PACKET)) +
                          site_shift * LK_PACKET / (float)count;
            point = lk_point_in_texel(data, index, lk_pick_site(data, texel, share));
        }
        lk_gather_packet(data, &gatherer, &point, first, &shadows);
    }
    lk_flush_shadows(data, &shadows);
    lk_yield yield = {shadows.tally, gatherer.nearness, shadows.near_light};
    data->yields[item] = yield;
}

LK_FUNCTION void lk_kernel_merge_gather(const lk_data *data, uint32_t item) {
    if (data->chores[item].first > 0) {
        return;
    }
    uint32_t index = data->chores[item].texel;
    uint32_t count = data->chores[item].count;
    lk_yield sum = lk_sum_yields(data, item);
    lk_estimate added = lk_estimate_from(&sum.tally, LK_GROUPS, count);
    // Small sources are as near as ever, though hardly any ray hits them.
    float by_sources = sum.near_light / lk_max(lk_brightness(added.light), 1e-30f);
    added.nearness = lk_max(sum.nearness, by_sources) / (float)count;
    data->gathered[index] = lk_merge_estimates(data->gathered[index], added);
    if (data->params.learning) {
        lk_gatherer gatherer = lk_start_gathering(data, index, count);
        float total = lk_brightness(added.light) * gatherer.inverse_unit * (float)count;
        lk_atomic_add(&gatherer.counts->total, lk_guide_units(total, 256.0f * (float)count));
        lk_atomic_add(&gatherer.counts->samples, count);
    }
}

#endif
