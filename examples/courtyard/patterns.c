#include "patterns.h"

#include <math.h>

enum {
    SIZE = 384,
    TILES = 3, // along a side
};

static rgba blend(rgba a, rgba b, float share_of_b) {
    float t = fminf(fmaxf(share_of_b, 0), 1);
    return (rgba){a.r + (b.r - a.r) * t, a.g + (b.g - a.g) * t, a.b + (b.b - a.b) * t,
                  a.a + (b.a - a.a) * t};
}

rgba tile_pattern(float u, float v) {
    static const float shades[TILES][TILES] = {
        {0.1f, 0.7f, 0.3f}, {0.9f, 0.4f, 0}, {0.5f, 0.2f, 1}};
    const rgba pale = {226, 214, 194, 255}, warm = {210, 192, 166, 255};
    const rgba blue = {36, 74, 112, 255}, grout = {158, 146, 130, 255};
    const float inset = 0.2f, joint = 0.012f;

    // Distances from the nearest joint of the square grid.
    float x = fabsf(u * TILES - roundf(u * TILES));
    float y = fabsf(v * TILES - roundf(v * TILES));
    float past_inset = (x + y - inset) / sqrtf(2);
    rgba stone = blend(pale, warm, shades[(int)(u * TILES)][(int)(v * TILES)]);
    float to_joint = past_inset < 0 ? -past_inset : fminf(past_inset, fminf(x, y));
    return blend(grout, past_inset < 0 ? blue : stone, 2 * to_joint / joint - 1);
}

rgba lattice_pattern(float u, float v) {
    const float radius = 0.5f, half_bar = 0.05f;
    float x = fabsf(u - 0.5f);
    float y = fabsf(v - 0.5f);
    float to_ring = fminf(fabsf(hypotf(x, y) - radius), fabsf(hypotf(0.5f - x, 0.5f - y) - radius));
    return blend((rgba){255, 255, 255, 255}, (rgba){255, 255, 255, 0}, to_ring / (2 * half_bar));
}

lk_texture_id add_pattern(lk_scene *scene, const char *name, pattern draw, lk_error *error) {
    static uint8_t pixels[SIZE][SIZE][4];
    for (int y = 0; y < SIZE; y++) {
        for (int x = 0; x < SIZE; x++) {
            rgba color = draw(((float)x + 0.5f) / SIZE, ((float)y + 0.5f) / SIZE);
            pixels[y][x][0] = (uint8_t)color.r;
            pixels[y][x][1] = (uint8_t)color.g;
            pixels[y][x][2] = (uint8_t)color.b;
            pixels[y][x][3] = (uint8_t)color.a;
        }
    }
    lk_texture_desc desc = {.name = name, .width = SIZE, .height = SIZE, .pixels = pixels[0][0]};
    return lk_scene_add_texture(scene, &desc, error);
}
