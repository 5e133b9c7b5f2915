// How runs are cut into launches, on simulated GPUs, and the shape of the tree that they walk.
#include "device/opencl/pace.h"
#include "device/opencl/reinsertion.h"
#include "support/check.h"

static void a_deal_reaches_every_item_once(void **state) {
    (void)state;
    for (uint32_t count = 1; count < 300000; count += count / 3 + 1) {
        lk_launch launch = lk_deal_items(0, count);
        uint8_t *seen = test_calloc(count, 1);
        for (uint64_t place = 0; place < (uint64_t)launch.block_count * LK_BLOCK_ITEMS; place++) {
            uint32_t item = lk_dealt_item(launch, place);
            if (item < count) {
                seen[item]++;
            }
        }
        for (uint32_t item = 0; item < count; item++) {
            assert_int_equal(seen[item], 1);
        }
        test_free(seen);
    }
}

static void the_largest_deal_does_not_overflow(void **state) {
    (void)state;
    lk_launch launch = lk_deal_items(0, UINT32_MAX);
    uint8_t *seen = test_calloc(launch.block_count, 1);
    for (uint64_t block = 0; block < launch.block_count; block++) {
        assert_false(seen[lk_dealt_item(launch, block * LK_BLOCK_ITEMS) / LK_BLOCK_ITEMS]++);
    }
    assert_int_equal(launch.block_count, 1 << 22);
    test_free(seen);
}

// A GPU that works on `lanes` items at once. Items from `costly_from` on take `rise` times longer.
typedef struct simulation {
    uint32_t units, lanes;
    uint32_t items, costly_from;
    double item_seconds, rise;
} simulation;

typedef struct outcome {
    double longest, total;
    double ideal; // with no idle lane
} outcome;

static outcome simulate(simulation s) {
    const uint32_t group = 64;
    outcome result = {0};
    lk_launch launch = lk_deal_items(0, s.items);
    lk_pace pace = lk_first_pace(s.units, group, true);
    uint64_t end = (uint64_t)launch.block_count * LK_BLOCK_ITEMS;
    for (uint64_t place = 0; place < end;) {
        assert_true(pace.size > 0 && pace.size % group == 0);
        double work = 0;
        double slowest = 0;
        for (uint64_t stop = place + pace.size; place < stop && place < end; place += group) {
            bool costly = lk_dealt_item(launch, place) >= s.costly_from;
            double seconds = s.item_seconds * (costly ? s.rise : 1);
            work += seconds * group / s.lanes;
            slowest = fmax(slowest, seconds);
        }
        double seconds = 30e-6 + fmax(work, slowest);
        result.longest = fmax(result.longest, seconds);
        result.total += seconds;
        result.ideal += work;
        pace = lk_next_pace(pace, seconds);
    }
    return result;
}

static void launches_stay_short_and_keep_the_device_busy(void **state) {
    (void)state;
    const simulation simulations[] = {
        {132, 132 * 1024, 100000000, 0, 50e-6, 1},
        {132, 132 * 1024, 30000000, 15000000, 10e-6, 1000},
        {132, 132 * 1024, 30000000, 29000000, 20e-6, 1000},
        // Each item alone takes longer than a launch aims for.
        {132, 132 * 1024, 10000000, 0, 30e-3, 1},
        {8, 8 * 256, 3000000, 1000000, 100e-6, 30},
        {8, 8 * 256, 300000, 0, 20e-3, 1},
    };
    for (size_t i = 0; i < LK_COUNT_OF(simulations); i++) {
        outcome result = simulate(simulations[i]);
        assert_true(result.longest < 0.1);
        assert_true(result.total < 1.25 * result.ideal + 0.1);
    }
}

static void a_slow_launch_shrinks_the_next_at_once(void **state) {
    (void)state;
    lk_pace pace = lk_first_pace(10, 64, true);
    pace.size = 1000000;
    assert_in_range(lk_next_pace(pace, 0.15).size, 70000, 130000);
    assert_int_equal(lk_next_pace(pace, 1000).size, 640);
    assert_in_range(lk_next_pace(pace, 0).size, 2000000, 16000000);
}

