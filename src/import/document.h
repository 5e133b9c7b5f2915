// What the builder's functions share. Like fields.h, these record a failure and carry on.
#ifndef LK_IMPORT_DOCUMENT_H
#define LK_IMPORT_DOCUMENT_H

#include "import/builder.h"
#include "import/fields.h"

// Takes over `value`, which is NULL if making it ran out of memory.
void lk_set_member(lk_context *context, json_t *object, const char *key, json_t *value);

// Takes over `item` likewise, appends it to `owner[list]` and returns its index.
json_int_t lk_append_item(lk_context *context, json_t *owner, const char *list, json_t *item);

// `owner[key]`, made if it is absent. NULL on failure.
json_t *lk_ensure_object(lk_context *context, json_t *owner, const char *key);

// Lists an extension as used, and returns its object under `owner`, made if it is absent.
json_t *lk_ensure_extension(lk_context *context, lk_gltf *gltf, json_t *owner, const char *name);

bool lk_uses_extension(const json_t *root, const char *name);

// Takes an extension off the lists of those used and required.
void lk_unlist_extension(json_t *root, const char *name);

// Removes "extensions" too if that leaves it empty.
void lk_remove_extension(json_t *owner, const char *name);

// Adds a buffer and a view of it, and returns the view's index. `contents` lies in the document's
// arena. `target` may be 0.
json_int_t lk_append_view(lk_context *context, lk_gltf *gltf, lk_bytes contents, int target);

bool lk_check_name(lk_context *context, const char *name);

// An id's `number` must be 0 or stand for an item of `list`.
bool lk_check_id(lk_context *context, const lk_gltf *gltf, const char *field, const char *list,
                 uint32_t number);

bool lk_check_floats(lk_context *context, const char *name, const float *values, size_t count,
                     lk_limits limits);

// Puts "mesh 'stairs': ", or "mesh: " if `name` cannot be shown, before the error. Returns false.
bool lk_blame_desc(lk_context *context, const char *noun, const char *name);

#endif
