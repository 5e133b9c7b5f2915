// Under a lock on the folder: write the new files, then the preview, then the manifest, and only
// then delete the old files. Names follow contents, so a file that both bakes list is left alone.
#include "store/commit.h"

#include "base/folders.h"
#include "base/mappings.h"
#include "store/output.h"

#include <inttypes.h>
#include <string.h>

enum {
    HASH_DIGITS = 16,
    LEAST_MAPPED_SIZE = 16 << 20,
    PNG_HEADER_SIZE = 33, // the signature and the IHDR chunk
};

// An empty private PNG chunk, with its length and CRC, by which a preview is known as ours even if
// no manifest followed it. Its name's last capital tells editors to drop it when they save.
static const uint8_t preview_mark[] = {0, 0, 0, 0, 'l', 'u', 'X', 'K', 0x91, 0xe2, 0x72, 0x58};

typedef struct commit {
    lk_context *context;
    lk_arena arena;
    const char *manifest_path, *preview_path;
    const lk_gltf *source;
    lk_manifest old_manifest; // lists nothing if there is none
    lk_bytes old_preview;
    const char **created; // the paths that did not exist before
    size_t created_count;
} commit;

const char *lk_name_contents(lk_context *context, lk_arena *arena, const char *stem,
                             const char *extension, lk_pieces contents) {
    uint64_t hash = lk_hash_pieces(contents);
    return lk_format(context, arena, "%s_%0*" PRIx64 ".%s", stem, HASH_DIGITS, hash, extension);
}

// A manifest that was edited by hand may list the user's own files, which have other names.
static bool is_our_name(const char *name) {
    const char *separator = strrchr(name, '_');
    return separator && strspn(separator + 1, "0123456789abcdef") == HASH_DIGITS &&
           separator[1 + HASH_DIGITS] == '.';
}

static bool lists(const lk_manifest *manifest, const char *name) {
    for (size_t i = 0; lk_manifest_file(manifest, i); i++) {
        if (strcmp(lk_manifest_file(manifest, i), name) == 0) {
            return true;
        }
    }
    return false;
}

static bool in_the_way(const commit *c, const char *path, const char *reason) {
    return lk_fail(c->context, LK_ERROR_OUTPUT,
                   "%s: will not be replaced, as %s; delete or move it, or choose another folder",
                   path, reason);
}

static const char foreign[] = "Luxkiln did not write it";

static bool read_old_manifest(commit *c) {
    lk_bytes file;
    if (!lk_file_exists(c->manifest_path)) {
        return true;
    }
    if (!lk_read_file(c->context, &c->arena, c->manifest_path, &file)) {
        return false;
    }
    lk_context trial = {0};
    bool readable = lk_decode_manifest(&trial, &c->arena, file, &c->old_manifest);
    if (!c->old_manifest.by_luxkiln) {
        return in_the_way(c, c->manifest_path, "it is damaged or Luxkiln did not write it");
    }
    return readable || in_the_way(c, c->manifest_path, trial.error.message);
}

static bool read_old_preview(commit *c) {
    lk_bytes *file = &c->old_preview;
    if (!lk_file_exists(c->preview_path)) {
        return true;
    }
    if (!lk_read_file(c->context, &c->arena, c->preview_path, file)) {
        return false;
    }
    bool marked = file->size >= PNG_HEADER_SIZE + sizeof preview_mark &&
                  memcmp(file->data + PNG_HEADER_SIZE, preview_mark, sizeof preview_mark) == 0;
    return marked || in_the_way(c, c->preview_path, foreign);
}

static bool read_old_bake(commit *c, const char *folder) {
    c->manifest_path = lk_format(c->context, &c->arena, "%s/%s", folder, LK_MANIFEST_NAME);
    c->preview_path = lk_format(c->context, &c->arena, "%s/preview.png", folder);
    return c->manifest_path && c->preview_path && read_old_manifest(c) && read_old_preview(c);
}

bool lk_check_commit(lk_context *context, const char *folder) {
    commit c = {.context = context};
    bool good = lk_check_writable_folder(context, folder) && read_old_bake(&c, folder);
    lk_arena_free(&c.arena);
    return good;
}

