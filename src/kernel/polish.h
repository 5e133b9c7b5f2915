// The denoiser's last step. Beside an edge the pyramid must believe single texels, so noise stays
// there. But such light changes only across the edge, so this smooths along it: an à-trous filter
// (Dammertz et al. 2010) that follows the nearness of other surfaces, which has little noise.
#ifndef LK_KERNEL_POLISH_H
#define LK_KERNEL_POLISH_H

#include "kernel/texel.h"

// From 1 down to exactly 0, so that no light at all crosses a real edge.
LK_FUNCTION float lk_likeness(float squared_difference, float allowed) {
    return lk_square(lk_max(1.0f - squared_difference / lk_max(allowed, 1e-30f), 0.0f));
}

LK_FUNCTION float lk_polish_weight(const lk_data *data, uint32_t index, uint32_t neighbour) {
    if (neighbour == LK_NONE ||
        ((data->texels[index].flags ^ data->texels[neighbour].flags) & LK_TEXEL_ENCLOSED)) {
        return 0.0f;
    }
    lk_denoised own = data->denoised[index];
    lk_denoised other = data->denoised[neighbour];
    float level = lk_mean_square(lk_mix(own.light, other.light, 0.5f));
    float by_light = lk_likeness(lk_mean_square(lk_sub(other.light, own.light)),
                                 lk_min(14.0f * (own.error + other.error), 1.0f) * level);
    float nearness = lk_nearness_at(data, index);
    float other_nearness = lk_nearness_at(data, neighbour);
    float by_nearness = lk_likeness(lk_square(other_nearness - nearness),
                                    lk_square(0.25f * (other_nearness + nearness) + 0.005f));
    lk_vec3 turn = lk_sub(lk_unpack_facing(data->nodes[neighbour].normal),
                          lk_unpack_facing(data->nodes[index].normal));
    return by_light * by_nearness * lk_likeness(lk_dot(turn, turn), 0.15f) *
           lk_min(4.0f * data->nodes[neighbour].area, 1.0f);
}

// Reads `denoised` and leaves its result in `predicted`.
LK_FUNCTION void lk_kernel_polish(const lk_data *data, uint32_t index) {
    lk_denoised own = data->denoised[index];
    data->predicted[index].mean = own;
    // Noise of a percent does not show, and is not worth any blur.
    float strength = (own.error - 1e-4f) / (own.error + 1e-3f);
    if (strength <= 0.0f) {
        return;
    }
    uint32_t around[8];
    lk_texels_at_step(data, index, data->params.step, around);
    float weights[8];
    for (uint32_t i = 0; i < 8; i++) {
        weights[i] = lk_polish_weight(data, index, around[i]);
    }
    // Opposite taps count equally, which keeps gradients. Only next door may one count alone.
    lk_vec3 change = lk_splat(0.0f);
    float total = 1.0f;
    float errors = own.error;
    for (uint32_t i = 0; i < 8; i++) {
        bool may_be_alone =
            data->params.step == 1 && weights[i] > 0.0f && lk_surely_joined(data, index, around[i]);
        float weight =
            lk_max(lk_min(weights[i], weights[7 - i]), may_be_alone ? 0.5f * weights[i] : 0.0f) *
            strength;
        if (weight > 0.0f) {
            lk_denoised other = data->denoised[around[i]];
            change = lk_add_scaled(change, lk_sub(other.light, own.light), weight);
            errors += weight * weight * other.error;
            total += weight;
        }
    }
    own.light = lk_add_scaled(own.light, change, 1.0f / total);
    // Neighbours share part of their error, so it falls by less than averaging suggests.
    own.error = errors / (total * sqrtf(total));
    data->predicted[index].mean = own;
}

LK_FUNCTION void lk_kernel_keep_polish(const lk_data *data, uint32_t index) {
    data->denoised[index] = data->predicted[index].mean;
}

#endif
