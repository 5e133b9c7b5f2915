// Looks for a point of each chart that could be seen or lit. A chart that has none is hidden: it
// lies inside solids, or against another face. Any doubt counts for showing.
// The triangles have been moved outwards a little, so that no two that face each other coincide.
#ifndef LK_KERNEL_HIDING_H
#define LK_KERNEL_HIDING_H

#include "kernel/point.h"

// In texels.
#define LK_CLOSED_CRACK 0.02f
#define LK_SWOLLEN_OVERLAP 0.005f // of two faces that coincided
#define LK_SEARCH_INSET 0.03f
#define LK_SEARCH_SPACING 3.0f
#define LK_CRAMPED 4.0f // a double-sided back that is further off may be the wall of a room

enum {
    LK_WALK_STEPS = 4,
    LK_MOST_WALKS = 12,
    LK_LAST_LOOKS = 32,
    LK_MOST_CROSSINGS = 32,
    LK_MOST_SEARCH_STEPS = 256, // along one side of a triangle
    LK_BEACONS_PER_POINT = 4,
    LK_BEACON_RAYS = 16,
};

#define LK_PARALLEL_COSINE 0.999f

LK_FUNCTION float lk_crack_at(const lk_data *data, const lk_point *point, float texels) {
    return texels * data->params.texel_size + 6.0f * point->offset;
}

// Passes a face that lies in the point's own plane, as a wall does under a decal.
LK_FUNCTION lk_hit lk_look_out(const lk_data *data, const lk_point *point, lk_ray ray) {
    lk_hit hit = lk_trace(data, ray);
    float height = hit.t * lk_dot(ray.direction, point->face);
    bool is_flush =
        hit.triangle != LK_NONE && height < lk_crack_at(data, point, LK_SWOLLEN_OVERLAP) &&
        lk_dot(lk_normalize(lk_area_vector(data, hit.triangle)), point->face) > LK_PARALLEL_COSINE;
    return is_flush ? lk_trace(data, lk_ray_beyond(ray, hit)) : hit;
}

// What one random walk from a point says: above 0 that the point is inside something, and -LK_FAR
// that it surely is not. The fronts of other buried parts are passed by bouncing.
LK_FUNCTION float lk_walk_verdict(const lk_data *data, lk_point point, uint32_t *random) {
    for (uint32_t step = 0; step < LK_WALK_STEPS; step++) {
        lk_vec3 way = lk_cosine_direction(lk_frame_around(point.face), lk_next_random2(random));
        lk_ray ray = lk_ray_along(point.origin, way, LK_FAR);
        lk_hit hit = lk_look_out(data, &point, ray);
        if (hit.triangle == LK_NONE) {
            return -LK_FAR;
        }
        uint32_t flags = lk_material_of(data, hit.triangle)->flags;
        bool double_sided = flags & LK_MATERIAL_DOUBLE_SIDED;
        if ((flags & LK_MATERIAL_EMISSIVE) && (double_sided || !hit.back)) {
            return -LK_FAR;
        }
        if (hit.back && (!double_sided || hit.t < LK_CRAMPED * data->params.texel_size)) {
            return step == 0 ? (double_sided ? 0.5f : 1.0f) : 0.25f;
        }
        point = lk_point_at_hit(data, ray, hit);
    }
    return -1.0f;
}

LK_FUNCTION bool lk_is_inside(const lk_data *data, const lk_point *point, uint32_t *random) {
    float verdict = 0.0f;
    for (uint32_t walk = 0; walk < LK_MOST_WALKS && fabsf(verdict) < 1.5f; walk++) {
        verdict += lk_walk_verdict(data, *point, random);
    }
    return verdict >= 1.5f;
}

