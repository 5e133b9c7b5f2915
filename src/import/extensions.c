#include "import/extensions.h"

#include <string.h>

static const char *const supported[] = {
    "EXT_lights_area",
    "EXT_lights_ies",
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_transmission",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_transform",
    "MSFT_lod",
};

// These leave the diffuse light of the default scene as it is, or else bring images, each of which
// is named if light meets it and it cannot be decoded.
static const char *const irrelevant[] = {
    "EXT_texture_avif",         "KHR_materials_anisotropy", "KHR_materials_clearcoat",
    "KHR_materials_dispersion", "KHR_materials_ior",        "KHR_materials_iridescence",
    "KHR_materials_sheen",      "KHR_materials_specular",   "KHR_materials_unlit",
    "KHR_materials_variants",   "KHR_node_hoverability",    "KHR_node_selectability",
    "KHR_texture_basisu",       "KHR_xmp_json_ld",          "MSFT_texture_dds",
};

static const char *const changing_light[] = {
    "EXT_lights_image_based",
    "KHR_materials_common",
    "KHR_techniques_webgl",
};

static bool is_among(const char *name, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(name, names[i]) == 0) {
            return true;
        }
    }
    return false;
}

bool lk_check_required_extensions(lk_context *context, const json_t *root) {
    const json_t *required = lk_array_field(context, root, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        if (!name) {
            return LK_REFUSE(context, "extensionsRequired must hold strings");
        }
        if (!is_among(name, supported, LK_COUNT_OF(supported)) &&
            !is_among(name, irrelevant, LK_COUNT_OF(irrelevant))) {
            return LK_REFUSE(context,
                             "the required extension %s is not supported; export without it", name);
        }
    }
    return !lk_failed(context);
}

void lk_warn_of_ignored_extensions(lk_context *context, const json_t *root) {
    const json_t *used = lk_array_field(context, root, "extensionsUsed");
    for (size_t i = 0; i < json_array_size(used); i++) {
        const char *name = json_string_value(json_array_get(used, i));
        if (name && is_among(name, changing_light, LK_COUNT_OF(changing_light))) {
            lk_warn(context, "the extension %s is ignored, so the light may differ from a viewer's",
                    name);
        }
    }
}
