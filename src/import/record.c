#include "import/record.h"

#include "import/document.h"
#include "import/ies.h"
#include "import/rules.h"
#include "scene/engines.h"

#include <stdio.h>
#include <string.h>

// Writes one section of a record.
typedef struct writer {
    lk_context *context;
    lk_arena scratch;
    lk_rule_kind kind;
    json_t *section;
    json_t *profile_keys; // by path
} writer;

static json_t *our_extras(const json_t *root) {
    return lk_extras_of(json_object_get(root, "asset"));
}

json_t *lk_record_of(const json_t *root) {
    return json_object_get(our_extras(root), "settings");
}

bool lk_blame_record(lk_context *context) {
    lk_blame_input(context);
    return lk_blame(context, "asset.extras.luxkiln.settings");
}

bool lk_read_conventions(lk_context *context, const json_t *root, lk_conventions *conventions) {
    lk_setting_values values = {.conventions = LK_GLTF_CONVENTIONS};
    lk_setting_table table = lk_scene_settings();
    for (const lk_setting *row = table.rows; row < table.rows + table.count; row++) {
        const json_t *value = json_object_get(lk_record_of(root), row->key);
        if (value && lk_is_convention(row) &&
            !lk_store_setting(context, NULL, row, value, &values)) {
            return lk_blame_record(context);
        }
    }
    *conventions = values.conventions;
    conventions->luminance =
        (float)lk_number_field(context, lk_record_of(root), "luminance", 1, (lk_limits){0, 1e9});
    return !lk_failed(context) || lk_blame_record(context);
}

static void write_conventions(lk_context *context, lk_conventions conventions, json_t *record) {
    const lk_setting_values values = {.conventions = conventions};
    const lk_setting_values usual = {.conventions = LK_GLTF_CONVENTIONS};
    lk_setting_table table = lk_scene_settings();
    for (const lk_setting *row = table.rows; row < table.rows + table.count; row++) {
        if (lk_is_convention(row) && memcmp((const char *)&values + row->offset,
                                            (const char *)&usual + row->offset, row->size) != 0) {
            lk_set_member(context, record, row->key, lk_pack_setting(row, &values));
        }
    }
    if (conventions.luminance != 1) {
        lk_set_member(context, record, "luminance", json_real(conventions.luminance));
    }
}

// Keywords come in any encoding, and mean nothing to the light.
static json_t *as_ascii(writer *w, lk_bytes file) {
    char *text =
        lk_format(w->context, &w->scratch, "%.*s", (int)file.size, (const char *)file.data);
    for (char *letter = text; letter && *letter; letter++) {
        if ((uint8_t)*letter >= 0x80) {
            *letter = '?';
        }
    }
    return json_string(text);
}

// Returns the key of the file's text, which is kept once however many lights have it.
static const char *embed_profile(writer *w, const char *path) {
    lk_bytes file;
    lk_light_profile profile;
    if (!json_object_get(w->profile_keys, path) &&
        lk_read_ies_file(w->context, &w->scratch, path, &file, &profile)) {
        json_t *profiles = lk_ensure_object(w->context, w->section, "profiles");
        char key[24];
        snprintf(key, sizeof key, "%zu", json_object_size(profiles));
        lk_set_member(w->context, profiles, key, as_ascii(w, file));
        json_object_set_new_nocheck(w->profile_keys, path, json_string(key));
    }
    return json_string_value(json_object_get(w->profile_keys, path));
}

static json_t *pack_rule(writer *w, lk_rule rule) {
    bool is_light = w->kind == LK_LIGHT_RULES || w->kind == LK_NEW_LIGHTS;
    if (is_light && rule.values.light.ies && rule.values.light.ies[0]) {
        rule.values.light.ies = embed_profile(w, rule.values.light.ies);
    }
    lk_setting_table table = lk_section_of(w->kind)->table;
    json_t *values = json_object();
    for (size_t i = 0; i < table.count; i++) {
        if (rule.given >> i & 1) {
            lk_set_member(w->context, values, table.rows[i].key,
                          lk_pack_setting(&table.rows[i], &rule.values));
        }
    }
    // Converted numbers may have left their ranges, and a new light may be incomplete.
    lk_read_rule(w->context, &w->scratch, w->kind, values, &(lk_rule){0});
    return json_pack("[so]", rule.pattern, values);
}

