#include "bake/earlier.h"

#include "atlas/instances.h"
#include "base/folders.h"
#include "import/accessors.h"
#include "import/fields.h"
#include "import/image.h"
#include "import/maxima.h"
#include "store/manifest.h"

#include <string.h>

// A bake.json that cannot be read is some other program's, so it is no error.
static bool find_manifest(lk_arena *arena, const char *model, lk_manifest *manifest) {
    lk_context quiet = {0};
    const char *path = model ? lk_path_beside(&quiet, arena, model, LK_MANIFEST_NAME) : NULL;
    lk_bytes file;
    if (!path || !lk_read_file(&quiet, arena, path, &file) ||
        !lk_decode_manifest(&quiet, arena, file, manifest)) {
        return false;
    }
    const char *named = lk_path_beside(&quiet, arena, model, manifest->model);
    return named && lk_same_file(named, model);
}

static bool has_accessor_named(const lk_gltf *gltf, const char *name) {
    size_t i = 0;
    const json_t *accessor = NULL;
    json_array_foreach(json_object_get(gltf->root, "accessors"), i, accessor) {
        if (strcmp(lk_item_name(accessor), name) == 0) {
            return true;
        }
    }
    return false;
}

static bool read_sky(lk_context *context, const char *model, const lk_manifest *manifest,
                     lk_scene_data *data) {
    lk_scene_sky *sky = &data->sky;
    for (int channel = 0; channel < 3; channel++) {
        sky->color[channel] = manifest->sky_color[channel];
    }
    if (!manifest->sky_image) {
        return true;
    }
    const char *path = lk_path_beside(context, &data->arena, model, manifest->sky_image);
    if (!path || !lk_read_hdr_image(context, &data->arena, path, &sky->image)) {
        return lk_blame(context, "the sky of the earlier bake");
    }
    for (size_t i = 0; i < 3 * (size_t)sky->image.width * sky->image.height; i++) {
        sky->image.pixels[i] =
            (float)fmin(sky->image.pixels[i] * manifest->sky_scale, LK_MAX_INTENSITY);
    }
    return true;
}

static void resume_sky(lk_context *context, const lk_scene *scene, const lk_manifest *manifest,
                       lk_scene_data *data) {
    if (scene->has_sky && manifest->sky_image && !scene->sky.image.pixels) {
        lk_warn(context, "the sky image of the earlier bake is replaced by a plain colour; "
                         "give sky.image to keep it");
    } else if (!scene->has_sky && !manifest->sky_is_stand_in) {
        read_sky(context, scene->gltf.path, manifest, data);
    }
}

// Hidden faces take no texels, but never most of those that a vast surface would need.
static bool had_texels_for_all(const lk_manifest *manifest, const lk_scene_data *data) {
    double texels = 0;
    for (size_t i = 0; i < manifest->atlas_count; i++) {
        texels += (double)manifest->atlases[i].width * manifest->atlases[i].height;
    }
    return 2 * texels * manifest->texel_size * manifest->texel_size > lk_lightmapped_area(data);
}

bool lk_resume_earlier_settings(lk_context *context, const lk_scene *scene, lk_bake_desc *desc,
                                lk_scene_data *data, bool *was_even) {
    lk_arena scratch = {0};
    lk_manifest manifest;
    if (find_manifest(&scratch, scene->gltf.path, &manifest)) {
        resume_sky(context, scene, &manifest, data);
        if (desc->texel_size == 0 && desc->texel_budget == 0) {
            desc->texel_size = manifest.texel_size;
            *was_even = had_texels_for_all(&manifest, data);
        }
    } else if (!scene->has_sky && has_accessor_named(&scene->gltf, LK_ATLAS_UVS_NAME)) {
        lk_warn(context, "the scene holds a bake's model, whose sky is only known when it is baked "
                         "alone from beside its bake.json; if it had one, give it again");
    }
    lk_arena_free(&scratch);
    return !lk_failed(context);
}
