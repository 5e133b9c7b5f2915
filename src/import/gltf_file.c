// The containers of the glTF 2.0 specification: .gltf text, .glb chunks, buffers and images.
#include "import/gltf.h"

#include "import/extensions.h"
#include "import/uri.h"

#include <inttypes.h>
#include <string.h>

enum {
    GLB_HEADER_SIZE = 12,
    CHUNK_HEADER_SIZE = 8,
};

typedef struct container {
    lk_bytes text;
    lk_bytes binary; // no data: the file has no binary chunk
} container;

static uint32_t little_endian_word(const uint8_t *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static bool read_chunks(lk_context *context, lk_bytes chunks, container *parts) {
    while (chunks.size > 0) {
        if (chunks.size < CHUNK_HEADER_SIZE ||
            little_endian_word(chunks.data) > chunks.size - CHUNK_HEADER_SIZE) {
            return LK_REFUSE(context, "a GLB chunk runs past the end of the file");
        }
        lk_bytes chunk = {chunks.data + CHUNK_HEADER_SIZE, little_endian_word(chunks.data)};
        const uint8_t *type = chunks.data + 4;
        if (!parts->text.data && memcmp(type, "JSON", 4) == 0) {
            parts->text = chunk;
        } else if (!parts->binary.data && memcmp(type, "BIN", 4) == 0) {
            parts->binary = chunk;
        }
        chunks = (lk_bytes){chunk.data + chunk.size, chunks.size - CHUNK_HEADER_SIZE - chunk.size};
    }
    return parts->text.data || LK_REFUSE(context, "the GLB file has no JSON chunk");
}

static bool open_glb(lk_context *context, lk_bytes file, container *parts) {
    if (file.size < GLB_HEADER_SIZE) {
        return LK_REFUSE(context, "the file is truncated inside its header");
    }
    uint32_t version = little_endian_word(file.data + 4);
    uint32_t length = little_endian_word(file.data + 8);
    if (version != 2) {
        return LK_REFUSE(context, "GLB version %u is not supported, only version 2", version);
    }
    if (length > file.size) {
        return LK_REFUSE(context, "the file is truncated: it has %zu of its %u bytes", file.size,
                         length);
    }
    size_t size = length > GLB_HEADER_SIZE ? length - GLB_HEADER_SIZE : 0;
    return read_chunks(context, (lk_bytes){file.data + GLB_HEADER_SIZE, size}, parts);
}

static bool parse_json(lk_context *context, lk_bytes text, lk_gltf *gltf) {
    if (lk_starts_with(text, "\xef\xbb\xbf")) {
        text = (lk_bytes){text.data + 3, text.size - 3};
    }
    // Some exporters pad the chunk with zeros instead of spaces.
    while (text.size > 0 && text.data[text.size - 1] == 0) {
        text.size--;
    }
    json_error_t error;
    gltf->root = json_loadb((const char *)text.data, text.size, JSON_ALLOW_NUL, &error);
    if (gltf->root) {
        return true;
    }
    if (json_error_code(&error) == json_error_premature_end_of_input) {
        return LK_REFUSE(context, "the JSON is truncated at line %d", error.line);
    }
    if (!lk_starts_with(text, "{") && error.line <= 1) {
        return LK_REFUSE(context, "this is not a glTF file (.glb or .gltf)");
    }
    return LK_REFUSE(context, "bad JSON at line %d, column %d: %s", error.line, error.column,
                     error.text);
}

static bool check_version(lk_context *context, const json_t *root) {
    const json_t *asset = lk_object_field(context, root, "asset");
    const char *version = lk_string_field(context, asset, "version", NULL);
    if (!version) {
        return LK_REFUSE(context, "this is not a glTF file: asset.version is missing");
    }
    if (strncmp(version, "2.", 2) != 0) {
        return LK_REFUSE(context, "glTF version %s is not supported, only 2.0", version);
    }
    const char *needed = lk_string_field(context, asset, "minVersion", "2.0");
    if (strcmp(needed, "2.0") != 0) {
        return LK_REFUSE(context, "the file needs glTF version %s; only 2.0 is supported", needed);
    }
    return !lk_failed(context);
}

// After this, whoever walks these lists may take their items to be objects.
static bool check_lists(lk_context *context, const json_t *root) {
    static const char *const lists[] = {
        "accessors", "animations", "buffers",  "bufferViews", "cameras", "images",   "materials",
        "meshes",    "nodes",      "samplers", "scenes",      "skins",   "textures",
    };
    for (size_t list = 0; list < LK_COUNT_OF(lists); list++) {
        size_t count = json_array_size(lk_array_field(context, root, lists[list]));
        for (size_t i = 0; i < count; i++) {
            lk_list_item(context, root, lists[list], (int64_t)i);
        }
    }
    return !lk_failed(context);
}

static bool read_buffer(lk_context *context, lk_gltf *gltf, const json_t *buffer, lk_bytes chunk,
                        lk_bytes *contents) {
    int64_t length = lk_whole_field(context, buffer, "byteLength", LK_REQUIRED);
    const char *uri = lk_string_field(context, buffer, "uri", NULL);
    if (lk_failed(context)) {
        return false;
    }
    *contents = chunk;
    if (uri && !lk_read_uri(context, &gltf->arena, gltf->path, uri, contents)) {
        return false;
    }
    if (!contents->data) {
        return LK_REFUSE(context, "it has no uri and is not a GLB file's binary chunk");
    }
    if (contents->size < (uint64_t)length) {
        return LK_REFUSE(context, "%s is truncated: it has %zu of its %" PRId64 " bytes",
                         uri && !lk_is_data_uri(uri) ? uri : "the data", contents->size, length);
    }
    contents->size = (size_t)length;
    return true;
}

static bool read_buffers(lk_context *context, lk_gltf *gltf, lk_bytes binary_chunk) {
    const json_t *buffers = json_object_get(gltf->root, "buffers");
    gltf->buffers = LK_NEW(context, &gltf->arena, lk_bytes, json_array_size(buffers));
    if (!gltf->buffers) {
        return false;
    }
    gltf->buffer_count = json_array_size(buffers);
    for (size_t i = 0; i < gltf->buffer_count; i++) {
        const json_t *buffer = json_array_get(buffers, i);
        lk_bytes chunk = i == 0 ? binary_chunk : (lk_bytes){0};
        if (!read_buffer(context, gltf, buffer, chunk, &gltf->buffers[i])) {
            return lk_blame_item(context, "buffer", buffer, (int64_t)i);
        }
    }
    return true;
}

bool lk_gltf_decode(lk_context *context, lk_bytes file, lk_gltf *gltf) {
    container parts = {0};
    if (file.size == 0) {
        return LK_REFUSE(context, "the file is empty");
    }
    if (!lk_starts_with(file, "glTF")) {
        parts.text = file;
    } else if (!open_glb(context, file, &parts)) {
        return false;
    }
    return parse_json(context, parts.text, gltf) && check_version(context, gltf->root) &&
           lk_check_required_extensions(context, gltf->root) && check_lists(context, gltf->root) &&
           read_buffers(context, gltf, parts.binary);
}

bool lk_gltf_read(lk_context *context, const char *path, const char *allowed_folder,
                  lk_gltf *gltf) {
    *gltf = (lk_gltf){.allowed_folder = allowed_folder};
    gltf->path = lk_format(context, &gltf->arena, "%s", path);
    lk_bytes file;
    if (!gltf->path || !lk_read_file(context, &gltf->arena, path, &file)) {
        return false;
    }
    return lk_gltf_decode(context, file, gltf) || lk_blame(context, path);
}

void lk_gltf_free(lk_gltf *gltf) {
    json_decref(gltf->root);
    lk_arena_free(&gltf->arena);
    *gltf = (lk_gltf){0};
}

static bool locate_view(lk_context *context, const lk_gltf *gltf, const json_t *view,
                        lk_bytes *contents) {
    int64_t buffer = lk_whole_field(context, view, "buffer", LK_REQUIRED);
    int64_t offset = lk_whole_field(context, view, "byteOffset", 0);
    int64_t length = lk_whole_field(context, view, "byteLength", LK_REQUIRED);
    if (!lk_list_item(context, gltf->root, "buffers", buffer) || lk_failed(context)) {
        return false;
    }
    lk_bytes whole = gltf->buffers[buffer];
    if ((uint64_t)(offset + length) > whole.size) {
        return LK_REFUSE(context, "it ends at byte %" PRId64 " of a buffer of %zu bytes",
                         offset + length, whole.size);
    }
    *contents = (lk_bytes){whole.data + offset, (size_t)length};
    return true;
}

bool lk_gltf_read_view(lk_context *context, const lk_gltf *gltf, json_int_t index,
                       lk_bytes *contents) {
    const json_t *view = lk_list_item(context, gltf->root, "bufferViews", index);
    if (!view || lk_failed(context)) {
        return false;
    }
    if (!locate_view(context, gltf, view, contents)) {
        lk_blame_item(context, "buffer view", view, index);
        return false;
    }
    return true;
}

static bool fetch_image(lk_context *context, lk_arena *arena, const lk_gltf *gltf,
                        const json_t *image, lk_bytes *contents) {
    const char *uri = lk_string_field(context, image, "uri", NULL);
    int64_t view = lk_whole_field(context, image, "bufferView", LK_ABSENT);
    if (lk_failed(context)) {
        return false;
    }
    if (uri) {
        return lk_read_uri(context, arena, gltf->path, uri, contents);
    }
    if (view == LK_ABSENT) {
        return LK_REFUSE(context, "it has neither a uri nor a bufferView");
    }
    return lk_gltf_read_view(context, gltf, view, contents);
}

bool lk_gltf_read_image(lk_context *context, lk_arena *arena, const lk_gltf *gltf, size_t index,
                        lk_bytes *contents) {
    const json_t *image = lk_list_item(context, gltf->root, "images", (int64_t)index);
    return image && (fetch_image(context, arena, gltf, image, contents) ||
                     lk_blame_item(context, "image", image, (int64_t)index));
}
