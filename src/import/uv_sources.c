// Chooses the authored UV set that each instance may take its lightmap UVs from, and decodes it.
#include "import/importer.h"

#include "import/accessors.h"
#include "import/attachments.h"

#include <string.h>
#include <strings.h>

enum {
    USUAL_SET = 1,
};

// Every texture counts, baked or not, since an engine will read them all.
static void note_set(void *sets, const char *slot, const json_t *reference) {
    (void)slot;
    json_t *transform =
        json_object_get(json_object_get(reference, "extensions"), "KHR_texture_transform");
    json_t *number = json_object_get(transform, "texCoord");
    double set = json_number_value(number ? number : json_object_get(reference, "texCoord"));
    *(uint32_t *)sets |= set >= 0 && set < LK_MAX_UV_SETS ? 1u << (int)set : 0;
}

static json_t *json_of(const lk_importer *importer, uint32_t mesh,
                       const lk_scene_primitive *primitive) {
    json_t *json = json_array_get(json_object_get(importer->gltf->root, "meshes"), mesh);
    return json_array_get(json_object_get(json, "primitives"), primitive->source);
}

// Of its material, and of those that KHR_materials_variants may put in its place.
static uint32_t sets_read_by(const lk_importer *importer, uint32_t mesh,
                             const lk_scene_primitive *primitive) {
    json_t *materials = json_object_get(importer->gltf->root, "materials");
    json_t *extensions = json_object_get(json_of(importer, mesh, primitive), "extensions");
    json_t *mappings =
        json_object_get(json_object_get(extensions, "KHR_materials_variants"), "mappings");
    uint32_t sets = 0;
    lk_visit_textures(json_array_get(materials, primitive->material), note_set, &sets);
    for (size_t i = 0; i < json_array_size(mappings); i++) {
        size_t variant = lk_index_in(json_object_get(json_array_get(mappings, i), "material"));
        lk_visit_textures(json_array_get(materials, variant), note_set, &sets);
    }
    return sets;
}

static json_t *attribute_of(const lk_importer *importer, uint32_t mesh,
                            const lk_scene_primitive *primitive, uint32_t set) {
    json_t *attributes = json_object_get(json_of(importer, mesh, primitive), "attributes");
    if (set != LK_NAMED_UV_SET) {
        return json_object_get(attributes, lk_name_uv_set(set).text);
    }
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(attributes, key, value) {
        // glTF wants an underscore before a name of one's own.
        if (strcasecmp(key + (key[0] == '_'), "LightMapUV") == 0) {
            return value;
        }
    }
    return NULL;
}

// A bit for each set that all the mesh's primitives have.
static uint32_t survey_mesh(const lk_importer *importer, uint32_t number) {
    lk_scene_mesh *mesh = &importer->scene->meshes[number];
    uint32_t sets = (2u << LK_NAMED_UV_SET) - 1;
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        const lk_scene_primitive *primitive = &mesh->primitives[i];
        mesh->texture_uv_sets |= sets_read_by(importer, number, primitive);
        for (uint32_t set = 0; set <= LK_NAMED_UV_SET; set++) {
            if ((sets >> set & 1) && !attribute_of(importer, number, primitive, set)) {
                sets &= ~(1u << set);
            }
        }
    }
    return sets;
}

// `decoded` has an entry for each accessor, since primitives may share one.
static bool decode_set(lk_importer *importer, uint32_t number, uint32_t set, float **decoded) {
    lk_context *context = importer->context;
    lk_scene_mesh *mesh = &importer->scene->meshes[number];
    for (uint32_t i = 0; i < mesh->primitive_count && !lk_failed(context); i++) {
        lk_scene_primitive *primitive = &mesh->primitives[i];
        if (primitive->uv_sets[set]) {
            continue;
        }
        int64_t index = lk_whole_value(context, attribute_of(importer, number, primitive, set),
                                       "its lightmap UV set");
        lk_gltf_accessor accessor;
        if (!lk_gltf_describe_accessor(context, importer->gltf, index, &accessor)) {
            return false;
        }
        if (accessor.count != primitive->vertex_count) {
            return LK_REFUSE(context, "its lightmap UV set has %u elements, but POSITION has %u",
                             accessor.count, primitive->vertex_count);
        }
        if (!decoded[index]) {
            decoded[index] = lk_gltf_read_floats(context, &importer->scene->arena, importer->gltf,
                                                 index, 2, &accessor.count);
        }
        primitive->uv_sets[set] = decoded[index];
    }
    return !lk_failed(context);
}

