// Each kind of light against its closed form.
#include "support/closed_forms.h"

static const lk_vec3 ORIGIN = {0, 0, 0};
static const lk_vec3 UP = {0, 1, 0};

enum {
    LINE_POINTS = 21,
};

// Points across a floor, from x = -reach to reach.
static lk_vec3 line_point(int i, float reach) {
    return lk_vec(reach * (2 * (float)i / (LINE_POINTS - 1) - 1), 0, 0.013f);
}

static void light_beyond_half_floats_is_stored(stage *s) {
    const lk_vec3 lamp = {0, 0.6f, 0};
    s->desc.texel_size = 0.03f;
    s->through_folder = true;
    add_quad(s, level_quad(ORIGIN, 3.4f, 0.7f), add_grey(s, 0.5f));
    add_lamp(s, lamp, 9e5f);
    add_sun(s, UP, 1.1e5f, 0.5f);
    for (int i = 0; i < LINE_POINTS; i++) {
        lk_vec3 point = line_point(i, 1.6f);
        expect_level(s, point, lk_splat(1.1e5f + 9e5f * level_lux_from_lamp(lamp, point)), 0.015f);
    }
}

// The formulas are those of KHR_lights_punctual.
static void a_spot_fades_with_angle_and_range(stage *s) {
    const lk_vec3 lamp = {0, 1.7f, 0};
    const lk_light_desc spot = {.type = LK_LIGHT_TYPE_SPOT,
                                .position = {lamp.x, lamp.y, lamp.z},
                                .direction = {0, -3, 0},
                                .color = {0.3f, 1, 0.6f},
                                .intensity = 80,
                                .range = 2.9f,
                                .inner_cone = 0.25f,
                                .outer_cone = 0.75f};
    s->desc.texel_size = 0.04f;
    add_quad(s, level_quad(ORIGIN, 4, 0.8f), add_grey(s, 0.5f));
    add_light(s, spot);
    for (int i = 0; i < LINE_POINTS; i++) {
        lk_vec3 point = line_point(i, 1.9f);
        float distance = lk_length(lk_sub(lamp, point));
        float cone = (lamp.y / distance - cosf(spot.outer_cone)) /
                     (cosf(spot.inner_cone) - cosf(spot.outer_cone));
        float lux = spot.intensity * level_lux_from_lamp(lamp, point) *
                    lk_square(lk_clamp(cone, 0, 1)) * (1 - powf(distance / spot.range, 4));
        expect(s, point, UP, lk_scale(lk_vec(0.3f, 1, 0.6f), lux), 0.25f);
    }
}

static void many_lamps_add_up(stage *s) {
    enum {
        LAMPS = 70
    };
    lk_vec3 places[LAMPS];
    lk_vec3 intensities[LAMPS];
    uint64_t seed = 11;
    add_quad(s, level_quad(ORIGIN, 6, 2), add_grey(s, 0.5f));
    for (int i = 0; i < LAMPS; i++) {
        lk_light_desc lamp = {.intensity = (float)pow(100, next_random(&seed))};
        float shares[3];
        for (int axis = 0; axis < 3; axis++) {
            shares[axis] = (float)next_random(&seed);
            lamp.color[axis] = (float)next_random(&seed);
        }
        places[i] = lk_vec(8 * shares[0] - 4, 1 + 2 * shares[1], 5 * shares[2] - 2.5f);
        lamp.position[0] = places[i].x;
        lamp.position[1] = places[i].y;
        lamp.position[2] = places[i].z;
        intensities[i] =
            lk_scale(lk_vec(lamp.color[0], lamp.color[1], lamp.color[2]), lamp.intensity);
        add_light(s, lamp);
    }
    for (int i = 0; i < LINE_POINTS; i++) {
        lk_vec3 point = line_point(i, 2.8f);
        lk_vec3 lux = lk_splat(0);
        for (int lamp = 0; lamp < LAMPS; lamp++) {
            lux = lk_add_scaled(lux, intensities[lamp], level_lux_from_lamp(places[lamp], point));
        }
        expect_level(s, point, lux, 0.025f);
    }
    s->mean_within = 0.01f;
}

