// The lists that make a level of a settings file: models and terrains.
#include "scene/settings.h"

#define MODEL_FIELD(name) LK_SETTING_FIELD(lk_model_desc, name)
#define TERRAIN_FIELD(name) LK_SETTING_FIELD(lk_terrain_desc, name)

// clang-format off
static const lk_setting model_rows[] = {
    {"file", LK_SETTING_PATH, MODEL_FIELD(path), .help = "The model"},
    {"id", LK_SETTING_ID, MODEL_FIELD(id), .fallback = "the file's name",
     .help = "Comes out unchanged, as the name of the node that holds the model"},
    {"matrix", LK_SETTING_DOUBLES, MODEL_FIELD(matrix), .fallback = "the identity",
     .help = "Model to world, column by column"},
    {"scale", LK_SETTING_NUMBER, MODEL_FIELD(space.scale), .low = 1e-9, .high = 1e9,
     .fallback = "the scene's", .help = "Turns the file's lengths into metres"},
    {"axes", LK_SETTING_CHOICE, MODEL_FIELD(space.axes), .choices = lk_axis_names,
     .fallback = "the scene's", .help = "Which way is up in the file"},
};

static const lk_setting terrain_rows[] = {
    {"height_map", LK_SETTING_PATH, TERRAIN_FIELD(height_map),
     .help = "A 16-bit PNG or RAW file, or one tile named NAME_x0_y0"},
    {"height", LK_SETTING_NUMBER, TERRAIN_FIELD(height), .low = 1e-6, .high = 1e9,
     .help = "From the least value that the file can hold to the greatest"},
    {"spacing", LK_SETTING_NUMBER, TERRAIN_FIELD(spacing), .low = 1e-6, .high = 1e9,
     .fallback = "1 m", .help = "From one sample to the next"},
    {"position", LK_SETTING_DOUBLES, TERRAIN_FIELD(position), .fallback = "the origin",
     .help = "Of the first sample, at the least value"},
    {"id", LK_SETTING_ID, TERRAIN_FIELD(id), .fallback = "the file's name",
     .help = "Comes out unchanged, as the name of the node that holds the terrain"},
    {"color_map", LK_SETTING_PATH, TERRAIN_FIELD(color_map), .fallback = "none",
     .help = "An image over the whole terrain, or one tile of it"},
    {"color", LK_SETTING_COLOR, TERRAIN_FIELD(color), .high = 1,
     .fallback = "grey, or white with a colour map", .help = "Multiplies the colour map"},
    {"raw_width", LK_SETTING_INTEGER, TERRAIN_FIELD(raw_width), .low = 2, .high = 65536,
     .fallback = "the file is square", .help = "Samples in a row of a RAW file"},
    {"step", LK_SETTING_INTEGER, TERRAIN_FIELD(step), .low = 1, .high = 65535, .fallback = "1",
     .help = "Only every so many samples become vertices"},
    {"big_endian", LK_SETTING_SWITCH, TERRAIN_FIELD(big_endian), .fallback = "off",
     .help = "A RAW file has the high byte first"},
    {"flip_rows", LK_SETTING_SWITCH, TERRAIN_FIELD(flip_rows), .fallback = "off",
     .help = "The rows are in the opposite order"},
};

const lk_list_section lk_model_section = {
    "models", "{\"file\": \"house.glb\"}", "Model files to place in the scene.",
    {model_rows, LK_COUNT_OF(model_rows)}, sizeof(lk_model_desc), .required = 1};

const lk_list_section lk_terrain_section = {
    "terrains", "{\"height_map\": \"hills.png\", \"height\": 50}", "Ground from height maps.",
    {terrain_rows, LK_COUNT_OF(terrain_rows)}, sizeof(lk_terrain_desc), .required = 2};
// clang-format on
