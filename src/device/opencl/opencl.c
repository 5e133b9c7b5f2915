#include "device/opencl/opencl.h"

#include "base/jobs.h"
#include "device/backend.h"
#include "device/opencl/pace.h"
#include "device/opencl/tree.h"

// program.cl with all that it includes, made by cmake/embed_program.cmake.
extern const unsigned char lk_opencl_source[];

#define ENTRY_POINT_NAME(name) "run_" #name,
static const char *const ENTRY_POINTS[] = {LK_DEVICE_KERNELS(ENTRY_POINT_NAME)};

// Some drivers print warnings, and a library must not.
#define OPTIONS "-cl-std=CL1.2 -cl-mad-enable -cl-denorms-are-zero -w"

static const size_t GROUP_SIZE = 64;

// The arguments of each entry point of program.cl that follow its arrays.
enum {
    ARGUMENT_TREE = LK_ARRAY_COUNT,
    ARGUMENT_OPAQUE_COUNT,
    ARGUMENT_FINISHED,
    ARGUMENT_PARAMS,
    ARGUMENT_LAUNCH,
};

typedef struct buffer {
    cl_mem memory; // NULL if empty
    size_t size;
} buffer;

typedef struct opencl {
    lk_opencl_device hardware;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernels[LK_KERNEL_COUNT]; // each is made when it first runs
    buffer arrays[LK_ARRAY_COUNT], tree;
    cl_uint opaque_count;
    buffer finished;  // every work item adds 1 to it as it ends
    cl_uint launched; // what that should come to, wrapping round
    bool lost_count;  // a launch failed, and some of its items may have ended
} opencl;

static const char *cause_of(cl_int code) {
    switch (code) {
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
        return "it is out of memory";
    case CL_OUT_OF_HOST_MEMORY:
        return "its driver is out of memory";
    case CL_OUT_OF_RESOURCES:
        return "it is out of resources or was reset";
    case CL_DEVICE_NOT_AVAILABLE:
        return "it is not available";
    case CL_INVALID_COMMAND_QUEUE:
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
        return "it was lost";
    default:
        return "its driver failed";
    }
}

static bool check(lk_device *device, cl_int code, const char *action, const char *subject) {
    bool is_full = code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_HOST_MEMORY;
    return code == CL_SUCCESS ||
           lk_fail(device->context, is_full ? LK_ERROR_MEMORY : LK_ERROR_DEVICE,
                   "%s could not %s %s: %s (OpenCL error %d)", device->entry.name, action, subject,
                   cause_of(code), code);
}

// Releasing fails only on a lost device, which the next call that matters reports.
static void release_buffer(buffer *b) {
    if (b->memory) {
        clReleaseMemObject(b->memory);
    }
    *b = (buffer){0};
}

static bool resize_buffer(lk_device *device, buffer *b, const lk_array *array) {
    const opencl *cl = device->state;
    if (b->size == array->size) {
        return true;
    }
    release_buffer(b);
    if (array->size > cl->hardware.largest_buffer) {
        return lk_fail(device->context, LK_ERROR_DEVICE,
                       "%s holds at most %.0f MB in one buffer, and %s needs %.0f MB",
                       device->entry.name, (double)cl->hardware.largest_buffer / 1e6, array->name,
                       (double)array->size / 1e6);
    }
    cl_int code = CL_SUCCESS;
    if (array->size > 0) {
        b->memory = clCreateBuffer(cl->context, CL_MEM_READ_WRITE, array->size, NULL, &code);
        b->size = b->memory ? array->size : 0;
    }
    return check(device, code, "make room for", array->name);
}

static bool fill_buffer(lk_device *device, buffer *b, const lk_array *array) {
    const opencl *cl = device->state;
    if (!resize_buffer(device, b, array)) {
        return false;
    }
    if (b->size == 0) {
        return true;
    }
    const cl_uint zero = 0;
    size_t pattern_size = b->size % sizeof zero == 0 ? sizeof zero : 1;
    cl_int code = array->host ? clEnqueueWriteBuffer(cl->queue, b->memory, CL_TRUE, 0, b->size,
                                                     array->host, 0, NULL, NULL)
                              : clEnqueueFillBuffer(cl->queue, b->memory, &zero, pattern_size, 0,
                                                    b->size, 0, NULL, NULL);
    const char *action = array->host ? "receive" : "clear";
    return check(device, code, action, array->name) &&
           check(device, clFinish(cl->queue), action, array->name);
}

static cl_int read_buffer(const opencl *cl, const buffer *b, void *host) {
    return clEnqueueReadBuffer(cl->queue, b->memory, CL_TRUE, 0, b->size, host, 0, NULL, NULL);
}

