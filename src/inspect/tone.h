// From luminance to the bytes of a picture.
#ifndef LK_INSPECT_TONE_H
#define LK_INSPECT_TONE_H

#include "inspect/shade.h"

// The stops that show these sights well.
bool lk_choose_exposure(lk_context *context, const lk_sight *sights, size_t count, float *stops);

// Exposed luminance to linear display colour, from 0 to 1.
lk_vec3 lk_film_curve(lk_vec3 exposed);

enum {
    LK_SRGB_STEPS = 1024,
};

// sRGB codes from 0 to 255, at even steps of the square root of the linear value.
typedef struct lk_srgb_table {
    float codes[LK_SRGB_STEPS + 1];
} lk_srgb_table;

void lk_fill_srgb_table(lk_srgb_table *table);

// Writes a display colour to the picture, dithered so that slow gradients show no bands.
void lk_put_pixel(const lk_srgb_table *table, lk_scene_image picture, uint32_t x, uint32_t y,
                  lk_vec3 color);

#endif
