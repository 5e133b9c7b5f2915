#include "support/flat_world.h"

#include "support/check.h"

enum {
    SUBSAMPLES = 16, // along a side of a texel
};

lk_world make_flat_world(uint32_t atlas_size, uint32_t most_triangles) {
    lk_context context = {0};
    uint32_t pixels = atlas_size * atlas_size;
    lk_world world = {
        .texel_size = 1, .gutter = FLAT_GUTTER, .atlas_count = 2, .pixel_count = 2 * pixels};
    world.triangles = LK_NEW(&context, &world.arena, lk_triangle, most_triangles + 1);
    world.surfaces = LK_NEW(&context, &world.arena, lk_surface, most_triangles);
    world.shadings = LK_NEW(&context, &world.arena, lk_shading, most_triangles);
    world.charts = LK_NEW(&context, &world.arena, uint32_t, most_triangles);
    world.pages = LK_NEW(&context, &world.arena, lk_page, 2);
    world.pages[0] = (lk_page){atlas_size, atlas_size, 0};
    world.pages[1] = (lk_page){atlas_size, atlas_size, pixels};
    return world;
}

flat_chart flat_rectangle(float x, float y, float width, float height, lk_vec2 place) {
    return (flat_chart){
        .corner_count = 4,
        .corners = {{x, y}, {x + width, y}, {x + width, y + height}, {x, y + height}},
        .place = place};
}

static lk_vec2 to_atlas(const flat_chart *chart, double x, double y) {
    double zoom = chart->zoom > 0 ? chart->zoom : 1;
    double turn = chart->turn;
    x = (x - chart->corners[0].x) * zoom;
    y = (y - chart->corners[0].y) * (chart->mirrored ? -zoom : zoom);
    return (lk_vec2){(float)(chart->place.x + x * cos(turn) - y * sin(turn)),
                     (float)(chart->place.y + x * sin(turn) + y * cos(turn))};
}

void add_flat_chart(lk_world *world, const flat_chart *chart) {
    uint32_t number = world->triangle_count;
    for (int last = 2; last < chart->corner_count; last++) {
        uint32_t triangle = world->triangle_count++;
        for (int i = 0; i < 3; i++) {
            lk_vec2 corner = chart->corners[i == 0 ? 0 : last - 2 + i];
            world->triangles[triangle].corners[i] = lk_vec(corner.x, corner.y, 0);
            world->surfaces[triangle].texels[i] = to_atlas(chart, corner.x, corner.y);
            world->shadings[triangle].normals[i] = lk_pack_direction(lk_vec(0, 0, 1));
        }
        world->surfaces[triangle].atlas = chart->atlas;
        world->shadings[triangle].twin = LK_NONE;
        world->opaque_count++;
        world->charts[triangle] = number;
    }
}

static double side_of(lk_vec2 a, lk_vec2 b, double x, double y) {
    return ((double)b.x - a.x) * (y - a.y) - ((double)b.y - a.y) * (x - a.x);
}

// Adds up point samples, which owes nothing to the baker's clipping.
static void sample_triangle(const lk_world *world, uint32_t triangle, light_field field,
                            lk_lightmaps *lightmaps) {
    const lk_vec2 *at = world->surfaces[triangle].texels;
    const lk_vec3 *corners = world->triangles[triangle].corners;
    const lk_page *page = &world->pages[world->surfaces[triangle].atlas];
    double whole = side_of(at[0], at[1], at[2].x, at[2].y);
    int left = (int)(fminf(at[0].x, fminf(at[1].x, at[2].x)) * SUBSAMPLES);
    int right = (int)(fmaxf(at[0].x, fmaxf(at[1].x, at[2].x)) * SUBSAMPLES);
    int top = (int)(fminf(at[0].y, fminf(at[1].y, at[2].y)) * SUBSAMPLES);
    int bottom = (int)(fmaxf(at[0].y, fmaxf(at[1].y, at[2].y)) * SUBSAMPLES);
    for (int row = top; row <= bottom; row++) {
        for (int column = left; column <= right; column++) {
            double x = (column + 0.5013) / SUBSAMPLES;
            double y = (row + 0.4979) / SUBSAMPLES;
            double u = side_of(at[2], at[0], x, y) / whole;
            double v = side_of(at[0], at[1], x, y) / whole;
            if (u >= 0 && v >= 0 && u + v <= 1) {
                lk_vec3 point =
                    lk_interpolate(corners[0], corners[1], corners[2], (float)u, (float)v);
                size_t pixel =
                    page->first_pixel + row / SUBSAMPLES * page->width + column / SUBSAMPLES;
                lk_vec3 *mean = (lk_vec3 *)lightmaps->pixels + pixel;
                lightmaps->coverage[pixel]++;
                *mean = lk_mix(*mean, field(point.x, point.y), 1 / lightmaps->coverage[pixel]);
            }
        }
    }
}

lk_lightmaps light_flat_world(const lk_world *world, light_field field, double noise) {
    lk_context context = {0};
    lk_lightmaps lightmaps = {0};
    lightmaps.pixels = LK_NEW(&context, &lightmaps.arena, float, 3 * (size_t)world->pixel_count);
    lightmaps.coverage = LK_NEW(&context, &lightmaps.arena, float, world->pixel_count);
    for (uint32_t triangle = 0; triangle < world->triangle_count; triangle++) {
        sample_triangle(world, triangle, field, &lightmaps);
    }
    uint64_t seed = 5;
    for (size_t i = 0; i < 3 * (size_t)world->pixel_count; i++) {
        lightmaps.pixels[i] *= (float)(1 + noise * (2 * next_random(&seed) - 1));
    }
    for (uint32_t pixel = 0; pixel < world->pixel_count; pixel++) {
        lightmaps.coverage[pixel] = fminf(lightmaps.coverage[pixel] / (SUBSAMPLES * SUBSAMPLES), 1);
    }
    return lightmaps;
}

lk_vec3 read_flat_chart(const lk_world *world, const lk_lightmaps *lightmaps,
                        const flat_chart *chart, double x, double y) {
    const lk_page *page = &world->pages[chart->atlas];
    const lk_vec3 *pixels = (const lk_vec3 *)lightmaps->pixels + page->first_pixel;
    lk_vec2 at = to_atlas(chart, x, y);
    lk_vec3 sum = lk_splat(0);
    for (int row = (int)at.y - 1; row <= (int)at.y + 1; row++) {
        for (int column = (int)at.x - 1; column <= (int)at.x + 1; column++) {
            double tent =
                fmax(1 - fabs(column + 0.5 - at.x), 0) * fmax(1 - fabs(row + 0.5 - at.y), 0);
            sum = lk_add_scaled(sum, pixels[row * page->width + column], (float)tent);
        }
    }
    return sum;
}