// Some drivers report success after a reset, so this counts the work done.
static bool prove_finished(lk_device *device, const char *subject) {
    const opencl *cl = device->state;
    cl_uint finished = ~cl->launched;
    if (!check(device, read_buffer(cl, &cl->finished, &finished), "finish", subject)) {
        return false;
    }
    return finished == cl->launched ||
           lk_fail(device->context, LK_ERROR_DEVICE,
                   "%s could not finish %s: it dropped work, as happens when its driver resets it",
                   device->entry.name, subject);
}

static bool update(lk_device *device, lk_array_id id) {
    opencl *cl = device->state;
    return fill_buffer(device, &cl->arrays[id], &device->arrays[id]);
}

static bool fetch(lk_device *device, lk_array_id id) {
    const opencl *cl = device->state;
    const lk_array *array = &device->arrays[id];
    if (!array->host || array->size == 0) {
        return true;
    }
    return check(device, read_buffer(cl, &cl->arrays[id], array->host), "return", array->name) &&
           prove_finished(device, array->name);
}

static bool build_tree(lk_device *device, const lk_world *world) {
    opencl *cl = device->state;
    cl->opaque_count = world->opaque_count;
    lk_arena scratch = {0};
    lk_tree tree;
    bool built =
        lk_build_tree(device->context, &scratch, world->triangles, lk_traced_count(world), &tree) &&
        fill_buffer(device, &cl->tree,
                    &(lk_array){"the BVH", tree.rows, tree.row_count * LK_ROW_SIZE});
    lk_arena_free(&scratch);
    device->tree_size = cl->tree.size;
    return built;
}

static bool set_argument(lk_device *device, lk_kernel_id kernel, cl_uint place, const void *value,
                         size_t size) {
    const opencl *cl = device->state;
    return check(device, clSetKernelArg(cl->kernels[kernel], place, size, value), "prepare",
                 ENTRY_POINTS[kernel]);
}

static bool set_buffer(lk_device *device, lk_kernel_id kernel, cl_uint place, const buffer *b) {
    return set_argument(device, kernel, place, &b->memory, sizeof(cl_mem));
}

static bool set_arguments(lk_device *device, lk_run run) {
    const opencl *cl = device->state;
    for (cl_uint id = 0; id < LK_ARRAY_COUNT; id++) {
        if (!set_buffer(device, run.kernel, id, &cl->arrays[id])) {
            return false;
        }
    }
    return set_buffer(device, run.kernel, ARGUMENT_TREE, &cl->tree) &&
           set_argument(device, run.kernel, ARGUMENT_OPAQUE_COUNT, &cl->opaque_count,
                        sizeof cl->opaque_count) &&
           set_buffer(device, run.kernel, ARGUMENT_FINISHED, &cl->finished) &&
           set_argument(device, run.kernel, ARGUMENT_PARAMS, run.params, sizeof *run.params);
}

static bool launch_and_wait(lk_device *device, lk_kernel_id kernel, lk_launch launch, size_t size,
                            size_t group_size) {
    opencl *cl = device->state;
    if (cl->lost_count && !check(device, read_buffer(cl, &cl->finished, &cl->launched), "start",
                                 ENTRY_POINTS[kernel])) {
        return false;
    }
    if (!set_argument(device, kernel, ARGUMENT_LAUNCH, &launch, sizeof launch)) {
        return false;
    }
    cl_int code = clEnqueueNDRangeKernel(cl->queue, cl->kernels[kernel], 1, NULL, &size,
                                         &group_size, 0, NULL, NULL);
    cl->launched += (cl_uint)size;
    cl->lost_count = !(check(device, code, "start", ENTRY_POINTS[kernel]) &&
                       check(device, clFinish(cl->queue), "finish", ENTRY_POINTS[kernel]));
    return !cl->lost_count;
}

// Readies a kernel for a run, and gives the size of its work groups: a power of two.
static bool prepare_kernel(lk_device *device, lk_run run, size_t *group_size) {
    opencl *cl = device->state;
    const char *name = ENTRY_POINTS[run.kernel];
    bool is_new = !cl->kernels[run.kernel];
    cl_int code = CL_SUCCESS;
    if (is_new) {
        cl->kernels[run.kernel] = clCreateKernel(cl->program, name, &code);
    }
    size_t largest = 0;
    if (code == CL_SUCCESS) {
        code = clGetKernelWorkGroupInfo(cl->kernels[run.kernel], cl->hardware.id,
                                        CL_KERNEL_WORK_GROUP_SIZE, sizeof largest, &largest, NULL);
    }
    if (!check(device, code, "load", name) || !set_arguments(device, run)) {
        return false;
    }
    *group_size = GROUP_SIZE;
    while (*group_size > 1 && *group_size > largest) {
        *group_size /= 2;
    }
    // Drivers finish compiling at the first launch, which must not be mistaken for slow items.
    const lk_launch no_items = {.block_count = 1};
    return !is_new || launch_and_wait(device, run.kernel, no_items, *group_size, *group_size);
}

