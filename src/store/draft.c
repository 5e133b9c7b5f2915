#include "store/draft.h"

#include "base/mappings.h"

static bool check_memory(lk_draft *draft, bool enough) {
    return enough || lk_fail(draft->context, LK_ERROR_MEMORY, "out of memory for the model");
}

bool lk_draft_open(lk_context *context, const lk_gltf *source, lk_embedding how, lk_draft *draft) {
    *draft = (lk_draft){
        .context = context,
        .source = source,
        .document = {.root = json_deep_copy(source->root),
                     .path = source->path,
                     .allowed_folder = source->allowed_folder},
        .free_accessors = json_array(),
        .free_views = json_array(),
    };
    lk_gltf *document = &draft->document;
    document->buffers = LK_NEW(context, &document->arena, lk_bytes, source->buffer_count);
    if (!document->buffers || !lk_check_mappings(context, &source->arena)) {
        return false;
    }
    for (size_t i = 0; i < source->buffer_count; i++) {
        document->buffers[document->buffer_count++] = source->buffers[i];
    }
    bool done = check_memory(draft, document->root && draft->free_accessors && draft->free_views) &&
                lk_gltf_embed(context, document, how);
    draft->buffer_capacity = document->buffer_count;
    return done;
}

void lk_draft_free(lk_draft *draft) {
    json_decref(draft->free_accessors);
    json_decref(draft->free_views);
    lk_gltf_free(&draft->document);
}

json_t *lk_item_at(const json_t *object, const char *key, size_t number) {
    return json_array_get(json_object_get(object, key), number);
}

static void replace_item(lk_draft *draft, const char *key, size_t number, json_t *item) {
    json_t *list = json_object_get(draft->document.root, key);
    check_memory(draft, json_array_set_new(list, number, item) == 0);
}

static json_t *add_item(lk_draft *draft, const char *key, json_t *free_numbers, json_t *item) {
    size_t free_count = json_array_size(free_numbers);
    if (free_count == 0) {
        return json_integer(lk_append_item(draft->context, draft->document.root, key, item));
    }
    json_t *number = json_incref(json_array_get(free_numbers, free_count - 1));
    json_array_remove(free_numbers, free_count - 1);
    replace_item(draft, key, (size_t)json_integer_value(number), item);
    return number;
}

static void drop_item(lk_draft *draft, const char *key, json_t *free_numbers, size_t number,
                      json_t *stand_in) {
    replace_item(draft, key, number, stand_in);
    check_memory(draft, json_array_append_new(free_numbers, json_integer((json_int_t)number)) == 0);
}

static json_t *new_view(lk_draft *draft, lk_bytes contents) {
    lk_gltf *document = &draft->document;
    if (document->buffer_count == draft->buffer_capacity) {
        lk_bytes *buffers = lk_resize(draft->context, &document->arena, document->buffers,
                                      2 * draft->buffer_capacity + 1, sizeof *buffers);
        if (!buffers) {
            return NULL;
        }
        document->buffers = buffers;
        draft->buffer_capacity = 2 * draft->buffer_capacity + 1;
    }
    document->buffers[document->buffer_count] = contents;
    return json_pack("{sIsI}", "buffer", (json_int_t)document->buffer_count++, "byteLength",
                     (json_int_t)contents.size);
}

json_t *lk_draft_add_view(lk_draft *draft, lk_bytes contents, size_t stride,
                          lk_view_target target) {
    json_t *view = new_view(draft, contents);
    if (stride) {
        lk_set_member(draft->context, view, "byteStride", json_integer((json_int_t)stride));
    }
    if (target != LK_TARGET_OTHER) {
        lk_set_member(draft->context, view, "target", json_integer(target));
    }
    return add_item(draft, "bufferViews", draft->free_views, view);
}

json_t *lk_draft_add_accessor(lk_draft *draft, json_t *accessor) {
    return add_item(draft, "accessors", draft->free_accessors, accessor);
}

void lk_draft_drop_accessor(lk_draft *draft, size_t number) {
    json_t *one_zero =
        json_pack("{sisiss}", "componentType", LK_GL_FLOAT, "count", 1, "type", "SCALAR");
    drop_item(draft, "accessors", draft->free_accessors, number, one_zero);
}

void lk_draft_drop_view(lk_draft *draft, size_t number) {
    lk_bytes one_zero = {LK_NEW(draft->context, &draft->document.arena, uint8_t, 1), 1};
    drop_item(draft, "bufferViews", draft->free_views, number, new_view(draft, one_zero));
}
