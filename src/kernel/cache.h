// The bounce cache: the light that each texel reflects, laid out like the atlases, so that a ray
// can read all later bounces at its hit.
#ifndef LK_KERNEL_CACHE_H
#define LK_KERNEL_CACHE_H

#include "kernel/hot_texels.h"

// An entry of 0 holds nothing. This bit means that the entry holds only near the texel's anchor.
#define LK_CACHE_PARTED LK_COLOR_FLAG

enum {
    LK_ALBEDO_SAMPLES = 4,
};

// The mean of what a texel reflects where it has no hole. A texel that seems to be all holes keeps
// its 0, and so gets no cache entry. So does one that no ray can meet.
LK_FUNCTION void lk_kernel_albedo(const lk_data *data, uint32_t index) {
    lk_texel texel = data->texels[index];
    if (data->sites[texel.first_site].triangle >= data->params.traced_count) {
        return;
    }
    bool plain = texel.site_count == 1 &&
                 data->shadings[data->sites[texel.first_site].triangle].paint == LK_NONE;
    uint32_t count = plain ? 1 : LK_ALBEDO_SAMPLES;
    uint32_t seed = lk_hash(texel.pixel);
    lk_vec3 sum = lk_splat(0.0f);
    float present = 0.0f;
    for (uint32_t sample = 0; sample < count; sample++) {
        lk_vec2 random = lk_sobol(sample, seed);
        lk_site site = lk_pick_site(data, texel, ((float)sample + 0.5f) / (float)count);
        site = lk_jitter_site(data, site, random.x - 0.5f, random.y - 0.5f);
        float u = lk_clamp(site.u, 0.0f, 1.0f);
        lk_response response =
            lk_response_at(data, site.triangle, u, lk_clamp(site.v, 0.0f, 1.0f - u));
        sum = lk_add(sum, response.reflected);
        present += response.presence > 0.0f ? 1.0f : 0.0f;
    }
    data->albedos[index] =
        present > 0.0f ? lk_pack_color(lk_scale(sum, 1.0f / present), lk_unit_float(seed)) : 0;
}

LK_FUNCTION void lk_kernel_cache(const lk_data *data, uint32_t index) {
    lk_texel texel = data->texels[index];
    bool buried = (texel.flags & (LK_TEXEL_ENCLOSED | LK_TEXEL_ROOMY)) == LK_TEXEL_ENCLOSED;
    if (data->albedos[index] == 0 || (buried && !(texel.flags & LK_TEXEL_TOUCHED))) {
        return;
    }
    lk_vec3 direct = lk_sub(data->direct[index].light, lk_hot_excess(data, index));
    bool holds_all = data->params.cache_use == LK_CACHE_ALL;
    lk_vec3 light = holds_all ? lk_add(direct, data->denoised[index].light) : direct;
    lk_vec3 reflected = lk_mul(light, lk_unpack_color(data->albedos[index]));
    float dither = lk_unit_float(lk_hash_pair(data->params.seed, index));
    data->cache[texel.pixel] =
        lk_pack_color(reflected, dither) | (texel.flags & LK_TEXEL_TOUCHED ? LK_CACHE_PARTED : 0);
}

// Starts the reads of all lanes together, so that they wait for memory once and not in turn.
LK_INLINE void lk_prefetch_cache(const lk_data *data, const lk_hit *hits) {
    for (uint32_t lane = 0; lane < LK_LANES; lane++) {
        lk_prefetch(&data->surfaces[hits[lane].triangle == LK_NONE ? 0 : hits[lane].triangle]);
    }
    for (uint32_t lane = 0; lane < LK_LANES; lane++) {
        if (hits[lane].triangle != LK_NONE && data->params.cache_use != LK_CACHE_UNUSED) {
            uint32_t pixel = lk_pixel_at(data, hits[lane].triangle, hits[lane].u, hits[lane].v);
            lk_prefetch(&data->cache[pixel]);
            lk_prefetch(&data->pixel_texels[pixel]);
        }
    }
}

// The entry for a hit, or 0 where the cache cannot be trusted: on a back, so near that a texel's
// mean says little, or on the far side of a wall that crosses the texel.
LK_FUNCTION uint32_t lk_read_cache(const lk_data *data, lk_ray ray, lk_hit hit,
                                   uint32_t step_number) {
    // A path that is caught in a crack could go on for long, so nearness counts only at first.
    bool too_near = step_number < 2 && hit.t < 0.1f * data->params.texel_size;
    if (data->params.cache_use == LK_CACHE_UNUSED || hit.back || too_near) {
        return 0;
    }
    uint32_t pixel = lk_pixel_at(data, hit.triangle, hit.u, hit.v);
    uint32_t entry = data->cache[pixel];
    if (!(entry & LK_CACHE_PARTED)) {
        return entry;
    }
    lk_vec3 anchor = data->nodes[data->pixel_texels[pixel]].position;
    float step = lk_min(0.2f * data->params.texel_size, 0.5f * hit.t);
    lk_vec3 before_hit = lk_add_scaled(ray.origin, ray.direction, hit.t - step);
    return lk_occluded(data, lk_ray_between(before_hit, anchor)) == LK_CLEAR ? entry : 0;
}

// The luminance at a hit that has this entry.
LK_FUNCTION lk_vec3 lk_cached_light(const lk_data *data, lk_hit hit, uint32_t entry) {
    lk_vec3 light = lk_unpack_color(entry);
    if (data->params.hot_light == 0.0f || lk_aimed_share_of_excess(data, hit.t) == 1.0f) {
        return light;
    }
    uint32_t texel = data->pixel_texels[lk_pixel_at(data, hit.triangle, hit.u, hit.v)];
    return lk_add_scaled(light, lk_reflected_excess(data, texel),
                         1.0f - lk_aimed_share_of_excess(data, hit.t));
}

#endif
