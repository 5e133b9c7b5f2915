#include "support/documents.h"

#include <string.h>

lk_bytes copy_bytes(lk_arena *arena, const void *data, size_t size) {
    lk_context context = {0};
    lk_bytes copy = {LK_NEW(&context, arena, uint8_t, size), size};
    assert_non_null(copy.data);
    memcpy(copy.data, data, size);
    return copy;
}

static uint8_t *put_chunk(uint8_t *out, const char type[4], const void *data, size_t size) {
    uint32_t length = (uint32_t)size;
    memcpy(out, &length, 4);
    memcpy(out + 4, type, 4);
    if (size > 0) {
        memcpy(out + 8, data, size);
    }
    return out + 8 + size;
}

lk_bytes make_glb(lk_arena *arena, const char *members, const void *binary, size_t size) {
    lk_context context = {0};
    char *text = lk_format(&context, arena,
                           "{'asset':{'version':'2.0'},'buffers':[{'byteLength':%zu}],%s}   ", size,
                           members);
    assert_non_null(text);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    size_t text_size = strlen(text) / 4 * 4;
    lk_bytes file = {.size = 12 + 8 + text_size + 8 + size};
    file.data = LK_NEW(&context, arena, uint8_t, file.size);
    assert_non_null(file.data);
    const uint32_t header[] = {0x46546c67, 2, (uint32_t)file.size};
    memcpy(file.data, header, sizeof header);
    put_chunk(put_chunk(file.data + sizeof header, "JSON", text, text_size), "BIN", binary, size);
    return file;
}

void import_bytes(imported *result, lk_bytes file) {
    memset(result, 0, sizeof *result);
    result->context.threads = 1;
    lk_gltf gltf = {0};
    result->done = lk_gltf_decode(&result->context, file, &gltf) &&
                   lk_gltf_import(&result->context, &gltf, NULL, &result->scene);
    lk_gltf_free(&gltf);
    assert_int_equal(result->done, !lk_failed(&result->context));
}

void import_members(imported *result, const char *members, const void *binary, size_t size) {
    lk_arena arena = {0};
    import_bytes(result, make_glb(&arena, members, binary, size));
    lk_arena_free(&arena);
}

void check_mentions(const char *text, const char *part, const char *file, int line) {
    if (!strstr(text, part)) {
        print_error("\"%s\" lacks \"%s\"\n", text, part);
        _fail(file, line);
    }
}
