// The public calls that make a scene.
#include "bake/handles.h"
#include "import/builder.h"
#include "store/glb.h"

lk_scene *lk_new_scene(lk_context *context) {
    lk_scene *scene = lk_new_handle(context, sizeof(lk_scene));
    if (scene) {
        atomic_init(&scene->owners, 1);
    }
    return scene;
}

lk_scene *lk_scene_create(lk_error *error) {
    lk_context context = {0};
    lk_scene *scene = lk_new_scene(&context);
    if (scene) {
        lk_gltf_create(&context, &scene->gltf);
    }
    if (!lk_finish_call(&context, error)) {
        lk_scene_free(scene);
        return NULL;
    }
    return scene;
}

lk_scene *lk_share_scene(const lk_scene *scene) {
    lk_scene *shared = (lk_scene *)scene;
    atomic_fetch_add(&shared->owners, 1);
    return shared;
}

void lk_scene_free(lk_scene *scene) {
    if (scene && atomic_fetch_sub(&scene->owners, 1) == 1) {
        lk_gltf_free(&scene->gltf);
        for (size_t i = 0; i < scene->guest_count; i++) {
            lk_gltf_free(&scene->guests[i].gltf);
        }
        json_decref(scene->guest_numbers);
        json_decref(scene->seen_images);
        lk_arena_free(&scene->sky_arena);
        lk_free_handle(scene);
    }
}

bool lk_can_add(lk_context *context, const lk_scene *scene, const void *desc) {
    return lk_require(context, scene, "scene") && lk_require(context, desc, "desc");
}

lk_texture_id lk_scene_add_texture(lk_scene *scene, const lk_texture_desc *desc, lk_error *error) {
    lk_context context = {0};
    lk_texture_id id = {0};
    if (lk_can_add(&context, scene, desc) &&
        lk_gltf_add_texture(&context, &scene->gltf, desc, &id)) {
        scene->revision++;
    }
    lk_finish_call(&context, error);
    return id;
}

lk_material_id lk_scene_add_material(lk_scene *scene, const lk_material_desc *desc,
                                     lk_error *error) {
    lk_context context = {0};
    lk_material_id id = {0};
    if (lk_can_add(&context, scene, desc) &&
        lk_gltf_add_material(&context, &scene->gltf, desc, &id)) {
        scene->revision++;
    }
    lk_finish_call(&context, error);
    return id;
}

lk_mesh_id lk_scene_add_mesh(lk_scene *scene, const lk_mesh_desc *desc, lk_error *error) {
    lk_context context = {0};
    lk_mesh_id id = {0};
    if (lk_can_add(&context, scene, desc) && lk_gltf_add_mesh(&context, &scene->gltf, desc, &id)) {
        scene->revision++;
    }
    lk_finish_call(&context, error);
    return id;
}

lk_node_id lk_scene_add_node(lk_scene *scene, const lk_node_desc *desc, lk_error *error) {
    lk_context context = {0};
    lk_node_id id = {0};
    if (lk_can_add(&context, scene, desc) && lk_gltf_add_node(&context, &scene->gltf, desc, &id)) {
        scene->revision++;
    }
    lk_finish_call(&context, error);
    return id;
}

bool lk_scene_add_light(lk_scene *scene, const lk_light_desc *desc, lk_error *error) {
    lk_context context = {0};
    if (lk_can_add(&context, scene, desc) && lk_gltf_add_light(&context, &scene->gltf, desc)) {
        scene->revision++;
    }
    return lk_finish_call(&context, error);
}

bool lk_scene_add_camera(lk_scene *scene, const lk_camera_desc *desc, lk_error *error) {
    lk_context context = {0};
    if (lk_can_add(&context, scene, desc) && lk_gltf_add_camera(&context, &scene->gltf, desc)) {
        scene->revision++;
    }
    return lk_finish_call(&context, error);
}

bool lk_scene_save(const lk_scene *scene, const char *path, lk_error *error) {
    lk_context context = {0};
    lk_arena scratch = {0};
    lk_bytes file;
    if (lk_require(&context, scene, "scene") && lk_require(&context, path, "path") &&
        lk_encode_glb(&context, &scratch, &scene->gltf, &file)) {
        lk_write_file(&context, path, file);
    }
    lk_arena_free(&scratch);
    return lk_finish_call(&context, error);
}

bool lk_scene_has_input(const lk_scene *scene, const char *path) {
    return scene && path && lk_gltf_has_input(&scene->gltf, path);
}
