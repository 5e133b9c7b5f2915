// What surfaces pass, bounce and emit, against closed forms.
#include "support/closed_forms.h"

static const lk_vec3 ORIGIN = {0, 0, 0};
static const lk_vec3 UP = {0, 1, 0};

static float from_srgb(float value) {
    return powf((value / 255 + 0.055f) / 1.055f, 2.4f);
}

static void add_sunlit_floor(stage *s, float width, float depth) {
    add_quad(s, level_quad(ORIGIN, width, depth), add_grey(s, 0));
    add_sun(s, UP, 1, 0);
}

static void a_mask_cuts_holes(stage *s) {
    const uint8_t alphas[3][3] = {{255, 0, 170}, {140, 255, 0}, {255, 30, 255}};
    uint8_t pixels[3][3][4] = {0};
    const quad screen = level_quad(lk_vec(0, 0.8f, 0), 2.4f, 2.1f);
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            pixels[row][column][3] = alphas[row][column];
            lk_vec3 above = point_on(screen, ((float)column + 0.5f) / 3, ((float)row + 0.5f) / 3);
            float lux = alphas[row][column] < 0.6 * 255 ? 1 : 0;
            expect(s, lk_vec(above.x, 0, above.z), UP, lk_splat(lux), 0.01f);
        }
    }
    lk_texture_desc holes = {
        .width = 3, .height = 3, .pixels = (const uint8_t *)pixels, .nearest = true};
    add_quad(s, screen,
             add_material(s, (lk_material_desc){.base_texture = add_texture(s, holes),
                                                .alpha_mode = LK_ALPHA_MODE_MASK,
                                                .alpha_cutoff = 0.6f,
                                                .double_sided = true}));
    add_sunlit_floor(s, 3, 2.6f);
}

static void blended_sheets_multiply(stage *s) {
    lk_material_desc gauze = {
        .alpha_mode = LK_ALPHA_MODE_BLEND, .transparency = 0.7f, .double_sided = true};
    add_quad(s, level_quad(lk_vec(-0.4f, 0.9f, 0), 1.6f, 1), add_material(s, gauze));
    gauze.transparency = 0.4f;
    add_quad(s, flipped(level_quad(lk_vec(0.4f, 1.3f, 0), 1.6f, 1)), add_material(s, gauze));
    add_sunlit_floor(s, 3.8f, 1.4f);
    const float passed[] = {1, 0.7f, 0.7f * 0.4f, 0.4f, 1};
    for (int i = 0; i < 5; i++) {
        expect(s, lk_vec(0.8f * (float)(i - 2), 0, 0.05f), UP, lk_splat(passed[i]), 0.025f);
    }
}

static const lk_vec3 TINT = {0.9f, 0.5f, 0.1f};

static lk_material_id add_glass(stage *s) {
    return add_material(
        s, (lk_material_desc){.base_color = {TINT.x, TINT.y, TINT.z}, .transmission = 1});
}

static void glass_tints_sunlight(stage *s) {
    add_quad(s, level_quad(lk_vec(0, 0.7f, 0), 1, 1), add_glass(s));
    add_sunlit_floor(s, 2.6f, 1.4f);
    expect(s, ORIGIN, UP, TINT, 0.025f);
    expect(s, lk_vec(1, 0, 0), UP, lk_splat(1), 0.025f);
}

static void glass_tints_skylight(stage *s) {
    const quad pane = level_quad(lk_vec(0, 0.7f, 0), 1.5f, 1.5f);
    add_quad(s, pane, add_glass(s));
    add_quad(s, level_quad(ORIGIN, 2.6f, 1.4f), add_grey(s, 0));
    set_sky(s, (lk_sky_desc){.color = {1, 1, 1}});
    for (int i = 0; i < 7; i++) {
        lk_vec3 point = lk_vec(0.35f * (float)(i - 3), 0, 0.05f);
        float behind_glass = level_lux_from_quad(pane, point);
        expect_level(s, point, lk_add_scaled(lk_splat(LK_PI - behind_glass), TINT, behind_glass),
                     0.025f);
    }
}

