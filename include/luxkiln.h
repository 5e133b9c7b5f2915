// Luxkiln: a lightmap baker that belongs to no engine. This header is the whole public API.
//
// Make a scene from a file or from arrays, bake it, then read the result or save it as a folder.
//
// - Conventions are glTF's: metres, +Y up, right-handed, linear Rec. 709, UV origin at the top
//   left. Suns are in lux, point and spot lights in candela, emission and sky in cd/m².
// - In a desc struct, zero means the default. A call copies what it needs of its arguments.
// - A call that fails returns false, NULL or a zero id, and fills `error` unless that is NULL.
//   The library never prints or exits.
// - There is no global state. Calls that take a const handle may run on it at the same time.
#ifndef LUXKILN_H
#define LUXKILN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LK_VERSION "0.1.0"

typedef enum lk_status {
    LK_OK = 0,
    LK_ERROR_ARGUMENT, // the call or a setting is wrong
    LK_ERROR_INPUT,    // a file or array is missing, malformed or past a limit
    LK_ERROR_OUTPUT,   // a file could not be written
    LK_ERROR_MEMORY,   // of the host or the device
    LK_ERROR_DEVICE,   // no such device, or it failed or was lost
    LK_CANCELLED,
} lk_status;

// Filled by a call that fails. The message is one line that names the culprit and the cause.
typedef struct lk_error {
    lk_status status;
    char message[512];
} lk_error;

// Called on the thread that started the work. `done` rises from 0 to 1 over the whole call.
// Return false to cancel. It is 1 only in the last call, when it is too late for that.
typedef bool (*lk_progress_fn)(void *user, const char *stage, double done);

// Scenes ------------------------------------------------------------------------------------------

typedef struct lk_scene lk_scene;

// An empty scene under a black sky, for the lk_scene_add calls to fill.
lk_scene *lk_scene_create(lk_error *error);

// Reads a model: glTF, FBX, OBJ or another format that Assimp knows. Meshes and images are decoded,
// and faults in them found, by the bake.
lk_scene *lk_scene_load(const char *path, lk_error *error);

// NULL is allowed. Bakes of the scene stay valid.
void lk_scene_free(lk_scene *scene);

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
    const float
        *lightmap_uvs; // 2 per vertex, stored as TEXCOORD_1; default: none, so it is unwrapped
} lk_primitive_desc;

typedef struct lk_mesh_desc {
    const char *name;
    uint32_t primitive_count; // 1 or more
    const lk_primitive_desc *primitives;
} lk_mesh_desc;

// Where lightmap UVs come from.
typedef enum lk_uv_mode {
    LK_UV_MODE_AUTO = 0, // keep a valid authored lightmap set, and otherwise unwrap
    LK_UV_MODE_UNWRAP,   // from the geometry
    LK_UV_MODE_REPACK,   // the charts of an authored set, at one density and in new places
    LK_UV_MODE_KEEP,     // an authored set exactly as it is
} lk_uv_mode;

// Names TEXCOORD_`number` in a field where 0 means the default.
#define LK_UV_SET(number) ((number) + 1)
#define LK_MAX_UV_SETS 8

typedef enum lk_role {
    LK_ROLE_AUTO = 0,      // a lightmap, but probes for clear surfaces
    LK_ROLE_LIGHTMAP,      // for clear surfaces too
    LK_ROLE_PROBES,        // no texels; it still blocks and bounces light
    LK_ROLE_VERTEX_COLORS, // likewise
    LK_ROLE_SHADOW_ONLY,   // it blocks light, reflects none and is not drawn
    LK_ROLE_IGNORED,       // as if it were not there
} lk_role;

typedef struct lk_node_settings {
    lk_role role;
    bool no_shadow;      // light passes through it, so it bounces none either
    lk_uv_mode uv_mode;  // default: the bake's
    uint32_t uv_source;  // LK_UV_SET of the authored set; default: the bake's
    float density;       // multiplies the texels for each metre, 0.01 to 100; default 1
    uint32_t resolution; // a square of this many texels a side, 8 to 16384, in place of a density
} lk_node_settings;

// One use of a mesh. Names that end in _LOD0, _LOD1 and so on make levels of detail.
typedef struct lk_node_desc {
    const char *name;
    lk_mesh_id mesh;
    // Mesh to world, column by column as in glTF, so the translation is in elements 12 to 14.
    // It may mirror, scale and shear, but not flatten. Default: the identity.
    double matrix[16];
    lk_node_settings settings;
} lk_node_desc;

