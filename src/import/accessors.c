// Accessors, after section 3.6.2 of the glTF 2.0 specification. The host is little-endian.
#include "import/accessors.h"

#include "base/capacity.h"
#include "import/constants.h"
#include "import/fields.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    MAX_ELEMENTS = 1 << 30,
    // Elements that no buffer backs cost nothing in the file, so they are limited more tightly.
    MAX_UNBACKED_ELEMENTS = 1 << 24,
    MAX_STRIDE = 252,
};

// 0 if there is no such type.
static uint32_t component_size(int64_t type) {
    switch (type) {
    case LK_GL_BYTE:
    case LK_GL_UNSIGNED_BYTE:
        return 1;
    case LK_GL_SHORT:
    case LK_GL_UNSIGNED_SHORT:
        return 2;
    case LK_GL_UNSIGNED_INT:
    case LK_GL_FLOAT:
        return 4;
    default:
        return 0;
    }
}

static bool describe_element(lk_context *context, const json_t *json, const char *type,
                             lk_gltf_accessor *accessor) {
    static const struct {
        const char *name;
        uint32_t rows, columns;
    } shapes[] = {
        {"SCALAR", 1, 1}, {"VEC2", 2, 1}, {"VEC3", 3, 1}, {"VEC4", 4, 1},
        {"MAT2", 2, 2},   {"MAT3", 3, 3}, {"MAT4", 4, 4},
    };
    int64_t component_type = lk_whole_field(context, json, "componentType", LK_REQUIRED);
    if (!component_size(component_type)) {
        return LK_REFUSE(context, "componentType %" PRId64 " is unknown", component_type);
    }
    for (size_t i = 0; i < LK_COUNT_OF(shapes); i++) {
        if (strcmp(type, shapes[i].name) == 0) {
            uint32_t column_size = shapes[i].rows * component_size(component_type);
            if (shapes[i].columns > 1) {
                column_size = (column_size + 3) / 4 * 4; // a matrix pads each column
            }
            accessor->component_type = (uint32_t)component_type;
            accessor->components = shapes[i].rows * shapes[i].columns;
            accessor->element_size = column_size * shapes[i].columns;
            return true;
        }
    }
    return LK_REFUSE(context, "type '%s' is unknown", type);
}

static bool describe(lk_context *context, const json_t *json, lk_gltf_accessor *accessor) {
    int64_t count = lk_whole_field(context, json, "count", LK_REQUIRED);
    int limit = json_object_get(json, "bufferView") ? MAX_ELEMENTS : MAX_UNBACKED_ELEMENTS;
    if (count > limit) {
        return LK_REFUSE(context, "%" PRId64 " elements are more than the limit of %d", count,
                         limit);
    }
    accessor->count = (uint32_t)count;
    accessor->normalized = lk_flag_field(context, json, "normalized");
    const char *type = lk_string_field(context, json, "type", "");
    return describe_element(context, json, type, accessor) && !lk_failed(context);
}

static bool blame_accessor(lk_context *context, const lk_gltf *gltf, json_int_t index) {
    const json_t *json = lk_list_item(context, gltf->root, "accessors", index);
    return lk_blame_item(context, "accessor", json, index);
}

bool lk_gltf_describe_accessor(lk_context *context, const lk_gltf *gltf, json_int_t index,
                               lk_gltf_accessor *accessor) {
    *accessor = (lk_gltf_accessor){0};
    const json_t *json = lk_list_item(context, gltf->root, "accessors", index);
    if (!json || lk_failed(context)) {
        return false;
    }
    return describe(context, json, accessor) || blame_accessor(context, gltf, index);
}

lk_uv_author lk_author_of_uvs(const json_t *root, const json_t *attribute) {
    const json_t *json = json_array_get(json_object_get(root, "accessors"), lk_index_in(attribute));
    if (strcmp(lk_item_name(json), LK_ATLAS_UVS_NAME) == 0) {
        return LK_UVS_FOR_ATLAS;
    }
    return strcmp(lk_item_name(json), LK_KEPT_UVS_NAME) == 0 ? LK_UVS_TO_KEEP : LK_UVS_BY_OTHERS;
}

