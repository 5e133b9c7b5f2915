// Checks that the nodes form trees, and places those of the default scene in the world.
#include "import/importer.h"

#include "import/maxima.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define NO_NODE UINT32_MAX

typedef struct node_links {
    uint32_t parent;
    uint32_t checked_from;        // 1 + the node whose walk to its root first passed here
    const lk_placed_node *placed; // NULL until then
    bool is_root_of_scene, animated;
    uint8_t lod, lod_count;         // from MSFT_lod; a count of 0: it is no level
    const lk_placed_node *replaces; // for a level outside the scene's trees, once it is pushed
} node_links;

typedef struct forest {
    lk_context *context;
    const json_t *root;
    const json_t *nodes;
    uint32_t count;
    node_links *links;
    uint32_t *stack; // a node is pushed once at most
    uint32_t stack_size;
} forest;

static bool blame_node(const forest *trees, uint32_t index) {
    return lk_blame_item(trees->context, "node", json_array_get(trees->nodes, index), index);
}

static uint32_t node_reference(const forest *trees, const json_t *value, const char *name) {
    int64_t index = lk_whole_value(trees->context, value, name);
    return lk_list_item(trees->context, trees->root, "nodes", index) ? (uint32_t)index : NO_NODE;
}

static bool link_children(forest *trees, uint32_t parent) {
    const json_t *node = json_array_get(trees->nodes, parent);
    const json_t *children = lk_array_field(trees->context, node, "children");
    for (size_t i = 0; i < json_array_size(children); i++) {
        uint32_t child = node_reference(trees, json_array_get(children, i), "a child");
        if (child == NO_NODE) {
            return false;
        }
        if (trees->links[child].parent != NO_NODE) {
            return LK_REFUSE(trees->context, "its child, node %u, already has a parent", child);
        }
        trees->links[child].parent = parent;
    }
    return !lk_failed(trees->context);
}

static bool link_nodes(forest *trees) {
    for (uint32_t i = 0; i < trees->count; i++) {
        trees->links[i].parent = NO_NODE;
    }
    for (uint32_t i = 0; i < trees->count; i++) {
        if (!link_children(trees, i)) {
            return blame_node(trees, i);
        }
    }
    return true;
}

static bool check_for_cycles(forest *trees) {
    for (uint32_t start = 0; start < trees->count; start++) {
        uint32_t node = start;
        while (node != NO_NODE && !trees->links[node].checked_from) {
            trees->links[node].checked_from = start + 1;
            node = trees->links[node].parent;
        }
        if (node != NO_NODE && trees->links[node].checked_from == start + 1) {
            lk_fail(trees->context, LK_ERROR_INPUT, "it is its own ancestor");
            return blame_node(trees, node);
        }
    }
    return true;
}

// KHR_animation_pointer may move a node, or switch it on and off.
static void follow_pointer(forest *trees, const json_t *target) {
    static const char prefix[] = "/nodes/";
    static const char *const properties[] = {"/translation", "/rotation", "/scale", "/matrix",
                                             "/extensions/KHR_node_visibility/visible"};
    const json_t *extension = lk_extension_field(trees->context, target, "KHR_animation_pointer");
    const char *pointer = lk_string_field(trees->context, extension, "pointer", "");
    if (strncmp(pointer, prefix, strlen(prefix)) != 0) {
        return;
    }
    char *property = NULL;
    unsigned long node = strtoul(pointer + strlen(prefix), &property, 10);
    for (size_t i = 0; node < trees->count && i < LK_COUNT_OF(properties); i++) {
        trees->links[node].animated |= strncmp(property, properties[i], strlen(properties[i])) == 0;
    }
}

static bool mark_animated_nodes(forest *trees, const json_t *animation) {
    lk_context *context = trees->context;
    size_t count = json_array_size(lk_array_field(context, animation, "channels"));
    for (size_t i = 0; i < count; i++) {
        const json_t *channel = lk_list_item(context, animation, "channels", (int64_t)i);
        const json_t *target = lk_object_field(context, channel, "target");
        const json_t *node = json_object_get(target, "node");
        follow_pointer(trees, target);
        // Weights change only the node's own mesh, which is left out for being morphed.
        if (node && strcmp(lk_string_field(context, target, "path", ""), "weights") != 0) {
            uint32_t index = node_reference(trees, node, "a channel's node");
            if (index != NO_NODE) {
                trees->links[index].animated = true;
            }
        }
    }
    return !lk_failed(context);
}

