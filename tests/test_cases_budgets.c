// The light stays right however the work is rationed: in parts, by samples or by the clock.
#include "support/closed_forms.h"

#include <threads.h>

static const lk_vec3 ORIGIN = {0, 0, 0};
static const lk_vec3 UP = {0, 1, 0};

// Walls that glow with 1 cd/m² and reflect 60 % settle at 2.5 cd/m².
static void add_furnace(stage *s, float length, float share) {
    const box room = {{0, 0, 0}, {length, 1.9f, 2.3f}, .inward = true};
    add_box(s, room,
            add_material(
                s, (lk_material_desc){.base_color = {0.6f, 0.6f, 0.6f}, .emission = {1, 1, 1}}));
    for (int face = 0; face < 6; face++) {
        expect_even(s, face_of(room, face), 2.5f * LK_PI, share * 2.5f * LK_PI);
    }
    s->mean_within = share / 5;
}

static void light_bounces_between_parts(stage *s) {
    s->desc.samples = 64;
    s->desc.texel_size = 0.045f;
    s->desc.part_texels = 10000;
    add_furnace(s, 4.1f, 0.05f);
}

// The points are a texel apart, along the whole floor and so across every cut.
static void parts_meet_without_a_seam(stage *s) {
    const lk_vec3 lamp = {0.4f, 3, 0};
    const quad panel = flipped(level_quad(lk_vec(-1, 3.5f, 0), 2, 1));
    s->desc.samples = 32;
    s->desc.texel_size = 0.025f;
    s->desc.part_texels = 10000;
    add_quad(s, level_quad(ORIGIN, 8, 2), add_grey(s, 0));
    add_quad(s, panel, add_material(s, (lk_material_desc){.emission = {5, 5, 5}}));
    add_lamp(s, lamp, 10);
    for (int i = 0; i < 300; i++) {
        lk_vec3 point = lk_vec(0.025f * (float)(i - 150), 0, 0.3f);
        float lux = 10 * level_lux_from_lamp(lamp, point) + 5 * level_lux_from_quad(panel, point);
        expect(s, point, UP, lk_splat(lux), 0.02f * lux);
        s->expectations[i].step_within = i > 0 ? 0.01f * lux : 0;
    }
}

// The hut stands where the floor is cut.
static void no_light_leaks_where_parts_meet(stage *s) {
    const box hut = {{-1.2f, -0.1f, -0.6f}, {1.2f, 0.9f, 0.6f}, .inward = true};
    s->desc.samples = 8;
    s->desc.texel_size = 0.03f;
    s->desc.part_texels = 10000;
    add_quad(s, level_quad(ORIGIN, 4, 3), add_grey(s, 0.6f));
    add_box(s, hut, add_grey(s, 0.6f));
    add_sun(s, lk_normalize(lk_vec(0.3f, 1, 0.2f)), 1000, 0.5f);
    expect_even(s, level_quad(ORIGIN, 2.2f, 1), 0, 0.01f);
}

static void a_number_of_samples_is_taken(stage *s) {
    s->desc.samples = 300;
    add_furnace(s, 1.5f, 0.03f);
}

static void a_single_sample_leaves_no_texel_dark(stage *s) {
    s->desc.samples = 1;
    add_furnace(s, 1.5f, 0.25f);
}

static void a_reference_takes_its_number_of_samples(stage *s) {
    s->desc.samples = 512;
    s->desc.reference = true;
    s->desc.texel_size = 0.3f;
    add_furnace(s, 1.5f, 0.1f);
}

static void samples_end_a_bake_that_has_time_to_spare(stage *s) {
    s->desc.samples = 300;
    s->desc.time = 1e6f;
    add_furnace(s, 1.5f, 0.03f);
}

static bool dawdle_once(void *user, const char *stage_name, double done) {
    (void)stage_name;
    (void)done;
    stage *s = user;
    if (!s->warning) {
        thrd_sleep(&(struct timespec){.tv_nsec = 200000000}, NULL);
        s->warning = "could not be finished in 0.1 s";
    }
    return true;
}

static void too_little_time_gives_a_whole_bake_and_a_warning(stage *s) {
    s->desc.time = 0.1f;
    s->desc.progress = dawdle_once;
    s->desc.progress_user = s;
    add_furnace(s, 1.5f, 0.5f);
}

static void too_little_time_gives_a_whole_reference(stage *s) {
    const lk_vec3 lamp = {0, 2, 0};
    s->desc.time = 0.1f;
    s->desc.reference = true;
    s->desc.progress = dawdle_once;
    s->desc.progress_user = s;
    add_quad(s, level_quad(ORIGIN, 2, 2), add_grey(s, 0));
    add_lamp(s, lamp, 10);
    expect_level(s, ORIGIN, lk_splat(10 * level_lux_from_lamp(lamp, ORIGIN)), 0.02f);
}

// All the lamps' light is absorbed in the end, which gives the mean over the walls. The readings
// of single points mean nothing here.
static void add_room_of_lamps(stage *s) {
    enum {
        LAMPS = 300,
        SIDE = 9
    };
    const box room = {{0, 0, 0}, {2.5f, 2.5f, 2.5f}, .inward = true};
    const float lux = 4 * LK_PI * LAMPS / (6 * 2.5f * 2.5f * (1 - 0.7f));
    uint64_t seed = 2;
    add_box(s, room, add_grey(s, 0.7f));
    for (int i = 0; i < LAMPS; i++) {
        lk_vec3 place;
        place.x = 0.5f + 1.5f * (float)next_random(&seed);
        place.y = 0.5f + 1.5f * (float)next_random(&seed);
        place.z = 0.5f + 1.5f * (float)next_random(&seed);
        add_lamp(s, place, 1);
    }
    for (int i = 0; i < 6 * SIDE * SIDE; i++) {
        quad wall = face_of(room, i / (SIDE * SIDE));
        int row = i / SIDE % SIDE;
        lk_vec3 point =
            point_on(wall, ((float)(i % SIDE) + 0.5f) / SIDE, ((float)row + 0.5f) / SIDE);
        expect(s, point, normal_of(wall), lk_splat(lux), lux);
    }
    s->mean_within = 0.02f;
}

static void minor_lamps_bounce_their_light(stage *s) {
    s->desc.samples = 32;
    add_room_of_lamps(s);
}

static void minor_lamps_bounce_their_light_in_parts(stage *s) {
    s->desc.samples = 8;
    s->desc.texel_size = 0.043f;
    s->desc.part_texels = 10000;
    add_room_of_lamps(s);
}

static void minor_lamps_bounce_their_light_in_a_reference(stage *s) {
    s->desc.samples = 32;
    s->desc.reference = true;
    add_room_of_lamps(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(light_bounces_between_parts),
        CASE(parts_meet_without_a_seam),
        CASE(no_light_leaks_where_parts_meet),
        CASE(a_number_of_samples_is_taken),
        CASE(a_single_sample_leaves_no_texel_dark),
        CASE(a_reference_takes_its_number_of_samples),
        CASE(samples_end_a_bake_that_has_time_to_spare),
        CASE(too_little_time_gives_a_whole_bake_and_a_warning),
        CASE(too_little_time_gives_a_whole_reference),
        CASE(minor_lamps_bounce_their_light),
        CASE(minor_lamps_bounce_their_light_in_parts),
        CASE(minor_lamps_bounce_their_light_in_a_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
