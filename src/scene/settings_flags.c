// Settings from the text after a flag.
#include "scene/settings.h"

#include <stdlib.h>
#include <string.h>

// Numbers with commas between them, as an array. NULL if the text is anything else.
static json_t *parse_numbers(const char *text) {
    json_t *numbers = json_array();
    char *end = NULL;
    do {
        double number = strtod(text, &end);
        if (end == text || (*end && *end != ',') ||
            json_array_append_new(numbers, json_real(number)) != 0) {
            json_decref(numbers);
            return NULL;
        }
        text = end + 1;
    } while (*end);
    return numbers;
}

// The JSON value that a file would hold in place of this text, or NULL.
static json_t *parse_text(const lk_setting *setting, const char *text) {
    switch (setting->type) {
    case LK_SETTING_SWITCH:
        return json_loads(text, JSON_DECODE_ANY, NULL);
    case LK_SETTING_COLOR:
        return parse_numbers(text);
    case LK_SETTING_INTEGER:
    case LK_SETTING_UV_SET:
    case LK_SETTING_NUMBER: {
        char *end = NULL;
        double number = strtod(text, &end);
        return end != text && *end == '\0' ? json_real(number) : NULL;
    }
    default:
        return json_string_nocheck(text);
    }
}

static void take_back(lk_context *context, lk_settings *settings, const char *key) {
    lk_mark_given(settings, lk_find_setting(context, lk_scene_settings(), key), false);
}

bool lk_read_setting_text(lk_context *context, lk_settings *settings, const char *key,
                          const char *text) {
    const lk_setting *setting = lk_find_setting(context, lk_scene_settings(), key);
    if (!setting) {
        return false;
    }
    lk_setting_values before = settings->values;
    json_t *value = parse_text(setting, text);
    lk_mark_given(settings, setting, true);
    if (!lk_store_setting(context, &settings->arena, setting, value, &settings->values)) {
        settings->values = before;
    } else if (strcmp(key, "quality") == 0) {
        // These would override it, though they were set earlier.
        take_back(context, settings, "samples");
        take_back(context, settings, "time");
    }
    json_decref(value);
    return !lk_failed(context);
}
