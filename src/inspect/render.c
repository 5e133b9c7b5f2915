// A picture in three steps: a glance sets the exposure, one ray draws each pixel, and the pixels
// that differ most from their neighbours are drawn again with several.
#include "inspect/inspect.h"

#include "base/jobs.h"
#include "inspect/lens.h"
#include "inspect/tone.h"

#include <stdlib.h>

enum {
    BATCH_RAYS = 1 << 16,
    GLANCE_COLUMNS = 80,
    GLANCE_ROWS = 48,
    FAINTEST_EDGE = 6, // in sRGB codes
};

// The samples of a pixel form a lattice: sample i is in column i and row i × stride of a fine grid.
typedef struct sampling {
    uint32_t count, stride;
    float share; // of the pixels, at most
} sampling;

static const sampling EVERY_PIXEL = {1, 1, 1};
static const sampling QUICK_EDGES = {5, 2, 0.05f};
static const sampling FINE_EDGES = {13, 5, 1};

typedef struct renderer {
    lk_context *context;
    const lk_baked_scene *bake;
    lk_lens lens;
    bool light_only;
    float gain;
    lk_srgb_table srgb;
    lk_scene_image picture;
    uint8_t *contrasts; // for each pixel

    // The batch in hand.
    sampling sampling;
    uint32_t *pixels;
    lk_ray *rays;
    lk_sight *sights;
} renderer;

static void aim_rays(void *data, size_t begin, size_t end) {
    const renderer *r = data;
    uint32_t count = r->sampling.count;
    for (size_t i = begin; i < end; i++) {
        uint32_t x = r->pixels[i] % r->picture.width;
        uint32_t y = r->pixels[i] / r->picture.width;
        for (uint32_t sample = 0; sample < count; sample++) {
            // The shift puts the middle sample in the middle of the pixel.
            uint32_t row = ((sample + count - count / 2) * r->sampling.stride + count / 2) % count;
            float across = (float)x + ((float)sample + 0.5f) / (float)count;
            float down = (float)y + ((float)row + 0.5f) / (float)count;
            r->rays[i * count + sample] = lk_lens_ray(&r->lens, across / (float)r->picture.width,
                                                      down / (float)r->picture.height);
        }
    }
}

// Samples are averaged after the film curve, or the edge of a bright window would stay jagged.
static void develop_pixels(void *data, size_t begin, size_t end) {
    const renderer *r = data;
    uint32_t count = r->sampling.count;
    for (size_t i = begin; i < end; i++) {
        lk_vec3 sum = lk_splat(0);
        for (size_t sample = i * count; sample < (i + 1) * count; sample++) {
            sum = lk_add(sum, lk_film_curve(lk_scale(r->sights[sample].luminance, r->gain)));
        }
        lk_put_pixel(&r->srgb, r->picture, r->pixels[i] % r->picture.width,
                     r->pixels[i] / r->picture.width, lk_scale(sum, 1 / (float)count));
    }
}

static bool draw_batch(renderer *r, size_t pixel_count) {
    return lk_parallel_for(r->context, pixel_count, 1024, aim_rays, r) &&
           lk_look_along(r->context, r->bake, r->light_only, r->rays,
                         pixel_count * r->sampling.count, r->sights) &&
           lk_parallel_for(r->context, pixel_count, 1024, develop_pixels, r);
}

static uint32_t area_of(const renderer *r) {
    return r->picture.width * r->picture.height;
}

static bool draw_pixels(renderer *r, sampling how, int least_contrast, lk_span span) {
    r->sampling = how;
    uint32_t area = area_of(r);
    for (uint32_t pixel = 0; pixel < area;) {
        r->context->span = lk_subspan(span, (double)pixel / area, 1);
        size_t count = 0;
        for (; pixel < area && count < BATCH_RAYS / how.count; pixel++) {
            r->pixels[count] = pixel;
            count += r->contrasts[pixel] >= least_contrast;
        }
        if (!draw_batch(r, count)) {
            return false;
        }
    }
    return true;
}

static int larger(int a, int b) {
    return a > b ? a : b;
}

// How far a pixel is from the mean of two others, which is 0 in an even gradient.
static int bend_at(const uint8_t *pixel, size_t before, size_t after) {
    int bend = 0;
    for (const uint8_t *value = pixel; value < pixel + 3; value++) {
        bend = larger(bend, abs(2 * *value - *(value - before) - *(value + after)));
    }
    return bend / 2;
}

static void measure_contrast(void *data, size_t begin, size_t end) {
    const renderer *r = data;
    size_t width = r->picture.width;
    for (size_t y = begin; y < end; y++) {
        size_t above = y > 0 ? 4 * width : 0;
        size_t below = y + 1 < r->picture.height ? 4 * width : 0;
        for (size_t x = 0; x < width; x++) {
            const uint8_t *pixel = &r->picture.pixels[4 * (y * width + x)];
            int across = bend_at(pixel, x > 0 ? 4 : 0, x + 1 < width ? 4 : 0);
            r->contrasts[y * width + x] = (uint8_t)larger(across, bend_at(pixel, above, below));
        }
    }
}

