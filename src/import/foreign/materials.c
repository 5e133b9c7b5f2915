// What light needs of a material: colour, opacity and emission. As in modelling programs, a
// texture replaces the colour that it is plugged into, and both sides of a face show.
#include "import/foreign/converter.h"

#include "import/maxima.h"

#include <math.h>
#include <string.h>

#define GREY 0.5f
#define OF_3DS_MAX(name) "$raw.3dsMax|Parameters|" name, 0, 0

typedef struct slot {
    const char *file; // NULL: there is no texture
    enum aiTextureType type;
    unsigned uv_set;
    bool clamp;
} slot;

static slot find_slot(lk_converter *converter, const struct aiMaterial *material,
                      enum aiTextureType preferred, enum aiTextureType otherwise) {
    slot found = {.type = aiGetMaterialTextureCount(material, preferred) ? preferred : otherwise};
    struct aiString file = {0};
    if (aiGetMaterialString(material, AI_MATKEY_TEXTURE(found.type, 0), &file) != AI_SUCCESS ||
        file.length == 0) {
        return found;
    }
    int set = 0, wrap = aiTextureMapMode_Wrap;
    aiGetMaterialIntegerArray(material, AI_MATKEY_UVWSRC(found.type, 0), &set, NULL);
    aiGetMaterialIntegerArray(material, AI_MATKEY_MAPPINGMODE_U(found.type, 0), &wrap, NULL);
    found.file = lk_format(converter->context, &converter->scratch, "%s", file.data);
    found.uv_set = set > 0 && set < LK_MAX_UV_SETS ? (unsigned)set : 0;
    found.clamp = wrap == aiTextureMapMode_Clamp;
    return found;
}

// `values` stay as they are where the material has none.
static bool read_floats(const struct aiMaterial *material, const char *key, unsigned type,
                        unsigned index, float *values, unsigned count) {
    const struct aiMaterialProperty *found = NULL;
    aiGetMaterialProperty(material, key, type, index, &found);
    // Assimp's own getter writes past `count` values in some versions.
    if (!found || found->mType == aiPTI_String || found->mType == aiPTI_Integer ||
        found->mType == aiPTI_Double || found->mDataLength < count * sizeof *values) {
        return false;
    }
    memcpy(values, found->mData, count * sizeof *values);
    return true;
}

static float clamp_to(float value, float highest) {
    return fminf(fmaxf(value, 0), highest);
}

static float brightest_of(const float color[3]) {
    return fmaxf(color[0], fmaxf(color[1], color[2]));
}

static void fill(float color[3], float value) {
    color[0] = color[1] = color[2] = value;
}

bool lk_is_invented_material(const char *name) {
    return !name[0] || strcmp(name, AI_DEFAULT_MATERIAL_NAME) == 0;
}

static void read_base(const struct aiMaterial *material, bool shows_vertices, slot base,
                      lk_converted_texture texture, lk_material_desc *desc) {
    float *color = desc->base_color;
    fill(color, GREY);
    if (!read_floats(material, AI_MATKEY_BASE_COLOR, color, 3)) {
        read_floats(material, AI_MATKEY_COLOR_DIFFUSE, color, 3);
    }
    // The colour behind a lost texture means nothing, and Assimp's own for STL would lose no light.
    bool is_blank = lk_is_invented_material(desc->name) && color[0] + color[1] + color[2] >= 3;
    if (texture.has_color || shows_vertices) {
        fill(color, 1);
    } else if (base.file || is_blank) {
        fill(color, GREY);
    }
    for (int i = 0; i < 3; i++) {
        color[i] = clamp_to(color[i], 1);
    }
    desc->base_texture = texture.id;
}

static void read_opacity(const lk_converter *converter, const struct aiMaterial *material,
                         lk_converted_texture texture, lk_material_desc *desc) {
    float opacity = 1;
    read_floats(material, AI_MATKEY_OPACITY, &opacity, 1);
    if (texture.has_opacity) {
        // Outside FBX, the number multiplies the image.
        desc->transparency = converter->is_fbx || opacity == 0 ? 0 : 1 - clamp_to(opacity, 1);
        bool blends = texture.soft || desc->transparency > 0;
        desc->alpha_mode = blends ? LK_ALPHA_MODE_BLEND : LK_ALPHA_MODE_MASK;
    } else if (opacity == 0 && !converter->is_from_blender) {
        lk_warn(converter->context,
                "material '%.100s' of %s is taken as opaque: its opacity is 0, which is how some "
                "exporters write a transparency of 0",
                desc->name, converter->path);
    } else if (opacity < 1) {
        desc->alpha_mode = LK_ALPHA_MODE_BLEND;
        desc->transparency = 1 - clamp_to(opacity, 1);
    }
    read_floats(material, OF_3DS_MAX("transparency"), &desc->transmission, 1);
    desc->transmission = clamp_to(desc->transmission, 1);
}

