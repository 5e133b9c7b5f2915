// Meshes that break unwrappers, under each way of packing. The audit fails on any point that lies
// in two triangles and on any thin gutter; this adds that no texel mixes places that are far apart.
#include "support/layout_trial.h"

static const float TURN = 2 * LK_PI;

static const lk_atlas_options PACKINGS[] = {
    {.gutter = 2},
    {.gutter = 1, .uv_per_mesh = true},
    {.gutter = 3, .block_align = true, .power_of_two = true},
};

static void check_packings(layout_trial *t, float texel_size) {
    for (size_t i = 0; i < LK_COUNT_OF(PACKINGS); i++) {
        t->options = PACKINGS[i];
        // Or a fault could hide in a face without texels.
        t->options.keep_hidden_faces = true;
        lay_out(t, texel_size, 1024);
        assert_true(t->audit.covered_texels > 0);
        assert_true(t->audit.area_without_texels < 1e-3 * (double)t->audit.covered_texels);
        assert_true(t->audit.widest_spread < 3);
        assert_true(!t->options.block_align || t->audit.shared_blocks == 0);
    }
}

static lk_vec3 random_point(uint64_t *seed, float reach) {
    float x = (float)next_random(seed);
    float y = (float)next_random(seed);
    return lk_scale(lk_sub(lk_vec(x, y, (float)next_random(seed)), lk_splat(0.5f)), 2 * reach);
}

static float pitch;

static lk_vec3 ramp(float u, float v) {
    return lk_vec((3 + 2 * u) * cosf(3 * TURN * v), (3 + 2 * u) * sinf(3 * TURN * v),
                  3 * pitch * v);
}

static void a_helical_ramp_of_three_turns(void **state) {
    layout_trial *t = *state;
    uint64_t seed = 1;
    for (int round = 0; round < 6; round++) {
        clear_trial(t);
        pitch = 0.5f + 3 * (float)next_random(&seed);
        begin_mesh(&t->shop);
        add_surface(&t->shop, ramp, 1 + (uint32_t)round, 60 + (uint32_t)(200 * next_random(&seed)),
                    true);
        check_packings(t, 0.1f);
    }
}

static lk_vec3 strip(float u, float v) {
    return lk_vec(500 * u, 0.1f * v, 0);
}

static void a_strip_of_500_metres(void **state) {
    layout_trial *t = *state;
    for (uint32_t columns = 25; columns < 3000; columns *= 10) {
        clear_trial(t);
        begin_mesh(&t->shop);
        add_surface(&t->shop, strip, columns, 1, false);
        check_packings(t, 0.05f);
        assert_near(t->audit.median_density, 1, 0.01);
    }
}

static void a_hundred_thousand_loose_triangles(void **state) {
    layout_trial *t = *state;
    uint64_t seed = 2;
    begin_mesh(&t->shop);
    lk_scene_primitive *soup = add_loose_triangles(&t->shop, 100000);
    for (uint32_t i = 0; i < soup->triangle_count; i++) {
        lk_vec3 a = random_point(&seed, 10);
        lk_vec3 b = lk_add(a, random_point(&seed, 0.15f));
        set_triangle(soup, i, a, b, lk_add(a, random_point(&seed, 0.15f)));
    }
    check_packings(t, 0.1f);
}

static lk_vec3 hills(float u, float v) {
    return lk_vec(8 * u, 8 * v, 0.4f * sinf(7 * u) * cosf(5 * v));
}

static lk_vec3 corner_of(const lk_scene_primitive *primitive, size_t corner) {
    const float *p = &primitive->positions[3 * corner];
    return lk_vec(p[0], p[1], p[2]);
}

// A grid has three edges for every two triangles, and a fin stands on three in ten of them.
static void a_mesh_with_three_edges_in_ten_not_manifold(void **state) {
    layout_trial *t = *state;
    uint64_t seed = 3;
    begin_mesh(&t->shop);
    lk_scene_primitive ground = *add_surface(&t->shop, hills, 40, 40, true);
    lk_scene_primitive *fins =
        add_loose_triangles(&t->shop, ground.triangle_count / 2 * 3 * 36 / 100);
    for (uint32_t i = 0; i < fins->triangle_count; i++) {
        size_t edge = (size_t)(next_random(&seed) * 3 * ground.triangle_count);
        lk_vec3 a = corner_of(&ground, edge);
        lk_vec3 b = corner_of(&ground, edge - edge % 3 + (edge + 1) % 3);
        set_triangle(fins, i, b, a, lk_add(lk_mix(a, b, 0.5f), random_point(&seed, 0.2f)));
    }
    check_packings(t, 0.05f);
}

