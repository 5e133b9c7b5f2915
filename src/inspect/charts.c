#include "inspect/charts.h"

#include "atlas/coverage.h"
#include "atlas/islands.h"
#include "inspect/tone.h"
#include "kernel/random.h"
#include "kernel/surface.h"

#include <xxhash.h>

// Texels that are this many doublings from the texel size are fully red or blue.
static const float DENSITY_RANGE = 2;
static const float DARK_SQUARE = 0.6f;

static uint64_t key_of(const lk_surface *surface, int corner) {
    return XXH3_64bits_withSeed(&surface->texels[corner], sizeof(lk_vec2), surface->atlas);
}

// A triangle without texels lies on a corner of some chart, but is no part of it.
static float texels_of(const lk_surface *surface) {
    const lk_vec2 *t = surface->texels;
    return fabsf((t[1].x - t[0].x) * (t[2].y - t[0].y) - (t[1].y - t[0].y) * (t[2].x - t[0].x)) / 2;
}

uint32_t *lk_name_charts(lk_context *context, lk_arena *arena, const lk_world *world) {
    uint32_t count = world->triangle_count;
    uint32_t *names = LK_NEW(context, arena, uint32_t, count);
    uint64_t *keys = LK_NEW(context, arena, uint64_t, 3 * (size_t)count);
    for (size_t corner = 0; keys && corner < 3 * (size_t)count; corner++) {
        keys[corner] = key_of(&world->surfaces[corner / 3], (int)(corner % 3));
    }
    if (!names || !keys || !lk_find_islands(context, keys, count, names)) {
        return NULL;
    }
    lk_release(arena, keys);
    for (uint32_t i = 0; i < count; i++) {
        names[i] = (uint32_t)key_of(&world->surfaces[names[i]], 0);
    }
    return names;
}

static lk_vec3 chart_color(uint32_t name) {
    lk_vec3 color = lk_vec(lk_next_random(&name), 0, 0);
    color.y = lk_next_random(&name);
    color.z = lk_next_random(&name);
    color = lk_mul(color, color);
    return lk_add_scaled(lk_splat(0.04f), color, 0.8f / lk_max(lk_largest(color), 0.3f));
}

static lk_vec3 density_color(const lk_baked_scene *bake, const lk_data *data, uint32_t triangle) {
    float area = lk_length(lk_area_vector(data, triangle)) / 2;
    float texel_size = sqrtf(area / texels_of(&data->surfaces[triangle]));
    float finer = lk_clamp(log2f(bake->texel_size / texel_size) / DENSITY_RANGE, -1, 1);
    lk_vec3 extreme = finer > 0 ? lk_vec(0.9f, 0.03f, 0.03f) : lk_vec(0.03f, 0.08f, 0.9f);
    return lk_mix(lk_vec(0.08f, 0.7f, 0.08f), extreme, fabsf(finer));
}

lk_vec3 lk_layout_color_at(const lk_baked_scene *bake, uint32_t triangle, float u, float v) {
    lk_data data = lk_world_data(bake->world);
    // A little shading tells faces of one colour apart.
    lk_vec3 face = lk_normalize(lk_area_vector(&data, triangle));
    float shade = 0.75f + 0.25f * lk_dot(face, lk_vec(0.36f, 0.8f, 0.48f));
    if (texels_of(&data.surfaces[triangle]) == 0) {
        return lk_splat(0.2f * shade);
    }
    if (bake->view == LK_VIEW_CHARTS) {
        return lk_scale(chart_color(bake->chart_names[triangle]), shade);
    }
    lk_vec2 point = lk_atlas_point_at(&data, triangle, u, v);
    bool is_dark = ((int32_t)point.x + (int32_t)point.y) % 2;
    return lk_scale(density_color(bake, &data, triangle), is_dark ? DARK_SQUARE * shade : shade);
}

bool lk_draw_atlas(lk_context *context, const lk_baked_scene *bake, uint32_t page, lk_arena *arena,
                   lk_scene_image *picture) {
    lk_page size = bake->world->pages[page];
    uint32_t area = size.width * size.height;
    *picture = (lk_scene_image){size.width, size.height, lk_allocate(context, arena, area, 4)};
    lk_coverage coverage = {0};
    bool covered = picture->pixels && lk_find_coverage(context, bake->world, &coverage);
    lk_srgb_table srgb;
    lk_fill_srgb_table(&srgb);
    for (uint32_t pixel = 0; covered && pixel < area; pixel++) {
        lk_put_pixel(&srgb, *picture, pixel % size.width, pixel / size.width, lk_splat(0));
    }
    for (uint32_t i = 0; covered && i < coverage.texel_count; i++) {
        lk_texel texel = coverage.texels[i];
        uint32_t pixel = texel.pixel - size.first_pixel;
        if (pixel < area) {
            lk_vec3 color =
                chart_color(bake->chart_names[coverage.sites[texel.first_site].triangle]);
            lk_put_pixel(&srgb, *picture, pixel % size.width, pixel / size.width,
                         lk_scale(color, 0.3f + 0.7f * texel.area));
        }
    }
    lk_arena_free(&coverage.arena);
    return covered;
}
