// The settings of single lights and materials.
#include "scene/settings.h"

#define LIGHT_FIELD(name) LK_SETTING_FIELD(lk_light_settings, name)
#define MATERIAL_FIELD(name) LK_SETTING_FIELD(lk_material_settings, name)

const char *const lk_falloff_names[] = {
    [LK_FALLOFF_AUTO] = "auto",
    [LK_FALLOFF_GLTF] = "gltf",
    [LK_FALLOFF_SQUARED] = "squared",
    [LK_FALLOFF_EXPONENT] = "exponent",
    [LK_FALLOFF_SMOOTHSTEP] = "smoothstep",
    NULL,
};

const char *const lk_unit_names[] = {
    [LK_UNIT_AUTO] = "auto",   [LK_UNIT_CANDELA] = "candela", [LK_UNIT_LUX] = "lux",
    [LK_UNIT_NITS] = "nits",   [LK_UNIT_LUMENS] = "lumens",   [LK_UNIT_CONE_LUMENS] = "cone_lumens",
    [LK_UNIT_WATTS] = "watts", [LK_UNIT_ENERGY] = "energy",   NULL,
};

static const char *const light_types[] = {
    [LK_LIGHT_TYPE_POINT] = "point", [LK_LIGHT_TYPE_SPOT] = "spot",
    [LK_LIGHT_TYPE_SUN] = "sun",     [LK_LIGHT_TYPE_RECTANGLE] = "rectangle",
    [LK_LIGHT_TYPE_DISC] = "disc",   NULL,
};

// clang-format off
static const lk_setting light_rows[] = {
    {"off", LK_SETTING_SWITCH, LIGHT_FIELD(off), .fallback = "false",
     .help = "Leaves the light out of the bake"},
    {"position", LK_SETTING_DOUBLES, LIGHT_FIELD(position), .low = -1e12, .high = 1e12,
     .fallback = "the model's, or the origin", .help = "Its centre"},
    {"direction", LK_SETTING_DOUBLES, LIGHT_FIELD(direction), .low = -1e12, .high = 1e12,
     .fallback = "the model's, or down", .help = "The way its light travels"},
    {"x_axis", LK_SETTING_DOUBLES, LIGHT_FIELD(x_axis), .low = -1e12, .high = 1e12,
     .fallback = "the model's, or level",
     .help = "Along a rectangle's width, or towards a profile's horizontal angle 0"},
    {"color", LK_SETTING_COLOR, LIGHT_FIELD(color), .high = 1,
     .fallback = "the model's, or white", .help = "Its colour"},
    {"temperature", LK_SETTING_NUMBER, LIGHT_FIELD(temperature), .low = 1000, .high = 20000,
     .fallback = "none", .help = "Tints it as a black body at so many kelvin"},
    {"intensity", LK_SETTING_NUMBER, LIGHT_FIELD(intensity), .high = 1e15,
     .fallback = "the model's, or the IES file's", .help = "Its strength"},
    {"unit", LK_SETTING_CHOICE, LIGHT_FIELD(unit), .choices = lk_unit_names,
     .fallback = "light_unit", .help = "Of the intensity beside it, or else of the earlier one"},
    {"factor", LK_SETTING_NUMBER, LIGHT_FIELD(factor), .high = 1e9,
     .fallback = "1", .help = "Multiplies its intensity"},
    {"ies", LK_SETTING_PATH, LIGHT_FIELD(ies), .fallback = "the model's, or none",
     .help = "An IES file that shapes a point or spot light"},
    {"range", LK_SETTING_NUMBER, LIGHT_FIELD(range), .high = 1e9,
     .fallback = "the model's, or 0", .help = "Where its light ends, or 0 for nowhere"},
    {"falloff", LK_SETTING_CHOICE, LIGHT_FIELD(falloff), .choices = lk_falloff_names,
     .fallback = "auto, which is the scene's", .help = "How it fades with distance"},
    {"exponent", LK_SETTING_NUMBER, LIGHT_FIELD(exponent), .low = 0.01, .high = 100,
     .fallback = "falloff_exponent", .help = "The power in the falloff named exponent"},
    {"fade_start", LK_SETTING_NUMBER, LIGHT_FIELD(fade_start), .high = 1e9,
     .fallback = "0", .help = "Where the falloff named smoothstep starts"},
    {"inner_cone", LK_SETTING_NUMBER, LIGHT_FIELD(inner_cone), .high = 90,
     .fallback = "the model's, or 0", .help = "Degrees from a spot's axis to where it starts to fade"},
    {"outer_cone", LK_SETTING_NUMBER, LIGHT_FIELD(outer_cone), .low = 0.01, .high = 90,
     .fallback = "the model's, or 45", .help = "Degrees from a spot's axis to where it ends"},
    {"radius", LK_SETTING_NUMBER, LIGHT_FIELD(radius), .high = 1e9,
     .fallback = "the model's, or 0, or 0.5 m for a disc",
     .help = "The radius of a point light, a spot or a new disc"},
    {"angle", LK_SETTING_NUMBER, LIGHT_FIELD(angle), .high = 180,
     .fallback = "the model's, or 0", .help = "The full width of a sun in degrees"},
    {"width", LK_SETTING_NUMBER, LIGHT_FIELD(width), .high = 1e9,
     .fallback = "the model's, or 1 m", .help = "Of a rectangle along its x_axis, or of a disc"},
    {"height", LK_SETTING_NUMBER, LIGHT_FIELD(height), .high = 1e9,
     .fallback = "the model's, or 1 m", .help = "Of a rectangle"},
    // Last, since only a new light takes it.
    {"type", LK_SETTING_CHOICE, LIGHT_FIELD(type), .choices = light_types,
     .fallback = "point", .help = "Its kind"},
};

static const lk_setting material_rows[] = {
    {"albedo", LK_SETTING_COLOR, MATERIAL_FIELD(albedo), .high = 1,
     .fallback = "its base colour", .help = "What it bounces, in place of colours and textures"},
    {"opacity", LK_SETTING_NUMBER, MATERIAL_FIELD(opacity), .high = 1,
     .fallback = "by its alpha and transmission", .help = "The share of light that it stops"},
    {"emission", LK_SETTING_COLOR, MATERIAL_FIELD(emission), .high = 1e15,
     .fallback = "its own", .help = "Linear luminance, in place of its emission and that texture"},
    {"emission_factor", LK_SETTING_NUMBER, MATERIAL_FIELD(emission_factor), .high = 1e9,
     .fallback = "1", .help = "Multiplies its emission"},
};

const lk_rule_section lk_light_section = {
    "lights", "{\"radius\": 0.1}",
    "Settings for the lights whose names match each key. * stands for any text.",
    {light_rows, LK_COUNT_OF(light_rows) - 1}};

const lk_rule_section lk_new_light_section = {
    "new_lights", "{\"position\": [0, 2, 0], \"intensity\": 100}", "Lights to add, by name.",
    {light_rows, LK_COUNT_OF(light_rows)}};

const lk_rule_section lk_material_section = {
    "materials", "{\"albedo\": [0.5, 0.5, 0.5]}",
    "Settings for the materials whose names match each key. * stands for any text.",
    {material_rows, LK_COUNT_OF(material_rows)}};
// clang-format on
_Static_assert(LK_COUNT_OF(light_rows) <= 32, "each row needs a bit in a rule");
