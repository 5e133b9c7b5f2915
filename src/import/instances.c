// Turns the nodes that hold a static mesh into instances, EXT_mesh_gpu_instancing included.
#include "import/importer.h"

#include "import/accessors.h"
#include "import/maxima.h"

#include <math.h>
#include <string.h>

// What a node does with a mesh.
typedef struct mesh_use {
    int64_t mesh;             // LK_ABSENT: nothing that is baked
    const json_t *attributes; // of EXT_mesh_gpu_instancing, or NULL
    uint32_t count;
} mesh_use;

typedef struct census {
    bool *mesh_is_morphed;
    mesh_use *uses; // one for each placed node
    size_t instance_count, moving_count;
    const lk_placed_node *first_moving;
} census;

static bool has_morph_targets(const json_t *mesh) {
    const json_t *primitives = json_object_get(mesh, "primitives");
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        if (lk_list_size(json_array_get(primitives, i), "targets") > 0) {
            return true;
        }
    }
    return false;
}

static bool count_copies(lk_importer *importer, const json_t *node, mesh_use *use) {
    lk_context *context = importer->context;
    const json_t *extension = lk_extension_field(context, node, "EXT_mesh_gpu_instancing");
    json_t *attributes = lk_object_field(context, extension, "attributes");
    use->count = 1;
    const char *name;
    json_t *value;
    json_object_foreach(attributes, name, value) {
        lk_gltf_accessor accessor;
        int64_t index = lk_whole_value(context, value, name);
        if (!lk_gltf_describe_accessor(context, importer->gltf, index, &accessor)) {
            return false;
        }
        if (use->attributes && accessor.count != use->count) {
            return LK_REFUSE(context, "its instancing attributes differ in length (%u and %u)",
                             use->count, accessor.count);
        }
        use->attributes = attributes;
        use->count = accessor.count;
    }
    return !lk_failed(context);
}

static bool has_weights(const json_t *node, const json_t *mesh) {
    const json_t *weights = json_object_get(node, "weights");
    weights = weights ? weights : json_object_get(mesh, "weights");
    bool found = false;
    for (size_t i = 0; i < json_array_size(weights); i++) {
        found |= json_number_value(json_array_get(weights, i)) != 0;
    }
    return found;
}

// The role lightmap bakes a node where it rests, if that leaves its vertices as they are stored.
static bool is_dynamic(const lk_placed_node *node, const json_t *mesh, bool is_morphed) {
    if (node->settings.role == LK_ROLE_LIGHTMAP) {
        return is_morphed && has_weights(node->json, mesh);
    }
    return node->animated || is_morphed;
}

static bool count_node(lk_importer *importer, const lk_placed_node *node, census *counts,
                       mesh_use *use) {
    lk_context *context = importer->context;
    int64_t mesh = lk_whole_field(context, node->json, "mesh", LK_ABSENT);
    bool skinned = lk_whole_field(context, node->json, "skin", LK_ABSENT) != LK_ABSENT;
    use->mesh = LK_ABSENT;
    if (mesh == LK_ABSENT || !lk_list_item(context, importer->gltf->root, "meshes", mesh)) {
        return !lk_failed(context);
    }
    const json_t *json = lk_list_item(context, importer->gltf->root, "meshes", mesh);
    if (skinned || is_dynamic(node, json, counts->mesh_is_morphed[mesh])) {
        if (counts->moving_count++ == 0) {
            counts->first_moving = node;
        }
        return !lk_failed(context);
    }
    if (node->settings.role == LK_ROLE_IGNORED) {
        importer->scene->ignored_nodes[importer->scene->ignored_count++] = node->index;
        return true;
    }
    use->mesh = mesh;
    importer->mesh_is_used[mesh] = true;
    if (!count_copies(importer, node->json, use)) {
        return false;
    }
    counts->instance_count += use->count;
    return counts->instance_count <= LK_MAX_INSTANCES ||
           LK_REFUSE(context, "the scene passes the limit of %d instances", LK_MAX_INSTANCES);
}

static bool take_census(lk_importer *importer, census *counts) {
    lk_context *context = importer->context;
    const json_t *meshes = json_object_get(importer->gltf->root, "meshes");
    importer->mesh_is_used = LK_NEW(context, &importer->scratch, bool, json_array_size(meshes));
    counts->mesh_is_morphed = LK_NEW(context, &importer->scratch, bool, json_array_size(meshes));
    importer->scene->ignored_nodes =
        LK_NEW(context, &importer->scene->arena, uint32_t, importer->node_count);
    counts->uses = LK_NEW(context, &importer->scratch, mesh_use, importer->node_count);
    if (lk_failed(context)) {
        return false;
    }
    for (size_t i = 0; i < json_array_size(meshes); i++) {
        counts->mesh_is_morphed[i] = has_morph_targets(json_array_get(meshes, i));
    }
    for (size_t i = 0; i < importer->node_count; i++) {
        const lk_placed_node *node = &importer->nodes[i];
        if (!count_node(importer, node, counts, &counts->uses[i])) {
            return lk_blame_item(context, "node", node->json, node->index);
        }
    }
    return true;
}

