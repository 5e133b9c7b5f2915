#include "bake/studio.h"

#include "import/png.h"

bool lk_furnish_studio(lk_context *context, const lk_bake *bake, lk_world_options options,
                       lk_studio *studio) {
    // The search for mistakes names the objects that light meets.
    options.with_provenances |= options.use == LK_WORLD_TO_LIGHT;
    return lk_build_world(context, &bake->scene, &bake->layout, options, &studio->world) &&
           (!studio->device || lk_device_load_world(studio->device, &studio->world));
}

void lk_close_studio(lk_studio *studio) {
    if (studio->device) {
        lk_device_close(studio->device);
    }
    lk_arena_free(&studio->world.arena);
    *studio = (lk_studio){0};
}

lk_baked_scene lk_view_bake(const lk_bake *bake, const lk_studio *studio) {
    return (lk_baked_scene){
        .device = studio->device,
        .world = &studio->world,
        .scene = &bake->scene,
        .lightmaps = &bake->lightmaps,
        .mean_light = lk_mean_light(&bake->lightmaps, bake->layout.pixel_count),
        .view = bake->lightmaps.pixels ? LK_VIEW_LIT : LK_VIEW_DENSITY,
        .texel_size = bake->layout.texel_size,
    };
}

bool lk_make_preview_png(lk_context *context, lk_arena *arena, const lk_bake *bake,
                         const lk_studio *studio, lk_bytes *png) {
    lk_baked_scene view = lk_view_bake(bake, studio);
    lk_scene_image picture;
    return lk_render_preview(context, &view, arena, &picture) &&
           lk_encode_png(context, arena, &picture, png);
}
