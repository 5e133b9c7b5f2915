#include "support/check.h"
#include "support/painted_bake.h"

static const painted_quad FLOOR = {
    .corner = {0, 0, 0}, .first = {4, 0, 0}, .second = {0, 0, -4}, .light = {1, 2, 3}};

static lk_sample_result read_at(painted_bake *bake, lk_sample_point point) {
    lk_sample_result reading;
    assert_true(lk_read_meter(&bake->context, &bake->baked, &point, 1, &reading));
    return reading;
}

static void assert_light(lk_sample_result reading, double red) {
    assert_true(reading.found);
    assert_near(reading.lux[0], red * LK_PI, 1e-3);
}

static void reads_lux_between_texels_far_from_the_origin(void **state) {
    (void)state;
    painted_quad floor = FLOOR;
    floor.slope = lk_vec(4, 0, -1);
    painted_bake bake = {.offset = {1e7, 0, 0}};
    paint_bake(&bake, &floor, 1);
    lk_sample_result reading = read_at(&bake, (lk_sample_point){{1e7 + 1.3, 0, -1}, {0, 5, 0}});
    assert_light(reading, 2.3);
    assert_near(reading.lux[1], 2 * LK_PI, 1e-4);
    assert_near(reading.lux[2], (3 - 1.3 / 4) * LK_PI, 1e-4);
    free_painted_bake(&bake);
}

static void finds_nothing_out_of_reach_or_facing_away(void **state) {
    (void)state;
    painted_bake bake = {0};
    paint_bake(&bake, &FLOOR, 1);
    assert_light(read_at(&bake, (lk_sample_point){{1, 0.0019, -1}, {0, 1, 0}}), 1);
    assert_light(read_at(&bake, (lk_sample_point){{4.001, -0.001, -1}, {0, 1, 0}}), 1);
    const lk_sample_point misses[] = {
        {{1, 0.0021, -1}, {0, 1, 0}}, {{4.0018, 0.0018, -1}, {0, 1, 0}},
        {{1, 0, -1}, {0, -1, 0}},     {{1, 0, -1}, {0, 0, 0}},
        {{NAN, 0, -1}, {0, 1, 0}},    {{1e30, 0, -1}, {0, 1, 0}}};
    for (size_t i = 0; i < LK_COUNT_OF(misses); i++) {
        assert_false(read_at(&bake, misses[i]).found);
    }
    free_painted_bake(&bake);
}

static void tells_a_floor_from_its_wall_and_its_underside(void **state) {
    (void)state;
    const painted_quad quads[] = {
        FLOOR,
        {.first = {0, 0, -4}, .second = {0, 3, 0}, .light = {5, 5, 5}},
        {.first = FLOOR.second, .second = FLOOR.first, .light = {7, 7, 7}}};
    painted_bake bake = {0};
    paint_bake(&bake, quads, LK_COUNT_OF(quads));
    assert_light(read_at(&bake, (lk_sample_point){{0.002, 0, -1}, {0.1, 1, 0}}), 1);
    assert_light(read_at(&bake, (lk_sample_point){{0, 0.002, -1}, {1, 0.1, 0}}), 5);
    assert_light(read_at(&bake, (lk_sample_point){{0, 0, -1}, {0.3, 1, 0}}), 1);
    assert_light(read_at(&bake, (lk_sample_point){{0, 0, -1}, {1, 0.3, 0}}), 5);
    assert_light(read_at(&bake, (lk_sample_point){{2, 0, -1}, {0, -1, 0}}), 7);
    free_painted_bake(&bake);
}

static void reads_in_the_hole_of_a_cut_out(void **state) {
    (void)state;
    painted_quad hole = FLOOR;
    hole.alpha_mode = LK_SCENE_MASK;
    hole.transparency = 1;
    painted_bake bake = {0};
    paint_bake(&bake, &hole, 1);
    assert_light(read_at(&bake, (lk_sample_point){{1, 0, -2}, {0, 1, 0}}), 1);
    free_painted_bake(&bake);
}

static lk_vec3 random_vector(uint64_t *seed, float size) {
    float x = (float)next_random(seed), y = (float)next_random(seed), z = (float)next_random(seed);
    return lk_scale(lk_sub(lk_vec(x, y, z), lk_splat(0.5f)), size);
}

static void finds_each_of_many_points_on_its_own_quad(void **state) {
    (void)state;
    enum {
        QUADS = 300,
        POINTS = 5000
    };
    static painted_quad quads[QUADS];
    static lk_sample_point points[POINTS];
    static lk_sample_result readings[POINTS];
    static float expected[POINTS];
    uint64_t seed = 7;
    for (int i = 0; i < QUADS; i++) {
        quads[i] = (painted_quad){.light = lk_splat((float)i + 1), .slope = {0.5f, 0, 0}};
        quads[i].corner = random_vector(&seed, 40);
        quads[i].first = random_vector(&seed, i % 10 == 0 ? 40 : 3);
        quads[i].second = random_vector(&seed, 1);
    }
    for (int i = 0; i < POINTS; i++) {
        const painted_quad *quad = &quads[i % QUADS];
        float along = (float)next_random(&seed);
        lk_vec3 p = lk_add_scaled(lk_add_scaled(quad->corner, quad->first, along), quad->second,
                                  (float)next_random(&seed));
        lk_vec3 n = lk_cross(quad->first, quad->second);
        points[i] = (lk_sample_point){{p.x, p.y, p.z}, {n.x, n.y, n.z}};
        expected[i] = quad->light.x + 0.5f * along;
    }
    painted_bake bake = {0};
    paint_bake(&bake, quads, QUADS);
    assert_true(lk_read_meter(&bake.context, &bake.baked, points, POINTS, readings));
    for (int i = 0; i < POINTS; i++) {
        assert_light(readings[i], expected[i]);
    }
    assert_true(lk_read_meter(&bake.context, &bake.baked, points, 0, readings));
    free_painted_bake(&bake);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_lux_between_texels_far_from_the_origin),
        cmocka_unit_test(finds_nothing_out_of_reach_or_facing_away),
        cmocka_unit_test(tells_a_floor_from_its_wall_and_its_underside),
        cmocka_unit_test(reads_in_the_hole_of_a_cut_out),
        cmocka_unit_test(finds_each_of_many_points_on_its_own_quad),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
