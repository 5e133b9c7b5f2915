#include "import/importer.h"

#include "import/extensions.h"

const char *lk_import_name(lk_importer *importer, const json_t *item) {
    const char *name = lk_item_name(item);
    return name[0] ? lk_format(importer->context, &importer->scene->arena, "%s", name) : "";
}

// Materials and meshes take no settings, and one that went unread should not pass in silence.
static void warn_of_unread_settings(lk_context *context, const json_t *root, const char *list) {
    const json_t *items = json_object_get(root, list);
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        if (json_object_get(json_object_get(item, "extras"), "luxkiln")) {
            const char *name = lk_item_name(item);
            lk_warn(context, "extras.luxkiln is read on lights and nodes only, not on %s[%zu]%s%s",
                    list, i, name[0] ? ", named " : "", name);
            return;
        }
    }
}

bool lk_gltf_import(lk_context *context, const lk_gltf *gltf, const lk_import_options *options,
                    lk_scene_data *scene) {
    *scene = (lk_scene_data){0};
    lk_warn_of_ignored_extensions(context, gltf->root);
    warn_of_unread_settings(context, gltf->root, "materials");
    warn_of_unread_settings(context, gltf->root, "meshes");

    lk_importer importer = {.context = context, .gltf = gltf, .scene = scene};
    importer.options = options ? *options : (lk_import_options){0};
    bool done = !lk_failed(context) && lk_import_hierarchy(&importer) &&
                lk_import_node_settings(&importer) && lk_import_lods(&importer) &&
                lk_import_materials(&importer) && lk_import_instances(&importer) &&
                lk_import_meshes(&importer) && lk_finish_instances(&importer) &&
                lk_import_uv_sources(&importer) && lk_import_lights(&importer) &&
                lk_import_cameras(&importer) && lk_import_textures(&importer);
    lk_arena_free(&importer.scratch);
    if (!done && gltf->path) {
        lk_blame(context, gltf->path);
    }
    return done;
}
