// Work on every core, and the clock.
#ifndef LK_BASE_JOBS_H
#define LK_BASE_JOBS_H

#include "base/context.h"

typedef void (*lk_range_fn)(void *data, size_t begin, size_t end);

// Calls `work` for [0, grain), [grain, 2 grain) ... up to `count`. The ranges do not depend on the
// number of threads. After a failure the remaining ranges are skipped, and the result is false.
bool lk_parallel_for(lk_context *context, size_t count, size_t grain, lk_range_fn work, void *data);

int lk_thread_count(const lk_context *context);

// Seconds on a steady clock.
double lk_now(void);

#endif
