// What callers fill in to build a scene from arrays. Every array and name is copied.
// Units are glTF's: metres, +Y up, right-handed, linear Rec. 709, UV origin top left.
#ifndef LK_IMPORT_DESCS_H
#define LK_IMPORT_DESCS_H

#include "luxkiln.h"

// A zeroed id stands for none. Otherwise `number` is the index in the glTF model, plus 1.
typedef struct lk_texture_id {
    uint32_t number;
} lk_texture_id;

typedef struct lk_material_id {
    uint32_t number;
} lk_material_id;

typedef struct lk_mesh_id {
    uint32_t number;
} lk_mesh_id;

typedef struct lk_node_id {
    uint32_t number;
} lk_node_id;

typedef struct lk_texture_desc {
    const char *name;       // UTF-8, optional, as are all names
    uint32_t width, height; // 1 to 16,384
    const uint8_t *pixels;  // RGBA, top row first; colour is sRGB, alpha is linear
    bool clamp;             // default: repeat
    bool nearest;           // default: bilinear
} lk_texture_desc;

typedef enum lk_alpha_mode {
    LK_ALPHA_MODE_OPAQUE = 0,
    LK_ALPHA_MODE_MASK,  // a hole where alpha is below the cut-off
    LK_ALPHA_MODE_BLEND, // passes 1 − alpha of the light
} lk_alpha_mode;

typedef struct lk_material_desc {
    const char *name;
    float base_color[3]; // 0 to 1; multiplies the texture, so give a textured material 1, 1, 1
    lk_texture_id base_texture;
    float emission[3]; // cd/m², 0 or more; multiplies the texture
    lk_texture_id emission_texture;
    lk_alpha_mode alpha_mode;
    float transparency; // 1 − alpha, 0 to 1
    float alpha_cutoff; // for LK_ALPHA_MODE_MASK; default 0.5
    float transmission; // 0 to 1: the share that passes straight on, tinted by the base colour
    bool double_sided;
} lk_material_desc;

// Triangles of one material, counter-clockwise from the front.
typedef struct lk_primitive_desc {
    uint32_t vertex_count;
    const float *positions;  // 3 per vertex
    const float *normals;    // 3 per vertex, of any length but 0; default: flat shading
    const float *uvs;        // 2 per vertex; needed if the material has a texture
    const float *colors;     // 4 per vertex, 0 to 1; optional
    uint32_t index_count;    // 3 per triangle
    const uint32_t *indices; // default: the vertices, three at a time
    lk_material_id material; // default: white
} lk_primitive_desc;

typedef struct lk_mesh_desc {
    const char *name;
    uint32_t primitive_count; // 1 or more
    const lk_primitive_desc *primitives;
} lk_mesh_desc;

// One use of a mesh.
typedef struct lk_node_desc {
    const char *name;
    lk_mesh_id mesh;
    // Mesh to world, column by column as in glTF, so the translation is in elements 12 to 14.
    // It may mirror, scale and shear, but not flatten. Default: the identity.
    double matrix[16];
} lk_node_desc;

typedef enum lk_light_type {
    LK_LIGHT_TYPE_POINT = 0,
    LK_LIGHT_TYPE_SPOT,
    LK_LIGHT_TYPE_SUN,
} lk_light_type;

typedef struct lk_light_desc {
    const char *name;
    lk_light_type type;
    double position[3];
    float direction[3]; // the way the light travels, of any length; default: down
    float color[3];     // 0 to 1; default: white
    float intensity;    // lux for a sun, candela otherwise; 0 or more
    float range;        // metres, not for a sun; default: unlimited
    float inner_cone;   // radians from a spot's axis, less than `outer_cone`
    float outer_cone;   // up to π/2; default π/4
    float radius;       // metres, not for a sun; gives soft shadows
    float angle;        // a sun's full width in degrees, up to 180; gives soft shadows
} lk_light_desc;

// A viewpoint for pictures of the bake.
typedef struct lk_camera_desc {
    const char *name;
    double position[3];
    double target[3];   // what it looks at, with +Y up
    float vertical_fov; // radians, less than π; default π/3
} lk_camera_desc;

#endif