typedef enum lk_light_type {
    LK_LIGHT_TYPE_POINT = 0,
    LK_LIGHT_TYPE_SPOT,
    LK_LIGHT_TYPE_SUN,
    LK_LIGHT_TYPE_RECTANGLE, // flat and evenly bright, on the side that `direction` points to
    LK_LIGHT_TYPE_DISC,      // likewise
} lk_light_type;

// How a lamp fades with the distance d. The last two need a range, and have no 1 / d².
typedef enum lk_falloff {
    LK_FALLOFF_AUTO = 0,   // the settings', or else glTF's
    LK_FALLOFF_GLTF,       // (1 − (d / range)⁴) / d²
    LK_FALLOFF_SQUARED,    // (1 − (d / range)⁴)² / d²
    LK_FALLOFF_EXPONENT,   // (1 − (d / range)²)^exponent
    LK_FALLOFF_SMOOTHSTEP, // from 1 at `fade_start` to 0 at the range
} lk_falloff;

typedef struct lk_light_desc {
    const char *name;
    lk_light_type type;
    double position[3];
    float direction[3];  // the way the light travels, of any length; default: down
    float color[3];      // 0 to 1; default: white
    float intensity;     // lux for a sun, cd/m² for a rectangle or disc, else candela; 0 or more
    float range;         // metres, not for a sun; default: unlimited
    float inner_cone;    // radians from a spot's axis, less than `outer_cone`
    float outer_cone;    // up to π/2; default π/4
    float radius;        // metres, of a point, spot or disc; gives soft shadows
    float angle;         // a sun's full width in degrees, up to 180; gives soft shadows
    float width, height; // metres, of a rectangle
    // Along a rectangle's width, or towards a profile's horizontal angle 0. Default: level.
    float x_axis[3];
    // An IES file, for a point light. `intensity` is then its peak; default: the file's own.
    const char *ies_path;
    lk_falloff falloff;
    float exponent;   // 0.01 to 100; default 8
    float fade_start; // metres
} lk_light_desc;

// A viewpoint for pictures of the bake.
typedef struct lk_camera_desc {
    const char *name;
    double position[3];
    double target[3];   // what it looks at, with +Y up
    float vertical_fov; // radians, less than π; default π/3
} lk_camera_desc;

// Whose conventions numbers follow.
typedef enum lk_engine {
    LK_ENGINE_GLTF = 0, // metres, Y up, right-handed
    LK_ENGINE_UNITY,    // metres, Y up, left-handed
    LK_ENGINE_UNREAL,   // centimetres, Z up, left-handed
    LK_ENGINE_GODOT,    // metres, Y up, right-handed
    LK_ENGINE_BLENDER,  // metres, Z up, right-handed
} lk_engine;

typedef enum lk_axis_system {
    LK_AXES_AUTO = 0,
    LK_AXES_Y_UP,
    LK_AXES_Z_UP,
    LK_AXES_Y_UP_LEFT_HANDED,
    LK_AXES_Z_UP_LEFT_HANDED,
} lk_axis_system;

// How to read lengths and directions. A file that states its units and axes, as glTF and FBX do,
// is read by them; for any other, the engine's stand in. `scale` and `axes` correct the former,
// and replace the latter.
typedef struct lk_space {
    lk_engine engine;
    float scale; // 0.01 for what is in centimetres; 1e-9 to 1e9
    lk_axis_system axes;
} lk_space;

// One use of a model file. Uses of the same file share its meshes, materials and textures.
typedef struct lk_model_desc {
    const char *path;
    const char *id;    // any text; the name of the node that holds the model. Default: the file's
    double matrix[16]; // as in lk_node_desc; applied once the model is in metres with +Y up
    lk_space space;
    // A folder that may hold the model's buffers, beside its own. Default: none.
    const char *allowed_folder;
    lk_node_settings settings;
} lk_model_desc;