static bool run_kernel(lk_device *device, lk_run run) {
    const opencl *cl = device->state;
    size_t group_size = 0;
    if (!prepare_kernel(device, run, &group_size)) {
        return false;
    }
    lk_launch launch = lk_deal_items(run.first, run.count);
    lk_pace pace =
        lk_first_pace(cl->hardware.compute_units, (uint32_t)group_size, device->entry.is_gpu);
    uint64_t end = (uint64_t)launch.block_count * LK_BLOCK_ITEMS;
    while (launch.start < end) {
        size_t size = end - launch.start < pace.size ? (size_t)(end - launch.start) : pace.size;
        if (!lk_progress(device->context, (double)launch.start / (double)end)) {
            return false;
        }
        double before = lk_now();
        if (!launch_and_wait(device, run.kernel, launch, size, group_size)) {
            return false;
        }
        double seconds = lk_now() - before;
        device->longest_launch = fmax(device->longest_launch, seconds);
        pace = lk_next_pace(pace, seconds);
        launch.start += size;
    }
    return prove_finished(device, ENTRY_POINTS[run.kernel]);
}

static void close_opencl(lk_device *device) {
    opencl *cl = device->state;
    for (size_t i = 0; i < LK_KERNEL_COUNT; i++) {
        if (cl->kernels[i]) {
            clReleaseKernel(cl->kernels[i]);
        }
    }
    for (size_t i = 0; i < LK_ARRAY_COUNT; i++) {
        release_buffer(&cl->arrays[i]);
    }
    release_buffer(&cl->tree);
    release_buffer(&cl->finished);
    if (cl->program) {
        clReleaseProgram(cl->program);
    }
    if (cl->queue) {
        clReleaseCommandQueue(cl->queue);
    }
    if (cl->context) {
        clReleaseContext(cl->context);
    }
}

// Quotes the compiler's log from the line of its first error.
static bool fail_with_log(lk_device *device) {
    const opencl *cl = device->state;
    size_t size = 0;
    cl_int code =
        clGetProgramBuildInfo(cl->program, cl->hardware.id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = LK_NEW(device->context, &device->arena, char, size + 1);
    if (!log) {
        return false;
    }
    if (code == CL_SUCCESS) {
        code = clGetProgramBuildInfo(cl->program, cl->hardware.id, CL_PROGRAM_BUILD_LOG, size, log,
                                     NULL);
    }
    const char *line = strstr(log, "error");
    while (line && line > log && line[-1] != '\n') {
        line--;
    }
    return check(device, code, "compile", "the kernels") &&
           lk_fail(device->context, LK_ERROR_DEVICE, "%s could not compile the kernels: %s",
                   device->entry.name, line ? line : log);
}

static bool compile(lk_device *device) {
    opencl *cl = device->state;
    const char *source = (const char *)lk_opencl_source;
    cl_int code = CL_SUCCESS;
    cl->program = clCreateProgramWithSource(cl->context, 1, &source, NULL, &code);
    if (code == CL_SUCCESS) {
        const char *options = cl->hardware.is_recent_nvidia ? OPTIONS " -DLK_PTX" : OPTIONS;
        code = clBuildProgram(cl->program, 1, &cl->hardware.id, options, NULL, NULL);
    }
    if (code == CL_BUILD_PROGRAM_FAILURE) {
        return fail_with_log(device);
    }
    return check(device, code, "compile", "the kernels");
}

static const lk_backend OPENCL_BACKEND = {close_opencl, build_tree, update, fetch, run_kernel};

bool lk_opencl_open(lk_device *device, const lk_opencl_device *hardware) {
    opencl *cl = LK_NEW(device->context, &device->arena, opencl, 1);
    if (!cl) {
        return false;
    }
    device->entry = hardware->entry;
    device->total_memory = (size_t)hardware->entry.memory;
    device->largest_array = (size_t)hardware->largest_buffer;
    device->backend = &OPENCL_BACKEND;
    device->state = cl;
    cl->hardware = *hardware;

    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)hardware->platform, 0};
    cl_int code = CL_SUCCESS;
    cl->context = clCreateContext(properties, 1, &hardware->id, NULL, NULL, &code);
    if (code == CL_SUCCESS) {
        cl->queue = clCreateCommandQueue(cl->context, hardware->id, 0, &code);
    }
    // A count that starts above zero also exposes memory that a reset has wiped.
    cl->launched = 1;
    return check(device, code, "start", "OpenCL") && compile(device) &&
           fill_buffer(device, &cl->finished,
                       &(lk_array){"a counter", &cl->launched, sizeof cl->launched});
}
