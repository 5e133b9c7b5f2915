// Every file is made ready before the folder is touched.
#include "store/folder.h"

#include "base/folders.h"
#include "store/commit.h"
#include "store/exr.h"
#include "store/model.h"

#include <string.h>

bool lk_check_folder(lk_context *context, const char *folder, const lk_gltf *source) {
    return lk_check_commit(context, folder) && lk_check_model(context, source);
}

// Returns the file's name, or NULL on failure.
static const char *encode_image(lk_context *context, lk_arena *arena, const char *stem,
                                const lk_hdr_image *image, double scale, lk_pieces *file) {
    lk_bytes exr;
    if (!stem || !lk_encode_exr(context, arena, image, scale, &exr)) {
        return NULL;
    }
    *file = lk_one_piece(context, arena, exr);
    return file->items ? lk_name_contents(context, arena, stem, "exr", *file) : NULL;
}

static lk_manifest_atlas describe_atlas(const lk_layout_atlas *atlas, const char *light) {
    return (lk_manifest_atlas){
        atlas->width, atlas->height, light, atlas->lod, {atlas->square[0], atlas->square[1]}};
}

static bool encode_atlases(lk_context *context, lk_arena *arena, const lk_layout *layout,
                           const lk_lightmaps *lightmaps, lk_manifest *manifest, lk_pieces *files) {
    manifest->scale = lk_choose_scale(lightmaps->pixels, lightmaps->coverage, layout->pixel_count);
    manifest->atlas_count = layout->atlas_count;
    manifest->atlases = LK_NEW(context, arena, lk_manifest_atlas, layout->atlas_count);
    for (uint32_t i = 0; manifest->atlases && i < layout->atlas_count; i++) {
        const lk_layout_atlas *atlas = &layout->atlases[i];
        lk_hdr_image image = {atlas->width, atlas->height,
                              &lightmaps->pixels[3 * (size_t)atlas->first_pixel]};
        const char *stem = lk_format(context, arena, "light_%u", i);
        const char *name = encode_image(context, arena, stem, &image, manifest->scale, &files[i]);
        if (!name) {
            return false;
        }
        manifest->atlases[i] = describe_atlas(atlas, name);
    }
    return manifest->atlases != NULL;
}

static bool encode_sky(lk_context *context, lk_arena *arena, const lk_scene_sky *sky,
                       lk_manifest *manifest, lk_pieces *file) {
    memcpy(manifest->sky_color, sky->color, sizeof sky->color);
    manifest->sky_is_stand_in = sky->is_stand_in;
    const lk_hdr_image *image = &sky->image;
    if (!image->pixels) {
        return true;
    }
    manifest->sky_scale =
        lk_choose_scale(image->pixels, NULL, (size_t)image->width * image->height);
    manifest->sky_image = encode_image(context, arena, "sky", image, manifest->sky_scale, file);
    return manifest->sky_image != NULL;
}

bool lk_write_folder(lk_context *context, const char *folder, const lk_gltf *source,
                     const lk_scene_data *scene, const lk_layout *layout,
                     const lk_lightmaps *lightmaps, lk_bytes preview_png) {
    lk_arena arena = {0};
    lk_pieces *contents = LK_NEW(context, &arena, lk_pieces, layout->atlas_count + 2);
    lk_bake_files files = {{.texel_size = layout->texel_size, .group_size = layout->group_size},
                           contents,
                           preview_png};
    lk_manifest *manifest = &files.manifest;
    if (contents && lk_encode_model(context, &arena, source, scene, layout, contents, manifest)) {
        manifest->model = lk_name_contents(context, &arena, "scene", "glb", contents[0]);
    }
    bool done =
        manifest->model &&
        encode_atlases(context, &arena, layout, lightmaps, manifest, &contents[1]) &&
        encode_sky(context, &arena, &scene->sky, manifest, &contents[1 + layout->atlas_count]) &&
        lk_commit_bake(context, folder, &files, source);
    lk_arena_free(&arena);
    return done;
}

static bool may_replace(lk_context *context, const char *path, const lk_gltf *source) {
    return !lk_gltf_has_input(source, path) ||
           lk_fail(context, LK_ERROR_OUTPUT, "%s is the scene itself, which is never replaced",
                   path);
}

static bool write_model(lk_context *context, lk_arena *arena, const char *path,
                        const lk_gltf *source, const lk_scene_data *scene,
                        const lk_layout *layout) {
    lk_manifest manifest = {.texel_size = layout->texel_size,
                            .group_size = layout->group_size,
                            .atlas_count = layout->atlas_count};
    manifest.atlases = LK_NEW(context, arena, lk_manifest_atlas, layout->atlas_count);
    for (uint32_t i = 0; manifest.atlases && i < layout->atlas_count; i++) {
        manifest.atlases[i] = describe_atlas(&layout->atlases[i], NULL);
    }
    const char *beside =
        lk_format(context, arena, "%.*s.layout.json", (int)lk_length_without_extension(path), path);
    lk_pieces model;
    lk_bytes placements;
    return manifest.atlases && beside && may_replace(context, path, source) &&
           may_replace(context, beside, source) &&
           lk_encode_model(context, arena, source, scene, layout, &model, &manifest) &&
           lk_encode_layout(context, arena, &manifest, &placements) &&
           lk_write_pieces(context, path, model) && lk_write_file(context, beside, placements);
}

bool lk_write_model(lk_context *context, const char *path, const lk_gltf *source,
                    const lk_scene_data *scene, const lk_layout *layout) {
    lk_arena arena = {0};
    bool written = lk_check_model(context, source) &&
                   write_model(context, &arena, path, source, scene, layout);
    lk_arena_free(&arena);
    return written;
}
