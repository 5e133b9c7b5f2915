#include "import/renumber.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_PATH = 8,
};

static const lk_list_name list_names[LK_GLTF_LISTS] = {
    [LK_BUFFERS] = {"buffers", NULL},
    [LK_VIEWS] = {"bufferViews", NULL},
    [LK_ACCESSORS] = {"accessors", NULL},
    [LK_IMAGES] = {"images", NULL},
    [LK_SAMPLERS] = {"samplers", NULL},
    [LK_TEXTURES] = {"textures", NULL},
    [LK_MATERIALS] = {"materials", NULL},
    [LK_MESHES] = {"meshes", NULL},
    [LK_VARIANTS] = {"variants", "KHR_materials_variants"},
    [LK_AREA_LIGHTS] = {"lights", "EXT_lights_area"},
    [LK_IES_LIGHTS] = {"lights", "EXT_lights_ies"},
    [LK_NODES] = {"nodes", NULL},
    [LK_SKINS] = {"skins", NULL},
    [LK_ANIMATIONS] = {"animations", NULL},
    [LK_CAMERAS] = {"cameras", NULL},
    [LK_PUNCTUAL_LIGHTS] = {"lights", "KHR_lights_punctual"},
};

// From an item of `owner`, the path leads to an index in `target`. Each step is a pattern of keys,
// and * also stands for all the items of an array.
typedef struct reference {
    lk_gltf_list owner, target;
    const char *path[LONGEST_PATH];
} reference;

// A target that the value names itself: it is a JSON pointer.
#define POINTED_AT LK_GLTF_LISTS
#define OF_PRIMITIVES "primitives", "*"
#define OF_VARIANTS OF_PRIMITIVES, "extensions", "KHR_materials_variants", "mappings", "*"
#define OF_TARGETS "channels", "*", "target"

static const reference references[] = {
    {LK_VIEWS, LK_BUFFERS, {"buffer"}},
    {LK_ACCESSORS, LK_VIEWS, {"bufferView"}},
    {LK_ACCESSORS, LK_VIEWS, {"sparse", "*", "bufferView"}},
    {LK_IMAGES, LK_VIEWS, {"bufferView"}},
    {LK_TEXTURES, LK_SAMPLERS, {"sampler"}},
    {LK_TEXTURES, LK_IMAGES, {"source"}},
    {LK_TEXTURES, LK_IMAGES, {"extensions", "*", "source"}},
    {LK_MATERIALS, LK_TEXTURES, {"*Texture", "index"}},
    {LK_MATERIALS, LK_TEXTURES, {"pbrMetallicRoughness", "*Texture", "index"}},
    {LK_MATERIALS, LK_TEXTURES, {"extensions", "*", "*Texture", "index"}},
    {LK_MATERIALS, LK_MATERIALS, {"extensions", "MSFT_lod", "ids", "*"}},
    {LK_MESHES, LK_ACCESSORS, {OF_PRIMITIVES, "attributes", "*"}},
    {LK_MESHES, LK_ACCESSORS, {OF_PRIMITIVES, "indices"}},
    {LK_MESHES, LK_ACCESSORS, {OF_PRIMITIVES, "targets", "*", "*"}},
    {LK_MESHES, LK_MATERIALS, {OF_PRIMITIVES, "material"}},
    {LK_MESHES, LK_MATERIALS, {OF_VARIANTS, "material"}},
    {LK_MESHES, LK_VARIANTS, {OF_VARIANTS, "variants", "*"}},
    {LK_IES_LIGHTS, LK_VIEWS, {"bufferView"}},
    {LK_NODES, LK_NODES, {"children", "*"}},
    {LK_NODES, LK_MESHES, {"mesh"}},
    {LK_NODES, LK_SKINS, {"skin"}},
    {LK_NODES, LK_CAMERAS, {"camera"}},
    {LK_NODES, LK_NODES, {"extensions", "MSFT_lod", "ids", "*"}},
    {LK_NODES, LK_ACCESSORS, {"extensions", "EXT_mesh_gpu_instancing", "attributes", "*"}},
    {LK_NODES, LK_PUNCTUAL_LIGHTS, {"extensions", "KHR_lights_punctual", "light"}},
    {LK_NODES, LK_AREA_LIGHTS, {"extensions", "EXT_lights_area", "light"}},
    {LK_NODES, LK_IES_LIGHTS, {"extensions", "EXT_lights_ies", "light"}},
    {LK_SKINS, LK_ACCESSORS, {"inverseBindMatrices"}},
    {LK_SKINS, LK_NODES, {"skeleton"}},
    {LK_SKINS, LK_NODES, {"joints", "*"}},
    {LK_ANIMATIONS, LK_ACCESSORS, {"samplers", "*", "input"}},
    {LK_ANIMATIONS, LK_ACCESSORS, {"samplers", "*", "output"}},
    {LK_ANIMATIONS, LK_NODES, {OF_TARGETS, "node"}},
    {LK_ANIMATIONS, POINTED_AT, {OF_TARGETS, "extensions", "KHR_animation_pointer", "pointer"}},
};

