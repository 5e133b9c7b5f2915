// Keeps the promises that the public header makes about progress, whatever the stages report.
#ifndef LK_BAKE_PROGRESS_H
#define LK_BAKE_PROGRESS_H

#include "base/context.h"

typedef struct lk_progress_relay {
    lk_progress_fn progress; // may be NULL
    void *user;
    double done;
} lk_progress_relay;

// A context whose progress reaches the caller never falling, and never quite 1.
lk_context lk_relayed_context(lk_progress_relay *relay, uint32_t threads);

// Reports 1, when it is too late to cancel.
void lk_relay_completion(const lk_progress_relay *relay, const char *stage);

#endif