// NULL if the attribute is absent, or on failure.
static const float *read_attribute(lk_importer *importer, lk_arena *arena, const mesh_use *use,
                                   const char *name, uint32_t components) {
    lk_context *context = importer->context;
    int64_t index = lk_whole_field(context, use->attributes, name, LK_ABSENT);
    uint32_t count = 0;
    return index == LK_ABSENT
               ? NULL
               : lk_gltf_read_floats(context, arena, importer->gltf, index, components, &count);
}

static void take_element(const float *array, size_t index, size_t components, double *element) {
    for (size_t i = 0; array && i < components; i++) {
        element[i] = array[index * components + i];
    }
}

static bool add_instances(lk_importer *importer, lk_arena *arena, const lk_placed_node *node,
                          const mesh_use *use) {
    const char *name = lk_import_name(importer, node->json);
    const float *translations = read_attribute(importer, arena, use, "TRANSLATION", 3);
    const float *rotations = read_attribute(importer, arena, use, "ROTATION", 4);
    const float *scales = read_attribute(importer, arena, use, "SCALE", 3);
    if (lk_failed(importer->context)) {
        return false;
    }
    for (uint32_t number = 0; number < use->count; number++) {
        lk_pose pose = LK_REST_POSE;
        take_element(translations, number, 3, pose.translation);
        take_element(rotations, number, 4, pose.rotation);
        take_element(scales, number, 3, pose.scale);
        lk_affine local;
        if (!lk_affine_from_pose(&pose, &local)) {
            return LK_REFUSE(importer->context, "instance %u: its rotation has no length", number);
        }
        lk_affine to_world = lk_affine_product(&node->to_world, &local);
        lk_scene_instance instance = {
            .name = name,
            .mesh = (uint32_t)use->mesh,
            .node = node->index,
            .number = number,
            .settings = node->settings,
            .lod = node->lod,
            .replaced_at = node->replaced_at,
        };
        memcpy(instance.matrix, to_world.rows, sizeof instance.matrix);
        importer->scene->instances[importer->scene->instance_count++] = instance;
    }
    return true;
}

bool lk_import_instances(lk_importer *importer) {
    lk_context *context = importer->context;
    lk_scene_data *scene = importer->scene;
    census counts = {0};
    if (!take_census(importer, &counts)) {
        return false;
    }
    if (counts.first_moving) {
        lk_warn(context,
                "skinned, morphed and animated meshes get no lightmap and cast no shadow: "
                "%zu in all, the first at node %u '%s'",
                counts.moving_count, counts.first_moving->index,
                lk_item_name(counts.first_moving->json));
    }
    scene->instances = LK_NEW(context, &scene->arena, lk_scene_instance, counts.instance_count);
    if (!scene->instances) {
        return false;
    }
    for (size_t i = 0; i < importer->node_count; i++) {
        const lk_placed_node *node = &importer->nodes[i];
        lk_arena arena = {0};
        bool done = counts.uses[i].mesh == LK_ABSENT ||
                    add_instances(importer, &arena, node, &counts.uses[i]);
        lk_arena_free(&arena);
        if (!done) {
            return lk_blame_item(context, "node", node->json, node->index);
        }
    }
    return true;
}

// The largest coordinate of any triangle's corner.
static double mesh_reach(const lk_scene_mesh *mesh) {
    float reach = 0;
    for (uint32_t p = 0; p < mesh->primitive_count; p++) {
        const lk_scene_primitive *primitive = &mesh->primitives[p];
        for (size_t i = 0; i < (size_t)primitive->triangle_count * 3; i++) {
            const float *position = primitive->positions + (size_t)primitive->indices[i] * 3;
            for (int axis = 0; axis < 3; axis++) {
                reach = fabsf(position[axis]) > reach ? fabsf(position[axis]) : reach;
            }
        }
    }
    return reach;
}

static bool is_within_bounds(const lk_scene_instance *instance, double reach) {
    for (int axis = 0; axis < 3; axis++) {
        const double *row = instance->matrix[axis];
        double stretch = fabs(row[0]) + fabs(row[1]) + fabs(row[2]);
        if (!(stretch * fmax(reach, 1) + fabs(row[3]) <= LK_MAX_DISTANCE)) {
            return false;
        }
    }
    return reach <= LK_MAX_DISTANCE;
}

// Now that the meshes are known, drops the instances without triangles and checks the others' size.
bool lk_finish_instances(lk_importer *importer) {
    lk_context *context = importer->context;
    lk_scene_data *scene = importer->scene;
    double *reaches = LK_NEW(context, &importer->scratch, double, scene->mesh_count);
    if (!reaches) {
        return false;
    }
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        reaches[i] = mesh_reach(&scene->meshes[i]);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < scene->instance_count; i++) {
        const lk_scene_instance *instance = &scene->instances[i];
        if (scene->meshes[instance->mesh].triangle_count == 0) {
            continue;
        }
        if (!is_within_bounds(instance, reaches[instance->mesh])) {
            lk_fail(context, LK_ERROR_INPUT, "its mesh reaches more than %g m from the origin",
                    LK_MAX_DISTANCE);
            const json_t *node =
                lk_list_item(context, importer->gltf->root, "nodes", instance->node);
            return lk_blame_item(context, "node", node, instance->node);
        }
        scene->instances[kept++] = *instance;
    }
    scene->instance_count = kept;
    return true;
}
