#include "import/document.h"

#include <stdio.h>
#include <string.h>

static void out_of_memory(lk_context *context) {
    lk_fail(context, LK_ERROR_MEMORY, "out of memory for the scene's description");
}

bool lk_gltf_create(lk_context *context, lk_gltf *gltf) {
    *gltf = (lk_gltf){
        .root = json_pack("{s{ssss}sis[{}]}", "asset", "version", "2.0", "generator", "Luxkiln",
                          "scene", 0, "scenes"),
    };
    if (!gltf->root) {
        out_of_memory(context);
    }
    return gltf->root != NULL;
}

void lk_set_member(lk_context *context, json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) != 0) {
        out_of_memory(context);
    }
}

json_int_t lk_append_item(lk_context *context, json_t *owner, const char *list, json_t *item) {
    if (!lk_array_field(context, owner, list) && !lk_failed(context)) {
        lk_set_member(context, owner, list, json_array());
    }
    if (lk_failed(context)) {
        json_decref(item);
    } else if (json_array_append_new(json_object_get(owner, list), item) != 0) {
        out_of_memory(context);
    }
    return (json_int_t)lk_list_size(owner, list) - 1;
}

json_t *lk_ensure_object(lk_context *context, json_t *owner, const char *key) {
    if (!json_object_get(owner, key)) {
        lk_set_member(context, owner, key, json_object());
    }
    return lk_object_field(context, owner, key);
}

// Past the end if it is not there.
static size_t place_of_name(const json_t *list, const char *name) {
    size_t i = 0;
    json_t *item = NULL;
    json_array_foreach(list, i, item) {
        if (json_is_string(item) && strcmp(json_string_value(item), name) == 0) {
            break;
        }
    }
    return i;
}

bool lk_uses_extension(const json_t *root, const char *name) {
    const json_t *used = json_object_get(root, "extensionsUsed");
    return place_of_name(used, name) < json_array_size(used);
}

void lk_unlist_extension(json_t *root, const char *name) {
    static const char *const keys[] = {"extensionsUsed", "extensionsRequired"};
    for (size_t i = 0; i < LK_COUNT_OF(keys); i++) {
        json_t *list = json_object_get(root, keys[i]);
        if (json_array_remove(list, place_of_name(list, name)) == 0 && json_array_size(list) == 0) {
            json_object_del(root, keys[i]);
        }
    }
}

void lk_remove_extension(json_t *owner, const char *name) {
    json_t *extensions = json_object_get(owner, "extensions");
    if (json_object_del(extensions, name) == 0 && json_object_size(extensions) == 0) {
        json_object_del(owner, "extensions");
    }
}

json_t *lk_ensure_extension(lk_context *context, lk_gltf *gltf, json_t *owner, const char *name) {
    if (!lk_uses_extension(gltf->root, name)) {
        lk_append_item(context, gltf->root, "extensionsUsed", json_string(name));
    }
    return lk_ensure_object(context, lk_ensure_object(context, owner, "extensions"), name);
}

json_int_t lk_append_view(lk_context *context, lk_gltf *gltf, lk_bytes contents, int target) {
    lk_bytes *buffers =
        lk_resize(context, &gltf->arena, gltf->buffers, gltf->buffer_count + 1, sizeof *buffers);
    if (!buffers) {
        return LK_ABSENT;
    }
    gltf->buffers = buffers;
    json_int_t size = (json_int_t)contents.size;
    json_int_t buffer =
        lk_append_item(context, gltf->root, "buffers", json_pack("{sI}", "byteLength", size));
    if (lk_failed(context)) {
        return LK_ABSENT;
    }
    buffers[gltf->buffer_count++] = contents;
    json_t *view = json_pack("{sIsI}", "buffer", buffer, "byteLength", size);
    if (target) {
        lk_set_member(context, view, "target", json_integer(target));
    }
    return lk_append_item(context, gltf->root, "bufferViews", view);
}

static bool is_text(const char *name) {
    json_t *string = json_string(name);
    bool valid = string != NULL;
    json_decref(string);
    return valid;
}

bool lk_check_name(lk_context *context, const char *name) {
    return !name || is_text(name) || LK_REFUSE(context, "its name is not UTF-8");
}

bool lk_check_id(lk_context *context, const lk_gltf *gltf, const char *field, const char *list,
                 uint32_t number) {
    return number <= lk_list_size(gltf->root, list) ||
           LK_REFUSE(context, "%s has the id %u, but the scene has %zu %s", field, number,
                     lk_list_size(gltf->root, list), list);
}

bool lk_check_floats(lk_context *context, const char *name, const float *values, size_t count,
                     lk_limits limits) {
    for (size_t i = 0; i < count; i++) {
        if (!(values[i] >= limits.lowest && values[i] <= limits.highest)) {
            char element[64];
            snprintf(element, sizeof element, "%s[%zu]", name, i);
            return lk_check_number(context, element, values[i], limits);
        }
    }
    return true;
}

bool lk_blame_desc(lk_context *context, const char *noun, const char *name) {
    return name && is_text(name) ? lk_blame_named(context, noun, name) : lk_blame(context, noun);
}
