#include "import/reduce.h"

#include "scene/srgb.h"

#include <string.h>
#include <xxhash.h>

// Keeps a colour in blocks that are wholly clear.
static const float LEAST_WEIGHT = 1e-4f;

typedef struct block_sum {
    float color[3], weight;
    float alpha;
} block_sum;

typedef struct reducer {
    const lk_scene_image *large;
    lk_scene_image *small;
    lk_scene_alpha alpha;
    float linear[256], weights[256];
} reducer;

// The first row or column of a block.
static size_t block_start(size_t block, size_t large_size, size_t small_size) {
    return block * large_size / small_size;
}

static uint8_t nearest_code(const float linear[256], float value) {
    uint32_t code = 0;
    for (uint32_t step = 128; step > 0; step /= 2) {
        code += value >= (linear[code + step - 1] + linear[code + step]) / 2 ? step : 0;
    }
    return (uint8_t)code;
}

static void reduce_block(const reducer *r, const uint8_t *corner, size_t width, size_t height,
                         uint8_t *result) {
    size_t pitch = 4 * (size_t)r->large->width;
    double sums[3] = {0}, weight = 0, alpha = 0;
    for (size_t y = 0; y < height; y++) {
        block_sum row = {0};
        for (const uint8_t *pixel = corner + y * pitch; pixel < corner + y * pitch + 4 * width;
             pixel += 4) {
            float share = r->weights[pixel[3]];
            for (int i = 0; i < 3; i++) {
                row.color[i] += share * r->linear[pixel[i]];
            }
            row.weight += share;
            row.alpha += (float)pixel[3];
        }
        for (int i = 0; i < 3; i++) {
            sums[i] += row.color[i];
        }
        weight += row.weight;
        alpha += row.alpha;
    }
    for (int i = 0; i < 3; i++) {
        result[i] = nearest_code(r->linear, (float)(sums[i] / weight));
    }
    result[3] = (uint8_t)lround(alpha / (double)(width * height));
    if (r->alpha == LK_SCENE_MASK) {
        uint64_t place = (uint64_t)(result - r->small->pixels);
        uint64_t random = XXH3_64bits(&place, sizeof place);
        size_t y = (random >> 32) * height >> 32, x = (random & UINT32_MAX) * width >> 32;
        result[3] = corner[y * pitch + 4 * x + 3];
    }
}

void lk_reduce_image(const lk_scene_image *large, lk_scene_alpha alpha, lk_scene_image *small) {
    if (small->width == large->width && small->height == large->height) {
        memcpy(small->pixels, large->pixels, 4 * (size_t)large->width * large->height);
        return;
    }
    reducer r = {.large = large, .small = small, .alpha = alpha};
    for (int code = 0; code < 256; code++) {
        r.linear[code] = lk_linear_from_srgb(code / 255.0);
        r.weights[code] = alpha == LK_SCENE_OPAQUE ? 1 : (float)code / 255 + LEAST_WEIGHT;
    }
    for (size_t y = 0; y < small->height; y++) {
        size_t top = block_start(y, large->height, small->height);
        size_t height = block_start(y + 1, large->height, small->height) - top;
        for (size_t x = 0; x < small->width; x++) {
            size_t left = block_start(x, large->width, small->width);
            size_t width = block_start(x + 1, large->width, small->width) - left;
            reduce_block(&r, large->pixels + 4 * (top * large->width + left), width, height,
                         small->pixels + 4 * (y * small->width + x));
        }
    }
}
