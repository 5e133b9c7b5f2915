// What rays see of a bake.
#ifndef LK_INSPECT_SHADE_H
#define LK_INSPECT_SHADE_H

#include "inspect/inspect.h"
#include "kernel/ray.h"

typedef struct lk_sight {
    lk_vec3 luminance; // cd/m²
    float distance;    // to the first surface, drawn or not; LK_FAR if there is none
    bool back;         // that surface shows its back
    bool only_sky;     // no surface was drawn
} lk_sight;

static inline lk_ray lk_endless_ray(lk_vec3 origin, lk_vec3 direction) {
    return lk_ray_along(origin, direction, LK_FAR);
}

// The bilinear lightmap at a point of a triangle: irradiance / π.
lk_vec3 lk_lightmap_at(const lk_baked_scene *bake, uint32_t triangle, float u, float v);

// Follows rays of unit direction through all that is culled or see-through. Overwrites `rays`.
bool lk_look_along(lk_context *context, const lk_baked_scene *bake, bool light_only, lk_ray *rays,
                   size_t count, lk_sight *sights);

#endif
