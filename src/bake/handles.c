#include "bake/handles.h"

bool lk_finish_call(const lk_context *context, lk_error *error) {
    if (error && lk_failed(context)) {
        *error = context->error;
    }
    return !lk_failed(context);
}

bool lk_require(lk_context *context, const void *argument, const char *name) {
    if (!argument) {
        lk_fail(context, LK_ERROR_ARGUMENT, "%s is NULL", name);
    }
    return argument != NULL;
}

void *lk_new_handle(lk_context *context, size_t size) {
    lk_arena arena = {0};
    lk_arena *handle = lk_allocate(context, &arena, 1, size);
    if (handle) {
        *handle = arena;
    }
    return handle;
}

void lk_free_handle(void *handle) {
    if (handle) {
        lk_arena arena = *(lk_arena *)handle;
        lk_arena_free(&arena);
    }
}
