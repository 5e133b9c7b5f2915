// Instances, atlases, limits and the choice of a texel size.
#include "support/layout_trial.h"

#include <string.h>

static float between(uint64_t *seed, float low, float high) {
    return low + (high - low) * (float)next_random(seed);
}

static lk_vec3 random_vector(uint64_t *seed, float reach) {
    float x = between(seed, -reach, reach);
    float y = between(seed, -reach, reach);
    return lk_vec(x, y, between(seed, -reach, reach));
}

// Most are small, and a few are up to `size`.
static void add_shards(model_shop *shop, uint64_t *seed, uint32_t count, float size) {
    lk_scene_primitive *primitive = add_loose_triangles(shop, count);
    for (uint32_t i = 0; i < count; i++) {
        lk_vec3 a = random_vector(seed, 10);
        float reach = size * (0.02f + powf(between(seed, 0, 1), 4));
        lk_vec3 b = lk_add(a, random_vector(seed, reach));
        set_triangle(primitive, i, a, b, lk_add(a, random_vector(seed, reach)));
    }
}

static void add_floor(model_shop *shop, float width, float depth) {
    begin_mesh(shop);
    add_parallelogram(shop, lk_splat(0), lk_vec(0, 0, depth), lk_vec(width, 0, 0));
}

static lk_vec3 long_strip(float u, float v) {
    return lk_vec(500 * u, 0.1f * v, 0);
}

static lk_vec3 wide_field(float u, float v) {
    return lk_vec(20 * u, 15 * v, 0.2f * sinf(9 * u) * sinf(7 * v));
}

static lk_vec3 hoop(float u, float v) {
    return lk_vec((4 + u) * cosf(2 * LK_PI * v), (4 + u) * sinf(2 * LK_PI * v), 0);
}

static lk_vec3 wide_hoop(float u, float v) {
    return hoop(4 * u - 1, v);
}

static void build_jumble(model_shop *shop, uint64_t seed) {
    for (int meshes = 1 + (int)between(&seed, 0, 8); meshes > 0; meshes--) {
        begin_mesh(shop);
        add_shards(shop, &seed, (uint32_t)between(&seed, 1, 60), 1);
        add_cuboid(shop, lk_abs(random_vector(&seed, 1)));
        for (int copies = (int)between(&seed, 1, 5); copies > 0; copies--) {
            double scale = next_random(&seed) < 0.4 ? 1 : between(&seed, 0.7f, 2.5f);
            add_scaled_instance(shop, copies % 2 ? scale : -scale, scale, scale);
        }
    }
}

static void random_scenes_keep_their_gaps_and_density(void **state) {
    layout_trial *t = *state;
    for (uint64_t seed = 0; seed < 40; seed++) {
        clear_trial(t);
        build_jumble(&t->shop, seed * 7919);
        t->options.keep_hidden_faces = seed % 3 > 0;
        lay_out(t, 0.1f, seed % 2 ? 1024 : 90 + (uint32_t)seed);
        // Fitting a chart to whole texels may change each side by a quarter.
        assert_near(t->audit.median_density, 1, 0.06);
        // Members that are mostly gutter get the texels of one up to twice their size.
        assert_in_range(100 * t->audit.most_density, 100, 2 * 126);
        assert_int_equal(t->shop.context.warning_count, 0);
    }
}

static void meshes_used_once_need_no_transform(void **state) {
    layout_trial *t = *state;
    for (int i = 1; i <= 5; i++) {
        begin_mesh(&t->shop);
        add_cuboid(&t->shop, lk_vec(1, 1, 1));
        add_scaled_instance(&t->shop, i, 0.5, -2)->matrix[0][1] = 0.3;
    }
    lay_out(t, 0.01f, 4096);
    assert_int_equal(t->layout.atlas_count, 1);
    assert_near(t->audit.worst_skew, 1, 0.01);
    assert_near(t->audit.least_density, 1, 0.01);
    for (uint32_t i = 0; i < 5; i++) {
        const lk_layout_placement *placement = &t->layout.placements[i];
        assert_true(placement->uv_scale[0] == 1 && placement->uv_scale[1] == 1);
        assert_true(placement->uv_offset[0] == 0 && placement->uv_offset[1] == 0);
    }
}

