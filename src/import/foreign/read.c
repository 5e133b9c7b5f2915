// Chooses a file's reader, and finds the units and axes of what Assimp has read.
#include "import/foreign/converter.h"

#include <assimp/cimport.h>
#include <assimp/commonMetaData.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#define FROM_BLENDER "export it as glTF from Blender (File > Export > glTF 2.0)"

static const char *ending_of(const char *path) {
    return path + lk_length_without_extension(path);
}

// `endings` ends with NULL.
static bool ends_in(const char *path, const char *const *endings) {
    while (*endings && strcasecmp(ending_of(path), *endings) != 0) {
        endings++;
    }
    return *endings != NULL;
}

#define ENDS_IN(path, ...) ends_in(path, (const char *const[]){__VA_ARGS__, NULL})

bool lk_has_bare_numbers(const char *path) {
    return ENDS_IN(path, ".obj", ".stl", ".ply", ".off", ".3mf", ".amf");
}

static const char *metadata_text(const struct aiScene *scene, const char *key) {
    const struct aiString *text = lk_find_metadata(scene->mMetaData, key, AI_AISTRING);
    return text ? text->data : "";
}

static double metadata_number(const struct aiScene *scene, const char *key, double fallback) {
    const int32_t *whole = lk_find_metadata(scene->mMetaData, key, AI_INT32);
    const float *single = lk_find_metadata(scene->mMetaData, key, AI_FLOAT);
    const double *precise = lk_find_metadata(scene->mMetaData, key, AI_DOUBLE);
    if (whole) {
        return *whole;
    }
    if (single) {
        return *single;
    }
    return precise ? *precise : fallback;
}

// An FBX file says which of its axes point right, up and to the viewer, and gives its unit in
// centimetres. Assimp 5.2 ignores that, and later versions put part of it into the root.
static lk_affine fbx_space(lk_converter *converter) {
    static const char *const axes[] = {"CoordAxis", "UpAxis", "FrontAxis"};
    static const char *const signs[] = {"CoordAxisSign", "UpAxisSign", "FrontAxisSign"};
    double metres = metadata_number(converter->scene, "UnitScaleFactor", 1) / 100;
    lk_affine space = {0};
    unsigned taken = 0;
    for (int row = 0; row < 3; row++) {
        double axis = metadata_number(converter->scene, axes[row], row);
        if (axis >= 0 && axis <= 2) {
            double sign = metadata_number(converter->scene, signs[row], 1);
            space.rows[row][(int)axis] = copysign(metres, sign);
            taken |= 1u << (int)axis;
        }
    }
    if (taken != 7 || !(metres > 0)) {
        lk_fail(converter->context, LK_ERROR_INPUT, "its GlobalSettings have bad axes or no unit");
    }
    return space;
}

static lk_affine root_space(lk_converter *converter) {
    if (converter->is_fbx) {
        return fbx_space(converter);
    }
    lk_affine own = lk_convert_matrix(&converter->scene->mRootNode->mTransformation);
    lk_affine from_z_up = {{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, -1, 0, 0}}};
    return ENDS_IN(converter->path, ".blend") ? lk_affine_product(&from_z_up, &own) : own;
}

// Assimp gives all the instances of an FBX mesh the materials of the first.
static void warn_of_lost_materials(lk_converter *converter) {
    if (converter->is_fbx && converter->shares_meshes &&
        converter->fbx_material_count > converter->scene->mNumMaterials) {
        lk_warn(
            converter->context,
            "%s: only %u of its %zu materials are read, as all instances of an FBX mesh get the "
            "first one's; make the meshes unique, or export as glTF",
            converter->path, converter->scene->mNumMaterials, converter->fbx_material_count);
    }
}

