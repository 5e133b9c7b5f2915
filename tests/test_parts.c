// How a scene's texels are divided, and how many a device can hold.
#include "solve/parts.h"
#include "support/check.h"
#include "support/flat_world.h"

typedef struct census {
    const lk_coverage *whole;
    float *weights; // for each texel, summed over the parts
    uint32_t parts, largest;
    uint64_t members;
    double done;
} census;

static bool count_part(void *data, const lk_part *part) {
    census *c = data;
    lk_context context = {0};
    lk_coverage own;
    assert_true(lk_cover_part(&context, c->whole, part, &own));
    for (uint32_t i = 0; i < part->count; i++) {
        lk_texel texel = c->whole->texels[part->members[i].texel];
        c->weights[part->members[i].texel] += part->members[i].weight;
        assert_int_equal(own.texels[i].pixel, texel.pixel);
        assert_memory_equal(own.sites + own.texels[i].first_site,
                            c->whole->sites + texel.first_site, texel.site_count * sizeof(lk_site));
    }
    lk_arena_free(&own.arena);
    assert_near(part->span.start, c->done, 1e-9);
    c->done = part->span.end;
    c->parts++;
    c->members += part->count;
    c->largest = part->count > c->largest ? part->count : c->largest;
    return true;
}

static void parts_fit_and_share_each_texel_exactly(void **state) {
    (void)state;
    lk_context context = {0};
    lk_world world = make_flat_world(1024, 4);
    flat_chart wide = flat_rectangle(0, 0, 900, 300, (lk_vec2){5, 5});
    flat_chart distant = flat_rectangle(-5000, 70, 100, 600, (lk_vec2){5, 400});
    add_flat_chart(&world, &wide);
    add_flat_chart(&world, &distant);
    lk_coverage coverage;
    assert_true(lk_find_coverage(&context, &world, &coverage));
    const uint32_t capacities[] = {330000, 329999, 100000, 30000};
    const uint32_t most_parts[] = {1, 2, 5, 18};
    for (size_t i = 0; i < LK_COUNT_OF(capacities); i++) {
        census c = {&coverage, test_calloc(coverage.texel_count, sizeof(float)), 0, 0, 0, 0};
        assert_true(lk_visit_parts(&context, &world, &coverage, capacities[i], count_part, &c));
        assert_in_range(c.largest, 1, capacities[i]);
        assert_in_range(c.parts, 1, most_parts[i]);
        assert_in_range(c.members, 330000, 400000);
        assert_near(c.done, 1, 1e-9);
        for (uint32_t texel = 0; texel < coverage.texel_count; texel++) {
            assert_near(c.weights[texel], 1, 1e-5);
        }
        test_free(c.weights);
    }
    lk_arena_free(&coverage.arena);
    lk_arena_free(&world.arena);
}

static void texels_in_one_heap_stay_one_part(void **state) {
    (void)state;
    lk_context context = {0};
    lk_world world = make_flat_world(256, 2);
    flat_chart heap = flat_rectangle(0, 0, 2, 2, (lk_vec2){5, 5});
    heap.zoom = 100;
    add_flat_chart(&world, &heap);
    lk_coverage coverage;
    assert_true(lk_find_coverage(&context, &world, &coverage));
    census c = {&coverage, test_calloc(coverage.texel_count, sizeof(float)), 0, 0, 0, 0};
    assert_true(lk_visit_parts(&context, &world, &coverage, 10000, count_part, &c));
    assert_int_equal(c.parts, 1);
    assert_int_equal(c.members, 200 * 200);
    test_free(c.weights);
    lk_arena_free(&coverage.arena);
    lk_arena_free(&world.arena);
}

static void capacity_follows_the_memory_that_is_left(void **state) {
    (void)state;
    const size_t gigabyte = 1000000000;
    const uint32_t pixels = 16000000;
    uint32_t empty = lk_part_capacity((lk_device_memory){2 * gigabyte, gigabyte, 0}, pixels);
    uint32_t half = lk_part_capacity((lk_device_memory){2 * gigabyte, gigabyte, gigabyte}, pixels);
    assert_in_range(empty, 1000000, 3000000);
    assert_in_range(half, 100000, empty / 2);
    // Full, and with atlases that no single buffer holds.
    assert_int_equal(lk_part_capacity((lk_device_memory){gigabyte, gigabyte, gigabyte}, pixels), 0);
    assert_int_equal(lk_part_capacity((lk_device_memory){gigabyte, gigabyte / 20, 0}, pixels), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_fit_and_share_each_texel_exactly),
        cmocka_unit_test(texels_in_one_heap_stay_one_part),
        cmocka_unit_test(capacity_follows_the_memory_that_is_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
