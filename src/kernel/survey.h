// Finds the texels that other geometry touches or encloses, and keeps each texel's sites on one
// side of it, in the open where possible.
#ifndef LK_KERNEL_SURVEY_H
#define LK_KERNEL_SURVEY_H

#include "kernel/texel.h"

// A bilinear look-up reaches texel centres up to √2 texels away.
#define LK_ESCAPE_REACH 1.5f

enum {
    LK_ENCLOSURE_RAYS = 32,
    LK_ESCAPE_DIRECTIONS = 8,
};

// A move across the atlas, in texels, as a move along the triangle's plane.
LK_FUNCTION lk_vec3 lk_move_in_plane(const lk_data *data, uint32_t triangle, float across,
                                     float down) {
    LK_GLOBAL const lk_vec3 *corners = data->triangles[triangle].corners;
    lk_texel_steps steps = lk_texel_steps_on(data, triangle);
    lk_vec3 move = lk_add_scaled(
        lk_scale(lk_sub(corners[1], corners[0]), across * steps.across.x + down * steps.down.x),
        lk_sub(corners[2], corners[0]), across * steps.across.y + down * steps.down.y);
    // Rounding can stretch the mapping of a sliver without bound.
    float longest = 4.0f * data->params.texel_size;
    return lk_scale(move, longest / lk_max(lk_length(move), longest));
}

// A wall that crosses a texel parts any point in it from one of its corners.
LK_FUNCTION bool lk_is_touched(const lk_data *data, const lk_point *point, bool *by_back) {
    lk_vec2 place = lk_atlas_point_at(data, point->triangle, point->u, point->v);
    bool touched = false;
    for (uint32_t corner = 0; corner < 4 && !*by_back; corner++) {
        float across = floorf(place.x) + (corner & 1 ? 1.05f : -0.05f) - place.x;
        float down = floorf(place.y) + (corner & 2 ? 1.05f : -0.05f) - place.y;
        lk_vec3 move = lk_move_in_plane(data, point->triangle, across, down);
        lk_hit hit = lk_trace(data, lk_ray_along(point->origin, move, 1.0f));
        touched = touched || hit.triangle != LK_NONE;
        *by_back = hit.triangle != LK_NONE && hit.back;
    }
    return touched;
}

// The material flags of a hit on the back of a solid surface, with one bit set to be above 0.
LK_FUNCTION uint32_t lk_solid_back(const lk_data *data, lk_hit hit) {
    if (hit.triangle == LK_NONE || !hit.back) {
        return 0;
    }
    uint32_t flags = lk_material_of(data, hit.triangle)->flags;
    return flags & (LK_MATERIAL_MASKED | LK_MATERIAL_SHEER) ? 0 : flags | 0x80000000u;
}

// Returns LK_TEXEL_ENCLOSED, perhaps with LK_TEXEL_ROOMY, or 0. Nobody is meant to see a one-sided
// back, so six rays in ten suffice there; double-sided backs need nine. Unless `suspect`, two rays
// that meet no back settle it.
LK_FUNCTION uint32_t lk_enclosure(const lk_data *data, lk_vec3 origin, lk_vec3 face, uint32_t seed,
                                  bool suspect) {
    lk_frame frame = lk_frame_around(face);
    float evidence = 0.0f;
    uint32_t distant = 0;
    for (uint32_t ray = 0; ray < LK_ENCLOSURE_RAYS; ray++) {
        float best_case = evidence + (float)(LK_ENCLOSURE_RAYS - ray) / 0.6f;
        bool hopeless = ray >= 8 && evidence < 0.5f * (float)ray;
        if (best_case < LK_ENCLOSURE_RAYS || hopeless ||
            (evidence == 0.0f && ray == (suspect ? 4 : 2))) {
            return 0;
        }
        lk_vec3 direction = lk_cosine_direction(frame, lk_sobol(ray, seed));
        lk_hit hit = lk_trace(data, lk_ray_along(origin, direction, LK_FAR));
        uint32_t back = lk_solid_back(data, hit);
        if (back) {
            bool double_sided = back & LK_MATERIAL_DOUBLE_SIDED;
            evidence += double_sided ? 1.0f / 0.9f : 1.0f / 0.6f;
            distant += double_sided && hit.t > 4.0f * data->params.texel_size;
        }
        // Six solid backs in a row leave no doubt worth 26 more rays.
        if (ray == 5 && evidence > 6.6f && (distant == 0 || distant >= 3)) {
            return LK_TEXEL_ENCLOSED | (distant ? LK_TEXEL_ROOMY : 0);
        }
    }
    if (evidence < LK_ENCLOSURE_RAYS) {
        return 0;
    }
    return LK_TEXEL_ENCLOSED | (distant > LK_ENCLOSURE_RAYS / 3 ? LK_TEXEL_ROOMY : 0);
}

