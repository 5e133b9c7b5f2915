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

enum {
    LK_LIGHT_TREE_WIDTH = 8,
    LK_MOST_MAJOR_LAMPS = 64,
    LK_SIGHTS = 16, // the nodes of one tree that one region watches
};

// The sources of smooth light that are aimed at.
typedef enum lk_smooth_source {
    LK_SOURCE_EMITTERS,
    LK_SOURCE_MINOR_LAMPS,
    LK_SOURCE_HOT_TEXELS,
    LK_SOURCE_SKY_GLOW,
    LK_SMOOTH_SOURCES,
    LK_TREE_SOURCES = LK_SOURCE_SKY_GLOW, // those before it are picked from trees
} lk_smooth_source;

// Marks a child that is a lamp or triangle, not a node.
#define LK_LIGHT_LEAF 0x80000000u

typedef struct lk_light_vectors {
    float x[LK_LIGHT_TREE_WIDTH], y[LK_LIGHT_TREE_WIDTH], z[LK_LIGHT_TREE_WIDTH];
} lk_light_vectors;

// A node of a tree over lamps, emissive triangles or hot texels. An empty slot has no power. A
// *place* in a tree is node × LK_LIGHT_TREE_WIDTH + slot.
typedef struct lk_light_node {
    lk_light_vectors centres, half_sizes;
    lk_light_vectors facings;                 // mean front normals
    float least_facings[LK_LIGHT_TREE_WIDTH]; // for light that goes other ways
    float powers[LK_LIGHT_TREE_WIDTH];
    float inverse_ranges[LK_LIGHT_TREE_WIDTH];
    uint32_t children[LK_LIGHT_TREE_WIDTH];
    uint32_t place; // its own; LK_NONE for a root
} lk_light_node;
LK_CHECK_SIZE(lk_light_node, 13 * 4 * LK_LIGHT_TREE_WIDTH + 4);

// What a region has seen of the children of one node.
typedef struct lk_light_sight {
    float openness[LK_LIGHT_TREE_WIDTH];    // the factor on their importance
    uint32_t children[LK_LIGHT_TREE_WIDTH]; // their sights, or LK_NONE
    uint32_t tried[LK_LIGHT_TREE_WIDTH], seen[LK_LIGHT_TREE_WIDTH];
    uint32_t all_tried, all_seen;
    uint32_t node;
} lk_light_sight;
LK_CHECK_SIZE(lk_light_sight, 4 * 4 * LK_LIGHT_TREE_WIDTH + 12);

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

// A source that could light the inside of something, which would then be no hidden place.
typedef struct lk_beacon {
    lk_vec3 place;   // or the way to a sun
    uint32_t is_sun; // bool
    uint32_t is_in;  // bool: it stands among back faces
} lk_beacon;
LK_CHECK_SIZE(lk_beacon, 20);

// A triangle in the search for hidden charts.
typedef struct lk_suspect {
    uint32_t chart; // its place in `sightings`, or LK_NONE
    uint32_t instance;
} lk_suspect;
LK_CHECK_SIZE(lk_suspect, 8);

#endif