// The least contrast that no more than `share` of the pixels have.
static int edge_threshold(const renderer *r, float share) {
    uint32_t counts[256] = {0};
    for (uint32_t pixel = 0; pixel < area_of(r); pixel++) {
        counts[r->contrasts[pixel]]++;
    }
    double allowed = (double)share * area_of(r);
    int threshold = 256;
    while (threshold > FAINTEST_EDGE && counts[threshold - 1] <= allowed) {
        allowed -= counts[--threshold];
    }
    return threshold;
}

static bool expose(renderer *r, const lk_shot *shot, float *stops) {
    *stops = shot->exposure;
    bool known =
        shot->fixed_exposure ||
        (lk_glance(r->context, r->bake, &r->lens, r->light_only, GLANCE_COLUMNS, GLANCE_ROWS,
                   r->sights) &&
         lk_choose_exposure(r->context, r->sights, (size_t)GLANCE_COLUMNS * GLANCE_ROWS, stops));
    r->gain = exp2f(*stops);
    return known;
}

static bool draw(renderer *r, sampling edges) {
    lk_span whole = r->context->span;
    bool drawn = draw_pixels(r, EVERY_PIXEL, 0, lk_subspan(whole, 0, 0.5)) &&
                 lk_parallel_for(r->context, r->picture.height, 16, measure_contrast, r) &&
                 draw_pixels(r, edges, edge_threshold(r, edges.share), lk_subspan(whole, 0.5, 1));
    r->context->span = whole;
    return drawn && lk_progress(r->context, 1);
}

static bool is_within(lk_vec3 v, float limit) {
    return fabsf(v.x) < limit && fabsf(v.y) < limit && fabsf(v.z) < limit;
}

static bool set_up_lens(renderer *r, const lk_shot *shot) {
    if (shot->width < 1 || shot->width > LK_MAX_PICTURE_SIZE || shot->height < 1 ||
        shot->height > LK_MAX_PICTURE_SIZE) {
        return lk_fail(r->context, LK_ERROR_ARGUMENT,
                       "a picture cannot be %u x %u pixels; each side is from 1 to %d", shot->width,
                       shot->height, LK_MAX_PICTURE_SIZE);
    }
    const lk_scene_camera *camera = &shot->camera;
    lk_vec3 eye = lk_world_point(r->bake->world, camera->position);
    lk_vec3 forward = lk_vec(camera->forward[0], camera->forward[1], camera->forward[2]);
    lk_vec3 up = lk_vec(camera->up[0], camera->up[1], camera->up[2]);
    if (!is_within(eye, 1e12f) || !is_within(forward, 1e12f) || !is_within(up, 1e12f)) {
        return lk_fail(r->context, LK_ERROR_ARGUMENT,
                       "the camera's position and directions must be numbers below 1e12");
    }
    if (lk_length(forward) < 1e-12f) {
        return lk_fail(r->context, LK_ERROR_ARGUMENT, "the camera looks in no direction");
    }
    if (!(camera->vertical_fov > 0 && camera->vertical_fov < LK_PI)) {
        return lk_fail(r->context, LK_ERROR_ARGUMENT,
                       "the camera's field of view must be between 0 and 180 degrees");
    }
    r->lens = lk_make_lens(eye, forward, up, camera->vertical_fov,
                           (float)shot->width / (float)shot->height);
    return true;
}

static bool render(lk_context *context, const lk_baked_scene *bake, const lk_shot *shot,
                   sampling edges, lk_arena *arena, lk_scene_image *picture, float *stops) {
    renderer r = {.context = context, .bake = bake, .light_only = shot->light_only};
    if (!set_up_lens(&r, shot)) {
        return false;
    }
    lk_arena scratch = {0};
    size_t area = (size_t)shot->width * shot->height;
    *picture = (lk_scene_image){shot->width, shot->height, lk_allocate(context, arena, area, 4)};
    r.picture = *picture;
    r.contrasts = LK_NEW(context, &scratch, uint8_t, area);
    r.pixels = LK_NEW(context, &scratch, uint32_t, BATCH_RAYS);
    r.rays = LK_NEW(context, &scratch, lk_ray, BATCH_RAYS);
    r.sights = LK_NEW(context, &scratch, lk_sight, BATCH_RAYS);
    lk_fill_srgb_table(&r.srgb);
    bool rendered = !lk_failed(context) && expose(&r, shot, stops) && draw(&r, edges);
    lk_arena_free(&scratch);
    return rendered;
}

bool lk_render_shot(lk_context *context, const lk_baked_scene *bake, const lk_shot *shot,
                    lk_arena *arena, lk_scene_image *picture, float *exposure) {
    float stops = 0;
    return render(context, bake, shot, FINE_EDGES, arena, picture, exposure ? exposure : &stops);
}

bool lk_render_preview(lk_context *context, const lk_baked_scene *bake, lk_arena *arena,
                       lk_scene_image *picture) {
    lk_shot shot = {.width = LK_PREVIEW_WIDTH, .height = LK_PREVIEW_HEIGHT};
    float stops = 0;
    return lk_choose_viewpoint(context, bake, (float)shot.width / (float)shot.height,
                               &shot.camera) &&
           render(context, bake, &shot, QUICK_EDGES, arena, picture, &stops);
}
