// Lights and cameras. Assimp's formats give lights no physical unit, so one is assumed.
#include "import/foreign/converter.h"

#include <assimp/version.h>
#include <math.h>

// Lumens for each watt, as in Blender's glTF exporter.
#define BLENDER_EFFICACY 683
// The inner cone must be the narrower.
#define WIDEST_INNER_CONE 0.999f

static void list_under(lk_converter *converter, json_t *table, const char *name, unsigned number) {
    if (!json_object_get(table, name)) {
        lk_remember(converter, table, name, json_array());
    }
    if (json_array_insert_new(json_object_get(table, name), 0, json_integer(number)) != 0) {
        lk_fail(converter->context, LK_ERROR_MEMORY, "out of memory for the model's names");
    }
}

void lk_list_lights_and_cameras(lk_converter *converter) {
    const struct aiScene *scene = converter->scene;
    // Other readers place them twice, or lose where they point.
    if (!converter->is_fbx && !converter->is_collada && !converter->is_from_blender) {
        if (scene->mNumLights > 0) {
            lk_warn(converter->context,
                    "the lights of %s are left out, as Assimp misplaces those of this format; "
                    "export as glTF or FBX, or add them under \"new_lights\"",
                    converter->path);
        }
        return;
    }
    bool has_lamps = false;
    for (unsigned i = 0; i < scene->mNumLights; i++) {
        enum aiLightSourceType type = scene->mLights[i]->mType;
        has_lamps |= type == aiLightSource_POINT || type == aiLightSource_SPOT;
        list_under(converter, converter->lights, scene->mLights[i]->mName.data, i);
    }
    for (unsigned i = 0; i < scene->mNumCameras; i++) {
        list_under(converter, converter->cameras, scene->mCameras[i]->mName.data, i);
    }
    if (has_lamps && !converter->is_from_blender) {
        lk_warn(converter->context,
                "lamps have no unit in this format: 100 %% is taken as 3.14 cd, falling with the "
                "square of distance; set their intensity under \"lights\" (%s)",
                converter->path);
    }
}

// The next one of this name, or LK_ABSENT.
static json_int_t take_next(json_t *table, const char *name) {
    json_t *waiting = json_object_get(table, name);
    size_t count = json_array_size(waiting);
    if (count == 0) {
        return LK_ABSENT;
    }
    json_int_t number = json_integer_value(json_array_get(waiting, count - 1));
    json_array_remove(waiting, count - 1);
    return number;
}

// The builder has put its new node among the scene's roots.
static void move_last_root(lk_converter *converter, json_int_t parent) {
    json_t *scene = lk_list_item(converter->context, converter->gltf->root, "scenes", 0);
    json_t *roots = json_object_get(scene, "nodes");
    size_t last = json_array_size(roots) - 1;
    lk_attach_node(converter->context, converter->gltf, parent,
                   json_integer_value(json_array_get(roots, last)));
    json_array_remove(roots, last);
}

// Blender writes watts. Elsewhere, 1 shows a white surface as white.
static double unit_of(const lk_converter *converter, lk_light_type type) {
    if (!converter->is_from_blender) {
        return M_PI;
    }
    return type == LK_LIGHT_TYPE_SUN ? BLENDER_EFFICACY : BLENDER_EFFICACY / (4 * M_PI);
}

static bool choose_type(const lk_converter *converter, const struct aiLight *light,
                        lk_light_desc *desc) {
    if (light->mType == aiLightSource_SPOT) {
        // Assimp's angles span the whole cone. Collada has only one, and Assimp invents the outer.
        float outer = converter->is_collada ? light->mAngleInnerCone : light->mAngleOuterCone;
        desc->type = LK_LIGHT_TYPE_SPOT;
        desc->outer_cone = fminf(fmaxf(outer / 2, 1e-3f), (float)(M_PI / 2));
        desc->inner_cone =
            fminf(fmaxf(light->mAngleInnerCone / 2, 0), WIDEST_INNER_CONE * desc->outer_cone);
        return true;
    }
    desc->type = light->mType == aiLightSource_POINT ? LK_LIGHT_TYPE_POINT : LK_LIGHT_TYPE_SUN;
    return light->mType == aiLightSource_POINT || light->mType == aiLightSource_DIRECTIONAL;
}

static void convert_light(lk_converter *converter, const struct aiLight *light, json_int_t parent) {
    struct aiVector3D at = light->mPosition, way = light->mDirection;
    float color[] = {light->mColorDiffuse.r, light->mColorDiffuse.g, light->mColorDiffuse.b};
    lk_light_desc desc = {.name = lk_convert_name(converter, light->mName.data),
                          .position = {at.x, at.y, at.z},
                          .direction = {way.x, way.y, way.z}};
    if (!choose_type(converter, light, &desc)) {
        lk_warn(converter->context,
                "light '%.60s' is left out, as it is no sun, point or spot; add it under "
                "\"new_lights\" "
                "(%s)",
                desc.name, converter->path);
        return;
    }
    float brightest = fmaxf(0, fmaxf(color[0], fmaxf(color[1], color[2])));
    for (int i = 0; i < 3 && brightest > 0; i++) {
        desc.color[i] = fmaxf(color[i], 0) / brightest;
    }
    desc.intensity = (float)(brightest * unit_of(converter, desc.type));
    if (lk_gltf_add_light(converter->context, converter->gltf, &desc)) {
        move_last_root(converter, parent);
    }
}

static void convert_camera(lk_converter *converter, const struct aiCamera *camera,
                           json_int_t parent) {
    struct aiVector3D at = camera->mPosition, way = camera->mLookAt;
    double aspect = camera->mAspect > 0 ? camera->mAspect : 1;
    // Assimp 6 gives half the angle for FBX alone.
    bool is_halved = converter->is_fbx && aiGetVersionMajor() >= 6;
    double half_fov = is_halved ? camera->mHorizontalFOV : camera->mHorizontalFOV / 2;
    lk_camera_desc desc = {
        .name = lk_convert_name(converter, camera->mName.data),
        .position = {at.x, at.y, at.z},
        .target = {(double)at.x + way.x, (double)at.y + way.y, (double)at.z + way.z},
        .vertical_fov = (float)(2 * atan(tan(half_fov) / aspect)),
    };
    // A camera that can take no picture is no reason to refuse a bake.
    lk_context trial = {0};
    if (lk_gltf_add_camera(&trial, converter->gltf, &desc)) {
        move_last_root(converter, parent);
    }
}

void lk_convert_lights_and_cameras(lk_converter *converter, const struct aiNode *node,
                                   json_int_t index) {
    json_int_t light = take_next(converter->lights, node->mName.data);
    json_int_t camera = take_next(converter->cameras, node->mName.data);
    if (light != LK_ABSENT && !lk_failed(converter->context)) {
        convert_light(converter, converter->scene->mLights[light], index);
    }
    if (camera != LK_ABSENT && !lk_failed(converter->context)) {
        convert_camera(converter, converter->scene->mCameras[camera], index);
    }
}