static bool read_animations(forest *trees) {
    const json_t *animations = json_object_get(trees->root, "animations");
    for (size_t i = 0; i < json_array_size(animations); i++) {
        const json_t *animation = json_array_get(animations, i);
        if (!mark_animated_nodes(trees, animation)) {
            return lk_blame_item(trees->context, "animation", animation, (int64_t)i);
        }
    }
    return true;
}

static const json_t *coarser_levels(lk_context *context, const json_t *node) {
    return lk_array_field(context, lk_extension_field(context, node, "MSFT_lod"), "ids");
}

static bool mark_levels(forest *trees, uint32_t finest) {
    const json_t *ids = coarser_levels(trees->context, json_array_get(trees->nodes, finest));
    size_t count = json_array_size(ids) + 1;
    if (count > LK_MAX_LODS) {
        return LK_REFUSE(trees->context, "it has %zu levels of detail; the limit is %d", count,
                         LK_MAX_LODS);
    }
    for (size_t lod = 0; count > 1 && lod < count; lod++) {
        uint32_t node =
            lod == 0 ? finest
                     : node_reference(trees, json_array_get(ids, lod - 1), "a level of detail");
        if (node == NO_NODE) {
            return false;
        }
        if (trees->links[node].lod_count > 0) {
            return LK_REFUSE(
                trees->context,
                "MSFT_lod uses node %u more than once, but it can have only one lightmap", node);
        }
        trees->links[node].lod = (uint8_t)lod;
        trees->links[node].lod_count = (uint8_t)count;
    }
    return !lk_failed(trees->context);
}

static bool read_levels(forest *trees) {
    for (uint32_t i = 0; i < trees->count; i++) {
        if (!mark_levels(trees, i)) {
            return blame_node(trees, i);
        }
    }
    return true;
}

// Coarser levels are usually in no scene. They stand where the finest does, under its parent.
static void push_levels(forest *trees, const lk_placed_node *finest) {
    const json_t *ids = coarser_levels(trees->context, finest->json);
    for (size_t i = json_array_size(ids); i-- > 0;) {
        uint32_t node = node_reference(trees, json_array_get(ids, i), "a level of detail");
        node_links *links = &trees->links[node];
        if (links->parent == NO_NODE && !links->is_root_of_scene) {
            links->replaces = finest;
            trees->stack[trees->stack_size++] = node;
        }
    }
}

// Nodes are pushed last to first throughout, so that they come off the stack in the file's order.
static bool push_scene_roots(forest *trees, const json_t *scene) {
    const json_t *roots = lk_array_field(trees->context, scene, "nodes");
    for (size_t i = json_array_size(roots); i-- > 0;) {
        uint32_t node = node_reference(trees, json_array_get(roots, i), "a node");
        if (node == NO_NODE) {
            return false;
        }
        if (trees->links[node].parent != NO_NODE || trees->links[node].is_root_of_scene) {
            return LK_REFUSE(trees->context, "its root, node %u, is listed twice or has a parent",
                             node);
        }
        trees->links[node].is_root_of_scene = true;
        trees->stack[trees->stack_size++] = node;
    }
    return !lk_failed(trees->context);
}

static bool push_roots(forest *trees) {
    if (lk_list_size(trees->root, "scenes") == 0) {
        for (uint32_t node = trees->count; node-- > 0;) {
            if (trees->links[node].parent == NO_NODE && trees->links[node].lod == 0) {
                trees->links[node].is_root_of_scene = true;
                trees->stack[trees->stack_size++] = node;
            }
        }
        return true;
    }
    int64_t index = lk_whole_field(trees->context, trees->root, "scene", 0);
    const json_t *scene = lk_list_item(trees->context, trees->root, "scenes", index);
    if (lk_failed(trees->context)) {
        return false;
    }
    if (lk_list_size(trees->root, "scenes") > 1) {
        lk_warn(trees->context,
                "the file has %zu scenes, and only its default one is baked: %u '%s'",
                lk_list_size(trees->root, "scenes"), (uint32_t)index, lk_item_name(scene));
    }
    return push_scene_roots(trees, scene) || lk_blame_item(trees->context, "scene", scene, index);
}