static const float EAVES_HEIGHT = 2;

// A black floor, half under a roof whose edge is above x = 0.
static void add_eaves(stage *s) {
    s->desc.texel_size = 0.05f;
    add_quad(s, level_quad(ORIGIN, 1.6f, 0.6f), add_grey(s, 0));
    add_quad(s, flipped(level_quad(lk_vec(-0.6f, EAVES_HEIGHT, 0), 1.2f, 1.2f)), add_grey(s, 0));
}

static void a_lamp_with_a_radius_casts_a_soft_shadow(stage *s) {
    const lk_vec3 lamp = {0, 5, 0};
    const float radius = 0.6f;
    add_eaves(s);
    add_light(s, (lk_light_desc){.position = {0, lamp.y, 0}, .intensity = 250, .radius = radius});
    for (int i = 0; i < LINE_POINTS; i++) {
        lk_vec3 point = line_point(i, 0.7f);
        // How far the lamp's centre is from the plane through the point and the roof's edge.
        float clearance = (lamp.y - EAVES_HEIGHT) * point.x / hypotf(point.x, EAVES_HEIGHT);
        float lux = 250 * level_lux_from_lamp(lamp, point) * share_of_disc(clearance / radius);
        expect(s, point, UP, lk_splat(lux), 0.3f);
    }
}

static void a_wide_sun_casts_a_soft_shadow(stage *s) {
    const float degrees = 20;
    add_eaves(s);
    add_sun(s, UP, 10, degrees);
    for (int i = 0; i < LINE_POINTS; i++) {
        lk_vec3 point = line_point(i, 0.7f);
        float clearance = point.x / hypotf(point.x, EAVES_HEIGHT);
        float lux = 10 * share_of_disc(clearance / sinf(degrees / 2 * LK_PI / 180));
        expect(s, point, UP, lk_splat(lux), 0.3f);
    }
}

// A sky of 1 cd/m², with one pixel that adds `lux` head on. Returns that pixel's posed direction.
static lk_vec3 set_sunny_panorama(stage *s, lk_vec3 towards_sun, float lux) {
    enum {
        WIDTH = 512,
        HEIGHT = 256
    };
    const float pixel_angle = LK_PI / HEIGHT;
    lk_vec3 posed = posed_direction(s, towards_sun);
    int column = (int)((atan2f(posed.z, posed.x) + LK_PI) / pixel_angle) % WIDTH;
    int row = (int)(acosf(posed.y) / pixel_angle);
    float azimuth = ((float)column + 0.5f) * pixel_angle - LK_PI;
    float polar = ((float)row + 0.5f) * pixel_angle;
    lk_vec3 *pixels = test_malloc(sizeof *pixels * WIDTH * HEIGHT);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        pixels[i] = lk_splat(1);
    }
    pixels[row * WIDTH + column] = lk_splat(1 + lux / (lk_square(pixel_angle) * sinf(polar)));
    set_sky(s, (lk_sky_desc){.pixels = (const float *)pixels, .width = WIDTH, .height = HEIGHT});
    test_free(pixels);
    return lk_vec(sinf(polar) * cosf(azimuth), cosf(polar), sinf(polar) * sinf(azimuth));
}

