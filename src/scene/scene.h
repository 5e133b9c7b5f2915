// A scene as the baker sees it: glTF's conventions, decoded into plain arrays.
#ifndef LK_SCENE_SCENE_H
#define LK_SCENE_SCENE_H

#include "base/memory.h"

static inline bool lk_is_black(const float color[3]) {
    return color[0] == 0 && color[1] == 0 && color[2] == 0;
}

typedef enum lk_scene_wrap {
    LK_SCENE_REPEAT,
    LK_SCENE_CLAMP,
    LK_SCENE_MIRROR,
} lk_scene_wrap;

typedef struct lk_scene_image {
    uint32_t width, height;
    uint8_t *pixels; // RGBA, top row first; colour is sRGB, alpha is linear
} lk_scene_image;

typedef struct lk_scene_texture {
    int32_t image; // -1: no texture
    lk_scene_wrap wrap_u, wrap_v;
    bool nearest; // the sampler's magnification filter
} lk_scene_texture;

typedef enum lk_scene_alpha {
    LK_SCENE_OPAQUE,
    LK_SCENE_MASK,
    LK_SCENE_BLEND,
} lk_scene_alpha;

typedef struct lk_scene_material {
    const char *name;
    float base_color[4];
    lk_scene_texture base_texture;
    float emission[3]; // cd/m², emissive strength included
    lk_scene_texture emission_texture;
    lk_scene_alpha alpha_mode;
    float alpha_cutoff;
    float transmission; // the share that passes straight on, tinted by the base colour
    bool has_transmission_texture;
    lk_scene_texture transmission_texture; // its alpha scales that; it is read at `base_uvs`
    bool double_sided;
    // For light alone, these replace factor, texture and vertex colour. Pictures do not show them.
    bool has_albedo, has_opacity;
    float albedo[3], opacity;
} lk_scene_material;

enum {
    LK_NAMED_UV_SET = LK_MAX_UV_SETS, // the attribute LightMapUV, after the TEXCOORD sets
    LK_MAX_LODS = 8,
};

// An indexed triangle list. Indices are in range and numbers are finite; triangles may have no
// area, and normals may have any length, zero included.
typedef struct lk_scene_primitive {
    uint32_t source;   // its number in the glTF mesh, which may also hold points and lines
    uint32_t material; // always valid: glTF's default material is added when needed
    uint32_t vertex_count, triangle_count;
    uint32_t first_triangle; // a mesh numbers its triangles through all its primitives
    uint32_t *indices;       // 3 per triangle, counter-clockwise from the front
    float *positions;        // 3 per vertex
    float *normals;          // 3 per vertex, or NULL for flat shading
    float *base_uvs;         // 2 per vertex, ready for the base texture, or NULL if it has none
    float *emission_uvs;     // likewise for the emission texture
    float *colors;           // 4 per vertex, linear, or NULL
    float
        *uv_sets[LK_NAMED_UV_SET + 1]; // 2 per vertex, in those that an instance has as its source
    bool is_clear;                     // its material lets nearly all light through
} lk_scene_primitive;

// Mesh numbers are those of the glTF file. A mesh that no instance uses may be left empty.
typedef struct lk_scene_mesh {
    const char *name;
    uint32_t primitive_count, triangle_count;
    lk_scene_primitive *primitives;
    uint32_t
        texture_uv_sets; // a bit for each TEXCOORD set that any of its materials' textures reads
} lk_scene_mesh;

// One static use of a mesh. Skinned, morphed, animated and ignored nodes have none.
typedef struct lk_scene_instance {
    const char *name;
    uint32_t mesh;
    uint32_t node;       // in the glTF file
    uint32_t number;     // within the node's EXT_mesh_gpu_instancing, else 0
    double matrix[3][4]; // rows; mesh to world
    // With all that it inherits. It is not ignored. A `uv_source` is a set that the whole mesh has,
    // and 0 if there is none to use.
    lk_node_settings settings;
    uint8_t lod;         // the level of detail from which on it is there
    uint8_t replaced_at; // the level at which another takes its place; 0: none does
} lk_scene_instance;

static inline bool lk_is_present_at(const lk_scene_instance *instance, uint32_t lod) {
    return instance->lod <= lod && (instance->replaced_at == 0 || lod < instance->replaced_at);
}

static inline bool lk_is_lightmapped(const lk_scene_instance *instance,
                                     const lk_scene_primitive *primitive) {
    lk_role role = instance->settings.role;
    return role == LK_ROLE_LIGHTMAP || (role == LK_ROLE_AUTO && !primitive->is_clear);
}

