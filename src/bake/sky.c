// The public call that gives a scene its sky.
#include "import/sky/sky.h"
#include "bake/handles.h"
#include "base/jobs.h"

#include <math.h>
#include <string.h>

static bool is_light(const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(values[i]) || values[i] < 0) {
            return false;
        }
    }
    return true;
}

static bool copy_image(lk_context *context, lk_arena *arena, const float *pixels, uint32_t width,
                       uint32_t height, lk_hdr_image *copy) {
    size_t count = (size_t)width * height;
    *copy = (lk_hdr_image){width, height, lk_allocate(context, arena, count, 3 * sizeof(float))};
    if (copy->pixels) {
        memcpy(copy->pixels, pixels, count * 3 * sizeof(float));
    }
    return copy->pixels != NULL;
}

static bool make_panorama(lk_context *context, lk_arena *arena, const lk_sky_desc *desc,
                          lk_hdr_image *image) {
    if (desc->path && desc->pixels) {
        return lk_fail(context, LK_ERROR_ARGUMENT, "sky: give a path or pixels, not both");
    }
    if (desc->path) {
        return lk_read_sky(context, arena, desc->path, image);
    }
    if (desc->width == 0 || desc->height == 0) {
        return lk_fail(context, LK_ERROR_INPUT, "sky: its pixels need a width and a height");
    }
    if (!copy_image(context, arena, desc->pixels, desc->width, desc->height, image)) {
        return false;
    }
    return is_light(image->pixels, (size_t)image->width * image->height * 3) ||
           lk_fail(context, LK_ERROR_INPUT, "sky: a pixel is negative or not finite");
}

static bool make_sky(lk_context *context, lk_arena *arena, const lk_sky_desc *desc,
                     lk_scene_sky *sky) {
    if (!is_light(desc->color, 3)) {
        return lk_fail(context, LK_ERROR_INPUT, "sky: its colour is negative or not finite");
    }
    if (!isfinite(desc->rotation)) {
        return lk_fail(context, LK_ERROR_INPUT, "sky: its rotation is not finite");
    }
    bool has_panorama = desc->path || desc->pixels;
    for (int i = 0; i < 3; i++) {
        sky->color[i] = has_panorama && lk_is_black(desc->color) ? 1 : desc->color[i];
    }
    return !has_panorama || (make_panorama(context, arena, desc, &sky->image) &&
                             lk_rotate_panorama(context, arena, desc->rotation, &sky->image));
}

bool lk_scene_set_sky(lk_scene *scene, const lk_sky_desc *desc, lk_error *error) {
    lk_context context = {0};
    lk_arena arena = {0};
    lk_scene_sky sky = {0};
    double start = lk_now();
    if (lk_require(&context, scene, "scene") && lk_require(&context, desc, "desc") &&
        make_sky(&context, &arena, desc, &sky)) {
        lk_arena_free(&scene->sky_arena);
        scene->sky_arena = arena;
        scene->sky = sky;
        scene->has_sky = true;
        scene->sky_loading = context;
        scene->sky_seconds = lk_now() - start;
    } else {
        lk_arena_free(&arena);
    }
    return lk_finish_call(&context, error);
}

bool lk_copy_sky(lk_context *context, const lk_scene *scene, lk_scene_data *data) {
    data->sky = scene->sky;
    lk_hdr_image image = data->sky.image;
    return !image.pixels || copy_image(context, &data->arena, image.pixels, image.width,
                                       image.height, &data->sky.image);
}
