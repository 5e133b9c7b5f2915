// Where charts join and break, and how they are flattened.
#include "support/layout_trial.h"

static const float TURN = 2 * LK_PI;

static lk_vec3 slanted_floor(float u, float v) {
    return lk_vec(2.4f * u - 1.2f * v, 1.8f * u + 1.6f * v, 0);
}

static lk_vec3 column(float u, float v) {
    return lk_vec(0.5f * cosf(TURN * u), 0.5f * sinf(TURN * u), 4 * v);
}

static lk_vec3 lampshade(float u, float v) {
    return lk_vec((1.3f - v) * cosf(TURN * u), (1.3f - v) * sinf(TURN * u), 2 * v);
}

static lk_vec3 drape(float u, float v) {
    return lk_vec(4 * u, 0.3f * sinf(4 * TURN * u), 3 * v);
}

static lk_vec3 ball(float u, float v) {
    float radius = sinf(LK_PI * v);
    return lk_vec(radius * cosf(TURN * u), radius * sinf(TURN * u), -cosf(LK_PI * v));
}

static lk_vec3 ring(float u, float v) {
    float radius = 1.5f + 0.5f * cosf(TURN * v);
    return lk_vec(radius * cosf(TURN * u), radius * sinf(TURN * u), 0.5f * sinf(TURN * v));
}

static lk_vec3 hills(float u, float v) {
    return lk_vec(10 * u, 10 * v, 0.15f * sinf(23 * u) * cosf(19 * v + 5 * u));
}

static lk_vec3 ramp(float u, float v) {
    return lk_vec((3 + 2 * u) * cosf(3 * TURN * v), (3 + 2 * u) * sinf(3 * TURN * v), 6 * v);
}

static lk_vec3 flat_coil(float u, float v) {
    lk_vec3 point = ramp(u, v);
    return lk_vec(point.x, point.y, 0);
}

static lk_vec3 wire(float u, float v) {
    return lk_vec(0.01f * cosf(TURN * u), 0.01f * sinf(TURN * u), v);
}

static void lay_out_surface(layout_trial *t, surface_fn surface, uint32_t columns, uint32_t rows,
                            float texel_size) {
    clear_trial(t);
    begin_mesh(&t->shop);
    add_surface(&t->shop, surface, columns, rows, true);
    lay_out(t, texel_size, 1024);
}

static void a_flat_surface_is_one_exact_upright_chart(void **state) {
    layout_trial *t = *state;
    lay_out_surface(t, slanted_floor, 7, 5, 0.1f);
    assert_int_equal(t->audit.charts, 1);
    assert_int_equal(t->audit.covered_texels, 30 * 20);
    assert_near(t->audit.least_density, 1, 2e-3);
    assert_near(t->audit.worst_skew, 1, 2e-3);
    lay_out(t, 0.13f, 1024);
    // Its 23.1 by 15.4 texels are fitted to whole ones.
    assert_int_equal(t->audit.covered_texels, 23 * 15);
    assert_near(t->audit.median_density, sqrt(22.98 * 14.98 / (3 * 2)) * 0.13, 1e-3);
}

static void a_chart_smaller_than_a_texel_covers_one(void **state) {
    layout_trial *t = *state;
    begin_mesh(&t->shop);
    add_cuboid(&t->shop, lk_vec(0.05f, 0.03f, 0.07f));
    lay_out(t, 0.1f, 1024);
    assert_int_equal(t->audit.charts, 6);
    assert_int_equal(t->audit.covered_texels, 6);
    assert_near(t->audit.most_density, 1, 1e-3);
}

static void charts_join_across_rounding_and_primitives(void **state) {
    layout_trial *t = *state;
    static const float GAPS[] = {0, 3e-6f, 0.01f};
    for (size_t i = 0; i < LK_COUNT_OF(GAPS); i++) {
        clear_trial(t);
        begin_mesh(&t->shop);
        add_parallelogram(&t->shop, lk_vec(0, 0, 0), lk_vec(1, 0, 0), lk_vec(0, 1, 0));
        add_parallelogram(&t->shop, lk_vec(1 + GAPS[i], 0, 0), lk_vec(1, 0, 0), lk_vec(0, 1, 0));
        lay_out(t, 0.1f, 1024);
        assert_int_equal(t->audit.charts, GAPS[i] < 0.01f ? 1 : 2);
    }
}

static void charts_join_across_a_t_junction(void **state) {
    layout_trial *t = *state;
    begin_mesh(&t->shop);
    add_parallelogram(&t->shop, lk_vec(0, 0, 0), lk_vec(1, 0, 0), lk_vec(0, 2, 0));
    add_parallelogram(&t->shop, lk_vec(1, 0, 0), lk_vec(1, 0, 0), lk_vec(0, 0.7f, 0));
    add_parallelogram(&t->shop, lk_vec(1, 0.7f, 0), lk_vec(1, 0, 0), lk_vec(0, 1.3f, 0));
    lay_out(t, 0.1f, 1024);
    assert_int_equal(t->audit.charts, 1);
    assert_int_equal(t->audit.covered_texels, 20 * 20);
}