static void a_sun_in_a_sky_image_casts_a_sharp_shadow(stage *s) {
    const lk_vec3 towards_sun = lk_normalize(lk_vec(0.5f, 1, -0.3f));
    const quad plate = level_quad(lk_scale(towards_sun, 1.2f), 1.1f, 1.1f);
    float sunlight = 40 * lk_dot(set_sunny_panorama(s, towards_sun, 40), posed_direction(s, UP));
    add_quad(s, level_quad(ORIGIN, 3, 2), add_grey(s, 0));
    add_quad(s, plate, add_grey(s, 0));
    const float places[] = {-1.3f, -0.8f, -0.3f, 0, 0.3f, 0.8f, 1.3f};
    for (int i = 0; i < 7; i++) {
        lk_vec3 point = lk_vec(places[i], 0, 0.1f);
        float lux = LK_PI - level_lux_from_quad(plate, point);
        expect_level(s, point, lk_splat(fabsf(point.x) > 0.55f ? lux + sunlight : lux), 0.025f);
    }
}

static void expect_emitter(stage *s, quad emitter, float luminance, float reach) {
    add_quad(s, level_quad(ORIGIN, 3.2f, 2), add_grey(s, 0));
    add_quad(s, emitter,
             add_material(s, (lk_material_desc){.emission = {luminance, luminance, luminance}}));
    for (int i = 0; i < LINE_POINTS; i++) {
        lk_vec3 point = line_point(i, reach);
        expect_level(s, point, lk_splat(luminance * level_lux_from_quad(emitter, point)), 0.025f);
    }
}

static void a_tiny_emitter_is_found(stage *s) {
    expect_emitter(s, flipped(level_quad(lk_vec(0.1f, 1.8f, 0), 0.03f, 0.05f)), 2e4f, 1.5f);
}

static void an_emitter_nearly_on_the_floor_does_not_sparkle(stage *s) {
    expect_emitter(s, flipped(level_quad(lk_vec(0, 0.008f, 0), 1.7f, 1.3f)), 3, 0.55f);
}

static void only_a_double_sided_emitter_shines_from_its_back(stage *s) {
    const quad both_ways = level_quad(lk_vec(-0.6f, 1.2f, 0), 0.7f, 0.7f);
    add_quad(s, level_quad(ORIGIN, 3, 1), add_grey(s, 0));
    add_quad(s, both_ways,
             add_material(s, (lk_material_desc){.emission = {0, 5, 0}, .double_sided = true}));
    add_quad(s, level_quad(lk_vec(0.6f, 1.2f, 0), 0.7f, 0.7f),
             add_material(s, (lk_material_desc){.emission = {5, 0, 0}}));
    for (int i = 0; i < LINE_POINTS; i++) {
        lk_vec3 point = line_point(i, 1.3f);
        expect_level(s, point, lk_vec(0, 5 * level_lux_from_quad(both_ways, point), 0), 0.025f);
    }
}

static void an_unlit_scene_gets_a_neutral_sky(stage *s) {
    const quad floor = level_quad(ORIGIN, 1.3f, 0.9f);
    add_quad(s, floor, add_grey(s, 0.5f));
    expect_even(s, floor, LK_PI, 0.01f * LK_PI);
    s->warning = "sky";
}

// Too many to visit them all, and most are out of range of any one point.
static void a_thousand_lamps_with_ranges_add_up(stage *s) {
    enum {
        LAMPS = 1000
    };
    const float range = 2.5f;
    static lk_vec3 places[LAMPS];
    uint64_t seed = 5;
    s->desc.quality = LK_QUALITY_DRAFT;
    s->mean_within = 0.015f;
    add_quad(s, level_quad(ORIGIN, 6, 1), add_grey(s, 0));
    for (int i = 0; i < LAMPS; i++) {
        places[i].x = 14 * (float)next_random(&seed) - 7;
        places[i].y = 1 + (float)next_random(&seed);
        places[i].z = 14 * (float)next_random(&seed) - 7;
        add_light(s, (lk_light_desc){.position = {places[i].x, places[i].y, places[i].z},
                                     .intensity = 1,
                                     .range = range});
    }
    for (int i = 0; i < LINE_POINTS; i++) {
        lk_vec3 point = line_point(i, 2.8f);
        float lux = 0;
        for (int lamp = 0; lamp < LAMPS; lamp++) {
            float window = 1 - powf(lk_length(lk_sub(places[lamp], point)) / range, 4);
            lux += fmaxf(window, 0) * level_lux_from_lamp(places[lamp], point);
        }
        expect_level(s, point, lk_splat(lux), 0.1f);
    }
}

