// EXT_meshopt_compression and KHR_meshopt_compression: each compressed view is decoded into its
// place in the fallback buffer.
#include "import/compression.h"

#include "import/document.h"

#include <meshoptimizer.h>
#include <string.h>

static const char *const names[] = {"EXT_meshopt_compression", "KHR_meshopt_compression"};

enum {
    MAX_STRIDE = 256,
};

typedef struct stream {
    lk_bytes bytes;
    size_t count, stride;
    const char *mode, *filter;
} stream;

static json_t *extension_of(const json_t *item) {
    const json_t *extensions = json_object_get(item, "extensions");
    json_t *older = json_object_get(extensions, names[0]);
    return older ? older : json_object_get(extensions, names[1]);
}

bool lk_is_meshopt_fallback(const json_t *root, const json_t *buffer, bool has_source) {
    if (json_is_true(json_object_get(extension_of(buffer), "fallback"))) {
        return true;
    }
    return !has_source && (lk_uses_extension(root, names[0]) || lk_uses_extension(root, names[1]));
}

// meshoptimizer only asserts that counts and strides suit it.
static bool decode_stream(lk_context *context, const stream *s, uint8_t *elements) {
    const uint8_t *data = s->bytes.data;
    size_t size = s->bytes.size;
    bool is_index = s->stride == 2 || s->stride == 4;
    bool done = false;
    if (strcmp(s->mode, "ATTRIBUTES") == 0 && s->stride % 4 == 0) {
        done = lk_starts_with(s->bytes, "\xa1")
                   ? lk_decode_meshopt_version_1(s->bytes, s->count, s->stride, elements)
                   : meshopt_decodeVertexBuffer(elements, s->count, s->stride, data, size) == 0;
    } else if (strcmp(s->mode, "TRIANGLES") == 0 && is_index && s->count % 3 == 0) {
        done = meshopt_decodeIndexBuffer(elements, s->count, s->stride, data, size) == 0;
    } else if (strcmp(s->mode, "INDICES") == 0 && is_index) {
        done = meshopt_decodeIndexSequence(elements, s->count, s->stride, data, size) == 0;
    } else {
        return LK_REFUSE(context, "mode '%s' cannot hold %zu elements of %zu bytes", s->mode,
                         s->count, s->stride);
    }
    return done || LK_REFUSE(context, "its meshopt data is damaged");
}

static bool undo_filter(lk_context *context, const stream *s, uint8_t *elements) {
    bool has_four_parts = s->stride == 4 || s->stride == 8;
    if (strcmp(s->filter, "OCTAHEDRAL") == 0 && has_four_parts) {
        meshopt_decodeFilterOct(elements, s->count, s->stride);
    } else if (strcmp(s->filter, "QUATERNION") == 0 && s->stride == 8) {
        meshopt_decodeFilterQuat(elements, s->count, s->stride);
    } else if (strcmp(s->filter, "EXPONENTIAL") == 0 && s->stride % 4 == 0) {
        meshopt_decodeFilterExp(elements, s->count, s->stride);
    } else if (strcmp(s->filter, "COLOR") == 0 && has_four_parts) {
        lk_unfilter_meshopt_colors(elements, s->count, s->stride);
    } else if (strcmp(s->filter, "NONE") != 0) {
        return LK_REFUSE(context, "there is no filter '%s' for elements of %zu bytes", s->filter,
                         s->stride);
    }
    return true;
}

// `room` is how many more bytes may be decoded, which views that overlap would pass.
static bool expand_view(lk_context *context, const lk_gltf *gltf, const json_t *view,
                        size_t *room) {
    const json_t *json = extension_of(view);
    stream s = {
        .count = (size_t)lk_whole_field(context, json, "count", LK_REQUIRED),
        .stride = (size_t)lk_whole_field(context, json, "byteStride", LK_REQUIRED),
        .mode = lk_string_field(context, json, "mode", ""),
        .filter = lk_string_field(context, json, "filter", "NONE"),
    };
    lk_bytes place;
    if (!lk_check_number(context, "byteStride", (double)s.stride, (lk_limits){1, MAX_STRIDE}) ||
        !lk_gltf_locate(context, gltf, json, &s.bytes) ||
        !lk_gltf_locate(context, gltf, view, &place)) {
        return false;
    }
    if (s.count * s.stride > place.size || place.size > *room) {
        return LK_REFUSE(context, "%zu elements of %zu bytes do not fit it", s.count, s.stride);
    }
    if ((uintptr_t)place.data % (s.stride % 4 == 0 ? 4 : 2) != 0) {
        return LK_REFUSE(context, "its byteOffset is not aligned");
    }
    *room -= place.size;
    return decode_stream(context, &s, place.data) && undo_filter(context, &s, place.data);
}

// Returns their total size.
static size_t make_fallback_buffers(lk_context *context, lk_gltf *gltf, bool *is_fallback) {
    size_t total = 0;
    for (size_t i = 0; i < gltf->buffer_count; i++) {
        is_fallback[i] = !gltf->buffers[i].data;
        total += is_fallback[i] ? gltf->buffers[i].size : 0;
    }
    bool fits = lk_check_data_size(context, (double)total);
    for (size_t i = 0; fits && i < gltf->buffer_count; i++) {
        if (is_fallback[i]) {
            gltf->buffers[i].data = LK_NEW(context, &gltf->arena, uint8_t, gltf->buffers[i].size);
        }
    }
    return total;
}

// A view in a buffer that has data of its own needs no decoding.
static bool expand_views(lk_context *context, lk_gltf *gltf, bool *is_fallback) {
    size_t room = make_fallback_buffers(context, gltf, is_fallback);
    if (lk_failed(context)) {
        return false;
    }
    size_t i = 0;
    json_t *view = NULL;
    json_array_foreach(json_object_get(gltf->root, "bufferViews"), i, view) {
        size_t buffer = lk_index_in(json_object_get(view, "buffer"));
        if (buffer >= gltf->buffer_count || !is_fallback[buffer]) {
            continue;
        }
        if (!extension_of(view)) {
            lk_fail(context, LK_ERROR_INPUT, "buffer %zu holds no data for it", buffer);
        }
        if (!expand_view(context, gltf, view, &room)) {
            return lk_blame_item(context, "buffer view", view, (int64_t)i);
        }
    }
    return true;
}

static void remove_from_each(const json_t *list, const char *name) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        lk_remove_extension(json_array_get(list, i), name);
    }
}

bool lk_expand_meshopt(lk_context *context, lk_gltf *gltf) {
    bool *is_fallback = LK_NEW(context, &gltf->arena, bool, gltf->buffer_count);
    if (!is_fallback || !expand_views(context, gltf, is_fallback)) {
        return false;
    }
    for (size_t i = 0; i < LK_COUNT_OF(names); i++) {
        remove_from_each(json_object_get(gltf->root, "buffers"), names[i]);
        remove_from_each(json_object_get(gltf->root, "bufferViews"), names[i]);
        lk_unlist_extension(gltf->root, names[i]);
    }
    return true;
}
