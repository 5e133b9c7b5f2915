// Settings from a JSON file, and from the text after a flag.
#include "base/files.h"
#include "scene/settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Suggests among the table's keys and, for the scene's table, the names of the objects in a file.
static void refuse_key(lk_context *context, lk_setting_table table, const char *key) {
    const char *names[2 * LK_MAX_SETTINGS + LK_RULE_KINDS + LK_LIST_KINDS];
    size_t count = 0;
    bool is_top = table.rows == lk_scene_settings().rows;
    for (lk_rule_kind kind = 0; is_top && kind < LK_RULE_KINDS; kind++) {
        names[count++] = lk_section_of(kind)->key;
    }
    for (lk_list_kind kind = 0; is_top && kind < LK_LIST_KINDS; kind++) {
        names[count++] = lk_list_section_of(kind)->key;
    }
    lk_arena scratch = {0};
    for (size_t i = 0; i < table.count; i++) {
        const char *name = table.rows[i].key;
        const char *group = lk_format(context, &scratch, "%.*s", (int)strcspn(name, "."), name);
        names[count++] = name;
        names[count++] = group ? group : name;
    }
    const char *nearest = lk_nearest_name(key, names, count);
    if (nearest && strcmp(nearest, key) != 0) {
        lk_fail(context, LK_ERROR_ARGUMENT, "unknown setting \"%s\"; did you mean \"%s\"?", key,
                nearest);
    } else {
        lk_fail(context, LK_ERROR_ARGUMENT, "unknown setting \"%s\"", key);
    }
    lk_arena_free(&scratch);
}

static const lk_setting *find_setting(lk_context *context, lk_setting_table table,
                                      const char *key) {
    for (size_t i = 0; i < table.count; i++) {
        if (strcmp(table.rows[i].key, key) == 0) {
            return &table.rows[i];
        }
    }
    refuse_key(context, table, key);
    return NULL;
}

// The first setting in the object of this name, or NULL if there is no such object.
static const lk_setting *find_group(const char *name) {
    lk_setting_table table = lk_scene_settings();
    size_t length = strlen(name);
    for (size_t i = 0; i < table.count; i++) {
        if (strncmp(table.rows[i].key, name, length) == 0 && table.rows[i].key[length] == '.') {
            return &table.rows[i];
        }
    }
    return NULL;
}

static void mark_given(lk_settings *settings, const lk_setting *setting, bool given) {
    settings->values.given[setting - lk_scene_settings().rows] = given;
}

// What is a wrong argument after a flag is bad input in a file. Returns false.
static bool blame_input(lk_context *context) {
    if (context->error.status == LK_ERROR_ARGUMENT) {
        context->error.status = LK_ERROR_INPUT;
    }
    return false;
}

typedef struct reader {
    lk_context *context;
    lk_settings *settings;
    const char *path;
    lk_arena scratch;
} reader;

static bool store_from_file(reader *file, const lk_setting *setting, const json_t *value,
                            void *fields) {
    lk_arena *arena = &file->settings->arena;
    if (setting->type != LK_SETTING_PATH || json_string_length(value) == 0) {
        return lk_store_setting(file->context, arena, setting, value, fields);
    }
    const char *path =
        lk_path_beside(file->context, &file->scratch, file->path, json_string_value(value));
    json_t *resolved = json_string_nocheck(path);
    bool stored = lk_store_setting(file->context, arena, setting, resolved, fields);
    json_decref(resolved);
    return stored;
}

static bool read_value(reader *file, const char *key, const json_t *value) {
    const lk_setting *setting = find_setting(file->context, lk_scene_settings(), key);
    if (!setting) {
        return false;
    }
    mark_given(file->settings, setting, true);
    return store_from_file(file, setting, value, &file->settings->values);
}

static bool read_group(reader *file, const char *group, json_t *object) {
    if (!json_is_object(object)) {
        return lk_fail(file->context, LK_ERROR_INPUT, "%s must be an object, such as {\"%s\": ...}",
                       group, strchr(find_group(group)->key, '.') + 1);
    }
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(object, name, value) {
        const char *key = lk_format(file->context, &file->scratch, "%s.%s", group, name);
        if (!key || !read_value(file, key, value)) {
            return false;
        }
    }
    return true;
}

bool lk_read_rule(lk_context *context, lk_rule_kind kind, json_t *object, lk_rule *rule) {
    const lk_rule_section *section = lk_section_of(kind);
    if (!json_is_object(object)) {
        return lk_fail(context, LK_ERROR_INPUT, "must be an object, such as %s", section->example);
    }
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(object, key, value) {
        const lk_setting *setting = find_setting(context, section->table, key);
        // No value of a rule is text, so none needs an arena.
        if (!setting || !lk_store_setting(context, NULL, setting, value, &rule->values)) {
            return blame_input(context);
        }
        rule->given |= 1u << (setting - section->table.rows);
    }
    return true;
}

