// Assimp's meshes have one material each, so those of a node become the primitives of one mesh.
#include "import/foreign/converter.h"

#include "import/constants.h"
#include "import/maxima.h"

#include <math.h>
#include <meshoptimizer.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum {
    MAX_STREAMS = 3 + LK_MAX_UV_SETS,
};

typedef struct stream {
    char name[24];
    float *values;
    uint32_t components;
} stream;

typedef struct surface {
    lk_context *context;
    lk_arena arena;
    uint32_t vertex_count, index_count;
    uint32_t *indices;
    stream streams[MAX_STREAMS];
    size_t stream_count;
} surface;

// Zeroed, or NULL on failure.
static float *add_stream(surface *out, const char *name, uint32_t components) {
    stream *added = &out->streams[out->stream_count++];
    snprintf(added->name, sizeof added->name, "%s", name);
    added->components = components;
    added->values = LK_NEW(out->context, &out->arena, float, (size_t)out->vertex_count *components);
    return added->values;
}

// Points and lines are left out.
static bool read_triangles(surface *out, const struct aiMesh *mesh) {
    lk_check_number(out->context, "its number of faces", mesh->mNumFaces,
                    (lk_limits){0, LK_MAX_MESH_TRIANGLES});
    out->indices = LK_NEW(out->context, &out->arena, uint32_t, (size_t)mesh->mNumFaces * 3);
    for (unsigned i = 0; i < mesh->mNumFaces && !lk_failed(out->context); i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        for (unsigned corner = 0; face->mNumIndices == 3 && corner < 3; corner++) {
            if (face->mIndices[corner] >= mesh->mNumVertices) {
                return LK_REFUSE(out->context, "index %u is out of range (%u vertices)",
                                 face->mIndices[corner], mesh->mNumVertices);
            }
            out->indices[out->index_count++] = face->mIndices[corner];
        }
    }
    return !lk_failed(out->context) && out->index_count > 0;
}

static void read_positions(surface *out, const struct aiMesh *mesh) {
    _Static_assert(sizeof *mesh->mVertices == 3 * sizeof(float), "Assimp must use floats");
    size_t count = (size_t)mesh->mNumVertices * 3;
    float *positions = add_stream(out, "POSITION", 3);
    if (positions) {
        memcpy(positions, mesh->mVertices, count * sizeof *positions);
        lk_check_floats(out->context, "positions", positions, count, LK_ANY_FLOAT);
    }
}

static bool store_unit(double x, double y, double z, float *unit) {
    double length = sqrt(x * x + y * y + z * z);
    if (isnormal(length)) {
        memcpy(unit, (float[]){(float)(x / length), (float)(y / length), (float)(z / length)},
               3 * sizeof *unit);
    }
    return isnormal(length);
}

static bool store_face_normal(const struct aiMesh *mesh, const uint32_t *corners, float *normal) {
    struct aiVector3D a = mesh->mVertices[corners[0]], b = mesh->mVertices[corners[1]];
    struct aiVector3D c = mesh->mVertices[corners[2]];
    double u[] = {b.x - a.x, b.y - a.y, b.z - a.z}, v[] = {c.x - a.x, c.y - a.y, c.z - a.z};
    return store_unit(u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2],
                      u[0] * v[1] - u[1] * v[0], normal);
}

// Exporters leave normals of no length, above all on faces of no area.
static void read_normals(surface *out, const struct aiMesh *mesh) {
    float *normals = add_stream(out, "NORMAL", 3);
    for (size_t i = 0; normals && i < out->vertex_count; i++) {
        normals[i * 3 + 1] = 1;
    }
    for (size_t i = 0; normals && i < out->index_count; i++) {
        struct aiVector3D given = mesh->mNormals[out->indices[i]];
        float *normal = normals + (size_t)out->indices[i] * 3;
        if (!store_unit(given.x, given.y, given.z, normal)) {
            store_face_normal(mesh, out->indices + i / 3 * 3, normal);
        }
    }
}

// `given` is NULL for a set that a texture reads and the mesh lacks.
static void read_uvs(surface *out, uint32_t set, const struct aiVector3D *given) {
    float *uvs = add_stream(out, lk_name_uv_set(set).text, 2);
    for (size_t i = 0; uvs && given && i < out->vertex_count; i++) {
        uvs[i * 2] = isfinite(given[i].x) ? given[i].x : 0;
        uvs[i * 2 + 1] = isfinite(given[i].y) ? 1 - given[i].y : 0;
    }
}

