#include "base/context.h"

#include <stdarg.h>
#include <stdio.h>

// The length of the UTF-8 sequence that starts here, or 0 if it is broken or a control character.
static size_t printable_length(const unsigned char *text) {
    static const uint32_t lowest[] = {0, ' ', 0xa0, 0x800, 0x10000};
    if (text[0] < 0xc0 || text[0] >= 0xf8) {
        return text[0] >= ' ' && text[0] < 0x7f;
    }
    size_t length = 2 + (text[0] >= 0xe0) + (text[0] >= 0xf0);
    uint32_t code = text[0] & (0x7f >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | (text[i] & 0x3f);
    }
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= lowest[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

void lk_make_printable(char *text) {
    while (*text) {
        size_t length = printable_length((const unsigned char *)text);
        if (length == 0) {
            *text++ = ' ';
        }
        text += length;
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
    lk_make_printable(context->error.message);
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
    lk_make_printable(context->warnings[slot]);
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
