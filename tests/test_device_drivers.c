// Choosing a device, and drivers that are missing or fail. The OpenCL functions defined here stand
// between the library and the real ones, and misbehave on request.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): RTLD_NEXT

#include "device/opencl/census.h"
#include "support/check.h"
#include "support/stage.h"
#include "support/tracing.h"

#include <dlfcn.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

typedef struct faults {
    bool no_driver, broken_source, drops_launches, refuses_launches, drops_reads;
    cl_device_type claimed_type;
    int platform_queries;
    size_t largest_free_block; // 0: no limit
    int refused_buffers;
    int launches, starved_launch; // counted from 1: it is queued, and then finds no memory
} faults;

static faults driver;

cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms) {
    const cl_int platform_not_found = -1001;
    driver.platform_queries++;
    return driver.no_driver ? platform_not_found
                            : REAL(clGetPlatformIDs)(num_entries, platforms, num_platforms);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret) {
    cl_int code = REAL(clGetDeviceInfo)(device, param_name, param_value_size, param_value,
                                        param_value_size_ret);
    if (param_name == CL_DEVICE_TYPE && driver.claimed_type) {
        *(cl_device_type *)param_value = driver.claimed_type;
    }
    return code;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode_ret) {
    const char *broken = "__kernel void broken(void) { undeclared_name = 1; }";
    return REAL(clCreateProgramWithSource)(context, count, driver.broken_source ? &broken : strings,
                                           lengths, errcode_ret);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event) {
    if (++driver.launches == driver.starved_launch) {
        return CL_SUCCESS;
    }
    if (driver.refuses_launches || driver.drops_launches) {
        return driver.refuses_launches ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
    }
    return REAL(clEnqueueNDRangeKernel)(command_queue, kernel, work_dim, global_work_offset,
                                        global_work_size, local_work_size, num_events_in_wait_list,
                                        event_wait_list, event);
}

cl_int clFinish(cl_command_queue command_queue) {
    if (driver.starved_launch > 0 && driver.launches == driver.starved_launch) {
        driver.starved_launch = 0;
        return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    }
    return REAL(clFinish)(command_queue);
}

cl_int clEnqueueReadBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                           size_t offset, size_t size, void *ptr, cl_uint num_events_in_wait_list,
                           const cl_event *event_wait_list, cl_event *event) {
    if (driver.drops_reads) {
        return CL_SUCCESS;
    }
    return REAL(clEnqueueReadBuffer)(command_queue, buffer, blocking_read, offset, size, ptr,
                                     num_events_in_wait_list, event_wait_list, event);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                      cl_int *errcode_ret) {
    if (driver.largest_free_block > 0 && size > driver.largest_free_block) {
        driver.refused_buffers++;
        *errcode_ret = CL_MEM_OBJECT_ALLOCATION_FAILURE;
        return NULL;
    }
    return REAL(clCreateBuffer)(context, flags, size, host_ptr, errcode_ret);
}

static int mend_driver(void **state) {
    (void)state;
    driver = (faults){0};
    return 0;
}

static void check_error(const lk_context *context, lk_status status, const char *words) {
    assert_int_equal(context->error.status, status);
    if (!strstr(context->error.message, words)) {
        fail_msg("'%s' does not say '%s'", context->error.message, words);
    }
}

static void check_refused(const char *choice, lk_status status, const char *words) {
    lk_context context = {0};
    assert_null(lk_device_open(&context, choice));
    check_error(&context, status, words);
}

static void check_chosen(const char *choice, const char *start_of_id, bool is_gpu) {
    rig *r = open_rig(choice, 0, 0, 0);
    assert_memory_equal(lk_device_describe(r->device)->id, start_of_id, strlen(start_of_id));
    assert_int_equal(lk_device_describe(r->device)->is_gpu, is_gpu);
    close_rig(r);
}