static float clamp_unit(float value) {
    return fminf(fmaxf(value, 0), 1);
}

static float from_srgb(float value) {
    return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

static void read_colors(surface *out, const char *name, const struct aiColor4D *given) {
    float *colors = add_stream(out, name, 4);
    for (size_t i = 0; colors && i < out->vertex_count; i++) {
        const float channels[] = {given[i].r, given[i].g, given[i].b};
        for (int channel = 0; channel < 3; channel++) {
            colors[i * 4 + channel] = clamp_unit(from_srgb(channels[channel]));
        }
        colors[i * 4 + 3] = clamp_unit(given[i].a);
    }
}

// How many UV sets the material's textures need.
static uint32_t sets_needed(const json_t *material) {
    const json_t *pbr = json_object_get(material, "pbrMetallicRoughness");
    const json_t *textures[] = {json_object_get(pbr, "baseColorTexture"),
                                json_object_get(material, "emissiveTexture"),
                                json_object_get(material, "normalTexture")};
    uint32_t count = 0;
    for (size_t i = 0; i < LK_COUNT_OF(textures); i++) {
        uint32_t set = (uint32_t)json_integer_value(json_object_get(textures[i], "texCoord"));
        count = textures[i] && set >= count ? set + 1 : count;
    }
    return count;
}

static void read_vertices(surface *out, const struct aiMesh *mesh, const json_t *material) {
    read_positions(out, mesh);
    if (mesh->mNormals) {
        read_normals(out, mesh);
    }
    uint32_t needed = sets_needed(material);
    for (uint32_t set = 0; set < LK_MAX_UV_SETS && (set < needed || mesh->mTextureCoords[set]);
         set++) {
        const struct aiVector3D *own = mesh->mTextureCoords[set];
        read_uvs(out, set, own ? own : mesh->mTextureCoords[0]);
    }
    // Beside a texture, vertex colours are most often masks for a shader, and no tint.
    const json_t *pbr = json_object_get(material, "pbrMetallicRoughness");
    if (mesh->mColors[0]) {
        read_colors(out, json_object_get(pbr, "baseColorTexture") ? "_COLOR_0" : "COLOR_0",
                    mesh->mColors[0]);
    }
}

// Most readers give each corner its own vertex. Assimp 5.2 can join them, but then overlooks all
// UV sets after the first.
static void join_vertices(surface *out) {
    uint32_t *remap = LK_NEW(out->context, &out->arena, uint32_t, out->vertex_count);
    if (lk_failed(out->context)) {
        return;
    }
    struct meshopt_Stream views[MAX_STREAMS];
    for (size_t i = 0; i < out->stream_count; i++) {
        size_t size = out->streams[i].components * sizeof(float);
        views[i] = (struct meshopt_Stream){out->streams[i].values, size, size};
    }
    size_t count = meshopt_generateVertexRemapMulti(remap, out->indices, out->index_count,
                                                    out->vertex_count, views, out->stream_count);
    for (size_t i = 0; i < out->stream_count; i++) {
        float *values = out->streams[i].values;
        meshopt_remapVertexBuffer(values, values, out->vertex_count, views[i].size, remap);
    }
    meshopt_remapIndexBuffer(out->indices, out->indices, out->index_count, remap);
    out->vertex_count = (uint32_t)count;
}

// TEXCOORD_1 is taken for the lightmap's set anyway. Any other gets a second name.
static void name_lightmap_set(lk_context *context, const struct aiMesh *mesh, json_t *attributes) {
    for (uint32_t set = 0; mesh->mTextureCoordsNames && set < LK_MAX_UV_SETS; set++) {
        const struct aiString *name = mesh->mTextureCoordsNames[set];
        json_t *accessor = json_object_get(attributes, lk_name_uv_set(set).text);
        if (set != 1 && accessor && name && strcasecmp(name->data, "LightMapUV") == 0) {
            lk_set_member(context, attributes, "_LightMapUV", json_copy(accessor));
        }
    }
}

static json_t *store_surface(lk_gltf *gltf, const surface *made, lk_material_id material) {
    json_t *attributes = json_object();
    for (const stream *next = made->streams; next < made->streams + made->stream_count; next++) {
        lk_append_attribute(made->context, gltf, attributes, next->name, next->values,
                            made->vertex_count, next->components);
    }
    lk_array_desc indices = {made->indices,      made->index_count,          1,
                             LK_GL_UNSIGNED_INT, LK_GL_ELEMENT_ARRAY_BUFFER, false};
    return json_pack("{sosIsI}", "attributes", attributes, "indices",
                     lk_append_accessor(made->context, gltf, indices), "material",
                     (json_int_t)material.number - 1);
}

// NULL if the mesh has no triangles. The vertices of one that deforms stay as they are numbered.
static json_t *convert_primitive(lk_converter *converter, const struct aiMesh *mesh, bool deforms) {
    lk_context *context = converter->context;
    surface out = {.context = context, .vertex_count = mesh->mNumVertices};
    json_t *primitive = NULL;
    if (mesh->mVertices && read_triangles(&out, mesh)) {
        lk_material_id material = lk_convert_material(converter, mesh);
        const json_t *materials = json_object_get(converter->gltf->root, "materials");
        read_vertices(&out, mesh, json_array_get(materials, material.number - 1));
        if (!deforms) {
            join_vertices(&out);
        }
        primitive = store_surface(converter->gltf, &out, material);
        name_lightmap_set(context, mesh, json_object_get(primitive, "attributes"));
    }
    lk_arena_free(&out.arena);
    return primitive;
}

// Returns the members that a node with these meshes has.
static json_t *convert_mesh(lk_converter *converter, const struct aiNode *node, json_int_t index) {
    lk_context *context = converter->context;
    struct aiMesh **meshes = converter->scene->mMeshes;
    unsigned morphs = 0;
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        unsigned own = meshes[node->mMeshes[i]]->mNumAnimMeshes;
        morphs = own > morphs ? own : morphs;
    }
    const char *name = lk_convert_name(converter, meshes[node->mMeshes[0]]->mName.data);
    json_t *slots = json_object(), *members = json_object();
    json_t *skin = lk_convert_skin(converter, node, index, slots);
    json_t *mesh = json_pack("{ss}", "name", name);
    for (unsigned i = 0; i < node->mNumMeshes && !lk_failed(context); i++) {
        const struct aiMesh *part = meshes[node->mMeshes[i]];
        json_t *primitive = convert_primitive(converter, part, skin || morphs > 0);
        if (primitive && skin) {
            lk_convert_weights(converter, part, slots, json_object_get(primitive, "attributes"));
        }
        if (primitive) {
            lk_convert_morphs(converter, part, morphs, primitive);
            lk_append_item(context, mesh, "primitives", primitive);
        }
    }
    if (lk_failed(context)) {
        lk_blame_named(context, "mesh", name[0] ? name : node->mName.data);
    } else if (lk_list_size(mesh, "primitives") > 0) {
        json_t *root = converter->gltf->root;
        lk_set_member(context, members, "mesh",
                      json_integer(lk_append_item(context, root, "meshes", json_incref(mesh))));
        if (skin) {
            lk_set_member(context, members, "skin",
                          json_integer(lk_append_item(context, root, "skins", json_incref(skin))));
        }
    }
    json_decref(slots);
    json_decref(skin);
    json_decref(mesh);
    return members;
}