// Compressed meshes are not here, as reading a document decodes them.
bool lk_can_renumber(const char *extension) {
    static const char *const known[] = {
        "EXT_lights_area",
        "EXT_lights_ies",
        "EXT_mesh_gpu_instancing",
        "EXT_texture_*",
        "KHR_animation_pointer",
        "KHR_lights_punctual",
        "KHR_materials_*",
        "KHR_mesh_quantization",
        "KHR_node_*ability",
        "KHR_node_visibility",
        "KHR_texture_basisu",
        "KHR_texture_transform",
        "MSFT_lod",
        "MSFT_texture_dds",
    };
    for (size_t i = 0; i < LK_COUNT_OF(known); i++) {
        if (lk_name_matches(known[i], extension)) {
            return true;
        }
    }
    return false;
}

lk_list_name lk_name_of_list(lk_gltf_list list) {
    return list_names[list];
}

json_t *lk_find_list(const json_t *root, lk_gltf_list list) {
    lk_list_name name = list_names[list];
    const json_t *owner = name.extension
                              ? json_object_get(json_object_get(root, "extensions"), name.extension)
                              : root;
    json_t *items = json_object_get(owner, name.key);
    return json_is_array(items) ? items : NULL;
}

typedef struct shift {
    lk_context *context;
    const json_t *source;
    const size_t *offsets;
} shift;

static json_int_t shift_index(const shift *job, lk_gltf_list target, int64_t index) {
    size_t count = json_array_size(lk_find_list(job->source, target));
    if ((uint64_t)index >= count) {
        lk_fail(job->context, LK_ERROR_INPUT, "index %lld is out of range (%zu %s)",
                (long long)index, count, list_names[target].key);
        return 0;
    }
    return index + (json_int_t)job->offsets[target];
}

static json_t *shift_pointer(const shift *job, json_t *value) {
    const char *pointer = json_string_value(value);
    for (lk_gltf_list list = 0; pointer && list < LK_GLTF_LISTS; list++) {
        lk_list_name name = list_names[list];
        char start[64];
        int length = snprintf(start, sizeof start, "%s%s/%s/", name.extension ? "/extensions/" : "",
                              name.extension ? name.extension : "", name.key);
        if (strncmp(pointer, start, length) == 0 && isdigit((unsigned char)pointer[length])) {
            char *rest = NULL;
            json_int_t index = shift_index(job, list, strtoll(pointer + length, &rest, 10));
            return json_sprintf("%s%" JSON_INTEGER_FORMAT "%s", start, index, rest);
        }
    }
    return json_incref(value);
}

// Returns a new reference to what is to stand in the value's place.
static json_t *follow(const shift *job, json_t *value, const reference *way, size_t depth) {
    const char *step = depth < LONGEST_PATH ? way->path[depth] : NULL;
    if (!step && way->target == POINTED_AT) {
        return shift_pointer(job, value);
    }
    if (!step) {
        int64_t index = lk_whole_value(job->context, value, "an index");
        return json_integer(shift_index(job, way->target, index));
    }
    for (size_t i = 0; i < json_array_size(value) && strcmp(step, "*") == 0; i++) {
        if (json_array_set_new(value, i, follow(job, json_array_get(value, i), way, depth + 1))) {
            lk_fail(job->context, LK_ERROR_MEMORY, "out of memory for an index");
        }
    }
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach(value, key, member) {
        if (lk_name_matches(step, key)) {
            lk_set_member(job->context, value, key, follow(job, member, way, depth + 1));
        }
    }
    return json_incref(value);
}

bool lk_renumber(lk_context *context, const json_t *source, const size_t offsets[LK_GLTF_LISTS],
                 lk_gltf_list list, json_t *items) {
    shift job = {context, source, offsets};
    for (size_t i = 0; i < json_array_size(items); i++) {
        for (size_t r = 0; r < LK_COUNT_OF(references); r++) {
            if (references[r].owner == list) {
                json_decref(follow(&job, json_array_get(items, i), &references[r], 0));
            }
        }
        if (lk_failed(context)) {
            char culprit[64];
            snprintf(culprit, sizeof culprit, "%s[%zu]", list_names[list].key, i);
            return lk_blame(context, culprit);
        }
    }
    return true;
}
