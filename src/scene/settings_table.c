// Every setting, declared once.
#include "scene/settings.h"

#define SCENE_FIELD(name) LK_SETTING_FIELD(lk_setting_values, name)
#define NODE_FIELD(name) LK_SETTING_FIELD(lk_node_settings, name)

static const char *const qualities[] = {
    [LK_QUALITY_STANDARD] = "standard",
    [LK_QUALITY_DRAFT] = "draft",
    [LK_QUALITY_HIGH] = "high",
    NULL,
};

static const char *const uv_modes[] = {
    [LK_UV_MODE_AUTO] = "auto",
    [LK_UV_MODE_UNWRAP] = "unwrap",
    [LK_UV_MODE_REPACK] = "repack",
    [LK_UV_MODE_KEEP] = "keep",
    NULL,
};

static const char *const engines[] = {
    [LK_ENGINE_GLTF] = "gltf",   [LK_ENGINE_UNITY] = "unity",     [LK_ENGINE_UNREAL] = "unreal",
    [LK_ENGINE_GODOT] = "godot", [LK_ENGINE_BLENDER] = "blender", NULL,
};

const char *const lk_axis_names[] = {
    [LK_AXES_AUTO] = "auto",
    [LK_AXES_Y_UP] = "y_up",
    [LK_AXES_Z_UP] = "z_up",
    [LK_AXES_Y_UP_LEFT_HANDED] = "y_up_left_handed",
    [LK_AXES_Z_UP_LEFT_HANDED] = "z_up_left_handed",
    NULL,
};

static const char *const color_spaces[] = {
    [LK_COLORS_AUTO] = "auto",
    [LK_COLORS_LINEAR] = "linear",
    [LK_COLORS_SRGB] = "srgb",
    [LK_COLORS_GAMMA_2_2] = "gamma_2.2",
    NULL,
};

static const char *const roles[] = {
    [LK_ROLE_AUTO] = "auto",
    [LK_ROLE_LIGHTMAP] = "lightmap",
    [LK_ROLE_PROBES] = "probes",
    [LK_ROLE_VERTEX_COLORS] = "vertex_colors",
    [LK_ROLE_SHADOW_ONLY] = "shadow_only",
    [LK_ROLE_IGNORED] = "ignored",
    NULL,
};
_Static_assert(sizeof(lk_quality) == sizeof(uint32_t), "choices are stored as uint32_t");