// The one lamp that reaches the floor is far too dim to count as direct light there.
static void a_dim_lamp_shines_beside_many_hidden_ones(stage *s) {
    const lk_vec3 lamp = {0.2f, 1.5f, 0};
    const box cellar = {{3, 0.5f, -1}, {5, 2.5f, 1}, .inward = true};
    add_quad(s, level_quad(ORIGIN, 3, 1), add_grey(s, 0));
    add_box(s, cellar, add_grey(s, 0));
    add_lamp(s, lamp, 1);
    for (int i = 0; i < 300; i++) {
        add_lamp(s, lk_vec(3.2f + 0.005f * (float)i, 1.5f, 0.3f * (float)(i % 5 - 2)), 3);
    }
    for (int i = 0; i < LINE_POINTS; i++) {
        lk_vec3 point = line_point(i, 1.2f);
        expect_level(s, point, lk_splat(level_lux_from_lamp(lamp, point)), 0.05f);
    }
}

static void many_emitters_add_up(stage *s) {
    enum {
        TILES = 400
    };
    static quad tiles[TILES];
    uint64_t seed = 3;
    lk_material_id glow = add_material(s, (lk_material_desc){.emission = {50, 50, 50}});
    add_quad(s, level_quad(ORIGIN, 5, 1), add_grey(s, 0));
    for (int i = 0; i < TILES; i++) {
        int row = i / 20;
        lk_vec3 centre = lk_vec(0.3f * (float)(i % 20 - 10), 1.2f, 0.3f * (float)(row - 10));
        tiles[i] = flipped(level_quad(centre, 0.02f + 0.2f * (float)next_random(&seed), 0.05f));
        add_quad(s, tiles[i], glow);
    }
    for (int i = 0; i < LINE_POINTS; i++) {
        lk_vec3 point = line_point(i, 2.3f);
        float lux = 0;
        for (int tile = 0; tile < TILES; tile++) {
            lux += 50 * level_lux_from_quad(tiles[tile], point);
        }
        expect_level(s, point, lk_splat(lux), 0.025f);
    }
    s->mean_within = 0.005f;
}

// The ceiling catches half of the lamp's light within one texel, and sends it down as a small
// diffuse source of 2 × albedo × candela.
static void expect_hugging_lamps(stage *s, int count) {
    const lk_vec3 lamp = {0.037f, 2 - 0.002f, 0.021f};
    s->desc.texel_size = 0.2f;
    add_quad(s, flipped(level_quad(lk_vec(0, 2, 0), 3, 3)), add_grey(s, 0.8f));
    add_quad(s, level_quad(ORIGIN, 3, 3), add_grey(s, 0));
    for (int i = 0; i < count; i++) {
        add_lamp(s, lamp, 10 / (float)count);
    }
    for (int i = 0; i < LINE_POINTS; i++) {
        lk_vec3 point = line_point(i, 0.4f);
        float cosine = lk_normalize(lk_sub(lamp, point)).y;
        expect_level(s, point,
                     lk_splat(10 * level_lux_from_lamp(lamp, point) * (1 + 2 * 0.8f * cosine)),
                     0.05f);
    }
}

static void a_lamp_that_hugs_a_ceiling_bounces_its_light(stage *s) {
    expect_hugging_lamps(s, 1);
}

// None of them is major on its own.
static void many_lamps_that_hug_a_ceiling_bounce_their_light(stage *s) {
    expect_hugging_lamps(s, 200);
}

