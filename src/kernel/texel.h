// Texels on their surfaces and in their atlases.
#ifndef LK_KERNEL_TEXEL_H
#define LK_KERNEL_TEXEL_H

#include "kernel/nodes.h"
#include "kernel/point.h"

// How a triangle's barycentric coordinates change with a step of one texel along each atlas axis.
typedef struct lk_texel_steps {
    lk_vec2 across, down;
} lk_texel_steps;

LK_FUNCTION lk_texel_steps lk_texel_steps_on(const lk_data *data, uint32_t triangle) {
    LK_GLOBAL const lk_vec2 *corners = data->surfaces[triangle].texels;
    lk_vec2 first = {corners[1].x - corners[0].x, corners[1].y - corners[0].y};
    lk_vec2 second = {corners[2].x - corners[0].x, corners[2].y - corners[0].y};
    float determinant = first.x * second.y - first.y * second.x;
    float inverse = fabsf(determinant) > 1e-12f ? 1.0f / determinant : 0.0f;
    lk_texel_steps steps = {{second.y * inverse, -first.y * inverse},
                            {-second.x * inverse, first.x * inverse}};
    return steps;
}

// The site that holds the given share of the texel's area.
LK_FUNCTION lk_site lk_pick_site(const lk_data *data, lk_texel texel, float share) {
    float left = share * texel.area;
    uint32_t site = texel.first_site;
    for (; site + 1 < texel.first_site + texel.site_count; site++) {
        left -= data->sites[site].area;
        if (left < 0.0f) {
            break;
        }
    }
    return data->sites[site];
}

// Moves a site within a square of its own area, by up to half a side each way.
LK_FUNCTION lk_site lk_jitter_site(const lk_data *data, lk_site site, float across, float down) {
    lk_texel_steps steps = lk_texel_steps_on(data, site.triangle);
    float side = sqrtf(site.area);
    site.u += side * (across * steps.across.x + down * steps.down.x);
    site.v += side * (across * steps.across.y + down * steps.down.y);
    return site;
}

LK_FUNCTION lk_point lk_point_in_texel(const lk_data *data, uint32_t index, lk_site site) {
    lk_point point = lk_point_on(data, site.triangle, site.u, site.v);
    if (data->texels[index].flags & LK_TEXEL_MOVED) {
        point.origin = data->nodes[index].position;
    }
    return point;
}

// The site's triangle at an offset from the centre of its texel. The result may lie outside it.
LK_FUNCTION lk_site lk_site_towards(const lk_data *data, lk_site site, float across, float down) {
    lk_vec2 place = lk_atlas_point_at(data, site.triangle, site.u, site.v);
    site.area = 1.0f;
    return lk_jitter_site(data, site, across + 0.5f - lk_fraction(place.x),
                          down + 0.5f - lk_fraction(place.y));
}

// One of `count` points that are spread over a texel, on its anchor's side of any wall. They come
// in opposite pairs, so that an even gradient gives no noise.
LK_FUNCTION lk_point lk_spread_point(const lk_data *data, uint32_t index, uint32_t sample,
                                     uint32_t count, uint32_t seed) {
    lk_texel texel = data->texels[index];
    if (count == 1 || (texel.flags & LK_TEXEL_MOVED)) {
        return lk_point_in_texel(data, index, data->sites[texel.first_site]);
    }
    lk_vec2 random = lk_sobol(sample / 2, seed);
    float across = (sample & 1 ? -0.5f : 0.5f) * random.x;
    float down = (sample & 1 ? -1.0f : 1.0f) * (random.y - 0.5f);
    // Counting in reverse bit order spreads each group of samples over the sites.
    float share = lk_unit_float(lk_reverse_bits(sample / 2)) + 1.0f / (float)count;
    lk_site site = lk_pick_site(data, texel, share);
    lk_site moved = lk_jitter_site(data, site, across, down);
    // A whole texel can be sampled exactly, on whichever of its triangles holds the point.
    for (uint32_t i = 0; i < texel.site_count && texel.site_count > 1 && texel.area > 0.95f; i++) {
        lk_site exact = lk_site_towards(data, data->sites[texel.first_site + i], across, down);
        if (lk_min(exact.u, exact.v) >= 0.0f && exact.u + exact.v <= 1.0f) {
            site = data->sites[texel.first_site + i];
            moved = exact;
            break;
        }
    }
    lk_point point = lk_point_on(data, moved.triangle, moved.u, moved.v);
    if (texel.flags == 0) {
        return point;
    }
    lk_point safe = lk_point_on(data, site.triangle, site.u, site.v);
    // The ray overshoots, since rays from a point right on a wall could leave on either side.
    lk_ray ray = lk_ray_between(safe.origin, point.origin);
    ray.end += 2.0f * point.offset / lk_max(lk_length(ray.direction), point.offset);
    return lk_occluded(data, ray) == LK_CLEAR ? point : safe;
}

