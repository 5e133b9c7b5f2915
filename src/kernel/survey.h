// Finds the texels that other geometry touches or encloses, and keeps each texel's sites on one
// side of it, in the open where possible.
#ifndef LK_KERNEL_SURVEY_H
#define LK_KERNEL_SURVEY_H

#include "kernel/outlook.h"

// A bilinear look-up reaches texel centres up to √2 texels away.
#define LK_ESCAPE_REACH 1.5f

enum {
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
    float longest = data->params.longest_step;
    return lk_scale(move, longest / lk_max(lk_length(move), longest));
}

// A wall that crosses a texel parts any point in it from one of its corners.
LK_FUNCTION bool lk_is_touched(const lk_data *data, const lk_point *point) {
    lk_vec2 place = lk_atlas_point_at(data, point->triangle, point->u, point->v);
    for (uint32_t corner = 0; corner < 4; corner++) {
        float across = floorf(place.x) + (corner & 1 ? 1.05f : -0.05f) - place.x;
        float down = floorf(place.y) + (corner & 2 ? 1.05f : -0.05f) - place.y;
        // Rising a little clears a gently hollow surface.
        lk_vec3 move = lk_add_scaled(lk_move_in_plane(data, point->triangle, across, down),
                                     point->face, 0.05f * data->params.texel_size);
        if (lk_occluded(data, lk_ray_along(point->origin, move, 1.0f)) != LK_CLEAR) {
            return true;
        }
    }
    return false;
}

// Probes in one plane can miss a wall that stands on a curved texel, so the site that is turned
// furthest from the first is tried as well.
LK_FUNCTION bool lk_is_cut_at_bend(const lk_data *data, lk_texel texel, const lk_point *first) {
    LK_GLOBAL const lk_site *sites = data->sites + texel.first_site;
    uint32_t furthest = 0;
    float least_cosine = 0.995f;
    for (uint32_t i = 1; i < texel.site_count; i++) {
        float cosine = lk_dot(first->face, lk_normalize(lk_area_vector(data, sites[i].triangle)));
        if (cosine < least_cosine) {
            least_cosine = cosine;
            furthest = i;
        }
    }
    if (furthest == 0) {
        return false;
    }
    lk_point other =
        lk_point_on(data, sites[furthest].triangle, sites[furthest].u, sites[furthest].v);
    return !lk_connected(data, first->origin, first->face, other.origin, other.face);
}

