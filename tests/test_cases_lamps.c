// Area lights, IES profiles, falloffs, the unshadowed sky and overrides, against closed forms.
#include "support/closed_forms.h"
#include "support/light_files.h"
#include "support/workdir.h"

static const lk_vec3 ORIGIN = {0, 0, 0};
static const lk_vec3 UP = {0, 1, 0};

enum {
    POINTS = 15,
};

// Slantwise across a floor of 2 × 0.8 m.
static lk_vec3 floor_point(int i) {
    float along = 2 * (float)i / (POINTS - 1) - 1;
    return lk_vec(0.88f * along, 0, 0.27f * along + 0.013f);
}

static void add_floor(stage *s, float texel_size) {
    s->desc.texel_size = texel_size;
    s->desc.quality = LK_QUALITY_DRAFT;
    add_quad(s, level_quad(ORIGIN, 2, 0.8f), add_grey(s, 0));
}

// Quick, and without the denoiser, which loses a little of noisy light on so small a floor.
static void trace_plainly(stage *s, uint32_t samples) {
    s->desc.reference = true;
    s->desc.samples = samples;
}

static void add_rolled_light(stage *s, lk_light_desc desc, lk_vec3 x_axis) {
    lk_vec3 posed = posed_direction(s, x_axis);
    memcpy(desc.x_axis, &posed, sizeof desc.x_axis);
    add_light(s, desc);
}

static void add_panel(stage *s, quad q, float luminance) {
    lk_vec3 centre = point_on(q, 0.5f, 0.5f);
    lk_vec3 front = normal_of(q);
    add_rolled_light(s,
                     (lk_light_desc){.type = LK_LIGHT_TYPE_RECTANGLE,
                                     .position = {centre.x, centre.y, centre.z},
                                     .direction = {front.x, front.y, front.z},
                                     .intensity = luminance,
                                     .width = lk_length(q.u),
                                     .height = lk_length(q.v)},
                     q.u);
}

static void a_rectangle_flush_with_a_ceiling(stage *s) {
    const quad panel = flipped(level_quad(lk_vec(0.2f, 0.5f, 0.1f), 1.2f, 0.3f));
    const quad ceiling = flipped(level_quad(lk_vec(0.2f, 0.5f, 0.1f), 1.4f, 0.5f));
    add_floor(s, 0.04f);
    trace_plainly(s, 32);
    add_quad(s, ceiling, add_grey(s, 0));
    add_panel(s, panel, 50);
    for (int i = 0; i < POINTS; i++) {
        lk_vec3 point = floor_point(i);
        expect_level(s, point, lk_splat(50 * level_lux_from_quad(panel, point)), 0.015f);
    }
    expect(s, point_on(ceiling, 0.5f, 0.5f), normal_of(ceiling), ORIGIN, 1e-3f);
}

// It reaches below the floor, and lights nothing behind it.
static void a_rectangle_across_the_horizon(stage *s) {
    const quad panel = {{-0.6f, -0.5f, -0.9f}, {0, 1.3f, 0}, {0, 0, 2}};
    const quad above = {{-0.6f, 0, -0.9f}, {0, 0.8f, 0}, {0, 0, 2}};
    add_floor(s, 0.04f);
    trace_plainly(s, 32);
    add_panel(s, panel, 10);
    for (int i = 0; i < POINTS; i++) {
        lk_vec3 point = floor_point(i);
        float lux = point.x > -0.6f ? 10 * level_lux_from_quad(above, point) : 0;
        if (fabsf(point.x + 0.6f) > 0.1f) {
            expect(s, point, UP, lk_splat(lux), 0.01f * lux + 0.01f);
        }
    }
}

// The roof's edge is above x = 0, so a point at x sees the panel from -x on.
static void a_near_rectangle_casts_a_soft_shadow(stage *s) {
    add_floor(s, 0.05f);
    add_quad(s, flipped(level_quad(lk_vec(-0.8f, 0.4f, 0), 1.6f, 2)), add_grey(s, 0));
    add_panel(s, flipped(level_quad(lk_vec(0, 0.8f, 0), 2, 1.5f)), 10);
    for (int i = 0; i < POINTS; i++) {
        lk_vec3 point = floor_point(i);
        quad seen = level_quad(lk_vec((1 - point.x) / 2, 0.8f, 0), 1 + point.x, 1.5f);
        expect(s, point, UP, lk_splat(10 * level_lux_from_quad(seen, point)), 0.25f);
    }
    s->mean_within = 0.005f;
}

