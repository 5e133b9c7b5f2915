// Luxkiln: a lightmap baker that belongs to no engine. This header is the whole public API.
#ifndef LUXKILN_H
#define LUXKILN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum lk_status {
    LK_OK = 0,
    LK_ERROR_ARGUMENT, // the call or a setting is wrong
    LK_ERROR_INPUT,    // a file or array is missing, malformed or past a limit
    LK_ERROR_OUTPUT,   // a file could not be written
    LK_ERROR_MEMORY,
    LK_ERROR_DEVICE, // no such device, or it failed or was lost
    LK_CANCELLED,
} lk_status;

// Filled by a call that fails. The message is one line that names the culprit and the cause.
typedef struct lk_error {
    lk_status status;
    char message[512];
} lk_error;

typedef enum lk_quality {
    LK_QUALITY_STANDARD = 0,
    LK_QUALITY_DRAFT,
    LK_QUALITY_HIGH,
} lk_quality;

// Called on the thread that started the work. `done` rises from 0 to 1 over the whole call.
// Return false to cancel.
typedef bool (*lk_progress_fn)(void *user, const char *stage, double done);

#ifdef __cplusplus
}
#endif

#endif
