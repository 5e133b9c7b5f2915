// Settings. One table declares each of them, and yields its flag, JSON key, help and schema.
#ifndef LK_SCENE_SETTINGS_H
#define LK_SCENE_SETTINGS_H

#include "base/files.h"
#include "scene/scene.h"

#include <jansson.h>

enum {
    LK_DEFAULT_MAX_ATLAS_SIZE = 4096,
    LK_MAX_SETTINGS = 48,
    LK_SETTING_TEXT_SIZE = 96,
    LK_MAX_PATTERNS = 10000, // in one section, since each is tried on every name
};

typedef enum lk_setting_type {
    LK_SETTING_SWITCH,  // bool
    LK_SETTING_CHOICE,  // an enum, numbered as `choices` is
    LK_SETTING_DEVICE,  // const char *
    LK_SETTING_INTEGER, // uint32_t
    LK_SETTING_UV_SET,  // uint32_t, as LK_UV_SET gives it
    LK_SETTING_NUMBER,  // float
    LK_SETTING_COLOR,   // float[3]
    LK_SETTING_PATH,    // const char *
    LK_SETTING_ID,      // const char *, from text or a whole number
    LK_SETTING_DOUBLES, // as many as the field holds
} lk_setting_type;

typedef struct lk_setting {
    const char *key; // "group.name" for one in a nested object
    lk_setting_type type;
    size_t offset, size; // of the field that holds it
    double low, high;
    const char *const *choices; // ends with NULL
    const char *placeholder;    // stands for the value in help
    const char *help;
    const char *fallback; // the default, in words
} lk_setting;

#define LK_SETTING_FIELD(type, name)                                                               \
    .offset = offsetof(type, name), .size = sizeof(((type *)0)->name)

typedef struct lk_setting_table {
    const lk_setting *rows;
    size_t count;
} lk_setting_table;

// What `intensity` counts in the settings of a light.
typedef enum lk_light_unit {
    LK_UNIT_AUTO, // the engine's in a settings file, and elsewhere that of lk_scene_light
    LK_UNIT_CANDELA,
    LK_UNIT_LUX, // at 1 m, so the same number as candela
    LK_UNIT_NITS,
    LK_UNIT_LUMENS,      // a spot is a masked point light
    LK_UNIT_CONE_LUMENS, // a spot puts them all into its cone
    LK_UNIT_WATTS,
    LK_UNIT_ENERGY, // 1 makes a white surface show 1
} lk_light_unit;

typedef enum lk_color_space {
    LK_COLORS_AUTO,
    LK_COLORS_LINEAR,
    LK_COLORS_SRGB,
    LK_COLORS_GAMMA_2_2,
} lk_color_space;

// What holds for all of a scene's lights and materials.
typedef struct lk_conventions {
    lk_falloff falloff;
    float exponent;
    float light_factor; // for the model's own intensities
    float emission_factor;
    float luminance; // the engine's cd/m² for an emission of 1; it has no row
    float sky_reach;
} lk_conventions;

#define LK_GLTF_CONVENTIONS                                                                        \
    ((lk_conventions){.exponent = 8, .light_factor = 1, .emission_factor = 1, .luminance = 1})

// What lk_scene_settings fills. Bake settings come first, so their offsets are lk_bake_desc's.
typedef struct lk_setting_values {
    lk_bake_desc bake;
    float sky_color[3];
    const char *sky_image; // "" takes back an earlier one
    float sky_intensity, sky_rotation;
    lk_space space;
    const char *allowed_folder;
    lk_light_unit light_unit;
    float light_unit_factor;
    lk_color_space color_space;
    lk_conventions conventions;
    bool given[LK_MAX_SETTINGS]; // for each row
} lk_setting_values;

typedef struct lk_light_settings {
    lk_light_type type;
    bool off;
    double position[3], direction[3], x_axis[3];
    float color[3], temperature;
    float intensity, factor;
    lk_light_unit unit;
    const char *ies;
    float range, exponent, fade_start;
    lk_falloff falloff;
    float inner_cone, outer_cone; // degrees
    float radius, angle, width, height;
} lk_light_settings;

typedef struct lk_material_settings {
    float albedo[3], opacity;
    float emission[3], emission_factor;
} lk_material_settings;

typedef enum lk_rule_kind {
    LK_LIGHT_RULES, // for the lights whose own or whose node's name matches
    LK_NODE_RULES,  // for the nodes whose own or whose mesh's name matches, and all below them
    LK_MATERIAL_RULES,
    LK_NEW_LIGHTS, // with a name for a pattern; its table starts with the rows of LK_LIGHT_RULES
    LK_RULE_KINDS,
} lk_rule_kind;

typedef struct lk_rule {
    const char *pattern; // * stands for any text
    uint32_t given;      // a bit for each row of its kind's table
    union {
        lk_light_settings light;
        lk_node_settings node;
        lk_material_settings material;
    } values;
} lk_rule;

