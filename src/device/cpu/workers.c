// Items cost from nanoseconds to milliseconds, so each worker sizes the next share that it takes
// from the time of its last one. The calling thread reports progress between its own shares, so
// that no core waits for a report.
#include "device/cpu/workers.h"

#include "base/jobs.h"

#include <omp.h>

#if defined(__SSE2__)
#include <xmmintrin.h>
#endif

static const double SHARE_SECONDS = 100e-6;
static const double REPORT_SECONDS = 0.05;
static const uint32_t LARGEST_SHARE = 256;

typedef struct job {
    lk_context *context;
    lk_kernel_fn kernel;
    const lk_data *data;
    uint32_t first, count;
    _Atomic uint64_t taken;
} job;

// Denormal numbers are far too small to matter, and slow some x86 cores a hundredfold.
static void run_without_denormals(const job *j, uint32_t offset, uint32_t count) {
#if defined(__SSE2__)
    const unsigned flush_results_and_operands = 0x8040;
    unsigned mode = _mm_getcsr();
    _mm_setcsr(mode | flush_results_and_operands);
    j->kernel(j->data, j->first + offset, count);
    _mm_setcsr(mode);
#else
    j->kernel(j->data, j->first + offset, count);
#endif
}

static void work(job *j, bool reports) {
    double time = lk_now();
    double next_report = time;
    uint32_t share = 1;
    while (!lk_failed(j->context)) {
        uint64_t offset = atomic_fetch_add_explicit(&j->taken, share, memory_order_relaxed);
        if (offset >= j->count) {
            return;
        }
        uint32_t left = j->count - (uint32_t)offset;
        run_without_denormals(j, (uint32_t)offset, share < left ? share : left);

        double before = time;
        time = lk_now();
        double fitting = share * SHARE_SECONDS / fmax(time - before, SHARE_SECONDS / 2);
        share = (uint32_t)lk_clamp((float)fitting + 0.5f, 1, (float)LARGEST_SHARE);
        if (reports && time >= next_report) {
            lk_progress(j->context, (double)offset / j->count);
            next_report = time + REPORT_SECONDS;
        }
    }
}

bool lk_run_on_cores(lk_context *context, lk_kernel_fn kernel, const lk_data *data, uint32_t first,
                     uint32_t count) {
    job j = {.context = context, .kernel = kernel, .data = data, .first = first, .count = count};
#pragma omp parallel num_threads(lk_thread_count(context)) if (count > 1)
    work(&j, omp_get_thread_num() == 0);
    return !lk_failed(context);
}
