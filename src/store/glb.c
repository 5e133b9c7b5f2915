// The binary container of glTF 2.0, section 4. Only bytes that a bufferView covers are kept.
#include "store/glb.h"

#include "base/mappings.h"
#include "store/output.h"

#include <stdlib.h>
#include <string.h>

enum {
    HEADER_SIZE = 12,
    CHUNK_HEADER_SIZE = 8,
    // Accessors need 4; metadata extensions keep 8-byte numbers in bufferViews.
    ALIGNMENT = 8,
    // Smaller pieces are not worth looking up among the mapped files.
    LARGE_PIECE = 64 << 10,
};

// Bytes that a bufferView refers to.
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

static bool find_ranges(lk_draft *draft, range_list *ranges) {
    lk_gltf *document = &draft->document;
    ranges->count = lk_list_size(document->root, "bufferViews");
    ranges->items = LK_NEW(draft->context, &document->arena, range, ranges->count);
    for (size_t i = 0; ranges->items && i < ranges->count; i++) {
        json_t *view = lk_item_at(document->root, "bufferViews", i);
        lk_bytes bytes;
        if (!lk_gltf_read_view(draft->context, document, (json_int_t)i, &bytes)) {
            return false;
        }
        size_t buffer = lk_index_in(json_object_get(view, "buffer"));
        size_t start = (size_t)(bytes.data - document->buffers[buffer].data);
        ranges->items[i] = (range){view, buffer, start, bytes.size, 0};
    }
    return ranges->items != NULL;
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

// All that comes before the binary chunk's contents.
static lk_bytes make_head(lk_draft *draft, lk_bytes text, size_t binary_size) {
    size_t text_size = (text.size + 3) / 4 * 4;
    size_t size =
        HEADER_SIZE + CHUNK_HEADER_SIZE + text_size + (binary_size ? CHUNK_HEADER_SIZE : 0);
    if (size + binary_size > UINT32_MAX) {
        lk_fail(draft->context, LK_ERROR_INPUT,
                "the model needs %.1f GB with its images, and a .glb file holds at most %.1f GB",
                (double)(size + binary_size) / 1e9, UINT32_MAX / 1e9);
        return (lk_bytes){0};
    }
    lk_bytes head = {LK_NEW(draft->context, &draft->document.arena, uint8_t, size), size};
    if (!head.data) {
        return head;
    }
    uint8_t *at = put_number(put_number(put_tag(head.data, "glTF"), 2), size + binary_size);
    at = put_tag(put_number(at, text_size), "JSON");
    memset(at, ' ', text_size);
    memcpy(at, text.data, text.size);
    if (binary_size) {
        put_tag(put_number(at + text_size, binary_size), "BIN");
    }
    return head;
}

static void add_piece(const lk_draft *draft, lk_bytes bytes, lk_pieces *file) {
    bool is_mapped =
        bytes.size >= LARGE_PIECE && (lk_is_mapped(&draft->source->arena, bytes.data) ||
                                      lk_is_mapped(&draft->document.arena, bytes.data));
    file->items[file->count++] = (lk_piece){bytes, is_mapped};
}

static bool list_pieces(lk_draft *draft, const range_list *ranges, lk_bytes text, lk_pieces *file) {
    lk_arena *arena = &draft->document.arena;
    size_t binary_size = (ranges->joined_size + 3) / 4 * 4;
    lk_bytes head = make_head(draft, text, binary_size);
    uint8_t *zeros = LK_NEW(draft->context, arena, uint8_t, ALIGNMENT);
    *file = (lk_pieces){LK_NEW(draft->context, arena, lk_piece, 2 * ranges->count + 2), 0};
    if (!head.data || !zeros || !file->items) {
        return false;
    }
    add_piece(draft, head, file);
    size_t done = 0;
    for (size_t i = 0; i < ranges->count; i++) {
        const range *item = &ranges->items[i];
        if (item->joined_start > done) {
            add_piece(draft, (lk_bytes){zeros, item->joined_start - done}, file);
            done = item->joined_start;
        }
        size_t shared = done - item->joined_start; // with the ranges before
        if (item->length > shared) {
            uint8_t *start = draft->document.buffers[item->buffer].data + item->start;
            add_piece(draft, (lk_bytes){start + shared, item->length - shared}, file);
            done += item->length - shared;
        }
    }
    add_piece(draft, (lk_bytes){zeros, binary_size - done}, file);
    return true;
}

bool lk_finish_glb(lk_draft *draft, lk_arena *arena, lk_pieces *file) {
    range_list ranges = {0};
    lk_bytes text;
    if (!find_ranges(draft, &ranges)) {
        return false;
    }
    join_ranges(&ranges);
    bool done = describe_joined_buffer(draft, &ranges) &&
                lk_encode_json(draft->context, &draft->document.arena, draft->document.root,
                               JSON_COMPACT, &text) &&
                list_pieces(draft, &ranges, text, file);
    lk_arena_adopt(arena, &draft->document.arena);
    return done;
}

bool lk_encode_glb(lk_context *context, lk_arena *arena, const lk_gltf *gltf, lk_bytes *file) {
    lk_arena scratch = {0};
    lk_draft draft;
    lk_pieces pieces;
    bool done = lk_draft_open(context, gltf, LK_EMBED_ALL, &draft) &&
                lk_finish_glb(&draft, &scratch, &pieces) &&
                lk_join_pieces(context, arena, pieces, file);
    lk_draft_free(&draft);
    lk_arena_free(&scratch);
    return done;
}
