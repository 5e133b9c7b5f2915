// The table of settings, and what each type of setting accepts.
#include "scene/settings.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define FIELD(type, name) .offset = offsetof(type, name), .size = sizeof(((type *)0)->name)
#define SCENE_FIELD(name) FIELD(lk_setting_values, name)

static const char *const qualities[] = {
    [LK_QUALITY_STANDARD] = "standard",
    [LK_QUALITY_DRAFT] = "draft",
    [LK_QUALITY_HIGH] = "high",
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
    {"part_texels", LK_SETTING_INTEGER, SCENE_FIELD(bake.part_texels), .low = 1e4, .high = 1e7,
     .placeholder = "N", .fallback = "5 million, or as many as the GPU holds",
     .help = "The most texels to solve at a time; fewer need less memory"},
    {"reference", LK_SETTING_SWITCH, SCENE_FIELD(bake.reference),
     .placeholder = "", .fallback = "off",
     .help = "Plain path tracing, with no cache or denoising"},
    {"sky.color", LK_SETTING_COLOR, SCENE_FIELD(sky_color), .high = 1e9,
     .placeholder = "R,G,B", .fallback = "black, or white with an image or an intensity",
     .help = "The sky's luminance in cd/m2, or the tint of its image"},
    {"sky.image", LK_SETTING_PATH, SCENE_FIELD(sky_image),
     .placeholder = "FILE", .fallback = "none",
     .help = "An equirectangular .hdr or .exr panorama of the sky"},
    {"sky.intensity", LK_SETTING_NUMBER, SCENE_FIELD(sky_intensity), .high = 1e9,
     .placeholder = "FACTOR", .fallback = "1",
     .help = "Multiplies the sky"},
};

static const lk_setting light_rows[] = {
    {"radius", LK_SETTING_NUMBER, FIELD(lk_light_rule, radius), .high = 1e6,
     .fallback = "the model's, or 0",
     .help = "The radius of a point or spot light in metres"},
    {"angle", LK_SETTING_NUMBER, FIELD(lk_light_rule, angle), .high = 180,
     .fallback = "the model's, or 0",
     .help = "The full width of a sun in degrees"},
};
// clang-format on
_Static_assert(LK_COUNT_OF(scene_rows) <= LK_MAX_SETTINGS, "each row needs a `given` flag");

lk_setting_table lk_scene_settings(void) {
    return (lk_setting_table){scene_rows, LK_COUNT_OF(scene_rows)};
}

lk_setting_table lk_light_settings(void) {
    return (lk_setting_table){light_rows, LK_COUNT_OF(light_rows)};
}

static void list_choices(const char *const *choices, char text[LK_SETTING_TEXT_SIZE]) {
    text[0] = '\0';
    for (size_t i = 0; choices[i]; i++) {
        size_t used = strlen(text);
        const char *joint = choices[i + 1] ? ", " : " or ";
        snprintf(text + used, LK_SETTING_TEXT_SIZE - used, "%s%s", i > 0 ? joint : "", choices[i]);
    }
}

void lk_describe_range(const lk_setting *setting, char text[LK_SETTING_TEXT_SIZE]) {
    static const char *const kinds[] = {
        [LK_SETTING_SWITCH] = "true or false",   [LK_SETTING_DEVICE] = "auto, cpu, gpu or opencl:N",
        [LK_SETTING_INTEGER] = "a whole number", [LK_SETTING_NUMBER] = "a number",
        [LK_SETTING_COLOR] = "three numbers",    [LK_SETTING_PATH] = "a path",
    };
    if (setting->choices) {
        list_choices(setting->choices, text);
    } else if (setting->high > 0) {
        snprintf(text, LK_SETTING_TEXT_SIZE, "%s from %g to %g", kinds[setting->type], setting->low,
                 setting->high);
    } else {
        snprintf(text, LK_SETTING_TEXT_SIZE, "%s", kinds[setting->type]);
    }
}

static bool refuse(lk_context *context, const lk_setting *setting) {
    char range[LK_SETTING_TEXT_SIZE];
    lk_describe_range(setting, range);
    return lk_fail(context, LK_ERROR_ARGUMENT, "%s must be %s", setting->key, range);
}

// Compared as floats, so that a limit itself passes after it has been rounded to one.
static bool in_range(const lk_setting *setting, double number) {
    return (float)number >= (float)setting->low && (float)number <= (float)setting->high;
}

static bool is_device(const char *text) {
    static const char prefix[] = "opencl:";
    if (strncmp(text, prefix, strlen(prefix)) == 0) {
        const char *number = text + strlen(prefix);
        return *number && strspn(number, "0123456789") == strlen(number);
    }
    return strcmp(text, "auto") == 0 || strcmp(text, "cpu") == 0 || strcmp(text, "gpu") == 0;
}

static bool store_number(const lk_setting *setting, const json_t *value, float *field) {
    if (!json_is_number(value) || !in_range(setting, json_number_value(value))) {
        return false;
    }
    *field = (float)json_number_value(value);
    return true;
}

