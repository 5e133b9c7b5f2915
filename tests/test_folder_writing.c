// A folder holds a whole bake at every moment, and other people's files are safe in it.
#include "base/jobs.h"
#include "store/draft.h"
#include "support/check.h"
#include "support/stored_bake.h"
#include "support/workdir.h"

#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

// A hash of the names and contents of a folder's files, hidden ones included.
static uint64_t fingerprint(const char *folder) {
    lk_context context = {0};
    lk_arena arena = {0};
    glob_t found = {0};
    glob(lk_format(&context, &arena, "%s/*", folder), 0, NULL, &found);
    glob(lk_format(&context, &arena, "%s/.??*", folder), GLOB_APPEND, NULL, &found);
    uint64_t hash = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        lk_bytes contents;
        const char *name = found.gl_pathv[i] + strlen(folder);
        assert_true(lk_read_file(&context, &arena, found.gl_pathv[i], &contents));
        hash = XXH64(contents.data, contents.size, XXH64(name, strlen(name), hash));
    }
    globfree(&found);
    lk_arena_free(&arena);
    return hash;
}

static const char *find_one(const char *pattern, char path[128]) {
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 1);
    snprintf(path, 128, "%s", found.gl_pathv[0]);
    globfree(&found);
    return path;
}

static void put_text(const char *path, const char *text) {
    assert_true(lk_write_file(&(lk_context){0}, path, (lk_bytes){(uint8_t *)text, strlen(text)}));
}

static void bake_into(const char *folder, uint64_t seed, int threads) {
    stored_bake bake;
    make_stored_bake(&bake, 4, seed);
    bake.context.threads = threads;
    assert_true(lk_check_folder(&bake.context, folder, &bake.gltf));
    assert_true(write_stored_bake(&bake, folder));
    free_stored_bake(&bake);
}

static void assert_error(lk_context *context, lk_status status, const char *phrase) {
    if (context->error.status != status || !strstr(context->error.message, phrase)) {
        fail_msg("'%s' is not the error '%s'", context->error.message, phrase);
    }
    *context = (lk_context){0};
}

static void assert_refused(const char *folder, const char *phrase) {
    stored_bake bake;
    make_stored_bake(&bake, 4, 9);
    uint64_t before = fingerprint(folder);
    assert_false(lk_check_folder(&bake.context, folder, &bake.gltf));
    assert_error(&bake.context, LK_ERROR_OUTPUT, phrase);
    assert_false(write_stored_bake(&bake, folder));
    assert_error(&bake.context, LK_ERROR_OUTPUT, phrase);
    assert_int_equal(fingerprint(folder), before);
    free_stored_bake(&bake);
}

static void a_rebake_gives_the_bytes_of_a_fresh_one(void **state) {
    (void)state;
    bake_into("deep/new/folder/", 2, 1);
    bake_into("out", 1, 2);
    assert_int_not_equal(fingerprint("out"), fingerprint("deep/new/folder"));
    bake_into("out", 2, 3);
    assert_int_equal(fingerprint("out"), fingerprint("deep/new/folder"));
}

static void a_rebake_mends_damage_and_leaves_whole_files_alone(void **state) {
    (void)state;
    char model[128], atlas[128];
    struct stat before, after;
    bake_into("out", 1, 0);
    uint64_t whole = fingerprint("out");
    assert_int_equal(stat(find_one("out/*.glb", model), &before), 0);
    put_text(find_one("out/light_1_*", atlas), "damaged");
    bake_into("out", 1, 0);
    assert_int_equal(stat(model, &after), 0);
    assert_int_equal(after.st_ino, before.st_ino);
    assert_int_equal(fingerprint("out"), whole);
}

static void other_peoples_files_are_not_replaced(void **state) {
    (void)state;
    put_text("file", "mine");
    assert_refused("file", "file: this is a file, not a folder");
    assert_refused("file/below", "file: this is a file, not a folder");
    bake_into("out", 1, 0);
    put_text("out/preview.png", "a picture of my own, long enough to hold the mark");
    assert_refused("out", "out/preview.png: will not be replaced");
    assert_int_equal(remove("out/preview.png"), 0);
    put_text("out/bake.json", "{\"recipe\": \"bread\"}");
    assert_refused("out", "out/bake.json: will not be replaced");
    put_text("out/bake.json", "{\"format\": 2, \"generator\": \"Luxkiln\"}");
    assert_refused("out", "format 2");
}

static void a_read_only_folder_is_refused(void **state) {
    (void)state;
    assert_int_equal(mkdir("out", 0555), 0);
    if (access("out", W_OK) == 0) {
        skip(); // the superuser writes anywhere
    }
    assert_refused("out/below", "out: cannot write in this folder");
}

static void a_crash_before_the_first_manifest_locks_nobody_out(void **state) {
    (void)state;
    bake_into("out", 1, 0);
    uint64_t whole = fingerprint("out");
    assert_int_equal(remove("out/bake.json"), 0);
    bake_into("out", 1, 0);
    assert_int_equal(fingerprint("out"), whole);
}

