// A lamp that hugs a wall puts much of its light into a few texels, which gather rays hardly ever
// hit. So the excess of their light leaves the cache, and is aimed at like an emitter.
#ifndef LK_KERNEL_HOT_TEXELS_H
#define LK_KERNEL_HOT_TEXELS_H

#include "kernel/lights.h"
#include "kernel/packed_color.h"
#include "kernel/texel.h"

// In a texel's albedo: it is in the tree of hot texels.
#define LK_ALBEDO_HOT LK_COLOR_FLAG

// `demands` holds each texel's brightness. A texel with holes stays in the cache, since its albedo
// does not say how much of it is there.
LK_FUNCTION void lk_kernel_mark_hot_texels(const lk_data *data, uint32_t index) {
    uint32_t triangle = data->sites[data->texels[index].first_site].triangle;
    bool has_holes = lk_material_of(data, triangle)->flags & LK_MATERIAL_MASKED;
    if (data->demands[index] > data->params.hot_light && data->albedos[index] != 0 && !has_holes) {
        data->albedos[index] |= LK_ALBEDO_HOT;
    }
}

// The part of a texel's direct light whose bounce is aimed at.
LK_FUNCTION lk_vec3 lk_hot_excess(const lk_data *data, uint32_t index) {
    lk_vec3 light = data->direct[index].light;
    bool hot =
        (data->albedos[index] & LK_ALBEDO_HOT) && lk_brightness(light) > data->params.hot_light;
    return lk_scale(light, hot ? 1.0f - data->params.hot_light / lk_brightness(light) : 0.0f);
}

// From nearby a texel is no point, but there gather rays hit it often. So they bring the share of
// its excess that is not aimed at.
LK_FUNCTION float lk_aimed_share_of_excess(const lk_data *data, float distance) {
    return lk_clamp(0.5f * distance / data->params.texel_size - 1.0f, 0.0f, 1.0f);
}

LK_FUNCTION lk_vec3 lk_reflected_excess(const lk_data *data, uint32_t index) {
    return lk_mul(lk_hot_excess(data, index), lk_unpack_color(data->albedos[index]));
}

// The texel shines like a point at its anchor.
LK_FUNCTION lk_light_sample lk_sample_hot_texel(const lk_data *data, lk_pick pick,
                                                const lk_point *point) {
    if (pick.light == LK_NONE) {
        return lk_no_light();
    }
    lk_node source = data->nodes[pick.light];
    lk_vec3 way = lk_sub(source.position, point->origin);
    lk_vec3 toward = lk_normalize(way);
    float cosines = lk_max(lk_dot(point->normal, toward), 0.0f) *
                    lk_max(-lk_dot(lk_unpack_facing(source.normal), toward), 0.0f);
    float area = source.area * lk_square(data->params.texel_size);
    float form_factor = cosines * area / lk_max(LK_PI * lk_dot(way, way), area + 1e-30f);
    lk_vec3 luminance = lk_scale(lk_reflected_excess(data, pick.light),
                                 lk_aimed_share_of_excess(data, lk_length(way)));
    lk_light_sample sample = {lk_scale(luminance, form_factor / pick.chance), toward,
                              lk_length(way) * (1.0f - 1e-4f)};
    return sample;
}

#endif