// Looks along the surface for the nearest way out through a back face, and moves the point there.
LK_FUNCTION bool lk_escape(const lk_data *data, lk_point *point, uint32_t seed) {
    lk_vec2 place = lk_atlas_point_at(data, point->triangle, point->u, point->v);
    float reach = LK_ESCAPE_REACH + sqrtf(lk_square(lk_fraction(place.x) - 0.5f) +
                                          lk_square(lk_fraction(place.y) - 0.5f));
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

// A point of a site's triangle, within the texel, that a wall parts from the anchor.
LK_FUNCTION bool lk_find_far_side(const lk_data *data, const lk_point *anchor, lk_site site,
                                  uint32_t pixel, lk_point *far) {
    for (uint32_t corner = 0; corner < 4; corner++) {
        lk_site goal =
            lk_site_towards(data, site, (float)(corner & 1) - 0.5f, (float)(corner >> 1) - 0.5f);
        float du = goal.u - site.u;
        float dv = goal.v - site.v;
        // Go towards the corner, and stop a little before the triangle ends.
        float speed = lk_max(lk_max(-du / lk_max(site.u, 1e-9f), -dv / lk_max(site.v, 1e-9f)),
                             (du + dv) / lk_max(1.0f - site.u - site.v, 1e-9f));
        float share = 0.95f / lk_max(speed, 1.0f);
        *far = lk_point_on(data, site.triangle, site.u + share * du, site.v + share * dv);
        if (!lk_connected(data, anchor->origin, anchor->face, far->origin, far->face) &&
            !lk_is_own_fold(data, lk_trace(data, lk_ray_between(anchor->origin, far->origin)),
                            pixel)) {
            return true;
        }
    }
    return false;
}

// A hidden side loses. If both can be seen a far darker one wins, or light would leak.
LK_FUNCTION bool lk_far_side_wins(const lk_data *data, const lk_point *anchor, const lk_point *far,
                                  uint32_t seed) {
    const lk_point *points[2] = {anchor, far};
    lk_outlook outlooks[2];
    for (uint32_t side = 0; side < 2; side++) {
        lk_vec3 origin = points[side]->origin;
        outlooks[side] =
            lk_outlook_at_wall(data, lk_outlook_from(data, origin, points[side]->face, seed),
                               lk_trace(data, lk_ray_between(origin, points[1 - side]->origin)));
    }
    if (lk_is_hidden(outlooks[0]) || lk_is_hidden(outlooks[1])) {
        return lk_prominence(outlooks[1]) > lk_prominence(outlooks[0]);
    }
    float lights[2];
    for (uint32_t side = 0; side < 2; side++) {
        lights[side] = lk_first_light(data, points[side], outlooks[side], seed);
    }
    return 8.0f * lights[1] < lights[0];
}

// A texel can hold the light of only one side of a wall that crosses it. Returns whether there
// are two in the open.
LK_FUNCTION bool lk_choose_side(const lk_data *data, lk_texel texel, uint32_t anchor_site,
                                lk_point *anchor, uint32_t seed) {
    LK_GLOBAL lk_site *sites = data->sites + texel.first_site;
    lk_point far;
    uint32_t site = anchor_site;
    while (site < texel.site_count &&
           !lk_find_far_side(data, anchor, sites[site], texel.pixel, &far)) {
        site++;
    }
    if (site == texel.site_count ||
        lk_enclosure(data, far.origin, far.face, seed, LK_PATIENCE_NEAR_WALLS)) {
        return false;
    }
    if (lk_far_side_wins(data, anchor, &far, seed)) {
        lk_site moved = {far.triangle, far.u, far.v, sites[site].area};
        sites[site] = sites[anchor_site];
        sites[anchor_site] = moved;
        *anchor = far;
    }
    return true;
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

// The area of a texel's sites on the surface, in texels of the usual size. Stretch, scale and
// density all make it differ from their area in the atlas.
LK_FUNCTION float lk_true_area(const lk_data *data, lk_texel texel) {
    float area = 0.0f;
    for (uint32_t i = texel.first_site; i < texel.first_site + texel.site_count; i++) {
        uint32_t triangle = data->sites[i].triangle;
        lk_texel_steps steps = lk_texel_steps_on(data, triangle);
        float share = fabsf(steps.across.x * steps.down.y - steps.across.y * steps.down.x);
        float whole = lk_length(lk_area_vector(data, triangle)) * share;
        // Rounding can stretch the mapping of a sliver without bound, or collapse it.
        area += data->sites[i].area * lk_min(whole, lk_square(data->params.longest_step));
    }
    return lk_max(area / lk_square(data->params.texel_size), 1e-4f * texel.area);
}

LK_FUNCTION void lk_kernel_survey(const lk_data *data, uint32_t index) {
    lk_texel texel = data->texels[index];
    LK_GLOBAL const lk_site *sites = data->sites + texel.first_site;
    uint32_t seed = lk_hash(texel.pixel);
    lk_point anchor = lk_point_on(data, sites[0].triangle, sites[0].u, sites[0].v);
    bool touched = lk_is_touched(data, &anchor) || lk_is_cut_at_bend(data, texel, &anchor);
    uint32_t flags = touched ? LK_TEXEL_TOUCHED : 0;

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
    } else if (!enclosure && flags &&
               (!data->params.chooses_sides ||
                lk_choose_side(data, texel, anchor_site, &anchor, seed))) {
        flags |= LK_TEXEL_PARTED;
    }
    texel.flags = (uint16_t)(flags | enclosure);
    lk_vec3 normal = lk_keep_sites(data, &texel, anchor_site, &anchor);
    lk_node node = {anchor.origin, lk_pack_facing(lk_normalize(normal)), lk_true_area(data, texel),
                    index};
    data->texels[index] = texel;
    data->nodes[index] = node;
}

#endif
