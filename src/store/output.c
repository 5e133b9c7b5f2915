#include "store/output.h"

#include <string.h>

bool lk_output_write(lk_output *output, size_t offset, const void *data, size_t size) {
    lk_bytes *bytes = &output->bytes;
    size_t end = offset + size;
    if (end >= output->capacity) {
        size_t capacity = end + end / 2 + 1;
        uint8_t *larger = lk_resize(output->context, output->arena, bytes->data, capacity, 1);
        if (!larger) {
            return false;
        }
        bytes->data = larger;
        output->capacity = capacity;
    }
    if (offset > bytes->size) {
        memset(bytes->data + bytes->size, 0, offset - bytes->size);
    }
    memcpy(bytes->data + offset, data, size);
    bytes->size = end > bytes->size ? end : bytes->size;
    return true;
}

static int append_text(const char *text, size_t size, void *data) {
    lk_output *output = data;
    return lk_output_write(output, output->bytes.size, text, size) ? 0 : -1;
}

bool lk_encode_json(lk_context *context, lk_arena *arena, const json_t *root, size_t flags,
                    lk_bytes *text) {
    lk_output output = {.context = context, .arena = arena};
    if (json_dump_callback(root, append_text, &output, flags) != 0 ||
        append_text("\n", 1, &output) != 0) {
        return lk_fail(context, LK_ERROR_MEMORY, "out of memory for JSON text");
    }
    *text = output.bytes;
    return true;
}
