// What the builder places in the scene: meshes, lights and cameras.
#include "import/document.h"

#include "import/lights.h"
#include "import/maxima.h"

#include <math.h>
#include <string.h>

#define CAMERA_NEAR_PLANE 0.01

static bool check_place(lk_context *context, const char *name, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        lk_check_number(context, name, values[i], (lk_limits){-LK_MAX_DISTANCE, LK_MAX_DISTANCE});
    }
    return !lk_failed(context);
}

// A pose is written rather than a matrix, since glTF allows only matrices that are poses exactly.
static json_t *make_node(const char *name, const lk_pose *pose) {
    const double *move = pose->translation, *turn = pose->rotation, *scale = pose->scale;
    return json_pack("{ss*s[fff]s[ffff]s[fff]}", "name", name, "translation", move[0], move[1],
                     move[2], "rotation", turn[0], turn[1], turn[2], turn[3], "scale", scale[0],
                     scale[1], scale[2]);
}

// The scene that new nodes join. NULL if the document has none, and so shows every root.
static json_t *default_scene(lk_context *context, const lk_gltf *gltf) {
    if (lk_list_size(gltf->root, "scenes") == 0) {
        return NULL;
    }
    int64_t index = lk_whole_field(context, gltf->root, "scene", 0);
    return lk_list_item(context, gltf->root, "scenes", index);
}

static json_int_t add_root(lk_context *context, lk_gltf *gltf, json_t *node) {
    json_t *scene = default_scene(context, gltf);
    json_int_t index = lk_append_item(context, gltf->root, "nodes", node);
    if (scene) {
        lk_append_item(context, scene, "nodes", json_integer(index));
    }
    return index;
}

static bool split_matrix(lk_context *context, const double matrix[16], lk_pose *outer,
                         lk_pose *inner) {
    *outer = *inner = LK_REST_POSE;
    bool is_zero = true;
    for (int i = 0; i < 16; i++) {
        is_zero &= matrix[i] == 0;
    }
    if (is_zero || !check_place(context, "an element of matrix", matrix, 16)) {
        return is_zero;
    }
    lk_affine affine;
    if (!lk_affine_from_columns(matrix, &affine)) {
        return LK_REFUSE(context, "elements 3, 7, 11 and 15 of matrix must be 0, 0, 0 and 1");
    }
    return lk_affine_split(&affine, outer, inner) ||
           LK_REFUSE(context, "its matrix flattens the mesh");
}

bool lk_gltf_add_node(lk_context *context, lk_gltf *gltf, const lk_node_desc *desc,
                      lk_node_id *id) {
    lk_pose outer;
    lk_pose inner;
    if (!split_matrix(context, desc->matrix, &outer, &inner) ||
        !lk_check_name(context, desc->name) ||
        !(desc->mesh.number || LK_REFUSE(context, "it has no mesh")) ||
        !lk_check_id(context, gltf, "mesh", "meshes", desc->mesh.number)) {
        return lk_blame_desc(context, "node", desc->name);
    }
    json_t *settings = lk_pack_node_settings(context, &desc->settings);
    if (!settings) {
        return lk_blame_desc(context, "node", desc->name);
    }
    // No single node can shear, but a turned node inside a stretched one can.
    bool shears = inner.rotation[0] != 0 || inner.rotation[1] != 0 || inner.rotation[2] != 0;
    json_t *node = make_node(desc->name, shears ? &inner : &outer);
    lk_set_member(context, node, "mesh", json_integer(desc->mesh.number - 1));
    if (json_object_size(settings) > 0) {
        lk_set_member(context, node, "extras", json_pack("{sO}", "luxkiln", settings));
    }
    json_decref(settings);
    json_int_t index = 0;
    if (shears) {
        index = lk_append_item(context, gltf->root, "nodes", node);
        json_t *parent = make_node(NULL, &outer);
        lk_append_item(context, parent, "children", json_integer(index));
        add_root(context, gltf, parent);
    } else {
        index = add_root(context, gltf, node);
    }
    if (id) {
        id->number = lk_failed(context) ? 0 : (uint32_t)index + 1;
    }
    return !lk_failed(context);
}

bool lk_gltf_add_light(lk_context *context, lk_gltf *gltf, const lk_light_desc *desc) {
    if (!lk_check_name(context, desc->name) ||
        !check_place(context, "position", desc->position, 3)) {
        return lk_blame_desc(context, "light", desc->name);
    }
    json_t *extensions = lk_gltf_define_light(context, gltf, desc);
    if (!extensions) {
        return lk_blame_desc(context, "light", desc->name);
    }
    const float *way = desc->direction, *side = desc->x_axis;
    lk_pose pose =
        lk_aim_light((double[]){way[0], way[1], way[2]}, (double[]){side[0], side[1], side[2]});
    memcpy(pose.translation, desc->position, sizeof pose.translation);
    json_t *node = make_node(desc->name, &pose);
    lk_set_member(context, node, "extensions", extensions);
    add_root(context, gltf, node);
    return !lk_failed(context);
}

static bool aim_camera(lk_context *context, const lk_camera_desc *desc, lk_pose *pose) {
    if (!check_place(context, "position", desc->position, 3) ||
        !check_place(context, "target", desc->target, 3)) {
        return false;
    }
    double forward[3];
    for (int axis = 0; axis < 3; axis++) {
        pose->translation[axis] = desc->position[axis];
        forward[axis] = desc->target[axis] - desc->position[axis];
    }
    return lk_pose_aim(pose, forward) || LK_REFUSE(context, "its target is at its position");
}

bool lk_gltf_add_camera(lk_context *context, lk_gltf *gltf, const lk_camera_desc *desc) {
    lk_pose pose = LK_REST_POSE;
    if (!lk_check_name(context, desc->name) || !aim_camera(context, desc, &pose) ||
        !lk_check_number(context, "vertical_fov", desc->vertical_fov, (lk_limits){0, M_PI})) {
        return lk_blame_desc(context, "camera", desc->name);
    }
    double fov = desc->vertical_fov > 0 ? desc->vertical_fov : M_PI / 3;
    json_int_t camera =
        lk_append_item(context, gltf->root, "cameras",
                       json_pack("{ss*sss{sfsf}}", "name", desc->name, "type", "perspective",
                                 "perspective", "yfov", fov, "znear", CAMERA_NEAR_PLANE));
    json_t *node = make_node(desc->name, &pose);
    lk_set_member(context, node, "camera", json_integer(camera));
    add_root(context, gltf, node);
    return !lk_failed(context);
}