// The pixel under a point of a triangle.
LK_FUNCTION uint32_t lk_pixel_at(const lk_data *data, uint32_t triangle, float u, float v) {
    lk_page page = data->pages[data->surfaces[triangle].atlas];
    lk_vec2 point = lk_atlas_point_at(data, triangle, u, v);
    uint32_t column = (uint32_t)lk_clamp(point.x, 0.0f, (float)(page.width - 1));
    uint32_t row = (uint32_t)lk_clamp(point.y, 0.0f, (float)(page.height - 1));
    return page.first_pixel + row * page.width + column;
}

// Whether a hit is on a fold of the surface that a pixel lies on, as in a curtain. Light goes round
// that as the texels do, so it is no wall.
LK_FUNCTION bool lk_is_own_fold(const lk_data *data, lk_hit hit, uint32_t pixel) {
    if (hit.triangle == LK_NONE || !lk_is_mapped(&data->surfaces[hit.triangle])) {
        return false;
    }
    lk_page page = data->pages[data->surfaces[hit.triangle].atlas];
    uint32_t place = pixel - page.first_pixel;
    uint32_t row = place / page.width;
    lk_vec2 point = lk_atlas_point_at(data, hit.triangle, hit.u, hit.v);
    return row < page.height &&
           fabsf((float)(place % page.width) + 0.5f - point.x) < data->params.chart_reach &&
           fabsf((float)row + 0.5f - point.y) < data->params.chart_reach;
}

// The eight texels `step` away from one, or LK_NONE; entries i and 7 - i are opposite. Up to a step
// of the world's gap, they are within the chart.
LK_FUNCTION void lk_texels_at_step(const lk_data *data, uint32_t index, uint32_t step,
                                   uint32_t *around) {
    uint32_t pixel = data->texels[index].pixel;
    LK_GLOBAL const lk_page *page = data->pages;
    while (pixel >= page->first_pixel + page->width * page->height) {
        page++;
    }
    uint32_t corner = pixel - page->first_pixel - step * (page->width + 1);
    for (uint32_t i = 0; i < 8; i++) {
        uint32_t place = i < 4 ? i : i + 1;
        // Unsigned numbers wrap, so one test covers both ends of the atlas.
        uint32_t other = corner + step * (place / 3 * page->width + place % 3);
        around[i] = other < page->width * page->height
                        ? data->pixel_texels[page->first_pixel + other]
                        : LK_NONE;
    }
}

LK_FUNCTION void lk_texels_around(const lk_data *data, uint32_t index, uint32_t *around) {
    lk_texels_at_step(data, index, 1, around);
}

LK_FUNCTION bool lk_anchors_connected(const lk_data *data, uint32_t a, uint32_t b) {
    lk_node from = data->nodes[a];
    lk_node to = data->nodes[b];
    return lk_connected(data, from.position, lk_unpack_facing(from.normal), to.position,
                        lk_unpack_facing(to.normal));
}

// Two neighbours in the atlas that are known to have no wall between them.
LK_FUNCTION bool lk_surely_joined(const lk_data *data, uint32_t a, uint32_t b) {
    uint32_t flags = data->texels[a].flags | data->texels[b].flags;
    return flags == 0 || data->nodes[a].parent == data->nodes[b].parent;
}

LK_FUNCTION lk_tally lk_empty_tally(void) {
    lk_tally tally;
    for (uint32_t group = 0; group < LK_GROUPS; group++) {
        tally.sums[group] = lk_splat(0.0f);
    }
    return tally;
}

LK_FUNCTION float lk_mean_square(lk_vec3 color) {
    return lk_dot(color, color) * (1.0f / 3.0f);
}

// The first `groups` sums hold equally many of the samples.
LK_FUNCTION lk_estimate lk_estimate_from(const lk_tally *tally, uint32_t groups, uint32_t samples) {
    lk_estimate estimate = {{0.0f, 0.0f, 0.0f}, 0.0f, (float)samples, 0.0f};
    for (uint32_t group = 0; group < groups; group++) {
        estimate.light = lk_add_scaled(estimate.light, tally->sums[group], 1.0f / (float)samples);
    }
    for (uint32_t group = 0; group < groups && groups > 1; group++) {
        lk_vec3 mean = lk_scale(tally->sums[group], (float)groups / (float)samples);
        estimate.variance +=
            lk_mean_square(lk_sub(mean, estimate.light)) / (float)(groups * (groups - 1));
    }
    return estimate;
}

LK_FUNCTION lk_estimate lk_merge_estimates(lk_estimate old, lk_estimate added) {
    float share = added.samples / (old.samples + added.samples);
    lk_estimate merged = {lk_mix(old.light, added.light, share),
                          lk_square(1.0f - share) * old.variance + share * share * added.variance,
                          old.samples + added.samples,
                          old.nearness + share * (added.nearness - old.nearness)};
    return merged;
}

#endif