static bool store_integer(const lk_setting *setting, const json_t *value, uint32_t *field) {
    float number = 0;
    if (!store_number(setting, value, &number) || floorf(number) != json_number_value(value)) {
        return false;
    }
    *field = (uint32_t)number;
    return true;
}

static bool store_color(const lk_setting *setting, const json_t *value, float *field) {
    bool valid = json_array_size(value) == 3;
    for (size_t i = 0; valid && i < 3; i++) {
        valid = store_number(setting, json_array_get(value, i), &field[i]);
    }
    return valid;
}

static bool store_choice(const lk_setting *setting, const char *text, uint32_t *field) {
    for (uint32_t i = 0; text && setting->choices[i]; i++) {
        if (strcmp(text, setting->choices[i]) == 0) {
            *field = i;
            return true;
        }
    }
    return false;
}

static bool store_text(lk_context *context, lk_arena *arena, const char *text, const char **field) {
    *field = lk_format(context, arena, "%s", text);
    return *field != NULL;
}

bool lk_store_setting(lk_context *context, lk_arena *arena, const lk_setting *setting,
                      const json_t *value, void *fields) {
    void *field = (char *)fields + setting->offset;
    const char *text = json_string_value(value);
    bool stored = false;
    switch (setting->type) {
    case LK_SETTING_SWITCH:
        stored = json_is_boolean(value);
        *(bool *)field = json_is_true(value);
        break;
    case LK_SETTING_CHOICE:
        stored = store_choice(setting, text, field);
        break;
    case LK_SETTING_DEVICE:
        stored = text && is_device(text) && store_text(context, arena, text, field);
        break;
    case LK_SETTING_INTEGER:
        stored = store_integer(setting, value, field);
        break;
    case LK_SETTING_NUMBER:
        stored = store_number(setting, value, field);
        break;
    case LK_SETTING_COLOR:
        stored = store_color(setting, value, field);
        break;
    case LK_SETTING_PATH:
        stored = text && store_text(context, arena, text, field);
        break;
    }
    return stored || refuse(context, setting);
}

static bool is_bake_setting(const lk_setting *setting) {
    return setting->offset < sizeof(lk_bake_desc);
}

static bool is_choice(const lk_setting *setting, uint32_t number) {
    uint32_t count = 0;
    while (setting->choices[count]) {
        count++;
    }
    return number < count;
}

static bool is_valid_or_zero(const lk_setting *setting, const void *field) {
    const uint32_t *integer = field;
    const float *number = field;
    const char *const *text = field;
    switch (setting->type) {
    case LK_SETTING_CHOICE:
        return is_choice(setting, *integer);
    case LK_SETTING_DEVICE:
        return !*text || is_device(*text);
    case LK_SETTING_INTEGER:
        return *integer == 0 || in_range(setting, *integer);
    case LK_SETTING_NUMBER:
        return *number == 0 || in_range(setting, *number);
    default:
        return true;
    }
}

bool lk_check_bake_desc(lk_context *context, const lk_bake_desc *desc) {
    for (size_t i = 0; i < LK_COUNT_OF(scene_rows); i++) {
        const lk_setting *row = &scene_rows[i];
        if (is_bake_setting(row) && !is_valid_or_zero(row, (const char *)desc + row->offset)) {
            return refuse(context, row);
        }
    }
    return true;
}

void lk_fill_bake_desc(const lk_settings *settings, lk_bake_desc *desc) {
    const char *values = (const char *)&settings->values;
    for (size_t i = 0; i < LK_COUNT_OF(scene_rows); i++) {
        const lk_setting *row = &scene_rows[i];
        if (is_bake_setting(row) && settings->values.given[i]) {
            memcpy((char *)desc + row->offset, values + row->offset, row->size);
        }
    }
}

static bool is_given(const lk_setting_values *values, const void *field) {
    for (size_t i = 0; i < LK_COUNT_OF(scene_rows); i++) {
        if ((const char *)values + scene_rows[i].offset == field) {
            return values->given[i];
        }
    }
    return false;
}

bool lk_fill_sky_desc(const lk_settings *settings, lk_sky_desc *desc) {
    const lk_setting_values *values = &settings->values;
    bool has_color = is_given(values, values->sky_color);
    bool has_intensity = is_given(values, &values->sky_intensity);
    bool has_image = values->sky_image && values->sky_image[0];
    float plain = has_image || has_intensity ? 1.0f : 0.0f;
    float intensity = has_intensity ? values->sky_intensity : 1.0f;

    *desc = (lk_sky_desc){0};
    for (int i = 0; i < 3; i++) {
        desc->color[i] = (has_color ? values->sky_color[i] : plain) * intensity;
        // To a desc, black with an image would mean white.
        if (has_image && desc->color[i] > 0) {
            desc->path = values->sky_image;
        }
    }
    return has_color || has_intensity || values->sky_image;
}