static void charts_break_at_hard_edges(void **state) {
    layout_trial *t = *state;
    begin_mesh(&t->shop);
    add_surface(&t->shop, column, 12, 2, false);
    lay_out(t, 0.05f, 1024);
    assert_int_equal(t->audit.charts, 12);

    clear_trial(t);
    begin_mesh(&t->shop);
    lk_scene_primitive *floor = add_surface(&t->shop, slanted_floor, 2, 1, true);
    for (size_t vertex = 0; vertex < 6; vertex++) {
        floor->normals[3 * vertex] = 0.5f;
    }
    lay_out(t, 0.1f, 1024);
    assert_int_equal(t->audit.charts, 2);
}

static void only_narrow_facets_join_at_a_slight_edge(void **state) {
    layout_trial *t = *state;
    begin_mesh(&t->shop);
    add_parallelogram(&t->shop, lk_vec(0, 0, 0), lk_vec(0.1f, 0, 0), lk_vec(0, 2, 0));
    add_parallelogram(&t->shop, lk_vec(0.1f, 0, 0), lk_vec(0.1f, 0, 0.025f), lk_vec(0, 2, 0));
    lay_out(t, 0.05f, 1024);
    assert_int_equal(t->audit.charts, 2);
    lay_out(t, 0.2f, 1024);
    assert_int_equal(t->audit.charts, 1);
}

static void charts_break_at_flipped_and_branching_edges(void **state) {
    layout_trial *t = *state;
    begin_mesh(&t->shop);
    add_parallelogram(&t->shop, lk_vec(0, 0, 0), lk_vec(1, 0, 0), lk_vec(0, 1, 0));
    add_parallelogram(&t->shop, lk_vec(1, 0, 0), lk_vec(1, 0, 0), lk_vec(0, 1, 0));
    add_parallelogram(&t->shop, lk_vec(2, 0, 0), lk_vec(0, 1, 0), lk_vec(1, 0, 0));
    lay_out(t, 0.1f, 1024);
    assert_int_equal(t->audit.charts, 2);
    add_parallelogram(&t->shop, lk_vec(1, 0, 0), lk_vec(0, 1, 0), lk_vec(0, 0, 1));
    lay_out(t, 0.1f, 1024);
    assert_int_equal(t->audit.charts, 4);
}

static void a_sheet_with_a_back_is_two_charts(void **state) {
    layout_trial *t = *state;
    begin_mesh(&t->shop);
    add_surface(&t->shop, slanted_floor, 4, 4, false);
    lk_scene_primitive *back = add_surface(&t->shop, slanted_floor, 4, 4, false);
    for (uint32_t corner = 0; corner < back->vertex_count; corner += 3) {
        back->indices[corner] = corner + 1;
        back->indices[corner + 1] = corner;
    }
    lay_out(t, 0.1f, 1024);
    assert_int_equal(t->audit.charts, 2);
}

static void doubled_faces_get_their_own_texels(void **state) {
    layout_trial *t = *state;
    begin_mesh(&t->shop);
    add_surface(&t->shop, drape, 40, 3, true);
    add_surface(&t->shop, drape, 40, 3, true);
    lay_out(t, 0.02f, 1024);
    assert_near(t->audit.median_density, 1, 0.01);
}

static void developable_surfaces_unroll_whole(void **state) {
    layout_trial *t = *state;
    static const surface_fn SURFACES[] = {column, lampshade, drape};
    for (size_t i = 0; i < LK_COUNT_OF(SURFACES); i++) {
        for (uint32_t rows = 1; rows < 20; rows += 9) {
            lay_out_surface(t, SURFACES[i], 64, rows, 0.05f);
            assert_int_equal(t->audit.charts, 1);
            assert_near(t->audit.worst_skew, 1, 0.01);
        }
    }
}

static void curved_surfaces_make_few_even_charts(void **state) {
    layout_trial *t = *state;
    static const surface_fn SURFACES[] = {ball, ring, hills};
    static const size_t MOST_CHARTS[] = {12, 20, 1};
    for (size_t i = 0; i < LK_COUNT_OF(SURFACES); i++) {
        for (uint32_t rows = 8; rows <= 72; rows *= 3) {
            lay_out_surface(t, SURFACES[i], 2 * rows, rows, 0.05f);
            assert_in_range(t->audit.charts, 1, MOST_CHARTS[i]);
            assert_near(t->audit.median_density, 1, 0.03);
            assert_true(t->audit.evenly_dense > 0.9);
        }
    }
}

static void the_turns_of_a_ramp_share_no_texel(void **state) {
    layout_trial *t = *state;
    for (uint32_t rows = 48; rows < 400; rows = 2 * rows + 1) {
        lay_out_surface(t, ramp, rows / 24, rows, 0.13f);
        assert_in_range(t->audit.charts, 3, 6);
        assert_true(t->audit.widest_spread < 2);
        lay_out_surface(t, flat_coil, rows / 24, rows, 0.13f);
    }
}