static bool read_rules(reader *file, lk_rule_kind kind, json_t *object) {
    lk_context *context = file->context;
    lk_arena *arena = &file->settings->arena;
    lk_rules *rules = &file->settings->rules[kind];
    const lk_rule_section *section = lk_section_of(kind);
    if (!json_is_object(object)) {
        return lk_fail(context, LK_ERROR_INPUT, "%s must be an object, such as {\"Lamp*\": %s}",
                       section->key, section->example);
    }
    size_t count = rules->count + json_object_size(object);
    lk_rule *items = lk_resize(context, arena, rules->items, count, sizeof *items);
    if (!items) {
        return false;
    }
    rules->items = items;
    const char *pattern = NULL;
    json_t *value = NULL;
    json_object_foreach(object, pattern, value) {
        lk_rule *rule = &items[rules->count++];
        *rule = (lk_rule){.pattern = lk_format(context, arena, "%s", pattern)};
        if (!rule->pattern || !lk_read_rule(context, kind, value, rule)) {
            char culprit[LK_SETTING_TEXT_SIZE];
            snprintf(culprit, sizeof culprit, "%s \"%s\"", section->key, pattern);
            return lk_blame(context, culprit);
        }
    }
    return true;
}

static bool read_item(reader *file, const lk_list_section *section, json_t *object, void *item) {
    if (!json_is_object(object)) {
        return lk_fail(file->context, LK_ERROR_INPUT, "must be an object, such as %s",
                       section->example);
    }
    memset(item, 0, section->item_size);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(object, key, value) {
        const lk_setting *setting = find_setting(file->context, section->table, key);
        if (!setting || !store_from_file(file, setting, value, item)) {
            return false;
        }
    }
    for (size_t i = 0; i < section->required; i++) {
        if (!json_object_get(object, section->table.rows[i].key)) {
            return lk_fail(file->context, LK_ERROR_INPUT, "\"%s\" is missing",
                           section->table.rows[i].key);
        }
    }
    return true;
}

static bool read_list(reader *file, lk_list_kind kind, json_t *array) {
    lk_setting_list *list = &file->settings->lists[kind];
    const lk_list_section *section = lk_list_section_of(kind);
    if (!json_is_array(array)) {
        return lk_fail(file->context, LK_ERROR_INPUT, "%s must be an array, such as [%s]",
                       section->key, section->example);
    }
    char *items = lk_resize(file->context, &file->settings->arena, list->items,
                            list->count + json_array_size(array), section->item_size);
    if (!items) {
        return false;
    }
    list->items = items;
    for (size_t i = 0; i < json_array_size(array); i++) {
        if (!read_item(file, section, json_array_get(array, i),
                       items + list->count++ * section->item_size)) {
            char culprit[LK_SETTING_TEXT_SIZE];
            snprintf(culprit, sizeof culprit, "%s[%zu]", section->key, i);
            return lk_blame(file->context, culprit);
        }
    }
    return true;
}

static bool read_member(reader *file, const char *key, json_t *value) {
    if (strcmp(key, "$schema") == 0) {
        return true;
    }
    for (lk_rule_kind kind = 0; kind < LK_RULE_KINDS; kind++) {
        if (strcmp(key, lk_section_of(kind)->key) == 0) {
            return read_rules(file, kind, value);
        }
    }
    for (lk_list_kind kind = 0; kind < LK_LIST_KINDS; kind++) {
        if (strcmp(key, lk_list_section_of(kind)->key) == 0) {
            return read_list(file, kind, value);
        }
    }
    if (find_group(key)) {
        return read_group(file, key, value);
    }
    const char *dot = strchr(key, '.');
    if (dot) {
        return lk_fail(file->context, LK_ERROR_INPUT, "write \"%s\" as \"%.*s\": {\"%s\": ...}",
                       key, (int)(dot - key), key, dot + 1);
    }
    return read_value(file, key, value);
}

static bool read_members(reader *file, json_t *root) {
    if (!json_is_object(root)) {
        return lk_fail(file->context, LK_ERROR_INPUT, "settings must be a JSON object");
    }
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(root, key, value) {
        if (!read_member(file, key, value)) {
            return false;
        }
    }
    return true;
}

static bool read_document(reader *file, lk_bytes contents) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    const char *text = (const char *)contents.data;
    size_t skip = strncmp(text, byte_order_mark, 3) == 0 ? 3 : 0;
    json_error_t problem;
    json_t *root = json_loadb(text + skip, contents.size - skip, JSON_REJECT_DUPLICATES, &problem);
    if (!root) {
        return lk_fail(file->context, LK_ERROR_INPUT, "line %d is not valid UTF-8 JSON: %s",
                       problem.line, problem.text);
    }
    bool read = read_members(file, root);
    json_decref(root);
    return read;
}

bool lk_read_settings_file(lk_context *context, lk_settings *settings, const char *path) {
    lk_settings before = *settings;
    reader file = {.context = context, .settings = settings, .path = path};
    lk_bytes contents;
    if (lk_read_file(context, &file.scratch, path, &contents) && !read_document(&file, contents)) {
        settings->values = before.values;
        for (int kind = 0; kind < LK_RULE_KINDS; kind++) {
            settings->rules[kind].count = before.rules[kind].count;
        }
        for (int kind = 0; kind < LK_LIST_KINDS; kind++) {
            settings->lists[kind].count = before.lists[kind].count;
        }
        blame_input(context);
        lk_blame(context, path);
    }
    lk_arena_free(&file.scratch);
    return !lk_failed(context);
}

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
    mark_given(settings, find_setting(context, lk_scene_settings(), key), false);
}

bool lk_read_setting_text(lk_context *context, lk_settings *settings, const char *key,
                          const char *text) {
    const lk_setting *setting = find_setting(context, lk_scene_settings(), key);
    if (!setting) {
        return false;
    }
    lk_setting_values before = settings->values;
    json_t *value = parse_text(setting, text);
    mark_given(settings, setting, true);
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
