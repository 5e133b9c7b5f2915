// What the settings of atlases and nodes do to a layout, and which faces count as hidden.
#include "support/layout_trial.h"

#include <string.h>

static void add_crates(model_shop *shop, int count, double spacing) {
    begin_mesh(shop);
    add_cuboid(shop, lk_vec(1, 1.5f, 2));
    for (int i = 0; i < count; i++) {
        add_instance_at(shop, spacing * i, 0, 0);
    }
}

static void add_floor(model_shop *shop, float side, double height) {
    begin_mesh(shop);
    add_parallelogram(shop, lk_vec(-side / 2, 0, -side / 2), lk_vec(0, 0, side),
                      lk_vec(side, 0, 0));
    add_instance_at(shop, 0, height, 0);
}

static void check_refused(layout_trial *t, float texel_size, const char *words) {
    lk_atlas_options options = t->options;
    options.texel_size = texel_size;
    options.max_atlas_size = 1024;
    lk_arena_free(&t->layout.arena);
    lk_context context = {0};
    assert_false(lk_make_layout(&context, &t->shop.scene, &options, &t->layout));
    assert_int_equal(context.error.status, LK_ERROR_INPUT);
    if (!strstr(context.error.message, words)) {
        fail_msg("'%s' does not say '%s'", context.error.message, words);
    }
}

// In texels, along u.
static double width_of(const layout_trial *t, uint32_t placement) {
    const lk_layout_placement *p = &t->layout.placements[placement];
    return (double)p->uv_scale[0] * t->layout.atlases[p->atlas].width;
}

static void sides_can_be_powers_of_two(void **state) {
    layout_trial *t = *state;
    add_crates(&t->shop, 37, 3);
    t->options.power_of_two = true;
    lay_out(t, 0.07f, 300);
    assert_true(t->layout.atlas_count > 1);
    for (uint32_t i = 0; i < t->layout.atlas_count; i++) {
        const lk_layout_atlas *atlas = &t->layout.atlases[i];
        assert_int_equal(atlas->width & (atlas->width - 1), 0);
        assert_int_equal(atlas->height & (atlas->height - 1), 0);
    }
}

static void aligned_charts_share_no_block_at_any_scale(void **state) {
    layout_trial *t = *state;
    add_crates(&t->shop, 3, 3);
    add_scaled_instance(&t->shop, 1.13, 1.13, 1.13)->matrix[2][3] = 9;
    lay_out(t, 0.07f, 1024);
    assert_true(t->audit.shared_blocks > 0);
    t->options.block_align = true;
    lay_out(t, 0.07f, 1024);
    assert_int_equal(t->audit.shared_blocks, 0);
    assert_true(t->audit.least_density > 0.95);
}

static void a_budget_is_spent_but_not_passed(void **state) {
    layout_trial *t = *state;
    add_crates(&t->shop, 20, 3);
    add_floor(&t->shop, 20, -3);
    t->options.spends_budget = true;
    for (uint32_t budget = 30000; budget < 2000000; budget *= 7) {
        t->options.texel_budget = budget;
        lay_out(t, 0.1f, 1024);
        assert_in_range(t->layout.pixel_count, 0.9 * budget, budget);
    }
    t->options.spends_budget = false;
    t->options.texel_budget = 2000000;
    lay_out(t, 0.1f, 1024);
    assert_true(t->layout.texel_size == 0.1f);
    t->options.texel_budget = 1000;
    check_refused(t, 0.1f, "a budget of 1000 texels is too small");
}

static void density_scales_a_node(void **state) {
    layout_trial *t = *state;
    add_floor(&t->shop, 2, 0);
    add_instance_at(&t->shop, 0, 1, 0)->settings.density = 1.5f;
    add_instance_at(&t->shop, 0, 2, 0)->settings.density = 0.25f;
    lay_out(t, 0.1f, 1024);
    assert_int_equal(t->audit.covered_texels, 20 * 20 + 30 * 30 + 5 * 5);
}

static void a_resolution_is_a_square_whatever_the_size(void **state) {
    layout_trial *t = *state;
    begin_mesh(&t->shop);
    add_cuboid(&t->shop, lk_vec(1, 1.5f, 2));
    add_instance_at(&t->shop, -5, 0, 0)->settings.resolution = 64;
    add_scaled_instance(&t->shop, 100, 100, 100)->settings.resolution = 64;
    lay_out(t, 0.1f, 1024);
    assert_int_equal(t->layout.unwrap_count, 1);
    assert_near(width_of(t, 0), 64 - 2 * 2, 1e-3);
    assert_near(width_of(t, 1), 64 - 2 * 2, 1e-3);
    assert_true(t->audit.covered_texels > 64 * 64);
    t->shop.scene.instances[0].settings.resolution = 8;
    check_refused(t, 0.1f, "its 6 charts and their gutters do not fit a resolution of 8");
    t->shop.scene.instances[0].settings.resolution = 2048;
    check_refused(t, 0.1f, "its resolution is 2048");
}

