#include "import/fields.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define LARGEST_WHOLE 9007199254740992.0

bool lk_check_number(lk_context *context, const char *name, double value, lk_limits limits) {
    if (isnan(value)) {
        return LK_REFUSE(context, "%s is not a number", name);
    }
    if (value < limits.lowest) {
        return LK_REFUSE(context, "%s is %.9g, but must be at least %.9g", name, value,
                         limits.lowest);
    }
    if (value > limits.highest) {
        return LK_REFUSE(context, "%s is %.9g, but must be at most %.9g", name, value,
                         limits.highest);
    }
    return true;
}

static json_t *typed_field(lk_context *context, const json_t *object, const char *key,
                           json_type type, const char *type_name) {
    json_t *value = json_object_get(object, key);
    if (value && json_typeof(value) != type) {
        lk_fail(context, LK_ERROR_INPUT, "%s must be %s", key, type_name);
        return NULL;
    }
    return value;
}

json_t *lk_object_field(lk_context *context, const json_t *object, const char *key) {
    return typed_field(context, object, key, JSON_OBJECT, "an object");
}

json_t *lk_array_field(lk_context *context, const json_t *object, const char *key) {
    return typed_field(context, object, key, JSON_ARRAY, "an array");
}

const char *lk_string_field(lk_context *context, const json_t *object, const char *key,
                            const char *fallback) {
    const json_t *value = typed_field(context, object, key, JSON_STRING, "a string");
    return value ? json_string_value(value) : fallback;
}

bool lk_flag_field(lk_context *context, const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    if (value && !json_is_boolean(value)) {
        return LK_REFUSE(context, "%s must be true or false", key);
    }
    return json_is_true(value);
}

static double number_value(lk_context *context, const json_t *value, const char *name,
                           double fallback, lk_limits limits) {
    if (!json_is_number(value)) {
        lk_fail(context, LK_ERROR_INPUT, "%s is not a number", name);
        return fallback;
    }
    double number = json_number_value(value);
    return lk_check_number(context, name, number, limits) ? number : fallback;
}

double lk_number_field(lk_context *context, const json_t *object, const char *key, double fallback,
                       lk_limits limits) {
    const json_t *value = json_object_get(object, key);
    return value ? number_value(context, value, key, fallback, limits) : fallback;
}

bool lk_numbers_field(lk_context *context, const json_t *object, const char *key, double *values,
                      size_t count, lk_limits limits) {
    const json_t *array = json_object_get(object, key);
    if (!array) {
        return false;
    }
    if (json_array_size(array) != count) {
        return LK_REFUSE(context, "%s must be an array of %zu numbers", key, count);
    }
    for (size_t i = 0; i < count; i++) {
        values[i] = number_value(context, json_array_get(array, i), key, values[i], limits);
    }
    return true;
}

// glTF lets a whole number be written as 3.0 or 3e0.
int64_t lk_whole_value(lk_context *context, const json_t *value, const char *name) {
    double number = json_is_number(value) ? json_number_value(value) : -1;
    if (number < 0 || number != floor(number)) {
        lk_fail(context, LK_ERROR_INPUT, "%s must be a whole number, 0 or more", name);
        return LK_ABSENT;
    }
    if (!lk_check_number(context, name, number, (lk_limits){0, LARGEST_WHOLE})) {
        return LK_ABSENT;
    }
    return (int64_t)number;
}

int64_t lk_whole_field(lk_context *context, const json_t *object, const char *key,
                       int64_t fallback) {
    const json_t *value = json_object_get(object, key);
    if (!value && fallback == LK_REQUIRED) {
        lk_fail(context, LK_ERROR_INPUT, "%s is missing", key);
    }
    int64_t whole = value ? lk_whole_value(context, value, key) : LK_ABSENT;
    return whole >= 0 ? whole : fallback;
}

size_t lk_index_in(const json_t *value) {
    double number = json_is_number(value) ? json_number_value(value) : -1;
    bool is_whole = number >= 0 && number <= LARGEST_WHOLE && number == floor(number);
    return is_whole ? (size_t)number : SIZE_MAX;
}

json_t *lk_extension_field(lk_context *context, const json_t *object, const char *name) {
    return lk_object_field(context, lk_object_field(context, object, "extensions"), name);
}

json_t *lk_list_item(lk_context *context, const json_t *owner, const char *list, int64_t index) {
    const json_t *array = lk_array_field(context, owner, list);
    if (index < 0 || (uint64_t)index >= json_array_size(array)) {
        lk_fail(context, LK_ERROR_INPUT, "%s[%" PRId64 "] does not exist (there are %zu)", list,
                index, json_array_size(array));
        return NULL;
    }
    json_t *item = json_array_get(array, (size_t)index);
    if (!json_is_object(item)) {
        lk_fail(context, LK_ERROR_INPUT, "%s[%" PRId64 "] must be an object", list, index);
        return NULL;
    }
    return item;
}

size_t lk_list_size(const json_t *owner, const char *list) {
    return json_array_size(json_object_get(owner, list));
}

const char *lk_item_name(const json_t *item) {
    const char *name = json_string_value(json_object_get(item, "name"));
    return name ? name : "";
}

// How much of a name an error shows, so that the cause still fits. Never ends inside a character.
static int shown_length(const char *name) {
    int length = 0;
    while (name[length] && length < 80) {
        length++;
    }
    while (length > 0 && (name[length] & 0xc0) == 0x80) {
        length--;
    }
    return length;
}

bool lk_blame_named(lk_context *context, const char *noun, const char *name) {
    char culprit[128];
    snprintf(culprit, sizeof culprit, "%s '%.*s'", noun, shown_length(name), name);
    return lk_blame(context, culprit);
}

bool lk_blame_item(lk_context *context, const char *noun, const json_t *item, int64_t index) {
    if (lk_item_name(item)[0]) {
        return lk_blame_named(context, noun, lk_item_name(item));
    }
    char culprit[64];
    snprintf(culprit, sizeof culprit, "%s %" PRId64, noun, index);
    return lk_blame(context, culprit);
}

lk_uv_set_name lk_name_uv_set(uint32_t set) {
    lk_uv_set_name name;
    snprintf(name.text, sizeof name.text, "TEXCOORD_%u", set);
    return name;
}