static void no_texel_goes_around_a_wire(void **state) {
    layout_trial *t = *state;
    lay_out_surface(t, wire, 16, 4, 0.1f);
    assert_in_range(t->audit.charts, 3, 6);
    assert_true(t->audit.widest_angle < 91);
}

static void triangles_without_area_cost_nothing(void **state) {
    layout_trial *t = *state;
    lay_out_surface(t, slanted_floor, 2, 2, 0.1f);
    uint32_t pixels = t->layout.pixel_count;
    lk_scene_primitive *empty = add_loose_triangles(&t->shop, 3);
    set_triangle(empty, 1, lk_vec(0, 0, 5), lk_vec(1, 1, 6), lk_vec(3, 3, 8));
    set_triangle(empty, 2, lk_vec(0, 0, 0), lk_vec(9, 0, 0), lk_vec(9, 0, 0));
    add_scaled_instance(&t->shop, 0, 0, 0);
    begin_mesh(&t->shop);
    add_loose_triangles(&t->shop, 2);
    add_scaled_instance(&t->shop, 1, 1, 1);
    add_scaled_instance(&t->shop, 1, 1, 1);
    begin_mesh(&t->shop);
    add_scaled_instance(&t->shop, 1, 1, 1);
    lay_out(t, 0.1f, 1024);
    assert_int_equal(t->layout.placement_count, 4);
    assert_int_equal(t->layout.pixel_count, pixels);
    assert_int_equal(t->audit.covered_texels, 30 * 20);
}

static void the_unit_of_length_does_not_matter(void **state) {
    layout_trial *t = *state;
    for (int exponent = -4; exponent <= 4; exponent += 2) {
        float scale = powf(10, (float)exponent);
        clear_trial(t);
        begin_mesh(&t->shop);
        lk_scene_primitive *primitive = add_surface(&t->shop, column, 24, 3, true);
        for (uint32_t i = 0; i < 3 * primitive->vertex_count; i++) {
            primitive->positions[i] *= scale;
        }
        lay_out(t, 0.07f * scale, 1024);
        assert_int_equal(t->audit.covered_texels, 45 * 57);
    }
}

// Vertices that were equal stay equal, since the noise depends on the position alone.
static void crumple(lk_scene_primitive *primitive, float amount) {
    for (size_t vertex = 0; vertex < primitive->vertex_count; vertex++) {
        float *p = &primitive->positions[3 * vertex];
        uint64_t seed = (uint64_t)(1e6 * fabs(50 + p[0] + 7.3 * p[1] + 13.1 * p[2]));
        next_random(&seed);
        for (int axis = 0; axis < 3; axis++) {
            p[axis] += amount * (float)(next_random(&seed) - 0.5);
        }
    }
}

static void crumpled_surfaces_neither_fold_nor_overlap(void **state) {
    layout_trial *t = *state;
    static const surface_fn SURFACES[] = {ball, ring, hills, ramp, drape, flat_coil};
    uint64_t seed = 5;
    for (size_t round = 0; round < 4 * LK_COUNT_OF(SURFACES); round++) {
        clear_trial(t);
        begin_mesh(&t->shop);
        uint32_t columns = 10 + (uint32_t)(40 * next_random(&seed));
        uint32_t rows = 10 + (uint32_t)(40 * next_random(&seed));
        surface_fn surface = SURFACES[round % LK_COUNT_OF(SURFACES)];
        crumple(add_surface(&t->shop, surface, columns, rows, true),
                (float)(0.3 * next_random(&seed)));
        lay_out(t, (float)(0.08 + 0.2 * next_random(&seed)), 1024);
        // Fitting to whole texels moves the many small charts by up to a quarter, either way.
        assert_near(t->audit.median_density, 1, 0.06);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAYOUT_TEST(a_flat_surface_is_one_exact_upright_chart),
        LAYOUT_TEST(a_chart_smaller_than_a_texel_covers_one),
        LAYOUT_TEST(charts_join_across_rounding_and_primitives),
        LAYOUT_TEST(charts_join_across_a_t_junction),
        LAYOUT_TEST(charts_break_at_hard_edges),
        LAYOUT_TEST(only_narrow_facets_join_at_a_slight_edge),
        LAYOUT_TEST(charts_break_at_flipped_and_branching_edges),
        LAYOUT_TEST(a_sheet_with_a_back_is_two_charts),
        LAYOUT_TEST(doubled_faces_get_their_own_texels),
        LAYOUT_TEST(developable_surfaces_unroll_whole),
        LAYOUT_TEST(curved_surfaces_make_few_even_charts),
        LAYOUT_TEST(the_turns_of_a_ramp_share_no_texel),
        LAYOUT_TEST(no_texel_goes_around_a_wire),
        LAYOUT_TEST(triangles_without_area_cost_nothing),
        LAYOUT_TEST(the_unit_of_length_does_not_matter),
        LAYOUT_TEST(crumpled_surfaces_neither_fold_nor_overlap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
