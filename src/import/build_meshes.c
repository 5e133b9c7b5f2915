// The builder's meshes.
#include "import/document.h"

#include "import/constants.h"
#include "import/maxima.h"

#include <math.h>
#include <string.h>

static double length_of(const float *vector) {
    double x = vector[0], y = vector[1], z = vector[2];
    return sqrt(x * x + y * y + z * z);
}

static bool check_normals(lk_context *context, const float *normals, size_t count) {
    if (!lk_check_floats(context, "normals", normals, count * 3, LK_ANY_FLOAT)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (length_of(normals + i * 3) == 0) {
            return LK_REFUSE(context, "the normal of vertex %zu has no length", i);
        }
    }
    return true;
}

static bool check_vertices(lk_context *context, const lk_primitive_desc *desc) {
    size_t count = desc->vertex_count;
    lk_limits anywhere = {-LK_MAX_DISTANCE, LK_MAX_DISTANCE};
    return lk_check_number(context, "vertex_count", desc->vertex_count,
                           (lk_limits){1, LK_MAX_MESH_VERTICES}) &&
           (desc->positions || LK_REFUSE(context, "positions is NULL")) &&
           lk_check_floats(context, "positions", desc->positions, count * 3, anywhere) &&
           (!desc->normals || check_normals(context, desc->normals, count)) &&
           (!desc->uvs || lk_check_floats(context, "uvs", desc->uvs, count * 2, LK_ANY_FLOAT)) &&
           (!desc->lightmap_uvs || lk_check_floats(context, "lightmap_uvs", desc->lightmap_uvs,
                                                   count * 2, LK_ANY_FLOAT)) &&
           (!desc->colors ||
            lk_check_floats(context, "colors", desc->colors, count * 4, LK_ZERO_TO_ONE));
}

static bool check_triangles(lk_context *context, const lk_primitive_desc *desc) {
    if (!desc->indices && desc->index_count > 0) {
        return LK_REFUSE(context, "index_count is %u, but indices is NULL", desc->index_count);
    }
    const char *field = desc->indices ? "index_count" : "vertex_count";
    uint32_t corners = desc->indices ? desc->index_count : desc->vertex_count;
    if (!lk_check_number(context, field, corners, (lk_limits){3, 3.0 * LK_MAX_MESH_TRIANGLES})) {
        return false;
    }
    if (corners % 3 != 0) {
        return LK_REFUSE(context, "%s is %u, which is not a multiple of 3", field, corners);
    }
    for (size_t i = 0; desc->indices && i < corners; i++) {
        if (desc->indices[i] >= desc->vertex_count) {
            return LK_REFUSE(context, "index %u is out of range (%u vertices)", desc->indices[i],
                             desc->vertex_count);
        }
    }
    return true;
}

static bool check_material(lk_context *context, const lk_gltf *gltf,
                           const lk_primitive_desc *desc) {
    uint32_t number = desc->material.number;
    if (!lk_check_id(context, gltf, "material", "materials", number)) {
        return false;
    }
    const json_t *material =
        number ? lk_list_item(context, gltf->root, "materials", number - 1) : NULL;
    bool textured =
        json_object_get(material, "emissiveTexture") ||
        json_object_get(json_object_get(material, "pbrMetallicRoughness"), "baseColorTexture");
    return desc->uvs || !textured ||
           LK_REFUSE(context, "its material has a texture, but uvs is NULL");
}

static bool check_mesh(lk_context *context, const lk_gltf *gltf, const lk_mesh_desc *desc) {
    if (desc->primitive_count == 0 || !desc->primitives) {
        return LK_REFUSE(context, "it has no primitives");
    }
    for (uint32_t i = 0; i < desc->primitive_count; i++) {
        const lk_primitive_desc *primitive = &desc->primitives[i];
        if (!check_vertices(context, primitive) || !check_triangles(context, primitive) ||
            !check_material(context, gltf, primitive)) {
            return lk_blame_item(context, "primitive", NULL, i);
        }
    }
    return lk_check_name(context, desc->name);
}

// An accessor's data once it is in the document.
typedef struct stored_array {
    json_int_t accessor;
    void *data; // NULL on failure
} stored_array;

