// One piece of work on a thread of its own, while the caller goes on with every core.
#ifndef LK_BASE_ERRAND_H
#define LK_BASE_ERRAND_H

#include "base/context.h"

#include <pthread.h>

// A zeroed errand has nothing under way.
typedef struct lk_errand {
    pthread_t thread;
    bool under_way;
    void (*work)(void *data);
    void *data;
} lk_errand;

// Where no thread can be started, the work is done at once.
// The work must not report progress. The errand must stay where it is until it is awaited.
void lk_start_errand(lk_errand *errand, void (*work)(void *), void *data);

void lk_await_errand(lk_errand *errand);

#endif