// Ground from a grid of heights. Rows run along +X, and follow each other along +Z.
typedef struct lk_terrain_desc {
    const char *id; // as in lk_model_desc
    // A 16-bit PNG or RAW file. One named NAME_x0_y0 brings the other tiles of that name with it.
    const char *height_map;
    const char *color_map; // over the whole terrain, or tiled likewise; optional
    float color[3];        // 0 to 1; multiplies the colour map. Default: grey, or white with a map
    float spacing;         // metres from one sample to the next. Default: 1
    float height;          // metres from the least value that the file can hold to the greatest
    double position[3];    // of the first sample, at the least value
    uint32_t raw_width;    // samples in a row of a RAW file. Default: it is square
    uint32_t step;         // only every so many samples become vertices. Default: 1
    bool big_endian;       // for a RAW file
    bool flip_rows;        // the first row is the one at the greatest Z
    lk_node_settings settings;
} lk_terrain_desc;

// These add to an empty or a loaded scene. A refused call leaves the scene as it was.
lk_texture_id lk_scene_add_texture(lk_scene *scene, const lk_texture_desc *desc, lk_error *error);
lk_material_id lk_scene_add_material(lk_scene *scene, const lk_material_desc *desc,
                                     lk_error *error);
lk_mesh_id lk_scene_add_mesh(lk_scene *scene, const lk_mesh_desc *desc, lk_error *error);
lk_node_id lk_scene_add_node(lk_scene *scene, const lk_node_desc *desc, lk_error *error);
lk_node_id lk_scene_add_model(lk_scene *scene, const lk_model_desc *desc, lk_error *error);
lk_node_id lk_scene_add_terrain(lk_scene *scene, const lk_terrain_desc *desc, lk_error *error);
bool lk_scene_add_light(lk_scene *scene, const lk_light_desc *desc, lk_error *error);
bool lk_scene_add_camera(lk_scene *scene, const lk_camera_desc *desc, lk_error *error);

// The sky's luminance is `color`, times a panorama if there is one. A panorama is equirectangular:
// u = 0.5 + atan2(z, x) / 2π, with +Y in the top row.
typedef struct lk_sky_desc {
    float color[3]; // cd/m², 0 or more. Default: black, or white with a panorama
    float rotation; // degrees about +Y, counter-clockwise from above
    // An image file that holds a panorama, a cross, a strip or a cube map; or six faces, as their
    // folder or as a path with * where their names differ.
    const char *path;
    const float *pixels; // or else a panorama in memory: RGB, top row first, finite and 0 or more
    uint32_t width, height; // of `pixels`, 1 or more
} lk_sky_desc;

// Replaces the sky. A scene with no light, sky or emission at all is baked under a white sky of
// 1 cd/m², with a warning.
bool lk_scene_set_sky(lk_scene *scene, const lk_sky_desc *desc, lk_error *error);

// Writes the scene as one self-contained .glb file. glTF has no place for the sky.
bool lk_scene_save(const lk_scene *scene, const char *path, lk_error *error);

// Whether the scene was read from this file, among others.
bool lk_scene_has_input(const lk_scene *scene, const char *path);

// Baking ------------------------------------------------------------------------------------------

typedef struct lk_bake lk_bake;

typedef enum lk_quality {
    LK_QUALITY_STANDARD = 0,
    LK_QUALITY_DRAFT,
    LK_QUALITY_HIGH,
} lk_quality;

#define LK_MAX_SAMPLES 65536

typedef struct lk_bake_desc {
    lk_quality quality;
    // Either of these replaces the quality. With both, the bake ends at whichever comes first.
    uint32_t samples; // gather rays for the mean texel, 1 to LK_MAX_SAMPLES
    float time;       // seconds for loading the scene, baking, and saving to `folder`, 0.1 to 1e6
    // "auto", "cpu", "gpu" or an id from lk_list_devices. Default: "auto", which takes a real GPU
    // if there is one, and else the CPU.
    const char *device;
    float texel_size;        // metres, 1e-6 to 1e6. Default: chosen from the scene
    uint32_t max_atlas_size; // texels along a side, 32 to 16384. Default: 4096
    uint32_t threads;        // 1 to 1024. Default: every core. The result does not depend on it
    bool reference;          // plain path tracing: slow and noisy, for checking the solver
    // The most texels that are solved at a time, 1e4 to 1e7. Fewer need less memory and more time.
    // Default: 5 million. Fewer are taken if memory runs out.
    uint32_t part_texels;
    // Saves the bake here as lk_bake_save does. This is quicker, and a folder that cannot be used
    // is refused before any baking. Default: nothing is written.
    const char *folder;
    lk_progress_fn progress; // the stages are those of lk_report
    void *progress_user;

    lk_uv_mode uv_mode;
    // LK_UV_SET of the authored set. Default: an attribute named LightMapUV, or else a TEXCOORD_1
    // that no texture uses.
    uint32_t uv_source;
    // LK_UV_SET that the saved model has its lightmap UVs in. Default: a kept set stays where it
    // is, and others go into the first free set after 0.
    uint32_t uv_set;
    uint32_t gutter;        // texels around each chart, 1 to 8. Default: 2
    bool power_of_two;      // for the sides of atlases
    bool block_align;       // no block of 4 × 4 texels holds parts of two charts or their gutters
    bool uv_per_mesh;       // each mesh's UVs fill their own unit square, even if it is used once
    bool keep_hidden_faces; // give texels to faces that lie inside or against other geometry
    bool adaptive_density;  // shrink the charts that a quick first bake finds evenly lit
    // The most texels of all atlases together, 256 to 1e9. The texel size is the finest that fits,
    // but no finer than `texel_size`. Default: no limit.
    uint32_t texel_budget;
    float group_size; // metres; each square of ground this wide gets its own atlases. Default: none
} lk_bake_desc;

