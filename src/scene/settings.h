// Settings. One table declares each of them, and yields its flag, JSON key, help and schema.
#ifndef LK_SCENE_SETTINGS_H
#define LK_SCENE_SETTINGS_H

#include "scene/scene.h"

#include <jansson.h>

enum {
    LK_DEFAULT_MAX_ATLAS_SIZE = 4096,
    LK_MAX_SETTINGS = 32,
    LK_SETTING_TEXT_SIZE = 96,
};

typedef enum lk_setting_type {
    LK_SETTING_SWITCH,  // bool
    LK_SETTING_CHOICE,  // an enum, numbered as `choices` is
    LK_SETTING_DEVICE,  // const char *
    LK_SETTING_INTEGER, // uint32_t
    LK_SETTING_NUMBER,  // float
    LK_SETTING_COLOR,   // float[3]
    LK_SETTING_PATH,    // const char *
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

typedef struct lk_setting_table {
    const lk_setting *rows;
    size_t count;
} lk_setting_table;

// What lk_scene_settings fills. Bake settings come first, so their offsets are lk_bake_desc's.
typedef struct lk_setting_values {
    lk_bake_desc bake;
    float sky_color[3];
    const char *sky_image; // "" takes back an earlier one
    float sky_intensity;
    bool given[LK_MAX_SETTINGS]; // for each row
} lk_setting_values;

// What lk_light_settings fills, for the lights whose own or whose node's name matches.
typedef struct lk_light_rule {
    const char *pattern; // * stands for any text
    float radius, angle; // negative: not given
} lk_light_rule;

struct lk_settings {
    lk_arena arena;
    lk_setting_values values;
    lk_light_rule *light_rules; // later ones win
    size_t light_rule_count;
};

lk_setting_table lk_scene_settings(void);
lk_setting_table lk_light_settings(void);

// The values that a setting takes, in words that can follow "must be".
void lk_describe_range(const lk_setting *setting, char text[LK_SETTING_TEXT_SIZE]);

// Checks a value and writes it to its field of `fields`. Text is copied into `arena`.
bool lk_store_setting(lk_context *context, lk_arena *arena, const lk_setting *setting,
                      const json_t *value, void *fields);

// Holds a caller's desc to the same ranges.
bool lk_check_bake_desc(lk_context *context, const lk_bake_desc *desc);

// These two leave the settings as they were if they fail.
bool lk_read_settings_file(lk_context *context, lk_settings *settings, const char *path);
bool lk_read_setting_text(lk_context *context, lk_settings *settings, const char *key,
                          const char *text);

// Copies the bake settings that were given.
void lk_fill_bake_desc(const lk_settings *settings, lk_bake_desc *desc);

// False if no sky setting was given.
bool lk_fill_sky_desc(const lk_settings *settings, lk_sky_desc *desc);

// Warns of each rule that matches no light.
void lk_apply_light_rules(lk_context *context, const lk_light_rule *rules, size_t count,
                          lk_scene_data *scene);

// NULL if memory runs out.
json_t *lk_make_settings_schema(void);

#endif
