// The builder's meshes.
#include "import/parts.h"

#include "import/constants.h"
#include "import/maxima.h"

#include <math.h>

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

// glTF demands normals of unit length.
static void add_normals(lk_context *context, lk_gltf *gltf, json_t *attributes,
                        const lk_primitive_desc *desc) {
    size_t count = (size_t)desc->vertex_count * 3;
    float *normals = LK_NEW(context, &gltf->arena, float, count);
    if (!normals) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        normals[i] = (float)(desc->normals[i] / length_of(&desc->normals[i - i % 3]));
    }
    lk_append_attribute(context, gltf, attributes, "NORMAL", normals, desc->vertex_count, 3);
    lk_release(&gltf->arena, normals);
}

static json_t *add_attributes(lk_context *context, lk_gltf *gltf, const lk_primitive_desc *desc) {
    json_t *attributes = json_object();
    uint32_t count = desc->vertex_count;
    lk_append_attribute(context, gltf, attributes, "POSITION", desc->positions, count, 3);
    if (desc->normals) {
        add_normals(context, gltf, attributes, desc);
    }
    // glTF allows no gap in the sets, so lightmap UVs stand in for missing texture UVs.
    const float *sets[] = {desc->uvs ? desc->uvs : desc->lightmap_uvs, desc->lightmap_uvs};
    for (uint32_t set = 0; set < LK_COUNT_OF(sets) && sets[set]; set++) {
        lk_append_attribute(context, gltf, attributes, lk_name_uv_set(set).text, sets[set], count,
                            2);
    }
    if (desc->colors) {
        lk_append_attribute(context, gltf, attributes, "COLOR_0", desc->colors, count, 4);
    }
    return attributes;
}

static json_t *add_primitive(lk_context *context, lk_gltf *gltf, const lk_primitive_desc *desc) {
    json_t *primitive = json_pack("{so}", "attributes", add_attributes(context, gltf, desc));
    if (desc->indices) {
        lk_array_desc indices = {.elements = desc->indices,
                                 .count = desc->index_count,
                                 .components = 1,
                                 .component_type = LK_GL_UNSIGNED_INT,
                                 .target = LK_GL_ELEMENT_ARRAY_BUFFER};
        lk_set_member(context, primitive, "indices",
                      json_integer(lk_append_accessor(context, gltf, indices)));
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