static void instances_share_an_unwrap_within_a_doubling(void **state) {
    layout_trial *t = *state;
    add_floor(&t->shop, 1, 1);
    static const double SCALES[][3] = {{1, 1, 1}, {-1, 1, 1}, {1.1, 1.1, 1.1}, {1.9, 1, 1.3},
                                       {2, 2, 2}, {3, 3, 3},  {8, 1, 1}};
    static const uint32_t FIRST_ALIKE[] = {0, 0, 0, 0, 4, 4, 6};
    for (size_t i = 0; i < LK_COUNT_OF(SCALES); i++) {
        add_scaled_instance(&t->shop, SCALES[i][0], SCALES[i][1], SCALES[i][2]);
    }
    lay_out(t, 0.025f, 1024);
    assert_int_equal(t->layout.unwrap_count, 3);
    for (size_t i = 0; i < LK_COUNT_OF(SCALES); i++) {
        assert_int_equal(t->layout.placements[i].unwrap,
                         t->layout.placements[FIRST_ALIKE[i]].unwrap);
    }
    assert_near(t->audit.least_density, 1, 0.002);
    assert_near(t->audit.most_density, 1, 0.002);
}

static void tiny_charts_lie_as_close_as_the_gap_allows(void **state) {
    layout_trial *t = *state;
    uint64_t seed = 1;
    begin_mesh(&t->shop);
    add_shards(&t->shop, &seed, 20000, 0.02f);
    lay_out(t, 0.1f, 1024);
    assert_in_range(t->audit.covered_texels, 19990, 20000); // rounding flattens the thinnest
    assert_in_range(t->layout.pixel_count, 25 * t->audit.charts, 25.5 * (double)t->audit.charts);
}

// The frame fills over half its box, so it is not cut.
static void holes_are_filled(void **state) {
    layout_trial *t = *state;
    begin_mesh(&t->shop);
    add_surface(&t->shop, wide_hoop, 1, 64, false);
    lay_out(t, 0.1f, 1024);
    assert_int_equal(t->audit.charts, 1);
    uint32_t alone = t->layout.pixel_count;
    begin_mesh(&t->shop);
    add_cuboid(&t->shop, lk_vec(1, 1, 1));
    add_scaled_instance(&t->shop, 1, 1, 1);
    lay_out(t, 0.1f, 1024);
    assert_int_equal(t->layout.pixel_count, alone);
}

static void a_hollow_chart_is_cut_to_pack_better(void **state) {
    layout_trial *t = *state;
    begin_mesh(&t->shop);
    add_surface(&t->shop, hoop, 1, 64, false);
    lay_out(t, 0.02f, 1024);
    assert_in_range(t->audit.charts, 2, 8);
    assert_true(t->layout.pixel_count < 0.5 * 500 * 500);
}

static void a_long_strip_is_cut_to_fit(void **state) {
    layout_trial *t = *state;
    begin_mesh(&t->shop);
    add_surface(&t->shop, long_strip, 250, 1, false);
    lay_out(t, 0.05f, 1024);
    assert_in_range(t->audit.charts, 10, 14);
    assert_int_equal(t->layout.atlas_count, 1);
    assert_near(t->audit.least_density, 1, 0.01);
    assert_int_equal(t->shop.context.warning_count, 0);
}

static void only_a_mesh_too_large_for_an_atlas_is_split(void **state) {
    layout_trial *t = *state;
    for (uint32_t copies = 1; copies <= 2; copies++) {
        clear_trial(t);
        for (int i = 0; i < 12; i++) {
            begin_mesh(&t->shop);
            add_cuboid(&t->shop, lk_vec(2, 2, 3));
            add_scaled_instance(&t->shop, 1, 1, 1);
        }
        begin_mesh(&t->shop);
        add_surface(&t->shop, wide_field, 40, 30, true);
        for (uint32_t i = 0; i < copies; i++) {
            add_scaled_instance(&t->shop, 1 + 0.5 * i, 1 + 0.5 * i, 1 + 0.5 * i);
        }
        lay_out(t, 0.1f, 128);
        assert_int_equal(t->layout.placements[12].instance, 12);
        assert_int_equal(t->layout.placements[13].instance, 12);
        assert_near(t->audit.least_density, 1, 0.02);
    }
}

