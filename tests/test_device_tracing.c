// Tracing on each device, against brute force and against geometry whose answers are plain.
#include "kernel/material.h"
#include "support/check.h"
#include "support/tracing.h"

// How close to an edge, a hole's rim or a ray's end a hit must be for either answer to be right.
static const double DOUBT = 2e-4;

// Each way of tracing: one ray at a time, and in lanes.
static const lk_kernel_id HIT_KERNELS[] = {LK_KERNEL_cast, LK_KERNEL_cast_lanes};
static const lk_kernel_id SHADOW_KERNELS[] = {LK_KERNEL_cast_shadow, LK_KERNEL_cast_shadow_lanes};

typedef struct exact_hit {
    double t, u, v;
    bool back;
} exact_hit;

static double triple_product(const double a[3], const double b[3], const double c[3]) {
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
           a[2] * (b[0] * c[1] - b[1] * c[0]);
}

// Cramer's rule.
static exact_hit meet_plane(const lk_triangle *triangle, lk_ray ray) {
    const lk_vec3 *c = triangle->corners;
    const double x = c[0].x, y = c[0].y, z = c[0].z;
    const double first[] = {c[1].x - x, c[1].y - y, c[1].z - z};
    const double second[] = {c[2].x - x, c[2].y - y, c[2].z - z};
    const double offset[] = {ray.origin.x - x, ray.origin.y - y, ray.origin.z - z};
    const double direction[] = {ray.direction.x, ray.direction.y, ray.direction.z};
    double volume = triple_product(direction, first, second);
    return (exact_hit){-triple_product(offset, first, second) / volume,
                       triple_product(direction, offset, second) / volume,
                       triple_product(direction, first, offset) / volume, volume > 0};
}

typedef struct verdict {
    uint32_t triangle;
    exact_hit hit;
    lk_blocking blocking;
    bool doubtful;
} verdict;

static verdict try_every_triangle(const lk_world *world, lk_ray ray) {
    verdict result = {.triangle = LK_NONE, .hit.t = INFINITY, .blocking = LK_CLEAR};
    for (uint32_t i = 0; i < world->triangle_count; i++) {
        exact_hit hit = meet_plane(&world->triangles[i], ray);
        if (hit.u < -DOUBT || hit.v < -DOUBT) {
            continue;
        }
        uint32_t material = world->surfaces[i].material;
        double inside = fmin(fmin(hit.u, hit.v), 1 - hit.u - hit.v);
        inside = fmin(inside, fmin(hit.t - ray.start, ray.end - hit.t));
        inside = material == RIG_CUT_OUT ? fmin(inside, 0.5 - hit.u) : inside;
        result.doubtful |= fabs(inside) < DOUBT;
        if (inside <= 0) {
            continue;
        }
        result.doubtful |= fabs(hit.t - result.hit.t) < DOUBT;
        if (result.blocking != LK_SOLID) {
            result.blocking = material == RIG_GLASS ? LK_SHEER : LK_SOLID;
        }
        if (hit.t < result.hit.t) {
            result.triangle = i;
            result.hit = hit;
        }
    }
    return result;
}

static void check_hits(const rig *r, const verdict *verdicts) {
    for (uint32_t i = 0; i < r->ray_count; i++) {
        if (verdicts[i].doubtful) {
            continue;
        }
        assert_int_equal(r->hits[i].triangle, verdicts[i].triangle);
        if (verdicts[i].triangle != LK_NONE) {
            assert_near(r->hits[i].t, verdicts[i].hit.t, 1e-4);
            assert_near(r->hits[i].u, verdicts[i].hit.u, 2e-3);
            assert_near(r->hits[i].v, verdicts[i].hit.v, 2e-3);
            assert_int_equal(r->hits[i].back, verdicts[i].hit.back);
        }
    }
}

static void check_shadows(const rig *r, const verdict *verdicts) {
    for (uint32_t i = 0; i < r->ray_count; i++) {
        if (!verdicts[i].doubtful) {
            assert_int_equal(r->hits[i].triangle, verdicts[i].blocking);
        }
    }
}

