// The public calls that take a picture of a bake.
#include "bake/progress.h"
#include "bake/studio.h"
#include "import/png.h"
#include "inspect/charts.h"
#include "store/commit.h"

#include <math.h>

#define MAX_EXPOSURE 64.0f

typedef struct owned_picture {
    lk_arena arena;
    lk_picture picture;
} owned_picture;

static bool has_viewpoint(const lk_render_desc *desc) {
    bool given = false;
    for (int axis = 0; axis < 3; axis++) {
        given |= desc->eye[axis] != 0 || desc->target[axis] != 0;
    }
    return given;
}

static double distance_to_target(const lk_render_desc *desc) {
    return hypot(hypot(desc->target[0] - desc->eye[0], desc->target[1] - desc->eye[1]),
                 desc->target[2] - desc->eye[2]);
}

static bool check_desc(lk_context *context, const lk_render_desc *desc) {
    if (has_viewpoint(desc) && !isnormal(distance_to_target(desc))) {
        return lk_fail(context, LK_ERROR_ARGUMENT, "eye and target must be two finite points");
    }
    if (!(desc->vertical_fov >= 0 && desc->vertical_fov < LK_PI)) {
        return lk_fail(context, LK_ERROR_ARGUMENT,
                       "the field of view must be above 0 and less than half a turn");
    }
    if (desc->fixed_exposure && !(fabsf(desc->exposure) <= MAX_EXPOSURE)) {
        return lk_fail(context, LK_ERROR_ARGUMENT, "exposure must be from %g to %g stops",
                       -MAX_EXPOSURE, MAX_EXPOSURE);
    }
    if ((uint32_t)desc->view > LK_VIEW_CHARTS || desc->lod >= LK_MAX_LODS) {
        return lk_fail(context, LK_ERROR_ARGUMENT,
                       "the view must be an lk_view, and lod from 0 to %d", LK_MAX_LODS - 1);
    }
    lk_bake_desc shared = {.device = desc->device, .threads = desc->threads};
    return lk_check_bake_desc(context, &shared);
}

static bool choose_size(lk_context *context, const lk_render_desc *desc, lk_shot *shot) {
    double aspect = (double)LK_PREVIEW_WIDTH / LK_PREVIEW_HEIGHT;
    double width = desc->width;
    if (width == 0) {
        width = desc->height ? round(desc->height * aspect) : LK_PREVIEW_WIDTH;
    }
    double height = desc->height ? desc->height : round(width / aspect);
    if (fmax(width, height) > LK_MAX_PICTURE_SIZE) {
        return lk_fail(context, LK_ERROR_ARGUMENT,
                       "a picture of %.0f x %.0f pixels is past the limit of %d a side", width,
                       height, LK_MAX_PICTURE_SIZE);
    }
    shot->width = (uint32_t)width;
    shot->height = (uint32_t)height;
    return true;
}

static lk_scene_camera look_at_target(const lk_render_desc *desc) {
    lk_scene_camera camera = {.vertical_fov = LK_PI / 3};
    double distance = distance_to_target(desc);
    for (int axis = 0; axis < 3; axis++) {
        camera.position[axis] = desc->eye[axis];
        camera.forward[axis] = (float)((desc->target[axis] - desc->eye[axis]) / distance);
    }
    // Straight up or down, +Y cannot be the top of the picture.
    if (hypotf(camera.forward[0], camera.forward[2]) < 1e-4f) {
        camera.up[2] = camera.forward[1];
    } else {
        camera.up[1] = 1;
    }
    return camera;
}

static bool aim(lk_context *context, const lk_baked_scene *view, const lk_render_desc *desc,
                lk_shot *shot) {
    if (has_viewpoint(desc)) {
        shot->camera = look_at_target(desc);
    } else if (!lk_choose_viewpoint(context, view, (float)shot->width / (float)shot->height,
                                    &shot->camera)) {
        return false;
    }
    if (desc->vertical_fov > 0) {
        shot->camera.vertical_fov = desc->vertical_fov;
    }
    return true;
}

static bool shoot(lk_context *context, const lk_baked_scene *view, const lk_shot *shot,
                  owned_picture *owned) {
    lk_picture *picture = &owned->picture;
    lk_scene_image image;
    context->span = (lk_span){0.2, 1};
    if (!lk_render_shot(context, view, shot, &owned->arena, &image, &picture->exposure)) {
        return false;
    }
    picture->width = image.width;
    picture->height = image.height;
    picture->pixels = image.pixels;
    picture->vertical_fov = shot->camera.vertical_fov;
    for (int axis = 0; axis < 3; axis++) {
        picture->eye[axis] = shot->camera.position[axis];
        picture->target[axis] = shot->camera.position[axis] + shot->camera.forward[axis];
    }
    return true;
}

