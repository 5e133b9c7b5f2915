#include "store/accessors.h"

#include "import/accessors.h"

#include <string.h>

static const uint8_t *element(const lk_gltf_accessor *values, lk_selection selection, uint32_t i) {
    size_t number = selection.numbers ? selection.numbers[i] : i;
    return values->elements + number * values->element_size;
}

json_t *lk_store_view(lk_draft *draft, const lk_gltf_accessor *values, lk_selection selection,
                      lk_view_target target) {
    size_t size = values->element_size;
    size_t stride = target == LK_TARGET_VERTICES ? (size + 3) / 4 * 4 : size;
    lk_bytes contents = {
        .data = lk_allocate(draft->context, &draft->document.arena, selection.count, stride),
        .size = selection.count * stride,
    };
    if (!contents.data) {
        return NULL;
    }
    for (uint32_t i = 0; i < selection.count; i++) {
        memcpy(contents.data + i * stride, element(values, selection, i), size);
    }
    return lk_draft_add_view(draft, contents, stride == size ? 0 : stride, target);
}

// Takes over `accessor`, which already says what type the values have.
static json_t *add_accessor(lk_draft *draft, json_t *accessor, const lk_gltf_accessor *values,
                            lk_selection selection, lk_view_target target) {
    lk_set_member(draft->context, accessor, "count", json_integer(selection.count));
    lk_set_member(draft->context, accessor, "bufferView",
                  lk_store_view(draft, values, selection, target));
    return lk_draft_add_accessor(draft, accessor);
}

json_t *lk_store_accessor(lk_draft *draft, const lk_gltf_accessor *values, lk_selection selection,
                          lk_view_target target) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    json_t *accessor = json_pack("{sssi}", "type", types[values->components - 1], "componentType",
                                 (int)values->component_type);
    if (values->normalized) {
        lk_set_member(draft->context, accessor, "normalized", json_true());
    }
    return add_accessor(draft, accessor, values, selection, target);
}

static json_t *copy_accessor(lk_draft *draft, const json_t *original, bool is_position,
                             const lk_gltf_accessor *values, lk_selection selection,
                             lk_view_target target) {
    static const char *const stale_keys[] = {"byteOffset", "sparse", "min", "max"};
    json_t *accessor = json_deep_copy(original);
    for (size_t i = 0; i < LK_COUNT_OF(stale_keys); i++) {
        json_object_del(accessor, stale_keys[i]);
    }
    if (is_position || json_object_get(original, "min") || json_object_get(original, "max")) {
        lk_gltf_add_bounds(draft->context, accessor, values, selection.numbers, selection.count);
    }
    return add_accessor(draft, accessor, values, selection, target);
}

static bool check_selection(lk_context *context, const char *name, const lk_gltf_accessor *values,
                            lk_selection selection) {
    for (uint32_t i = 0; i < selection.count; i++) {
        if ((selection.numbers ? selection.numbers[i] : i) >= values->count) {
            return lk_fail(context, LK_ERROR_INPUT, "attribute %s has only %u elements", name,
                           values->count);
        }
    }
    return true;
}

json_t *lk_store_attributes(lk_draft *draft, json_t *attributes, lk_selection selection,
                            lk_view_target target) {
    json_t *copies = json_object();
    const char *name = NULL;
    json_t *number = NULL;
    json_object_foreach(attributes, name, number) {
        lk_arena scratch = {0};
        lk_gltf_accessor values;
        json_int_t index = lk_whole_value(draft->context, number, name);
        if (lk_gltf_read_accessor(draft->context, &scratch, draft->source, index, &values) &&
            check_selection(draft->context, name, &values, selection)) {
            json_t *original = lk_item_at(draft->source->root, "accessors", (size_t)index);
            bool is_position = strcmp(name, "POSITION") == 0;
            lk_set_member(draft->context, copies, name,
                          copy_accessor(draft, original, is_position, &values, selection, target));
        }
        lk_arena_free(&scratch);
    }
    return copies;
}