// Nodes with the same meshes get the same text. NULL on failure.
static const char *name_combination(lk_converter *converter, const struct aiNode *node) {
    enum {
        DIGITS = 8
    };
    char *key =
        LK_NEW(converter->context, &converter->scratch, char, (size_t)node->mNumMeshes *DIGITS + 1);
    for (size_t i = 0; key && i < node->mNumMeshes; i++) {
        if (node->mMeshes[i] >= converter->scene->mNumMeshes) {
            lk_fail(converter->context, LK_ERROR_INPUT, "node '%s' names a mesh that is not there",
                    node->mName.data);
            return NULL;
        }
        snprintf(key + i * DIGITS, DIGITS + 1, "%08x", node->mMeshes[i]);
    }
    return key;
}

void lk_convert_meshes(lk_converter *converter, const struct aiNode *node, json_int_t index) {
    const char *key = name_combination(converter, node);
    if (!key) {
        return;
    }
    if (json_object_get(converter->meshes, key)) {
        converter->shares_meshes = true;
    } else {
        lk_remember(converter, converter->meshes, key, convert_mesh(converter, node, index));
    }
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(json_object_get(converter->meshes, key), name, value) {
        lk_set_member(converter->context, lk_node_at(converter->gltf, index), name,
                      json_copy(value));
    }
}
