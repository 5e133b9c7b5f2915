// Settings from a JSON file.
#include "base/mappings.h"
#include "scene/settings.h"
#include "scene/settings_syntax.h"

#include <stdio.h>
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

const lk_setting *lk_find_setting(lk_context *context, lk_setting_table table, const char *key) {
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

void lk_mark_given(lk_settings *settings, const lk_setting *setting, bool given) {
    settings->values.given[setting - lk_scene_settings().rows] = given;
}

bool lk_blame_input(lk_context *context) {
    if (context->error.status == LK_ERROR_ARGUMENT) {
        context->error.status = LK_ERROR_INPUT;
    }
    return false;
}

typedef struct reader {
    lk_context *context;
    lk_settings *settings;
    lk_arena *arena;  // for text that is kept
    const char *path; // NULL for values from a model
    lk_arena scratch;
} reader;

// Windows paths work everywhere, unless JSON has taken their backslashes for escapes.
static const char *resolve_path(reader *file, const lk_setting *setting, const char *written) {
    if (strpbrk(written, "\b\f\n\r\t")) {
        lk_fail(file->context, LK_ERROR_INPUT, "%s: " LK_BACKSLASH_ADVICE, setting->key);
        return NULL;
    }
    char *name = lk_format(file->context, &file->scratch, "%s", written);
    for (char *letter = name; letter && *letter; letter++) {
        if (*letter == '\\') {
            *letter = '/';
        }
    }
    return name ? lk_path_beside(file->context, &file->scratch, file->path, name) : NULL;
}

static bool store_from_file(reader *file, const lk_setting *setting, const json_t *value,
                            void *fields) {
    if (setting->type != LK_SETTING_PATH || json_string_length(value) == 0 || !file->path) {
        return lk_store_setting(file->context, file->arena, setting, value, fields);
    }
    json_t *resolved = json_string_nocheck(resolve_path(file, setting, json_string_value(value)));
    bool stored = lk_store_setting(file->context, file->arena, setting, resolved, fields);
    json_decref(resolved);
    return stored;
}

static bool read_value(reader *file, const char *key, const json_t *value) {
    const lk_setting *setting = lk_find_setting(file->context, lk_scene_settings(), key);
    if (!setting) {
        return false;
    }
    lk_mark_given(file->settings, setting, true);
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

// `given` gets a bit for each row that the object has.
static bool read_object(reader *file, lk_setting_table table, const char *example, json_t *object,
                        void *fields, uint32_t *given) {
    if (!json_is_object(object)) {
        return lk_fail(file->context, LK_ERROR_INPUT, "must be an object, such as %s", example);
    }
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(object, key, value) {
        const lk_setting *setting = lk_find_setting(file->context, table, key);
        if (!setting || !store_from_file(file, setting, value, fields)) {
            return lk_blame_input(file->context);
        }
        *given |= 1u << (setting - table.rows);
    }
    return true;
}

static bool read_rule(reader *file, lk_rule_kind kind, json_t *object, lk_rule *rule) {
    const lk_rule_section *section = lk_section_of(kind);
    return read_object(file, section->table, section->example, object, &rule->values, &rule->given);
}

bool lk_read_rule(lk_context *context, lk_arena *arena, lk_rule_kind kind, json_t *object,
                  lk_rule *rule) {
    return read_rule(&(reader){.context = context, .arena = arena}, kind, object, rule) &&
           (kind != LK_NEW_LIGHTS || rule->given & (LK_LIGHT_BIT(intensity) | LK_LIGHT_BIT(ies)) ||
            lk_fail(context, LK_ERROR_INPUT, "\"intensity\" is missing"));
}

bool lk_check_rule_count(lk_context *context, lk_rule_kind kind, size_t count) {
    return kind == LK_NEW_LIGHTS || count <= LK_MAX_PATTERNS ||
           lk_fail(context, LK_ERROR_INPUT, "%s has %zu patterns; the limit is %d",
                   lk_section_of(kind)->key, count, LK_MAX_PATTERNS);
}

bool lk_blame_rule(lk_context *context, lk_rule_kind kind, const char *pattern) {
    char culprit[LK_SETTING_TEXT_SIZE];
    snprintf(culprit, sizeof culprit, "%s \"%s\"", lk_section_of(kind)->key, pattern);
    lk_blame_input(context);
    return lk_blame(context, culprit);
}

static bool read_rules(reader *file, lk_rule_kind kind, json_t *object) {
    lk_context *context = file->context;
    lk_arena *arena = file->arena;
    lk_rules *rules = &file->settings->rules[kind];
    const lk_rule_section *section = lk_section_of(kind);
    if (!json_is_object(object)) {
        return lk_fail(context, LK_ERROR_INPUT, "%s must be an object, such as {\"Lamp*\": %s}",
                       section->key, section->example);
    }
    size_t count = rules->count + json_object_size(object);
    if (!lk_check_rule_count(context, kind, count)) {
        return false;
    }
    lk_rule *items = lk_resize(context, arena, rules->items, count, sizeof *items);
    if (!items) {
        return false;
    }
    rules->items = items;
    rules->is_given = true;
    const char *pattern = NULL;
    json_t *value = NULL;
    json_object_foreach(object, pattern, value) {
        lk_rule *rule = &items[rules->count++];
        *rule = (lk_rule){.pattern = lk_format(context, arena, "%s", pattern)};
        if (!rule->pattern || !read_rule(file, kind, value, rule)) {
            return lk_blame_rule(context, kind, pattern);
        }
    }
    return true;
}

static bool read_item(reader *file, const lk_list_section *section, json_t *object, void *item) {
    uint32_t given = 0;
    memset(item, 0, section->item_size);
    if (!read_object(file, section->table, section->example, object, item, &given)) {
        return false;
    }
    for (size_t i = 0; i < section->required; i++) {
        if (!(given >> i & 1)) {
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
    char *items = lk_resize(file->context, file->arena, list->items,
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

bool lk_read_settings(lk_context *context, lk_settings *settings, const char *path,
                      lk_bytes contents) {
    lk_settings before = *settings;
    reader file = {
        .context = context, .settings = settings, .arena = &settings->arena, .path = path};
    json_t *root = lk_parse_settings(context, contents);
    if (!root || !read_members(&file, root)) {
        settings->values = before.values;
        for (int kind = 0; kind < LK_RULE_KINDS; kind++) {
            settings->rules[kind].count = before.rules[kind].count;
            settings->rules[kind].is_given = before.rules[kind].is_given;
        }
        for (int kind = 0; kind < LK_LIST_KINDS; kind++) {
            settings->lists[kind].count = before.lists[kind].count;
        }
        lk_blame_input(context);
        lk_blame(context, path);
    }
    json_decref(root);
    lk_arena_free(&file.scratch);
    return !lk_failed(context);
}

bool lk_read_settings_file(lk_context *context, lk_settings *settings, const char *path) {
    lk_arena scratch = {0};
    lk_bytes contents;
    bool read = lk_map_file(context, &scratch, path, LK_MAX_SETTINGS_SIZE + 1, &contents) &&
                lk_read_settings(context, settings, path, contents);
    lk_arena_free(&scratch);
    return read;
}
