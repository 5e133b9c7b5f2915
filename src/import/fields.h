// Checked reading of JSON members. A member of the wrong type or range is recorded with lk_fail
// and read as if it were absent, so callers read several and then ask lk_failed once.
// An object may be NULL, and then has no members.
#ifndef LK_IMPORT_FIELDS_H
#define LK_IMPORT_FIELDS_H

#include "base/context.h"

#include <float.h>
#include <jansson.h>

// Fallbacks for lk_whole_field.
enum {
    LK_ABSENT = -1,
    LK_REQUIRED = -2, // absence is an error
};

// Both ends are allowed.
typedef struct lk_limits {
    double lowest, highest;
} lk_limits;

#define LK_ANY_FLOAT ((lk_limits){-FLT_MAX, FLT_MAX})
#define LK_NOT_NEGATIVE ((lk_limits){0, FLT_MAX})
#define LK_ZERO_TO_ONE ((lk_limits){0, 1})

// Records LK_ERROR_INPUT and gives false.
#define LK_REFUSE(context, ...) (lk_fail(context, LK_ERROR_INPUT, __VA_ARGS__), false)

bool lk_check_number(lk_context *context, const char *name, double value, lk_limits limits);

json_t *lk_object_field(lk_context *context, const json_t *object, const char *key);
json_t *lk_array_field(lk_context *context, const json_t *object, const char *key);
const char *lk_string_field(lk_context *context, const json_t *object, const char *key,
                            const char *fallback);
bool lk_flag_field(lk_context *context, const json_t *object, const char *key);
double lk_number_field(lk_context *context, const json_t *object, const char *key, double fallback,
                       lk_limits limits);

// An array of exactly `count` numbers. If it is absent, `values` stay and the result is false.
bool lk_numbers_field(lk_context *context, const json_t *object, const char *key, double *values,
                      size_t count, lk_limits limits);

// An index, count or size: from 0 to 2^53, so that a few can be added without overflow.
int64_t lk_whole_field(lk_context *context, const json_t *object, const char *key,
                       int64_t fallback);

// The same for a value that is at hand. Negative on failure.
int64_t lk_whole_value(lk_context *context, const json_t *value, const char *name);

// An index without a check: SIZE_MAX if the value is none.
size_t lk_index_in(const json_t *value);

// The object under "extensions" with this name, or NULL.
json_t *lk_extension_field(lk_context *context, const json_t *object, const char *name);

// The object at `index` in the array `owner[list]`, or NULL after lk_fail.
json_t *lk_list_item(lk_context *context, const json_t *owner, const char *list, int64_t index);

size_t lk_list_size(const json_t *owner, const char *list);

// An item's name, or "".
const char *lk_item_name(const json_t *item);

typedef struct lk_uv_set_name {
    char text[24];
} lk_uv_set_name;

// TEXCOORD_`set`.
lk_uv_set_name lk_name_uv_set(uint32_t set);

// Puts "mesh 'stairs': " before the error, and returns false.
bool lk_blame_named(lk_context *context, const char *noun, const char *name);

// The same, but with "mesh 3: " if the item has no name.
bool lk_blame_item(lk_context *context, const char *noun, const json_t *item, int64_t index);

#endif