static void each_square_of_ground_has_its_own_atlas(void **state) {
    layout_trial *t = *state;
    add_crates(&t->shop, 9, 10);
    t->options.group_size = 30;
    lay_out(t, 0.1f, 1024);
    assert_int_equal(t->layout.atlas_count, 3);
    for (uint32_t i = 0; i < 9; i++) {
        assert_int_equal(t->layout.placements[i].atlas, i / 3);
    }
}

static void coarser_levels_have_their_own_atlases_and_fewer_texels(void **state) {
    layout_trial *t = *state;
    add_floor(&t->shop, 4, 0);
    t->shop.scene.instances[0].replaced_at = 2;
    add_instance_at(&t->shop, 0, 0, 0)->lod = 2;
    lay_out(t, 0.1f, 1024);
    assert_int_equal(t->audit.covered_texels, 40 * 40 + 20 * 20);
    assert_int_equal(t->layout.atlases[t->layout.placements[0].atlas].lod, 0);
    assert_int_equal(t->layout.atlases[t->layout.placements[1].atlas].lod, 2);
}

static void nodes_without_a_lightmap_take_no_texels(void **state) {
    layout_trial *t = *state;
    add_floor(&t->shop, 2, 0);
    for (lk_role role = LK_ROLE_PROBES; role < LK_ROLE_IGNORED; role++) {
        add_instance_at(&t->shop, 0, role, 0)->settings.role = role;
    }
    lay_out(t, 0.1f, 1024);
    assert_int_equal(t->layout.placement_count, 1);
    t->shop.scene.instances[0].settings.role = LK_ROLE_PROBES;
    check_refused(t, 0.1f, "nothing to bake");
}

// In m². The texel size is 0.1 m.
static double hidden_area(layout_trial *t) {
    lay_out(t, 0.1f, 1024);
    return t->audit.area_without_texels / 100;
}

static void a_crate_on_a_floor_has_no_texels_underneath(void **state) {
    layout_trial *t = *state;
    add_crates(&t->shop, 1, 0);
    assert_near(hidden_area(t), 0, 0);
    add_floor(&t->shop, 10, 0);
    assert_near(hidden_area(t), 1 * 2, 1e-4);
    t->options.keep_hidden_faces = true;
    assert_near(hidden_area(t), 0, 0);
}

static void the_faces_between_two_crates_are_hidden(void **state) {
    layout_trial *t = *state;
    for (int i = 0; i < 2; i++) {
        add_crates(&t->shop, 0, 0);
        add_instance_at(&t->shop, i, 0, 0);
    }
    assert_near(hidden_area(t), 2 * 1.5 * 2, 1e-4);
    // A strip of a fifth of a texel shows on each.
    t->shop.scene.instances[1].matrix[1][3] = 0.02;
    assert_near(hidden_area(t), 0, 0);
}

static void a_face_keeps_its_texels_if_any_instance_shows_it(void **state) {
    layout_trial *t = *state;
    add_floor(&t->shop, 10, 0);
    add_crates(&t->shop, 2, 3);
    assert_near(hidden_area(t), 2 * 1 * 2, 1e-4);
    add_instance_at(&t->shop, 0, 2, 0);
    assert_near(hidden_area(t), 0, 0);
}

static void the_two_sides_of_a_sheet_both_show(void **state) {
    layout_trial *t = *state;
    begin_mesh(&t->shop);
    add_parallelogram(&t->shop, lk_splat(0), lk_vec(1, 0, 0), lk_vec(0, 1, 0));
    add_parallelogram(&t->shop, lk_vec(1, 0, 0), lk_vec(-1, 0, 0), lk_vec(0, 1, 0));
    assert_near(hidden_area(t), 0, 0);
}

static void add_slab(layout_trial *t) {
    begin_mesh(&t->shop);
    add_cuboid(&t->shop, lk_vec(8, 1, 8));
    add_instance_at(&t->shop, -4, -1, -4);
}

static void only_the_underside_of_a_thin_mat_is_hidden(void **state) {
    layout_trial *t = *state;
    add_slab(t);
    begin_mesh(&t->shop);
    add_parallelogram(&t->shop, lk_vec(0, 2e-4f, 0), lk_vec(0, 0, 1), lk_vec(1, 0, 0));
    add_parallelogram(&t->shop, lk_splat(0), lk_vec(1, 0, 0), lk_vec(0, 0, 1));
    add_instance_at(&t->shop, 0, 0, 0);
    assert_near(hidden_area(t), 1, 1e-4);
}

