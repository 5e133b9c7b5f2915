// Light that must not get in, and shadow that must not get out.
#include "support/closed_forms.h"

static const lk_vec3 ORIGIN = {0, 0, 0};
static const float DARK = 0.01f; // lux

// Daylight, and a plate above everything that shows it to be there.
static void add_daylight(stage *s, float sky, float sun) {
    const lk_vec3 towards_sun = lk_normalize(lk_vec(0.4f, 0.8f, 0.55f));
    const quad witness = level_quad(lk_vec(4, 5, 0), 0.5f, 0.5f);
    set_sky(s, (lk_sky_desc){.color = {sky, sky, sky}});
    if (sun > 0) {
        add_sun(s, towards_sun, sun, 0.5f);
    }
    add_quad(s, witness, add_grey(s, 0));
    expect_level(s, point_on(witness, 0.5f, 0.5f), lk_splat(LK_PI * sky + sun * towards_sun.y),
                 0.02f);
}

static void expect_dark(stage *s, box room) {
    for (int face = 0; face < 6; face++) {
        expect_even(s, face_of(room, face), 0, DARK);
    }
}

static void a_sealed_room_stays_dark(stage *s) {
    const box room = {{-0.31f, 0.07f, 0.2f}, {1.26f, 1.2f, 1.53f}, .inward = true};
    add_box(s, room, add_grey(s, 0.6f));
    add_daylight(s, 2000, 0);
    expect_dark(s, room);
}

// Six double-sided slabs that run through each other, so each wall goes on into the daylight.
static void a_room_of_crossing_slabs_stays_dark(stage *s) {
    const box room = {{0, 0, 0}, {1.27f, 1.04f, 1.13f}, .inward = true};
    lk_material_id plaster =
        add_material(s, (lk_material_desc){.base_color = {0.6f, 0.6f, 0.6f}, .double_sided = true});
    for (int face = 0; face < 6; face++) {
        quad wall = face_of(room, face);
        lk_vec3 outwards = lk_scale(normal_of(wall), -0.22f);
        lk_vec3 a = point_on(wall, -0.35f, -0.35f);
        lk_vec3 b = lk_add(point_on(wall, 1.35f, 1.35f), outwards);
        add_box(s, (box){.low = lk_lower(a, b), .high = lk_upper(a, b)}, plaster);
    }
    add_daylight(s, 15, 120);
    expect_dark(s, room);
}

// The hut is sunk into a floor that goes on outside, and its walls are far thinner than a texel.
static void a_thin_wall_keeps_daylight_off_the_floor(stage *s) {
    const box outside = {.low = {-0.84f, -0.12f, -0.73f}, .high = {0.79f, 1.1f, 0.77f}};
    const box inside = {lk_add(outside.low, lk_splat(0.015f)),
                        lk_sub(outside.high, lk_splat(0.015f)), .inward = true};
    lk_material_id grey = add_grey(s, 0.6f);
    add_quad(s, level_quad(ORIGIN, 3, 3), grey);
    add_box(s, outside, grey);
    add_box(s, inside, grey);
    add_daylight(s, 15, 120);
    // No lightmap can keep the two sides apart within the reach of a bilinear look-up.
    expect_even(s, level_quad(ORIGIN, 1, 0.9f), 0, DARK);
    box above_floor = inside;
    above_floor.low.y = 0.25f;
    for (int face = 0; face < 6; face++) {
        if (face != 4) {
            expect_even(s, face_of(above_floor, face), 0, DARK);
        }
    }
}

// The texels under the wall are buried, and their darkness must not creep out along its foot.
static void add_sunk_wall(stage *s, bool double_sided) {
    const box wall = {.low = {-0.137f, -0.15f, -1.6f}, .high = {0.124f, 1.9f, 1.6f}};
    lk_material_desc material = {.double_sided = double_sided};
    add_box(s, wall, add_material(s, material));
    material.base_color[0] = material.base_color[1] = material.base_color[2] = 0.6f;
    add_quad(s, level_quad(ORIGIN, 3.4f, 2), add_material(s, material));
    set_sky(s, (lk_sky_desc){.color = {1, 1, 1}});
    box above_floor = wall;
    above_floor.low.y = 0;
    const float distances[] = {0.005f, 0.03f, 0.09f, 0.2f, 0.5f, 1.3f};
    for (int side = 0; side <= 3; side += 3) {
        quad face = face_of(above_floor, side);
        for (int i = 0; i < 3 * 6; i++) {
            lk_vec3 foot = lk_vec(face.corner.x, 0, 0.57f * (float)(i % 3 - 1));
            lk_vec3 point = lk_add_scaled(foot, normal_of(face), distances[i / 3]);
            expect_level(s, point, lk_splat(LK_PI - level_lux_from_quad(face, point)), 0.05f);
        }
    }
}

