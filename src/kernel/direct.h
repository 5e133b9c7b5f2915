// Direct light from suns and lamps, averaged over each texel. Every texel gets a few samples, and
// those at shadow edges get many more.
#ifndef LK_KERNEL_DIRECT_H
#define LK_KERNEL_DIRECT_H

#include "kernel/shadows.h"

enum {
    LK_MOST_DIRECT_SAMPLES = 64, // for a texel in one run
};

// Samples come in opposite pairs, so that an even gradient gives no noise.
LK_FUNCTION lk_point lk_direct_point(const lk_data *data, uint32_t index, uint32_t sample,
                                     uint32_t count, uint32_t seed) {
    lk_texel texel = data->texels[index];
    if (count == 1 || (texel.flags & LK_TEXEL_MOVED)) {
        return lk_point_in_texel(data, index, data->sites[texel.first_site]);
    }
    // Counting in reverse bit order spreads each group of samples over the sites.
    float share = lk_unit_float(lk_reverse_bits(sample / 2)) + 1.0f / (float)count;
    lk_site site = lk_pick_site(data, texel, share);
    lk_vec2 random = lk_sobol(sample / 2, seed);
    float side = sample & 1 ? -1.0f : 1.0f;
    lk_site moved = lk_jitter_site(data, site, side * 0.5f * random.x, side * (random.y - 0.5f));
    lk_point point = lk_point_on(data, moved.triangle, moved.u, moved.v);
    if (texel.flags == 0) {
        return point;
    }
    lk_point safe = lk_point_on(data, site.triangle, site.u, site.v);
    return lk_occluded(data, lk_ray_between(safe.origin, point.origin)) == LK_CLEAR ? point : safe;
}

LK_FUNCTION void lk_kernel_direct(const lk_data *data, uint32_t index) {
    bool planned = data->params.planned;
    uint32_t count = lk_sample_count(data, index, planned ? LK_GROUPS : 1, LK_MOST_DIRECT_SAMPLES);
    if (count == 0) {
        return;
    }
    uint32_t groups = count < LK_GROUPS ? count : LK_GROUPS;
    uint32_t seed = lk_hash_pair(data->params.seed, index);
    lk_shadows shadows;
    lk_start_shadows(&shadows);
    for (uint32_t sample = 0; sample < count; sample++) {
        lk_point point = lk_direct_point(data, index, sample, count, seed);
        shadows.group = sample * groups / count;
        lk_queue_direct(data, &shadows, &point, data->params.lamp_budget,
                        lk_sobol(sample, lk_hash(seed + 7u)).x,
                        lk_sobol(sample, lk_hash(seed + 8u)), lk_splat(1.0f));
    }
    lk_flush_shadows(data, &shadows);
    lk_estimate old = data->direct[index];
    old.samples *= data->params.carry;
    data->direct[index] = lk_merge_estimates(old, lk_estimate_from(&shadows.tally, groups, count));
}

// Reports each texel's brightness through `demands`, or 0 if it is enclosed.
LK_FUNCTION void lk_kernel_measure(const lk_data *data, uint32_t index) {
    float brightness =
        lk_brightness(lk_add(data->direct[index].light, data->denoised[index].light));
    data->demands[index] = data->texels[index].flags & LK_TEXEL_ENCLOSED ? 0.0f : brightness;
}

// A texel's demand is how far its direct light is from an even gradient through its neighbours',
// against all the light there.
LK_FUNCTION void lk_kernel_plan_direct(const lk_data *data, uint32_t index) {
    lk_estimate own = data->direct[index];
    uint32_t around[8];
    lk_texels_around(data, index, around);
    float squared = own.variance;
    for (uint32_t i = 0; i < 4; i++) {
        lk_vec3 bend = lk_splat(0.0f);
        for (uint32_t end = 0; end < 2; end++) {
            uint32_t other = around[end ? 7 - i : i];
            if (other != LK_NONE && !(data->texels[other].flags & LK_TEXEL_ENCLOSED)) {
                bend = lk_add_scaled(bend, lk_sub(data->direct[other].light, own.light), 0.5f);
            }
        }
        squared = lk_max(squared, lk_mean_square(bend));
    }
    float all = lk_brightness(lk_add(own.light, data->denoised[index].light));
    float contrast = sqrtf(squared) / (all + data->params.dim_light);
    data->demands[index] = contrast > 0.01f ? lk_min(2.0f * contrast, 1.0f) : 0.0f;
}

// Averages with neighbours whose difference the noise of both explains. Noiseless light stays.
LK_FUNCTION lk_vec3 lk_filtered_direct(const lk_data *data, uint32_t index) {
    lk_estimate own = data->direct[index];
    if (!(own.variance > 1e-6f * lk_mean_square(own.light))) {
        return own.light;
    }
    uint32_t around[8];
    lk_texels_around(data, index, around);
    lk_vec3 light = own.light;
    for (uint32_t i = 0; i < 8; i++) {
        if (around[i] == LK_NONE || !lk_surely_joined(data, index, around[i])) {
            continue;
        }
        lk_estimate other = data->direct[around[i]];
        lk_vec3 difference = lk_sub(other.light, own.light);
        float allowed = 4.0f * lk_min(own.variance, other.variance);
        if (allowed > 0.0f) {
            light = lk_add_scaled(light, difference,
                                  0.11f * expf(-lk_mean_square(difference) / allowed));
        }
    }
    return light;
}

#endif