static void bad_choices_are_named(void **state) {
    (void)state;
    check_refused("", LK_ERROR_ARGUMENT, "not a device");
    check_refused("cuda", LK_ERROR_ARGUMENT, "'cuda'");
    check_refused("opencl:", LK_ERROR_DEVICE, "'opencl:'");
    check_refused("opencl:-1", LK_ERROR_DEVICE, "'opencl:-1'");
    check_refused("opencl:0x", LK_ERROR_DEVICE, "'opencl:0x'");
    check_refused("opencl:4294967296", LK_ERROR_DEVICE, "'opencl:4294967296'");
}

static void the_cpu_does_not_touch_opencl(void **state) {
    (void)state;
    check_chosen("cpu", "cpu", false);
    assert_int_equal(driver.platform_queries, 0);
}

static void with_no_driver_there_is_the_cpu(void **state) {
    (void)state;
    driver.no_driver = true;
    lk_device_info entries[2];
    assert_int_equal(lk_device_list(entries, 2), 1);
    assert_string_equal(entries[0].id, "cpu");
    check_chosen("auto", "cpu", false);
    check_refused("gpu", LK_ERROR_DEVICE, "no GPU");
    check_refused("opencl:0", LK_ERROR_DEVICE, "'opencl:0'");
}

static void only_a_real_gpu_is_chosen_unasked(void **state) {
    (void)state;
    driver.claimed_type = CL_DEVICE_TYPE_CPU;
    check_chosen("opencl:0", "opencl:0", false);
    check_chosen("auto", "cpu", false);
    check_refused("gpu", LK_ERROR_DEVICE, "no GPU");
    driver.claimed_type = CL_DEVICE_TYPE_GPU;
    check_chosen("auto", "opencl:", true);
    check_chosen("gpu", "opencl:", true);
}

static void the_larger_card_beats_a_built_in_gpu(void **state) {
    (void)state;
    const lk_census census = {
        4,
        {
            {.entry.is_gpu = false, .compute_units = 256, .megahertz = 4000},
            {.entry.is_gpu = true, .compute_units = 96, .megahertz = 1400, .shares_host_memory = 1},
            {.entry.is_gpu = true, .compute_units = 46, .megahertz = 1700},
            {.entry.is_gpu = true, .compute_units = 20, .megahertz = 1900},
        },
    };
    assert_ptr_equal(lk_best_gpu(&census), &census.devices[2]);
}

static void a_failed_build_quotes_the_compiler(void **state) {
    (void)state;
    close_rig(open_rig("opencl:0", 0, 0, 0));
    driver.broken_source = true;
    check_refused("opencl:0", LK_ERROR_DEVICE, "undeclared_name");
}

static rig *open_working_rig(void) {
    rig *r = open_rig("opencl:0", 0, 10, 1000);
    scatter_soup(r, 1);
    load_rig(r);
    cast_rays(r, LK_KERNEL_cast);
    return r;
}

static void check_run_fails(bool *fault, const char *words) {
    rig *r = open_working_rig();
    *fault = true;
    assert_false(lk_device_run(r->device, LK_KERNEL_cast, &(lk_params){0}, 0, r->ray_count));
    check_error(&r->context, LK_ERROR_DEVICE, words);
    *fault = false;
    close_rig(r);
}

static void a_lost_launch_is_an_error_even_if_the_driver_hides_it(void **state) {
    (void)state;
    check_run_fails(&driver.refuses_launches, "was reset");
    check_run_fails(&driver.drops_launches, "dropped work");
    check_run_fails(&driver.drops_reads, "dropped work");
}

static void a_lost_fetch_is_an_error(void **state) {
    (void)state;
    rig *r = open_working_rig();
    driver.drops_reads = true;
    assert_false(lk_device_fetch(r->device, LK_ARRAY_hits));
    check_error(&r->context, LK_ERROR_DEVICE, "hits");
    close_rig(r);
}

static void an_array_past_the_largest_buffer_is_named(void **state) {
    (void)state;
    rig *r = open_working_rig();
    size_t count = lk_device_describe(r->device)->memory / sizeof(lk_ray) + 1;
    assert_false(lk_device_reserve(r->device, LK_ARRAY_rays, count));
    check_error(&r->context, LK_ERROR_DEVICE, "MB in one buffer, and rays needs");
    close_rig(r);
}

