// A copy of a glTF document that is being edited. Edits record a failure in the context and take
// NULL for any JSON value, so a run of them needs only one check at its end.
#ifndef LK_STORE_DRAFT_H
#define LK_STORE_DRAFT_H

#include "import/gltf.h"

typedef struct lk_draft {
    lk_context *context;
    const lk_gltf *source; // must outlive the draft, which shares its buffers
    // Each added bufferView has a buffer of its own, which root's "buffers" does not list.
    lk_gltf document;
    size_t buffer_capacity;
    json_t *free_accessors, *free_views; // numbers to use again
} lk_draft;

// Component types, as glTF numbers them.
enum {
    LK_STORED_BYTE = 5120,
    LK_STORED_UNSIGNED_BYTE = 5121,
    LK_STORED_SHORT = 5122,
    LK_STORED_UNSIGNED_SHORT = 5123,
    LK_STORED_UNSIGNED_INT = 5125,
    LK_STORED_FLOAT = 5126,
};

// What a bufferView is for, as glTF numbers it.
typedef enum lk_view_target {
    LK_VIEW_OTHER = 0,
    LK_VIEW_VERTICES = 34962,
    LK_VIEW_INDICES = 34963,
} lk_view_target;

// Free the draft after a failure too.
bool lk_draft_open(lk_context *context, const lk_gltf *source, lk_draft *draft);
void lk_draft_free(lk_draft *draft);

// These two take over the reference to `value`. Appending makes a missing list, and returns the
// new item's number.
void lk_draft_set(lk_draft *draft, json_t *object, const char *key, json_t *value);
size_t lk_draft_append(lk_draft *draft, json_t *object, const char *key, json_t *value);

// Item `number` of the list `key` in `object`, or NULL.
json_t *lk_item_at(const json_t *object, const char *key, size_t number);

// Removes "extensions" too if that leaves it empty.
void lk_remove_extension(json_t *object, const char *name);

// Adds a bufferView over `contents`, which must live as long as the draft. Returns a new
// reference to its number.
json_t *lk_draft_add_view(lk_draft *draft, lk_bytes contents, size_t stride, lk_view_target target);

// Takes over `accessor`, and returns a new reference to its number.
json_t *lk_draft_add_accessor(lk_draft *draft, json_t *accessor);

// Give up an item's bytes. A tiny valid stand-in holds its number until an added item takes it.
void lk_draft_drop_accessor(lk_draft *draft, size_t number);
void lk_draft_drop_view(lk_draft *draft, size_t number);

#endif
