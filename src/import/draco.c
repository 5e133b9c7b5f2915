// KHR_draco_mesh_compression: each compressed primitive's accessors get plain views.
#include "import/compression.h"

#include "import/accessors.h"
#include "import/constants.h"
#include "import/document.h"
#include "import/draco_glue.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char extension_name[] = "KHR_draco_mesh_compression";

typedef struct expander {
    lk_context *context;
    lk_gltf *gltf;
    // Under "spent" the views that were decoded, and under the text of a primitive's extension and
    // attributes the first primitive that had them.
    json_t *notes;
    double size; // of all that has been decoded
    lk_draco_mesh mesh;
} expander;

static bool make_room(expander *e, size_t count, size_t size, lk_bytes *room) {
    e->size += (double)count * (double)size;
    *room = (lk_bytes){NULL, count * size};
    if (lk_check_data_size(e->context, e->size)) {
        room->data = lk_allocate(e->context, &e->gltf->arena, count, size);
    }
    return room->data != NULL;
}

// The accessor that `owner[key]` names, ready for new data. One that has data already, a fallback
// or another primitive's, is left for a copy.
static json_t *claim_accessor(expander *e, json_t *owner, const char *key, uint32_t count) {
    size_t index = lk_index_in(json_object_get(owner, key));
    json_t *accessor = json_array_get(json_object_get(e->gltf->root, "accessors"), index);
    if (!accessor || json_object_get(accessor, "bufferView")) {
        json_t *copy = accessor ? json_copy(accessor) : json_object();
        json_int_t number = lk_append_item(e->context, e->gltf->root, "accessors", copy);
        lk_set_member(e->context, owner, key, json_integer(number));
        accessor = lk_failed(e->context) ? NULL : copy;
    }
    json_object_del(accessor, "byteOffset");
    json_object_del(accessor, "min");
    json_object_del(accessor, "max");
    lk_set_member(e->context, accessor, "count", json_integer(count));
    return accessor;
}

static bool expand_indices(expander *e, json_t *primitive) {
    size_t count = 3 * (size_t)e->mesh.triangle_count;
    lk_bytes room;
    if (count == 0 || !make_room(e, count, sizeof(uint32_t), &room)) {
        return count == 0;
    }
    lk_draco_read_indices(&e->mesh, (uint32_t *)room.data);
    json_t *accessor = claim_accessor(e, primitive, "indices", (uint32_t)count);
    json_int_t view = lk_append_view(e->context, e->gltf, room, LK_GL_ELEMENT_ARRAY_BUFFER);
    lk_set_member(e->context, accessor, "bufferView", json_integer(view));
    lk_set_member(e->context, accessor, "componentType", json_integer(LK_GL_UNSIGNED_INT));
    lk_set_member(e->context, accessor, "type", json_string("SCALAR"));
    json_object_del(primitive, "mode"); // Draco gives a strip back as a list
    return !lk_failed(e->context);
}

