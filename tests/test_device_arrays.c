// Arrays, ranges of items, progress and cancelling, on each device.
#include "base/capacity.h"
#include "support/check.h"
#include "support/tracing.h"

#include <float.h>

static const lk_params NO_PARAMS = {0};

// Ray i meets the only triangle at t = i + 1.
static rig *open_ladder(const char *choice, int threads, uint32_t ray_count) {
    rig *r = open_rig(choice, threads, 1, ray_count);
    r->world.triangles[0] = (lk_triangle){{{-1, -1, 0}, {3, -1, 0}, {-1, 3, 0}}};
    for (uint32_t i = 0; i < ray_count; i++) {
        r->rays[i] = (lk_ray){{0, 0, (float)(i + 1)}, 0, {0, 0, -1}, LK_FAR};
    }
    load_rig(r);
    return r;
}

static void run_and_fetch(rig *r, uint32_t first, uint32_t count) {
    assert_true(lk_device_run(r->device, LK_KERNEL_cast, &NO_PARAMS, first, count));
    assert_true(lk_device_fetch(r->device, LK_ARRAY_hits));
}

static void a_run_covers_just_its_items(void **state) {
    rig *r = open_ladder(*state, 3, 20000);
    run_and_fetch(r, 5, 0);
    run_and_fetch(r, 777, 15001);
    for (uint32_t i = 0; i < r->ray_count; i++) {
        assert_near(r->hits[i].t, i >= 777 && i < 777 + 15001 ? i + 1 : 0, 0.1);
    }
    assert_int_equal(lk_device_longest_launch(r->device) > 0, strcmp(*state, "cpu") != 0);
    close_rig(r);
}

static void a_reserved_array_is_zeroed_and_leaves_the_host_alone(void **state) {
    rig *r = open_ladder(*state, 0, 100);
    assert_true(lk_device_reserve(r->device, LK_ARRAY_rays, r->ray_count));
    run_and_fetch(r, 0, r->ray_count);
    assert_true(lk_device_fetch(r->device, LK_ARRAY_rays));
    for (uint32_t i = 0; i < r->ray_count; i++) {
        assert_int_equal(r->hits[i].triangle, LK_NONE);
        assert_near(r->hits[i].t, 0, 0);
        assert_near(r->rays[i].origin.z, i + 1, 0);
    }
    assert_true(lk_device_reserve(r->device, LK_ARRAY_rays, 0));
    assert_true(lk_device_share(r->device, LK_ARRAY_rays, r->rays + 90, 10));
    run_and_fetch(r, 0, 10);
    assert_near(r->hits[9].t, 100, 0.1);
    close_rig(r);
}

static void an_impossible_array_is_refused(void **state) {
    rig *r = open_ladder(*state, 0, 1);
    assert_false(lk_device_reserve(r->device, LK_ARRAY_rays, SIZE_MAX / sizeof(lk_ray) + 2));
    assert_int_equal(r->context.error.status, LK_ERROR_MEMORY);
    assert_non_null(strstr(r->context.error.message, "rays"));
    close_rig(r);
}

static void used_memory_follows_the_arrays(void **state) {
    rig *r = open_ladder(*state, 0, 100);
    lk_device_memory before = lk_device_memory_of(r->device);
    assert_true(strcmp(*state, "cpu") != 0 || before.total == (size_t)lk_usable_memory());
    assert_true(before.used < before.largest_array && before.largest_array <= before.total);
    assert_true(lk_device_reserve(r->device, LK_ARRAY_rays, 40));
    assert_int_equal(before.used - lk_device_memory_of(r->device).used, 60 * sizeof(lk_ray));
    close_rig(r);
}

typedef struct watcher {
    bool goes_on;
    int calls;
    double done;
    bool fell, lost_denormals;
} watcher;

static bool keeps_denormals(void) {
    volatile float tiny = FLT_MIN;
    tiny /= 4;
    return lk_float_bits(tiny) != 0;
}

static bool watch(void *user, const char *stage, double done) {
    (void)stage;
    watcher *w = user;
    w->calls++;
    w->fell |= done < w->done;
    w->lost_denormals |= !keeps_denormals();
    w->done = done;
    return w->goes_on;
}

static void progress_rises_to_the_end_of_the_span(void **state) {
    rig *r = open_ladder(*state, 1, 20000);
    watcher w = {.goes_on = true, .done = 0.25};
    r->context.progress = watch;
    r->context.progress_user = &w;
    r->context.span = (lk_span){0.25, 0.5};
    run_and_fetch(r, 0, r->ray_count);
    assert_true(w.calls >= 2 && !w.fell);
    assert_near(w.done, 0.5, 0);
    assert_true(!w.lost_denormals && keeps_denormals());
    close_rig(r);
}

static void cancelling_stops_a_run(void **state) {
    rig *r = open_ladder(*state, 1, 20000);
    watcher w = {.goes_on = false};
    r->context.progress = watch;
    r->context.progress_user = &w;
    assert_false(lk_device_run(r->device, LK_KERNEL_cast, &NO_PARAMS, 0, r->ray_count));
    assert_int_equal(r->context.error.status, LK_CANCELLED);
    assert_int_equal(w.calls, 1);
    assert_true(lk_device_fetch(r->device, LK_ARRAY_hits));
    uint32_t done = 0;
    for (uint32_t i = 0; i < r->ray_count; i++) {
        done += r->hits[i].t > 0;
    }
    assert_true(done < r->ray_count / 2);
    close_rig(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_BOTH_DEVICES(a_run_covers_just_its_items),
        ON_BOTH_DEVICES(a_reserved_array_is_zeroed_and_leaves_the_host_alone),
        ON_BOTH_DEVICES(an_impossible_array_is_refused),
        ON_BOTH_DEVICES(used_memory_follows_the_arrays),
        ON_BOTH_DEVICES(progress_rises_to_the_end_of_the_span),
        ON_BOTH_DEVICES(cancelling_stops_a_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
