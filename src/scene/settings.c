// What each type of setting accepts, and how values reach their structs.
#include "scene/settings.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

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
        [LK_SETTING_UV_SET] = "a whole number",  [LK_SETTING_ID] = "text or a whole number",
    };
    if (setting->choices) {
        list_choices(setting->choices, text);
        return;
    }
    int used =
        setting->type == LK_SETTING_DOUBLES
            ? snprintf(text, LK_SETTING_TEXT_SIZE, "%zu numbers", setting->size / sizeof(double))
            : snprintf(text, LK_SETTING_TEXT_SIZE, "%s", kinds[setting->type]);
    if (setting->high > 0) {
        snprintf(text + used, LK_SETTING_TEXT_SIZE - used, " from %g to %g", setting->low,
                 setting->high);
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
    double number = json_number_value(value);
    if (!json_is_number(value) || !in_range(setting, number) || floor(number) != number) {
        return false;
    }
    *field = setting->type == LK_SETTING_UV_SET ? LK_UV_SET((uint32_t)number) : (uint32_t)number;
    return true;
}

static bool store_color(const lk_setting *setting, const json_t *value, float *field) {
    bool valid = json_array_size(value) == 3;
    for (size_t i = 0; valid && i < 3; i++) {
        valid = store_number(setting, json_array_get(value, i), &field[i]);
    }
    return valid;
}

static bool store_doubles(const lk_setting *setting, const json_t *value, double *field) {
    size_t count = setting->size / sizeof *field;
    bool valid = json_array_size(value) == count;
    for (size_t i = 0; valid && i < count; i++) {
        field[i] = json_number_value(json_array_get(value, i));
        valid = json_is_number(json_array_get(value, i)) &&
                (setting->high == 0 || in_range(setting, field[i]));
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

static bool store_id(lk_context *context, lk_arena *arena, const json_t *value,
                     const char **field) {
    if (!json_is_integer(value)) {
        return json_is_string(value) && store_text(context, arena, json_string_value(value), field);
    }
    *field = lk_format(context, arena, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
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
    case LK_SETTING_UV_SET:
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
    case LK_SETTING_ID:
        stored = store_id(context, arena, value, field);
        break;
    case LK_SETTING_DOUBLES:
        stored = store_doubles(setting, value, field);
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
    case LK_SETTING_UV_SET:
        return *integer <= LK_MAX_UV_SETS;
    case LK_SETTING_NUMBER:
        return *number == 0 || in_range(setting, *number);
    default:
        return true;
    }
}

bool lk_check_bake_desc(lk_context *context, const lk_bake_desc *desc) {
    lk_setting_table table = lk_scene_settings();
    for (size_t i = 0; i < table.count; i++) {
        const lk_setting *row = &table.rows[i];
        if (is_bake_setting(row) && !is_valid_or_zero(row, (const char *)desc + row->offset)) {
            return refuse(context, row);
        }
    }
    return true;
}

void lk_fill_bake_desc(const lk_settings *settings, lk_bake_desc *desc) {
    const char *values = (const char *)&settings->values;
    lk_setting_table table = lk_scene_settings();
    for (size_t i = 0; i < table.count; i++) {
        const lk_setting *row = &table.rows[i];
        if (is_bake_setting(row) && settings->values.given[i]) {
            memcpy((char *)desc + row->offset, values + row->offset, row->size);
        }
    }
}

void lk_apply_rule(lk_rule_kind kind, const lk_rule *rule, void *settings) {
    lk_setting_table table = lk_section_of(kind)->table;
    for (size_t i = 0; i < table.count; i++) {
        const lk_setting *row = &table.rows[i];
        if (rule->given >> i & 1) {
            memcpy((char *)settings + row->offset, (const char *)&rule->values + row->offset,
                   row->size);
        }
    }
}

uint32_t lk_rule_bit(lk_rule_kind kind, size_t offset) {
    lk_setting_table table = lk_section_of(kind)->table;
    for (size_t i = 0; i < table.count; i++) {
        if (table.rows[i].offset == offset) {
            return 1u << i;
        }
    }
    return 0;
}

json_t *lk_pack_setting(const lk_setting *setting, const void *fields) {
    const void *field = (const char *)fields + setting->offset;
    const uint32_t *integer = field;
    const float *floats = field;
    const double *doubles = field;
    switch (setting->type) {
    case LK_SETTING_SWITCH:
        return json_boolean(*(const bool *)field);
    case LK_SETTING_CHOICE:
        return json_string(setting->choices[*integer]);
    case LK_SETTING_INTEGER:
        return json_integer(*integer);
    case LK_SETTING_UV_SET:
        return json_integer(*integer - LK_UV_SET(0));
    case LK_SETTING_NUMBER:
        return json_real(*floats);
    case LK_SETTING_COLOR:
        return json_pack("[fff]", floats[0], floats[1], floats[2]);
    case LK_SETTING_DOUBLES: // no rule has a matrix
        return json_pack("[fff]", doubles[0], doubles[1], doubles[2]);
    default:
        return json_string(*(const char *const *)field);
    }
}

json_t *lk_pack_node_settings(lk_context *context, const lk_node_settings *settings) {
    static const lk_node_settings zero;
    lk_setting_table table = lk_section_of(LK_NODE_RULES)->table;
    json_t *object = json_object();
    for (const lk_setting *row = table.rows; row < table.rows + table.count; row++) {
        const char *field = (const char *)settings + row->offset;
        if (!is_valid_or_zero(row, field)) {
            refuse(context, row);
        } else if (memcmp(field, (const char *)&zero + row->offset, row->size) != 0 &&
                   json_object_set_new(object, row->key, lk_pack_setting(row, settings)) != 0) {
            lk_fail(context, LK_ERROR_MEMORY, "out of memory");
        }
    }
    if (lk_failed(context)) {
        json_decref(object);
        return NULL;
    }
    return object;
}

bool lk_is_given(const lk_setting_values *values, const void *field) {
    lk_setting_table table = lk_scene_settings();
    for (size_t i = 0; i < table.count; i++) {
        if ((const char *)values + table.rows[i].offset == field) {
            return values->given[i];
        }
    }
    return false;
}
