#include "import/importer.h"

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

bool lk_import_material_settings(lk_importer *importer) {
    warn_of_unread_settings(importer->context, importer->gltf->root, "materials");
    warn_of_unread_settings(importer->context, importer->gltf->root, "meshes");
    return true;
}