// Quantisation leaves values a little off what glTF demands of them.
static void mend_element(const char *name, bool has_more_weights, float *v, uint32_t components) {
    float scale = 1;
    uint32_t scaled = components;
    if (components >= 3 && (strcmp(name, "NORMAL") == 0 || strcmp(name, "TANGENT") == 0)) {
        scale = 1 / sqrtf(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
        scaled = 3;
    } else if (components == 4 && strcmp(name, "WEIGHTS_0") == 0 && !has_more_weights) {
        scale = 1 / (v[0] + v[1] + v[2] + v[3]);
    }
    for (uint32_t i = 0; i < components; i++) {
        if (i >= scaled) {
            v[i] = copysignf(1, v[i]);
        } else if (strcmp(name, "COLOR_0") == 0) {
            v[i] = fminf(fmaxf(v[i], 0), 1);
        } else if (isfinite(scale)) {
            v[i] *= scale;
        }
    }
}

static bool expand_attribute(expander *e, json_t *attributes, const char *name, const json_t *id) {
    lk_context *context = e->context;
    lk_gltf_accessor values;
    int64_t index = lk_whole_field(context, attributes, name, LK_REQUIRED);
    if (!lk_gltf_describe_accessor(context, e->gltf, index, &values)) {
        return false;
    }
    values.count = e->mesh.vertex_count;
    size_t stride = (values.element_size + 3) / 4 * 4;
    lk_bytes room;
    if (!make_room(e, values.count, stride, &room)) {
        return false;
    }
    if (!lk_draco_read_attribute(&e->mesh, (uint32_t)lk_index_in(id), values.component_type,
                                 values.components, stride, room.data)) {
        return LK_REFUSE(context, "its Draco data has no %s of the accessor's type", name);
    }
    bool has_more_weights = json_object_get(attributes, "WEIGHTS_1");
    for (size_t i = 0; values.component_type == LK_GL_FLOAT && i < values.count; i++) {
        mend_element(name, has_more_weights, (float *)(room.data + i * stride), values.components);
    }
    json_t *accessor = claim_accessor(e, attributes, name, values.count);
    json_int_t view = lk_append_view(context, e->gltf, room, LK_GL_ARRAY_BUFFER);
    lk_set_member(context, lk_list_item(context, e->gltf->root, "bufferViews", view), "byteStride",
                  json_integer((json_int_t)stride));
    lk_set_member(context, accessor, "bufferView", json_integer(view));
    if (strcmp(name, "POSITION") == 0) {
        values.elements = room.data;
        values.element_size = (uint32_t)stride;
        lk_gltf_add_bounds(context, accessor, &values, NULL, values.count);
    }
    return !lk_failed(context);
}

static bool expand_primitive(expander *e, json_t *primitive, const json_t *extension) {
    lk_context *context = e->context;
    json_t *attributes = lk_object_field(context, primitive, "attributes");
    json_t *ids = lk_object_field(context, extension, "attributes");
    int64_t view = lk_whole_field(context, extension, "bufferView", LK_REQUIRED);
    lk_bytes stream;
    if (!lk_gltf_read_view(context, e->gltf, view, &stream)) {
        return false;
    }
    bool good = (lk_draco_open(stream.data, stream.size, &e->mesh) && e->mesh.vertex_count > 0) ||
                LK_REFUSE(context, "its Draco data is damaged");
    good = good && expand_indices(e, primitive);
    const char *name = NULL;
    json_t *id = NULL;
    json_object_foreach(ids, name, id) {
        good = good &&
               (!json_object_get(attributes, name) || expand_attribute(e, attributes, name, id));
    }
    lk_draco_close(&e->mesh);
    if (good) {
        lk_append_item(context, e->notes, "spent", json_integer(view));
    }
    return !lk_failed(context);
}

// Meshes that differ only in material share a stream and its accessors, and go on sharing them.
static bool expand_once(expander *e, json_t *primitive) {
    static const char *const shared[] = {"attributes", "indices", "mode"};
    const json_t *extension = lk_extension_field(e->context, primitive, extension_name);
    if (!extension) {
        return !lk_failed(e->context);
    }
    json_t *data = json_pack("[OO?]", extension, json_object_get(primitive, "attributes"));
    char *key = json_dumps(data, JSON_COMPACT | JSON_SORT_KEYS);
    json_decref(data);
    const json_t *twin = key ? json_object_get(e->notes, key) : NULL;
    for (size_t i = 0; twin && i < LK_COUNT_OF(shared); i++) {
        json_object_del(primitive, shared[i]);
        if (json_object_get(twin, shared[i])) {
            lk_set_member(e->context, primitive, shared[i],
                          json_deep_copy(json_object_get(twin, shared[i])));
        }
    }
    if (!twin && expand_primitive(e, primitive, extension)) {
        lk_set_member(e->context, e->notes, key, json_incref(primitive));
    }
    free(key);
    lk_remove_extension(primitive, extension_name);
    return !lk_failed(e->context);
}

static bool expand_meshes(expander *e) {
    size_t m = 0, p = 0;
    json_t *mesh = NULL, *primitive = NULL;
    json_array_foreach(json_object_get(e->gltf->root, "meshes"), m, mesh) {
        json_array_foreach(json_object_get(mesh, "primitives"), p, primitive) {
            if (!expand_once(e, primitive)) {
                return lk_blame_item(e->context, "mesh", mesh, (int64_t)m);
            }
        }
    }
    return true;
}

// The views keep their numbers, but their bytes should not reach the output.
static void shrink_spent_views(expander *e) {
    size_t i = 0;
    json_t *number = NULL;
    json_array_foreach(json_object_get(e->notes, "spent"), i, number) {
        json_t *view =
            lk_list_item(e->context, e->gltf->root, "bufferViews", json_integer_value(number));
        lk_set_member(e->context, view, "byteLength", json_integer(1));
    }
}

bool lk_expand_draco(lk_context *context, lk_gltf *gltf) {
    expander e = {.context = context, .gltf = gltf, .notes = json_object()};
    if (expand_meshes(&e)) {
        shrink_spent_views(&e);
        lk_unlist_extension(gltf->root, extension_name);
    }
    json_decref(e.notes);
    return !lk_failed(context);
}