// Counts the certain rays of each lk_blocking.
static void check_against_brute_force(rig *r, uint32_t counts[3]) {
    verdict *verdicts = LK_NEW(&r->context, &r->world.arena, verdict, r->ray_count);
    for (uint32_t i = 0; i < r->ray_count; i++) {
        verdicts[i] = try_every_triangle(&r->world, r->rays[i]);
    }
    load_rig(r);
    for (size_t way = 0; way < LK_COUNT_OF(HIT_KERNELS); way++) {
        cast_rays(r, HIT_KERNELS[way]);
        check_hits(r, verdicts);
        cast_rays(r, SHADOW_KERNELS[way]);
        check_shadows(r, verdicts);
    }
    for (uint32_t i = 0; i < r->ray_count; i++) {
        counts[verdicts[i].blocking] += !verdicts[i].doubtful;
    }
}

static void soups_of_every_small_size_match_brute_force(void **state) {
    rig *r = open_rig(*state, 0, 40, 2000);
    uint32_t counts[3] = {0};
    for (uint32_t size = 0; size <= 40; size++) {
        r->world.triangle_count = r->world.opaque_count = size;
        scatter_soup(r, size + 1);
        check_against_brute_force(r, counts);
    }
    assert_true(counts[LK_SOLID] > 200);
    close_rig(r);
}

static void a_soup_with_glass_and_cut_outs_matches_brute_force(void **state) {
    rig *r = open_rig(*state, 0, 6000, 2000);
    scatter_soup(r, 7);
    const uint32_t opaque_counts[] = {2000, 0};
    for (size_t round = 0; round < LK_COUNT_OF(opaque_counts); round++) {
        r->world.opaque_count = opaque_counts[round];
        for (uint32_t i = r->world.opaque_count; i < r->world.triangle_count; i++) {
            r->world.surfaces[i].material = i % 2 ? RIG_GLASS : RIG_CUT_OUT;
            r->world.shadings[i].paint = i % 2 ? LK_NONE : 0;
        }
        uint32_t counts[3] = {0};
        check_against_brute_force(r, counts);
        assert_true(counts[LK_CLEAR] > 100 && counts[LK_SHEER] > 100 && counts[LK_SOLID] > 100);
    }
    close_rig(r);
}

enum {
    SHELL_SIDE = 12,
    SHELL_TRIANGLES = 6 * SHELL_SIDE * SHELL_SIDE * 2,
};

typedef struct shell {
    float roundness; // 0 for a box, 1 for a ball
    lk_vec3 size, centre;
} shell;

// Faces that share a corner compute it from the same numbers, so the shell is closed exactly.
static lk_vec3 shell_corner(shell s, int face, int column, int row) {
    float p[3];
    p[face % 3] = face < 3 ? -1 : 1;
    p[(face + 1) % 3] = (float)(2 * column - SHELL_SIDE) / SHELL_SIDE;
    p[(face + 2) % 3] = (float)(2 * row - SHELL_SIDE) / SHELL_SIDE;
    lk_vec3 on_box = lk_vec(p[0], p[1], p[2]);
    return lk_add(s.centre, lk_mul(lk_mix(on_box, lk_normalize(on_box), s.roundness), s.size));
}

static void make_shell(shell s, lk_triangle *triangles) {
    for (int cell = 0; cell < SHELL_TRIANGLES / 2; cell++) {
        int face = cell / (SHELL_SIDE * SHELL_SIDE);
        int column = cell % SHELL_SIDE;
        int row = cell / SHELL_SIDE % SHELL_SIDE;
        lk_vec3 near = shell_corner(s, face, column, row);
        lk_vec3 far = shell_corner(s, face, column + 1, row + 1);
        triangles[2 * cell] = (lk_triangle){{near, shell_corner(s, face, column + 1, row), far}};
        triangles[2 * cell + 1] =
            (lk_triangle){{near, far, shell_corner(s, face, column, row + 1)}};
    }
}

