#include "bake/earlier.h"

#include "base/folders.h"
#include "import/image.h"
#include "import/maxima.h"
#include "store/manifest.h"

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

bool lk_is_baked_model(const char *path) {
    lk_arena scratch = {0};
    lk_manifest manifest;
    bool found = find_manifest(&scratch, path, &manifest);
    lk_arena_free(&scratch);
    return found;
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

bool lk_resume_earlier_settings(lk_context *context, const lk_scene *scene, lk_bake_desc *desc,
                                lk_scene_data *data) {
    bool needs_sky = !scene->has_sky;
    bool needs_size = desc->texel_size == 0 && desc->texel_budget == 0;
    lk_arena scratch = {0};
    lk_manifest manifest;
    if ((needs_sky || needs_size) && find_manifest(&scratch, scene->gltf.path, &manifest)) {
        desc->texel_size = needs_size ? manifest.texel_size : desc->texel_size;
        if (needs_sky) {
            read_sky(context, scene->gltf.path, &manifest, data);
        }
    }
    lk_arena_free(&scratch);
    return !lk_failed(context);
}
