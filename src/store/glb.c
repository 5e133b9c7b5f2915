// The binary container of glTF 2.0, section 4. Only bytes that a bufferView covers are kept.
#include "store/glb.h"

#include "store/draft.h"
#include "store/output.h"

#include <stdlib.h>
#include <string.h>

enum {
    HEADER_SIZE = 12,
    CHUNK_HEADER_SIZE = 8,
    // Accessors need 4; metadata extensions keep 8-byte numbers in bufferViews.
    ALIGNMENT = 8,
};

// Bytes that a bufferView, or a compression extension on one, refers to.
typedef struct range {
    json_t *owner;
    size_t buffer, start, length;
    size_t joined_start;
} range;

typedef struct range_list {
    range *items;
    size_t count;
    size_t joined_size;
} range_list;

static const char *image_type(lk_bytes image) {
    static const struct {
        size_t offset;
        const char *signature, *type;
    } formats[] = {
        {0, "\x89PNG", "image/png"},   {0, "\xff\xd8\xff", "image/jpeg"},
        {8, "WEBP", "image/webp"},     {1, "KTX 20", "image/ktx2"},
        {4, "ftypavif", "image/avif"}, {0, "DDS ", "image/vnd-ms.dds"},
    };
    for (size_t i = 0; i < LK_COUNT_OF(formats); i++) {
        size_t length = strlen(formats[i].signature);
        if (image.size >= formats[i].offset + length &&
            memcmp(image.data + formats[i].offset, formats[i].signature, length) == 0) {
            return formats[i].type;
        }
    }
    return NULL;
}

static bool embed_images(lk_draft *draft) {
    size_t i = 0;
    json_t *image = NULL;
    json_array_foreach(json_object_get(draft->document.root, "images"), i, image) {
        const char *uri = json_string_value(json_object_get(image, "uri"));
        if (!uri) {
            continue;
        }
        lk_bytes contents;
        if (!lk_gltf_read_image(draft->context, &draft->document.arena, draft->source, i,
                                &contents)) {
            return false;
        }
        // This also keeps a model from copying any other local file into the output.
        const char *type = image_type(contents);
        if (!type) {
            return lk_fail(draft->context, LK_ERROR_INPUT,
                           "image %zu (%.100s) is not PNG, JPEG, WebP, KTX2, AVIF or DDS", i, uri);
        }
        json_object_del(image, "uri");
        lk_set_member(draft->context, image, "bufferView",
                      lk_draft_add_view(draft, contents, 0, LK_TARGET_OTHER));
        lk_set_member(draft->context, image, "mimeType", json_string(type));
    }
    return !lk_failed(draft->context);
}

static bool add_range(const lk_gltf *document, json_t *owner, range_list *ranges) {
    json_int_t buffer = 0, start = 0, length = 0;
    if (json_unpack(owner, "{sIs?IsI}", "buffer", &buffer, "byteOffset", &start, "byteLength",
                    &length) != 0) {
        return false;
    }
    range found = {owner, (size_t)buffer, (size_t)start, (size_t)length, 0};
    ranges->items[ranges->count++] = found;
    return found.buffer < document->buffer_count &&
           found.start <= document->buffers[found.buffer].size &&
           found.length <= document->buffers[found.buffer].size - found.start;
}

static bool find_ranges(lk_draft *draft, range_list *ranges) {
    json_t *views = json_object_get(draft->document.root, "bufferViews");
    size_t i = 0, capacity = 0;
    json_t *view = NULL;
    json_array_foreach(views, i, view) {
        capacity += 1 + json_object_size(json_object_get(view, "extensions"));
    }
    ranges->items = LK_NEW(draft->context, &draft->document.arena, range, capacity);
    if (!ranges->items) {
        return false;
    }
    json_array_foreach(views, i, view) {
        bool inside = add_range(&draft->document, view, ranges);
        const char *name = NULL;
        json_t *extension = NULL;
        json_object_foreach(json_object_get(view, "extensions"), name, extension) {
            if (json_object_get(extension, "buffer")) {
                inside = inside && add_range(&draft->document, extension, ranges);
            }
        }
        if (!inside) {
            return lk_fail(draft->context, LK_ERROR_INPUT,
                           "bufferView %zu does not lie inside a buffer", i);
        }
    }
    return true;
}

static int compare_ranges(const void *first, const void *second) {
    const range *a = first, *b = second;
    if (a->buffer != b->buffer) {
        return a->buffer < b->buffer ? -1 : 1;
    }
    return (a->start > b->start) - (a->start < b->start);
}

