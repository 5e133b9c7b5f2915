// One sample of each kind of light, before shadows.
#ifndef LK_KERNEL_LIGHTS_H
#define LK_KERNEL_LIGHTS_H

#include "kernel/area_lamps.h"
#include "kernel/lamp_forms.h"
#include "kernel/panorama.h"
#include "kernel/sights.h"

typedef struct lk_light_sample {
    lk_vec3 light;     // irradiance / π if nothing is in the way
    lk_vec3 direction; // unit
    float distance;    // LK_FAR for suns and the sky
} lk_light_sample;

LK_FUNCTION lk_light_sample lk_no_light(void) {
    lk_light_sample sample = {{0.0f, 0.0f, 0.0f}, {0.0f, 1.0f, 0.0f}, 0.0f};
    return sample;
}

// A round source of even luminance, which gives `lux` to a surface that faces it.
LK_FUNCTION lk_light_sample lk_sample_disc(lk_vec3 normal, lk_vec3 toward, float sine, lk_vec3 lux,
                                           lk_vec2 random) {
    lk_light_sample sample = {lux, toward, LK_FAR};
    float cosine = lk_dot(normal, toward);
    if (sine > 0.0f) {
        float rim_cosine = sqrtf(1.0f - sine * sine);
        float drop = random.x * sine * sine / (1.0f + rim_cosine);
        float radius = sqrtf(drop * (2.0f - drop));
        lk_vec2 circle = lk_circle_point(random.y);
        sample.direction = lk_from_frame(lk_frame_around(toward), radius * circle.x,
                                         radius * circle.y, 1.0f - drop);
        // Wholly above the horizon, the centre's cosine is exact and has no noise.
        if (cosine < sine) {
            cosine = lk_dot(normal, sample.direction) * 2.0f / (1.0f + rim_cosine);
        }
    }
    sample.light = lk_scale(lux, lk_max(cosine, 0.0f) * (1.0f / LK_PI));
    return sample;
}

#define LK_LEAST_LAMP_HEIGHT 0.1f // in texels

// A lamp that nearly touches a surface puts half its light into a spike too small for samples to
// find. Within one texel, this factor gives the same flux in the shape of a lamp a little higher.
LK_FUNCTION float lk_widen_spike(const lk_data *data, lk_vec3 way, const lk_point *point) {
    lk_vec3 in_texels = lk_scale(way, 1.0f / data->params.texel_size);
    float height = lk_dot(in_texels, point->normal);
    if (height <= 0.0f || height >= LK_LEAST_LAMP_HEIGHT) {
        return 1.0f;
    }
    float squared = lk_dot(in_texels, in_texels);
    float raised = squared - height * height + lk_square(LK_LEAST_LAMP_HEIGHT);
    float same_flux = (1.0f - height) / (1.0f - LK_LEAST_LAMP_HEIGHT);
    return same_flux * LK_LEAST_LAMP_HEIGHT / height * (squared / raised) * sqrtf(squared / raised);
}

// `share` is what is left of its light by its window and the chance that it was picked.
LK_FUNCTION lk_light_sample lk_sample_area_lamp(LK_GLOBAL const lk_lamp *lamp,
                                                LK_GLOBAL const lk_lamp_form *form, float share,
                                                const lk_point *point, lk_vec2 random) {
    lk_panel panel = lk_panel_from(lamp, form, point);
    float irradiance = share > 0.0f && panel.centre.z > 0.0f ? lk_panel_irradiance(&panel) : 0.0f;
    if (!(irradiance > 0.0f)) {
        return lk_no_light();
    }
    lk_vec2 at = lk_point_on_panel(&panel, random);
    lk_frame frame = {form->x_axis, form->y_axis, lk_scale(lamp->axis, -1.0f)};
    lk_vec3 way = lk_from_frame(frame, at.x, at.y, panel.centre.z);
    // A panel set right into a ceiling is not behind it.
    float short_by = lk_clamp(point->offset / panel.centre.z, 1e-4f, 0.5f);
    lk_light_sample sample = {lk_scale(lamp->candela, share * irradiance * (1.0f / LK_PI)),
                              lk_normalize(way), lk_length(way) * (1.0f - short_by)};
    return sample;
}