// Most of this lamp's light first bounces between texels that touch. The floor's mean is from a
// separate photon tracer, which counted 3 million photons in the same room.
static void a_lamp_in_a_corner_lights_the_whole_room(stage *s) {
    add_box(s, (box){ORIGIN, {4, 3, 4}, true}, add_grey(s, 0.6f));
    add_lamp(s, lk_vec(0.04f, 2.96f, 0.04f), 10);
    for (int row = 0; row < 13; row++) {
        for (int column = 0; column < 13; column++) {
            lk_vec3 point = lk_vec(0.2f + 0.3f * (float)column, 0, 0.2f + 0.3f * (float)row);
            expect_level(s, point, lk_splat(2.18f), 1);
        }
    }
    s->mean_within = 0.03f;
}

// The spot's whole beam lands in a part of a texel.
static void a_beam_thinner_than_a_texel_bounces_its_light(stage *s) {
    const float cone = 0.03f;
    const quad ceiling = flipped(level_quad(lk_vec(0, 2, 0), 1, 1));
    s->desc.texel_size = 0.25f;
    add_quad(s, ceiling, add_grey(s, 0));
    add_quad(s, level_quad(ORIGIN, 3, 3), add_grey(s, 0.5f));
    add_light(s, (lk_light_desc){.type = LK_LIGHT_TYPE_SPOT,
                                 .position = {0.03, 1.5, 0.02},
                                 .direction = {0, -1, 0},
                                 .intensity = 1e4f,
                                 .inner_cone = 0,
                                 .outer_cone = cone});
    // The cone's falloff is the square of a ramp in the cosine, whose mean is a third. The
    // specification keeps that ramp at least 0.001 long.
    float drop = 1 - cosf(cone);
    float lumens = 1e4f * 2 * LK_PI * drop * lk_square(drop / 0.001f) / 3;
    float lux = 0.5f * lumens / (LK_PI * 2 * 2);
    expect(s, point_on(ceiling, 0.5f, 0.5f), normal_of(ceiling), lk_splat(lux), 0.1f * lux);
}

// A sheet modelled as two one-sided copies: each side must see its own.
static void twin_faces_shine_from_both_sides(stage *s) {
    const quad sheet = {{0, 0.05f, -1}, {0, 1.5f, 0}, {0, 0, 2}};
    const quad twin = {sheet.corner, sheet.v, sheet.u};
    lk_material_id glow = add_material(s, (lk_material_desc){.emission = {2, 2, 2}});
    add_quad(s, sheet, glow);
    add_quad(s, twin, glow);
    add_quad(s, level_quad(ORIGIN, 3, 1), add_grey(s, 0));
    for (int i = 0; i < LINE_POINTS; i++) {
        lk_vec3 point = line_point(i, 1.2f);
        if (fabsf(point.x) > 0.4f) {
            expect_level(s, point, lk_splat(2 * level_lux_from_quad(sheet, point)), 0.03f);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(light_beyond_half_floats_is_stored),
        CASE(a_spot_fades_with_angle_and_range),
        CASE(many_lamps_add_up),
        CASE(a_thousand_lamps_with_ranges_add_up),
        CASE(a_dim_lamp_shines_beside_many_hidden_ones),
        CASE(many_emitters_add_up),
        CASE(a_lamp_that_hugs_a_ceiling_bounces_its_light),
        CASE(many_lamps_that_hug_a_ceiling_bounce_their_light),
        CASE(a_lamp_in_a_corner_lights_the_whole_room),
        CASE(a_beam_thinner_than_a_texel_bounces_its_light),
        CASE(twin_faces_shine_from_both_sides),
        CASE(a_lamp_with_a_radius_casts_a_soft_shadow),
        CASE(a_wide_sun_casts_a_soft_shadow),
        CASE(a_sun_in_a_sky_image_casts_a_sharp_shadow),
        CASE(a_tiny_emitter_is_found),
        CASE(an_emitter_nearly_on_the_floor_does_not_sparkle),
        CASE(only_a_double_sided_emitter_shines_from_its_back),
        CASE(an_unlit_scene_gets_a_neutral_sky),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
