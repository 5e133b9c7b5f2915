// What a surface does to light at one point.
#ifndef LK_KERNEL_MATERIAL_H
#define LK_KERNEL_MATERIAL_H

#include "kernel/data.h"

typedef struct lk_rgba {
    lk_vec3 color;
    float alpha;
} lk_rgba;

LK_FUNCTION lk_vec2 lk_interpolate2(LK_GLOBAL const lk_vec2 *corners, float u, float v) {
    lk_vec2 point = {
        corners[0].x + u * (corners[1].x - corners[0].x) + v * (corners[2].x - corners[0].x),
        corners[0].y + u * (corners[1].y - corners[0].y) + v * (corners[2].y - corners[0].y)};
    return point;
}

// A texture coordinate brought between 0 and 1.
LK_FUNCTION float lk_wrap(float t, bool clamped, bool mirrored) {
    if (mirrored) {
        t = 1.0f - fabsf(t - 2.0f * floorf(0.5f * t) - 1.0f);
    } else if (!clamped) {
        t = lk_fraction(t);
    }
    return lk_clamp(t, 0.0f, 1.0f);
}

// For a row or column that is at most one step outside the image.
LK_FUNCTION uint32_t lk_wrap_index(int32_t index, uint32_t size, bool repeats) {
    if (index < 0) {
        return repeats ? size - 1 : 0;
    }
    if ((uint32_t)index >= size) {
        return repeats ? 0 : size - 1;
    }
    return (uint32_t)index;
}

LK_INLINE lk_rgba lk_read_texture(const lk_data *data, lk_texture texture, lk_vec2 uv) {
    uint32_t flags = texture.flags;
    float x = lk_wrap(uv.x, flags & LK_TEXTURE_CLAMP_U, flags & LK_TEXTURE_MIRROR_U);
    float y = lk_wrap(uv.y, flags & LK_TEXTURE_CLAMP_V, flags & LK_TEXTURE_MIRROR_V);
    x = x * (float)texture.width - 0.5f;
    y = y * (float)texture.height - 0.5f;
    if (flags & LK_TEXTURE_NEAREST) {
        x = floorf(x + 0.5f);
        y = floorf(y + 0.5f);
    }
    float left = floorf(x);
    float top = floorf(y);
    bool repeats_u = !(flags & (LK_TEXTURE_CLAMP_U | LK_TEXTURE_MIRROR_U));
    bool repeats_v = !(flags & (LK_TEXTURE_CLAMP_V | LK_TEXTURE_MIRROR_V));

    lk_rgba sum = {{0.0f, 0.0f, 0.0f}, 0.0f};
    for (int32_t tap = 0; tap < 4; tap++) {
        uint32_t column = lk_wrap_index((int32_t)left + (tap & 1), texture.width, repeats_u);
        uint32_t row = lk_wrap_index((int32_t)top + (tap >> 1), texture.height, repeats_v);
        uint32_t pixel = data->texture_pixels[texture.first_pixel + row * texture.width + column];
        float weight =
            (tap & 1 ? x - left : 1.0f - (x - left)) * (tap >> 1 ? y - top : 1.0f - (y - top));
        lk_vec3 color =
            lk_vec(data->srgb_to_linear[pixel & 255u], data->srgb_to_linear[pixel >> 8 & 255u],
                   data->srgb_to_linear[pixel >> 16 & 255u]);
        sum.color = lk_add_scaled(sum.color, color, weight);
        sum.alpha += (float)(pixel >> 24) * (1.0f / 255.0f) * weight;
    }
    return sum;
}

LK_FUNCTION LK_GLOBAL const lk_material *lk_material_of(const lk_data *data, uint32_t triangle) {
    return &data->materials[data->surfaces[triangle].material];
}

LK_FUNCTION float lk_vertex_channel(LK_GLOBAL const lk_paint *paint, int channel, float u,
                                    float v) {
    float first = (float)paint->colors[0][channel];
    float value = first + u * ((float)paint->colors[1][channel] - first) +
                  v * ((float)paint->colors[2][channel] - first);
    return lk_clamp(value / 65535.0f, 0.0f, 1.0f);
}