// Looks along the surface for the nearest way out through a back face, and moves the point there.
LK_FUNCTION bool lk_escape(const lk_data *data, lk_point *point, uint32_t seed) {
    lk_vec2 place = lk_atlas_point_at(data, point->triangle, point->u, point->v);
    float off_centre = sqrtf(lk_square(place.x - floorf(place.x) - 0.5f) +
                             lk_square(place.y - floorf(place.y) - 0.5f));
    float nearest = LK_ESCAPE_REACH + off_centre;
    lk_vec3 start = point->origin;
    bool escaped = false;
    for (uint32_t i = 0; i < LK_ESCAPE_DIRECTIONS; i++) {
        lk_vec2 circle = lk_circle_point((float)i / LK_ESCAPE_DIRECTIONS);
        lk_vec3 step = lk_move_in_plane(data, point->triangle, circle.x, circle.y);
        lk_ray ray = lk_ray_along(start, step, nearest);
        lk_hit hit = lk_trace(data, ray);
        if (!lk_solid_back(data, hit)) {
            continue;
        }
        // Go a little beyond the face, but not through the next one.
        ray = lk_ray_beyond(ray, hit);
        ray.start += 2e-3f;
        ray.end = hit.t + 0.1f;
        lk_hit next = lk_trace(data, ray);
        float beyond = 0.5f * (hit.t + (next.triangle == LK_NONE ? ray.end : next.t));
        lk_vec3 outside = lk_add_scaled(start, step, beyond);
        if (!lk_enclosure(data, outside, point->face, seed + i, true)) {
            point->origin = outside;
            nearest = hit.t;
            escaped = true;
        }
    }
    return escaped;
}

// Puts the anchor's site first, drops sites that are parted from it, and returns the mean normal.
LK_FUNCTION lk_vec3 lk_keep_sites(const lk_data *data, lk_texel *texel, uint32_t anchor_site,
                                  const lk_point *anchor) {
    LK_GLOBAL lk_site *sites = data->sites + texel->first_site;
    sites[0] = sites[anchor_site];
    uint32_t kept = 1;
    float area = sites[0].area;
    lk_vec3 normal = lk_scale(anchor->normal, area);
    uint32_t end = texel->flags & LK_TEXEL_MOVED ? 0 : texel->site_count;
    for (uint32_t i = anchor_site + 1; i < end; i++) {
        lk_site site = sites[i];
        lk_point point = lk_point_on(data, site.triangle, site.u, site.v);
        if (!(texel->flags & LK_TEXEL_TOUCHED) ||
            lk_connected(data, anchor->origin, anchor->face, point.origin, point.face)) {
            sites[kept++] = site;
            area += site.area;
            normal = lk_add_scaled(normal, point.normal, site.area);
        }
    }
    texel->site_count = (uint16_t)kept;
    texel->area = area;
    return normal;
}

LK_FUNCTION void lk_kernel_survey(const lk_data *data, uint32_t index) {
    lk_texel texel = data->texels[index];
    LK_GLOBAL const lk_site *sites = data->sites + texel.first_site;
    uint32_t seed = lk_hash(texel.pixel);
    lk_point anchor = lk_point_on(data, sites[0].triangle, sites[0].u, sites[0].v);
    bool suspect = false;
    uint32_t flags = lk_is_touched(data, &anchor, &suspect) ? LK_TEXEL_TOUCHED : 0;

    uint32_t anchor_site = 0;
    uint32_t enclosure = 0;
    for (uint32_t i = 0; i < texel.site_count; i++) {
        lk_point point = lk_point_on(data, sites[i].triangle, sites[i].u, sites[i].v);
        uint32_t found = lk_enclosure(data, point.origin, point.face, seed, suspect || i > 0);
        enclosure = found ? enclosure | found : 0;
        if (!found) {
            anchor = point;
            anchor_site = i;
            flags |= i > 0 ? LK_TEXEL_TOUCHED : 0;
            break;
        }
    }
    if (enclosure && lk_escape(data, &anchor, seed)) {
        flags |= LK_TEXEL_TOUCHED | LK_TEXEL_MOVED;
        enclosure &= LK_TEXEL_ROOMY;
    }
    texel.flags = (uint16_t)(flags | enclosure);
    lk_vec3 normal = lk_keep_sites(data, &texel, anchor_site, &anchor);
    lk_node node = {anchor.origin, lk_pack_direction(normal), texel.area, index};
    data->texels[index] = texel;
    data->nodes[index] = node;
}

#endif
