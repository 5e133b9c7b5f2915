// Direct light from suns and lamps, averaged over each texel. Every texel gets a few samples, and
// those at shadow edges get many more.
#ifndef LK_KERNEL_DIRECT_H
#define LK_KERNEL_DIRECT_H

#include "kernel/chores.h"
#include "kernel/shadows.h"

// A refinement replaces the first estimate, whose luck decided whether there would be one. So it
// must have more samples.
LK_FUNCTION bool lk_improves_direct(const lk_data *data, lk_chore chore) {
    return data->params.carry > 0.0f || (float)chore.count > data->direct[chore.texel].samples;
}

LK_FUNCTION uint32_t lk_direct_groups(lk_chore chore) {
    return chore.count < LK_GROUPS ? chore.count : LK_GROUPS;
}

LK_FUNCTION void lk_kernel_direct(const lk_data *data, uint32_t item) {
    lk_chore chore = data->chores[item];
    if (!lk_improves_direct(data, chore)) {
        return;
    }
    uint32_t seed = lk_hash_pair(data->params.seed, chore.texel);
    lk_shadows shadows;
    lk_start_shadows(&shadows);
    for (uint32_t sample = chore.first; sample < lk_chore_end(data, chore); sample++) {
        lk_point point = lk_spread_point(data, chore.texel, sample, chore.count, seed);
        shadows.group = sample * lk_direct_groups(chore) / chore.count;
        lk_queue_direct(data, &shadows, &point, lk_sobol(sample, lk_hash(seed + 7u)).x,
                        lk_sobol(sample, lk_hash(seed + 8u)));
    }
    lk_flush_shadows(data, &shadows);
    lk_yield yield = {shadows.tally, 0.0f, 0.0f};
    data->yields[item] = yield;
}

LK_FUNCTION void lk_kernel_merge_direct(const lk_data *data, uint32_t item) {
    lk_chore chore = data->chores[item];
    if (chore.first > 0 || !lk_improves_direct(data, chore)) {
        return;
    }
    lk_yield sum = lk_sum_yields(data, item);
    lk_estimate old = data->direct[chore.texel];
    old.samples *= data->params.carry;
    data->direct[chore.texel] =
        lk_merge_estimates(old, lk_estimate_from(&sum.tally, lk_direct_groups(chore), chore.count));
}

// Reports each texel's brightness through `demands`, or 0 if it is enclosed.
LK_FUNCTION void lk_kernel_measure(const lk_data *data, uint32_t index) {
    float brightness =
        lk_brightness(lk_add(data->direct[index].light, data->denoised[index].light));
    data->demands[index] = data->texels[index].flags & LK_TEXEL_ENCLOSED ? 0.0f : brightness;
}

// How far a texel's direct light is from an even gradient through its neighbours', or its noise.
LK_FUNCTION float lk_direct_doubt(const lk_data *data, uint32_t index) {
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
    return sqrtf(squared);
}

// A hot spot is a texel whose doubt is large against the direct light of a whole room, which its
// bounce would make too bright or too dark: under a lamp that hugs a wall, or in a thin sunbeam.
LK_FUNCTION void lk_kernel_plan_hot_spots(const lk_data *data, uint32_t index) {
    float share = lk_direct_doubt(data, index) * data->nodes[index].area / data->params.room_flux;
    data->demands[index] = share > 0.005f ? lk_min(10.0f * share, 1.0f) : 0.0f;
}

// Elsewhere a texel's demand is its doubt against all the light there. An area lamp's shadow can be
// so wide that its contrast is low, and yet all of it is noisy.
LK_FUNCTION void lk_kernel_plan_direct(const lk_data *data, uint32_t index) {
    lk_estimate own = data->direct[index];
    float all = lk_brightness(lk_add(own.light, data->denoised[index].light));
    float contrast = lk_direct_doubt(data, index) / (all + data->params.dim_light);
    bool wanted = contrast > 0.01f && own.samples <= data->params.even_samples;
    float least = data->params.lighting.area_count > 0 ? 1.0f : 0.0f;
    data->demands[index] = wanted ? lk_clamp(2.0f * contrast, least, 1.0f) : 0.0f;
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