// From a parallel disc of 1 cd/m², at some height and `aside` from its axis.
static float lux_from_disc(float radius, float height, float aside) {
    float sum = height * height + aside * aside + radius * radius;
    return LK_PI / 2 *
           (1 - (sum - 2 * radius * radius) / sqrtf(sum * sum - lk_square(2 * radius * aside)));
}

static void add_disc(stage *s, float height, float radius, float luminance) {
    add_light(s, (lk_light_desc){.type = LK_LIGHT_TYPE_DISC,
                                 .position = {0, height, 0},
                                 .direction = {0, -1, 0},
                                 .intensity = luminance,
                                 .radius = radius});
}

static void a_near_disc_and_a_far_tiny_one(stage *s) {
    add_floor(s, 0.03f);
    trace_plainly(s, 16);
    add_disc(s, 0.5f, 0.6f, 10);
    add_disc(s, 100, 0.01f, 2e8f);
    for (int i = 0; i < POINTS; i++) {
        lk_vec3 point = floor_point(i);
        float lux = 10 * lux_from_disc(0.6f, 0.5f, lk_length(point)) + 2 * LK_PI;
        expect_level(s, point, lk_splat(lux), 0.01f);
    }
}

// A screen halfway up hides a part that lies wholly within the disc.
static void a_disc_casts_a_soft_shadow(stage *s) {
    const quad screen = flipped(level_quad(lk_vec(0, 0.5f, 0), 0.5f, 0.3f));
    s->desc.texel_size = 0.03f;
    trace_plainly(s, 4096);
    add_quad(s, level_quad(ORIGIN, 0.7f, 0.4f), add_grey(s, 0));
    add_quad(s, screen, add_grey(s, 0));
    add_disc(s, 1, 1, 10);
    for (int i = 0; i < POINTS; i++) {
        lk_vec3 point = lk_scale(floor_point(i), 0.3f);
        float lux = lux_from_disc(1, 1, lk_length(point)) - level_lux_from_quad(screen, point);
        expect_level(s, point, lk_splat(10 * lux), 0.03f);
    }
    s->mean_within = 0.01f;
}

// In the lamp's frame, whose light goes down -Z. Every table below describes this one lamp.
static double lopsided(double x, double y, double z) {
    return 100 * fmax(-z, 0) * (1 + 0.5 * x + 0.3 * y);
}

static double as_type_c(double vertical, double horizontal) {
    return lopsided(sin(vertical) * cos(horizontal), sin(vertical) * sin(horizontal),
                    -cos(vertical));
}

static double as_type_b(double vertical, double horizontal) {
    return lopsided(cos(horizontal) * sin(vertical), -sin(horizontal),
                    -cos(horizontal) * cos(vertical));
}

static double as_type_a(double vertical, double horizontal) {
    return lopsided(sin(vertical), -cos(vertical) * sin(horizontal),
                    -cos(vertical) * cos(horizontal));
}

// One colour for each type. The lamp's x is the floor's, so its y is the floor's -z.
static void ies_profiles_of_all_types(stage *s) {
    const lk_vec3 lamp = {0.1f, 0.6f, -0.2f};
    const ies_table tables[] = {{1, {0, 90, 5}, {0, 350, 10}, as_type_c},
                                {2, {-90, 90, 5}, {-90, 90, 5}, as_type_b},
                                {3, {-90, 90, 5}, {-90, 90, 5}, as_type_a}};
    add_floor(s, 0.03f);
    trace_plainly(s, 16);
    for (int i = 0; i < 3; i++) {
        lk_light_desc desc = {
            .position = {lamp.x, lamp.y, lamp.z}, .direction = {0, -1, 0}, .ies_path = "lamp.ies"};
        desc.color[i] = 1;
        write_ies("lamp.ies", tables[i]);
        add_rolled_light(s, desc, lk_vec(1, 0, 0));
    }
    for (int i = 0; i < POINTS; i++) {
        lk_vec3 point = floor_point(i);
        lk_vec3 way = lk_normalize(lk_sub(point, lamp));
        float candela = (float)lopsided(way.x, -way.z, way.y);
        expect_level(s, point, lk_splat(candela * level_lux_from_lamp(lamp, point)), 0.015f);
    }
}

// For an intensity of 1, head on, with an exponent of 2.5 and a fade from a quarter of the range.
static float fading(lk_falloff falloff, float distance, float range) {
    float reach = fminf(distance / range, 1);
    float left = lk_clamp((1 - reach) / 0.75f, 0, 1);
    switch (falloff) {
    case LK_FALLOFF_SQUARED:
        return powf(1 - powf(reach, 4), 2) / (distance * distance);
    case LK_FALLOFF_EXPONENT:
        return powf(1 - reach * reach, 2.5f);
    default:
        return 3 * left * left - 2 * left * left * left;
    }
}