// Two files may name the same new light, and then the later one changes it key by key.
static lk_rules merge_namesakes(writer *w, lk_rules rules) {
    lk_rules merged = {.items = LK_NEW(w->context, &w->scratch, lk_rule, rules.count)};
    json_t *places = json_object();
    for (size_t i = 0; merged.items && i < rules.count; i++) {
        const lk_rule *rule = &rules.items[i];
        const json_t *place = json_object_get(places, rule->pattern);
        if (place) {
            lk_merge_rule(w->kind, rule, &merged.items[json_integer_value(place)]);
        } else {
            lk_set_member(w->context, places, rule->pattern,
                          json_integer((json_int_t)merged.count));
            merged.items[merged.count++] = *rule;
        }
    }
    json_decref(places);
    return merged;
}

static json_t *make_section(lk_context *context, const lk_settings *settings, lk_rule_kind kind) {
    writer w = {context, .kind = kind, .section = json_object(), .profile_keys = json_object()};
    lk_rules rules = settings->rules[kind];
    rules = kind == LK_NEW_LIGHTS ? merge_namesakes(&w, rules) : rules;
    for (size_t i = 0; i < rules.count && !lk_failed(context); i++) {
        const lk_rule *rule = &rules.items[i];
        json_t *packed = pack_rule(&w, lk_convert_rule(&settings->values, kind, *rule));
        lk_append_item(context, w.section, "rules", packed);
        if (lk_failed(context)) {
            lk_blame_rule(context, kind, rule->pattern);
        }
    }
    json_decref(w.profile_keys);
    lk_arena_free(&w.scratch);
    return w.section;
}

json_t *lk_make_record(lk_context *context, const json_t *root, const lk_settings *settings) {
    lk_conventions conventions;
    if (!lk_read_conventions(context, root, &conventions)) {
        return NULL;
    }
    lk_update_conventions(&settings->values, &conventions);
    json_t *record = json_object();
    write_conventions(context, conventions, record);
    for (lk_rule_kind kind = 0; kind < LK_RULE_KINDS && !lk_failed(context); kind++) {
        const char *key = lk_section_of(kind)->key;
        json_t *earlier = json_object_get(lk_record_of(root), key);
        if (settings->rules[kind].count > 0) {
            lk_set_member(context, record, key, make_section(context, settings, kind));
        } else if (earlier && !settings->rules[kind].is_given) {
            lk_set_member(context, record, key, json_incref(earlier));
        }
    }
    if (lk_failed(context)) {
        json_decref(record);
        return NULL;
    }
    return record;
}

// Extras may be of any type. Those that are no object move into one.
static json_t *ensure_our_extras(lk_context *context, json_t *root) {
    json_t *asset = json_object_get(root, "asset");
    json_t *extras = json_object_get(asset, "extras");
    if (extras && !json_is_object(extras)) {
        lk_set_member(context, asset, "extras", json_pack("{sO}", "extras", extras));
    }
    return lk_ensure_object(context, lk_ensure_object(context, asset, "extras"), "luxkiln");
}

json_t *lk_level_of(const json_t *root) {
    return json_object_get(our_extras(root), "level");
}

void lk_keep_level(lk_context *context, json_t *root, json_t *level) {
    lk_set_member(context, ensure_our_extras(context, root), "level", level);
}

static void drop_if_empty(json_t *owner, const char *key) {
    if (json_object_size(json_object_get(owner, key)) == 0) {
        json_object_del(owner, key);
    }
}

bool lk_keep_record(lk_context *context, json_t *root, json_t *record) {
    json_t *asset = json_object_get(root, "asset");
    if (json_object_size(record) > 0) {
        lk_set_member(context, ensure_our_extras(context, root), "settings", json_incref(record));
    } else if (json_object_del(our_extras(root), "settings") == 0) {
        drop_if_empty(json_object_get(asset, "extras"), "luxkiln");
        drop_if_empty(asset, "extras");
    }
    json_decref(record);
    return !lk_failed(context);
}

bool lk_describe_record(lk_context *context, const json_t *root, lk_scene_data *scene) {
    const json_t *record = lk_record_of(root);
    size_t size = record ? json_dumpb(record, NULL, 0, JSON_COMPACT) : 0;
    char *text = size > 0 ? LK_NEW(context, &scene->arena, char, size + 1) : NULL;
    if (text) {
        json_dumpb(record, text, size, JSON_COMPACT);
    }
    scene->record = text;
    return !lk_failed(context);
}

bool lk_restore_record(lk_context *context, json_t *root, const char *text) {
    json_t *record = json_loads(text ? text : "{}", 0, NULL);
    return record ? lk_keep_record(context, root, record)
                  : lk_fail(context, LK_ERROR_MEMORY, "out of memory for the settings");
}