// Copies `count` elements of 4-byte components. Scalars are indices, and the rest are floats.
static stored_array add_accessor(lk_context *context, lk_gltf *gltf, const void *elements,
                                 uint32_t count, uint32_t components) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    bool is_indices = components == 1;
    lk_bytes copy = {.size = (size_t)count * components * 4};
    copy.data = LK_NEW(context, &gltf->arena, uint8_t, copy.size);
    if (!copy.data) {
        return (stored_array){LK_ABSENT, NULL};
    }
    memcpy(copy.data, elements, copy.size);
    int target = is_indices ? LK_GL_ELEMENT_ARRAY_BUFFER : LK_GL_ARRAY_BUFFER;
    json_t *accessor =
        json_pack("{sIsisIss}", "bufferView", lk_append_view(context, gltf, copy, target),
                  "componentType", is_indices ? LK_GL_UNSIGNED_INT : LK_GL_FLOAT, "count",
                  (json_int_t)count, "type", types[components - 1]);
    json_int_t index = lk_append_item(context, gltf->root, "accessors", accessor);
    return (stored_array){index, lk_failed(context) ? NULL : copy.data};
}

// glTF demands the bounds of positions.
static json_int_t add_positions(lk_context *context, lk_gltf *gltf, const lk_primitive_desc *desc) {
    stored_array stored = add_accessor(context, gltf, desc->positions, desc->vertex_count, 3);
    float low[3] = {INFINITY, INFINITY, INFINITY};
    float high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < (size_t)desc->vertex_count * 3; i++) {
        low[i % 3] = fminf(low[i % 3], desc->positions[i]);
        high[i % 3] = fmaxf(high[i % 3], desc->positions[i]);
    }
    if (stored.data) {
        json_t *accessor = lk_list_item(context, gltf->root, "accessors", stored.accessor);
        lk_set_member(context, accessor, "min", json_pack("[fff]", low[0], low[1], low[2]));
        lk_set_member(context, accessor, "max", json_pack("[fff]", high[0], high[1], high[2]));
    }
    return stored.accessor;
}

// glTF demands normals of unit length.
static json_int_t add_normals(lk_context *context, lk_gltf *gltf, const lk_primitive_desc *desc) {
    stored_array stored = add_accessor(context, gltf, desc->normals, desc->vertex_count, 3);
    for (size_t i = 0; stored.data && i < desc->vertex_count; i++) {
        float *normal = (float *)stored.data + i * 3;
        double length = length_of(normal);
        for (int axis = 0; axis < 3; axis++) {
            normal[axis] = (float)(normal[axis] / length);
        }
    }
    return stored.accessor;
}

static json_t *add_attributes(lk_context *context, lk_gltf *gltf, const lk_primitive_desc *desc) {
    json_t *attributes = json_pack("{sI}", "POSITION", add_positions(context, gltf, desc));
    if (desc->normals) {
        json_int_t normals = add_normals(context, gltf, desc);
        lk_set_member(context, attributes, "NORMAL", json_integer(normals));
    }
    // glTF allows no gap in the sets, so lightmap UVs stand in for missing texture UVs.
    const float *sets[] = {desc->uvs ? desc->uvs : desc->lightmap_uvs, desc->lightmap_uvs};
    for (size_t set = 0; set < LK_COUNT_OF(sets) && sets[set]; set++) {
        stored_array uvs = add_accessor(context, gltf, sets[set], desc->vertex_count, 2);
        lk_set_member(context, attributes, lk_name_uv_set((uint32_t)set).text,
                      json_integer(uvs.accessor));
    }
    if (desc->colors) {
        stored_array colors = add_accessor(context, gltf, desc->colors, desc->vertex_count, 4);
        lk_set_member(context, attributes, "COLOR_0", json_integer(colors.accessor));
    }
    return attributes;
}

static json_t *add_primitive(lk_context *context, lk_gltf *gltf, const lk_primitive_desc *desc) {
    json_t *primitive = json_pack("{so}", "attributes", add_attributes(context, gltf, desc));
    if (desc->indices) {
        stored_array indices = add_accessor(context, gltf, desc->indices, desc->index_count, 1);
        lk_set_member(context, primitive, "indices", json_integer(indices.accessor));
    }
    if (desc->material.number) {
        lk_set_member(context, primitive, "material", json_integer(desc->material.number - 1));
    }
    return primitive;
}

bool lk_gltf_add_mesh(lk_context *context, lk_gltf *gltf, const lk_mesh_desc *desc,
                      lk_mesh_id *id) {
    if (!check_mesh(context, gltf, desc)) {
        return lk_blame_desc(context, "mesh", desc->name);
    }
    json_t *mesh = json_pack("{ss*}", "name", desc->name);
    for (uint32_t i = 0; i < desc->primitive_count && !lk_failed(context); i++) {
        lk_append_item(context, mesh, "primitives",
                       add_primitive(context, gltf, &desc->primitives[i]));
    }
    json_int_t index = lk_append_item(context, gltf->root, "meshes", mesh);
    if (id) {
        id->number = lk_failed(context) ? 0 : (uint32_t)index + 1;
    }
    return !lk_failed(context);
}
