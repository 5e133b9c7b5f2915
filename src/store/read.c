#include "store/folder.h"

#include "base/folders.h"
#include "import/fields.h"
#include "import/image.h"
#include "store/placements.h"

#include <float.h>
#include <string.h>

typedef struct reader {
    lk_context *context;
    lk_arena scratch;
    const char *manifest_path;
    lk_manifest manifest;
} reader;

static const char *path_of(reader *r, const char *name) {
    return lk_path_beside(r->context, &r->scratch, r->manifest_path, name);
}

static bool read_manifest(reader *r, const char *folder) {
    lk_bytes file;
    r->manifest_path = lk_format(r->context, &r->scratch, "%s/%s", folder, LK_MANIFEST_NAME);
    if (!r->manifest_path || !lk_read_file(r->context, &r->scratch, r->manifest_path, &file)) {
        return false;
    }
    return lk_decode_manifest(r->context, &r->scratch, file, &r->manifest) ||
           lk_blame(r->context, r->manifest_path);
}

// The settings that gave the nodes their roles are gone, so the manifest's word counts.
static bool import_model(reader *r, const lk_gltf *model, lk_scene_data *scene) {
    size_t count = lk_list_size(model->root, "nodes");
    lk_role *roles = LK_NEW(r->context, &r->scratch, lk_role, count);
    for (size_t i = 0; roles && i < r->manifest.placement_count; i++) {
        if (r->manifest.placements[i].node < count) {
            roles[r->manifest.placements[i].node] = LK_ROLE_LIGHTMAP;
        }
    }
    for (size_t i = 0; roles && i < r->manifest.unmapped_count; i++) {
        const lk_manifest_unmapped *unmapped = &r->manifest.unmapped[i];
        if (unmapped->node >= count) {
            return lk_fail(r->context, LK_ERROR_INPUT, "%s: the model has no node %u",
                           r->manifest_path, unmapped->node);
        }
        roles[unmapped->node] =
            unmapped->primitive == LK_WHOLE_NODE ? unmapped->role : LK_ROLE_AUTO;
    }
    return roles && lk_gltf_import(r->context, model, &(lk_import_options){.roles = roles}, scene);
}

static bool read_model(reader *r, lk_scene_data *scene, lk_layout *layout) {
    const char *path = path_of(r, r->manifest.model);
    lk_gltf model = {0};
    bool done = path && lk_gltf_read(r->context, path, NULL, &model) &&
                import_model(r, &model, scene) &&
                (lk_rebuild_placements(r->context, &r->manifest, &model, scene, layout) ||
                 lk_blame(r->context, r->manifest_path));
    lk_gltf_free(&model);
    layout->texel_size = r->manifest.texel_size;
    return done;
}

static bool read_scaled_image(reader *r, lk_arena *arena, const char *path, double scale,
                              lk_hdr_image *image) {
    if (!path || !lk_read_hdr_image(r->context, arena, path, image)) {
        return false;
    }
    for (size_t i = 0; i < 3 * (size_t)image->width * image->height; i++) {
        double value = image->pixels[i] * scale;
        image->pixels[i] = value < FLT_MAX ? (float)value : FLT_MAX;
    }
    return true;
}

// Memory grows only for pixels that a file really holds, whatever the manifest claims.
static bool append_atlas(reader *r, const lk_manifest_atlas *atlas, lk_layout *layout,
                         lk_lightmaps *lightmaps) {
    const char *path = path_of(r, atlas->light);
    lk_hdr_image image;
    if (!read_scaled_image(r, &r->scratch, path, r->manifest.scale, &image)) {
        return false;
    }
    if (image.width != atlas->width || image.height != atlas->height) {
        return lk_fail(r->context, LK_ERROR_INPUT, "%s: it is %u x %u, but %s says %u x %u", path,
                       image.width, image.height, LK_MANIFEST_NAME, atlas->width, atlas->height);
    }
    size_t first = layout->pixel_count, count = (size_t)image.width * image.height;
    if (count > UINT32_MAX - first) {
        return lk_fail(r->context, LK_ERROR_INPUT, "%s: the atlases have more than 2^32 texels",
                       r->manifest_path);
    }
    float *pixels = lk_resize(r->context, &lightmaps->arena, lightmaps->pixels, first + count,
                              3 * sizeof *pixels);
    if (!pixels) {
        return false;
    }
    memcpy(&pixels[3 * first], image.pixels, 3 * count * sizeof *pixels);
    lk_release(&r->scratch, image.pixels);
    lightmaps->pixels = pixels;
    layout->atlases[layout->atlas_count++] =
        (lk_layout_atlas){image.width, image.height, (uint32_t)first, .lod = atlas->lod};
    layout->pixel_count += (uint32_t)count;
    return true;
}

static bool read_atlases(reader *r, lk_layout *layout, lk_lightmaps *lightmaps) {
    layout->atlases = LK_NEW(r->context, &layout->arena, lk_layout_atlas, r->manifest.atlas_count);
    bool good = layout->atlases != NULL;
    for (size_t i = 0; good && i < r->manifest.atlas_count; i++) {
        good = append_atlas(r, &r->manifest.atlases[i], layout, lightmaps);
    }
    return good;
}

static bool read_sky(reader *r, lk_scene_data *scene) {
    memcpy(scene->sky.color, r->manifest.sky_color, sizeof scene->sky.color);
    scene->sky.is_stand_in = r->manifest.sky_is_stand_in;
    return !r->manifest.sky_image ||
           read_scaled_image(r, &scene->arena, path_of(r, r->manifest.sky_image),
                             r->manifest.sky_scale, &scene->sky.image);
}

bool lk_read_folder(lk_context *context, const char *folder, lk_scene_data *scene,
                    lk_layout *layout, lk_lightmaps *lightmaps) {
    *scene = (lk_scene_data){0};
    *layout = (lk_layout){0};
    *lightmaps = (lk_lightmaps){0};
    // The lock keeps another bake from deleting files that are about to be read.
    lk_folder_lock lock;
    if (!lk_lock_folder(context, folder, LK_FOLDER_READ, &lock)) {
        return false;
    }
    reader r = {.context = context};
    bool done = read_manifest(&r, folder) && read_model(&r, scene, layout) &&
                read_atlases(&r, layout, lightmaps) && read_sky(&r, scene);
    lk_unlock_folder(lock);
    lk_arena_free(&r.scratch);
    return done;
}
