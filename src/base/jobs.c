#include "base/jobs.h"

#include <omp.h>

bool lk_parallel_for(lk_context *context, size_t count, size_t grain, lk_range_fn work,
                     void *data) {
    ptrdiff_t ranges = (ptrdiff_t)((count + grain - 1) / grain);
#pragma omp parallel for schedule(dynamic) num_threads(lk_thread_count(context)) if (ranges > 1)
    for (ptrdiff_t range = 0; range < ranges; range++) {
        size_t begin = (size_t)range * grain;
        if (!lk_failed(context)) {
            work(data, begin, count - begin > grain ? begin + grain : count);
        }
    }
    return !lk_failed(context);
}

int lk_thread_count(const lk_context *context) {
    return context->threads > 0 ? context->threads : omp_get_num_procs();
}

double lk_now(void) {
    return omp_get_wtime();
}