// Finds the elements that `json` places with bufferView and byteOffset. NULL on failure.
static const uint8_t *locate(lk_context *context, const lk_gltf *gltf, const json_t *json,
                             const lk_gltf_accessor *accessor, size_t *stride) {
    int64_t view = lk_whole_field(context, json, "bufferView", LK_REQUIRED);
    int64_t offset = lk_whole_field(context, json, "byteOffset", 0);
    lk_bytes bytes;
    if (!lk_gltf_read_view(context, gltf, view, &bytes)) {
        return NULL;
    }
    const json_t *view_json = lk_list_item(context, gltf->root, "bufferViews", view);
    int64_t step = lk_whole_field(context, view_json, "byteStride", 0);
    if (step == 0) {
        step = accessor->element_size;
    }
    lk_limits steps = {accessor->element_size, MAX_STRIDE};
    if (!lk_check_number(context, "byteStride", (double)step, steps) || lk_failed(context)) {
        return NULL;
    }
    int64_t size = accessor->count ? (accessor->count - 1) * step + accessor->element_size : 0;
    if ((uint64_t)(offset + size) > bytes.size) {
        lk_fail(context, LK_ERROR_INPUT, "it ends at byte %" PRId64 " of a view of %zu bytes",
                offset + size, bytes.size);
        return NULL;
    }
    *stride = (size_t)step;
    return bytes.data + offset;
}

// Sets the accessor's elements, which are copied only if they are interleaved.
static bool read_dense(lk_context *context, lk_arena *arena, const lk_gltf *gltf,
                       const json_t *json, lk_gltf_accessor *accessor) {
    size_t stride = 0;
    size_t size = accessor->element_size;
    const uint8_t *source = locate(context, gltf, json, accessor, &stride);
    if (!source || stride == size) {
        accessor->elements = source;
        return source != NULL;
    }
    uint8_t *packed = lk_allocate(context, arena, accessor->count, size);
    if (!packed) {
        return false;
    }
    for (size_t i = 0; i < accessor->count; i++) {
        memcpy(packed + i * size, source + i * stride, size);
    }
    accessor->elements = packed;
    return true;
}

bool lk_gltf_check_indices(lk_context *context, const lk_gltf_accessor *accessor) {
    uint32_t type = accessor->component_type;
    bool is_unsigned =
        type == LK_GL_UNSIGNED_BYTE || type == LK_GL_UNSIGNED_SHORT || type == LK_GL_UNSIGNED_INT;
    return (is_unsigned && accessor->components == 1) ||
           LK_REFUSE(context, "indices must be unsigned scalars");
}

uint32_t lk_gltf_unsigned_at(const lk_gltf_accessor *accessor, size_t index) {
    const uint8_t *bytes = accessor->elements + index * accessor->element_size;
    uint32_t value = 0;
    for (uint32_t i = 0; i < accessor->element_size; i++) {
        value |= (uint32_t)bytes[i] << (8 * i);
    }
    return value;
}

static bool apply_sparse(lk_context *context, lk_arena *arena, const lk_gltf *gltf,
                         const json_t *sparse, lk_gltf_accessor *accessor) {
    int64_t count = lk_whole_field(context, sparse, "count", LK_REQUIRED);
    const json_t *indices_json = lk_object_field(context, sparse, "indices");
    const json_t *values_json = lk_object_field(context, sparse, "values");
    lk_gltf_accessor indices = {.count = (uint32_t)count};
    lk_gltf_accessor values = {.count = (uint32_t)count, .element_size = accessor->element_size};
    if (!lk_check_number(context, "count", (double)count, (lk_limits){0, accessor->count}) ||
        !describe_element(context, indices_json, "SCALAR", &indices) ||
        !lk_gltf_check_indices(context, &indices) ||
        !read_dense(context, arena, gltf, indices_json, &indices) ||
        !read_dense(context, arena, gltf, values_json, &values)) {
        return false;
    }
    size_t size = accessor->element_size;
    uint8_t *elements = lk_allocate(context, arena, accessor->count, size);
    if (!elements) {
        return false;
    }
    memcpy(elements, accessor->elements, accessor->count * size);
    for (size_t i = 0; i < indices.count; i++) {
        uint32_t index = lk_gltf_unsigned_at(&indices, i);
        if (index >= accessor->count) {
            return LK_REFUSE(context, "index %u is out of range (%u elements)", index,
                             accessor->count);
        }
        memcpy(elements + index * size, values.elements + i * size, size);
    }
    accessor->elements = elements;
    return true;
}

