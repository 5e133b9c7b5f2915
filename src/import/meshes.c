// Decodes the triangles of the meshes that static nodes use.
#include "import/importer.h"

#include "base/capacity.h"
#include "import/accessors.h"
#include "import/constants.h"
#include "import/maxima.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static const float CLEAR = 0.25f; // the share of light that a clear surface stops, at most
static const double LEAST_BYTES_PER_TRIANGLE = 100; // in anything that follows an import

// What one accessor has been decoded to. Some exporters give all primitives one vertex buffer.
typedef struct decoded_accessor {
    float *floats;
    float *colors;
} decoded_accessor;

typedef struct mesh_reader {
    lk_importer *importer;
    lk_context *context;
    const lk_gltf *gltf;
    lk_arena *arena; // the scene's
    decoded_accessor *decoded;
    size_t triangle_total, vertex_total;
    bool warned_of_uvs;
} mesh_reader;

// What a primitive's JSON says, before any of its data is read.
typedef struct primitive_outline {
    const json_t *json, *attributes;
    int64_t mode, indices;
    uint32_t vertex_count, triangle_count; // no triangles: it is skipped
} primitive_outline;

static bool outline_primitive(mesh_reader *reader, const json_t *mesh, size_t number,
                              primitive_outline *outline) {
    lk_context *context = reader->context;
    const json_t *json = lk_list_item(context, mesh, "primitives", (int64_t)number);
    *outline = (primitive_outline){.json = json};
    outline->attributes = lk_object_field(context, json, "attributes");
    outline->mode = lk_whole_field(context, json, "mode", LK_GL_TRIANGLES);
    outline->indices = lk_whole_field(context, json, "indices", LK_ABSENT);
    int64_t positions = lk_whole_field(context, outline->attributes, "POSITION", LK_ABSENT);
    if (!outline->attributes) {
        return LK_REFUSE(context, "primitive %zu has no attributes", number);
    }
    if (outline->mode > LK_GL_TRIANGLE_FAN) {
        return LK_REFUSE(context, "mode %" PRId64 " is unknown", outline->mode);
    }
    if (outline->mode < LK_GL_TRIANGLES || positions == LK_ABSENT) {
        return !lk_failed(context);
    }
    lk_gltf_accessor vertices;
    if (!lk_gltf_describe_accessor(context, reader->gltf, positions, &vertices)) {
        return false;
    }
    lk_gltf_accessor corners = vertices;
    if (outline->indices != LK_ABSENT &&
        !lk_gltf_describe_accessor(context, reader->gltf, outline->indices, &corners)) {
        return false;
    }
    outline->vertex_count = vertices.count;
    if (corners.count >= 3) {
        bool is_list = outline->mode == LK_GL_TRIANGLES;
        outline->triangle_count = is_list ? corners.count / 3 : corners.count - 2;
    }
    return true;
}

// Where a triangle's corner stands in the primitive's run of vertices.
static uint32_t corner_place(int64_t mode, uint32_t triangle, uint32_t corner) {
    if (mode == LK_GL_TRIANGLE_STRIP) {
        bool reversed = triangle % 2 == 1 && corner > 0;
        return triangle + (reversed ? 3 - corner : corner);
    }
    if (mode == LK_GL_TRIANGLE_FAN) {
        return corner == 2 ? 0 : triangle + corner + 1;
    }
    return 3 * triangle + corner;
}

static bool list_triangles(mesh_reader *reader, lk_arena *scratch, const primitive_outline *outline,
                           lk_scene_primitive *primitive) {
    lk_context *context = reader->context;
    bool indexed = outline->indices != LK_ABSENT;
    lk_gltf_accessor indices = {0};
    if (indexed &&
        !(lk_gltf_read_accessor(context, scratch, reader->gltf, outline->indices, &indices) &&
          lk_gltf_check_indices(context, &indices))) {
        return false;
    }
    size_t count = (size_t)outline->triangle_count * 3;
    primitive->indices = LK_NEW(context, reader->arena, uint32_t, count);
    if (!primitive->indices) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t place = corner_place(outline->mode, i / 3, i % 3);
        uint32_t index = indexed ? lk_gltf_unsigned_at(&indices, place) : place;
        if (index >= outline->vertex_count) {
            return LK_REFUSE(context, "index %u is out of range (%u vertices)", index,
                             outline->vertex_count);
        }
        primitive->indices[i] = index;
    }
    return true;
}

