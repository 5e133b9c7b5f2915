// Exposure is after Reinhard et al. 2002: the geometric mean becomes middle grey. We leave the
// darkest and brightest parts out of the mean, so that a void or a window does not move it.
// The dither is the R2 sequence of Roberts 2018.
#include "inspect/tone.h"

#include "base/sort.h"

// Above the usual 0.18, because more of the dark is ignored than of the bright.
static const float MIDDLE_GREY = 0.27f;
static const float DARKEST_IGNORED = 0.25f, BRIGHTEST_IGNORED = 0.1f;

// The brightest part that is not ignored is exposed to no more than this.
static const float HIGHLIGHT = 1.5f;

// A smaller bright part, such as a patch of sun, may darken the picture by one stop at most.
static const float GLARE = 3, GLARE_SHARE = 0.05f;

// The film curve is straight up to here.
static const float SHOULDER = 0.35f;

// Lists the bits of the brightnesses that count, which sort as the numbers do.
static size_t list_lit(const lk_sight *sights, size_t count, bool with_sky, uint64_t *keys) {
    size_t lit = 0;
    for (size_t i = 0; i < count; i++) {
        float brightness = lk_brightness(sights[i].luminance);
        if (brightness > 1e-12f && (with_sky || !sights[i].only_sky)) {
            keys[lit++] = lk_float_bits(lk_min(brightness, LK_FAR));
        }
    }
    return lit;
}

static float stops_for_sorted(const uint64_t *keys, size_t count) {
    size_t first = (size_t)(DARKEST_IGNORED * (float)count);
    size_t last = count - 1 - (size_t)(BRIGHTEST_IGNORED * (float)count);
    float sum = 0;
    for (size_t i = first; i <= last; i++) {
        sum += log2f(lk_bits_float((uint32_t)keys[i]));
    }
    float stops = lk_min(log2f(MIDDLE_GREY) - sum / (float)(last - first + 1),
                         log2f(HIGHLIGHT / lk_bits_float((uint32_t)keys[last])));
    float glare = lk_bits_float((uint32_t)keys[count - 1 - (size_t)(GLARE_SHARE * (float)count)]);
    return lk_clamp(log2f(GLARE / glare), stops - 1, stops);
}

bool lk_choose_exposure(lk_context *context, const lk_sight *sights, size_t count, float *stops) {
    lk_arena scratch = {0};
    uint64_t *keys = LK_NEW(context, &scratch, uint64_t, count);
    uint32_t *unused = LK_NEW(context, &scratch, uint32_t, count);
    bool chosen = keys && unused;
    if (chosen) {
        // The subject is the surfaces. The sky counts only if none of them is lit.
        size_t lit = list_lit(sights, count, false, keys);
        lit = lit > 0 ? lit : list_lit(sights, count, true, keys);
        chosen = lk_sort_by_key(context, keys, unused, lit);
        *stops = lit > 0 ? stops_for_sorted(keys, lit) : 0;
    }
    lk_arena_free(&scratch);
    return chosen;
}

static float roll_off(float value) {
    float excess = lk_clamp(value - SHOULDER, 0, 1e6f) / (1 - SHOULDER);
    return lk_clamp(value, 0, SHOULDER) + (1 - SHOULDER) * excess / sqrtf(1 + excess * excess);
}

// Each channel rolls off alone, so bright colours pale towards white as they do on film.
lk_vec3 lk_film_curve(lk_vec3 exposed) {
    return lk_vec(roll_off(exposed.x), roll_off(exposed.y), roll_off(exposed.z));
}

void lk_fill_srgb_table(lk_srgb_table *table) {
    for (int i = 0; i <= LK_SRGB_STEPS; i++) {
        float linear = lk_square((float)i / LK_SRGB_STEPS);
        float code =
            linear <= 0.0031308f ? 12.92f * linear : 1.055f * powf(linear, 1 / 2.4f) - 0.055f;
        table->codes[i] = 255 * code;
    }
}

static uint8_t encode(const lk_srgb_table *table, float linear, float dither) {
    int step = (int)(sqrtf(lk_clamp(linear, 0, 1)) * LK_SRGB_STEPS + 0.5f);
    return (uint8_t)lk_min(table->codes[step] + dither, 255);
}

void lk_put_pixel(const lk_srgb_table *table, lk_scene_image picture, uint32_t x, uint32_t y,
                  lk_vec3 color) {
    float dither = (float)((x * 0xc13fa9a9u + y * 0x91e10da5u) >> 24) / 256;
    uint8_t *pixel = &picture.pixels[4 * ((size_t)y * picture.width + x)];
    pixel[0] = encode(table, color.x, dither);
    pixel[1] = encode(table, color.y, dither);
    pixel[2] = encode(table, color.z, dither);
    pixel[3] = 255;
}
