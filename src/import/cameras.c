// Perspective cameras, which serve as viewpoints for pictures of a bake.
#include "import/importer.h"

#include <math.h>
#include <string.h>

static bool import_camera(lk_importer *importer, const lk_placed_node *node, int64_t index) {
    lk_context *context = importer->context;
    const json_t *json = lk_list_item(context, importer->gltf->root, "cameras", index);
    if (strcmp(lk_string_field(context, json, "type", ""), "perspective") != 0) {
        return !lk_failed(context);
    }
    const json_t *perspective = lk_object_field(context, json, "perspective");
    double fov = lk_number_field(context, perspective, "yfov", 0, LK_NOT_NEGATIVE);
    lk_scene_camera camera = {.vertical_fov = (float)fov};
    if (lk_failed(context) || !lk_import_position(context, node, camera.position)) {
        return lk_blame_item(context, "camera", json, index);
    }
    double back[3];
    double up[3];
    // A camera that can take no picture is no reason to refuse a bake.
    if (camera.vertical_fov == 0 || fov >= M_PI || !lk_affine_axis(&node->to_world, 2, back) ||
        !lk_affine_axis(&node->to_world, 1, up)) {
        return true;
    }
    for (int axis = 0; axis < 3; axis++) {
        camera.forward[axis] = (float)-back[axis];
        camera.up[axis] = (float)up[axis];
    }
    importer->scene->cameras[importer->scene->camera_count++] = camera;
    return true;
}

bool lk_import_cameras(lk_importer *importer) {
    lk_context *context = importer->context;
    lk_scene_data *scene = importer->scene;
    scene->cameras = LK_NEW(context, &scene->arena, lk_scene_camera, importer->node_count);
    if (!scene->cameras) {
        return false;
    }
    for (size_t i = 0; i < importer->node_count; i++) {
        const lk_placed_node *node = &importer->nodes[i];
        int64_t index = lk_whole_field(context, node->json, "camera", LK_ABSENT);
        if (lk_failed(context) || (index != LK_ABSENT && !import_camera(importer, node, index))) {
            return lk_blame_item(context, "node", node->json, node->index);
        }
    }
    return true;
}