// clang-format off
static const lk_setting scene_rows[] = {
    {"quality", LK_SETTING_CHOICE, SCENE_FIELD(bake.quality), .choices = qualities,
     .placeholder = "LEVEL", .fallback = "standard",
     .help = "How much time to spend on removing noise"},
    {"samples", LK_SETTING_INTEGER, SCENE_FIELD(bake.samples), .low = 1, .high = LK_MAX_SAMPLES,
     .placeholder = "N", .fallback = "set by the quality",
     .help = "Gather rays for the mean texel, in place of a quality"},
    {"time", LK_SETTING_NUMBER, SCENE_FIELD(bake.time), .low = 0.1, .high = 1e6,
     .placeholder = "SECONDS", .fallback = "no limit",
     .help = "Make the best bake that fits into this time, in place of a quality"},
    {"device", LK_SETTING_DEVICE, SCENE_FIELD(bake.device),
     .placeholder = "DEVICE", .fallback = "auto, which takes a real GPU if there is one",
     .help = "Where to trace rays"},
    {"texel_size", LK_SETTING_NUMBER, SCENE_FIELD(bake.texel_size), .low = 1e-6, .high = 1e6,
     .placeholder = "METRES", .fallback = "chosen from the scene",
     .help = "The width of a lightmap texel in metres"},
    {"threads", LK_SETTING_INTEGER, SCENE_FIELD(bake.threads), .low = 1, .high = 1024,
     .placeholder = "N", .fallback = "every core",
     .help = "How many threads to use"},
    {"max_atlas_size", LK_SETTING_INTEGER, SCENE_FIELD(bake.max_atlas_size), .low = 32,
     .high = 16384, .placeholder = "TEXELS", .fallback = "4096",
     .help = "The longest side of an atlas in texels"},
    {"uv_mode", LK_SETTING_CHOICE, SCENE_FIELD(bake.uv_mode), .choices = uv_modes,
     .placeholder = "MODE", .fallback = "auto, which keeps a valid authored set and else unwraps",
     .help = "Where lightmap UVs come from"},
    {"uv_source", LK_SETTING_UV_SET, SCENE_FIELD(bake.uv_source), .high = LK_MAX_UV_SETS - 1,
     .placeholder = "N", .fallback = "LightMapUV, or a TEXCOORD_1 that no texture uses",
     .help = "The authored TEXCOORD set to keep or repack"},
    {"uv_set", LK_SETTING_UV_SET, SCENE_FIELD(bake.uv_set), .high = LK_MAX_UV_SETS - 1,
     .placeholder = "N", .fallback = "a kept set's own, or the first free one after 0",
     .help = "The TEXCOORD set that lightmap UVs are written to"},
    {"uv_per_mesh", LK_SETTING_SWITCH, SCENE_FIELD(bake.uv_per_mesh),
     .placeholder = "", .fallback = "off",
     .help = "Give every mesh its own unit square of UVs, even one that is used once"},
    {"gutter", LK_SETTING_INTEGER, SCENE_FIELD(bake.gutter), .low = 1, .high = 8,
     .placeholder = "TEXELS", .fallback = "2",
     .help = "Filled texels around each chart"},
    {"power_of_two", LK_SETTING_SWITCH, SCENE_FIELD(bake.power_of_two),
     .placeholder = "", .fallback = "off",
     .help = "Make the sides of atlases powers of two"},
    {"block_align", LK_SETTING_SWITCH, SCENE_FIELD(bake.block_align),
     .placeholder = "", .fallback = "off",
     .help = "Keep charts out of each other's 4x4 blocks, for block compression"},
    {"texel_budget", LK_SETTING_INTEGER, SCENE_FIELD(bake.texel_budget), .low = 256, .high = 1e9,
     .placeholder = "N", .fallback = "no limit",
     .help = "The most texels of all atlases together"},
    {"group_size", LK_SETTING_NUMBER, SCENE_FIELD(bake.group_size), .low = 1e-3, .high = 1e9,
     .placeholder = "METRES", .fallback = "one group",
     .help = "Give each square of ground this wide its own atlases, for streaming"},
    {"keep_hidden_faces", LK_SETTING_SWITCH, SCENE_FIELD(bake.keep_hidden_faces),
     .placeholder = "", .fallback = "off",
     .help = "Give texels to faces that lie inside or against other geometry"},
    {"adaptive_density", LK_SETTING_SWITCH, SCENE_FIELD(bake.adaptive_density),
     .placeholder = "", .fallback = "off",
     .help = "Shrink the charts that a quick first bake finds evenly lit"},
    {"part_texels", LK_SETTING_INTEGER, SCENE_FIELD(bake.part_texels), .low = 1e4, .high = 1e7,
     .placeholder = "N", .fallback = "5 million, or as many as the GPU holds",
     .help = "The most texels to solve at a time; fewer need less memory"},
    {"reference", LK_SETTING_SWITCH, SCENE_FIELD(bake.reference),
     .placeholder = "", .fallback = "off",
     .help = "Plain path tracing, with no cache or denoising"},
    {"engine", LK_SETTING_CHOICE, SCENE_FIELD(space.engine), .choices = engines,
     .placeholder = "ENGINE", .fallback = "gltf",
     .help = "Whose units, axes and lights the settings follow"},
    {"scale", LK_SETTING_NUMBER, SCENE_FIELD(space.scale), .low = 1e-9, .high = 1e9,
     .placeholder = "FACTOR", .fallback = "each file's own unit, or the engine's",
     .help = "Turns the scene's lengths into metres, such as 0.01 for centimetres"},
    {"axes", LK_SETTING_CHOICE, SCENE_FIELD(space.axes), .choices = lk_axis_names,
     .placeholder = "AXES", .fallback = "auto, which is each file's own, or the engine's",
     .help = "Which way is up in the scene"},
    {"allow_folder", LK_SETTING_PATH, SCENE_FIELD(allowed_folder),
     .placeholder = "FOLDER", .fallback = "none",
     .help = "A folder outside a model's own that may hold its buffers"},
    {"light_unit", LK_SETTING_CHOICE, SCENE_FIELD(light_unit), .choices = lk_unit_names,
     .placeholder = "UNIT", .fallback = "auto, which is the engine's",
     .help = "The unit of the lights' intensities in the settings"},
    {"light_unit_factor", LK_SETTING_NUMBER, SCENE_FIELD(light_unit_factor), .high = 1e9,
     .placeholder = "FACTOR", .fallback = "1",
     .help = "Multiplies the lights' intensities in the settings"},
    {"color_space", LK_SETTING_CHOICE, SCENE_FIELD(color_space), .choices = color_spaces,
     .placeholder = "SPACE", .fallback = "auto, which is the engine's",
     .help = "How the settings write albedos and the colours of lights"},
    {"falloff", LK_SETTING_CHOICE, SCENE_FIELD(conventions.falloff), .choices = lk_falloff_names,
     .placeholder = "FALLOFF", .fallback = "auto, which is the engine's",
     .help = "How lamps fade with distance"},
    {"falloff_exponent", LK_SETTING_NUMBER, SCENE_FIELD(conventions.exponent), .low = 0.01,
     .high = 100, .placeholder = "N", .fallback = "8",
     .help = "The power in the falloff named exponent"},
    {"light_factor", LK_SETTING_NUMBER, SCENE_FIELD(conventions.light_factor), .high = 1e9,
     .placeholder = "FACTOR", .fallback = "1",
     .help = "Multiplies the intensities that the model gives its lights"},
    {"emission_factor", LK_SETTING_NUMBER, SCENE_FIELD(conventions.emission_factor), .high = 1e9,
     .placeholder = "FACTOR", .fallback = "1",
     .help = "Multiplies the emission of all materials"},
    {"sky.color", LK_SETTING_COLOR, SCENE_FIELD(sky_color), .high = 1e9,
     .placeholder = "R,G,B", .fallback = "black, or white with an image or an intensity",
     .help = "The sky's luminance in cd/m2, or the tint of its image"},
    {"sky.image", LK_SETTING_PATH, SCENE_FIELD(sky_image),
     .placeholder = "FILE", .fallback = "none",
     .help = "The sky as a panorama, a cross, a strip, a cube map, or six faces with * in the path"},
    {"sky.intensity", LK_SETTING_NUMBER, SCENE_FIELD(sky_intensity), .high = 1e9,
     .placeholder = "FACTOR", .fallback = "1",
     .help = "Multiplies the sky"},
    {"sky.rotation", LK_SETTING_NUMBER, SCENE_FIELD(sky_rotation), .low = -360, .high = 360,
     .placeholder = "DEGREES", .fallback = "0",
     .help = "Turns the sky's image about +Y, counter-clockwise from above"},
    {"sky.occlusion", LK_SETTING_NUMBER, SCENE_FIELD(conventions.sky_reach), .high = 1e9,
     .placeholder = "DISTANCE", .fallback = "0, for true shadows and bounces",
     .help = "Light with an unshadowed sky, times the ambient occlusion within this distance"},
};