static void only_a_triangle_too_large_for_an_atlas_is_shrunk(void **state) {
    layout_trial *t = *state;
    add_floor(&t->shop, 25, 25);
    lay_out(t, 0.1f, 256);
    assert_int_equal(t->audit.charts, 1);
    assert_int_equal(t->shop.context.warning_count, 0);
    add_cuboid(&t->shop, lk_vec(0.01f, 0.01f, 0.01f));
    lay_out(t, 1e-4f, 256);
    assert_near(t->audit.most_density, 1, 0.01);
    assert_near(t->audit.least_density, 252 / 25e4, 1e-5);
    assert_int_equal(t->shop.context.warning_count, 1);
    assert_non_null(strstr(t->shop.context.warnings[0], "mesh 'model': 2 of its triangles"));
}

static void assert_refused(layout_trial *t, float texel_size, lk_status status, const char *cause) {
    lk_context *context = &t->shop.context;
    lk_atlas_options options = {.texel_size = texel_size, .max_atlas_size = 4096};
    assert_false(lk_make_layout(context, &t->shop.scene, &options, &t->layout));
    assert_int_equal(context->error.status, status);
    assert_non_null(strstr(context->error.message, cause));
    lk_arena_free(&t->layout.arena);
    atomic_store(&context->failed, false);
}

static void impossible_jobs_are_refused(void **state) {
    layout_trial *t = *state;
    assert_refused(t, 0.1f, LK_ERROR_INPUT, "no static triangle with an area");
    begin_mesh(&t->shop);
    add_loose_triangles(&t->shop, 4);
    add_scaled_instance(&t->shop, 1, 1, 1);
    assert_refused(t, 0.1f, LK_ERROR_INPUT, "no static triangle with an area");
    add_surface(&t->shop, wide_field, 40, 30, true);
    assert_refused(t, 0, LK_ERROR_ARGUMENT, "texel size");
    assert_refused(t, 1e-4f, LK_ERROR_INPUT, "try a texel size of");
    add_scaled_instance(&t->shop, 1e200, 1e200, 1e200);
    assert_refused(t, 0.1f, LK_ERROR_INPUT, "mesh 'model' reaches");
}

static void a_texel_size_that_no_triangle_would_keep_is_refused(void **state) {
    layout_trial *t = *state;
    add_floor(&t->shop, 2, 2);
    add_scaled_instance(&t->shop, 1, 1, 1);
    assert_refused(t, 1e-6f, LK_ERROR_INPUT, "4e+12 texels");
    assert_refused(t, 1e-6f, LK_ERROR_INPUT, "try a texel size of 0.004 m");
}

static bool count_down(void *user, const char *stage, double done) {
    (void)stage;
    assert_true(done >= 0 && done <= 1);
    return (*(int *)user)-- > 0;
}

// Kernels report by the clock, so no two runs need make as many calls.
static void every_report_of_progress_can_cancel(void **state) {
    layout_trial *t = *state;
    build_jumble(&t->shop, 3);
    lk_atlas_options options = {.texel_size = 0.1f, .max_atlas_size = 4096};
    int allowed = 0;
    for (bool made = false; !made; allowed++) {
        int calls_left = allowed;
        lk_context context = {.progress = count_down, .progress_user = &calls_left, .span.end = 1};
        lk_arena_free(&t->layout.arena);
        made = lk_make_layout(&context, &t->shop.scene, &options, &t->layout);
        assert_int_equal(made, calls_left >= 0);
        assert_int_equal(context.error.status, made ? LK_OK : LK_CANCELLED);
    }
    assert_true(allowed > 3);
}

static void threads_do_not_change_the_layout(void **state) {
    layout_trial *t = *state;
    uint64_t seed = 9;
    build_jumble(&t->shop, seed);
    begin_mesh(&t->shop);
    add_surface(&t->shop, wide_field, 120, 120, true);
    add_shards(&t->shop, &seed, 8000, 0.5f);
    add_scaled_instance(&t->shop, 1, 1, 1);
    t->shop.context.threads = 1;
    lay_out(t, 0.2f, 2048);
    lk_context context = {.threads = 5};
    lk_layout other;
    assert_true(lk_make_layout(&context, &t->shop.scene,
                               &(lk_atlas_options){.texel_size = 0.2f, .max_atlas_size = 2048},
                               &other));
    assert_int_equal(other.placement_count, t->layout.placement_count);
    assert_memory_equal(other.placements, t->layout.placements,
                        other.placement_count * sizeof *other.placements);
    for (uint32_t i = 0; i < other.unwrap_count; i++) {
        assert_memory_equal(other.unwraps[i].uvs, t->layout.unwraps[i].uvs,
                            6 * sizeof(float) * other.unwraps[i].triangle_count);
    }
    lk_arena_free(&other.arena);
}