// Under a wide one-sided roof most walks end on a back, but low rays find the sky or far fronts.
LK_FUNCTION bool lk_has_a_view(const lk_data *data, const lk_point *point) {
    lk_frame frame = lk_frame_around(point->face);
    for (uint32_t i = 0; i < LK_LAST_LOOKS; i++) {
        lk_vec2 random = lk_sobol(i, point->triangle);
        lk_vec2 around = lk_circle_point(random.x);
        lk_vec3 way = lk_normalize(
            lk_from_frame(frame, around.x, around.y, 0.002f + 0.5f * lk_square(random.y)));
        lk_hit hit = lk_look_out(data, point, lk_ray_along(point->origin, way, LK_FAR));
        if (hit.triangle == LK_NONE ||
            (!hit.back && hit.t > LK_CRAMPED * data->params.texel_size)) {
            return true;
        }
    }
    return false;
}

// Whether the point lies against a face that looks into the point's own solid, as a floor does
// under a crate. The underside of a mat looks into a solid too, but that is the floor's: the mat's
// top is told by being of the same object, or by the floor's top lying in the same place.
LK_FUNCTION bool lk_is_pressed(const lk_data *data, const lk_point *point, uint32_t *random) {
    float crack = lk_crack_at(data, point, LK_CLOSED_CRACK);
    lk_vec3 above = lk_add_scaled(point->origin, point->face, crack);
    lk_ray down = lk_ray_along(above, lk_scale(point->face, -1.0f),
                               crack + lk_crack_at(data, point, LK_SWOLLEN_OVERLAP));
    lk_hit hit = lk_trace(data, down);
    if (hit.triangle != LK_NONE && !hit.back) {
        hit = lk_trace(data, lk_ray_beyond(down, hit));
    }
    if (hit.triangle == LK_NONE || !hit.back ||
        (hit.t > crack &&
         data->suspects[hit.triangle].instance == data->suspects[point->triangle].instance)) {
        return false;
    }
    lk_point other = lk_point_on(data, hit.triangle, hit.u, hit.v);
    other.origin =
        lk_add_scaled(above, down.direction, lk_max(hit.t, crack) + 2.0f * point->offset);
    return lk_dot(other.face, point->face) < -LK_PARALLEL_COSINE &&
           lk_is_inside(data, &other, random);
}

LK_FUNCTION void lk_kernel_vet_beacon(const lk_data *data, uint32_t index) {
    uint32_t backs = 0;
    for (uint32_t i = 0; i < LK_BEACON_RAYS; i++) {
        lk_vec2 random = lk_sobol(i / 2, index);
        lk_vec3 way =
            lk_cosine_direction(lk_frame_around(lk_vec(0.0f, i & 1 ? 1.0f : -1.0f, 0.0f)), random);
        lk_hit hit = lk_trace(data, lk_ray_along(data->beacons[index].place, way, LK_FAR));
        backs += hit.triangle != LK_NONE && hit.back;
    }
    data->beacons[index].is_in = data->beacons[index].is_sun || 4 * backs >= LK_BEACON_RAYS;
}

// Where there are many beacons, each point tries a few.
LK_FUNCTION bool lk_sees_beacon(const lk_data *data, const lk_point *point, uint32_t *random) {
    uint32_t count = data->params.beacon_count;
    uint32_t first = (uint32_t)(lk_next_random(random) * (float)count);
    for (uint32_t i = 0; i < count && i < LK_BEACONS_PER_POINT; i++) {
        lk_beacon beacon = data->beacons[(first + i) % count];
        lk_ray ray = beacon.is_sun ? lk_ray_along(point->origin, beacon.place, LK_FAR)
                                   : lk_ray_between(point->origin, beacon.place);
        if (lk_dot(ray.direction, point->face) > 0.0f && lk_occluded(data, ray) == LK_CLEAR) {
            return true;
        }
    }
    return false;
}

LK_FUNCTION bool lk_point_shows(const lk_data *data, uint32_t triangle, lk_vec2 at,
                                uint32_t *random) {
    lk_point point = lk_point_on(data, triangle, at.x, at.y);
    bool hidden = lk_is_inside(data, &point, random) && !lk_sees_beacon(data, &point, random);
    return !hidden && !lk_is_pressed(data, &point, random);
}

