// Texel coverage, against areas and centroids from geometry and from point sampling.
#include "atlas/coverage.h"
#include "kernel/surface.h"
#include "support/check.h"
#include "support/flat_world.h"

static lk_coverage cover(const lk_world *world, int threads) {
    lk_context context = {.threads = threads};
    lk_coverage coverage;
    assert_true(lk_find_coverage(&context, world, &coverage));
    return coverage;
}

static void add_triangle(lk_world *world, lk_vec2 a, lk_vec2 b, lk_vec2 c) {
    add_flat_chart(world, &(flat_chart){.corner_count = 3, .corners = {a, b, c}, .place = a});
}

static lk_vec3 white(double x, double y) {
    (void)x;
    (void)y;
    return lk_splat(1);
}

static double distance_from_centre(const lk_world *world, const lk_texel *texel,
                                   const lk_site *site) {
    lk_data data = lk_world_data(world);
    const lk_page *page = &world->pages[world->surfaces[site->triangle].atlas];
    uint32_t row = (texel->pixel - page->first_pixel) / page->width;
    uint32_t column = (texel->pixel - page->first_pixel) % page->width;
    lk_vec2 at = lk_atlas_point_at(&data, site->triangle, site->u, site->v);
    assert_near(at.x, column + 0.5, 0.5001);
    assert_near(at.y, row + 0.5, 0.5001);
    return hypot(at.x - (column + 0.5), at.y - (row + 0.5));
}

// Checks all that the header promises, and returns the covered area.
static double check_contract(const lk_world *world, const lk_coverage *coverage) {
    double total = 0;
    uint32_t next_site = 0;
    for (uint32_t i = 0; i < coverage->texel_count; i++) {
        const lk_texel *texel = &coverage->texels[i];
        assert_true(i == 0 || texel->pixel > texel[-1].pixel);
        assert_true(texel->area > 0 && texel->area <= 1);
        assert_in_range(texel->site_count, 1, LK_MAX_SITES);
        assert_int_equal(texel->first_site, next_site);
        const lk_site *sites = &coverage->sites[next_site];
        double area = 0;
        for (const lk_site *site = sites; site < sites + texel->site_count; site++) {
            assert_true(site->u >= 0 && site->v >= 0 && site->u + site->v <= 1);
            assert_true(distance_from_centre(world, texel, site) >
                        distance_from_centre(world, texel, sites) - 1e-4);
            area += site->area;
        }
        assert_near(area, texel->area, 1e-5 * texel->area);
        next_site += texel->site_count;
        total += area;
    }
    assert_int_equal(coverage->site_count, next_site);
    return total;
}

static lk_vec2 random_point(uint64_t *seed, double size) {
    double x = 2 + size * next_random(seed);
    return (lk_vec2){(float)x, (float)(2 + size * next_random(seed))};
}

static void sites_add_up_to_the_triangle_and_its_centroid(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int trial = 0; trial < 300; trial++) {
        double size = trial % 3 == 0 ? 3 : 90;
        lk_vec2 a = random_point(&seed, size);
        lk_vec2 b = random_point(&seed, size);
        lk_vec2 c = trial % 3 == 1 ? (lk_vec2){b.x + 0.4f, b.y - 0.3f} : random_point(&seed, size);
        lk_world world = make_flat_world(96, 1);
        add_triangle(&world, a, b, c);
        lk_coverage coverage = cover(&world, 1);
        double area = fabsf((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)) / 2;
        double slack = 1e-3 * size; // barely covered texels along the edges are dropped
        assert_near(check_contract(&world, &coverage), area, slack);
        double moments[2] = {0};
        for (uint32_t i = 0; i < coverage.site_count; i++) {
            moments[0] += coverage.sites[i].u * coverage.sites[i].area;
            moments[1] += coverage.sites[i].v * coverage.sites[i].area;
        }
        assert_near(moments[0], area / 3, slack);
        assert_near(moments[1], area / 3, slack);
        lk_arena_free(&coverage.arena);
        lk_arena_free(&world.arena);
    }
}

static void each_texel_agrees_with_point_sampling_on_any_threads(void **state) {
    (void)state;
    lk_world world = make_flat_world(150, 4);
    flat_chart chart = flat_rectangle(0, 0, 90, 21.3f, (lk_vec2){40.2f, 25.7f});
    chart.turn = 1.1f;
    add_flat_chart(&world, &chart);
    chart.atlas = 1;
    chart.mirrored = true;
    add_flat_chart(&world, &chart);
    lk_lightmaps sampled = light_flat_world(&world, white, 0);
    lk_coverage coverage = cover(&world, 1);
    assert_near(check_contract(&world, &coverage), 2 * 90 * 21.3, 0.02);
    for (uint32_t i = 0; i < coverage.texel_count; i++) {
        assert_near(coverage.texels[i].area, sampled.coverage[coverage.texels[i].pixel], 0.03);
    }
    lk_coverage again = cover(&world, 3);
    assert_int_equal(again.site_count, coverage.site_count);
    assert_memory_equal(again.texels, coverage.texels, coverage.texel_count * sizeof(lk_texel));
    assert_memory_equal(again.sites, coverage.sites, coverage.site_count * sizeof(lk_site));
    lk_arena_free(&again.arena);
    lk_arena_free(&coverage.arena);
    lk_arena_free(&sampled.arena);
    lk_arena_free(&world.arena);
}