static bool read_local_transform(lk_context *context, const json_t *node, lk_affine *local) {
    double columns[16] = {0};
    if (lk_numbers_field(context, node, "matrix", columns, 16, LK_ANY_FLOAT)) {
        return lk_affine_from_columns(columns, local) ||
               LK_REFUSE(context, "the last row of its matrix must be 0, 0, 0, 1");
    }
    lk_pose pose = LK_REST_POSE;
    lk_numbers_field(context, node, "translation", pose.translation, 3, LK_ANY_FLOAT);
    lk_numbers_field(context, node, "rotation", pose.rotation, 4, LK_ANY_FLOAT);
    lk_numbers_field(context, node, "scale", pose.scale, 3, LK_ANY_FLOAT);
    return lk_affine_from_pose(&pose, local) || LK_REFUSE(context, "its rotation has no length");
}

static bool is_hidden(lk_context *context, const json_t *node) {
    const json_t *visibility = lk_extension_field(context, node, "KHR_node_visibility");
    return json_object_get(visibility, "visible") && !lk_flag_field(context, visibility, "visible");
}

static bool place_node(forest *trees, uint32_t index, lk_placed_node *node) {
    node_links *links = &trees->links[index];
    *node = (lk_placed_node){
        .json = json_array_get(trees->nodes, index),
        .index = index,
        .animated = links->animated,
        .has_own_lod = links->lod_count > 0,
        .lod = links->lod,
        .replaced_at = links->lod + 1 < links->lod_count ? links->lod + 1 : 0,
    };
    node->hidden = is_hidden(trees->context, node->json);
    if (!read_local_transform(trees->context, node->json, &node->to_world) ||
        lk_failed(trees->context)) {
        return blame_node(trees, index);
    }
    if (links->replaces) {
        node->parent = links->replaces->parent;
        node->replaces = links->replaces;
        node->animated |= links->replaces->animated;
        node->hidden |= links->replaces->hidden;
    } else if (links->parent != NO_NODE) {
        node->parent = trees->links[links->parent].placed;
    }
    if (node->parent) {
        node->to_world = lk_affine_product(&node->parent->to_world, &node->to_world);
        node->animated |= node->parent->animated;
        node->hidden |= node->parent->hidden;
        node->depth = node->parent->depth + 1;
    }
    if (node->depth >= LK_MAX_NODE_DEPTH) {
        lk_fail(trees->context, LK_ERROR_INPUT, "it lies deeper than the limit of %d nodes",
                LK_MAX_NODE_DEPTH);
        return blame_node(trees, index);
    }
    links->placed = node;
    push_levels(trees, node);
    const json_t *children = json_object_get(node->json, "children");
    for (size_t i = json_array_size(children); i-- > 0;) {
        uint32_t child = node_reference(trees, json_array_get(children, i), "a child");
        trees->stack[trees->stack_size++] = child;
    }
    return true;
}

bool lk_import_hierarchy(lk_importer *importer) {
    lk_context *context = importer->context;
    forest trees = {.context = context, .root = importer->gltf->root};
    trees.nodes = json_object_get(trees.root, "nodes");
    trees.count = (uint32_t)json_array_size(trees.nodes);
    trees.links = LK_NEW(context, &importer->scratch, node_links, trees.count);
    trees.stack = LK_NEW(context, &importer->scratch, uint32_t, trees.count);
    importer->nodes = LK_NEW(context, &importer->scratch, lk_placed_node, trees.count);
    if (lk_failed(context) || !link_nodes(&trees) || !check_for_cycles(&trees) ||
        !read_animations(&trees) || !read_levels(&trees) || !push_roots(&trees)) {
        return false;
    }
    while (trees.stack_size > 0) {
        uint32_t index = trees.stack[--trees.stack_size];
        if (!place_node(&trees, index, &importer->nodes[importer->node_count++])) {
            return false;
        }
    }
    return true;
}

bool lk_import_position(lk_context *context, const lk_placed_node *node, double position[3]) {
    for (int axis = 0; axis < 3; axis++) {
        position[axis] = node->to_world.rows[axis][3];
        if (!(fabs(position[axis]) <= LK_MAX_DISTANCE)) {
            return LK_REFUSE(context, "it lies more than %g m from the origin", LK_MAX_DISTANCE);
        }
    }
    return true;
}
