// Quick looks around a point, which tell the inside of things from the outside before any light
// has been solved.
#ifndef LK_KERNEL_OUTLOOK_H
#define LK_KERNEL_OUTLOOK_H

#include "kernel/shadows.h"

enum {
    LK_ENCLOSURE_RAYS = 32,
    LK_PATIENCE_NEAR_WALLS = 2,
    LK_OUTLOOK_RAYS = 16,
};

// The material flags of a hit on the back of a solid surface, with one bit set to be above 0.
LK_FUNCTION uint32_t lk_solid_back(const lk_data *data, lk_hit hit) {
    if (hit.triangle == LK_NONE || !lk_prefer_front(data, hit).back) {
        return 0;
    }
    uint32_t flags = lk_material_of(data, hit.triangle)->flags;
    return flags & (LK_MATERIAL_MASKED | LK_MATERIAL_SHEER) ? 0 : flags | 0x80000000u;
}

// Returns LK_TEXEL_ENCLOSED, perhaps with LK_TEXEL_ROOMY, or 0. Nobody is meant to see a one-sided
// back, so six rays in ten suffice there; double-sided backs need eight. Most points are plainly
// open or shut, so the test ends as soon as `patience` rays meet no back, or the lead is clear.
LK_FUNCTION uint32_t lk_enclosure(const lk_data *data, lk_vec3 origin, lk_vec3 face, uint32_t seed,
                                  uint32_t patience) {
    lk_frame frame = lk_frame_around(face);
    float lead = 0.0f; // of the backs over the number needed
    uint32_t backs = 0;
    uint32_t distant = 0;
    for (uint32_t ray = 0; ray < LK_ENCLOSURE_RAYS && lead > -3.5f && lead < 1.9f; ray++) {
        if (ray == patience && backs == 0) {
            return 0;
        }
        lk_vec3 direction = lk_cosine_direction(frame, lk_sobol(ray, seed));
        lk_hit hit = lk_trace(data, lk_ray_along(origin, direction, LK_FAR));
        uint32_t back = lk_solid_back(data, hit);
        bool double_sided = back & LK_MATERIAL_DOUBLE_SIDED;
        lead += !back ? -1.0f : double_sided ? 0.25f : 0.6f;
        backs += back != 0;
        distant += double_sided && hit.t > 4.0f * data->params.texel_size;
    }
    if (lead < 0.0f) {
        return 0;
    }
    return LK_TEXEL_ENCLOSED | (3 * distant > backs ? LK_TEXEL_ROOMY : 0);
}

// Counts of LK_OUTLOOK_RAYS rays.
typedef struct lk_outlook {
    uint32_t room;    // that travel a few texels
    uint32_t backs;   // that end on the back of something solid
    uint32_t escapes; // that meet nothing
    float sky;        // the light that those bring
} lk_outlook;

LK_FUNCTION lk_outlook lk_outlook_from(const lk_data *data, lk_vec3 origin, lk_vec3 face,
                                       uint32_t seed) {
    lk_frame frame = lk_frame_around(face);
    lk_outlook outlook = {0, 0, 0, 0.0f};
    for (uint32_t first = 0; first < LK_OUTLOOK_RAYS; first += LK_LANES) {
        lk_rays rays;
        LK_FOR_LANES (lane) {
            lk_vec3 direction = lk_cosine_direction(frame, lk_sobol(first + lane, seed));
            lk_set_lane(&rays, lane, lk_ray_along(origin, direction, LK_FAR));
        }
        lk_hit hits[LK_LANES];
        lk_trace_lanes(data, &rays, hits);
        for (uint32_t lane = 0; lane < LK_LANES; lane++) {
            outlook.room += hits[lane].t > 2.0f * data->params.texel_size;
            outlook.backs += lk_solid_back(data, hits[lane]) != 0;
            if (hits[lane].triangle == LK_NONE) {
                lk_vec3 sky = lk_sky_luminance(data, lk_get_lane(&rays, lane).direction);
                outlook.escapes++;
                outlook.sky += lk_brightness(sky) / LK_OUTLOOK_RAYS;
            }
        }
    }
    return outlook;
}

// For a point that a `wall` parts from another. Open sky behind that wall's back is the outside of
// a room that was modelled from within, and counts as more of its back.
LK_FUNCTION lk_outlook lk_outlook_at_wall(const lk_data *data, lk_outlook outlook, lk_hit wall) {
    outlook.backs += lk_solid_back(data, wall) ? outlook.escapes : 0;
    return outlook;
}

// Nobody looks at a cramped pocket, or at a place behind the scenery.
LK_FUNCTION bool lk_is_hidden(lk_outlook outlook) {
    return (float)outlook.room < 0.15f * LK_OUTLOOK_RAYS ||
           (float)outlook.backs > 0.2f * LK_OUTLOOK_RAYS;
}

// For choosing between two hidden places: a pocket shows more than the back of the scenery.
LK_FUNCTION float lk_prominence(lk_outlook outlook) {
    return (float)outlook.room - 3.0f * (float)outlook.backs;
}

// A rough measure of the light at a point, without bounces.
LK_FUNCTION float lk_first_light(const lk_data *data, const lk_point *point, lk_outlook outlook,
                                 uint32_t seed) {
    lk_shadows shadows;
    lk_start_shadows(&shadows);
    lk_queue_direct(data, &shadows, point, 0.5f, lk_sobol(0, seed));
    lk_flush_shadows(data, &shadows);
    return outlook.sky + lk_brightness(shadows.tally.sums[0]);
}

#endif
