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

// Any light but a sun. All but spots have a cone_scale of 0 and a cone_offset of 1.
typedef struct lk_lamp {
    lk_vec3 position;
    float radius;
    lk_vec3 axis;
    float inverse_range;
    lk_vec3 candela; // cd/m² for an area
    float cone_scale, cone_offset;
    uint32_t form; // in lamp_forms; LK_NONE for a point or spot as glTF has them
} lk_lamp;
LK_CHECK_SIZE(lk_lamp, 56);

typedef enum lk_lamp_shape {
    LK_SHAPE_POINT,
    LK_SHAPE_RECTANGLE,
    LK_SHAPE_DISC,
    LK_SHAPE_PROFILE_C, // a point with an IES profile of this type
    LK_SHAPE_PROFILE_B,
    LK_SHAPE_PROFILE_A,
} lk_lamp_shape;

// What takes a lamp's light to 0 at its range. The last two replace a point's inverse square.
typedef enum lk_window {
    LK_WINDOW_GLTF,
    LK_WINDOW_SQUARED,
    LK_WINDOW_EXPONENT,
    LK_WINDOW_SMOOTHSTEP,
} lk_window;

// What the rarer kinds of lamp have beside that.
typedef struct lk_lamp_form {
    uint32_t shape;  // lk_lamp_shape
    uint32_t window; // lk_window
    float exponent;
    float fade_start; // over the range, and less than 1
    lk_vec3 x_axis, y_axis;
    lk_vec2 half_size;
    uint32_t profile; // where its numbers start in profile_numbers
    uint32_t vertical_count, horizontal_count;
} lk_lamp_form;
LK_CHECK_SIZE(lk_lamp_form, 60);

enum {
    LK_LIGHT_TREE_WIDTH = 8,
    LK_MOST_MAJOR_LAMPS = 64,
    LK_AMBIENT_TERMS = 9,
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
    uint32_t area_count;   // of the lamps
    uint32_t emitter_root; // in light_nodes; the lamps' root is 0
    uint32_t sky_side;     // of the octahedral map that holds the rest of the sky
    uint32_t panorama_width, panorama_height;
    lk_range sky_sun;  // spots around the brightest pixel: direct light, with sharp shadows
    lk_range sky_glow; // the other spots: smooth light
    // Above 0, the only light is the unshadowed sky, along rays that get this far. `sky` then has
    // its mean, and after that the other terms of lk_ambient_light.
    float sky_reach;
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
