// Jansson reads about 70 MB a second, and a .gltf file can be nearly all base64. So long runs of
// that are cut out before parsing, and put back into the tree's strings afterwards.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for memmem
#include "import/gltf_text.h"

#include "base/capacity.h"
#include "import/fields.h"
#include "import/maxima.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Stands in a run's place, before its offset in the text. A text that has it is left whole.
static const char mark[] = "\\u0000";

enum {
    SHORTEST_RUN = 256,
};

// Jansson's tree takes many times its text. These are its sizes for each kind of value.
static bool check_tree_size(lk_context *context, lk_bytes text) {
    static const uint8_t costs[256] = {['{'] = 224, ['['] = 128, [':'] = 80, [','] = 40};
    size_t size = 2 * text.size;
    for (size_t i = 0; i < text.size; i++) {
        size += costs[text.data[i]];
    }
    return lk_check_memory(context, (double)size, "its JSON", "export the scene in parts");
}

static bool explain(lk_context *context, lk_bytes text, const json_error_t *error) {
    if (json_error_code(error) == json_error_premature_end_of_input) {
        return LK_REFUSE(context, "the JSON is truncated at line %d", error->line);
    }
    if (json_error_code(error) == json_error_stack_overflow) {
        return LK_REFUSE(context, "the JSON is nested deeper than the limit of %d, at line %d",
                         LK_MAX_JSON_DEPTH, error->line);
    }
    if (lk_starts_with(text, "version https://git-lfs")) {
        return LK_REFUSE(context, "this is a Git LFS pointer, not the model; run git lfs pull");
    }
    if (!lk_starts_with(text, "{") && error->line <= 1) {
        return LK_REFUSE(context, "this is not a glTF file (.glb or .gltf)");
    }
    return LK_REFUSE(context, "bad JSON at line %d, column %d: %s", error->line, error->column,
                     error->text);
}

static uint8_t *find(const uint8_t *from, const uint8_t *end, const char *wanted) {
    return memmem(from, (size_t)(end - from), wanted, strlen(wanted));
}

// The length of the plain characters that end a string, or 0 if it is not such a value.
static size_t run_length(const uint8_t *run, const uint8_t *end) {
    const uint8_t *at = run;
    while ((at < end) && (*at > '"') && *at != '\\' && *at < 0x7f) {
        at++;
    }
    if (at == end || *at != '"') {
        return 0;
    }
    size_t length = (size_t)(at - run);
    do {
        at++;
    } while (at < end && *at <= ' ');
    return at < end && *at != ':' ? length : 0;
}

// Copies the text without its runs, of which there may be none. `cut` has room for the whole.
static void cut_runs(lk_bytes text, lk_bytes *cut) {
    static const char start[] = ";base64,";
    const uint8_t *end = text.data + text.size, *copied = text.data;
    for (const uint8_t *run = find(copied, end, start); run; run = find(run, end, start)) {
        run += strlen(start);
        size_t length = run_length(run, end);
        if (length >= SHORTEST_RUN) {
            memcpy(cut->data + cut->size, copied, (size_t)(run - copied));
            cut->size += (size_t)(run - copied);
            cut->size += (size_t)snprintf((char *)cut->data + cut->size, SHORTEST_RUN, "%s%td",
                                          mark, run - text.data);
            copied = run + length;
        }
        const uint8_t *quote = find(run, end, "\"");
        run = quote ? quote : end;
    }
    memcpy(cut->data + cut->size, copied, (size_t)(end - copied));
    cut->size += (size_t)(end - copied);
}

// `room` is as large as the text.
static bool restore_runs(json_t *value, lk_bytes text, char *room) {
    const char *string = json_string_value(value);
    if (string && strlen(string) < json_string_length(value)) {
        size_t head = strlen(string);
        const uint8_t *run = text.data + strtoull(string + head + 1, NULL, 10);
        size_t length = run_length(run, text.data + text.size);
        memcpy(room, string, head + 1);
        memcpy(room + head, run, length);
        return json_string_setn_nocheck(value, room, head + length) == 0;
    }
    bool good = true;
    for (size_t i = 0; i < json_array_size(value); i++) {
        good &= restore_runs(json_array_get(value, i), text, room);
    }
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach(value, key, member) {
        good &= restore_runs(member, text, room);
    }
    return good;
}

static bool parse(lk_context *context, lk_arena *scratch, lk_bytes text, json_t **root) {
    lk_bytes cut = text;
    if (!find(text.data, text.data + text.size, mark)) {
        cut = (lk_bytes){LK_NEW(context, scratch, uint8_t, text.size), 0};
        if (!cut.data) {
            return false;
        }
        cut_runs(text, &cut);
    }
    json_error_t error;
    *root = json_loadb((const char *)cut.data, cut.size, JSON_ALLOW_NUL, &error);
    if (!*root) {
        return explain(context, text, &error);
    }
    return cut.size == text.size || restore_runs(*root, text, (char *)cut.data) ||
           lk_fail(context, LK_ERROR_MEMORY, "out of memory for the JSON");
}

bool lk_parse_gltf_text(lk_context *context, lk_bytes text, json_t **root) {
    if (lk_starts_with(text, "\xef\xbb\xbf")) {
        text = (lk_bytes){text.data + 3, text.size - 3};
    }
    // Some exporters pad the chunk with zeros instead of spaces.
    while (text.size > 0 && text.data[text.size - 1] == 0) {
        text.size--;
    }
    lk_arena scratch = {0};
    bool done = check_tree_size(context, text) && parse(context, &scratch, text, root);
    lk_arena_free(&scratch);
    return done;
}