// The accessor of an attribute, or LK_ABSENT if there is none or anything has failed.
static int64_t find_attribute(mesh_reader *reader, const primitive_outline *outline,
                              const char *name, lk_gltf_accessor *accessor) {
    lk_context *context = reader->context;
    int64_t index = lk_whole_field(context, outline->attributes, name, LK_ABSENT);
    if (index == LK_ABSENT || !lk_gltf_describe_accessor(context, reader->gltf, index, accessor)) {
        return LK_ABSENT;
    }
    if (accessor->count != outline->vertex_count) {
        lk_fail(context, LK_ERROR_INPUT, "%s has %u elements, but POSITION has %u", name,
                accessor->count, outline->vertex_count);
        return LK_ABSENT;
    }
    return index;
}

static float *read_attribute(mesh_reader *reader, const primitive_outline *outline,
                             const char *name, uint32_t components) {
    lk_gltf_accessor accessor;
    int64_t index = find_attribute(reader, outline, name, &accessor);
    if (index == LK_ABSENT) {
        return NULL;
    }
    float **floats = &reader->decoded[index].floats;
    if (!*floats || accessor.components != components) {
        *floats = lk_gltf_read_floats(reader->context, reader->arena, reader->gltf, index,
                                      components, &accessor.count);
    }
    if (!*floats) {
        lk_blame(reader->context, name);
    }
    return *floats;
}

static float *read_colors(mesh_reader *reader, lk_arena *scratch,
                          const primitive_outline *outline) {
    lk_gltf_accessor accessor;
    int64_t index = find_attribute(reader, outline, "COLOR_0", &accessor);
    if (index == LK_ABSENT || reader->decoded[index].colors) {
        return index == LK_ABSENT ? NULL : reader->decoded[index].colors;
    }
    uint32_t components = accessor.components == 3 ? 3 : 4;
    const float *given = lk_gltf_read_floats(reader->context, scratch, reader->gltf, index,
                                             components, &accessor.count);
    if (!given) {
        lk_blame(reader->context, "COLOR_0");
        return NULL;
    }
    size_t count = (size_t)accessor.count * 4;
    float *colors = LK_NEW(reader->context, reader->arena, float, count);
    for (size_t i = 0; colors && i < count; i++) {
        float value = i % 4 < components ? given[i / 4 * components + i % 4] : 1;
        colors[i] = fminf(fmaxf(value, 0), 1);
    }
    reader->decoded[index].colors = colors;
    return colors;
}

// `given` may be NULL, which stands for zeros.
static float *transform_uvs(mesh_reader *reader, const float *given, size_t vertex_count,
                            const lk_uv_source *source) {
    float *uvs = LK_NEW(reader->context, reader->arena, float, vertex_count * 2);
    for (size_t i = 0; uvs && i < vertex_count * 2; i++) {
        const double *row = source->rows[i % 2];
        size_t first = i - i % 2;
        double value = row[2] + (given ? row[0] * given[first] + row[1] * given[first + 1] : 0);
        if (!lk_check_number(reader->context, "a transformed UV", value, LK_ANY_FLOAT)) {
            return NULL;
        }
        uvs[i] = (float)value;
    }
    return uvs;
}

static float *read_uvs(mesh_reader *reader, const primitive_outline *outline,
                       const lk_scene_material *material, const lk_uv_source *source) {
    char name[32];
    snprintf(name, sizeof name, "TEXCOORD_%" PRId64, source->set);
    float *given = read_attribute(reader, outline, name, 2);
    if (lk_failed(reader->context) || (given && !source->transformed)) {
        return given;
    }
    if (!given && !reader->warned_of_uvs) {
        reader->warned_of_uvs = true;
        lk_warn(reader->context,
                "a mesh lacks %s, so it takes one corner of the texture of material '%s'", name,
                material->name);
    }
    return transform_uvs(reader, given, outline->vertex_count, source);
}

static bool choose_material(mesh_reader *reader, const json_t *json, uint32_t *material) {
    const json_t *root = reader->gltf->root;
    int64_t index = lk_whole_field(reader->context, json, "material", LK_ABSENT);
    if (index == LK_ABSENT) {
        index = (int64_t)lk_list_size(root, "materials");
        reader->importer->scene->material_count = (uint32_t)index + 1;
    } else if (!lk_list_item(reader->context, root, "materials", index)) {
        return false;
    }
    *material = (uint32_t)index;
    reader->importer->materials[index].used = true;
    return !lk_failed(reader->context);
}

// A lightmap would hardly show on such a surface. Its base texture can only make it clearer.
static bool is_clear(const lk_scene_material *material, const lk_material_use *use) {
    float presence = material->alpha_mode == LK_SCENE_BLEND ? material->base_color[3] : 1;
    return presence * (use->is_milky ? 1 : 1 - material->transmission) <= CLEAR;
}