static void rounding_spill_is_dropped(void **state) {
    (void)state;
    const float spills[] = {0, 2e-4f};
    for (size_t i = 0; i < LK_COUNT_OF(spills); i++) {
        lk_world world = make_flat_world(96, 2);
        float side = 32 + 2 * spills[i];
        flat_chart chart =
            flat_rectangle(0, 0, side, side, (lk_vec2){32 - spills[i], 32 - spills[i]});
        add_flat_chart(&world, &chart);
        lk_coverage coverage = cover(&world, 0);
        assert_near(check_contract(&world, &coverage), 32 * 32, 1e-3);
        assert_int_equal(coverage.texel_count, 32 * 32);
        assert_int_equal(coverage.site_count, 32 * 32 + 32);
        lk_arena_free(&coverage.arena);
        lk_arena_free(&world.arena);
    }
}

static void specks_slivers_and_points_keep_their_texels(void **state) {
    (void)state;
    lk_world world = make_flat_world(64, 3);
    add_triangle(&world, (lk_vec2){5.5f, 5.5f}, (lk_vec2){5.501f, 5.5f}, (lk_vec2){5.5f, 5.501f});
    add_triangle(&world, (lk_vec2){20, 20}, (lk_vec2){20, 20}, (lk_vec2){20, 20});
    add_triangle(&world, (lk_vec2){40.5f, 10}, (lk_vec2){40.5f, 50}, (lk_vec2){40.5001f, 50});
    lk_coverage coverage = cover(&world, 0);
    check_contract(&world, &coverage);
    assert_int_equal(coverage.texel_count, 1 + 1 + 40);
    lk_arena_free(&coverage.arena);
    lk_arena_free(&world.arena);
}

// Stripes much finer than a texel, of which every other one takes a fifth of the area.
static void crowded_texels_choose_sites_in_proportion_to_area(void **state) {
    (void)state;
    enum {
        SIDE = 40,
        PAIRS = 5 * SIDE
    };
    lk_world world = make_flat_world(SIDE + 4, 4 * PAIRS);
    for (int i = 0; i < 2 * PAIRS; i++) {
        float x = 2 + 0.1f * (float)i - (i % 2 ? 0.06f : 0);
        flat_chart stripe = flat_rectangle(x, 2, i % 2 ? 0.16f : 0.04f, SIDE, (lk_vec2){x, 2});
        add_flat_chart(&world, &stripe);
    }
    lk_coverage coverage = cover(&world, 0);
    assert_near(check_contract(&world, &coverage), SIDE * SIDE, 0.05);
    assert_true(coverage.site_count > 3 * coverage.texel_count);
    double narrow = 0;
    for (uint32_t i = 0; i < coverage.site_count; i++) {
        narrow += coverage.sites[i].triangle % 4 < 2 ? coverage.sites[i].area : 0;
    }
    assert_near(narrow / (SIDE * SIDE), 0.2, 0.02);
    lk_arena_free(&coverage.arena);
    lk_arena_free(&world.arena);
}

static void the_border_of_an_atlas_is_never_covered(void **state) {
    (void)state;
    lk_world world = make_flat_world(64, 2);
    flat_chart chart = flat_rectangle(0, 0, 80, 80, (lk_vec2){-8, -8});
    add_flat_chart(&world, &chart);
    lk_coverage coverage = cover(&world, 0);
    assert_near(check_contract(&world, &coverage), 62 * 62, 1e-3);
    assert_int_equal(coverage.texels[0].pixel, 64 + 1);
    lk_arena_free(&coverage.arena);
    lk_arena_free(&world.arena);
}

static void an_empty_world_has_no_texels(void **state) {
    (void)state;
    lk_coverage coverage = cover(&(lk_world){0}, 0);
    assert_int_equal(coverage.texel_count, 0);
    lk_arena_free(&coverage.arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sites_add_up_to_the_triangle_and_its_centroid),
        cmocka_unit_test(each_texel_agrees_with_point_sampling_on_any_threads),
        cmocka_unit_test(rounding_spill_is_dropped),
        cmocka_unit_test(specks_slivers_and_points_keep_their_texels),
        cmocka_unit_test(crowded_texels_choose_sites_in_proportion_to_area),
        cmocka_unit_test(the_border_of_an_atlas_is_never_covered),
        cmocka_unit_test(an_empty_world_has_no_texels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
