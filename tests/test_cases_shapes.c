// Edges, seams, curves and instances, against closed forms.
#include "support/closed_forms.h"

// A convex shape cannot light itself. Two of its faces are exactly edge-on to the sun.
static void hard_edges_stay_hard(stage *s) {
    const box block = {.low = {0, 0, 0}, .high = {0.93f, 1.17f, 0.74f}};
    const lk_vec3 towards_sun = {0.28f, 0.96f, 0};
    add_box(s, block, add_grey(s, 0.6f));
    add_sun(s, towards_sun, 100, 0);
    for (int i = 0; i < 6; i++) {
        quad face = face_of(block, i);
        expect_even(s, face, 100 * lk_max(lk_dot(normal_of(face), towards_sun), 0), 0.5f);
    }
}

static void set_quad_corners(lk_vec3 corners[6], quad q) {
    static const float places[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    for (int i = 0; i < 6; i++) {
        corners[i] = point_on(q, places[i][0], places[i][1]);
    }
}

static void a_floor_of_slivers_is_lit_along_its_length(stage *s) {
    enum {
        STRIPS = 1000
    };
    const lk_vec3 lamp = {0.2f, 1.5f, 0.1f};
    const float width = 4e-4f;
    static lk_vec3 corners[STRIPS][6];
    for (int i = 0; i < STRIPS; i++) {
        set_quad_corners(corners[i], level_quad(lk_vec(width * (float)i, 0, 0), width, 4));
    }
    add_shape(s, add_mesh(s, (lk_primitive_desc){.vertex_count = 6 * STRIPS,
                                                 .positions = (const float *)corners}));
    add_lamp(s, lamp, 10);
    for (int i = -3; i <= 3; i++) {
        lk_vec3 point = lk_vec(0.2f, 0, 0.5f * (float)i);
        expect_level(s, point, lk_splat(10 * level_lux_from_lamp(lamp, point)), 0.03f);
    }
}

static const float PLEAT_WIDTH = 0.17f;

static lk_vec3 on_curtain(float x, float z) {
    return lk_vec(x, 0.04f * sinf(2 * LK_PI * x / PLEAT_WIDTH), z);
}

static lk_vec3 curtain_normal(float x) {
    lk_vec3 along = lk_sub(on_curtain(x + 1e-3f, 0), on_curtain(x - 1e-3f, 0));
    return lk_normalize(lk_vec(-along.y, along.x, 0));
}

// A pleat parts sun from shade as a wall does, but has no room behind it to keep dark. It is under
// two texels wide, so its sunny side may be blurred with its shaded one, but not replaced by it.
static void pleats_keep_their_sunny_sides(stage *s) {
    enum {
        STRIPS = 300
    };
    const lk_vec3 towards_sun = lk_normalize(lk_vec(-0.82f, 0.57f, 0));
    static lk_vec3 corners[STRIPS][6];
    static lk_vec3 normals[STRIPS][6];
    for (int i = 0; i < STRIPS; i++) {
        lk_vec3 from = on_curtain(0.004f * (float)i, 0);
        lk_vec3 to = on_curtain(0.004f * (float)(i + 1), 0);
        set_quad_corners(corners[i], (quad){from, lk_vec(0, 0, 0.5f), lk_sub(to, from)});
        for (int j = 0; j < 6; j++) {
            normals[i][j] = curtain_normal(corners[i][j].x);
        }
    }
    lk_material_id cloth = add_material(s, (lk_material_desc){.double_sided = true});
    add_shape(s, add_mesh(s, (lk_primitive_desc){.vertex_count = 6 * STRIPS,
                                                 .positions = (const float *)corners,
                                                 .normals = (const float *)normals,
                                                 .material = cloth}));
    add_sun(s, towards_sun, 1, 0);
    // An even blur of both sides would lose 57 %.
    s->mean_within = 0.57f;
    for (int pleat = 1; pleat < 7; pleat++) {
        float x = ((float)pleat + 0.17f) * PLEAT_WIDTH;
        float lux = lk_dot(curtain_normal(x), towards_sun);
        expect(s, on_curtain(x, 0.25f), curtain_normal(x), lk_splat(lux), 0.75f * lux);
    }
}

static lk_vec3 random_vector(uint64_t *seed) {
    float x = (float)next_random(seed);
    float y = (float)next_random(seed);
    return lk_vec(x, y, (float)next_random(seed));
}

// Points, lines, needles and specks, beside the block and out of its sunlight.
static void degenerate_faces_do_no_harm(stage *s) {
    enum {
        FACES = 120
    };
    lk_vec3 corners[FACES][3];
    uint64_t seed = 7;
    for (int i = 0; i < FACES; i++) {
        lk_vec3 start = lk_add(random_vector(&seed), lk_vec(0, 0, 2));
        lk_vec3 along = lk_scale(random_vector(&seed), i % 4 == 0 ? 0 : 0.5f);
        lk_vec3 across = lk_scale(random_vector(&seed), i % 4 < 2 ? 0 : 1e-6f);
        corners[i][0] = start;
        corners[i][1] = lk_add_scaled(start, along, i % 4 == 3 ? 1e-5f : 1);
        corners[i][2] = lk_add(lk_mix(start, corners[i][1], 0.5f), across);
    }
    add_shape(s, add_mesh(s, (lk_primitive_desc){.vertex_count = 3 * FACES,
                                                 .positions = (const float *)corners}));
    hard_edges_stay_hard(s);
}

enum {
    RINGS = 9,
    SECTORS = 14,
};

static lk_vec3 globe_point(int ring, int sector) {
    float polar = LK_PI * (float)ring / RINGS;
    float azimuth = 2 * LK_PI * (float)(sector % SECTORS) / SECTORS;
    float radius = ring % RINGS ? sinf(polar) : 0;
    return lk_vec(radius * cosf(azimuth), cosf(polar), radius * sinf(azimuth));
}

// Its light follows the shading normals, with no facets at the shadow's edge.
static void a_coarse_smooth_sphere_shades_smoothly(stage *s) {
    const lk_vec3 towards_sun = lk_normalize(lk_vec(0.7f, 0.45f, -0.4f));
    lk_vec3 corners[2 * RINGS * SECTORS][3];
    uint32_t count = 0;
    for (int i = 0; i < 2 * RINGS * SECTORS; i++) {
        int ring = i / 2 / SECTORS;
        int sector = i / 2 % SECTORS;
        lk_vec3 *c = corners[count];
        c[0] = globe_point(ring, sector);
        c[1] = globe_point(ring + i % 2, sector + 1);
        c[2] = globe_point(ring + 1, sector + 1 - i % 2);
        lk_vec3 face = lk_cross(lk_sub(c[1], c[0]), lk_sub(c[2], c[0]));
        if (lk_length(face) > 0) {
            count++;
            lk_vec3 points[2] = {lk_interpolate(c[0], c[1], c[2], 0.3f, 0.35f),
                                 lk_interpolate(c[0], c[1], c[2], 0.6f, 0.01f)};
            for (int j = 0; j < 2; j++) {
                float lux = lk_max(lk_dot(lk_normalize(points[j]), towards_sun), 0);
                expect(s, points[j], face, lk_splat(lux), 0.06f);
            }
        }
    }
    s->desc.texel_size = 0.06f;
    add_shape(s, add_mesh(s, (lk_primitive_desc){.vertex_count = 3 * count,
                                                 .positions = (const float *)corners,
                                                 .normals = (const float *)corners,
                                                 .material = add_grey(s, 0)}));
    add_sun(s, towards_sun, 1, 0);
}

// Inside a sphere, bounced light is even, however it was first cast. Here it is cast at the top
// from close by, and read in the lower half. A lamp, if any, also shines there directly.
static void expect_even_bounce(stage *s, float lumens, float lamp_candela, lk_vec3 lamp) {
    enum {
        BANDS = 24
    };
    const float radius = 2;
    const float albedo = 0.7f;
    static lk_vec3 corners[4 * BANDS * BANDS][3];
    for (int i = 0; i < 4 * BANDS * BANDS; i++) {
        const int band = i / 2 / (2 * BANDS);
        const int sector = i / 2 % (2 * BANDS);
        const int steps[3][2] = {{0, 0}, {1, 1 - i % 2}, {i % 2, 1}};
        for (int j = 0; j < 3; j++) {
            float polar = LK_PI * (float)(band + steps[j][0]) / BANDS;
            float turn = LK_PI * (float)((sector + steps[j][1]) % (2 * BANDS)) / BANDS;
            corners[i][j] = lk_scale(
                lk_vec(cosf(polar), sinf(polar) * sinf(turn), sinf(polar) * cosf(turn)), radius);
        }
        lk_vec3 point = lk_interpolate(corners[i][0], corners[i][1], corners[i][2], 0.3f, 0.3f);
        if (point.y < -0.5f && i % 7 == 0) {
            lk_vec3 normal = lk_scale(lk_normalize(point), -1);
            lk_vec3 way = lk_sub(lamp, point);
            float lux = lumens * albedo / (4 * LK_PI * radius * radius * (1 - albedo)) +
                        lamp_candela * lk_dot(normal, lk_normalize(way)) / lk_dot(way, way);
            expect(s, point, normal, lk_splat(lux), 0.15f * lux);
        }
    }
    add_shape(s, add_mesh(s, (lk_primitive_desc){.vertex_count = 12 * BANDS * BANDS,
                                                 .positions = (const float *)corners,
                                                 .material = add_grey(s, albedo)}));
    // As many as a large scene gets.
    s->desc.samples = 60;
}

static void a_lamp_against_the_wall_lights_a_sphere_evenly(stage *s) {
    const lk_vec3 lamp = {0.06f, 1.97f, 0.08f};
    s->mean_within = 0.03f;
    add_lamp(s, lamp, 10);
    expect_even_bounce(s, 4 * LK_PI * 10, 10, lamp);
}

// The emitter is too small to shade its own glow.
static void a_cove_light_lights_a_sphere_evenly(stage *s) {
    const float side = 0.01f;
    const float luminance = 1e5f;
    s->mean_within = 0.08f;
    // Only one gather ray in a thousand hits the glow. With fewer texels, and so fewer rays, chance
    // alone would move the mean by that much.
    s->desc.texel_size = 0.05f;
    add_quad(s, level_quad(lk_vec(0.03f, 1.85f, 0), side, side),
             add_material(s, (lk_material_desc){.emission = {luminance, luminance, luminance}}));
    expect_even_bounce(s, LK_PI * luminance * side * side, 0, lk_splat(0));
}

static void scaled_and_mirrored_instances_get_their_own_light(stage *s) {
    const lk_vec3 lamp = {0.4f, 2.6f, 0.3f};
    const lk_vec3 scales[] = {{1, 1, 1}, {3, 3, 3}, {6, 1, 0.5f}, {-1, 1, 1}, {0.4f, 1, -0.4f}};
    const lk_vec3 shifts[] = {{0, 0, 0}, {2.2f, 0, 0}, {0, 0, 2}, {-1.5f, 0, 0}, {0, 0, -1}};
    const quad tile = level_quad(lk_splat(0), 0.9f, 0.9f);
    lk_mesh_id mesh = add_quad_mesh(s, tile, add_grey(s, 0.6f), NULL);
    add_lamp(s, lamp, 70);
    for (int i = 0; i < 5; i++) {
        add_instance(s, mesh, scales[i], shifts[i]);
        s->area += 0.9f * 0.9f * fabsf(scales[i].x * scales[i].z);
        const float places[3] = {0.02f, 0.45f, 0.98f};
        for (int j = 0; j < 3 * 3; j++) {
            lk_vec3 local = point_on(tile, places[j % 3], places[j / 3]);
            lk_vec3 point = lk_add(lk_mul(local, scales[i]), shifts[i]);
            expect_level(s, point, lk_splat(70 * level_lux_from_lamp(lamp, point)), 0.025f);
        }
    }
}

static void expect_seamless(stage *s, quad shade, lk_vec3 on_seam, lk_vec3 across) {
    for (int side = -1; side <= 1; side += 2) {
        lk_vec3 point = lk_add_scaled(on_seam, across, 0.003f * (float)side);
        expect_level(s, point, lk_splat(LK_PI - level_lux_from_quad(shade, point)), 0.015f);
    }
    expectation *last = &s->expectations[s->count - 1];
    last->step_within = 0.005f * last->lux.x;
}

// Two large tiles lie along three small ones, under the sky and a black plate.
static void floor_tiles_show_no_seams(stage *s) {
    const quad shade = level_quad(lk_vec(0.2f, 1.1f, -0.15f), 0.9f, 0.8f);
    lk_mesh_id tile = add_quad_mesh(s, level_quad(lk_splat(0), 1, 1), add_grey(s, 0.6f), NULL);
    for (int i = 0; i < 2; i++) {
        add_instance(s, tile, lk_splat(1.53f), lk_vec(1.53f * ((float)i - 0.5f), 0, -0.765f));
    }
    for (int i = 0; i < 3; i++) {
        add_instance(s, tile, lk_splat(1.02f), lk_vec(1.02f * (float)(i - 1), 0, 0.51f));
    }
    add_quad(s, shade, add_grey(s, 0));
    set_sky(s, (lk_sky_desc){.color = {1, 1, 1}});
    for (int i = 0; i < 12; i++) {
        float t = ((float)i + 0.4f) / 12;
        expect_seamless(s, shade, lk_vec(3 * t - 1.5f, 0, 0), lk_vec(0, 0, 1));
        expect_seamless(s, shade, lk_vec(0, 0, -1.5f * t), lk_vec(1, 0, 0));
        expect_seamless(s, shade, lk_vec(0.51f, 0, t), lk_vec(1, 0, 0));
    }
}

static lk_bake *bake_busy_scene(uint32_t threads) {
    stage *s = open_stage(1);
    floor_tiles_show_no_seams(s);
    add_box(s, (box){.low = {-1, -0.1f, -0.3f}, .high = {-0.4f, 0.6f, 0.4f}}, add_grey(s, 0.8f));
    add_quad(s, flipped(level_quad(lk_vec(1, 0.5f, 0), 0.2f, 0.2f)),
             add_material(s, (lk_material_desc){.emission = {30, 20, 10}}));
    add_light(s, (lk_light_desc){.position = {-1, 1.5, 1}, .intensity = 5, .radius = 0.2f});
    add_sun(s, lk_vec(1, 2, 1), 10, 2);
    s->desc.threads = threads;
    lk_bake *bake = bake_stage(s);
    close_stage(s);
    return bake;
}

static void any_number_of_threads_gives_the_same_bytes(void **state) {
    (void)state;
    lk_bake *first = bake_busy_scene(1);
    lk_atlas_info expected = lk_bake_atlas(first, 0);
    assert_int_equal(lk_bake_atlas_count(first), 1);
    for (uint32_t threads = 2; threads <= 3; threads++) {
        lk_bake *bake = bake_busy_scene(threads);
        lk_atlas_info atlas = lk_bake_atlas(bake, 0);
        assert_int_equal(atlas.width, expected.width);
        assert_int_equal(atlas.height, expected.height);
        assert_memory_equal(atlas.pixels, expected.pixels,
                            sizeof(float[3]) * atlas.width * atlas.height);
        lk_bake_free(bake);
    }
    lk_bake_free(first);
}

// Half of the floor's rays meet one-sided backs, which must not pass for being buried. Each
// shadow is two whole texels wide, so every texel has all of the sun or none.
static void shadows_of_one_sided_slats_have_no_speckles(void **state) {
    (void)state;
    stage *s = open_stage(0);
    add_quad(s, level_quad(lk_splat(0), 8, 8), add_grey(s, 0.5f));
    for (int i = -10; i < 10; i++) {
        add_quad(s, level_quad(lk_vec(0.4f * (float)i + 0.1f, 1, 0), 0.2f, 8), add_grey(s, 0));
    }
    add_sun(s, lk_vec(0, 1, 0), LK_PI, 0);
    lk_bake *bake = bake_stage(s);
    lk_atlas_info atlas = lk_bake_atlas(bake, 0);
    for (size_t i = 0; i < 3 * (size_t)atlas.width * atlas.height; i++) {
        assert_near(atlas.pixels[i], atlas.pixels[i] > 0.5f ? 1 : 0, 0.05);
    }
    lk_bake_free(bake);
    close_stage(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(hard_edges_stay_hard),
        CASE(a_floor_of_slivers_is_lit_along_its_length),
        CASE(pleats_keep_their_sunny_sides),
        CASE(degenerate_faces_do_no_harm),
        CASE(a_coarse_smooth_sphere_shades_smoothly),
        CASE(a_lamp_against_the_wall_lights_a_sphere_evenly),
        CASE(a_cove_light_lights_a_sphere_evenly),
        CASE(scaled_and_mirrored_instances_get_their_own_light),
        CASE(floor_tiles_show_no_seams),
        cmocka_unit_test(shadows_of_one_sided_slats_have_no_speckles),
        cmocka_unit_test(any_number_of_threads_gives_the_same_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
