// The roles of nodes, levels of detail and texel densities, against closed forms.
#include "support/closed_forms.h"

static const lk_vec3 ORIGIN = {0, 0, 0};
static const lk_vec3 UP = {0, 1, 0};

enum {
    LINE_POINTS = 9,
};

static lk_vec3 line_point(int i, float reach) {
    return lk_vec(reach * (2 * (float)i / (LINE_POINTS - 1) - 1), 0, 0.013f);
}

// A black floor under a white sky and a plate that glows, with these settings.
static void expect_under_plate(stage *s, lk_node_settings settings, float blocked, float glow) {
    const quad plate = flipped(level_quad(lk_vec(0, 1, 0), 1.5f, 1.5f));
    s->through_folder = true;
    set_sky(s, (lk_sky_desc){.color = {1, 1, 1}});
    add_quad(s, level_quad(ORIGIN, 3, 3), add_grey(s, 0));
    s->node_settings = settings;
    add_quad(s, plate, add_material(s, (lk_material_desc){.emission = {3, 3, 3}}));
    for (int i = 0; i < LINE_POINTS; i++) {
        float view = level_lux_from_quad(plate, line_point(i, 1.2f));
        expect_level(s, line_point(i, 1.2f), lk_splat(LK_PI + (3 * glow - blocked) * view), 0.025f);
    }
}

static void an_ignored_node_is_not_there(stage *s) {
    expect_under_plate(s, (lk_node_settings){.role = LK_ROLE_IGNORED}, 0, 0);
}

static void a_node_lit_by_probes_still_blocks_and_shines(stage *s) {
    expect_under_plate(s, (lk_node_settings){.role = LK_ROLE_PROBES}, 1, 1);
}

static void a_shadow_only_node_only_blocks(stage *s) {
    expect_under_plate(s, (lk_node_settings){.role = LK_ROLE_SHADOW_ONLY}, 1, 0);
}

static void a_node_without_a_shadow_only_shines(stage *s) {
    expect_under_plate(s, (lk_node_settings){.no_shadow = true}, 0, 1);
}

static void a_node_without_a_shadow_is_lit_and_bounces_nothing(stage *s) {
    const quad floor = level_quad(ORIGIN, 3, 3);
    const quad ceiling = flipped(level_quad(lk_vec(0, 1, 0), 1, 1));
    s->node_settings.no_shadow = true;
    add_quad(s, floor, add_grey(s, 0.9f));
    add_quad(s, ceiling, add_grey(s, 0.9f));
    add_sun(s, UP, 100, 0);
    expect_even(s, floor, 100, 0.5f);
    expect_even(s, ceiling, 0, 0.01f);
}

// Walls that emit 1 and reflect half have a luminance of 2, with a lightmap or without.
static void light_bounces_off_nodes_without_a_lightmap(stage *s) {
    const quad tile = level_quad(ORIGIN, 1, 1);
    lk_material_id furnace = add_material(s, (lk_material_desc){.base_color = {0.5f, 0.5f, 0.5f},
                                                                .emission = {1, 1, 1},
                                                                .double_sided = true});
    s->desc.samples = 256;
    add_quad(s, tile, furnace);
    s->node_settings.role = LK_ROLE_VERTEX_COLORS;
    add_box(s, (box){lk_splat(-1), lk_splat(1), true}, furnace);
    expect_even(s, tile, 2 * LK_PI, 0.04f * 2 * LK_PI);
}

// The density changes at a seam, in light that changes from texel to texel.
static void nodes_of_different_density_agree(stage *s) {
    const lk_vec3 lamp = {0.3f, 2.5f, 0.1f};
    const float densities[] = {0.4f, 4};
    for (int side = 0; side < 2; side++) {
        s->node_settings.density = densities[side];
        add_quad(s, level_quad(lk_vec(side ? 1 : -1, 0, 0), 2, 2), add_grey(s, 0.5f));
    }
    add_lamp(s, lamp, 50);
    for (int i = 0; i < LINE_POINTS; i++) {
        lk_vec3 point = line_point(i, 1.6f);
        expect_level(s, point, lk_splat(50 * level_lux_from_lamp(lamp, point)), 0.025f);
    }
}

static void add_hut_in_the_sun(stage *s) {
    add_quad(s, level_quad(ORIGIN, 6, 6), add_grey(s, 0.6f));
    add_box(s, (box){{-1.2f, -0.1f, -0.6f}, {1.2f, 0.9f, 0.6f}, true}, add_grey(s, 0.6f));
    add_sun(s, lk_normalize(lk_vec(0.3f, 1, 0.2f)), 1000, 0.5f);
    s->desc.quality = LK_QUALITY_DRAFT;
    expect_even(s, level_quad(ORIGIN, 2.2f, 1), 0, 0.01f);
}