static const lk_setting node_rows[] = {
    {"role", LK_SETTING_CHOICE, NODE_FIELD(role), .choices = roles,
     .fallback = "auto, which is a lightmap, or probes for clear surfaces",
     .help = "How the node takes part in the bake"},
    {"no_shadow", LK_SETTING_SWITCH, NODE_FIELD(no_shadow), .fallback = "off",
     .help = "Let light pass through it"},
    {"uv_mode", LK_SETTING_CHOICE, NODE_FIELD(uv_mode), .choices = uv_modes,
     .fallback = "the scene's", .help = "Where its lightmap UVs come from"},
    {"uv_source", LK_SETTING_UV_SET, NODE_FIELD(uv_source), .high = LK_MAX_UV_SETS - 1,
     .fallback = "the scene's", .help = "The authored TEXCOORD set to keep or repack"},
    {"density", LK_SETTING_NUMBER, NODE_FIELD(density), .low = 0.01, .high = 100,
     .fallback = "1", .help = "Multiplies its texels for each metre"},
    {"resolution", LK_SETTING_INTEGER, NODE_FIELD(resolution), .low = 8, .high = 16384,
     .fallback = "set by its size", .help = "The side of its square in the atlas, in texels"},
};

static const lk_rule_section node_section = {
    "nodes", "{\"density\": 2}",
    "Settings for the nodes whose names match each key, and all below them. * stands for any text.",
    {node_rows, LK_COUNT_OF(node_rows)}};
// clang-format on
_Static_assert(LK_COUNT_OF(scene_rows) <= LK_MAX_SETTINGS, "each row needs a `given` flag");

lk_setting_table lk_scene_settings(void) {
    return (lk_setting_table){scene_rows, LK_COUNT_OF(scene_rows)};
}

const lk_rule_section *lk_section_of(lk_rule_kind kind) {
    static const lk_rule_section *const sections[LK_RULE_KINDS] = {
        [LK_LIGHT_RULES] = &lk_light_section,
        [LK_NODE_RULES] = &node_section,
        [LK_MATERIAL_RULES] = &lk_material_section,
        [LK_NEW_LIGHTS] = &lk_new_light_section,
    };
    return sections[kind];
}

const lk_list_section *lk_list_section_of(lk_list_kind kind) {
    static const lk_list_section *const lists[LK_LIST_KINDS] = {
        [LK_MODEL_LIST] = &lk_model_section,
        [LK_TERRAIN_LIST] = &lk_terrain_section,
    };
    return lists[kind];
}

const char *lk_role_name(uint32_t role) {
    return role < LK_COUNT_OF(roles) ? roles[role] : NULL;
}