typedef struct survey {
    int depth;
    double fork_area;
} survey;

// Also counts how often each piece is reached, and checks that boxes hold what is below them.
static survey survey_of(const lk_binary_tree *tree, lk_branch branch, uint8_t *seen) {
    if (branch & LK_PIECE) {
        seen[branch - LK_PIECE]++;
        return (survey){0};
    }
    const lk_fork *fork = &tree->forks[branch];
    survey whole = {0, lk_half_area(&fork->box)};
    for (int side = 0; side < 2; side++) {
        const lk_box *box = lk_box_of_branch(tree, fork->sides[side]);
        for (int axis = 0; axis < 3; axis++) {
            assert_true(fork->box.low[axis] <= box->low[axis]);
            assert_true(fork->box.high[axis] >= box->high[axis]);
        }
        survey part = survey_of(tree, fork->sides[side], seen);
        whole.depth = part.depth + 1 > whole.depth ? part.depth + 1 : whole.depth;
        whole.fork_area += part.fork_area;
    }
    return whole;
}

static survey check_tree(const lk_binary_tree *tree, uint32_t count) {
    uint8_t *seen = test_calloc(count, 1);
    survey whole = survey_of(tree, lk_root_of(tree), seen);
    for (uint32_t i = 0; i < count; i++) {
        assert_int_equal(seen[i], 1);
    }
    test_free(seen);
    return whole;
}

// Splitting by centres mixes boxes of very different sizes.
static void reinsertion_shrinks_the_forks_and_loses_no_piece(void **state) {
    (void)state;
    const uint32_t count = 3000;
    lk_binary_tree tree = {.pieces = test_calloc(count, sizeof(lk_piece)),
                           .forks = test_calloc(count, sizeof(lk_fork))};
    uint64_t seed = 1;
    for (uint32_t i = 0; i < 3 * count; i++) {
        lk_box *box = &tree.pieces[i / 3].box;
        box->low[i % 3] = (float)next_random(&seed);
        box->high[i % 3] = box->low[i % 3] + (float)(0.01 + pow(next_random(&seed), 30));
    }
    lk_context context = {0};
    lk_grow_binary_tree(&context, &tree, count);
    double before = check_tree(&tree, count).fork_area;
    assert_true(lk_reinsert_branches(&context, &tree));
    assert_true(check_tree(&tree, count).fork_area < 0.95 * before);
    test_free(tree.pieces);
    test_free(tree.forks);
}

// Points along the axes, ever further from a heap, make each split peel off only a few.
static void a_lopsided_tree_stops_at_the_depth_of_the_stack(void **state) {
    (void)state;
    const uint32_t count = 20000;
    lk_binary_tree tree = {.pieces = test_calloc(count, sizeof(lk_piece)),
                           .forks = test_calloc(count, sizeof(lk_fork))};
    for (uint32_t i = 240; i < count; i++) {
        tree.pieces[i].box = (lk_box){.high = {1e-17f, 1e-17f, 1e-17f}};
    }
    for (uint32_t i = 0; i < 240; i++) {
        lk_box *box = &tree.pieces[i].box;
        box->low[i % 3] = box->high[i % 3] = ldexpf(1, (int)(i / 3) - 55);
    }
    lk_grow_binary_tree(&(lk_context){0}, &tree, count);
    assert_int_equal(check_tree(&tree, count).depth, LK_TREE_DEPTH);
    assert_true(lk_reinsert_branches(&(lk_context){0}, &tree));
    assert_true(check_tree(&tree, count).depth <= LK_TREE_DEPTH);
    test_free(tree.pieces);
    test_free(tree.forks);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_deal_reaches_every_item_once),
        cmocka_unit_test(the_largest_deal_does_not_overflow),
        cmocka_unit_test(launches_stay_short_and_keep_the_device_busy),
        cmocka_unit_test(a_slow_launch_shrinks_the_next_at_once),

        cmocka_unit_test(reinsertion_shrinks_the_forks_and_loses_no_piece),
        cmocka_unit_test(a_lopsided_tree_stops_at_the_depth_of_the_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
