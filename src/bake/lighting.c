// What a bake makes of a scene's document, sky and settings.
#include "bake/handles.h"
#include "import/record.h"

static bool mesh_emits(const lk_scene_data *scene, const lk_scene_mesh *mesh) {
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        if (!lk_is_black(scene->materials[mesh->primitives[i].material].emission)) {
            return true;
        }
    }
    return false;
}

static bool has_light(const lk_scene_data *scene) {
    bool lit = !lk_is_black(scene->sky.color);
    for (uint32_t i = 0; !lit && i < scene->light_count; i++) {
        lit = !lk_is_black(scene->lights[i].intensity);
    }
    for (uint32_t i = 0; !lit && i < scene->instance_count; i++) {
        const lk_scene_instance *instance = &scene->instances[i];
        lit = instance->settings.role != LK_ROLE_SHADOW_ONLY &&
              mesh_emits(scene, &scene->meshes[instance->mesh]);
    }
    return lit;
}

void lk_ensure_light(lk_context *context, lk_scene_data *data) {
    if (!has_light(data)) {
        lk_warn(context, "the scene has no light, sky or emission, so it is baked under a white "
                         "sky of 1 cd/m2; set sky.color or sky.image for another");
        data->sky = (lk_scene_sky){.color = {1, 1, 1}, .is_stand_in = true};
    }
}

static void repeat_warnings(lk_context *context, const lk_context *earlier) {
    for (int i = 0; i < earlier->warning_count && i < LK_MAX_WARNINGS; i++) {
        lk_warn(context, "%s", earlier->warnings[i]);
    }
}

bool lk_decode_scene(lk_context *context, const lk_scene *scene, const lk_bake_desc *desc,
                     lk_scene_data *data) {
    repeat_warnings(context, &scene->model_loading);
    repeat_warnings(context, &scene->sky_loading);
    lk_import_options options = {
        .defaults = {.uv_mode = desc->uv_mode, .uv_source = desc->uv_source}};
    return lk_gltf_import(context, &scene->gltf, &options, data) &&
           lk_describe_record(context, scene->gltf.root, data) && lk_copy_sky(context, scene, data);
}