static void nothing_leaks_with_the_thinnest_gutter(stage *s) {
    s->desc.gutter = 1;
    add_hut_in_the_sun(s);
}

static void nothing_leaks_with_adaptive_density(stage *s) {
    s->desc.adaptive_density = true;
    add_hut_in_the_sun(s);
}

// The mean green of the covered texels of one placement, read at its triangles' middles.
static double light_of(const lk_bake *bake, uint32_t index) {
    lk_placement_info placement = lk_bake_placement(bake, index);
    lk_atlas_info atlas = lk_bake_atlas(bake, placement.atlas);
    double sum = 0;
    for (const float *uv = placement.uvs; uv < placement.uvs + 6 * (size_t)placement.triangle_count;
         uv += 6) {
        float u = (uv[0] + uv[2] + uv[4]) / 3 * placement.uv_scale[0] + placement.uv_offset[0];
        float v = (uv[1] + uv[3] + uv[5]) / 3 * placement.uv_scale[1] + placement.uv_offset[1];
        sum += atlas.pixels[3 * ((size_t)(v * (float)atlas.height) * atlas.width +
                                 (size_t)(u * (float)atlas.width)) +
                            1];
    }
    return sum / placement.triangle_count;
}

// Each level lies within the one before, so it would be dark if that one were there.
static void each_level_of_detail_is_lit_as_if_alone(void **state) {
    (void)state;
    static const char *const names[] = {"Crate_LOD0", "Crate_LOD1", "Crate_LOD2"};
    stage *s = open_stage(1);
    lk_material_desc furnace = {.base_color = {0.5f, 0.5f, 0.5f}, .emission = {1, 1, 1}};
    for (int lod = 0; lod < 3; lod++) {
        float half = 0.6f - 0.02f * (float)lod;
        s->node_name = names[lod];
        add_box(s, (box){lk_splat(-half), lk_splat(half), false}, add_material(s, furnace));
    }
    s->node_name = "Room";
    add_box(s, (box){lk_splat(-1.5f), lk_splat(1.5f), true}, add_material(s, furnace));
    s->desc.samples = 64;
    lk_bake *bake = bake_stage(s);
    assert_int_equal(lk_bake_atlas_count(bake), 3);
    for (uint32_t lod = 0; lod < 3; lod++) {
        assert_int_equal(lk_bake_atlas(bake, lk_bake_placement(bake, lod).atlas).lod, lod);
        assert_near(light_of(bake, lod), 2, 0.03);
    }
    lk_bake_free(bake);
    close_stage(s);
}

static void check_atlas_of_floor(float slat_height, bool adaptive, uint32_t longer,
                                 uint32_t shorter) {
    stage *s = open_stage(0);
    add_quad(s, level_quad(ORIGIN, 8, 8), add_grey(s, 0.5f));
    for (int i = 0; i < 20; i++) {
        s->node_settings.role = LK_ROLE_SHADOW_ONLY;
        add_quad(s, level_quad(lk_vec(0.4f * (float)(i - 10) + 0.1f, slat_height, 0), 0.2f, 8),
                 add_grey(s, 0));
    }
    add_sun(s, UP, 1, 0);
    s->desc.adaptive_density = adaptive;
    lk_bake *bake = lk_unwrap_scene(s->scene, &s->desc, NULL);
    assert_non_null(bake);
    lk_atlas_info atlas = lk_bake_atlas(bake, 0);
    lk_bake_free(bake);
    close_stage(s);
    assert_int_equal(atlas.width * atlas.height, longer * shorter);
    assert_true(atlas.width == longer || atlas.height == longer);
}

// Slats above a floor give it stripes, and slats below it leave it even.
static void adaptive_density_shrinks_a_chart_only_where_its_light_is_even(void **state) {
    (void)state;
    check_atlas_of_floor(1, false, 84, 84);
    check_atlas_of_floor(1, true, 84, 16);
    check_atlas_of_floor(-1, true, 16, 16);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(an_ignored_node_is_not_there),
        CASE(a_node_lit_by_probes_still_blocks_and_shines),
        CASE(a_shadow_only_node_only_blocks),
        CASE(a_node_without_a_shadow_only_shines),
        CASE(a_node_without_a_shadow_is_lit_and_bounces_nothing),
        CASE(light_bounces_off_nodes_without_a_lightmap),
        CASE(nodes_of_different_density_agree),
        CASE(nothing_leaks_with_the_thinnest_gutter),
        CASE(nothing_leaks_with_adaptive_density),
        cmocka_unit_test(each_level_of_detail_is_lit_as_if_alone),
        cmocka_unit_test(adaptive_density_shrinks_a_chart_only_where_its_light_is_even),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