// The viewpoint is chosen first, so that it is the same in every view.
static bool change_view(lk_context *context, lk_studio *studio, lk_view view,
                        lk_baked_scene *scene) {
    scene->view = view;
    if (view == LK_VIEW_CHARTS) {
        scene->chart_names = lk_name_charts(context, &studio->world.arena, &studio->world);
    }
    return !lk_failed(context);
}

static bool render(lk_context *context, const lk_bake *bake, const lk_render_desc *desc,
                   owned_picture *owned) {
    lk_shot shot = {
        .light_only = desc->light_only,
        .fixed_exposure = desc->fixed_exposure || desc->view != LK_VIEW_LIT,
        .exposure = desc->fixed_exposure ? desc->exposure : 0,
    };
    if (!check_desc(context, desc) || !choose_size(context, desc, &shot) ||
        (desc->view == LK_VIEW_LIT && !lk_require_light(context, bake))) {
        return false;
    }
    context->span = (lk_span){0, 0.2};
    lk_studio studio = {.device = lk_device_open(context, desc->device ? desc->device : "cpu")};
    lk_baked_scene view = lk_view_bake(bake, &studio);
    lk_world_options seen = {.use = LK_WORLD_TO_SEE, .lod = desc->lod};
    bool rendered =
        studio.device && lk_progress(context, 0) &&
        lk_furnish_studio(context, bake, seen, &studio) && aim(context, &view, desc, &shot) &&
        change_view(context, &studio, desc->view, &view) && shoot(context, &view, &shot, owned);
    lk_close_studio(&studio);
    return rendered;
}

lk_picture *lk_bake_render(const lk_bake *bake, const lk_render_desc *desc, lk_error *error) {
    lk_render_desc wanted = desc ? *desc : (lk_render_desc){0};
    lk_progress_relay relay = {.progress = wanted.progress, .user = wanted.progress_user};
    lk_context context = lk_relayed_context(&relay, wanted.threads);
    context.stage = "render";
    owned_picture *owned = NULL;
    if (lk_require(&context, bake, "bake")) {
        owned = lk_new_handle(&context, sizeof(owned_picture));
    }
    if (owned && render(&context, bake, &wanted, owned)) {
        lk_relay_completion(&relay, context.stage);
        return &owned->picture;
    }
    lk_free_handle(owned);
    lk_finish_call(&context, error);
    return NULL;
}

static bool draw_atlas(lk_context *context, const lk_bake *bake, uint32_t index,
                       owned_picture *owned) {
    if (index >= bake->layout.atlas_count) {
        return lk_fail(context, LK_ERROR_ARGUMENT,
                       "there is no atlas %u; the bake has %u, counted from 0", index,
                       bake->layout.atlas_count);
    }
    lk_studio studio = {0};
    lk_baked_scene view = lk_view_bake(bake, &studio);
    lk_world_options seen = {.use = LK_WORLD_TO_SEE, .lod = bake->layout.atlases[index].lod};
    lk_scene_image image = {0};
    bool drawn = lk_furnish_studio(context, bake, seen, &studio) &&
                 change_view(context, &studio, LK_VIEW_CHARTS, &view) &&
                 lk_draw_atlas(context, &view, index, &owned->arena, &image);
    owned->picture =
        (lk_picture){.width = image.width, .height = image.height, .pixels = image.pixels};
    lk_close_studio(&studio);
    return drawn;
}

lk_picture *lk_bake_draw_atlas(const lk_bake *bake, uint32_t index, lk_error *error) {
    lk_context context = {0};
    owned_picture *owned = NULL;
    if (lk_require(&context, bake, "bake")) {
        owned = lk_new_handle(&context, sizeof(owned_picture));
    }
    bool drawn = owned && draw_atlas(&context, bake, index, owned);
    lk_finish_call(&context, error);
    if (!drawn) {
        lk_free_handle(owned);
        return NULL;
    }
    return &owned->picture;
}

bool lk_picture_save(const lk_picture *picture, const char *path, lk_error *error) {
    lk_context context = {0};
    lk_arena scratch = {0};
    if (lk_require(&context, picture, "picture") && lk_require(&context, path, "path") &&
        lk_require(&context, picture->pixels, "pixels")) {
        lk_scene_image image = {picture->width, picture->height, (uint8_t *)picture->pixels};
        lk_bytes file;
        if (lk_encode_png(&context, &scratch, &image, &file) &&
            lk_mark_picture(&context, &scratch, &file)) {
            lk_write_file(&context, path, file);
        }
    }
    lk_arena_free(&scratch);
    return lk_finish_call(&context, error);
}

void lk_picture_free(lk_picture *picture) {
    if (picture) {
        lk_free_handle((char *)picture - offsetof(owned_picture, picture));
    }
}
