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
    LK_PATIENCE_NEAR_WALLS = 2,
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
LK_FUNCTION bool lk_is_touched(const lk_data *data, const lk_point *point) {
    lk_vec2 place = lk_atlas_point_at(data, point->triangle, point->u, point->v);
    for (uint32_t corner = 0; corner < 4; corner++) {
        float across = floorf(place.x) + (corner & 1 ? 1.05f : -0.05f) - place.x;
        float down = floorf(place.y) + (corner & 2 ? 1.05f : -0.05f) - place.y;
        lk_vec3 move = lk_move_in_plane(data, point->triangle, across, down);
        if (lk_occluded(data, lk_ray_along(point->origin, move, 1.0f)) != LK_CLEAR) {
            return true;
        }
    }
    return false;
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

// Looks along the surface for the nearest way out through a back face, and moves the point there.
LK_FUNCTION bool lk_escape(const lk_data *data, lk_point *point, uint32_t seed) {
    lk_vec2 place = lk_atlas_point_at(data, point->triangle, point->u, point->v);
    float reach = LK_ESCAPE_REACH + sqrtf(lk_square(place.x - floorf(place.x) - 0.5f) +
                                          lk_square(place.y - floorf(place.y) - 0.5f));
    lk_vec3 steps[LK_ESCAPE_DIRECTIONS];
    float exits[LK_ESCAPE_DIRECTIONS]; // in steps; `reach` where there is none
    for (uint32_t i = 0; i < LK_ESCAPE_DIRECTIONS; i++) {
        lk_vec2 circle = lk_circle_point((float)i / LK_ESCAPE_DIRECTIONS);
        steps[i] = lk_move_in_plane(data, point->triangle, circle.x, circle.y);
        lk_hit hit = lk_trace(data, lk_ray_along(point->origin, steps[i], reach));
        exits[i] = lk_solid_back(data, hit) ? hit.t : reach;
    }
    for (uint32_t attempt = 0; attempt < LK_ESCAPE_DIRECTIONS; attempt++) {
        uint32_t way = 0;
        for (uint32_t i = 1; i < LK_ESCAPE_DIRECTIONS; i++) {
            way = exits[i] < exits[way] ? i : way;
        }
        if (exits[way] >= reach) {
            break;
        }
        // Go a little beyond the face, but not through the next one.
        lk_ray beyond = {point->origin, exits[way] + 2e-3f, steps[way], exits[way] + 0.1f};
        lk_hit next = lk_trace(data, beyond);
        float distance = 0.5f * (exits[way] + (next.triangle == LK_NONE ? beyond.end : next.t));
        lk_vec3 outside = lk_add_scaled(point->origin, steps[way], distance);
        if (!lk_enclosure(data, outside, point->face, seed + way, LK_PATIENCE_NEAR_WALLS)) {
            point->origin = outside;
            return true;
        }
        exits[way] = reach;
    }
    return false;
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
    uint32_t flags = lk_is_touched(data, &anchor) ? LK_TEXEL_TOUCHED : 0;

    uint32_t anchor_site = 0;
    uint32_t enclosure = 0;
    for (uint32_t i = 0; i < texel.site_count; i++) {
        lk_point point = lk_point_on(data, sites[i].triangle, sites[i].u, sites[i].v);
        uint32_t found =
            lk_enclosure(data, point.origin, point.face, seed, flags ? LK_PATIENCE_NEAR_WALLS : 1);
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
    lk_node node = {anchor.origin, lk_pack_facing(lk_normalize(normal)), texel.area, index};
    data->texels[index] = texel;
    data->nodes[index] = node;
}

#endif
