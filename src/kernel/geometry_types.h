// Triangles, materials and rays as host and kernels share them.
#ifndef LK_KERNEL_GEOMETRY_TYPES_H
#define LK_KERNEL_GEOMETRY_TYPES_H

#include "kernel/vector.h"

#define LK_NONE 0xffffffffu

// Counter-clockwise from the front.
typedef struct lk_triangle {
    lk_vec3 corners[3];
} lk_triangle;
LK_CHECK_SIZE(lk_triangle, 36);

// All that a ray needs to read the light at its hit, in half a cache line.
typedef struct lk_surface {
    lk_vec2 texels[3]; // the corners in the atlas, in texels: pixel (0, 0) spans 0 to 1
    uint32_t atlas;
    uint32_t material;
} lk_surface;
LK_CHECK_SIZE(lk_surface, 32);

// The corners of a triangle without a lightmap are all zero.
LK_FUNCTION bool lk_is_mapped(LK_GLOBAL const lk_surface *surface) {
    return surface->texels[0].x != 0.0f;
}

typedef struct lk_shading {
    uint32_t normals[3]; // lk_pack_direction
    uint32_t paint;      // LK_NONE if the material's factors say it all
    uint32_t twin;       // a triangle in the same place that faces the other way, or LK_NONE
} lk_shading;
LK_CHECK_SIZE(lk_shading, 20);

// Texture coordinates and vertex colours of a triangle, shared by the instances of its mesh.
typedef struct lk_paint {
    lk_vec2 base_uvs[3], emission_uvs[3];
    uint16_t colors[3][4];
} lk_paint;
LK_CHECK_SIZE(lk_paint, 72);

enum {
    LK_TEXTURE_CLAMP_U = 1,
    LK_TEXTURE_CLAMP_V = 2,
    LK_TEXTURE_MIRROR_U = 4,
    LK_TEXTURE_MIRROR_V = 8,
    LK_TEXTURE_NEAREST = 16,
};

typedef struct lk_texture {
    uint32_t first_pixel;
    uint32_t width, height; // 0: no texture
    uint32_t flags;
} lk_texture;

enum {
    LK_MATERIAL_DOUBLE_SIDED = 1,
    LK_MATERIAL_MASKED = 2,
    LK_MATERIAL_BLENDED = 4,
    LK_MATERIAL_SHEER = 8, // blended or transmissive: light may pass where there is no hole
    LK_MATERIAL_EMISSIVE = 16,
    LK_MATERIAL_BLACK = 32, // it reflects nothing, whatever its colour
    LK_MATERIAL_OWN_ALBEDO = 64,
    LK_MATERIAL_EVEN_ALPHA = 128, // textures and vertex colours do not change it
};

typedef struct lk_material {
    lk_vec3 base_color;
    float alpha;
    lk_vec3 emission;
    float alpha_cutoff;
    float transmission;
    uint32_t flags;
    lk_texture base_texture, emission_texture, transmission_texture;
    lk_vec3 albedo; // with its flag, what it reflects in place of its colour
} lk_material;
LK_CHECK_SIZE(lk_material, 100);

typedef struct lk_page {
    uint32_t width, height, first_pixel;
} lk_page;
LK_CHECK_SIZE(lk_page, 12);

// Meets what lies at origin + t × direction for start < t < end. The direction has any length.
typedef struct lk_ray {
    lk_vec3 origin;
    float start;
    lk_vec3 direction;
    float end;
} lk_ray;
LK_CHECK_SIZE(lk_ray, 32);

typedef struct lk_hit {
    uint32_t triangle; // LK_NONE: nothing was hit
    float t;
    float u, v;    // the weights of corners 1 and 2
    uint32_t back; // 1 if the ray met the triangle's back
} lk_hit;
LK_CHECK_SIZE(lk_hit, 20);

#endif
