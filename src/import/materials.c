// The parts of glTF's materials that matter to diffuse light.
#include "import/importer.h"

#include "import/attachments.h"
#include "import/constants.h"
#include "import/maxima.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const float DARKEST_PAINT = 0.02f;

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
    size_t source = lk_texture_source(texture);
    int64_t image = source == SIZE_MAX ? lk_whole_field(context, texture, "source", LK_ABSENT)
                                       : (int64_t)source;
    if (image != LK_ABSENT) {
        lk_list_item(context, root, "images", image);
    } else if (!lk_failed(context)) {
        lk_warn(context, "texture %" PRId64 " has no image and is ignored", index);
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

// Exporters do write more than 1, but such a surface would add light at every bounce.
static void read_color(lk_context *context, const json_t *owner, const char *key, size_t count,
                       float *color) {
    double factor[4] = {1, 1, 1, 1};
    lk_numbers_field(context, owner, key, factor, count, LK_NOT_NEGATIVE);
    for (size_t i = 0; i < count; i++) {
        color[i] = (float)fmin(factor[i], 1);
    }
}

// In this workflow a metal has no diffuse colour, and it would lose the light that it reflects.
static void take_metal_color(lk_context *context, const json_t *glossy, float *color) {
    bool is_metal = fmaxf(color[0], fmaxf(color[1], color[2])) < DARKEST_PAINT &&
                    json_object_get(glossy, "specularFactor") &&
                    !json_object_get(glossy, "diffuseTexture") &&
                    !json_object_get(glossy, "specularGlossinessTexture");
    float specular[3];
    read_color(context, glossy, "specularFactor", 3, specular);
    for (int i = 0; is_metal && i < 3; i++) {
        color[i] = fmaxf(color[i], specular[i]);
    }
}

static void read_base(lk_importer *importer, const json_t *json, lk_scene_material *material,
                      lk_material_use *use) {
    lk_context *context = importer->context;
    const json_t *glossy = lk_extension_field(context, json, "KHR_materials_pbrSpecularGlossiness");
    const json_t *owner = glossy ? glossy : lk_object_field(context, json, "pbrMetallicRoughness");
    read_texture(importer, owner, glossy ? "diffuseTexture" : "baseColorTexture",
                 &material->base_texture, &use->base);
    read_color(context, owner, glossy ? "diffuseFactor" : "baseColorFactor", 4,
               material->base_color);
    take_metal_color(context, glossy, material->base_color);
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

static void read_alpha_mode(lk_context *context, const json_t *json, lk_scene_material *material) {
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
}

// Light crosses two faces of a solid, so each takes the root of what its thickness absorbs.
static void absorb_in_volume(lk_context *context, const json_t *json, lk_scene_material *material) {
    const json_t *volume = lk_extension_field(context, json, "KHR_materials_volume");
    // JavaScript writes the default, which is infinity, as null.
    if (material->transmission == 0 ||
        json_is_null(json_object_get(volume, "attenuationDistance"))) {
        return;
    }
    double thickness = lk_number_field(context, volume, "thicknessFactor", 0, LK_NOT_NEGATIVE);
    double distance =
        lk_number_field(context, volume, "attenuationDistance", 0, (lk_limits){0, DBL_MAX});
    float color[3];
    read_color(context, volume, "attenuationColor", 3, color);
    for (int i = 0; thickness > 0 && distance > 0 && i < 3; i++) {
        float kept = (float)pow(color[i], thickness / distance / 2);
        material->base_color[i] *= 1 - material->transmission * (1 - kept);
    }
}

static bool same_uvs(const lk_uv_source *a, const lk_uv_source *b) {
    bool same = a->set == b->set;
    for (int i = 0; i < 6; i++) {
        same &= a->rows[i / 3][i % 3] == b->rows[i / 3][i % 3];
    }
    return same;
}

// Glass has it in the red channel, and diffuse transmission in alpha.
static void read_transmission_texture(lk_importer *importer, const json_t *extension, bool is_glass,
                                      lk_scene_material *material, lk_material_use *use) {
    lk_scene_texture *texture = &material->transmission_texture;
    lk_uv_source uvs = {0};
    read_texture(importer, extension,
                 is_glass ? "transmissionTexture" : "diffuseTransmissionTexture", texture, &uvs);
    if (texture->image < 0 || lk_failed(importer->context)) {
        return;
    }
    if (material->base_texture.image >= 0 && !same_uvs(&uvs, &use->base)) {
        lk_warn(importer->context,
                "the transmission texture of material '%s' is ignored, as its UVs are not those of "
                "the base colour; its factor is used",
                material->name);
        return;
    }
    texture->image += is_glass ? (int32_t)lk_list_size(importer->gltf->root, "images") : 0;
    material->has_transmission_texture = true;
    use->base = uvs;
    use->is_milky = true;
}

static void read_transmission(lk_importer *importer, const json_t *json,
                              lk_scene_material *material, lk_material_use *use) {
    lk_context *context = importer->context;
    const json_t *glass = lk_extension_field(context, json, "KHR_materials_transmission");
    const json_t *leaf = lk_extension_field(context, json, "KHR_materials_diffuse_transmission");
    double clear = lk_number_field(context, glass, "transmissionFactor", 0, LK_ZERO_TO_ONE);
    double scattered =
        lk_number_field(context, leaf, "diffuseTransmissionFactor", 0, LK_ZERO_TO_ONE);
    material->transmission = (float)(clear + (1 - clear) * scattered);
    use->is_milky = clear == 0 && scattered > 0;
    if (material->transmission > 0) {
        read_transmission_texture(importer, clear > 0 ? glass : leaf, clear > 0, material, use);
    }
    absorb_in_volume(context, json, material);
}

static bool read_material(lk_importer *importer, const json_t *json, lk_scene_material *material,
                          lk_material_use *use) {
    lk_context *context = importer->context;
    material->name = lk_import_name(importer, json);
    material->double_sided = lk_flag_field(context, json, "doubleSided");
    read_base(importer, json, material, use);
    read_texture(importer, json, "emissiveTexture", &material->emission_texture, &use->emission);
    read_emission(context, json, material);
    read_alpha_mode(context, json, material);
    read_transmission(importer, json, material, use);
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