// `desc` may be NULL for all the defaults. After a failure or a cancellation, an earlier bake in
// the folder is as it was.
lk_bake *lk_bake_scene(const lk_scene *scene, const lk_bake_desc *desc, lk_error *error);

// Writes bake.json, the model with its lightmap UVs, the atlases and preview.png. An earlier bake
// in the folder stays whole until the new one is, and other files are left alone. Fails for a bake
// from lk_bake_open, and once something has been added to the bake's scene.
bool lk_bake_save(const lk_bake *bake, const char *folder, lk_error *error);

// Lays the scene out as lk_bake_scene would, without light: the result's atlases have no pixels,
// and it can be neither saved as a folder nor sampled. `desc->folder` is not used.
lk_bake *lk_unwrap_scene(const lk_scene *scene, const lk_bake_desc *desc, lk_error *error);

// Writes the model with its lightmap UVs as NAME.glb, and its atlas sizes and placements beside it
// as NAME.layout.json. The scene's own file is never replaced.
bool lk_bake_save_model(const lk_bake *bake, const char *path, lk_error *error);

// Reads a bake folder. Node and triangle numbers are then those of the folder's model.
lk_bake *lk_bake_open(const char *folder, lk_error *error);

// NULL is allowed.
void lk_bake_free(lk_bake *bake);

// Results -----------------------------------------------------------------------------------------
// Pointers in these stay valid until lk_bake_free.

typedef struct lk_atlas_info {
    uint32_t width, height;
    // RGB irradiance / π, top row first: times a surface's albedo it is luminance in cd/m².
    const float *pixels;
    uint32_t lod; // the level of detail of all that lies in it
} lk_atlas_info;

uint32_t lk_bake_atlas_count(const lk_bake *bake);

// All zero if there is no such atlas.
lk_atlas_info lk_bake_atlas(const lk_bake *bake, uint32_t index);

// Where one instance of a mesh lies in an atlas: atlas UV = `uvs` × `uv_scale` + `uv_offset`.
// A mesh that is too large for one atlas has several placements, each with some of its triangles.
// Hidden faces, and clear ones among others, have all three corners at one point of another face.
typedef struct lk_placement_info {
    const char *name;  // the node's, or ""
    uint32_t node;     // the glTF node; that is its lk_node_id's number less 1
    uint32_t instance; // within the node's EXT_mesh_gpu_instancing, else 0
    uint32_t mesh;     // the glTF mesh; that is its lk_mesh_id's number less 1
    uint32_t atlas;
    float uv_scale[2], uv_offset[2];
    uint32_t triangle_count;
    const uint32_t *triangles; // their numbers, rising, counted through all the mesh's primitives
    const float *uvs;          // 6 for each of those triangles, in the order of its corners
} lk_placement_info;

uint32_t lk_bake_placement_count(const lk_bake *bake);

// All zero if there is no such placement.
lk_placement_info lk_bake_placement(const lk_bake *bake, uint32_t index);

typedef struct lk_stage_info {
    // In order: "import", "unwrap", "device", "prepare", "texels", "solve", "filter", and with a
    // folder "preview" and "save". Adaptive density adds "adapt" after "device".
    const char *name;
    double seconds; // wall time; "import" includes loading the scene and its sky
} lk_stage_info;

