#include "base/context.h"

#include <stdarg.h>
#include <stdio.h>

static void make_one_line(char *text) {
    for (; *text; text++) {
        if ((unsigned char)*text < ' ' || *text == 0x7f) {
            *text = ' ';
        }
    }
}

bool lk_fail(lk_context *context, lk_status status, const char *format, ...) {
    if (atomic_exchange(&context->failed, true)) {
        return false;
    }
    context->error.status = status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context->error.message, sizeof context->error.message, format, arguments);
    va_end(arguments);
    make_one_line(context->error.message);
    return false;
}

void lk_forget_failure(lk_context *context) {
    context->error = (lk_error){0};
    atomic_store(&context->failed, false);
}

bool lk_blame(lk_context *context, const char *culprit) {
    lk_error cause = context->error;
    lk_forget_failure(context);
    return lk_fail(context, cause.status, "%s: %s", culprit, cause.message);
}

bool lk_failed(const lk_context *context) {
    return atomic_load(&context->failed);
}

void lk_warn(lk_context *context, const char *format, ...) {
    int slot = atomic_fetch_add(&context->warning_count, 1);
    if (slot >= LK_MAX_WARNINGS) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context->warnings[slot], LK_WARNING_SIZE, format, arguments);
    va_end(arguments);
    make_one_line(context->warnings[slot]);
}

bool lk_progress(lk_context *context, double done) {
    if (lk_failed(context)) {
        return false;
    }
    double overall = lk_subspan(context->span, 0, done).end;
    if (context->progress && !context->progress(context->progress_user, context->stage, overall)) {
        return lk_fail(context, LK_CANCELLED, "cancelled");
    }
    return true;
}

lk_span lk_subspan(lk_span whole, double from, double to) {
    double length = whole.end - whole.start;
    return (lk_span){whole.start + from * length, whole.start + to * length};
}