static void the_chosen_texel_size_suits_props_and_towns(void **state) {
    layout_trial *t = *state;
    begin_mesh(&t->shop);
    add_cuboid(&t->shop, lk_vec(1, 1, 1));
    for (int doublings = -4; doublings <= 12; doublings++) {
        double side = ldexp(1, doublings);
        t->shop.scene.instance_count = 0;
        add_scaled_instance(&t->shop, side, side, side);
        double size = lk_choose_texel_size(&t->shop.scene, 4096, LK_DEFAULT_GUTTER);
        assert_in_range(6 * side * side / (size * size), doublings < 8 ? 0.16e6 : 1.3e6,
                        doublings < 2 ? 0.5e6 : 3e6);
        double digits = 10 * size / pow(10, floor(log10(size) + 1e-6));
        assert_near(remainder(digits, 5), 0, 1e-4);
    }
}

static void a_wide_ground_coarsens_the_texels_less_than_its_area_would(void **state) {
    layout_trial *t = *state;
    add_floor(&t->shop, 100, 100);
    add_scaled_instance(&t->shop, 1, 1, 1);
    float ground_alone = lk_choose_texel_size(&t->shop.scene, 4096, LK_DEFAULT_GUTTER);
    begin_mesh(&t->shop);
    add_cuboid(&t->shop, lk_vec(2, 2, 2));
    add_scaled_instance(&t->shop, 1, 1, 1);
    float size = lk_choose_texel_size(&t->shop.scene, 4096, LK_DEFAULT_GUTTER);
    assert_true(size < 0.6f * ground_alone);
    assert_true(100 * 100 / (size * size) < 9e6);
}

static void large_triangles_fit_an_atlas_at_the_chosen_texel_size(void **state) {
    layout_trial *t = *state;
    for (uint32_t atlas = 32; atlas <= 4096; atlas = 2 * atlas - 1) {
        clear_trial(t);
        add_floor(&t->shop, 2, 2);
        add_scaled_instance(&t->shop, 10, 1, 0.1);
        float size = lk_choose_texel_size(&t->shop.scene, atlas, LK_DEFAULT_GUTTER);
        lay_out(t, size, atlas);
        assert_int_equal(t->shop.context.warning_count, 0);
        assert_true(20 / size > 0.5f * (float)atlas);
    }
}

static void a_long_wire_does_not_coarsen_the_texels(void **state) {
    layout_trial *t = *state;
    add_floor(&t->shop, 2, 2);
    add_scaled_instance(&t->shop, 1, 1, 1);
    float alone = lk_choose_texel_size(&t->shop.scene, 4096, LK_DEFAULT_GUTTER);
    add_scaled_instance(&t->shop, 100, 1, 5e-5);
    assert_true(lk_choose_texel_size(&t->shop.scene, 4096, LK_DEFAULT_GUTTER) <= alone);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAYOUT_TEST(random_scenes_keep_their_gaps_and_density),
        LAYOUT_TEST(meshes_used_once_need_no_transform),
        LAYOUT_TEST(instances_share_an_unwrap_within_a_doubling),
        LAYOUT_TEST(tiny_charts_lie_as_close_as_the_gap_allows),
        LAYOUT_TEST(holes_are_filled),
        LAYOUT_TEST(a_hollow_chart_is_cut_to_pack_better),
        LAYOUT_TEST(a_long_strip_is_cut_to_fit),
        LAYOUT_TEST(only_a_mesh_too_large_for_an_atlas_is_split),
        LAYOUT_TEST(only_a_triangle_too_large_for_an_atlas_is_shrunk),
        LAYOUT_TEST(impossible_jobs_are_refused),
        LAYOUT_TEST(a_texel_size_that_no_triangle_would_keep_is_refused),
        LAYOUT_TEST(every_report_of_progress_can_cancel),
        LAYOUT_TEST(threads_do_not_change_the_layout),
        LAYOUT_TEST(the_chosen_texel_size_suits_props_and_towns),
        LAYOUT_TEST(a_wide_ground_coarsens_the_texels_less_than_its_area_would),
        LAYOUT_TEST(large_triangles_fit_an_atlas_at_the_chosen_texel_size),
        LAYOUT_TEST(a_long_wire_does_not_coarsen_the_texels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
