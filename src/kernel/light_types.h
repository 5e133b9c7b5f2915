// Lights as host and kernels share them.
#ifndef LK_KERNEL_LIGHT_TYPES_H
#define LK_KERNEL_LIGHT_TYPES_H

#include "kernel/vector.h"

typedef struct lk_sun {
    lk_vec3 toward;
    float sine; // of half its width
    lk_vec3 lux;
} lk_sun;
LK_CHECK_SIZE(lk_sun, 28);

// A point or spot light. A point light has a cone_scale of 0 and a cone_offset of 1.
typedef struct lk_lamp {
    lk_vec3 position;
    float radius;
    lk_vec3 axis;
    float inverse_range;
    lk_vec3 candela;
    float cone_scale, cone_offset;
} lk_lamp;
LK_CHECK_SIZE(lk_lamp, 52);

// A node of a tree over lamps or over emissive triangles. Its first child follows it. A subtree of
// n leaves has 2n - 1 nodes.
typedef struct lk_light_node {
    lk_vec3 centre;
    float power;
    lk_vec3 half_size;
    float range;           // of the light that reaches furthest
    lk_vec3 facing;        // the mean front normal: shorter as the lights face more ways
    uint32_t second_child; // 0 in a leaf
    uint32_t light;        // a leaf's lamp or triangle
} lk_light_node;
LK_CHECK_SIZE(lk_light_node, 52);

// A pixel of the sky image that is too bright to leave to gather rays.
typedef struct lk_sky_spot {
    lk_vec3 lux; // of its whole table, in this pixel's colour
    uint32_t pixel;
} lk_sky_spot;
LK_CHECK_SIZE(lk_sky_spot, 16);

typedef struct lk_range {
    uint32_t first, count;
} lk_range;

typedef struct lk_lighting {
    uint32_t sun_count, lamp_count, emitter_count;
    uint32_t emitter_root; // in light_nodes; the lamps' root is 0
    uint32_t sky_side;     // of the octahedral map that holds the rest of the sky
    uint32_t panorama_width, panorama_height;
    lk_range sky_sun;  // spots around the brightest pixel: direct light, with sharp shadows
    lk_range sky_glow; // the other spots: smooth light
} lk_lighting;

#endif
