// A copy of a glTF document that is being edited. Edits record a failure in the context and take
// NULL for any JSON value, so a run of them needs only one check at its end.
#ifndef LK_STORE_DRAFT_H
#define LK_STORE_DRAFT_H

#include "import/attachments.h"
#include "import/constants.h"
#include "import/document.h"

typedef struct lk_draft {
    lk_context *context;
    const lk_gltf *source; // must outlive the draft, which shares its buffers
    // Each added bufferView has a buffer of its own, which root's "buffers" does not list.
    lk_gltf document;
    size_t buffer_capacity;
    json_t *free_accessors, *free_views; // numbers to use again
} lk_draft;

// What a bufferView is for, as glTF numbers it.
typedef enum lk_view_target {
    LK_TARGET_OTHER = 0,
    LK_TARGET_VERTICES = LK_GL_ARRAY_BUFFER,
    LK_TARGET_INDICES = LK_GL_ELEMENT_ARRAY_BUFFER,
} lk_view_target;

// Embeds the files that the source names. Free the draft after a failure too.
bool lk_draft_open(lk_context *context, const lk_gltf *source, lk_embedding how, lk_draft *draft);
void lk_draft_free(lk_draft *draft);

// Item `number` of the list `key` in `object`, or NULL.
json_t *lk_item_at(const json_t *object, const char *key, size_t number);

// Adds a bufferView over `contents`, which must live as long as the draft. Returns a new
// reference to its number.
json_t *lk_draft_add_view(lk_draft *draft, lk_bytes contents, size_t stride, lk_view_target target);

// Takes over `accessor`, and returns a new reference to its number.
json_t *lk_draft_add_accessor(lk_draft *draft, json_t *accessor);

// Give up an item's bytes. A tiny valid stand-in holds its number until an added item takes it.
void lk_draft_drop_accessor(lk_draft *draft, size_t number);
void lk_draft_drop_view(lk_draft *draft, size_t number);

#endif
