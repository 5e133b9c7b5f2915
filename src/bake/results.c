// The public calls that read, save and open a finished bake.
#include "atlas/points.h"
#include "bake/studio.h"
#include "store/folder.h"

bool lk_copy_warnings(lk_context *context, lk_arena *arena, const char *const **warnings,
                      uint32_t *count) {
    int total = atomic_load(&context->warning_count);
    int kept = total < LK_MAX_WARNINGS ? total : LK_MAX_WARNINGS;
    const char **lines = LK_NEW(context, arena, const char *, kept + 1);
    if (!lines) {
        return false;
    }
    *warnings = lines;
    *count = 0;
    for (int i = 0; i < kept; i++) {
        lines[(*count)++] = lk_format(context, arena, "%s", context->warnings[i]);
    }
    if (total > kept) {
        lines[(*count)++] = lk_format(context, arena, "and %d more warnings", total - kept);
    }
    return !lk_failed(context);
}

bool lk_require_light(lk_context *context, const lk_bake *bake) {
    return bake->lightmaps.pixels ||
           lk_fail(context, LK_ERROR_ARGUMENT, "the scene was only unwrapped, and has no light");
}

static double fill_of(const lk_layout *layout) {
    double texels = 0;
    for (uint32_t i = 0; i < layout->placement_count; i++) {
        const lk_layout_placement *p = &layout->placements[i];
        const lk_layout_atlas *atlas = &layout->atlases[p->atlas];
        const lk_unwrap *unwrap = &layout->unwraps[p->unwrap];
        double area = 0;
        for (const float *uv = unwrap->uvs; uv < unwrap->uvs + 6 * (size_t)unwrap->triangle_count;
             uv += 6) {
            area += fabs(lk_xy_area(lk_xy_of(uv), lk_xy_of(uv + 2), lk_xy_of(uv + 4)));
        }
        texels += area * fabsf(p->uv_scale[0] * p->uv_scale[1]) * atlas->width * atlas->height;
    }
    return texels > 0 ? texels / layout->pixel_count : 0;
}

bool lk_complete_report(lk_context *context, lk_bake *bake) {
    const lk_scene_data *scene = &bake->scene;
    for (uint32_t i = 0; i < scene->instance_count; i++) {
        bake->report.triangles += scene->meshes[scene->instances[i].mesh].triangle_count;
    }
    bake->report.atlas_texels = bake->layout.pixel_count;
    bake->report.fill = fill_of(&bake->layout);
    bake->report.stages = bake->stages;
    return lk_copy_warnings(context, &bake->arena, &bake->report.warnings,
                            &bake->report.warning_count);
}

const lk_report *lk_bake_report(const lk_bake *bake) {
    return bake ? &bake->report : NULL;
}

uint32_t lk_bake_atlas_count(const lk_bake *bake) {
    return bake ? bake->layout.atlas_count : 0;
}

lk_atlas_info lk_bake_atlas(const lk_bake *bake, uint32_t index) {
    if (index >= lk_bake_atlas_count(bake)) {
        return (lk_atlas_info){0};
    }
    const lk_layout_atlas *atlas = &bake->layout.atlases[index];
    return (lk_atlas_info){
        .width = atlas->width,
        .height = atlas->height,
        .pixels =
            bake->lightmaps.pixels ? bake->lightmaps.pixels + 3 * (size_t)atlas->first_pixel : NULL,
        .lod = atlas->lod,
    };
}

uint32_t lk_bake_placement_count(const lk_bake *bake) {
    return bake ? bake->layout.placement_count : 0;
}

lk_placement_info lk_bake_placement(const lk_bake *bake, uint32_t index) {
    if (index >= lk_bake_placement_count(bake)) {
        return (lk_placement_info){0};
    }
    const lk_layout_placement *placement = &bake->layout.placements[index];
    const lk_scene_instance *instance = &bake->scene.instances[placement->instance];
    const lk_unwrap *unwrap = &bake->layout.unwraps[placement->unwrap];
    return (lk_placement_info){
        .name = instance->name,
        .node = instance->node,
        .instance = instance->number,
        .mesh = instance->mesh,
        .atlas = placement->atlas,
        .uv_scale = {placement->uv_scale[0], placement->uv_scale[1]},
        .uv_offset = {placement->uv_offset[0], placement->uv_offset[1]},
        .triangle_count = unwrap->triangle_count,
        .triangles = unwrap->triangles,
        .uvs = unwrap->uvs,
    };
}

static bool can_save(lk_context *context, const lk_bake *bake) {
    if (!bake->source) {
        return lk_fail(context, LK_ERROR_ARGUMENT,
                       "a bake that was opened from a folder cannot be saved; copy the folder");
    }
    if (bake->source->revision != bake->source_revision) {
        return lk_fail(context, LK_ERROR_ARGUMENT,
                       "the scene has been added to since this bake, so it cannot be saved");
    }
    return true;
}

static void save(lk_context *context, const lk_bake *bake, const char *folder) {
    lk_arena scratch = {0};
    lk_bytes preview = {0};
    lk_studio studio = {.device = lk_device_open(context, "cpu")};
    bool ready = studio.device && lk_furnish_studio(context, bake, LK_FINEST_TO_SEE, &studio) &&
                 lk_make_preview_png(context, &scratch, bake, &studio, &preview);
    lk_close_studio(&studio);
    if (ready) {
        lk_write_folder(context, folder, &bake->source->gltf, &bake->scene, &bake->layout,
                        &bake->lightmaps, preview);
    }
    lk_arena_free(&scratch);
}

bool lk_bake_save(const lk_bake *bake, const char *folder, lk_error *error) {
    lk_context context = {0};
    if (lk_require(&context, bake, "bake") && lk_require(&context, folder, "folder") &&
        can_save(&context, bake) && lk_require_light(&context, bake) &&
        lk_check_folder(&context, folder, &bake->source->gltf)) {
        save(&context, bake, folder);
    }
    return lk_finish_call(&context, error);
}

bool lk_bake_save_model(const lk_bake *bake, const char *path, lk_error *error) {
    lk_context context = {0};
    if (lk_require(&context, bake, "bake") && lk_require(&context, path, "path") &&
        can_save(&context, bake)) {
        lk_write_model(&context, path, &bake->source->gltf, &bake->scene, &bake->layout);
    }
    return lk_finish_call(&context, error);
}

lk_bake *lk_bake_open(const char *folder, lk_error *error) {
    lk_context context = {0};
    lk_bake *bake = NULL;
    if (lk_require(&context, folder, "folder")) {
        bake = lk_new_handle(&context, sizeof(lk_bake));
    }
    if (bake && lk_read_folder(&context, folder, &bake->scene, &bake->layout, &bake->lightmaps)) {
        lk_complete_report(&context, bake);
    }
    if (!lk_finish_call(&context, error)) {
        lk_bake_free(bake);
        return NULL;
    }
    return bake;
}

void lk_bake_free(lk_bake *bake) {
    if (bake) {
        lk_scene_free(bake->source);
        lk_arena_free(&bake->scene.arena);
        lk_arena_free(&bake->layout.arena);
        lk_arena_free(&bake->lightmaps.arena);
        lk_free_handle(bake);
    }
}