bool lk_gltf_read_accessor(lk_context *context, lk_arena *arena, const lk_gltf *gltf,
                           json_int_t index, lk_gltf_accessor *accessor) {
    if (!lk_gltf_describe_accessor(context, gltf, index, accessor)) {
        return false;
    }
    const json_t *json = lk_list_item(context, gltf->root, "accessors", index);
    const json_t *sparse = lk_object_field(context, json, "sparse");
    if (json_object_get(json, "bufferView")) {
        read_dense(context, arena, gltf, json, accessor);
    } else if (lk_check_memory(context, (double)accessor->count * accessor->element_size,
                               "its elements", "export the scene again")) {
        accessor->elements = lk_allocate(context, arena, accessor->count, accessor->element_size);
    }
    if (accessor->elements && !lk_failed(context) && sparse &&
        !apply_sparse(context, arena, gltf, sparse, accessor)) {
        lk_blame(context, "sparse");
    }
    if (!accessor->elements || lk_failed(context)) {
        blame_accessor(context, gltf, index);
        return false;
    }
    return true;
}

double lk_gltf_stored_number(const lk_gltf_accessor *accessor, const uint8_t *element,
                             size_t component) {
    size_t size = component_size(accessor->component_type);
    union {
        int8_t signed_byte;
        int16_t signed_short;
        uint32_t any_unsigned;
        float real;
    } raw = {.any_unsigned = 0};
    memcpy(&raw, element + component * size, size);
    switch (accessor->component_type) {
    case LK_GL_BYTE:
        return raw.signed_byte;
    case LK_GL_SHORT:
        return raw.signed_short;
    case LK_GL_FLOAT:
        return raw.real;
    default:
        return raw.any_unsigned;
    }
}

static float normalize(float number, uint32_t component_type) {
    switch (component_type) {
    case LK_GL_BYTE:
        return fmaxf(number / INT8_MAX, -1);
    case LK_GL_UNSIGNED_BYTE:
        return number / UINT8_MAX;
    case LK_GL_SHORT:
        return fmaxf(number / INT16_MAX, -1);
    case LK_GL_UNSIGNED_SHORT:
        return number / UINT16_MAX;
    default:
        return number;
    }
}

static float *convert_to_floats(lk_context *context, lk_arena *arena,
                                const lk_gltf_accessor *accessor, uint32_t components) {
    if (accessor->components != components) {
        lk_fail(context, LK_ERROR_INPUT, "its elements have %u components, but %u are needed",
                accessor->components, components);
        return NULL;
    }
    size_t count = (size_t)accessor->count * components;
    float *floats = LK_NEW(context, arena, float, count);
    if (!floats) {
        return NULL;
    }
    if (accessor->component_type != LK_GL_FLOAT) {
        for (size_t i = 0; i < count; i++) {
            float number = (float)lk_gltf_stored_number(accessor, accessor->elements, i);
            floats[i] = accessor->normalized ? normalize(number, accessor->component_type) : number;
        }
        return floats;
    }
    memcpy(floats, accessor->elements, count * sizeof(float));
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(floats[i])) {
            lk_fail(context, LK_ERROR_INPUT, "element %zu is not a finite number", i / components);
            return NULL;
        }
    }
    return floats;
}

float *lk_gltf_read_floats(lk_context *context, lk_arena *arena, const lk_gltf *gltf,
                           json_int_t index, uint32_t components, uint32_t *count) {
    lk_arena scratch = {0};
    lk_gltf_accessor accessor;
    float *floats = NULL;
    if (lk_gltf_read_accessor(context, &scratch, gltf, index, &accessor)) {
        *count = accessor.count;
        floats = convert_to_floats(context, arena, &accessor, components);
        if (!floats) {
            blame_accessor(context, gltf, index);
        }
    }
    lk_arena_free(&scratch);
    return floats;
}