// Few lamps have a colour for each falloff. Many are white, which is less noisy.
static void add_fading_lamps(stage *s, int count, float range, float within) {
    uint64_t seed = 5;
    lk_vec3 sums[POINTS] = {0};
    for (int number = 0; number < count; number++) {
        lk_vec3 lamp =
            lk_vec(2 * (float)next_random(&seed) - 1, 0.5f, (float)next_random(&seed) - 0.5f);
        lk_light_desc desc = {.position = {lamp.x, lamp.y, lamp.z},
                              .intensity = 30.0f / (float)count,
                              .range = range,
                              .falloff = LK_FALLOFF_SQUARED + number % 3,
                              .exponent = 2.5f,
                              .fade_start = range / 4};
        for (int channel = 0; channel < 3; channel++) {
            desc.color[channel] = count > 3 || channel == number ? 1 : 0;
        }
        add_light(s, desc);
        for (int i = 0; i < POINTS; i++) {
            float distance = lk_length(lk_sub(lamp, floor_point(i)));
            float lux = desc.intensity * fading(desc.falloff, distance, range) * lamp.y / distance;
            sums[i] =
                lk_add_scaled(sums[i], lk_vec(desc.color[0], desc.color[1], desc.color[2]), lux);
        }
    }
    for (int i = 0; i < POINTS; i++) {
        expect(s, floor_point(i), UP, sums[i], within * (1 + lk_largest(sums[i])));
    }
    s->mean_within = 0.01f;
}

static void each_falloff_follows_its_formula(stage *s) {
    add_floor(s, 0.03f);
    trace_plainly(s, 16);
    add_fading_lamps(s, 3, 1.2f, 0.015f);
}

static void the_tree_loses_no_fading_lamp(stage *s) {
    add_floor(s, 0.08f);
    trace_plainly(s, 1024);
    add_fading_lamps(s, 270, 1.2f, 0.03f);
}

static void the_tree_loses_no_rectangle(stage *s) {
    enum {
        STRIPS = 270
    };
    add_floor(s, 0.15f);
    trace_plainly(s, 512);
    for (int i = 0; i < STRIPS; i++) {
        lk_vec3 centre = lk_vec(3 * ((float)i + 0.5f) / STRIPS - 1.5f, 0.7f, 0);
        add_panel(s, flipped(level_quad(centre, 3.0f / STRIPS, 2)), 10);
    }
    for (int i = 0; i < POINTS; i++) {
        float lux = level_lux_from_quad(level_quad(lk_vec(0, 0.7f, 0), 3, 2), floor_point(i));
        expect_level(s, floor_point(i), lk_splat(10 * lux), 0.025f);
    }
    s->mean_within = 0.01f;
}

// In a closed, white room. A ceiling at half the distance hides all but a quarter of the sky by the
// cosine, and nothing bounces.
static void an_unshadowed_sky_has_ambient_occlusion(stage *s) {
    s->desc.texel_size = 0.3f;
    trace_plainly(s, 1024);
    add_box(s, (box){{-1.6f, 0, -1.6f}, {1.6f, 0.5f, 1.6f}, true}, add_grey(s, 0.9f));
    set_sky(s, (lk_sky_desc){.color = {1, 2, 4}});
    apply_settings(s->scene, "{'sky': {'occlusion': 1}}", NULL);
    for (int i = 0; i < POINTS; i++) {
        expect_level(s, lk_scale(floor_point(i), 0.3f), lk_scale(lk_vec(1, 2, 4), LK_PI / 4),
                     0.03f);
    }
}

// A luminance of 1 + c + c², with c the cosine to the floor's normal, gives π (1 + 2/3 + 1/2) lux.
// The roof is too far to occlude it, but does shade the sun.
static void an_unshadowed_panorama_adds_to_other_light(stage *s) {
    enum {
        WIDTH = 64,
        HEIGHT = 32
    };
    lk_vec3 pixels[HEIGHT][WIDTH];
    for (int row = 0; row < HEIGHT; row++) {
        for (int column = 0; column < WIDTH; column++) {
            float polar = LK_PI * ((float)row + 0.5f) / HEIGHT;
            float around = 2 * LK_PI * (((float)column + 0.5f) / WIDTH - 0.5f);
            lk_vec3 way = {sinf(polar) * cosf(around), cosf(polar), sinf(polar) * sinf(around)};
            float cosine = lk_dot(way, posed_direction(s, UP));
            pixels[row][column] = lk_splat(1 + cosine + cosine * cosine);
        }
    }
    add_floor(s, 0.1f);
    add_quad(s, flipped(level_quad(lk_vec(-1, 0.6f, 0), 2, 1.2f)), add_grey(s, 0));
    add_sun(s, UP, 5, 0);
    set_sky(s, (lk_sky_desc){.pixels = (const float *)pixels, .width = WIDTH, .height = HEIGHT});
    apply_settings(s->scene, "{'sky': {'occlusion': 0.5}}", NULL);
    expect_level(s, lk_vec(-0.6f, 0, 0), lk_splat(LK_PI * 13 / 6), 0.01f);
    expect_level(s, lk_vec(0.6f, 0, 0), lk_splat(LK_PI * 13 / 6 + 5), 0.01f);
}