// A floor of 640,000 texels under a sky of 1 cd/m², on a device that others have nearly filled.
static lk_bake *bake_on_full_device(size_t largest_free_block, lk_error *error) {
    stage *s = open_stage(0);
    add_quad(s, level_quad(lk_splat(0), 80, 80), add_grey(s, 0.5f));
    set_sky(s, (lk_sky_desc){.color = {1, 1, 1}});
    s->desc.device = "opencl:0";
    s->desc.samples = 1;
    driver.largest_free_block = largest_free_block;
    lk_bake *bake = lk_bake_scene(s->scene, &s->desc, error);
    close_stage(s);
    return bake;
}

static void a_device_that_runs_out_of_memory_takes_smaller_parts(void **state) {
    (void)state;
    lk_error error = {0};
    lk_bake *bake = bake_on_full_device(24000000, &error);
    assert_non_null(bake);
    assert_int_equal(error.status, LK_OK);
    assert_true(driver.refused_buffers > 0);
    assert_in_range(lk_bake_report(bake)->parts, 2, 8);
    assert_int_equal(lk_bake_report(bake)->warning_count, 1);
    assert_non_null(strstr(lk_bake_report(bake)->warnings[0], "ran out of memory"));
    lk_sample_point points[79];
    lk_sample_result readings[LK_COUNT_OF(points)];
    for (size_t i = 0; i < LK_COUNT_OF(points); i++) {
        points[i] = (lk_sample_point){{(double)i - 39, 0, (double)i - 39}, {0, 1, 0}};
    }
    assert_true(lk_bake_sample(bake, points, LK_COUNT_OF(points), readings, &error));
    for (size_t i = 0; i < LK_COUNT_OF(points); i++) {
        assert_near(readings[i].lux[1], LK_PI, 0.01);
    }
    lk_bake_free(bake);
}

// Some drivers allocate a buffer only when a kernel first uses it.
static void memory_that_runs_out_in_a_launch_gives_smaller_parts_too(void **state) {
    (void)state;
    lk_error error;
    driver.starved_launch = 2;
    lk_bake *bake = bake_on_full_device(0, &error);
    assert_non_null(bake);
    assert_int_equal(lk_bake_report(bake)->parts, 2);
    lk_bake_free(bake);
}

static void a_device_with_no_room_for_any_part_is_named(void **state) {
    (void)state;
    lk_error error;
    assert_null(bake_on_full_device(100000, &error));
    assert_int_equal(error.status, LK_ERROR_MEMORY);
    assert_non_null(strstr(error.message, "it is out of memory"));
}

#define WITH_SOUND_DRIVER(test) cmocka_unit_test_setup(test, mend_driver)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_SOUND_DRIVER(bad_choices_are_named),
        WITH_SOUND_DRIVER(the_cpu_does_not_touch_opencl),
        WITH_SOUND_DRIVER(with_no_driver_there_is_the_cpu),
        WITH_SOUND_DRIVER(only_a_real_gpu_is_chosen_unasked),
        WITH_SOUND_DRIVER(the_larger_card_beats_a_built_in_gpu),
        WITH_SOUND_DRIVER(a_failed_build_quotes_the_compiler),
        WITH_SOUND_DRIVER(a_lost_launch_is_an_error_even_if_the_driver_hides_it),
        WITH_SOUND_DRIVER(a_lost_fetch_is_an_error),
        WITH_SOUND_DRIVER(an_array_past_the_largest_buffer_is_named),
        WITH_SOUND_DRIVER(a_device_that_runs_out_of_memory_takes_smaller_parts),
        WITH_SOUND_DRIVER(memory_that_runs_out_in_a_launch_gives_smaller_parts_too),
        WITH_SOUND_DRIVER(a_device_with_no_room_for_any_part_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
