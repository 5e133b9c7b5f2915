// Where gather samples go.
#ifndef LK_KERNEL_GATHER_PLANS_H
#define LK_KERNEL_GATHER_PLANS_H

#include "kernel/hot_texels.h"

// Keeps a few noisy cracks from taking most of the samples.
#define LK_MOST_DEMAND 8.0f

#define LK_GLOW_LIGHT 50.0f // times the dim light, and so five times the usual

// A *glow* is the bright patch beside an emitter, as in a cove, or among hot texels, as around a
// lamp in a corner. Scouts are too sparse to find it, and a cache without it would darken the room.
// This asks for samples where one may be.
LK_FUNCTION void lk_kernel_plan_glows(const lk_data *data, uint32_t index) {
    bool hot = data->albedos[index] & LK_ALBEDO_HOT;
    if (hot || data->params.lighting.emitter_count == 0) {
        data->demands[index] = hot ? 1.0f : 0.0f;
        return;
    }
    lk_point point = lk_point_in_texel(data, index, data->sites[data->texels[index].first_site]);
    lk_vec2 random = lk_sobol(index, data->params.seed);
    lk_pick pick = lk_pick_light(data, data->params.lighting.emitter_root, LK_NONE, &point,
                                 lk_unit_float(lk_hash(index)));
    float unshadowed = lk_brightness(lk_sample_emitter(data, pick, &point, 0.0f, random).light);
    data->demands[index] = unshadowed > LK_GLOW_LIGHT * data->params.dim_light ? 1.0f : 0.0f;
}

// Starts a pass. The sum of relative errors is least when samples grow more slowly than the noise.
LK_FUNCTION void lk_kernel_plan_gather(const lk_data *data, uint32_t index) {
    data->gathered[index].samples *= data->params.carry;
    float smooth = lk_brightness(data->denoised[index].light);
    float all = smooth + lk_brightness(data->direct[index].light) + data->params.dim_light;
    // Judged by its own samples, a texel that was lucky would get more to water them down, and an
    // unlucky one would stay dark. A wide region's noise hardly depends on that luck.
    uint32_t cluster = lk_ancestor(data, index, 2);
    float noise =
        data->params.heeds_noise ? sqrtf(data->denoised[data->nodes[cluster].parent].noise) : 1.0f;
    noise = lk_clamp(noise * smooth / all, 0.02f, 4.0f);
    float demand = cbrtf(lk_square(noise * lk_max(data->nodes[index].area, 0.05f)));
    // The denoiser can help less near other surfaces, where light has detail, and on small faces,
    // which have few neighbours. But little shows of a place where surfaces close in from all
    // sides.
    float nearness = data->gathered[cluster].nearness;
    demand *= (0.55f + 6.5f * nearness) * lk_square(lk_max(1.0f - nearness, 0.2f));
    demand *= cbrtf(16.0f / lk_clamp(data->nodes[cluster].area, 1.0f, 16.0f));

    // A small part that has no neighbours to share with must not be left black or mottled by its
    // few samples, so one of its texels makes up the difference.
    uint32_t top = lk_ancestor(data, index, LK_LEVELS - 1);
    if (lk_texel_for(data, top) == index && !(data->texels[index].flags & LK_TEXEL_ENCLOSED)) {
        float wanted = data->params.least_demand * (smooth + data->params.dim_light) / all;
        demand = lk_max(demand, wanted - demand * data->nodes[top].area);
    }
    data->demands[index] = lk_min(demand, LK_MOST_DEMAND);
}

#endif