static bool read_primitive(mesh_reader *reader, lk_arena *scratch, const primitive_outline *outline,
                           lk_scene_primitive *primitive) {
    if (!choose_material(reader, outline->json, &primitive->material)) {
        return false;
    }
    const lk_scene_material *material = &reader->importer->scene->materials[primitive->material];
    const lk_material_use *use = &reader->importer->materials[primitive->material];
    primitive->is_clear = is_clear(material, use);
    primitive->positions = read_attribute(reader, outline, "POSITION", 3);
    primitive->normals = read_attribute(reader, outline, "NORMAL", 3);
    primitive->colors = read_colors(reader, scratch, outline);
    if (material->base_texture.image >= 0 || material->has_transmission_texture) {
        primitive->base_uvs = read_uvs(reader, outline, material, &use->base);
    }
    if (material->emission_texture.image >= 0) {
        primitive->emission_uvs = read_uvs(reader, outline, material, &use->emission);
    }
    return !lk_failed(reader->context) && list_triangles(reader, scratch, outline, primitive);
}

static bool read_mesh(mesh_reader *reader, const json_t *json, lk_scene_mesh *mesh) {
    size_t count = lk_list_size(json, "primitives");
    mesh->primitives = LK_NEW(reader->context, reader->arena, lk_scene_primitive, count);
    if (!mesh->primitives) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        primitive_outline outline;
        if (!outline_primitive(reader, json, i, &outline) || outline.triangle_count == 0) {
            continue;
        }
        lk_scene_primitive *primitive = &mesh->primitives[mesh->primitive_count++];
        *primitive = (lk_scene_primitive){
            .source = (uint32_t)i,
            .vertex_count = outline.vertex_count,
            .triangle_count = outline.triangle_count,
            .first_triangle = mesh->triangle_count,
        };
        mesh->triangle_count += outline.triangle_count;
        lk_arena scratch = {0};
        read_primitive(reader, &scratch, &outline, primitive);
        lk_arena_free(&scratch);
    }
    return !lk_failed(reader->context);
}

static bool measure_mesh(mesh_reader *reader, const json_t *json) {
    lk_context *context = reader->context;
    const json_t *primitives = lk_array_field(context, json, "primitives");
    if (!primitives) {
        return LK_REFUSE(context, "it has no primitives");
    }
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        primitive_outline outline;
        if (!outline_primitive(reader, json, i, &outline)) {
            return false;
        }
        reader->triangle_total += outline.triangle_count;
        reader->vertex_total += outline.vertex_count;
    }
    if (reader->triangle_total > LK_MAX_MESH_TRIANGLES ||
        reader->vertex_total > LK_MAX_MESH_VERTICES) {
        return LK_REFUSE(context,
                         "the meshes pass the limit of %d triangles or %d vertices, "
                         "with %zu and %zu",
                         LK_MAX_MESH_TRIANGLES, LK_MAX_MESH_VERTICES, reader->triangle_total,
                         reader->vertex_total);
    }
    return true;
}

bool lk_import_meshes(lk_importer *importer) {
    lk_context *context = importer->context;
    lk_scene_data *scene = importer->scene;
    const json_t *list = json_object_get(importer->gltf->root, "meshes");
    mesh_reader reader = {
        .importer = importer,
        .context = context,
        .gltf = importer->gltf,
        .arena = &scene->arena,
        .decoded = LK_NEW(context, &importer->scratch, decoded_accessor,
                          lk_list_size(importer->gltf->root, "accessors")),
    };
    scene->meshes = LK_NEW(context, &scene->arena, lk_scene_mesh, json_array_size(list));
    if (lk_failed(context)) {
        return false;
    }
    scene->mesh_count = (uint32_t)json_array_size(list);
    // All are measured first, so that a file past the limits is refused before memory is spent.
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        const json_t *json = json_array_get(list, i);
        scene->meshes[i].name = lk_import_name(importer, json);
        if (importer->mesh_is_used[i] && !measure_mesh(&reader, json)) {
            return lk_blame_item(context, "mesh", json, i);
        }
    }
    if (!lk_check_memory(context, (double)reader.triangle_total * LEAST_BYTES_PER_TRIANGLE,
                         "its triangles", "simplify meshes, or give nodes the role ignored")) {
        return false;
    }
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        const json_t *json = json_array_get(list, i);
        if (importer->mesh_is_used[i] && !read_mesh(&reader, json, &scene->meshes[i])) {
            return lk_blame_item(context, "mesh", json, i);
        }
    }
    return !lk_failed(context);
}