// Later ones win.
typedef struct lk_rules {
    lk_rule *items;
    size_t count;
    bool is_given; // even if as an empty object
} lk_rules;

// An object of a settings file whose keys are name patterns.
typedef struct lk_rule_section {
    const char *key, *example, *help;
    lk_setting_table table;
} lk_rule_section;

typedef enum lk_list_kind {
    LK_MODEL_LIST,   // of lk_model_desc
    LK_TERRAIN_LIST, // of lk_terrain_desc
    LK_LIST_KINDS,
} lk_list_kind;

// An array of a settings file. Each of its objects fills one zeroed struct.
typedef struct lk_list_section {
    const char *key, *example, *help;
    lk_setting_table table;
    size_t item_size;
    size_t required; // how many of the first rows must be given
} lk_list_section;

// Numbers are as the file has them, in the settings' space.
typedef struct lk_setting_list {
    void *items;
    size_t count;
} lk_setting_list;

struct lk_settings {
    lk_arena arena;
    lk_setting_values values;
    lk_rules rules[LK_RULE_KINDS];
    lk_setting_list lists[LK_LIST_KINDS]; // a later file's items follow an earlier one's
    lk_watch_fn watch;
    void *watch_user;
};

lk_setting_table lk_scene_settings(void);
const lk_rule_section *lk_section_of(lk_rule_kind kind);
const lk_list_section *lk_list_section_of(lk_list_kind kind);

extern const lk_list_section lk_model_section, lk_terrain_section;
extern const lk_rule_section lk_light_section, lk_new_light_section, lk_material_section;
extern const char *const lk_axis_names[], *const lk_falloff_names[], *const lk_unit_names[];

// Reads the values of a rule from a model. Text is copied into `arena`, and is never a path.
bool lk_read_rule(lk_context *context, lk_arena *arena, lk_rule_kind kind, json_t *object,
                  lk_rule *rule);

bool lk_check_rule_count(lk_context *context, lk_rule_kind kind, size_t count);

// What is a wrong argument after a flag is bad input in a file. Returns false.
bool lk_blame_input(lk_context *context);

// Puts `lights "Lamp*": ` before the error, which then counts as bad input. Returns false.
bool lk_blame_rule(lk_context *context, lk_rule_kind kind, const char *pattern);

// The bit in `given` for the field at this offset in the kind's struct.
uint32_t lk_rule_bit(lk_rule_kind kind, size_t offset);
#define LK_LIGHT_BIT(field) lk_rule_bit(LK_NEW_LIGHTS, offsetof(lk_light_settings, field))
#define LK_MATERIAL_BIT(field) lk_rule_bit(LK_MATERIAL_RULES, offsetof(lk_material_settings, field))

// What lk_store_setting reads as this field of `fields`. NULL if memory runs out.
json_t *lk_pack_setting(const lk_setting *setting, const void *fields);

// NULL after a failure, whose message suggests the nearest key.
const lk_setting *lk_find_setting(lk_context *context, lk_setting_table table, const char *key);

// For a row of the scene's table.
void lk_mark_given(lk_settings *settings, const lk_setting *setting, bool given);

// Whether this field of `values` was given.
bool lk_is_given(const lk_setting_values *values, const void *field);

// Copies the values that the rule gives into the kind's struct.
void lk_apply_rule(lk_rule_kind kind, const lk_rule *rule, void *settings);

bool lk_name_matches(const char *pattern, const char *name);

// The word for a role, in settings and manifests. NULL past the last.
const char *lk_role_name(uint32_t role);

// What extras.luxkiln would hold for the settings that are not zero. NULL on failure.
json_t *lk_pack_node_settings(lk_context *context, const lk_node_settings *settings);

// The values that a setting takes, in words that can follow "must be".
void lk_describe_range(const lk_setting *setting, char text[LK_SETTING_TEXT_SIZE]);

// Checks a value and writes it to its field of `fields`. Text is copied into `arena`.
bool lk_store_setting(lk_context *context, lk_arena *arena, const lk_setting *setting,
                      const json_t *value, void *fields);

// Holds a caller's desc to the same ranges.
bool lk_check_bake_desc(lk_context *context, const lk_bake_desc *desc);

// These three leave the settings as they were if they fail.
bool lk_read_settings(lk_context *context, lk_settings *settings, const char *path,
                      lk_bytes contents);
bool lk_read_settings_file(lk_context *context, lk_settings *settings, const char *path);
bool lk_read_setting_text(lk_context *context, lk_settings *settings, const char *key,
                          const char *text);

// Copies the bake settings that were given.
void lk_fill_bake_desc(const lk_settings *settings, lk_bake_desc *desc);

// False if no setting of the sky's light was given.
bool lk_fill_sky_desc(const lk_settings *settings, lk_sky_desc *desc);

// NULL if memory runs out.
json_t *lk_make_settings_schema(void);

#endif
