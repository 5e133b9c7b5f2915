#include "import/importer.h"

#include "base/mappings.h"
#include "import/extensions.h"

const char *lk_import_name(lk_importer *importer, const json_t *item) {
    const char *name = lk_item_name(item);
    return name[0] ? lk_format(importer->context, &importer->scene->arena, "%s", name) : "";
}

static bool ignore_hidden_nodes(lk_importer *importer) {
    for (size_t i = 0; i < importer->node_count; i++) {
        if (importer->nodes[i].hidden && !importer->options.roles) {
            importer->nodes[i].settings.role = LK_ROLE_IGNORED;
        }
    }
    return true;
}

bool lk_gltf_import(lk_context *context, const lk_gltf *gltf, const lk_import_options *options,
                    lk_scene_data *scene) {
    *scene = (lk_scene_data){0};
    lk_warn_of_ignored_extensions(context, gltf->root);

    lk_importer importer = {.context = context, .gltf = gltf, .scene = scene};
    importer.options = options ? *options : (lk_import_options){0};
    bool done = !lk_failed(context) && lk_check_mappings(context, &gltf->arena) &&
                lk_import_hierarchy(&importer) && lk_import_node_settings(&importer) &&
                lk_import_lods(&importer) && ignore_hidden_nodes(&importer) &&
                lk_import_materials(&importer) && lk_import_material_settings(&importer) &&
                lk_import_instances(&importer) && lk_import_meshes(&importer) &&
                lk_finish_instances(&importer) && lk_import_uv_sources(&importer) &&
                lk_import_lights(&importer) && lk_import_cameras(&importer) &&
                lk_import_textures(&importer);
    lk_arena_free(&importer.scratch);
    if (!done && gltf->path) {
        lk_blame(context, gltf->path);
    }
    return done;
}