// A bake from lk_bake_open knows only its triangles, atlas texels, fill and warnings; the rest is
// zero. So are all figures of light after lk_unwrap_scene, and the device unless it adapts density.
typedef struct lk_report {
    const char *device;      // its id, such as "cpu" or "opencl:0"
    const char *device_name; // for people
    float texel_size;        // metres
    bool texel_size_chosen;  // by Luxkiln, as none was given
    uint64_t triangles;      // of all instances
    uint64_t atlas_texels;   // width × height of all atlases
    uint64_t covered_texels; // those that a triangle overlaps
    uint64_t buried_texels;  // covered, but inside other geometry, so filled from neighbours
    double fill;             // the share of the atlases' area that triangles cover, 0 to 1
    double samples;          // the gather rays that the mean texel had
    uint32_t parts;          // that the texels were solved in
    // The longest launch of an OpenCL kernel; 0 on the CPU.
    double longest_launch_seconds;
    uint32_t stage_count, warning_count;
    const lk_stage_info *stages;
    const char *const *warnings;    // one line each
    uint64_t charts, hidden_charts; // of all instances; hidden ones take no texels
    uint32_t unwrapped_meshes, repacked_meshes, kept_meshes;
} lk_report;

// NULL for a NULL bake.
const lk_report *lk_bake_report(const lk_bake *bake);

// Checking UVs ------------------------------------------------------------------------------------

typedef enum lk_uv_fault {
    LK_UV_MISSING = 1,
    LK_UV_OUT_OF_RANGE = 2, // of 0 to 1
    LK_UV_OVERLAPPING = 4,
    LK_UV_STRETCHED = 8,
    LK_UV_THIN_GUTTERS = 16,
} lk_uv_fault;

// The authored lightmap set of one mesh, judged at the size of its smallest instance.
typedef struct lk_uv_finding {
    const char *name; // the mesh's, or ""
    uint32_t mesh;    // in the glTF model
    uint32_t faults;  // lk_uv_fault bits; 0: the set is sound
    const char *set;  // its attribute's name; this and the rest are zero if it is missing
    const char *text; // the faults in words, on one line; also set if it is missing
    uint32_t charts;
    uint32_t width, height; // texels across the unit square, at the texel size
    double overlapping;     // the share of the surface, in triangles that overlap another
    double stretched;       // likewise, where texels are over 3 times too long or too short
    double gap; // texels between the nearest two charts, or 3 if that is more; 2 is enough
} lk_uv_finding;

typedef struct lk_uv_check {
    float texel_size; // metres
    uint32_t finding_count, warning_count;
    const lk_uv_finding *findings; // one for each mesh that is to be lightmapped
    const char *const *warnings;
} lk_uv_check;

// Of `desc`, which may be NULL, this heeds the texel size, atlas size, UV source and threads.
lk_uv_check *lk_check_uvs(const lk_scene *scene, const lk_bake_desc *desc, lk_error *error);

// NULL is allowed.
void lk_uv_check_free(lk_uv_check *check);

// Inspecting --------------------------------------------------------------------------------------
// Each of these calls flattens the whole scene first, so ask for many points at once.

typedef struct lk_sample_point {
    double position[3]; // metres
    double normal[3];   // the side to read; of any length but 0
} lk_sample_point;

typedef struct lk_sample_result {
    bool found;   // false: no lightmapped triangle near the point faces that way
    float lux[3]; // irradiance, filtered bilinearly as an engine would
} lk_sample_result;

// A light meter: reads the lightmap on the triangle nearest to each point, in the finest
// level of detail.
bool lk_bake_sample(const lk_bake *bake, const lk_sample_point *points, size_t count,
                    lk_sample_result *results, lk_error *error);

typedef enum lk_view {
    LK_VIEW_LIT = 0, // base colour × lightmap + emission, as an engine would shade
    LK_VIEW_DENSITY, // a square for each texel: green at the texel size, red if finer, blue if
                     // coarser
    LK_VIEW_CHARTS,  // a colour for each chart
} lk_view;

typedef struct lk_render_desc {
    // Pixels, up to 16384. Default: 960 × 540; if only one is given, the other keeps that shape.
    uint32_t width, height;
    // Metres; the picture's top is towards +Y. Default, with both all zero: the scene's first
    // camera, or else a viewpoint chosen from the scene.
    double eye[3], target[3];
    float vertical_fov;  // radians, less than π. Default: the viewpoint's own, or π/3
    bool fixed_exposure; // Default: the picture chooses its own
    float exposure;      // if fixed, luminance is multiplied by 2 to this power, -64 to 64
    bool light_only;     // every surface is white
    const char *device;  // as in lk_bake_desc, but the default is "cpu"
    uint32_t threads;    // as in lk_bake_desc
    lk_progress_fn progress;
    void *progress_user;
    lk_view view;
    uint32_t lod; // the level of detail; an object without it shows its coarsest
} lk_render_desc;

