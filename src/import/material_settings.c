// A material's settings are its extras.luxkiln, then the rules that match its name.
#include "import/maxima.h"
#include "import/record.h"
#include "import/rules.h"

#include <string.h>

// Meshes take no settings, and one that went unread should not pass in silence.
static void warn_of_mesh_settings(lk_context *context, const json_t *root) {
    const json_t *meshes = json_object_get(root, "meshes");
    for (size_t i = 0; i < json_array_size(meshes); i++) {
        const json_t *mesh = json_array_get(meshes, i);
        if (lk_extras_of(mesh)) {
            const char *name = lk_item_name(mesh);
            lk_warn(context,
                    "extras.luxkiln is read on lights, materials and nodes, not on meshes[%zu]%s%s",
                    i, name[0] ? ", named " : "", name);
            return;
        }
    }
}

static bool set_emission(lk_context *context, const lk_rule *sum, float scene_factor,
                         lk_scene_material *material) {
    const lk_material_settings *settings = &sum->values.material;
    bool is_given = sum->given & LK_MATERIAL_BIT(emission);
    for (int i = 0; i < 3; i++) {
        double emission = is_given ? settings->emission[i] : material->emission[i];
        emission *= (double)settings->emission_factor * scene_factor;
        if (!lk_check_number(context, "the emission", emission, (lk_limits){0, LK_MAX_INTENSITY})) {
            return false;
        }
        material->emission[i] = (float)emission;
    }
    if (is_given || lk_is_black(material->emission)) {
        material->emission_texture.image = -1;
    }
    return true;
}

static bool settle_material(lk_importer *importer, lk_rule_book *book, float emission_factor,
                            const json_t *json, lk_scene_material *material) {
    lk_rule sum = {.values.material.emission_factor = 1};
    if (!lk_read_extras(importer, LK_MATERIAL_RULES, lk_extras_of(json), &sum)) {
        return false;
    }
    for (size_t i = 0; i < book->rules.count; i++) {
        if (lk_rule_matches(book, i, material->name, NULL)) {
            lk_merge_rule(LK_MATERIAL_RULES, &book->rules.items[i], &sum);
        }
    }
    material->has_albedo = sum.given & LK_MATERIAL_BIT(albedo);
    material->has_opacity = sum.given & LK_MATERIAL_BIT(opacity);
    memcpy(material->albedo, sum.values.material.albedo, sizeof material->albedo);
    material->opacity = sum.values.material.opacity;
    return set_emission(importer->context, &sum, emission_factor, material);
}

bool lk_import_material_settings(lk_importer *importer) {
    lk_context *context = importer->context;
    const json_t *root = importer->gltf->root;
    lk_conventions conventions;
    lk_rule_book book;
    if (!lk_read_conventions(context, root, &conventions) ||
        !lk_open_rules(importer, LK_MATERIAL_RULES, &book)) {
        return false;
    }
    // One past the end is glTF's default material, whose name is empty.
    for (size_t i = 0; i <= lk_list_size(root, "materials"); i++) {
        const json_t *json = json_array_get(json_object_get(root, "materials"), i);
        if (!settle_material(importer, &book, conventions.luminance * conventions.emission_factor,
                             json, &importer->scene->materials[i])) {
            return lk_blame_item(context, "material", json, (int64_t)i);
        }
    }
    warn_of_mesh_settings(context, root);
    return lk_close_rules(importer, &book, "material");
}
