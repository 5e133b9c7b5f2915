// One of Assimp's meshes as a glTF primitive.
#include "import/foreign/converter.h"

#include "import/constants.h"
#include "import/foreign/polygons.h"
#include "import/maxima.h"
#include "scene/srgb.h"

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

static bool check_faces(lk_context *context, const struct aiMesh *mesh, size_t *triangles) {
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
        *triangles += face->mNumIndices >= 3 ? face->mNumIndices - 2 : 0;
        for (unsigned corner = 0; corner < face->mNumIndices; corner++) {
            if (face->mIndices[corner] >= mesh->mNumVertices) {
                return LK_REFUSE(context, "index %u is out of range (%u vertices)",
                                 face->mIndices[corner], mesh->mNumVertices);
            }
        }
    }
    return lk_check_number(context, "its number of triangles", (double)*triangles,
                           (lk_limits){0, LK_MAX_MESH_TRIANGLES});
}

// Points and lines are left out. False if nothing else is there.
static bool read_triangles(surface *out, const struct aiMesh *mesh) {
    size_t triangles = 0;
    if (!mesh->mVertices || !mesh->mFaces || !check_faces(out->context, mesh, &triangles)) {
        return false;
    }
    out->indices = LK_NEW(out->context, &out->arena, uint32_t, triangles * 3);
    for (unsigned i = 0; i < mesh->mNumFaces && !lk_failed(out->context); i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        if (face->mNumIndices >= 3) {
            lk_triangulate(out->context, &out->arena, &mesh->mVertices->x, face->mIndices,
                           face->mNumIndices, out->indices + out->index_count);
            out->index_count += 3 * (face->mNumIndices - 2);
        }
    }
    return !lk_failed(out->context) && triangles > 0;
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

static void read_colors(surface *out, const char *name, const struct aiColor4D *given) {
    float *colors = add_stream(out, name, 4);
    for (size_t i = 0; colors && i < out->vertex_count; i++) {
        const float channels[] = {given[i].r, given[i].g, given[i].b};
        for (int channel = 0; channel < 3; channel++) {
            colors[i * 4 + channel] = clamp_unit(lk_linear_from_srgb(channels[channel]));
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

// Beside a texture, vertex colours are most often masks for a shader. Beside a material, a black
// set is an unpainted one.
static bool is_tinted(const struct aiMesh *mesh, const json_t *material) {
    bool painted = lk_is_invented_material(lk_item_name(material));
    for (unsigned i = 0; i < mesh->mNumVertices && !painted; i++) {
        painted = mesh->mColors[0][i].r + mesh->mColors[0][i].g + mesh->mColors[0][i].b > 0;
    }
    return painted &&
           !json_object_get(json_object_get(material, "pbrMetallicRoughness"), "baseColorTexture");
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
    if (mesh->mColors[0]) {
        read_colors(out, is_tinted(mesh, material) ? "COLOR_0" : "_COLOR_0", mesh->mColors[0]);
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

json_t *lk_convert_primitive(lk_converter *converter, const struct aiMesh *mesh, bool deforms) {
    lk_context *context = converter->context;
    surface out = {.context = context, .vertex_count = mesh->mNumVertices};
    json_t *primitive = NULL;
    if (read_triangles(&out, mesh)) {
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