static void convert(lk_converter *converter) {
    const struct aiScene *scene = converter->scene;
    json_t **tables[] = {&converter->moving,  &converter->nodes,  &converter->lights,
                         &converter->cameras, &converter->meshes, &converter->textures};
    for (size_t i = 0; i < LK_COUNT_OF(tables); i++) {
        *tables[i] = json_object();
    }
    const char *format = metadata_text(scene, AI_METADATA_SOURCE_FORMAT);
    converter->is_fbx = strstr(format, "FBX");
    converter->is_collada = strstr(format, "Collada");
    converter->is_from_blender =
        strstr(format, "Blender") ||
        strstr(metadata_text(scene, AI_METADATA_SOURCE_GENERATOR), "Blender");
    converter->materials = LK_NEW(converter->context, &converter->scratch, lk_material_id,
                                  2 * (size_t)scene->mNumMaterials);
    lk_affine to_gltf = root_space(converter);
    if (!lk_failed(converter->context)) {
        lk_find_moving_nodes(converter);
        lk_list_lights_and_cameras(converter);
        lk_convert_nodes(converter, &to_gltf);
        lk_convert_animations(converter);
        warn_of_lost_materials(converter);
    }
    for (size_t i = 0; i < LK_COUNT_OF(tables); i++) {
        json_decref(*tables[i]);
    }
    lk_arena_free(&converter->scratch);
}

static void advise(lk_context *context, const char *path) {
    lk_error cause = context->error;
    const char *advice = NULL;
    if (ENDS_IN(path, ".blend")) {
        advice = FROM_BLENDER;
    } else if (strstr(cause.message, "old format version")) {
        advice = "export it again as FBX 2013 or later, or as glTF";
    }
    if (advice && cause.status == LK_ERROR_INPUT) {
        lk_forget_failure(context);
        lk_fail(context, cause.status, "%.300s; %s", cause.message, advice);
    }
}

static bool read_foreign(lk_context *context, const lk_model_source *source, lk_gltf *gltf) {
    if (!lk_gltf_create(context, gltf)) {
        return false;
    }
    gltf->path = lk_format(context, &gltf->arena, "%s", source->path);
    gltf->allowed_folder = source->allowed_folder;
    lk_converter converter = {
        .context = context, .source = source, .path = gltf->path, .gltf = gltf};
    if (!gltf->path || !lk_run_assimp(&converter)) {
        advise(context, source->path);
        return false;
    }
    convert(&converter);
    aiReleaseImport(converter.scene);
    gltf->allowed_folder = NULL;
    if (ENDS_IN(source->path, ".blend")) {
        lk_warn(context, "most modifiers and materials of a .blend file are lost; " FROM_BLENDER);
    }
    return !lk_failed(context);
}

// Why files with this ending are no models for us; or NULL.
static const char *objection_to(const char *path) {
    if (ENDS_IN(path, ".usd", ".usda", ".usdc", ".usdz")) {
        return "USD cannot be read; import it into Blender (File > Import > Universal Scene "
               "Description), then " FROM_BLENDER;
    }
    if (ENDS_IN(path, ".png", ".raw", ".r16")) {
        return "a height map goes into a settings file, as {\"terrains\": [{\"height_map\": FILE, "
               "\"height\": METRES}]}";
    }
    return aiIsExtensionSupported(ending_of(path))
               ? NULL
               : "this kind of file cannot be read; export it as glTF (.glb), FBX or OBJ from the "
                 "program that made it";
}

// A glTF file may have any such ending.
static bool is_gltf_after_all(lk_context *context, const char *path, const char *objection) {
    lk_arena arena = {0};
    lk_bytes file;
    if (lk_read_file(context, &arena, path, &file) && !lk_looks_like_gltf(file)) {
        lk_fail(context, LK_ERROR_INPUT, "%s: %s", path, objection);
    }
    lk_arena_free(&arena);
    return !lk_failed(context);
}

bool lk_read_model(lk_context *context, const lk_model_source *source, lk_gltf *gltf) {
    const char *path = source->path;
    *gltf = (lk_gltf){0};
    bool is_gltf = ENDS_IN(path, ".glb", ".gltf", ".vrm");
    const char *objection = is_gltf ? NULL : objection_to(path);
    if (is_gltf || objection) {
        return (is_gltf || is_gltf_after_all(context, path, objection)) &&
               lk_gltf_read(context, path, source->allowed_folder, gltf);
    }
    lk_set_watched(source, true);
    bool done = read_foreign(context, source, gltf);
    lk_set_watched(source, false);
    // An error from reading the file names it already.
    return done || (strstr(context->error.message, path) != context->error.message &&
                    lk_blame(context, path));
}
