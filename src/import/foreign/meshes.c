// Assimp's meshes have one material each, so those of a node become the primitives of one mesh.
#include "import/foreign/converter.h"

#include <stdio.h>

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
        json_t *primitive = lk_convert_primitive(converter, part, skin || morphs > 0);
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