LK_FUNCTION lk_vec2 lk_between(lk_vec2 from, lk_vec2 to, float share) {
    lk_vec2 point = {from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)};
    return point;
}

LK_FUNCTION uint32_t lk_search_steps(const lk_data *data, float length) {
    float steps = length / (LK_SEARCH_SPACING * data->params.texel_size);
    return 1 + (uint32_t)lk_min(steps, LK_MOST_SEARCH_STEPS);
}

// Tries each stretch between the surfaces that a line crosses, however short it is.
LK_FUNCTION bool lk_line_shows(const lk_data *data, uint32_t triangle, lk_vec2 from, lk_vec2 to,
                               uint32_t *random) {
    lk_ray line = lk_ray_between(lk_point_on(data, triangle, from.x, from.y).origin,
                                 lk_point_on(data, triangle, to.x, to.y).origin);
    float length = lk_length(line.direction);
    for (uint32_t crossing = 0; crossing < LK_MOST_CROSSINGS; crossing++) {
        lk_hit hit = lk_trace(data, line);
        float span = hit.t - line.start;
        bool is_crack = span * length < LK_CLOSED_CRACK * data->params.texel_size &&
                        (crossing > 0 || hit.triangle != LK_NONE);
        uint32_t steps = is_crack ? 0 : lk_search_steps(data, span * length);
        for (uint32_t step = 0; step < steps; step++) {
            float share = line.start + span * ((float)step + 0.5f) / (float)steps;
            if (lk_point_shows(data, triangle, lk_between(from, to, share), random)) {
                return true;
            }
        }
        if (hit.triangle == LK_NONE) {
            return false;
        }
        line = lk_ray_beyond(line, hit);
    }
    return true;
}

// The middle comes first, since it settles most triangles. Then come the edges, and lines across.
LK_FUNCTION bool lk_triangle_shows(const lk_data *data, uint32_t triangle) {
    uint32_t random = lk_hash(triangle);
    lk_vec2 middle = {1.0f / 3.0f, 1.0f / 3.0f};
    if (lk_point_shows(data, triangle, middle, &random)) {
        return true;
    }
    float twice_area = lk_length(lk_area_vector(data, triangle));
    lk_vec2 corners[3];
    for (uint32_t corner = 0; corner < 3; corner++) {
        lk_point point = {
            .triangle = triangle, .u = (float)(corner == 1), .v = (float)(corner == 2)};
        lk_pull_inside(data, &point, twice_area, LK_SEARCH_INSET * data->params.texel_size);
        corners[corner].x = point.u;
        corners[corner].y = point.v;
    }
    LK_GLOBAL const lk_vec3 *places = data->triangles[triangle].corners;
    uint32_t rows = lk_search_steps(data, twice_area / lk_length(lk_sub(places[1], places[0])));
    for (uint32_t line = 0; line < rows + 2; line++) {
        float height = line < 2 ? 0.0f : (float)(line - 2) / (float)rows;
        lk_vec2 from = lk_between(corners[line == 1], corners[2], height);
        lk_vec2 to = line < 2 ? corners[2] : lk_between(corners[1], corners[2], height);
        if (lk_line_shows(data, triangle, from, to, &random)) {
            return true;
        }
    }
    lk_point point = lk_point_on(data, triangle, middle.x, middle.y);
    return !lk_is_pressed(data, &point, &random) && lk_has_a_view(data, &point);
}

// Skipping a chart that is known to show saves time, and cannot change the result.
LK_FUNCTION void lk_kernel_search(const lk_data *data, uint32_t triangle) {
    uint32_t chart = data->suspects[triangle].chart;
    if (chart != LK_NONE && data->sightings[chart] == 0 && lk_triangle_shows(data, triangle)) {
        lk_atomic_add(&data->sightings[chart], 1u);
    }
}

#endif
