// Runs Assimp behind our own file system, in which it sees only plain files in the model's folder,
// and no glTF.
#include "import/foreign/converter.h"

#include "import/foreign/obj_text.h"
#include "import/uri.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <pthread.h>
#include <string.h>
#include <strings.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct file_system {
    lk_context *context;
    lk_gltf *gltf;
    lk_arena arena;
    lk_bytes model;
    const char *missing; // the first side file that was asked for in vain
    json_t *defined;
} file_system;

typedef struct open_file {
    struct aiFile calls; // first, so that Assimp's pointer is one to this struct
    uint8_t *whole;
    lk_bytes contents;
    size_t position;
} open_file;

bool lk_looks_like_gltf(lk_bytes start) {
    static const char filler[] = " \t\r\n" BYTE_ORDER_MARK;
    size_t skipped = 0;
    while (skipped < start.size && start.data[skipped] && strchr(filler, start.data[skipped])) {
        skipped++;
    }
    return lk_starts_with(start, "glTF") || (skipped < start.size && start.data[skipped] == '{');
}

static size_t read_items(struct aiFile *calls, char *items, size_t size, size_t count) {
    open_file *file = (open_file *)calls;
    size_t left = size ? (file->contents.size - file->position) / size : 0;
    count = count < left ? count : left;
    if (count > 0) {
        memcpy(items, file->contents.data + file->position, size * count);
    }
    file->position += size * count;
    return count;
}

static size_t tell_position(struct aiFile *calls) {
    return ((open_file *)calls)->position;
}

static size_t tell_size(struct aiFile *calls) {
    return ((open_file *)calls)->contents.size;
}

static enum aiReturn seek(struct aiFile *calls, size_t offset, enum aiOrigin origin) {
    open_file *file = (open_file *)calls;
    const size_t origins[] = {
        [aiOrigin_SET] = 0, [aiOrigin_CUR] = file->position, [aiOrigin_END] = file->contents.size};
    size_t position = origins[origin] + offset; // a negative offset wraps around
    if (position > file->contents.size) {
        return aiReturn_FAILURE;
    }
    file->position = position;
    return aiReturn_SUCCESS;
}

static void list_defined_materials(file_system *files, lk_bytes library) {
    static const char keyword[] = "newmtl";
    for (const char *at = strstr((char *)library.data, keyword); at; at = strstr(at, keyword)) {
        at += strlen(keyword);
        at += strspn(at, " \t");
        size_t length = strcspn(at, "\r\n");
        while (length > 0 && strchr(" \t", at[length - 1])) {
            length--;
        }
        json_object_setn_new_nocheck(files->defined, at, length, json_true());
    }
}

// In place of a missing library, Assimp tries the one that is named like the model.
static bool is_namesake(const char *name, const char *model) {
    size_t length = lk_length_without_extension(model);
    return lk_length_without_extension(name) == length && strncmp(name, model, length) == 0;
}

static bool read_side_file(file_system *files, const char *name, lk_bytes *contents) {
    const char *model = files->gltf->path;
    size_t folder = (size_t)(lk_leaf_of(model) - model);
    lk_context trial = {0};
    const char *path = lk_find_uri(&trial, &files->arena, model,
                                   strncmp(name, model, folder) == 0 ? name + folder : name);
    if (path && lk_is_at_home(files->gltf, path) &&
        lk_read_file(&trial, &files->arena, path, contents) && !lk_looks_like_gltf(*contents)) {
        lk_note_input(files->context, files->gltf, path);
        list_defined_materials(files, *contents);
        files->missing = is_namesake(name, model) ? NULL : files->missing;
        return true;
    }
    if (!files->missing) {
        files->missing = lk_format(files->context, &files->arena, "%s", name);
    }
    return false;
}