static inline bool lk_has_lightmap(const lk_scene_instance *instance, const lk_scene_mesh *mesh) {
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        if (mesh->primitives[i].triangle_count > 0 &&
            lk_is_lightmapped(instance, &mesh->primitives[i])) {
            return true;
        }
    }
    return false;
}

typedef enum lk_scene_light_kind {
    LK_SCENE_SUN,
    LK_SCENE_POINT,
    LK_SCENE_SPOT,
    LK_SCENE_RECTANGLE,
    LK_SCENE_DISC,
} lk_scene_light_kind;

// The ways in which an IES file's two angles give a direction, numbered as it does.
typedef enum lk_photometry {
    LK_PHOTOMETRY_C = 1,
    LK_PHOTOMETRY_B,
    LK_PHOTOMETRY_A,
} lk_photometry;

// A lamp's measured intensities, with its symmetries unfolded.
typedef struct lk_light_profile {
    lk_photometry photometry;
    uint32_t vertical_count, horizontal_count; // 2 or more
    // The vertical angles, rising, in radians; the horizontal ones; and for each of those the share
    // of the peak at every vertical angle.
    float *numbers;
    double peak;        // candela
    double solid_angle; // its lumens over its peak
} lk_light_profile;

static inline size_t lk_profile_size(const lk_light_profile *profile) {
    return profile->vertical_count +
           (profile->vertical_count + (size_t)1) * profile->horizontal_count;
}

typedef struct lk_scene_light {
    const char *name;      // the light's, or ""
    const char *node_name; // its node's, or ""
    double position[3];
    lk_scene_light_kind kind;
    float direction[3];           // unit, the way the light travels
    float intensity[3];           // colour × lux for a sun, cd/m² for an area, else candela
    float range;                  // metres; 0: unlimited
    float inner_cone, outer_cone; // radians from the axis
    float radius;                 // metres
    float angle;                  // a sun's full width, in degrees
    float width, height;          // metres, of a rectangle or of the square around a disc
    float x_axis[3], y_axis[3];   // unit, square to `direction`; for an area or a profile
    uint32_t profile;             // its place in the scene's, plus 1; 0: none
    lk_falloff falloff;
    float exponent, fade_start;
} lk_scene_light;

static inline bool lk_is_area_light(const lk_scene_light *light) {
    return light->kind == LK_SCENE_RECTANGLE || light->kind == LK_SCENE_DISC;
}

// Whether its falloff stands in place of the inverse square.
static inline bool lk_ignores_inverse_square(const lk_scene_light *light) {
    return light->falloff >= LK_FALLOFF_EXPONENT && !lk_is_area_light(light) &&
           light->kind != LK_SCENE_SUN;
}

// A linear RGB image, top row first.
typedef struct lk_hdr_image {
    uint32_t width, height;
    float *pixels;
} lk_hdr_image;

// Luminance in cd/m² is `color`, times the equirectangular image where there is one.
typedef struct lk_scene_sky {
    float color[3];
    lk_hdr_image image; // no pixels: a uniform sky. Values are finite and not negative.
    bool is_stand_in;   // for a scene without any light
} lk_scene_sky;

typedef struct lk_scene_camera {
    double position[3];
    float forward[3], up[3];
    float vertical_fov; // radians
} lk_scene_camera;

typedef struct lk_scene_data {
    lk_arena arena;
    uint32_t image_count, material_count, mesh_count, instance_count, light_count, camera_count;
    lk_scene_image *images; // those that no base or emission texture uses stay empty
    lk_scene_material *materials;
    lk_scene_mesh *meshes;
    lk_scene_instance *instances;
    lk_scene_light *lights;
    lk_scene_camera *cameras; // perspective ones only
    lk_scene_sky sky;
    uint32_t ignored_count;
    uint32_t *ignored_nodes; // those with a static mesh that their settings leave out
    uint32_t profile_count;
    lk_light_profile *profiles;
    // Metres. Above 0, the sky is unshadowed, times the ambient occlusion within this distance.
    float sky_reach;
    const char *record; // the settings that the document held, as JSON; or NULL
} lk_scene_data;

static inline uint32_t lk_lod_count(const lk_scene_data *scene) {
    uint32_t count = 1;
    for (uint32_t i = 0; i < scene->instance_count; i++) {
        count = scene->instances[i].lod < count ? count : scene->instances[i].lod + 1u;
    }
    return count;
}

#endif
