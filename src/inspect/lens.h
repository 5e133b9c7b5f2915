// A pinhole camera in the world's space.
#ifndef LK_INSPECT_LENS_H
#define LK_INSPECT_LENS_H

#include "inspect/shade.h"

typedef struct lk_lens {
    lk_vec3 eye, forward;
    lk_vec3 right, up; // from the middle of the picture to its edges, one unit in front of the eye
} lk_lens;

// `forward` is not zero. An `up` that is zero or parallel to it is replaced.
lk_lens lk_make_lens(lk_vec3 eye, lk_vec3 forward, lk_vec3 up, float vertical_fov, float aspect);

// `across` and `down` are from 0 to 1.
static inline lk_ray lk_lens_ray(const lk_lens *lens, float across, float down) {
    lk_vec3 direction = lk_add_scaled(lens->forward, lens->right, 2 * across - 1);
    direction = lk_add_scaled(direction, lens->up, 1 - 2 * down);
    return lk_endless_ray(lens->eye, lk_normalize(direction));
}

// Looks through the middle of each cell of a grid over the picture, row by row.
bool lk_glance(lk_context *context, const lk_baked_scene *bake, const lk_lens *lens,
               bool light_only, uint32_t columns, uint32_t rows, lk_sight *sights);

#endif