static void read_emission(const struct aiMaterial *material, slot glow, lk_material_desc *desc) {
    float *color = desc->emission;
    float strength = 1, weight = 1;
    read_floats(material, AI_MATKEY_COLOR_EMISSIVE, color, 3);
    read_floats(material, AI_MATKEY_EMISSIVE_INTENSITY, &strength, 1);
    // A physical material of 3ds Max has a luminance, and a weight that a texture replaces.
    if (read_floats(material, OF_3DS_MAX("emit_luminance"), &strength, 1)) {
        read_floats(material, OF_3DS_MAX("emit_color"), color, 3);
        read_floats(material, OF_3DS_MAX("emission"), &weight, 1);
    }
    if (desc->emission_texture.number) {
        fill(color, brightest_of(color) > 0 ? brightest_of(color) : 1);
        weight = 1;
    } else if (glow.file) {
        weight = 0; // the whole surface would glow
    }
    for (int i = 0; i < 3; i++) {
        color[i] = clamp_to(color[i] * strength * weight, (float)LK_MAX_INTENSITY / 2);
    }
}

// `info` is the texture's object in the material, or NULL.
static void set_mapping(lk_converter *converter, const struct aiMaterial *material, slot used,
                        json_t *info) {
    lk_context *context = converter->context;
    struct aiUVTransform given = {.mScaling = {1, 1}};
    float values[sizeof given / sizeof(float)];
    if (!info) {
        return;
    }
    lk_set_member(context, info, "texCoord", json_integer(used.uv_set));
    if (read_floats(material, AI_MATKEY_UVTRANSFORM(used.type, 0), values, LK_COUNT_OF(values))) {
        memcpy(&given, values, sizeof given);
    }
    double u = given.mTranslation.x, v = given.mTranslation.y;
    double across = given.mScaling.x, down = given.mScaling.y;
    if (given.mRotation != 0) {
        lk_warn(context, "the rotation of texture '%.100s' is ignored (%s)", used.file,
                converter->path);
    }
    if (isfinite(u + v + across + down) && (u != 0 || v != 0 || across != 1 || down != 1)) {
        json_t *transform =
            lk_ensure_extension(context, converter->gltf, info, "KHR_texture_transform");
        // V runs upwards in the file.
        lk_set_member(context, transform, "offset", json_pack("[ff]", u, 1 - down - v));
        lk_set_member(context, transform, "scale", json_pack("[ff]", across, down));
    }
}

static void add_normal_map(lk_converter *converter, const struct aiMaterial *material,
                           json_t *json) {
    slot bumps = find_slot(converter, material, aiTextureType_NORMALS, aiTextureType_NORMALS);
    lk_texture_id id =
        lk_convert_texture(
            converter, (lk_texture_wish){bumps.file, NULL, bumps.clamp, lk_item_name(json), NULL})
            .id;
    if (id.number) {
        lk_set_member(converter->context, json, "normalTexture",
                      json_pack("{sI}", "index", (json_int_t)id.number - 1));
        set_mapping(converter, material, bumps, json_object_get(json, "normalTexture"));
    }
}

static lk_material_id convert_material(lk_converter *converter, const struct aiMaterial *material,
                                       const char *name, bool shows_vertices) {
    slot base = find_slot(converter, material, aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE);
    slot holes = find_slot(converter, material, aiTextureType_OPACITY, aiTextureType_OPACITY);
    slot glow =
        find_slot(converter, material, aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE);
    lk_converted_texture texture = lk_convert_texture(
        converter, (lk_texture_wish){base.file, holes.file, base.clamp, name, "albedo"});
    lk_texture_wish emitted = {glow.file, NULL, glow.clamp, name, "emission"};
    lk_material_desc desc = {
        .name = lk_convert_name(converter, name),
        .emission_texture = lk_convert_texture(converter, emitted).id,
        .double_sided = true,
    };
    read_base(material, shows_vertices, base, texture, &desc);
    read_opacity(converter, material, texture, &desc);
    read_emission(material, glow, &desc);

    lk_material_id id = {0};
    if (!lk_failed(converter->context) &&
        lk_gltf_add_material(converter->context, converter->gltf, &desc, &id)) {
        json_t *json =
            lk_list_item(converter->context, converter->gltf->root, "materials", id.number - 1);
        json_t *pbr = json_object_get(json, "pbrMetallicRoughness");
        set_mapping(converter, material, texture.has_color ? base : holes,
                    json_object_get(pbr, "baseColorTexture"));
        set_mapping(converter, material, glow, json_object_get(json, "emissiveTexture"));
        add_normal_map(converter, material, json);
    }
    return id;
}

lk_material_id lk_convert_material(lk_converter *converter, const struct aiMesh *mesh) {
    if (mesh->mMaterialIndex >= converter->scene->mNumMaterials) {
        lk_fail(converter->context, LK_ERROR_INPUT, "its material is not there");
        return (lk_material_id){0};
    }
    const struct aiMaterial *material = converter->scene->mMaterials[mesh->mMaterialIndex];
    struct aiString name = {0};
    aiGetMaterialString(material, AI_MATKEY_NAME, &name);
    // Without a material of its own, a mesh has just the colours of its vertices.
    bool shows_vertices = mesh->mColors[0] && lk_is_invented_material(name.data);
    lk_material_id *id = &converter->materials[2 * (size_t)mesh->mMaterialIndex + shows_vertices];
    if (!id->number) {
        *id = convert_material(converter, material, name.data, shows_vertices);
    }
    return *id;
}