// Factor × texture × vertex colour.
LK_INLINE lk_rgba lk_base_color_at(const lk_data *data, uint32_t triangle, float u, float v) {
    LK_GLOBAL const lk_material *material = lk_material_of(data, triangle);
    lk_rgba base = {material->base_color, material->alpha};
    if (data->shadings[triangle].paint == LK_NONE) {
        return base;
    }
    LK_GLOBAL const lk_paint *paint = &data->paints[data->shadings[triangle].paint];
    lk_vec3 tint = lk_vec(lk_vertex_channel(paint, 0, u, v), lk_vertex_channel(paint, 1, u, v),
                          lk_vertex_channel(paint, 2, u, v));
    base.color = lk_mul(base.color, tint);
    base.alpha *= lk_vertex_channel(paint, 3, u, v);
    if (material->base_texture.width) {
        lk_rgba texel =
            lk_read_texture(data, material->base_texture, lk_interpolate2(paint->base_uvs, u, v));
        base.color = lk_mul(base.color, texel.color);
        base.alpha *= texel.alpha;
    }
    if (material->flags & LK_MATERIAL_EVEN_ALPHA) {
        base.alpha = material->alpha;
    }
    return base;
}

typedef struct lk_response {
    lk_vec3 reflected; // diffusely
    lk_vec3 passed;    // straight on
    float presence;    // 0 in a hole, else 1 or a blended surface's alpha
} lk_response;

// The slack keeps rounding in the filter from cutting holes where alpha equals the cutoff.
LK_FUNCTION bool lk_is_hole(LK_GLOBAL const lk_material *material, float alpha) {
    return (material->flags & LK_MATERIAL_MASKED) && alpha < material->alpha_cutoff - 1e-6f;
}

LK_FUNCTION lk_response lk_response_at(const lk_data *data, uint32_t triangle, float u, float v) {
    LK_GLOBAL const lk_material *material = lk_material_of(data, triangle);
    lk_rgba base = lk_base_color_at(data, triangle, u, v);
    lk_response response;
    response.presence = material->flags & LK_MATERIAL_BLENDED ? base.alpha : 1.0f;
    if (lk_is_hole(material, base.alpha)) {
        response.presence = 0.0f;
    }
    float transmission = material->transmission;
    if (material->transmission_texture.width) {
        lk_vec2 uv = lk_interpolate2(data->paints[data->shadings[triangle].paint].base_uvs, u, v);
        transmission *= lk_read_texture(data, material->transmission_texture, uv).alpha;
    }
    lk_vec3 albedo = base.color;
    if (material->flags & LK_MATERIAL_OWN_ALBEDO) {
        albedo = material->albedo;
    }
    response.reflected = lk_scale(albedo, response.presence * (1.0f - transmission));
    response.passed = lk_add_scaled(lk_splat(1.0f - response.presence), base.color,
                                    response.presence * transmission);
    return response;
}

// In cd/m², from the front, and from the back too if the material is double-sided.
LK_FUNCTION lk_vec3 lk_emission_at(const lk_data *data, uint32_t triangle, float u, float v) {
    LK_GLOBAL const lk_material *material = lk_material_of(data, triangle);
    lk_vec3 emission = material->emission;
    if (material->emission_texture.width) {
        LK_GLOBAL const lk_paint *paint = &data->paints[data->shadings[triangle].paint];
        lk_vec2 uv = lk_interpolate2(paint->emission_uvs, u, v);
        emission = lk_mul(emission, lk_read_texture(data, material->emission_texture, uv).color);
    }
    if (material->flags & (LK_MATERIAL_MASKED | LK_MATERIAL_BLENDED)) {
        emission = lk_scale(emission, lk_response_at(data, triangle, u, v).presence);
    }
    return emission;
}

typedef enum lk_blocking {
    LK_CLEAR,
    LK_SHEER,
    LK_SOLID,
} lk_blocking;

// For tracers, which need ask only about triangles after the world's opaque ones.
LK_FUNCTION lk_blocking lk_blocking_at(const lk_data *data, uint32_t triangle, float u, float v) {
    uint32_t flags = lk_material_of(data, triangle)->flags;
    if (!(flags & (LK_MATERIAL_MASKED | LK_MATERIAL_BLENDED))) {
        return flags & LK_MATERIAL_SHEER ? LK_SHEER : LK_SOLID;
    }
    if (!(flags & LK_MATERIAL_SHEER)) {
        // Foliage is common, and needs no colour to be read.
        float alpha = lk_base_color_at(data, triangle, u, v).alpha;
        return lk_is_hole(lk_material_of(data, triangle), alpha) ? LK_CLEAR : LK_SOLID;
    }
    lk_response response = lk_response_at(data, triangle, u, v);
    if (response.presence == 0.0f) {
        return LK_CLEAR;
    }
    return lk_largest(response.passed) > 1e-5f ? LK_SHEER : LK_SOLID;
}

#endif
