// The parts of glTF's materials that matter to diffuse light.
#include "import/importer.h"

#include "import/constants.h"
#include "import/maxima.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static lk_scene_wrap read_wrap(lk_context *context, const json_t *sampler, const char *key) {
    int64_t mode = lk_whole_field(context, sampler, key, LK_GL_REPEAT);
    if (mode == LK_GL_CLAMP_TO_EDGE) {
        return LK_SCENE_CLAMP;
    }
    if (mode == LK_GL_MIRRORED_REPEAT) {
        return LK_SCENE_MIRROR;
    }
    if (mode != LK_GL_REPEAT) {
        lk_fail(context, LK_ERROR_INPUT, "%s %" PRId64 " is unknown", key, mode);
    }
    return LK_SCENE_REPEAT;
}

static lk_uv_source read_uv_source(lk_context *context, const json_t *reference) {
    const json_t *transform = lk_extension_field(context, reference, "KHR_texture_transform");
    double offset[2] = {0, 0};
    double scale[2] = {1, 1};
    lk_numbers_field(context, transform, "offset", offset, 2, LK_ANY_FLOAT);
    lk_numbers_field(context, transform, "scale", scale, 2, LK_ANY_FLOAT);
    double angle = lk_number_field(context, transform, "rotation", 0, LK_ANY_FLOAT);
    int64_t set = lk_whole_field(context, reference, "texCoord", 0);
    // The rotation is counter-clockwise as the image is seen, with v pointing down.
    return (lk_uv_source){
        .set = lk_whole_field(context, transform, "texCoord", set),
        .transformed = transform != NULL,
        .rows = {{cos(angle) * scale[0], sin(angle) * scale[1], offset[0]},
                 {-sin(angle) * scale[0], cos(angle) * scale[1], offset[1]}},
    };
}

static lk_scene_texture follow_reference(lk_importer *importer, const json_t *reference) {
    lk_context *context = importer->context;
    const json_t *root = importer->gltf->root;
    int64_t index = lk_whole_field(context, reference, "index", LK_REQUIRED);
    const json_t *texture = lk_list_item(context, root, "textures", index);
    int64_t image = lk_whole_field(context, texture, "source", LK_ABSENT);
    if (image != LK_ABSENT) {
        lk_list_item(context, root, "images", image);
    } else if (!lk_failed(context)) {
        lk_warn(context, "texture %" PRId64 " has no PNG or JPEG source and is ignored", index);
    }
    int64_t sampler_index = lk_whole_field(context, texture, "sampler", LK_ABSENT);
    const json_t *sampler =
        sampler_index == LK_ABSENT ? NULL : lk_list_item(context, root, "samplers", sampler_index);
    lk_scene_texture result = {.image = (int32_t)image};
    result.wrap_u = read_wrap(context, sampler, "wrapS");
    result.wrap_v = read_wrap(context, sampler, "wrapT");
    result.nearest = lk_whole_field(context, sampler, "magFilter", LK_GL_LINEAR) == LK_GL_NEAREST;
    return result;
}

static void read_texture(lk_importer *importer, const json_t *owner, const char *key,
                         lk_scene_texture *texture, lk_uv_source *uvs) {
    lk_context *context = importer->context;
    const json_t *reference = lk_object_field(context, owner, key);
    texture->image = -1;
    if (!reference || lk_failed(context)) {
        return;
    }
    *texture = follow_reference(importer, reference);
    *uvs = read_uv_source(context, reference);
    if (lk_failed(context)) {
        lk_blame(context, key);
    }
}

static void read_base_color(lk_context *context, const json_t *pbr, lk_scene_material *material) {
    double factor[4] = {1, 1, 1, 1};
    lk_numbers_field(context, pbr, "baseColorFactor", factor, 4, LK_NOT_NEGATIVE);
    // Exporters do write more than 1, but such a surface would add light at every bounce.
    for (int i = 0; i < 4; i++) {
        material->base_color[i] = (float)fmin(factor[i], 1);
    }
}

static void read_emission(lk_context *context, const json_t *json, lk_scene_material *material) {
    lk_limits limits = {0, LK_MAX_INTENSITY};
    const json_t *extension = lk_extension_field(context, json, "KHR_materials_emissive_strength");
    double strength = lk_number_field(context, extension, "emissiveStrength", 1, limits);
    double factor[3] = {0, 0, 0};
    lk_numbers_field(context, json, "emissiveFactor", factor, 3, limits);
    for (int i = 0; i < 3; i++) {
        lk_check_number(context, "the emission", factor[i] * strength, limits);
        material->emission[i] = (float)(factor[i] * strength);
    }
    if (factor[0] + factor[1] + factor[2] == 0 || strength == 0) {
        material->emission_texture.image = -1;
    }
}

static void read_see_through(lk_context *context, const json_t *json, lk_scene_material *material) {
    const char *mode = lk_string_field(context, json, "alphaMode", "OPAQUE");
    if (strcmp(mode, "MASK") == 0) {
        material->alpha_mode = LK_SCENE_MASK;
    } else if (strcmp(mode, "BLEND") == 0) {
        material->alpha_mode = LK_SCENE_BLEND;
    } else if (strcmp(mode, "OPAQUE") != 0) {
        lk_fail(context, LK_ERROR_INPUT, "alphaMode '%s' is unknown", mode);
    }
    material->alpha_cutoff =
        (float)lk_number_field(context, json, "alphaCutoff", 0.5, LK_NOT_NEGATIVE);

    const json_t *extension = lk_extension_field(context, json, "KHR_materials_transmission");
    material->transmission =
        (float)lk_number_field(context, extension, "transmissionFactor", 0, LK_ZERO_TO_ONE);
    if (material->transmission > 0 && json_object_get(extension, "transmissionTexture")) {
        lk_warn(context, "the transmission texture of material '%s' is ignored; its factor is used",
                lk_item_name(json));
    }
}

static bool read_material(lk_importer *importer, const json_t *json, lk_scene_material *material,
                          lk_material_use *use) {
    lk_context *context = importer->context;
    const json_t *pbr = lk_object_field(context, json, "pbrMetallicRoughness");
    material->name = lk_import_name(importer, json);
    material->double_sided = lk_flag_field(context, json, "doubleSided");
    read_texture(importer, pbr, "baseColorTexture", &material->base_texture, &use->base);
    read_texture(importer, json, "emissiveTexture", &material->emission_texture, &use->emission);
    read_base_color(context, pbr, material);
    read_emission(context, json, material);
    read_see_through(context, json, material);
    return !lk_failed(context);
}

bool lk_import_materials(lk_importer *importer) {
    lk_context *context = importer->context;
    lk_scene_data *scene = importer->scene;
    const json_t *list = json_object_get(importer->gltf->root, "materials");
    size_t count = json_array_size(list);
    scene->material_count = (uint32_t)count;
    scene->materials = LK_NEW(context, &scene->arena, lk_scene_material, count + 1);
    importer->materials = LK_NEW(context, &importer->scratch, lk_material_use, count + 1);
    if (lk_failed(context)) {
        return false;
    }
    // One past the end is glTF's default material, which counts only once a primitive needs it.
    for (size_t i = 0; i <= count; i++) {
        const json_t *json = json_array_get(list, i);
        if (!read_material(importer, json, &scene->materials[i], &importer->materials[i])) {
            return lk_blame_item(context, "material", json, (int64_t)i);
        }
    }
    return true;
}