// Range and cone follow KHR_lights_punctual, unless the lamp has a form.
LK_FUNCTION lk_light_sample lk_sample_lamp(const lk_data *data, uint32_t index, float weight,
                                           const lk_point *point, lk_vec2 random) {
    LK_GLOBAL const lk_lamp *lamp = &data->lamps[index];
    lk_vec3 way = lk_sub(lamp->position, point->origin);
    float distance = lk_max(lk_length(way), point->offset);
    lk_vec3 toward = lk_scale(way, 1.0f / distance);
    float window = lk_gltf_window(distance * lamp->inverse_range);
    if (lamp->form != LK_NONE) {
        LK_GLOBAL const lk_lamp_form *form = &data->lamp_forms[lamp->form];
        window = lk_window_of(form, distance * lamp->inverse_range);
        if (form->shape == LK_SHAPE_RECTANGLE || form->shape == LK_SHAPE_DISC) {
            return lk_sample_area_lamp(lamp, form, weight * window, point, random);
        }
        if (form->window >= LK_WINDOW_EXPONENT) {
            window *= lk_square(lk_max(distance, lamp->radius));
        }
        if (form->shape != LK_SHAPE_POINT && window > 0.0f) {
            window *= lk_profile_share(data, lamp, form, lk_scale(toward, -1.0f));
        }
    }
    float cone =
        lk_clamp(lamp->cone_offset - lk_dot(lamp->axis, toward) * lamp->cone_scale, 0.0f, 1.0f);
    float falloff = weight * window * cone * cone / lk_square(lk_max(distance, lamp->radius));
    float sine = lk_min(lamp->radius / distance, 0.999f);
    lk_light_sample sample =
        lk_sample_disc(point->normal, toward, sine, lk_scale(lamp->candela, falloff), random);
    if (distance < data->params.texel_size &&
        lamp->radius < LK_LEAST_LAMP_HEIGHT * data->params.texel_size) {
        sample.light = lk_scale(sample.light, lk_widen_spike(data, way, point));
    }
    float along = lk_dot(sample.direction, toward);
    float half_chord = sqrtf(lk_max(sine * sine - (1.0f - along * along), 0.0f));
    // A lamp set right on a wall is not behind it.
    sample.distance = distance * (along - half_chord) * (1.0f - 1e-4f);
    return sample;
}

// The kinds that a lamp's light on a point is shared between. Major and near light are direct.
enum {
    LK_LAMP_MAJOR = 1,
    LK_LAMP_NEAR = 2,
    LK_LAMP_MINOR = 4,
};

// One lamp that stands for some `kinds` of the light of all lamps.
LK_FUNCTION lk_light_sample lk_sample_picked_lamp(const lk_data *data, lk_pick pick, uint32_t kinds,
                                                  const lk_point *point, lk_vec2 random) {
    if (pick.light == LK_NONE) {
        return lk_no_light();
    }
    lk_vec3 way = lk_sub(data->lamps[pick.light].position, point->origin);
    float near = lk_near_share(data, lk_dot(way, way));
    float major = lk_major_share(data, pick.tree_chance);
    float share = (kinds & LK_LAMP_MAJOR ? major : 0.0f) +
                  (kinds & LK_LAMP_NEAR ? (1.0f - major) * near : 0.0f) +
                  (kinds & LK_LAMP_MINOR ? (1.0f - major) * (1.0f - near) : 0.0f);
    return share > 0.0f ? lk_sample_lamp(data, pick.light, share / pick.chance, point, random)
                        : lk_no_light();
}

LK_FUNCTION lk_light_sample lk_sample_sky(const lk_data *data, lk_range table,
                                          const lk_point *point, lk_vec2 random) {
    if (table.count == 0) {
        return lk_no_light();
    }
    uint32_t entry = lk_pick_entry(data->sky_cumulative + table.first, table.count, &random.x);
    lk_sky_spot spot = data->sky_spots[table.first + entry];
    uint32_t width = data->params.lighting.panorama_width;
    uint32_t row = spot.pixel / width;
    lk_vec3 toward = lk_panorama_direction(((float)(spot.pixel % width) + random.x) / (float)width,
                                           ((float)row + random.y) /
                                               (float)data->params.lighting.panorama_height);
    return lk_sample_disc(point->normal, toward, 0.0f, spot.lux, random);
}