static void an_emissive_texture_colours_the_light(stage *s) {
    const uint8_t pixels[] = {255, 0, 0, 255, 0, 0, 0, 255, 0, 180, 255, 255};
    lk_texture_desc stripes = {.width = 3, .height = 1, .pixels = pixels, .nearest = true};
    lk_material_desc sign = {.emission = {6, 8, 3}, .emission_texture = add_texture(s, stripes)};
    add_quad(s, flipped(level_quad(lk_vec(0, 1.1f, 0), 1.8f, 0.5f)), add_material(s, sign));
    add_quad(s, level_quad(ORIGIN, 2.8f, 1), add_grey(s, 0));
    for (int i = 0; i < 9; i++) {
        lk_vec3 point = lk_vec(0.3f * (float)(i - 4), 0, 0.05f);
        float left = level_lux_from_quad(level_quad(lk_vec(-0.6f, 1.1f, 0), 0.6f, 0.5f), point);
        float right = level_lux_from_quad(level_quad(lk_vec(0.6f, 1.1f, 0), 0.6f, 0.5f), point);
        expect_level(s, point, lk_vec(6 * left, 8 * from_srgb(180) * right, 3 * right), 0.03f);
    }
}

// The black panel is edge-on to the sun, so all its light comes from the floor in front of it.
static void add_painted_floor(stage *s, float share) {
    const float vertex_color[4] = {1, 0.3f, 0.6f, 1};
    const uint8_t pixel[4] = {255, 255, 150, 255};
    lk_texture_id texture =
        add_texture(s, (lk_texture_desc){.width = 1, .height = 1, .pixels = pixel});
    lk_material_desc paint = {.base_color = {0.7f, 0.9f, 0.8f}, .base_texture = texture};
    add_shape(s, add_quad_mesh(s, level_quad(lk_vec(1, 0, 0), 3, 4), add_material(s, paint),
                               vertex_color));
    const quad panel = {{0, 0.5f, -0.4f}, {0, 0.9f, 0}, {0, 0, 0.8f}};
    add_quad(s, panel, add_grey(s, 0));
    add_sun(s, UP, 20, 0);
    lk_vec3 luminance =
        lk_scale(lk_vec(0.7f, 0.9f * 0.3f, 0.8f * 0.6f * from_srgb(150)), 20 / LK_PI);
    for (int row = 1; row < 5; row++) {
        for (int column = 1; column < 5; column++) {
            lk_vec3 point = point_on(panel, (float)row / 5, (float)column / 5);
            quad seen = level_quad(lk_vec(1.25f, 0, 0), 2.5f, 4);
            lk_vec3 lux = lk_scale(luminance, lux_from_quad(seen, point, normal_of(panel)));
            expect(s, point, normal_of(panel), lux, share * lux.x);
        }
    }
}

static void bounces_take_factor_texture_and_vertex_colour(stage *s) {
    add_painted_floor(s, 0.03f);
}

static void the_reference_mode_bounces_sunlight(stage *s) {
    s->desc.reference = true;
    s->mean_within = 0.02f;
    add_painted_floor(s, 0.1f);
}

// In a closed room that glows evenly, the bounces are a geometric series.
static void add_furnace(stage *s, float albedo, float share) {
    const box room = {{0, 0, 0}, {1.3f, 0.9f, 1.7f}, .inward = true};
    lk_material_desc glow = {.base_color = {albedo, albedo, albedo}, .emission = {2, 2, 2}};
    add_box(s, room, add_material(s, glow));
    float lux = 2 * LK_PI / (1 - albedo);
    for (int face = 0; face < 6; face++) {
        expect_even(s, face_of(room, face), lux, share * lux);
    }
}

static void a_furnace_is_even_into_its_corners(stage *s) {
    add_furnace(s, 0.45f, 0.02f);
}

static void a_white_furnace_keeps_every_bounce(stage *s) {
    add_furnace(s, 0.9f, 0.02f);
}

static void the_reference_mode_fills_a_furnace(stage *s) {
    s->desc.reference = true;
    s->desc.texel_size = 0.25f;
    s->mean_within = 0.01f;
    add_furnace(s, 0.7f, 0.15f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_mask_cuts_holes),
        CASE(blended_sheets_multiply),
        CASE(glass_tints_sunlight),
        CASE(glass_tints_skylight),
        CASE(an_emissive_texture_colours_the_light),
        CASE(bounces_take_factor_texture_and_vertex_colour),
        CASE(the_reference_mode_bounces_sunlight),
        CASE(a_furnace_is_even_into_its_corners),
        CASE(a_white_furnace_keeps_every_bounce),
        CASE(the_reference_mode_fills_a_furnace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