// False on failure too.
static bool holds(lk_context *context, const char *path, lk_pieces contents) {
    lk_arena scratch = {0};
    lk_piece old;
    bool same = lk_map_file(context, &scratch, path, LEAST_MAPPED_SIZE, &old.bytes);
    if (same) {
        old.is_mapped = lk_is_mapped(&scratch, old.bytes.data);
        same = lk_hash_pieces((lk_pieces){&old, 1}) == lk_hash_pieces(contents);
    }
    lk_arena_free(&scratch);
    return same;
}

static bool write_listed_file(commit *c, const char *name, lk_pieces contents) {
    const char *path = lk_path_beside(c->context, &c->arena, c->manifest_path, name);
    if (!path) {
        return false;
    }
    if (!lk_file_exists(path)) {
        c->created[c->created_count++] = path;
        return lk_write_pieces(c->context, path, contents);
    }
    if (holds(c->context, path, contents) || lk_failed(c->context)) {
        return !lk_failed(c->context);
    }
    if (!lists(&c->old_manifest, name) || lk_gltf_has_input(c->source, path)) {
        return in_the_way(c, path, foreign);
    }
    return lk_write_pieces(c->context, path, contents); // mends a damaged file of the earlier bake
}

static bool write_listed_files(commit *c, const lk_bake_files *files) {
    size_t most = files->manifest.atlas_count + 3; // with the model, the sky and the preview
    c->created = LK_NEW(c->context, &c->arena, const char *, most);
    bool good = c->created != NULL;
    for (size_t i = 0; good && lk_manifest_file(&files->manifest, i); i++) {
        good = write_listed_file(c, lk_manifest_file(&files->manifest, i), files->contents[i]);
    }
    return good;
}

bool lk_mark_picture(lk_context *context, lk_arena *arena, lk_bytes *png) {
    if (png->size < PNG_HEADER_SIZE) {
        return lk_fail(context, LK_ERROR_ARGUMENT, "the preview is not a PNG");
    }
    lk_output marked = {.context = context, .arena = arena};
    bool done = lk_output_write(&marked, 0, png->data, PNG_HEADER_SIZE) &&
                lk_output_write(&marked, marked.bytes.size, preview_mark, sizeof preview_mark) &&
                lk_output_write(&marked, marked.bytes.size, png->data + PNG_HEADER_SIZE,
                                png->size - PNG_HEADER_SIZE);
    *png = marked.bytes;
    return done;
}

static bool write_preview(commit *c, lk_bytes png) {
    if (png.size == 0) {
        return true;
    }
    if (!lk_mark_picture(c->context, &c->arena, &png)) {
        return false;
    }
    if (!c->old_preview.data) {
        c->created[c->created_count++] = c->preview_path;
    }
    return lk_write_file(c->context, c->preview_path, png);
}

static void remove_old_files(commit *c, const lk_manifest *manifest) {
    for (size_t i = 0; lk_manifest_file(&c->old_manifest, i); i++) {
        const char *name = lk_manifest_file(&c->old_manifest, i);
        const char *path = lk_path_beside(c->context, &c->arena, c->manifest_path, name);
        if (path && is_our_name(name) && !lists(manifest, name) &&
            !lk_gltf_has_input(c->source, path)) {
            lk_remove_file(c->context, path);
        }
    }
}

static bool replace_bake(commit *c, lk_folder_lock lock, const lk_bake_files *files) {
    lk_bytes manifest;
    bool previewed = lk_encode_manifest(c->context, &c->arena, &files->manifest, &manifest) &&
                     write_listed_files(c, files) && write_preview(c, files->preview);
    lk_sync_folder(lock);
    if (previewed && lk_write_file(c->context, c->manifest_path, manifest)) {
        lk_sync_folder(lock);
        remove_old_files(c, &files->manifest);
        return true;
    }
    for (size_t i = 0; i < c->created_count; i++) {
        lk_remove_file(c->context, c->created[i]);
    }
    if (previewed && c->old_preview.data) {
        lk_write_file(c->context, c->preview_path, c->old_preview);
    }
    return false;
}

bool lk_commit_bake(lk_context *context, const char *folder, const lk_bake_files *files,
                    const lk_gltf *source) {
    lk_folder_lock lock;
    if (!lk_check_writable_folder(context, folder) || !lk_make_folder(context, folder) ||
        !lk_lock_folder(context, folder, LK_FOLDER_WRITE, &lock)) {
        return false;
    }
    commit c = {.context = context, .source = source};
    bool done = read_old_bake(&c, folder) && replace_bake(&c, lock, files);
    lk_unlock_folder(lock);
    lk_arena_free(&c.arena);
    return done;
}
