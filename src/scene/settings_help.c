// What the table of settings tells people and editors: flags, help and a JSON Schema.
#include "scene/settings.h"

#include <stdio.h>
#include <string.h>

enum {
    HELP_SIZE = sizeof(((lk_setting_info *)0)->help),
};

static void write_help(const lk_setting *setting, char help[HELP_SIZE]) {
    char range[LK_SETTING_TEXT_SIZE] = "";
    if (setting->type != LK_SETTING_SWITCH && setting->type != LK_SETTING_PATH) {
        lk_describe_range(setting, range);
    }
    snprintf(help, HELP_SIZE, "%s%s%s. %s%s.", setting->help, range[0] ? ": " : "", range,
             setting->fallback ? "Default: " : "Required",
             setting->fallback ? setting->fallback : "");
}

bool lk_describe_setting(size_t index, lk_setting_info *info) {
    lk_setting_table table = lk_scene_settings();
    if (index >= table.count || !info) {
        return false;
    }
    const lk_setting *setting = &table.rows[index];
    info->key = setting->key;
    snprintf(info->flag, sizeof info->flag, "--%s", setting->key);
    for (char *letter = info->flag; *letter; letter++) {
        if (*letter == '_' || *letter == '.') {
            *letter = '-';
        }
    }
    snprintf(info->value, sizeof info->value, "%s", setting->placeholder);
    write_help(setting, info->help);
    return true;
}

static json_t *number_schema(const lk_setting *setting, const char *type) {
    return json_pack("{ss sf sf}", "type", type, "minimum", setting->low, "maximum", setting->high);
}

static json_t *choice_schema(const lk_setting *setting) {
    json_t *choices = json_array();
    for (const char *const *choice = setting->choices; *choice; choice++) {
        json_array_append_new(choices, json_string(*choice));
    }
    return json_pack("{so}", "enum", choices);
}

static json_t *value_schema(const lk_setting *setting) {
    switch (setting->type) {
    case LK_SETTING_SWITCH:
        return json_pack("{ss}", "type", "boolean");
    case LK_SETTING_CHOICE:
        return choice_schema(setting);
    case LK_SETTING_DEVICE:
        return json_pack("{ss ss}", "type", "string", "pattern", "^(auto|cpu|gpu|opencl:[0-9]+)$");
    case LK_SETTING_INTEGER:
    case LK_SETTING_UV_SET:
        return number_schema(setting, "integer");
    case LK_SETTING_NUMBER:
        return number_schema(setting, "number");
    case LK_SETTING_COLOR:
        return json_pack("{ss so si si}", "type", "array", "items",
                         number_schema(setting, "number"), "minItems", 3, "maxItems", 3);
    case LK_SETTING_PATH:
        return json_pack("{ss}", "type", "string");
    case LK_SETTING_ID:
        return json_pack("{s[ss]}", "type", "string", "integer");
    case LK_SETTING_DOUBLES: {
        int count = (int)(setting->size / sizeof(double));
        return json_pack("{ss s{ss} si si}", "type", "array", "items", "type", "number", "minItems",
                         count, "maxItems", count);
    }
    }
    return NULL;
}

static json_t *closed_object_schema(void) {
    return json_pack("{ss sb s{}}", "type", "object", "additionalProperties", false, "properties");
}

// Jansson's setters take NULL for either side, and fail.
static bool add_property(json_t *object, const char *name, json_t *property) {
    return json_object_set_new(json_object_get(object, "properties"), name, property) == 0;
}

static json_t *find_or_add_group(json_t *object, const char *name) {
    json_t *properties = json_object_get(object, "properties");
    if (!json_object_get(properties, name)) {
        add_property(object, name, closed_object_schema());
    }
    return json_object_get(properties, name);
}

static bool add_setting(json_t *object, const lk_setting *setting) {
    const char *name = setting->key;
    const char *dot = strchr(name, '.');
    if (dot) {
        char group[LK_SETTING_TEXT_SIZE];
        snprintf(group, sizeof group, "%.*s", (int)(dot - name), name);
        object = find_or_add_group(object, group);
        name = dot + 1;
    }
    char help[HELP_SIZE];
    write_help(setting, help);
    json_t *property = value_schema(setting);
    return add_property(object, name, property) &&
           json_object_set_new(property, "description", json_string(help)) == 0;
}

static json_t *table_schema(lk_setting_table table) {
    json_t *object = closed_object_schema();
    for (size_t i = 0; i < table.count; i++) {
        if (!add_setting(object, &table.rows[i])) {
            json_decref(object);
            return NULL;
        }
    }
    return object;
}

static bool add_section(json_t *schema, lk_rule_kind kind) {
    const lk_rule_section *section = lk_section_of(kind);
    return add_property(schema, section->key,
                        json_pack("{ss ss so}", "type", "object", "description", section->help,
                                  "additionalProperties", table_schema(section->table)));
}

static bool add_list(json_t *schema, lk_list_kind kind) {
    const lk_list_section *section = lk_list_section_of(kind);
    json_t *required = json_array();
    for (size_t i = 0; i < section->required; i++) {
        json_array_append_new(required, json_string(section->table.rows[i].key));
    }
    json_t *item = table_schema(section->table);
    json_object_set_new(item, "required", required);
    return add_property(
        schema, section->key,
        json_pack("{ss ss so}", "type", "array", "description", section->help, "items", item));
}

json_t *lk_make_settings_schema(void) {
    json_t *schema = json_pack("{ss ss}", "$schema", "https://json-schema.org/draft/2020-12/schema",
                               "title", "Luxkiln settings");
    bool made = json_object_update_new(schema, table_schema(lk_scene_settings())) == 0;
    for (lk_rule_kind kind = 0; made && kind < LK_RULE_KINDS; kind++) {
        made = add_section(schema, kind);
    }
    for (lk_list_kind kind = 0; made && kind < LK_LIST_KINDS; kind++) {
        made = add_list(schema, kind);
    }
    if (!made || !add_property(schema, "$schema", json_pack("{ss}", "type", "string"))) {
        json_decref(schema);
        return NULL;
    }
    return schema;
}
