// What every stage needs from its caller: a place for an error, warnings, progress and threads.
// A function that can fail takes a context and returns false or NULL after lk_fail.
#ifndef LK_BASE_CONTEXT_H
#define LK_BASE_CONTEXT_H

#include "luxkiln.h"

#include <stdatomic.h>

#if defined(__GNUC__)
#define LK_PRINTF(string, first) __attribute__((format(printf, string, first)))
#else
#define LK_PRINTF(string, first)
#endif

#define LK_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum {
    LK_MAX_WARNINGS = 32,
    LK_WARNING_SIZE = 512,
};

// A part of the whole call's progress, from 0 to 1.
typedef struct lk_span {
    double start, end;
} lk_span;

// A zeroed context is ready to use: every core, no progress calls.
typedef struct lk_context {
    int threads; // 0: every core
    lk_progress_fn progress;
    void *progress_user;
    const char *stage; // the name that progress calls carry
    lk_span span;      // what lk_progress's 0 to 1 stands for

    atomic_bool failed;
    lk_error error;
    atomic_int warning_count; // may pass LK_MAX_WARNINGS; later ones are only counted
    char warnings[LK_MAX_WARNINGS][LK_WARNING_SIZE];
} lk_context;

// Turns control characters, C1 included, and bytes that are not UTF-8 into spaces, so that a name
// from a file can neither break the line nor steer a terminal. Errors and warnings pass through it.
void lk_make_printable(char *text);

// Records an error, unless there is one already, and returns false. Safe from any thread.
bool lk_fail(lk_context *context, lk_status status, const char *format, ...) LK_PRINTF(3, 4);

// Puts "culprit: " before the recorded error's message, and returns false.
bool lk_blame(lk_context *context, const char *culprit);

// Takes back the recorded error, so that work can go on another way.
void lk_forget_failure(lk_context *context);

bool lk_failed(const lk_context *context);

// Safe from any thread.
void lk_warn(lk_context *context, const char *format, ...) LK_PRINTF(2, 3);

// Reports how much of the current span is done. False once the caller has cancelled or anything
// has failed. Only for the thread that started the work.
bool lk_progress(lk_context *context, double done);

// The part of `whole` between two fractions of it.
lk_span lk_subspan(lk_span whole, double from, double to);

#endif
