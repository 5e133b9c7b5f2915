// The public calls that read, save and open a finished bake.
#include "bake/studio.h"
#include "store/folder.h"

static bool report_warnings(lk_context *context, lk_bake *bake) {
    int total = atomic_load(&context->warning_count);
    int kept = total < LK_MAX_WARNINGS ? total : LK_MAX_WARNINGS;
    const char **warnings = LK_NEW(context, &bake->arena, const char *, kept + 1);
    if (!warnings) {
        return false;
    }
    uint32_t count = 0;
    for (int i = 0; i < kept; i++) {
        warnings[count++] = lk_format(context, &bake->arena, "%s", context->warnings[i]);
    }
    if (total > kept) {
        warnings[count++] = lk_format(context, &bake->arena, "and %d more warnings", total - kept);
    }
    bake->report.warnings = warnings;
    bake->report.warning_count = count;
    return !lk_failed(context);
}

bool lk_complete_report(lk_context *context, lk_bake *bake) {
    const lk_scene_data *scene = &bake->scene;
    for (uint32_t i = 0; i < scene->instance_count; i++) {
        bake->report.triangles += scene->meshes[scene->instances[i].mesh].triangle_count;
    }
    bake->report.atlas_texels = bake->layout.pixel_count;
    bake->report.stages = bake->stages;
    return report_warnings(context, bake);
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
        .pixels = bake->lightmaps.pixels + 3 * (size_t)atlas->first_pixel,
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

static bool can_save(lk_context *context, const lk_bake *bake, const char *folder) {
    if (!bake->source) {
        return lk_fail(context, LK_ERROR_ARGUMENT,
                       "a bake that was opened from a folder cannot be saved; copy the folder");
    }
    if (bake->source->revision != bake->source_revision) {
        return lk_fail(context, LK_ERROR_ARGUMENT,
                       "the scene has been added to since this bake, so it cannot be saved");
    }
    return lk_check_folder(context, folder, &bake->source->gltf);
}

static void save(lk_context *context, const lk_bake *bake, const char *folder) {
    lk_arena scratch = {0};
    lk_bytes preview = {0};
    lk_studio studio = {.device = lk_device_open(context, "cpu")};
    bool ready = studio.device && lk_furnish_studio(context, bake, &studio) &&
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
        can_save(&context, bake, folder)) {
        save(&context, bake, folder);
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
