// The builder's textures and materials.
#include "import/document.h"

#include "import/constants.h"
#include "import/maxima.h"
#include "import/png.h"

#include <math.h>

enum {
    MAX_TEXTURE_SIDE = 16384,
};

static bool check_texture(lk_context *context, const lk_texture_desc *desc) {
    lk_limits sides = {1, MAX_TEXTURE_SIDE};
    return lk_check_name(context, desc->name) &&
           lk_check_number(context, "width", desc->width, sides) &&
           lk_check_number(context, "height", desc->height, sides) &&
           (desc->pixels || LK_REFUSE(context, "pixels is NULL"));
}

bool lk_gltf_add_texture(lk_context *context, lk_gltf *gltf, const lk_texture_desc *desc,
                         lk_texture_id *id) {
    lk_scene_image pixels = {desc->width, desc->height, (uint8_t *)desc->pixels};
    lk_bytes file;
    if (!check_texture(context, desc) || !lk_encode_png(context, &gltf->arena, &pixels, &file)) {
        return lk_blame_desc(context, "texture", desc->name);
    }
    json_int_t view = lk_append_view(context, gltf, file, 0);
    json_int_t image = lk_append_item(
        context, gltf->root, "images",
        json_pack("{ss*sIss}", "name", desc->name, "bufferView", view, "mimeType", "image/png"));
    int wrap = desc->clamp ? LK_GL_CLAMP_TO_EDGE : LK_GL_REPEAT;
    int filter = desc->nearest ? LK_GL_NEAREST : LK_GL_LINEAR;
    json_int_t sampler =
        lk_append_item(context, gltf->root, "samplers",
                       json_pack("{sisisi}", "magFilter", filter, "wrapS", wrap, "wrapT", wrap));
    json_int_t texture = lk_append_item(
        context, gltf->root, "textures",
        json_pack("{ss*sIsI}", "name", desc->name, "source", image, "sampler", sampler));
    if (id) {
        id->number = lk_failed(context) ? 0 : (uint32_t)texture + 1;
    }
    return !lk_failed(context);
}

static bool check_material(lk_context *context, const lk_gltf *gltf, const lk_material_desc *desc) {
    lk_check_name(context, desc->name);
    lk_check_floats(context, "base_color", desc->base_color, 3, LK_ZERO_TO_ONE);
    lk_check_floats(context, "emission", desc->emission, 3, (lk_limits){0, LK_MAX_INTENSITY});
    lk_check_id(context, gltf, "base_texture", "textures", desc->base_texture.number);
    lk_check_id(context, gltf, "emission_texture", "textures", desc->emission_texture.number);
    lk_check_number(context, "alpha_mode", desc->alpha_mode, (lk_limits){0, LK_ALPHA_MODE_BLEND});
    lk_check_number(context, "transparency", desc->transparency, LK_ZERO_TO_ONE);
    lk_check_number(context, "alpha_cutoff", desc->alpha_cutoff, LK_NOT_NEGATIVE);
    lk_check_number(context, "transmission", desc->transmission, LK_ZERO_TO_ONE);
    return !lk_failed(context);
}

static void set_texture(lk_context *context, json_t *owner, const char *key, lk_texture_id id) {
    if (id.number) {
        lk_set_member(context, owner, key, json_pack("{sI}", "index", (json_int_t)id.number - 1));
    }
}

static void set_base(lk_context *context, json_t *material, const lk_material_desc *desc) {
    const float *color = desc->base_color;
    json_t *pbr = json_pack("{s[ffff]si}", "baseColorFactor", color[0], color[1], color[2],
                            1.0 - desc->transparency, "metallicFactor", 0);
    set_texture(context, pbr, "baseColorTexture", desc->base_texture);
    lk_set_member(context, material, "pbrMetallicRoughness", pbr);
}

// glTF's factor ends at 1, and an extension carries the rest.
static void set_emission(lk_context *context, lk_gltf *gltf, json_t *material,
                         const lk_material_desc *desc) {
    const float *emission = desc->emission;
    double brightest = fmaxf(emission[0], fmaxf(emission[1], emission[2]));
    double strength = fmax(brightest, 1);
    if (brightest > 0) {
        lk_set_member(context, material, "emissiveFactor",
                      json_pack("[fff]", emission[0] / strength, emission[1] / strength,
                                emission[2] / strength));
    }
    if (strength > 1) {
        json_t *extension =
            lk_ensure_extension(context, gltf, material, "KHR_materials_emissive_strength");
        lk_set_member(context, extension, "emissiveStrength", json_real(strength));
    }
    set_texture(context, material, "emissiveTexture", desc->emission_texture);
}

static void set_see_through(lk_context *context, lk_gltf *gltf, json_t *material,
                            const lk_material_desc *desc) {
    static const char *const modes[] = {"OPAQUE", "MASK", "BLEND"};
    lk_set_member(context, material, "alphaMode", json_string(modes[desc->alpha_mode]));
    if (desc->alpha_mode == LK_ALPHA_MODE_MASK && desc->alpha_cutoff > 0) {
        lk_set_member(context, material, "alphaCutoff", json_real(desc->alpha_cutoff));
    }
    if (desc->transmission > 0) {
        json_t *extension =
            lk_ensure_extension(context, gltf, material, "KHR_materials_transmission");
        lk_set_member(context, extension, "transmissionFactor", json_real(desc->transmission));
    }
}

bool lk_gltf_add_material(lk_context *context, lk_gltf *gltf, const lk_material_desc *desc,
                          lk_material_id *id) {
    if (!check_material(context, gltf, desc)) {
        return lk_blame_desc(context, "material", desc->name);
    }
    json_t *material = json_pack("{ss*sb}", "name", desc->name, "doubleSided", desc->double_sided);
    set_base(context, material, desc);
    set_emission(context, gltf, material, desc);
    set_see_through(context, gltf, material, desc);
    json_int_t index = lk_append_item(context, gltf->root, "materials", material);
    if (id) {
        id->number = lk_failed(context) ? 0 : (uint32_t)index + 1;
    }
    return !lk_failed(context);
}