// NOLINTNEXTLINE(misc-no-recursion)
static void add_dome(lk_scene_primitive *ball, uint32_t *count, lk_vec3 a, lk_vec3 b, lk_vec3 c,
                     int depth) {
    if (depth == 0) {
        set_triangle(ball, (*count)++, a, b, c);
        return;
    }
    lk_vec3 ab = lk_normalize(lk_add(a, b));
    lk_vec3 bc = lk_normalize(lk_add(b, c));
    lk_vec3 ca = lk_normalize(lk_add(c, a));
    add_dome(ball, count, a, ab, ca, depth - 1);
    add_dome(ball, count, ab, b, bc, depth - 1);
    add_dome(ball, count, ca, bc, c, depth - 1);
    add_dome(ball, count, ab, bc, ca, depth - 1);
}

static lk_vec3 icosahedron_corner(int number) {
    float longer = number & 1 ? -1.618034f : 1.618034f;
    float shorter = number & 2 ? -1 : 1;
    const lk_vec3 corners[] = {{0, shorter, longer}, {shorter, longer, 0}, {longer, 0, shorter}};
    return lk_normalize(corners[number / 4]);
}

// The faces are the triples of neighbouring corners that run counter-clockwise.
static lk_scene_primitive *add_icosphere(model_shop *shop, int depth) {
    lk_scene_primitive *ball = add_loose_triangles(shop, 20u << 2 * depth);
    uint32_t count = 0;
    for (int i = 0; i < 12 * 12 * 12; i++) {
        lk_vec3 a = icosahedron_corner(i % 12);
        lk_vec3 b = icosahedron_corner(i / 12 % 12);
        lk_vec3 c = icosahedron_corner(i / 144);
        bool is_face = lk_min(lk_dot(a, b), lk_min(lk_dot(b, c), lk_dot(c, a))) > 0.4f;
        if (is_face && i % 12 < i / 12 % 12 && i % 12 < i / 144 &&
            lk_dot(lk_cross(a, b), c) > 0.1f) {
            add_dome(ball, &count, a, b, c, depth);
        }
    }
    assert_int_equal(count, ball->triangle_count);
    return ball;
}

static void icospheres(void **state) {
    layout_trial *t = *state;
    for (int depth = 0; depth <= 5; depth++) {
        for (int smooth = 0; smooth < 2; smooth++) {
            clear_trial(t);
            begin_mesh(&t->shop);
            lk_scene_primitive *ball = add_icosphere(&t->shop, depth);
            ball->normals = smooth ? ball->positions : NULL;
            check_packings(t, 0.04f);
            assert_near(t->audit.median_density, 1, 0.06);
            assert_true(!smooth || t->audit.charts <= 20);
        }
    }
}

static void faces_without_area_among_others(void **state) {
    layout_trial *t = *state;
    uint64_t seed = 4;
    begin_mesh(&t->shop);
    lk_scene_primitive *ground = add_surface(&t->shop, hills, 30, 30, true);
    for (size_t i = 0; i < ground->triangle_count; i++) {
        lk_vec3 a = corner_of(ground, 3 * i);
        lk_vec3 b = corner_of(ground, 3 * i + 1);
        const lk_vec3 ends[][2] = {{a, a}, {b, a}, {b, lk_mix(a, b, 0.5f)}};
        size_t kind = (size_t)(10 * next_random(&seed));
        if (kind < LK_COUNT_OF(ends)) {
            set_triangle(ground, i, a, ends[kind][0], ends[kind][1]);
        }
    }
    check_packings(t, 0.05f);
}

static void one_mesh_at_every_scale(void **state) {
    layout_trial *t = *state;
    size_t texels[9];
    for (int exponent = -4; exponent <= 4; exponent++) {
        float scale = powf(10, (float)exponent);
        clear_trial(t);
        begin_mesh(&t->shop);
        lk_scene_primitive *ground = add_surface(&t->shop, hills, 20, 20, true);
        for (uint32_t i = 0; i < 3 * ground->vertex_count; i++) {
            ground->positions[i] *= scale;
        }
        check_packings(t, 0.1f * scale);
        texels[exponent + 4] = t->audit.covered_texels;
        assert_near((double)texels[exponent + 4] / (double)texels[0], 1, 0.01);
    }
}

// From specks far smaller than a texel to triangles of many texels, in one scene.
static void instances_at_every_scale(void **state) {
    layout_trial *t = *state;
    begin_mesh(&t->shop);
    add_icosphere(&t->shop, 1);
    for (int exponent = -4; exponent <= 4; exponent++) {
        double scale = pow(10, exponent);
        add_scaled_instance(&t->shop, scale, scale, scale);
        add_scaled_instance(&t->shop, 1.6 * scale, -1.6 * scale, 1.6 * scale);
    }
    check_packings(t, 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAYOUT_TEST(a_helical_ramp_of_three_turns),
        LAYOUT_TEST(a_strip_of_500_metres),
        LAYOUT_TEST(a_hundred_thousand_loose_triangles),
        LAYOUT_TEST(a_mesh_with_three_edges_in_ten_not_manifold),
        LAYOUT_TEST(icospheres),
        LAYOUT_TEST(faces_without_area_among_others),
        LAYOUT_TEST(one_mesh_at_every_scale),
        LAYOUT_TEST(instances_at_every_scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