static void a_sunk_wall_has_no_dark_foot(stage *s) {
    add_sunk_wall(s, false);
}

static void a_sunk_double_sided_wall_has_no_dark_foot(stage *s) {
    add_sunk_wall(s, true);
}

// Here each side has a floor of its own, and the seam between them is under the wall.
static void stitching_carries_no_light_under_a_wall(stage *s) {
    const box hut = {.low = {-1.2f, -0.1f, -0.6f}, .high = {0, 0.9f, 0.6f}, .inward = true};
    const quad inner_floor = level_quad(lk_vec(-0.6f, 0, 0), 1.2f, 1.2f);
    lk_material_id grey = add_grey(s, 0.6f);
    add_box(s, hut, grey);
    add_quad(s, inner_floor, grey);
    add_quad(s, level_quad(lk_vec(0.6f, 0, 0), 1.2f, 1.2f), grey);
    add_daylight(s, 15, 120);
    expect_even(s, inner_floor, 0, DARK);
}

// Each hut stands on two tiles, whose seam runs beside its wall: outside at first, then inside.
static void stitching_carries_no_light_past_a_wall_beside_the_seam(stage *s) {
    const float seams[] = {0.16f, 0.07f, 0.035f, -0.035f, -0.08f};
    lk_material_id grey = add_grey(s, 0.6f);
    for (int i = 0; i < 5; i++) {
        float z = 0.9f * (float)(i - 2);
        add_box(s, (box){{-0.6f, -0.1f, z - 0.3f}, {0, 0.5f, z + 0.3f}, true}, grey);
        add_quad(s, level_quad(lk_vec((seams[i] - 0.6f) / 2, 0, z), seams[i] + 0.6f, 0.6f), grey);
        add_quad(s, level_quad(lk_vec(seams[i] + 0.3f, 0, z), 0.6f, 0.6f), grey);
        expect_even(s, level_quad(lk_vec(-0.3f, 0, z), 0.59f, 0.59f), 0, DARK);
    }
    add_daylight(s, 15, 120);
}

static void a_decal_opens_no_hole_in_its_wall(stage *s) {
    const box room = {.low = {-0.7f, 0, -0.6f}, .high = {0.7f, 1.1f, 0.6f}, .inward = true};
    lk_material_desc stain = {
        .base_color = {0.5f, 0.5f, 0.5f}, .alpha_mode = LK_ALPHA_MODE_BLEND, .transparency = 0.5f};
    add_box(s, room, add_grey(s, 0.5f));
    add_quad(s, flipped(level_quad(lk_vec(0.1f, 1.1f, 0), 0.8f, 0.7f)), add_material(s, stain));
    add_daylight(s, 1000, 0);
    expect_even(s, level_quad(lk_vec(0, 0, 0), 1.4f, 1.2f), 0, DARK);
}

// The sky lights both sides alike, so only the sun tells them apart.
static void sunlight_does_not_creep_under_a_thin_fence(stage *s) {
    const box fence = {.low = {0.013f, -0.1f, -20}, .high = {0.023f, 1, 20}};
    add_box(s, fence, add_grey(s, 0));
    add_quad(s, level_quad(lk_vec(0, 0, 0), 1.6f, 1), add_grey(s, 0));
    set_sky(s, (lk_sky_desc){.color = {1, 1, 1}});
    add_sun(s, lk_normalize(lk_vec(1, 1, 0)), 100, 0);
    for (int i = 0; i < 8; i++) {
        // At its foot, a long wall hides half the sky.
        expect_level(s, lk_vec(0.008f, 0, 0.1f * (float)i - 0.37f), lk_splat(LK_PI / 2), 0.15f);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_sealed_room_stays_dark),
        CASE(a_room_of_crossing_slabs_stays_dark),
        CASE(a_thin_wall_keeps_daylight_off_the_floor),
        CASE(a_sunk_wall_has_no_dark_foot),
        CASE(a_sunk_double_sided_wall_has_no_dark_foot),
        CASE(stitching_carries_no_light_under_a_wall),
        CASE(stitching_carries_no_light_past_a_wall_beside_the_seam),
        CASE(a_decal_opens_no_hole_in_its_wall),
        CASE(sunlight_does_not_creep_under_a_thin_fence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
