#include "inspect/lens.h"

lk_lens lk_make_lens(lk_vec3 eye, lk_vec3 forward, lk_vec3 up, float vertical_fov, float aspect) {
    forward = lk_normalize(forward);
    lk_vec3 right = lk_cross(forward, lk_normalize(up));
    right = lk_length(right) > 1e-5f ? lk_normalize(right) : lk_frame_around(forward).tangent;
    float half_height = tanf(vertical_fov / 2);
    return (lk_lens){eye, forward, lk_scale(right, half_height * aspect),
                     lk_scale(lk_cross(right, forward), half_height)};
}

bool lk_glance(lk_context *context, const lk_baked_scene *bake, const lk_lens *lens,
               bool light_only, uint32_t columns, uint32_t rows, lk_sight *sights) {
    lk_arena scratch = {0};
    size_t count = (size_t)columns * rows;
    lk_ray *rays = LK_NEW(context, &scratch, lk_ray, count);
    for (uint32_t row = 0; rays && row < rows; row++) {
        for (uint32_t column = 0; column < columns; column++) {
            rays[row * columns + column] = lk_lens_ray(
                lens, ((float)column + 0.5f) / (float)columns, ((float)row + 0.5f) / (float)rows);
        }
    }
    bool seen = rays && lk_look_along(context, bake, light_only, rays, count, sights);
    lk_arena_free(&scratch);
    return seen;
}
