#include "inspect/shade.h"

#include "base/jobs.h"
#include "inspect/charts.h"
#include "kernel/panorama.h"
#include "kernel/surface.h"

enum {
    MAX_LAYERS = 64,
    MEAN_SAMPLES = 4096,
};

// A ray ends when less than this share of what lies further on would reach the eye.
static const float FAINTEST = 1e-4f;

static const float PAST_THE_HIT = 1 + 2e-6f;

typedef struct path {
    uint32_t sight;
    lk_vec3 weight;
} path;

// The rays that are still going, each at its next surface.
typedef struct layer {
    const lk_baked_scene *bake;
    lk_data data;
    bool light_only, is_first;
    lk_ray *rays;
    lk_hit *hits;
    path *paths;
    lk_sight *sights;
} layer;

// `point` is in pixels, and lies at most half a pixel outside the image.
static lk_vec3 read_bilinear(lk_hdr_image image, lk_vec2 point, bool repeats_across) {
    float x = lk_clamp(point.x, 0, (float)image.width) - 0.5f;
    float y = lk_clamp(point.y, 0, (float)image.height) - 0.5f;
    int32_t left = (int32_t)(x + 1) - 1;
    int32_t top = (int32_t)(y + 1) - 1;
    lk_vec3 taps[4];
    for (int32_t tap = 0; tap < 4; tap++) {
        size_t column = lk_wrap_index(left + (tap & 1), image.width, repeats_across);
        size_t row = lk_wrap_index(top + (tap >> 1), image.height, false);
        const float *pixel = &image.pixels[3 * (row * image.width + column)];
        taps[tap] = lk_vec(pixel[0], pixel[1], pixel[2]);
    }
    float across = x - (float)left;
    return lk_mix(lk_mix(taps[0], taps[1], across), lk_mix(taps[2], taps[3], across),
                  y - (float)top);
}

// The brightest pixels count less, or a few sunlit ones would outshine a whole room.
lk_vec3 lk_mean_light(const lk_lightmaps *lightmaps, size_t pixel_count) {
    const lk_vec3 *pixels = (const lk_vec3 *)lightmaps->pixels;
    lk_vec3 hue = lk_splat(0);
    double logarithms = 0;
    double count = 0;
    for (size_t i = 0; pixels && i < pixel_count; i += pixel_count / MEAN_SAMPLES | 1) {
        float brightness = lk_brightness(pixels[i]);
        if (brightness > 1e-30f) {
            hue = lk_add_scaled(hue, pixels[i], 1 / brightness);
            logarithms += logf(brightness);
            count++;
        }
    }
    return count > 0 ? lk_scale(hue, (float)(exp(logarithms / count) / count)) : hue;
}

lk_vec3 lk_lightmap_at(const lk_baked_scene *bake, uint32_t triangle, float u, float v) {
    const lk_surface *surface = &bake->world->surfaces[triangle];
    if (!lk_is_mapped(surface)) {
        return bake->mean_light;
    }
    lk_page page = bake->world->pages[surface->atlas];
    lk_hdr_image atlas = {page.width, page.height,
                          &bake->lightmaps->pixels[3 * (size_t)page.first_pixel]};
    return read_bilinear(atlas, lk_interpolate2(surface->texels, u, v), false);
}

static lk_vec3 sky_towards(const lk_scene_sky *sky, lk_vec3 direction) {
    lk_vec3 color = lk_vec(sky->color[0], sky->color[1], sky->color[2]);
    if (!sky->image.pixels) {
        // A white model would vanish against the white sky that it was lit by.
        return sky->is_stand_in ? lk_scale(color, 0.2f) : color;
    }
    lk_vec2 point = lk_panorama_point(direction);
    point.x *= (float)sky->image.width;
    point.y *= (float)sky->image.height;
    return lk_mul(color, read_bilinear(sky->image, point, true));
}

// Adds a surface's luminance to the sight, and returns the share that passes through it.
static lk_vec3 draw_surface(const layer *l, lk_hit hit, lk_vec3 weight, lk_sight *sight) {
    const lk_material *material = lk_material_of(&l->data, hit.triangle);
    if (hit.back && !(material->flags & LK_MATERIAL_DOUBLE_SIDED)) {
        return lk_splat(1);
    }
    sight->only_sky = false;
    if (l->bake->view != LK_VIEW_LIT) {
        sight->luminance = lk_layout_color_at(l->bake, hit.triangle, hit.u, hit.v);
        return lk_splat(0);
    }
    lk_response response = lk_response_at(&l->data, hit.triangle, hit.u, hit.v);
    if (l->light_only) {
        response.reflected = lk_splat(response.presence * (1 - material->transmission));
    }
    lk_vec3 light = lk_mul(response.reflected, lk_lightmap_at(l->bake, hit.triangle, hit.u, hit.v));
    if (material->flags & LK_MATERIAL_EMISSIVE) {
        light = lk_add(light, lk_emission_at(&l->data, hit.triangle, hit.u, hit.v));
    }
    sight->luminance = lk_add(sight->luminance, lk_mul(weight, light));
    return response.passed;
}

static void draw_layer(void *data, size_t begin, size_t end) {
    const layer *l = data;
    for (size_t i = begin; i < end; i++) {
        lk_hit hit = l->hits[i];
        path *p = &l->paths[i];
        bool missed = hit.triangle == LK_NONE;
        if (l->is_first) {
            *p = (path){(uint32_t)i, lk_splat(1)};
            l->sights[i] = (lk_sight){
                .distance = missed ? LK_FAR : hit.t, .back = !missed && hit.back, .only_sky = true};
        }
        lk_sight *sight = &l->sights[p->sight];
        if (missed) {
            lk_vec3 sky = l->bake->view == LK_VIEW_LIT
                              ? sky_towards(&l->bake->scene->sky, l->rays[i].direction)
                              : lk_splat(0);
            sight->luminance = lk_add(sight->luminance, lk_mul(p->weight, sky));
            p->weight = lk_splat(0);
        } else {
            p->weight = lk_mul(p->weight, draw_surface(l, hit, p->weight, sight));
        }
    }
}

// Moves the rays that go on to the front, and counts them.
static size_t keep_going(const layer *l, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (lk_largest(l->paths[i].weight) > FAINTEST) {
            l->rays[kept] = l->rays[i];
            l->rays[kept].start = l->hits[i].t * PAST_THE_HIT;
            l->paths[kept++] = l->paths[i];
        }
    }
    return kept;
}

bool lk_look_along(lk_context *context, const lk_baked_scene *bake, bool light_only, lk_ray *rays,
                   size_t count, lk_sight *sights) {
    lk_arena scratch = {0};
    layer l = {.bake = bake,
               .data = lk_world_data(bake->world),
               .light_only = light_only,
               .rays = rays,
               .hits = LK_NEW(context, &scratch, lk_hit, count),
               .paths = LK_NEW(context, &scratch, path, count),
               .sights = sights};
    bool going = l.hits && l.paths;
    for (int depth = 0; going && count > 0 && depth < MAX_LAYERS; depth++) {
        l.is_first = depth == 0;
        going = lk_device_cast(bake->device, rays, count, l.hits) &&
                lk_parallel_for(context, count, 1024, draw_layer, &l);
        count = going ? keep_going(&l, count) : 0;
    }
    lk_arena_free(&scratch);
    return going;
}