// Closes the gaps between ranges. Overlapping ones go on sharing bytes, and all keep their
// alignment.
static void join_ranges(range_list *ranges) {
    qsort(ranges->items, ranges->count, sizeof(range), compare_ranges);
    const range *leader = NULL; // the first of a run of overlapping ranges
    for (size_t i = 0; i < ranges->count; i++) {
        range *item = &ranges->items[i];
        size_t size = ranges->joined_size;
        if (!leader || item->buffer != leader->buffer ||
            item->start - leader->start >= size - leader->joined_start) {
            leader = item;
            item->joined_start = size + (item->start - size) % ALIGNMENT;
        }
        item->joined_start = leader->joined_start + (item->start - leader->start);
        size_t end = item->joined_start + item->length;
        ranges->joined_size = end > size ? end : size;
    }
}

// The first buffer becomes the file's only one, and keeps its name and extras.
static bool describe_joined_buffer(lk_draft *draft, const range_list *ranges) {
    for (size_t i = 0; i < ranges->count; i++) {
        const range *item = &ranges->items[i];
        lk_set_member(draft->context, item->owner, "buffer", json_integer(0));
        lk_set_member(draft->context, item->owner, "byteOffset",
                      json_integer((json_int_t)item->joined_start));
    }
    json_t *root = draft->document.root;
    json_t *first = lk_item_at(root, "buffers", 0);
    json_t *buffer = json_is_object(first) ? json_incref(first) : json_object();
    json_object_del(buffer, "uri");
    lk_remove_extension(buffer, "EXT_meshopt_compression");
    lk_set_member(draft->context, buffer, "byteLength",
                  json_integer((json_int_t)ranges->joined_size));
    json_object_del(root, "buffers");
    if (ranges->joined_size) {
        lk_append_item(draft->context, root, "buffers", json_incref(buffer));
    }
    json_decref(buffer);
    return !lk_failed(draft->context);
}

static uint8_t *put_number(uint8_t *at, size_t number) {
    for (int i = 0; i < 4; i++) {
        at[i] = (uint8_t)(number >> 8 * i);
    }
    return at + 4;
}

static uint8_t *put_tag(uint8_t *at, const char *tag) {
    memcpy(at, tag, 4);
    return at + 4;
}

static bool write_chunks(lk_draft *draft, lk_arena *arena, const range_list *ranges, lk_bytes text,
                         lk_bytes *file) {
    size_t text_size = (text.size + 3) / 4 * 4, binary_size = (ranges->joined_size + 3) / 4 * 4;
    file->size = HEADER_SIZE + CHUNK_HEADER_SIZE + text_size;
    file->size += binary_size ? CHUNK_HEADER_SIZE + binary_size : 0;
    if (file->size > UINT32_MAX) {
        return lk_fail(draft->context, LK_ERROR_INPUT,
                       "the model needs %.1f GB, and a .glb file holds at most 4 GB",
                       (double)file->size / (1 << 30));
    }
    file->data = LK_NEW(draft->context, arena, uint8_t, file->size);
    if (!file->data) {
        return false;
    }
    uint8_t *at = put_number(put_number(put_tag(file->data, "glTF"), 2), file->size);
    at = put_tag(put_number(at, text_size), "JSON");
    memset(at, ' ', text_size);
    memcpy(at, text.data, text.size);
    if (binary_size) {
        at = put_tag(put_number(at + text_size, binary_size), "BIN");
        for (size_t i = 0; i < ranges->count; i++) {
            const range *item = &ranges->items[i];
            const uint8_t *buffer = draft->document.buffers[item->buffer].data;
            memcpy(at + item->joined_start, buffer + item->start, item->length);
        }
    }
    return true;
}

bool lk_encode_glb(lk_context *context, lk_arena *arena, const lk_gltf *gltf, lk_bytes *file) {
    lk_draft draft;
    range_list ranges = {0};
    lk_bytes text;
    bool done = lk_draft_open(context, gltf, &draft) && embed_images(&draft) &&
                find_ranges(&draft, &ranges);
    if (done) {
        join_ranges(&ranges);
        done = describe_joined_buffer(&draft, &ranges) &&
               lk_encode_json(context, &draft.document.arena, draft.document.root, JSON_COMPACT,
                              &text) &&
               write_chunks(&draft, arena, &ranges, text, file);
    }
    lk_draft_free(&draft);
    return done;
}
