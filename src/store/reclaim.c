// An extension that we do not know may hold the number of an accessor or a bufferView anywhere,
// so every whole number inside one counts as a use of both.
#include "store/reclaim.h"

#include "store/accessors.h"

#include <string.h>

typedef struct marks {
    bool *marked;
    size_t count;
} marks;

typedef struct uses {
    marks accessors;
    marks whole_views; // used by something other than an accessor's plain elements
} uses;

static bool make_marks(lk_draft *draft, lk_arena *arena, const char *key, marks *result) {
    result->count = json_array_size(json_object_get(draft->source->root, key));
    result->marked = LK_NEW(draft->context, arena, bool, result->count);
    return result->marked != NULL;
}

// The mark that a JSON number stands for, or NULL.
static bool *find_mark(marks list, const json_t *number) {
    size_t index = lk_index_in(number);
    return index < list.count ? &list.marked[index] : NULL;
}

// Marks every whole number in `value`, at any depth.
static void mark(marks list, json_t *value) {
    bool *found = find_mark(list, value);
    if (found) {
        *found = true;
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        mark(list, json_array_get(value, i));
    }
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach(value, key, member) {
        mark(list, member);
    }
}

static void mark_in_each(marks list, const json_t *objects, const char *key) {
    for (size_t i = 0; i < json_array_size(objects); i++) {
        mark(list, json_object_get(json_array_get(objects, i), key));
    }
}

static bool holds_no_data(const char *extension) {
    static const char *const families[] = {
        "KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_",          "EXT_lights_area",
        "KHR_node_",      "KHR_xmp",      "MSFT_lod",     "KHR_animation_pointer"};
    for (size_t i = 0; i < LK_COUNT_OF(families); i++) {
        if (strncmp(extension, families[i], strlen(families[i])) == 0) {
            return true;
        }
    }
    return false;
}

static void mark_extension(const uses *found, const char *name, json_t *extension) {
    if (strcmp(name, "EXT_mesh_gpu_instancing") == 0) {
        mark(found->accessors, extension);
    } else if (strcmp(name, "EXT_lights_ies") == 0) {
        mark_in_each(found->whole_views, json_object_get(extension, "lights"), "bufferView");
    } else if (!holds_no_data(name)) {
        mark(found->accessors, extension);
        mark(found->whole_views, extension);
    }
}

static void mark_extensions(const uses *found, json_t *value) {
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach(json_object_get(value, "extensions"), key, member) {
        mark_extension(found, key, member);
    }
    json_object_foreach(value, key, member) {
        mark_extensions(found, member);
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        mark_extensions(found, json_array_get(value, i));
    }
}

static bool find_uses(lk_draft *draft, lk_arena *arena, json_t *root, uses *found) {
    if (!make_marks(draft, arena, "accessors", &found->accessors) ||
        !make_marks(draft, arena, "bufferViews", &found->whole_views)) {
        return false;
    }
    size_t i = 0;
    json_t *item = NULL;
    json_array_foreach(json_object_get(root, "meshes"), i, item) {
        json_t *primitives = json_object_get(item, "primitives");
        mark_in_each(found->accessors, primitives, "attributes");
        mark_in_each(found->accessors, primitives, "indices");
        mark_in_each(found->accessors, primitives, "targets");
    }
    json_array_foreach(json_object_get(root, "animations"), i, item) {
        mark_in_each(found->accessors, json_object_get(item, "samplers"), "input");
        mark_in_each(found->accessors, json_object_get(item, "samplers"), "output");
    }
    mark_in_each(found->accessors, json_object_get(root, "skins"), "inverseBindMatrices");
    mark_in_each(found->whole_views, json_object_get(root, "images"), "bufferView");
    mark_extensions(found, root);
    return true;
}

static void mark_sparse_views(marks views, const json_t *accessor) {
    json_t *sparse = json_object_get(accessor, "sparse");
    mark(views, json_object_get(json_object_get(sparse, "indices"), "bufferView"));
    mark(views, json_object_get(json_object_get(sparse, "values"), "bufferView"));
}

// Drops the unused accessors, and marks the views that they leave with dead bytes.
static void drop_accessors(lk_draft *draft, const uses *before, const uses *after,
                           marks dead_views) {
    for (size_t i = before->accessors.count; i-- > 0;) {
        json_t *accessor = lk_item_at(draft->source->root, "accessors", i);
        if (before->accessors.marked[i] && !after->accessors.marked[i]) {
            mark(dead_views, json_object_get(accessor, "bufferView"));
            mark_sparse_views(dead_views, accessor);
            lk_draft_drop_accessor(draft, i);
        } else {
            mark_sparse_views(after->whole_views, accessor);
        }
    }
    for (size_t i = 0; i < dead_views.count; i++) {
        bool unused = dead_views.marked[i] || before->whole_views.marked[i];
        dead_views.marked[i] = unused && !after->whole_views.marked[i];
    }
}

// Gives an accessor that shared a dropped view a view of its own.
static void move_accessor(lk_draft *draft, size_t number, json_t *accessor) {
    size_t view_number = lk_index_in(json_object_get(accessor, "bufferView"));
    json_t *view = lk_item_at(draft->source->root, "bufferViews", view_number);
    lk_view_target target = (lk_view_target)json_integer_value(json_object_get(view, "target"));
    if (json_object_get(view, "byteStride")) {
        target = LK_TARGET_VERTICES;
    }
    lk_arena scratch = {0};
    lk_gltf_accessor values;
    if (lk_gltf_read_accessor(draft->context, &scratch, draft->source, (json_int_t)number,
                              &values)) {
        lk_selection all = {.count = values.count};
        lk_set_member(draft->context, accessor, "bufferView",
                      lk_store_view(draft, &values, all, target));
        json_object_del(accessor, "byteOffset");
    }
    lk_arena_free(&scratch);
}

static void drop_views(lk_draft *draft, size_t accessor_count, marks dead_views) {
    for (size_t i = dead_views.count; i-- > 0;) {
        if (dead_views.marked[i]) {
            lk_draft_drop_view(draft, i);
        }
    }
    for (size_t i = 0; i < accessor_count; i++) {
        json_t *accessor = lk_item_at(draft->document.root, "accessors", i);
        const bool *dead = find_mark(dead_views, json_object_get(accessor, "bufferView"));
        if (dead && *dead) {
            move_accessor(draft, i, accessor);
        }
    }
}

bool lk_reclaim_accessors(lk_draft *draft) {
    lk_arena scratch = {0};
    uses before, after;
    marks dead_views;
    if (find_uses(draft, &scratch, draft->source->root, &before) &&
        find_uses(draft, &scratch, draft->document.root, &after) &&
        make_marks(draft, &scratch, "bufferViews", &dead_views)) {
        drop_accessors(draft, &before, &after, dead_views);
        drop_views(draft, before.accessors.count, dead_views);
    }
    lk_arena_free(&scratch);
    return !lk_failed(draft->context);
}
