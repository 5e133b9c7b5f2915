// What the steps that apply settings share: an item's own extras, and the rules of the record.
#ifndef LK_IMPORT_RULES_H
#define LK_IMPORT_RULES_H

#include "import/importer.h"

typedef struct lk_rule_book {
    lk_rules rules;
    bool *matched;          // for each rule
    const json_t *profiles; // the texts of IES files, by the keys that rules give
} lk_rule_book;

// An item's extras.luxkiln, or NULL.
json_t *lk_extras_of(const json_t *item);

// `extras` may be NULL.
bool lk_read_extras(lk_importer *importer, lk_rule_kind kind, json_t *extras, lk_rule *rule);

bool lk_open_rules(lk_importer *importer, lk_rule_kind kind, lk_rule_book *book);

// `other_name` may be NULL.
bool lk_rule_matches(lk_rule_book *book, size_t index, const char *name, const char *other_name);

// Warns of each rule that has matched no `noun`, and returns true.
bool lk_close_rules(lk_importer *importer, const lk_rule_book *book, const char *noun);

// Lays a later rule over `sum`.
void lk_merge_rule(lk_rule_kind kind, const lk_rule *rule, lk_rule *sum);

#endif