// Rounding is coarser on the slab's far-reaching triangles than on the decal's.
static void a_decal_in_the_plane_of_a_slab_shows(void **state) {
    layout_trial *t = *state;
    begin_mesh(&t->shop);
    add_cuboid(&t->shop, lk_vec(600, 1, 1));
    add_instance_at(&t->shop, -300, -1, -0.5);
    add_floor(&t->shop, 0.5f, 0);
    assert_near(hidden_area(t), 0, 0);
}

static void what_stands_under_a_one_sided_roof_shows(void **state) {
    layout_trial *t = *state;
    add_floor(&t->shop, 30, 1);
    for (int i = 0; i < 8; i++) {
        add_floor(&t->shop, 0.2f, 0.1f * (float)i);
    }
    assert_near(hidden_area(t), 0, 0);
}

static void a_wholly_hidden_mesh_names_an_atlas_of_its_own_group(void **state) {
    layout_trial *t = *state;
    add_crates(&t->shop, 3, 40);
    add_floor(&t->shop, 0.2f, 0.5);
    t->shop.scene.instances[3].matrix[0][3] = 40.5;
    t->shop.scene.instances[3].matrix[2][3] = 1;
    t->options.group_size = 30;
    assert_near(hidden_area(t), 0.04, 1e-4);
    assert_int_equal(t->layout.placements[3].atlas, 1);
}

// A tile of 1 m² inside a closed box of 4 m, which is the second instance.
static void box_in_a_tile(layout_trial *t) {
    add_floor(&t->shop, 1, 0);
    begin_mesh(&t->shop);
    add_cuboid(&t->shop, lk_splat(4));
    add_instance_at(&t->shop, -2, -1, -2);
    assert_near(hidden_area(t), 1, 1e-4);
}

static void a_lamp_inside_a_solid_shows_what_it_lights(void **state) {
    layout_trial *t = *state;
    box_in_a_tile(t);
    t->shop.scene.lights = &(lk_scene_light){.kind = LK_SCENE_POINT, .position = {0, 1, 0}};
    t->shop.scene.light_count = 1;
    assert_near(hidden_area(t), 0, 0);
}

static void a_double_sided_box_may_be_a_room(void **state) {
    layout_trial *t = *state;
    box_in_a_tile(t);
    t->shop.scene.materials[0].double_sided = true;
    assert_near(hidden_area(t), 0, 0);
}

static void only_what_is_always_there_and_drawn_can_hide_a_face(void **state) {
    layout_trial *t = *state;
    box_in_a_tile(t);
    t->shop.scene.instances[1].settings.role = LK_ROLE_SHADOW_ONLY;
    assert_near(hidden_area(t), 0, 0);
    t->shop.scene.instances[1].settings.role = LK_ROLE_AUTO;
    t->shop.scene.instances[1].replaced_at = 1;
    add_instance_at(&t->shop, -2, 0.5, -2)->lod = 1;
    t->shop.scene.instances[2].matrix[0][3] = 5;
    assert_near(hidden_area(t), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAYOUT_TEST(sides_can_be_powers_of_two),
        LAYOUT_TEST(aligned_charts_share_no_block_at_any_scale),
        LAYOUT_TEST(a_budget_is_spent_but_not_passed),
        LAYOUT_TEST(density_scales_a_node),
        LAYOUT_TEST(a_resolution_is_a_square_whatever_the_size),
        LAYOUT_TEST(each_square_of_ground_has_its_own_atlas),
        LAYOUT_TEST(coarser_levels_have_their_own_atlases_and_fewer_texels),
        LAYOUT_TEST(nodes_without_a_lightmap_take_no_texels),
        LAYOUT_TEST(a_crate_on_a_floor_has_no_texels_underneath),
        LAYOUT_TEST(the_faces_between_two_crates_are_hidden),
        LAYOUT_TEST(a_face_keeps_its_texels_if_any_instance_shows_it),
        LAYOUT_TEST(the_two_sides_of_a_sheet_both_show),
        LAYOUT_TEST(only_the_underside_of_a_thin_mat_is_hidden),
        LAYOUT_TEST(a_decal_in_the_plane_of_a_slab_shows),
        LAYOUT_TEST(what_stands_under_a_one_sided_roof_shows),
        LAYOUT_TEST(a_wholly_hidden_mesh_names_an_atlas_of_its_own_group),
        LAYOUT_TEST(a_lamp_inside_a_solid_shows_what_it_lights),
        LAYOUT_TEST(a_double_sided_box_may_be_a_room),
        LAYOUT_TEST(only_what_is_always_there_and_drawn_can_hide_a_face),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