static void aim_at_edges(rig *r, shell s, bool at_corners) {
    uint64_t seed = 11;
    for (uint32_t i = 0; i < r->ray_count; i++) {
        const lk_vec3 *corners = r->world.triangles[i / 9 % SHELL_TRIANGLES].corners;
        float along = at_corners ? 0 : (float)next_random(&seed);
        lk_vec3 target = lk_mix(corners[i % 3], corners[(i + 1) % 3], along);
        float wander = i % 5 == 0 ? 0 : 0.5f;
        lk_vec3 origin = lk_add(s.centre, lk_mul(random_point(&seed, wander), s.size));
        r->rays[i] = (lk_ray){origin, 0, lk_sub(target, origin), LK_FAR};
    }
}

// Checks that, in every way of tracing, just the first `count` rays meet something.
static void check_number_met(rig *r, uint32_t count) {
    for (size_t way = 0; way < LK_COUNT_OF(HIT_KERNELS); way++) {
        cast_rays(r, HIT_KERNELS[way]);
        for (uint32_t i = 0; i < r->ray_count; i++) {
            assert_int_equal(r->hits[i].triangle != LK_NONE, i < count);
        }
        cast_rays(r, SHADOW_KERNELS[way]);
        for (uint32_t i = 0; i < r->ray_count; i++) {
            assert_int_equal(r->hits[i].triangle, i < count ? LK_SOLID : LK_CLEAR);
        }
    }
}

static void check_shells_are_closed(const char *choice, bool at_corners) {
    const shell shells[] = {
        {0, {1, 1, 1}, {0, 0, 0}},
        {1, {1, 1, 1}, {0, 0, 0}},
        {0.5f, {0.3f, 0.2f, 0.7f}, {900, -40, 333}},
        {1, {500, 3, 1}, {0.1f, 0.2f, 0.3f}},
        {0.3f, {1e-4f, 1e-4f, 1e-4f}, {0, 0, 0}},
        {0.7f, {1e6f, 1e6f, 1e6f}, {0, 1e6f, 0}},
    };
    rig *r = open_rig(choice, 0, SHELL_TRIANGLES, 9 * SHELL_TRIANGLES);
    for (size_t i = 0; i < LK_COUNT_OF(shells); i++) {
        make_shell(shells[i], r->world.triangles);
        aim_at_edges(r, shells[i], at_corners);
        load_rig(r);
        check_number_met(r, r->ray_count);
    }
    close_rig(r);
}

static void no_ray_leaves_a_closed_shell_by_an_edge(void **state) {
    check_shells_are_closed(*state, false);
}

// Only our own tracer promises this. Embree's robust test lets through about one in a thousand of
// the rays that are aimed exactly at a corner.
static void no_ray_leaves_a_closed_shell_by_a_corner(void **state) {
    check_shells_are_closed(*state, true);
}

static const lk_triangle FLOOR = {{{-1024, 0, -1024}, {-1024, 0, 3072}, {3072, 0, -1024}}};

static void only_what_is_strictly_within_a_sound_ray_is_met(void **state) {
    const lk_vec3 above = {0, 1, 0};
    const lk_vec3 down = {0, -1, 0};
    const lk_ray rays[] = {
        {above, 0.999f, down, 1.001f},
        {above, 0, down, 1},
        {above, 1, down, 2},
        {above, 2, down, 0.5f},
        {above, 0, down, 0},
        {above, 0, down, -1},
        {above, 0, down, NAN},
        {{0, 0, 0}, 0, down, 1},
        {above, 0, {0, 0, 0}, LK_FAR},
        {above, 0, {NAN, -1, 0}, LK_FAR},
        {above, 0, {0, -INFINITY, 0}, LK_FAR},
        {{0, NAN, 0}, 0, down, LK_FAR},
        {{0, 1e25f, 0}, 0, down, LK_FAR},
        {{-2000, 0, 0}, 0, {1, 0, 0}, LK_FAR},
        {above, 0, {1, 0, 0}, LK_FAR},
        {above, 0, {0, 1, 0}, LK_FAR},
    };
    rig *r = open_rig(*state, 0, 1, LK_COUNT_OF(rays));
    r->world.triangles[0] = FLOOR;
    memcpy(r->rays, rays, sizeof rays);
    load_rig(r);
    check_number_met(r, 1);
    close_rig(r);
}