// A set that a texture reads is taken only where it is asked for by number. One that we wrote
// comes before the others, but a bake's own fits that atlas alone and would only be judged unfit.
static uint32_t choose_source(const lk_importer *importer, const lk_scene_instance *instance,
                              uint32_t sets) {
    const lk_scene_mesh *mesh = &importer->scene->meshes[instance->mesh];
    uint32_t asked = instance->settings.uv_source;
    if (asked) {
        return sets >> (asked - LK_UV_SET(0)) & 1 ? asked : 0;
    }
    uint32_t unread = sets & ~mesh->texture_uv_sets;
    for (uint32_t set = 0; set < LK_MAX_UV_SETS; set++) {
        const json_t *attribute =
            unread >> set & 1 ? attribute_of(importer, instance->mesh, mesh->primitives, set)
                              : NULL;
        lk_uv_author author = lk_author_of_uvs(importer->gltf->root, attribute);
        if (author != LK_UVS_BY_OTHERS) {
            bool is_auto = instance->settings.uv_mode == LK_UV_MODE_AUTO;
            return author == LK_UVS_FOR_ATLAS && is_auto ? 0 : LK_UV_SET(set);
        }
    }
    if (sets >> LK_NAMED_UV_SET & 1) {
        return LK_UV_SET(LK_NAMED_UV_SET);
    }
    return unread >> USUAL_SET & 1 ? LK_UV_SET(USUAL_SET) : 0;
}

bool lk_import_uv_sources(lk_importer *importer) {
    lk_context *context = importer->context;
    lk_scene_data *scene = importer->scene;
    const json_t *root = importer->gltf->root;
    uint32_t *sets = LK_NEW(context, &importer->scratch, uint32_t, scene->mesh_count);
    float **decoded = LK_NEW(context, &importer->scratch, float *, lk_list_size(root, "accessors"));
    bool *damaged = LK_NEW(context, &importer->scratch, bool, scene->mesh_count);
    bool *told = LK_NEW(context, &importer->scratch, bool, scene->mesh_count);
    if (!sets || !decoded || !damaged || !told) {
        return false;
    }
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        sets[i] = survey_mesh(importer, i);
    }
    for (uint32_t i = 0; i < scene->instance_count; i++) {
        uint32_t mesh = scene->instances[i].mesh;
        lk_node_settings *settings = &scene->instances[i].settings;
        bool needed = settings->uv_mode != LK_UV_MODE_UNWRAP &&
                      !(settings->uv_mode == LK_UV_MODE_AUTO && damaged[mesh]) &&
                      lk_has_lightmap(&scene->instances[i], &scene->meshes[mesh]);
        uint32_t asked = needed ? settings->uv_source : 0;
        settings->uv_source =
            needed ? choose_source(importer, &scene->instances[i], sets[mesh]) : 0;
        if (asked && !settings->uv_source && settings->uv_mode == LK_UV_MODE_AUTO && !told[mesh]) {
            lk_warn(context, "mesh '%s' has no TEXCOORD_%u, so it is unwrapped",
                    scene->meshes[mesh].name, asked - LK_UV_SET(0));
            told[mesh] = true;
        }
        if (settings->uv_source &&
            !decode_set(importer, mesh, settings->uv_source - LK_UV_SET(0), decoded)) {
            lk_blame_item(context, "mesh", json_array_get(json_object_get(root, "meshes"), mesh),
                          mesh);
            if (settings->uv_mode != LK_UV_MODE_AUTO || context->error.status != LK_ERROR_INPUT) {
                return false;
            }
            lk_warn(context, "%s; it is unwrapped anew", context->error.message);
            lk_forget_failure(context);
            damaged[mesh] = true;
            settings->uv_source = 0;
        }
    }
    return true;
}