static void only_our_own_listed_files_are_deleted(void **state) {
    (void)state;
    char input[128];
    bake_into("out", 1, 0);
    put_text("out/retouched.exr", "mine");
    put_text("out/light_0_0123456789abcdef.exr", "not listed");
    json_t *manifest = json_load_file("out/bake.json", 0, NULL);
    json_object_set_new(lk_item_at(manifest, "atlases", 0), "light", json_string("retouched.exr"));
    assert_int_equal(json_dump_file(manifest, "out/bake.json", 0), 0);
    json_decref(manifest);

    stored_bake bake;
    make_stored_bake(&bake, 5, 2);
    bake.gltf.path = find_one("./out/../out/*.glb", input);
    assert_true(write_stored_bake(&bake, "out"));
    assert_true(lk_file_exists(input));
    assert_true(lk_file_exists("out/retouched.exr"));
    assert_true(lk_file_exists("out/light_0_0123456789abcdef.exr"));
    free_stored_bake(&bake);
}

// A limit on file size stands in for a full disk. With it rising, a different file fails first.
static void a_failed_write_leaves_the_earlier_bake(void **state) {
    (void)state;
    bake_into("out", 1, 0);
    uint64_t earlier = fingerprint("out");
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    stored_bake bake;
    make_stored_bake(&bake, 3, 2);
    int failures = 0;
    for (rlim_t limit = 100;; limit += 100, failures++) {
        assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){limit, usual.rlim_max}), 0);
        bool written = write_stored_bake(&bake, "out");
        assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
        if (written) {
            break;
        }
        assert_error(&bake.context, LK_ERROR_OUTPUT, "cannot write");
        assert_int_equal(fingerprint("out"), earlier);
    }
    assert_true(failures > 20);
    free_stored_bake(&bake);
}

static void write_and_read_often(void *data, size_t begin, size_t end) {
    (void)end;
    stored_bake *bake = (stored_bake *)data + begin;
    for (int round = 0; round < 10 && write_stored_bake(bake, "out"); round++) {
        stored_bake read;
        if (!read_stored_bake(&read, "out")) {
            lk_fail(&bake->context, LK_ERROR_INPUT, "%s", read.context.error.message);
        }
        free_stored_bake(&read);
    }
}

static void bakes_at_the_same_time_leave_a_whole_one(void **state) {
    (void)state;
    stored_bake bakes[4];
    for (int i = 0; i < 4; i++) {
        make_stored_bake(&bakes[i], 4, i % 2);
    }
    assert_true(lk_parallel_for(&(lk_context){.threads = 4}, 4, 1, write_and_read_often, bakes));
    for (int i = 0; i < 4; i++) {
        assert_string_equal(bakes[i].context.error.message, "");
        free_stored_bake(&bakes[i]);
    }
    bake_into("even", 0, 0);
    bake_into("odd", 1, 0);
    uint64_t result = fingerprint("out");
    assert_true(result == fingerprint("even") || result == fingerprint("odd"));
}

static void assert_model_refused(const char *list, const char *item, const char *phrase) {
    stored_bake bake;
    make_stored_bake(&bake, 4, 1);
    bake.gltf.path = "scene.gltf";
    json_t *root = bake.gltf.root;
    if (!json_object_get(root, list)) {
        json_object_set_new(root, list, json_array());
    }
    json_array_append_new(json_object_get(root, list), json_loads(item, 0, NULL));
    assert_false(lk_check_folder(&bake.context, "out", &bake.gltf));
    assert_non_null(strstr(bake.context.error.message, "scene.gltf: "));
    assert_error(&bake.context, LK_ERROR_INPUT, phrase);
    assert_false(lk_file_exists("out"));
    free_stored_bake(&bake);
}

static void a_model_that_cannot_be_stored_is_refused_before_baking(void **state) {
    (void)state;
    put_text("diary.txt", "not a picture");
    assert_model_refused("images", "{\"uri\": \"diary.txt\"}", "diary.txt: this is not PNG");
    assert_model_refused("bufferViews", "{\"buffer\": 0, \"byteLength\": 99999}",
                         "ends at byte 99999 of a buffer");
    assert_model_refused("meshes", "{\"primitives\": [{\"attributes\": {\"TANGENT\": 99}}]}",
                         "TANGENT");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_EMPTY_FOLDER(a_rebake_gives_the_bytes_of_a_fresh_one),
        IN_EMPTY_FOLDER(a_rebake_mends_damage_and_leaves_whole_files_alone),
        IN_EMPTY_FOLDER(other_peoples_files_are_not_replaced),
        IN_EMPTY_FOLDER(a_read_only_folder_is_refused),
        IN_EMPTY_FOLDER(a_crash_before_the_first_manifest_locks_nobody_out),
        IN_EMPTY_FOLDER(only_our_own_listed_files_are_deleted),
        IN_EMPTY_FOLDER(a_failed_write_leaves_the_earlier_bake),
        IN_EMPTY_FOLDER(bakes_at_the_same_time_leave_a_whole_one),
        IN_EMPTY_FOLDER(a_model_that_cannot_be_stored_is_refused_before_baking),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