static struct aiFile *open_path(struct aiFileIO *calls, const char *name, const char *mode) {
    file_system *files = (file_system *)calls->UserData;
    lk_bytes contents = files->model;
    if (mode[0] != 'r' ||
        (strcmp(name, files->gltf->path) != 0 && !read_side_file(files, name, &contents))) {
        return NULL;
    }
    open_file *file = LK_NEW(files->context, &files->arena, open_file, 1);
    if (file) {
        // Assimp would take a byte-order mark for part of the first line, and skip that.
        size_t mark = lk_starts_with(contents, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
        file->whole = contents.data;
        file->contents = (lk_bytes){contents.data + mark, contents.size - mark};
        file->calls = (struct aiFile){.ReadProc = read_items,
                                      .TellProc = tell_position,
                                      .FileSizeProc = tell_size,
                                      .SeekProc = seek};
    }
    return (struct aiFile *)file;
}

static void close_file(struct aiFileIO *calls, struct aiFile *closed) {
    file_system *files = (file_system *)calls->UserData;
    open_file *file = (open_file *)closed;
    if (file->whole != files->model.data) {
        lk_release(&files->arena, file->whole);
    }
    lk_release(&files->arena, file);
}

static const struct aiScene *import(file_system *files) {
    // Assimp keeps its last error in a global.
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    struct aiFileIO calls = {open_path, close_file, (aiUserData)files};
    struct aiPropertyStore *options = aiCreatePropertyStore();
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, 1);
    pthread_mutex_lock(&turn);
    const struct aiScene *scene =
        aiImportFileExWithProperties(files->gltf->path, 0, &calls, options);
    if (!scene || !scene->mRootNode) {
        lk_fail(files->context, LK_ERROR_INPUT, "Assimp cannot read it: %s",
                scene ? "it holds no scene" : aiGetErrorString());
    }
    pthread_mutex_unlock(&turn);
    aiReleasePropertyStore(options);
    if (lk_failed(files->context)) {
        aiReleaseImport(scene);
        return NULL;
    }
    return scene;
}

// A material is "Material::NAME" in a text file, and NAME\0\1Material before a string in a binary
// one.
static size_t count_fbx_materials(lk_bytes file) {
    static const char in_text[] = "\"Material::", in_binary[] = "\0\1MaterialS";
    bool is_binary = lk_starts_with(file, "Kaydara");
    const char *mark = is_binary ? in_binary : in_text;
    size_t length = sizeof in_text - 1, count = 0;
    _Static_assert(sizeof in_text == sizeof in_binary, "one length serves both");
    for (size_t i = 0; i + length <= file.size; i++) {
        count += file.data[i + 2] == (uint8_t)mark[2] && memcmp(file.data + i, mark, length) == 0;
    }
    return count;
}

static void warn_of_undefined_material(const file_system *files, const struct aiScene *scene) {
    for (unsigned i = 0; i < scene->mNumMaterials; i++) {
        struct aiString name = {0};
        aiGetMaterialString(scene->mMaterials[i], AI_MATKEY_NAME, &name);
        if (!lk_is_invented_material(name.data) && !json_object_get(files->defined, name.data)) {
            lk_warn(files->context,
                    "no .mtl file of %s defines material '%.100s', so it is grey; set its albedo "
                    "under \"materials\"",
                    files->gltf->path, name.data);
            return;
        }
    }
}

bool lk_run_assimp(lk_converter *converter) {
    lk_context *context = converter->context;
    lk_gltf *gltf = converter->gltf;
    file_system files = {.context = context, .gltf = gltf, .defined = json_object()};
    const struct aiScene *scene = NULL;
    bool is_obj = strcasecmp(gltf->path + lk_length_without_extension(gltf->path), ".obj") == 0;
    if (lk_read_file(context, &files.arena, gltf->path, &files.model) &&
        (files.model.size > 0 || LK_REFUSE(context, "the file is empty")) &&
        (!lk_looks_like_gltf(files.model) ||
         LK_REFUSE(context, "it holds glTF, so give it a name that ends in .glb or .gltf")) &&
        (!is_obj || lk_tidy_obj(context, &files.arena, &files.model))) {
        scene = import(&files);
        converter->fbx_material_count = count_fbx_materials(files.model);
    }
    if (scene && files.missing) {
        lk_warn(context,
                "%s goes without %.200s, which is missing or outside its folder (see allow_folder)",
                gltf->path, files.missing);
    }
    if (scene && !files.missing && is_obj) {
        warn_of_undefined_material(&files, scene);
    }
    json_decref(files.defined);
    lk_arena_free(&files.arena);
    converter->scene = scene;
    return scene != NULL;
}