// The sun of a sky image comes after the others.
LK_FUNCTION lk_light_sample lk_sample_sun(const lk_data *data, uint32_t index,
                                          const lk_point *point, lk_vec2 random) {
    if (index == data->params.lighting.sun_count) {
        return lk_sample_sky(data, data->params.lighting.sky_sun, point, random);
    }
    LK_GLOBAL const lk_sun *sun = &data->suns[index];
    return lk_sample_disc(point->normal, sun->toward, sun->sine, sun->lux, random);
}

// The sky without its spots.
LK_FUNCTION lk_vec3 lk_sky_luminance(const lk_data *data, lk_vec3 direction) {
    uint32_t side = data->params.lighting.sky_side;
    if (side == 1) {
        return data->sky[0];
    }
    lk_vec2 point = lk_to_octahedron(direction);
    float last = (float)(side - 1);
    uint32_t column = (uint32_t)lk_clamp((point.x + 1.0f) * 0.5f * (float)side, 0.0f, last);
    uint32_t row = (uint32_t)lk_clamp((point.y + 1.0f) * 0.5f * (float)side, 0.0f, last);
    return data->sky[row * side + column];
}

// Emitters are found both by aiming at them and by rays that happen to hit them. This is the
// second way's share, by the power heuristic, where `rays` such rays go out for each aimed one.
LK_FUNCTION float lk_unaimed_share(float rays, float cosine, float aimed_density) {
    float ratio = aimed_density / lk_max(rays * cosine * (1.0f / LK_PI), 1e-20f);
    return 1.0f / (1.0f + lk_square(lk_min(ratio, 1e15f)));
}

// The density of directions that aiming at a triangle gives.
LK_FUNCTION float lk_aimed_density(const lk_data *data, uint32_t triangle, float chance,
                                   lk_vec3 direction, float distance) {
    float seen_area = 0.5f * fabsf(lk_dot(lk_area_vector(data, triangle), direction));
    return chance * distance * distance / lk_max(seen_area, 1e-20f);
}

// Rays that hit an emitter know nothing of sights, so both ways share its light by the tree alone.
LK_FUNCTION lk_light_sample lk_sample_emitter(const lk_data *data, lk_pick pick,
                                              const lk_point *point, float rays, lk_vec2 random) {
    uint32_t triangle = pick.light;
    if (triangle == LK_NONE) {
        return lk_no_light();
    }
    lk_vec2 at = lk_triangle_point(random);
    lk_vec3 face = lk_normalize(lk_area_vector(data, triangle));
    lk_vec3 way = lk_sub(lk_position_at(data, triangle, at.x, at.y), point->origin);
    lk_light_sample sample = {{0.0f, 0.0f, 0.0f}, lk_normalize(way), lk_length(way)};
    float cosine = lk_dot(point->normal, sample.direction);
    float facing = -lk_dot(face, sample.direction);
    if (lk_material_of(data, triangle)->flags & LK_MATERIAL_DOUBLE_SIDED) {
        facing = fabsf(facing);
    }
    if (cosine <= 0.0f || facing <= 1e-6f) {
        return lk_no_light();
    }
    float density = lk_aimed_density(data, triangle, 1.0f, sample.direction, sample.distance);
    rays = triangle < data->params.traced_count ? rays : 0.0f;
    float weight = (1.0f - lk_unaimed_share(rays, cosine, density * pick.tree_chance)) * cosine /
                   (LK_PI * lk_max(density * pick.chance, 1e-20f));
    sample.light = lk_scale(lk_emission_at(data, triangle, at.x, at.y), weight);
    float offset = lk_safe_offset(data, face, lk_extent_of(data, triangle));
    sample.distance = lk_max(sample.distance - offset / facing, 0.5f * sample.distance);
    return sample;
}

#endif