typedef struct lk_picture {
    uint32_t width, height;
    const uint8_t *pixels; // sRGB RGBA, top row first
    // What was used, to take the same picture of another bake.
    double eye[3], target[3];
    float vertical_fov, exposure;
} lk_picture;

// `desc` may be NULL. Surfaces without a lightmap get the bake's mean light, or grey in other
// views.
lk_picture *lk_bake_render(const lk_bake *bake, const lk_render_desc *desc, lk_error *error);

// An atlas at a pixel for each texel, with each chart in the colour that LK_VIEW_CHARTS gives it.
lk_picture *lk_bake_draw_atlas(const lk_bake *bake, uint32_t index, lk_error *error);

// Writes a picture as a PNG file. Saved as a folder's preview.png, it lasts until the next bake.
bool lk_picture_save(const lk_picture *picture, const char *path, lk_error *error);

// For a picture from either call. NULL is allowed.
void lk_picture_free(lk_picture *picture);

// Devices -----------------------------------------------------------------------------------------

typedef struct lk_device_info {
    char id[24];    // "cpu" or "opencl:N"
    char name[128]; // for people
    bool is_gpu;
    uint64_t memory; // bytes; 0 if unknown
} lk_device_info;

// Fills up to `capacity` entries, the CPU first, and returns how many devices there are.
size_t lk_list_devices(lk_device_info *devices, size_t capacity);

// Settings ----------------------------------------------------------------------------------------
// The settings files and flags of the command line, for programs that want them too. Each load or
// set overrides what came before it, key by key, and one that fails changes nothing.

typedef struct lk_settings lk_settings;

lk_settings *lk_settings_create(lk_error *error);

// NULL is allowed.
void lk_settings_free(lk_settings *settings);

// Reads a JSON settings file. Paths in it are relative to the file.
bool lk_settings_load(lk_settings *settings, const char *path, lk_error *error);

// Reads NAME.luxkiln.json from beside the scene NAME.glb or NAME.gltf, if there is one.
bool lk_settings_load_beside(lk_settings *settings, const char *scene_path, lk_error *error);

// Sets one by its key, from text as it is typed after a flag: "sky.color" and "0.5,0.7,1".
bool lk_settings_set(lk_settings *settings, const char *key, const char *text, lk_error *error);

// Assimp can crash or run on for ever on a damaged file. So that a program can guard against that,
// lk_settings_load_scene calls `watch` with a path before Assimp reads it, and with NULL after.
typedef void (*lk_watch_fn)(void *user, const char *path);
void lk_settings_watch(lk_settings *settings, lk_watch_fn watch, void *user);

// Loads the model files, of which there may be none, and the models and terrains that the settings
// list, as one scene.
lk_scene *lk_settings_load_scene(const lk_settings *settings, const char *const *paths,
                                 size_t count, lk_error *error);

// Gives the scene the sky and the settings of lights, materials and nodes, and `desc` the rest.
// What the settings do not mention stays as it is, but any setting of the sky's light replaces the
// whole sky, and each of "lights", "new_lights", "materials" and "nodes" replaces the earlier one.
// The scene keeps those when it is saved. Keep `settings` while `desc` is in use.
bool lk_settings_apply(const lk_settings *settings, lk_scene *scene, lk_bake_desc *desc,
                       lk_error *error);

typedef struct lk_setting_info {
    const char *key; // in a file, with dots between nested objects: "sky.color"
    char flag[32];   // "--sky-color"
    char value[48];  // what follows the flag, such as "METRES"; "" for a switch
    char help[256];  // with the range and the default
} lk_setting_info;

// Describes the settings that have a flag. False once `index` is past the last.
bool lk_describe_setting(size_t index, lk_setting_info *info);

// The JSON Schema of a settings file. Release it with free().
char *lk_settings_schema(lk_error *error);

// The one of `names` that `word` is most likely a slip for, or NULL if none is close.
const char *lk_nearest_name(const char *word, const char *const *names, size_t count);

#ifdef __cplusplus
}
#endif

#endif
