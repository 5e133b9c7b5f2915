// New accessors for a draft. Each call returns a new reference to a number, or NULL on failure.
#ifndef LK_STORE_ACCESSORS_H
#define LK_STORE_ACCESSORS_H

#include "store/draft.h"

// Which elements to take from an array, and in what order.
typedef struct lk_selection {
    const uint32_t *numbers; // NULL: the first `count`
    uint32_t count;
} lk_selection;

// Copies elements to a bufferView of their own. Vertices are padded to 4 bytes each.
json_t *lk_store_view(lk_draft *draft, const lk_gltf_accessor *values, lk_selection selection,
                      lk_view_target target);

// A plain accessor for scalars or vectors, without bounds.
json_t *lk_store_accessor(lk_draft *draft, const lk_gltf_accessor *values, lk_selection selection,
                          lk_view_target target);

// Selects from each of the source's accessors that `attributes` names, and returns an object that
// names the copies. They keep their types, names and extras, and get their own bounds.
json_t *lk_store_attributes(lk_draft *draft, json_t *attributes, lk_selection selection,
                            lk_view_target target);

#endif
