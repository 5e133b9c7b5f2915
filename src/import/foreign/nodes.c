// The hierarchy, without the nodes that Assimp adds for the pivots of FBX.
#include "import/foreign/converter.h"

#include "import/maxima.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

// A node whose meshes wait until every bone has its index.
typedef struct shape {
    const struct aiNode *node;
    json_int_t index;
    struct shape *next;
} shape;

typedef struct walk {
    lk_converter *converter;
    shape *shapes, **end;
    size_t colliders;
} walk;

static lk_node_pair add_pose(lk_converter *converter, const lk_affine *transform,
                             json_int_t parent) {
    for (int i = 0; i < 12; i++) {
        lk_check_number(converter->context, "an element of its matrix",
                        transform->rows[i / 4][i % 4], LK_ANY_FLOAT);
    }
    lk_node_pair pair = lk_append_posed_nodes(converter->context, converter->gltf, transform);
    lk_attach_node(converter->context, converter->gltf, parent, pair.outer);
    return pair;
}

// Unreal's names for the collision hulls that asset packs carry around their meshes.
static bool is_collider(const char *name) {
    static const char *const patterns[] = {"UCX_*", "UBX_*", "UCP_*", "USP_*"};
    bool found = false;
    for (size_t i = 0; i < LK_COUNT_OF(patterns); i++) {
        found |= lk_name_matches(patterns[i], name);
    }
    return found;
}

static void describe_node(walk *tree, const struct aiNode *node, json_int_t index) {
    lk_converter *converter = tree->converter;
    lk_context *context = converter->context;
    json_t *json = lk_node_at(converter->gltf, index);
    const char *name = node->mName.data;
    lk_set_member(context, json, "name", json_string(lk_convert_name(converter, name)));
    if (!json_object_get(converter->nodes, name)) {
        lk_remember(converter, converter->nodes, name, json_integer(index));
    }
    if (converter->is_fbx && node->mNumMeshes > 0 && is_collider(name)) {
        lk_set_member(context, json, "extras", json_pack("{s{ss}}", "luxkiln", "role", "ignored"));
        tree->colliders++;
    }
    const bool *shown = lk_find_metadata(node->mMetaData, "Show", AI_BOOL);
    if (shown && !*shown && !lk_name_matches("LOD_*", name)) {
        lk_set_member(context,
                      lk_ensure_extension(context, converter->gltf, json, "KHR_node_visibility"),
                      "visible", json_false());
    }
    lk_convert_lights_and_cameras(converter, node, index);
    shape *own = node->mNumMeshes > 0 ? LK_NEW(context, &converter->scratch, shape, 1) : NULL;
    if (own) {
        *own = (shape){node, index, NULL};
        *tree->end = own;
        tree->end = &own->next;
    }
}

// Maya names the children of an LOD group LOD_0, LOD_1 and so on. Assimp loses the group's type.
static void link_levels(lk_converter *converter, json_int_t group) {
    json_t *children = json_object_get(lk_node_at(converter->gltf, group), "children");
    size_t count = json_array_size(children);
    for (size_t i = 0; i < count; i++) {
        char name[32];
        snprintf(name, sizeof name, "LOD_%zu", i);
        json_int_t child = json_integer_value(json_array_get(children, i));
        if (strcmp(lk_item_name(lk_node_at(converter->gltf, child)), name) != 0) {
            return;
        }
    }
    json_t *finest = lk_node_at(converter->gltf, json_integer_value(json_array_get(children, 0)));
    for (size_t i = 1; i < count && count <= LK_MAX_LODS; i++) {
        json_t *levels =
            lk_ensure_extension(converter->context, converter->gltf, finest, "MSFT_lod");
        lk_append_item(converter->context, levels, "ids", json_incref(json_array_get(children, 1)));
        json_array_remove(children, 1);
    }
}

// `pending` is the product of the nodes that were left out since `parent`.
static void convert_node(walk *tree, const struct aiNode *node, lk_affine pending,
                         json_int_t parent) {
    lk_converter *converter = tree->converter;
    bool moves = json_object_get(converter->moving, node->mName.data);
    // Animation replaces a node's pose, so that must be its own alone.
    if (moves && !lk_is_identity(&pending)) {
        parent = add_pose(converter, &pending, parent).inner;
        pending = LK_IDENTITY;
    }
    if (node != converter->scene->mRootNode) {
        lk_affine own = lk_convert_matrix(&node->mTransformation);
        pending = lk_affine_product(&pending, &own);
    }
    bool stays = moves || node->mNumMeshes > 0 || !strstr(node->mName.data, "_$AssimpFbx$_");
    if (stays) {
        parent = add_pose(converter, &pending, parent).inner;
        pending = LK_IDENTITY;
        describe_node(tree, node, parent);
    }
    if (lk_failed(converter->context)) {
        lk_blame_named(converter->context, "node", node->mName.data);
    }
    for (unsigned i = 0; i < node->mNumChildren && !lk_failed(converter->context); i++) {
        convert_node(tree, node->mChildren[i], pending, parent);
    }
    if (stays && converter->is_fbx) {
        link_levels(converter, parent);
    }
}

void lk_convert_nodes(lk_converter *converter, const lk_affine *to_gltf) {
    walk tree = {.converter = converter};
    tree.end = &tree.shapes;
    convert_node(&tree, converter->scene->mRootNode, *to_gltf, LK_ABSENT);
    for (shape *next = tree.shapes; next && !lk_failed(converter->context); next = next->next) {
        lk_convert_meshes(converter, next->node, next->index);
    }
    if (tree.colliders > 0) {
        lk_warn(converter->context,
                "collision meshes (UCX_ and the like) have the role \"ignored\": %zu in %s",
                tree.colliders, converter->path);
    }
}