static void rays_from_just_above_a_large_floor_do_not_meet_it(void **state) {
    rig *r = open_rig(*state, 0, 1, 4000);
    r->world.triangles[0] = FLOOR;
    uint64_t seed = 3;
    for (uint32_t i = 0; i < r->ray_count; i++) {
        r->rays[i].origin = random_point(&seed, 100);
        r->rays[i].origin.y = 1e-6f;
        r->rays[i].direction = random_point(&seed, 1);
        r->rays[i].direction.y = fabsf(r->rays[i].direction.y);
        r->rays[i].end = LK_FAR;
    }
    load_rig(r);
    check_number_met(r, 0);
    close_rig(r);
}

static void one_of_many_coincident_triangles_is_met(void **state) {
    rig *r = open_rig(*state, 0, 20000, 8);
    for (uint32_t i = 0; i < r->world.triangle_count; i++) {
        r->world.triangles[i] = FLOOR;
    }
    for (uint32_t i = 0; i < r->ray_count; i++) {
        lk_vec3 direction = lk_vec(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1);
        r->rays[i] = (lk_ray){lk_scale(direction, -3), 0, direction, LK_FAR};
    }
    load_rig(r);
    cast_rays(r, LK_KERNEL_cast);
    // Embree settles a tie by the order of its tree, and our own tracer by the lower number.
    uint32_t last = strcmp(*state, "cpu") == 0 ? r->world.triangle_count - 1 : 0;
    for (uint32_t i = 0; i < r->ray_count; i++) {
        assert_in_range(r->hits[i].triangle, 0, last);
        assert_near(r->hits[i].t, 3, 1e-5);
    }
    close_rig(r);
}

// Half of the triangles repeat others, so that many hits are ties.
static rig *cast_into_doubled_soup(const char *choice, int threads) {
    rig *r = open_rig(choice, threads, 40000, 8000);
    scatter_soup(r, 5);
    memcpy(r->world.triangles + 20000, r->world.triangles, 20000 * sizeof(lk_triangle));
    load_rig(r);
    cast_rays(r, LK_KERNEL_cast_lanes);
    return r;
}

static void hits_do_not_depend_on_the_number_of_threads(void **state) {
    rig *alone = cast_into_doubled_soup(*state, 1);
    size_t size = alone->ray_count * sizeof(lk_hit);
    void *expected = test_malloc(size);
    memcpy(expected, alone->hits, size);
    uint32_t met = 0;
    for (uint32_t i = 0; i < alone->ray_count; i++) {
        met += alone->hits[i].triangle != LK_NONE;
    }
    assert_true(met > alone->ray_count / 2);
    // Embree's devices share one pool of threads, so only one may be open.
    close_rig(alone);
    rig *together = cast_into_doubled_soup(*state, 5);
    assert_memory_equal(together->hits, expected, size);
    close_rig(together);
    test_free(expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_BOTH_DEVICES(soups_of_every_small_size_match_brute_force),
        ON_BOTH_DEVICES(a_soup_with_glass_and_cut_outs_matches_brute_force),
        ON_BOTH_DEVICES(no_ray_leaves_a_closed_shell_by_an_edge),
        ON_DEVICE(no_ray_leaves_a_closed_shell_by_a_corner, "opencl:0"),
        ON_BOTH_DEVICES(only_what_is_strictly_within_a_sound_ray_is_met),
        ON_BOTH_DEVICES(rays_from_just_above_a_large_floor_do_not_meet_it),
        ON_BOTH_DEVICES(one_of_many_coincident_triangles_is_met),
        ON_BOTH_DEVICES(hits_do_not_depend_on_the_number_of_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
