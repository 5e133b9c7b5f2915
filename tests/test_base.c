// Errors, arenas, jobs and sorting.
#include "support/check.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "base/sort.h"

static void the_first_error_stays_and_is_one_line(void **state) {
    (void)state;
    lk_context context = {0};
    assert_false(lk_fail(&context, LK_ERROR_INPUT, "mesh '%s' is bad", "a\nb"));
    lk_fail(&context, LK_ERROR_MEMORY, "later");
    lk_blame(&context, "room.glb");
    assert_int_equal(context.error.status, LK_ERROR_INPUT);
    assert_string_equal(context.error.message, "room.glb: mesh 'a b' is bad");
}

static void an_overflowing_size_is_an_error(void **state) {
    (void)state;
    lk_context context = {0};
    lk_arena arena = {0};
    int *kept = LK_NEW(&context, &arena, int, 4);
    kept[3] = 7;
    assert_null(lk_resize(&context, &arena, kept, SIZE_MAX / 2, sizeof(int)));
    assert_null(LK_NEW(&context, &arena, double, SIZE_MAX / 4));
    assert_int_equal(context.error.status, LK_ERROR_MEMORY);
    assert_int_equal(kept[3], 7);
    lk_arena_free(&arena);
}

static void sorting_is_stable_and_loses_nothing(void **state) {
    (void)state;
    const uint64_t masks[] = {0, 0xff, 0xf000000000f00001u, UINT64_MAX};
    const size_t count = 150001;
    for (size_t m = 0; m < LK_COUNT_OF(masks); m++) {
        lk_context context = {.threads = 3};
        lk_arena arena = {0};
        uint64_t *given = LK_NEW(&context, &arena, uint64_t, count);
        uint64_t *keys = LK_NEW(&context, &arena, uint64_t, count);
        uint32_t *order = LK_NEW(&context, &arena, uint32_t, count);
        uint64_t random = m;
        for (size_t i = 0; i < count; i++) {
            next_random(&random);
            given[i] = keys[i] = (random ^ random >> 32) & masks[m];
            order[i] = (uint32_t)i;
        }
        assert_true(lk_sort_by_key(&context, keys, order, count));
        for (size_t i = 0; i < count; i++) {
            assert_true(keys[i] == given[order[i]]);
            assert_true(i == 0 || keys[i - 1] < keys[i] ||
                        (keys[i - 1] == keys[i] && order[i - 1] < order[i]));
        }
        lk_arena_free(&arena);
    }
}

static void count_visits(void *data, size_t begin, size_t end) {
    for (size_t i = begin; i < end; i++) {
        ((int *)data)[i]++;
    }
}

static void jobs_visit_each_item_once(void **state) {
    (void)state;
    lk_context context = {.threads = 4};
    int visits[1000] = {0};
    assert_true(lk_parallel_for(&context, 999, 7, count_visits, visits));
    for (size_t i = 0; i < 1000; i++) {
        assert_int_equal(visits[i], i < 999);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_error_stays_and_is_one_line),
        cmocka_unit_test(an_overflowing_size_is_an_error),
        cmocka_unit_test(sorting_is_stable_and_loses_nothing),
        cmocka_unit_test(jobs_visit_each_item_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