static lk_material_desc with_black_holes(stage *s, const char *name) {
    const uint8_t pixel[4] = {0};
    lk_texture_id texture =
        add_texture(s, (lk_texture_desc){.width = 1, .height = 1, .pixels = pixel});
    return (lk_material_desc){.name = name, .base_texture = texture, .emission_texture = texture};
}

// A closed room that emits L and has the albedo a gets π L / (1 − a).
static void albedo_and_emission_replace_textures(stage *s) {
    const box room = {{0, 0, 0}, {1, 1, 1}, true};
    s->desc.texel_size = 0.25f;
    s->desc.samples = 300;
    lk_material_id lining = add_material(s, with_black_holes(s, "Lining"));
    for (int face = 0; face < 6; face++) {
        add_quad(s, face_of(room, face), lining);
    }
    apply_settings(s->scene,
                   "{'emission_factor': 2, 'materials': {'Lin*': {'albedo': [0.5, 0.25, 0], "
                   "'emission': [1, 3, 1], 'emission_factor': 0.5}}}",
                   NULL);
    expect_level(s, lk_vec(0.5f, 0, 0.5f), lk_scale(lk_vec(2, 4, 1), LK_PI), 0.02f);
}

static void opacity_replaces_holes_and_transmission(stage *s) {
    lk_material_desc sheets[] = {
        with_black_holes(s, "Net"), {"Glass", {1, 1, 1}, .transmission = 1}, {.name = "Board"}};
    const float passed[] = {0.7f, 0, 1};
    sheets[0].alpha_mode = LK_ALPHA_MODE_MASK;
    add_floor(s, 0.07f);
    trace_plainly(s, 16);
    add_sun(s, UP, 1, 0);
    for (int i = 0; i < 3; i++) {
        float x = 0.65f * (float)(i - 1);
        add_quad(s, level_quad(lk_vec(x, 0.3f, 0), 0.6f, 0.6f), add_material(s, sheets[i]));
        expect(s, lk_vec(x, 0, 0), UP, lk_splat(passed[i]), 0.01f);
    }
    // It still looks solid, so it keeps its lightmap.
    expect_level(s, lk_vec(0.65f, 0.3f, 0), lk_splat(1), 0.01f);
    apply_settings(s->scene,
                   "{'materials': {'Net': {'opacity': 0.3}, 'Glass': {'opacity': 1}, "
                   "'Board': {'opacity': 0}}}",
                   NULL);
}

static void an_albedo_does_not_tint_what_glass_passes(stage *s) {
    lk_material_desc glass = {"Glass", {1, 0.5f, 1}, .transmission = 1};
    add_floor(s, 0.2f);
    trace_plainly(s, 16);
    add_sun(s, UP, 1, 0);
    add_quad(s, level_quad(UP, 2, 2), add_material(s, glass));
    apply_settings(s->scene, "{'materials': {'Glass': {'albedo': [0.2, 0.2, 0.2]}}}", NULL);
    expect_level(s, ORIGIN, lk_vec(1, 0.5f, 1), 0.01f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_rectangle_flush_with_a_ceiling),
        CASE(a_rectangle_across_the_horizon),
        CASE(a_near_rectangle_casts_a_soft_shadow),
        CASE(a_near_disc_and_a_far_tiny_one),
        CASE(a_disc_casts_a_soft_shadow),
        CASE(ies_profiles_of_all_types),
        CASE(each_falloff_follows_its_formula),
        CASE(the_tree_loses_no_fading_lamp),
        CASE(the_tree_loses_no_rectangle),
        CASE(an_unshadowed_sky_has_ambient_occlusion),
        CASE(an_unshadowed_panorama_adds_to_other_light),
        CASE(albedo_and_emission_replace_textures),
        CASE(an_albedo_does_not_tint_what_glass_passes),
        CASE(opacity_replaces_holes_and_transmission),
    };
    // A group's own set-up would take the place of each case's state.
    void *folder = NULL;
    int failures = enter_empty_folder(&folder) ? 1 : cmocka_run_group_tests(tests, NULL, NULL);
    return leave_and_remove_folder(&folder) || failures;
}
