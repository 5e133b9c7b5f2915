#include "import/rules.h"

#include "import/record.h"

json_t *lk_extras_of(const json_t *item) {
    return json_object_get(json_object_get(item, "extras"), "luxkiln");
}

bool lk_read_extras(lk_importer *importer, lk_rule_kind kind, json_t *extras, lk_rule *rule) {
    return !extras || lk_read_rule(importer->context, &importer->scratch, kind, extras, rule) ||
           lk_blame(importer->context, "extras.luxkiln");
}

static bool read_pair(lk_importer *importer, lk_rule_kind kind, json_t *pair, lk_rule *rule) {
    rule->pattern = json_string_value(json_array_get(pair, 0));
    if (!rule->pattern) {
        return LK_REFUSE(importer->context, "a rule must be a pattern and an object");
    }
    return lk_read_rule(importer->context, &importer->scratch, kind, json_array_get(pair, 1),
                        rule) ||
           lk_blame_rule(importer->context, kind, rule->pattern);
}

bool lk_open_rules(lk_importer *importer, lk_rule_kind kind, lk_rule_book *book) {
    lk_context *context = importer->context;
    const json_t *record = lk_record_of(importer->gltf->root);
    const json_t *section = lk_object_field(context, record, lk_section_of(kind)->key);
    const json_t *pairs = lk_array_field(context, section, "rules");
    size_t count = json_array_size(pairs);
    if (!lk_check_rule_count(context, kind, count)) {
        return lk_blame_record(context);
    }
    *book = (lk_rule_book){
        .rules = {LK_NEW(context, &importer->scratch, lk_rule, count), .count = count},
        .matched = LK_NEW(context, &importer->scratch, bool, count),
        .profiles = lk_object_field(context, section, "profiles"),
    };
    for (size_t i = 0; i < count && !lk_failed(context); i++) {
        read_pair(importer, kind, json_array_get(pairs, i), &book->rules.items[i]);
    }
    return !lk_failed(context) || lk_blame_record(context);
}

bool lk_rule_matches(lk_rule_book *book, size_t index, const char *name, const char *other_name) {
    const char *pattern = book->rules.items[index].pattern;
    bool matches =
        lk_name_matches(pattern, name) || (other_name && lk_name_matches(pattern, other_name));
    book->matched[index] |= matches;
    return matches;
}

bool lk_close_rules(lk_importer *importer, const lk_rule_book *book, const char *noun) {
    // The bake of a model that is read back with its roles has warned already.
    for (size_t i = 0; !importer->options.roles && i < book->rules.count; i++) {
        if (!book->matched[i]) {
            lk_warn(importer->context, "no %s's name matches \"%s\" in the settings", noun,
                    book->rules.items[i].pattern);
        }
    }
    return true;
}

void lk_merge_rule(lk_rule_kind kind, const lk_rule *rule, lk_rule *sum) {
    lk_apply_rule(kind, rule, &sum->values);
    sum->given |= rule->given;
}
