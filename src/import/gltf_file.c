// The containers of the glTF 2.0 specification: .gltf text, .glb chunks and buffers.
#include "import/gltf.h"

#include "base/capacity.h"
#include "base/folders.h"
#include "base/mappings.h"
#include "import/compression.h"
#include "import/extensions.h"
#include "import/gltf_text.h"
#include "import/maxima.h"
#include "import/parts.h"
#include "import/uri.h"

#include <inttypes.h>
#include <string.h>

enum {
    GLB_HEADER_SIZE = 12,
    CHUNK_HEADER_SIZE = 8,
    // A smaller file is read at once, so that it may be exported anew while the bake runs.
    LEAST_MAPPED_SIZE = 128 << 20,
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

bool lk_check_data_size(lk_context *context, double size) {
    if (size > LK_MAX_MODEL_SIZE) {
        return LK_REFUSE(context, "the model's data comes to %.1f GB, and the limit is %.1f GB",
                         size / 1e9, LK_MAX_MODEL_SIZE / 1e9);
    }
    return lk_check_memory(context, size, "the model's data", "export the scene in parts");
}

static bool read_buffer_uri(lk_context *context, lk_gltf *gltf, const char *uri,
                            lk_bytes *contents) {
    if (lk_is_data_uri(uri)) {
        return lk_read_uri(context, &gltf->arena, NULL, uri, contents);
    }
    const char *path = lk_find_uri(context, &gltf->arena, gltf->path, uri);
    // Any bytes can be a buffer, and they would be copied into the output.
    if (path && !lk_is_at_home(gltf, path)) {
        return LK_REFUSE(context,
                         "%.200s leads out of the model's folder; if that is meant, name the "
                         "folder that holds it with --allow-folder",
                         uri);
    }
    if (path) {
        lk_note_input(context, gltf, path);
    }
    return path && lk_map_file(context, &gltf->arena, path, LEAST_MAPPED_SIZE, contents);
}

// `held` adds up the memory taken, since many buffers may name one file.
static bool read_buffer(lk_context *context, lk_gltf *gltf, const json_t *buffer, lk_bytes chunk,
                        lk_bytes *contents, double *held) {
    int64_t length = lk_whole_field(context, buffer, "byteLength", LK_REQUIRED);
    const char *uri = lk_string_field(context, buffer, "uri", NULL);
    if (lk_failed(context) || !lk_check_number(context, "byteLength", (double)length,
                                               (lk_limits){0, LK_MAX_MODEL_SIZE})) {
        return false;
    }
    if (lk_is_meshopt_fallback(gltf->root, buffer, uri || chunk.data)) {
        *contents = (lk_bytes){NULL, (size_t)length};
        return true;
    }
    *contents = chunk;
    if (uri && !read_buffer_uri(context, gltf, uri, contents)) {
        return false;
    }
    if (!contents->data) {
        return LK_REFUSE(context, "it has no uri and is not a GLB file's binary chunk");
    }
    if (contents->size < (uint64_t)length) {
        return LK_REFUSE(context, "%s is truncated: it has %zu of its %" PRId64 " bytes",
                         uri && !lk_is_data_uri(uri) ? uri : "the data", contents->size, length);
    }
    *held += lk_is_mapped(&gltf->arena, contents->data) ? 0 : (double)contents->size;
    contents->size = (size_t)length;
    return lk_check_data_size(context, *held);
}

static bool read_buffers(lk_context *context, lk_gltf *gltf, lk_bytes binary_chunk) {
    const json_t *buffers = json_object_get(gltf->root, "buffers");
    gltf->buffers = LK_NEW(context, &gltf->arena, lk_bytes, json_array_size(buffers));
    if (!gltf->buffers) {
        return false;
    }
    gltf->buffer_count = json_array_size(buffers);
    double held = 0;
    for (size_t i = 0; i < gltf->buffer_count; i++) {
        json_t *buffer = json_array_get(buffers, i);
        lk_bytes chunk = i == 0 ? binary_chunk : (lk_bytes){0};
        if (!read_buffer(context, gltf, buffer, chunk, &gltf->buffers[i], &held)) {
            return lk_blame_item(context, "buffer", buffer, (int64_t)i);
        }
        json_object_del(buffer, "uri"); // which may be the whole buffer again
    }
    return true;
}

bool lk_gltf_decode(lk_context *context, lk_bytes file, lk_gltf *gltf) {
    container parts = {0};
    if (file.size == 0) {
        return LK_REFUSE(context, "the file is empty");
    }
    if ((double)file.size > LK_MAX_MODEL_SIZE) {
        return LK_REFUSE(context, "it has %.1f GB, and the limit is %.1f GB; export it in parts",
                         (double)file.size / 1e9, LK_MAX_MODEL_SIZE / 1e9);
    }
    if (!lk_starts_with(file, "glTF")) {
        parts.text = file;
    } else if (!open_glb(context, file, &parts)) {
        return false;
    }
    return lk_parse_gltf_text(context, parts.text, &gltf->root) &&
           check_version(context, gltf->root) &&
           lk_check_required_extensions(context, gltf->root) && check_lists(context, gltf->root) &&
           read_buffers(context, gltf, parts.binary) && lk_expand_meshopt(context, gltf) &&
           lk_expand_draco(context, gltf);
}

// Those that are absent are dealt with when they are needed.
static void note_files(lk_context *context, lk_gltf *gltf, const json_t *items) {
    for (size_t i = 0; i < json_array_size(items); i++) {
        const char *uri = json_string_value(json_object_get(json_array_get(items, i), "uri"));
        lk_context trial = {0};
        const char *path =
            uri && !lk_is_data_uri(uri) ? lk_find_uri(&trial, &gltf->arena, gltf->path, uri) : NULL;
        if (path) {
            lk_note_input(context, gltf, path);
        }
    }
}

bool lk_gltf_read(lk_context *context, const char *path, const char *allowed_folder,
                  lk_gltf *gltf) {
    *gltf = (lk_gltf){0};
    gltf->allowed_folder =
        allowed_folder ? lk_format(context, &gltf->arena, "%s", allowed_folder) : NULL;
    gltf->path = lk_format(context, &gltf->arena, "%s", path);
    lk_bytes file;
    if (!gltf->path || !lk_map_file(context, &gltf->arena, path, LEAST_MAPPED_SIZE, &file)) {
        return false;
    }
    if (!lk_gltf_decode(context, file, gltf)) {
        return lk_blame(context, path);
    }
    const json_t *profiles = lk_extension_field(context, gltf->root, "EXT_lights_ies");
    note_files(context, gltf, json_object_get(gltf->root, "images"));
    note_files(context, gltf, json_object_get(profiles, "lights"));
    return !lk_failed(context) || lk_blame(context, path);
}

void lk_gltf_free(lk_gltf *gltf) {
    json_decref(gltf->root);
    json_decref(gltf->inputs);
    lk_arena_free(&gltf->arena);
    *gltf = (lk_gltf){0};
}

bool lk_gltf_has_input(const lk_gltf *gltf, const char *path) {
    bool found = gltf->path && lk_same_file(gltf->path, path);
    for (size_t i = 0; !found && i < json_array_size(gltf->inputs); i++) {
        found = lk_same_file(json_string_value(json_array_get(gltf->inputs, i)), path);
    }
    return found;
}

bool lk_gltf_locate(lk_context *context, const lk_gltf *gltf, const json_t *view,
                    lk_bytes *contents) {
    int64_t buffer = lk_whole_field(context, view, "buffer", LK_REQUIRED);
    int64_t offset = lk_whole_field(context, view, "byteOffset", 0);
    int64_t length = lk_whole_field(context, view, "byteLength", LK_REQUIRED);
    if (lk_failed(context)) {
        return false;
    }
    if ((uint64_t)buffer >= gltf->buffer_count) {
        return LK_REFUSE(context, "buffers[%" PRId64 "] does not exist (there are %zu)", buffer,
                         gltf->buffer_count);
    }
    lk_bytes whole = gltf->buffers[buffer];
    if ((uint64_t)(offset + length) > whole.size) {
        return LK_REFUSE(context, "it ends at byte %" PRId64 " of a buffer of %zu bytes",
                         offset + length, whole.size);
    }
    if (!whole.data) {
        return LK_REFUSE(context, "buffer %" PRId64 " holds no data", buffer);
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
    if (!lk_gltf_locate(context, gltf, view, contents)) {
        lk_blame_item(context, "buffer view", view, index);
        return false;
    }
    return true;
}
