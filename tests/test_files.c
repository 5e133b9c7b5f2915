#include "base/mappings.h"
#include "base/pieces.h"
#include "support/documents.h"
#include "support/workdir.h"

#include <dirent.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void write_text(const char *path, const char *text) {
    lk_context context = {0};
    assert_true(lk_write_file(&context, path, (lk_bytes){(uint8_t *)text, strlen(text)}));
}

static void assert_holds(const char *path, const char *text) {
    lk_context context = {0};
    lk_arena arena = {0};
    lk_bytes contents;
    assert_true(lk_read_file(&context, &arena, path, &contents));
    assert_int_equal(contents.size, strlen(text));
    assert_string_equal((char *)contents.data, text);
    lk_arena_free(&arena);
}

static int count_entries(const char *path) {
    DIR *folder = opendir(path);
    if (!folder) {
        return -1;
    }
    int count = 0;
    while (readdir(folder)) {
        count++;
    }
    closedir(folder);
    return count - 2;
}

static void writing_replaces_the_file_and_nothing_else(void **state) {
    (void)state;
    assert_int_equal(mkdir("out", 0777), 0);
    char first_temporary[64];
    snprintf(first_temporary, sizeof first_temporary, "out/.luxkiln-%ld-0.tmp", (long)getpid());
    write_text(first_temporary, "not ours");
    write_text("out/file", "a longer first text");
    write_text("out/file", "second");
    assert_holds("out/file", "second");
    assert_holds(first_temporary, "not ours");
    assert_int_equal(count_entries("out"), 2);
    assert_true(lk_file_exists("out/file"));
    assert_false(lk_file_exists("out/other"));
}

static void only_plain_files_are_read_or_replaced(void **state) {
    (void)state;
    assert_int_equal(mkdir("folder", 0777), 0);
    assert_int_equal(mkfifo("pipe", 0666), 0);
    const char *cases[][2] = {
        {"folder", "folder: this is a folder"},
        {"pipe", "pipe: this is a device or a pipe"},
        {"absent/file", "absent/file: No such file"},
    };
    for (size_t i = 0; i < LK_COUNT_OF(cases); i++) {
        lk_context reading = {0};
        lk_context writing = {0};
        lk_arena arena = {0};
        lk_bytes contents = {0};
        assert_false(lk_read_file(&reading, &arena, cases[i][0], &contents));
        assert_mentions(reading.error.message, cases[i][1]);
        assert_false(lk_write_file(&writing, cases[i][0], contents));
        assert_int_equal(writing.error.status, LK_ERROR_OUTPUT);
        assert_mentions(writing.error.message, cases[i][0]);
        lk_arena_free(&arena);
    }
}

static void paths_start_beside_a_file(void **state) {
    (void)state;
    const char *cases[][3] = {
        {"a/b/scene.gltf", "x.bin", "a/b/x.bin"},
        {"scene.gltf", "../x.bin", "../x.bin"},
        {"/scene.gltf", "x.bin", "/x.bin"},
        {"a/scene.gltf", "/b/x.bin", "/b/x.bin"},
        {NULL, "x.bin", "x.bin"},
    };
    lk_context context = {0};
    lk_arena arena = {0};
    for (size_t i = 0; i < LK_COUNT_OF(cases); i++) {
        assert_string_equal(lk_path_beside(&context, &arena, cases[i][0], cases[i][1]),
                            cases[i][2]);
    }
    lk_arena_free(&arena);
}

static void a_gltf_file_finds_its_buffers(void **state) {
    (void)state;
    assert_int_equal(mkdir("models", 0777), 0);
    write_text("models/a b 5%.bin", "outside");
    // The name says .glb, but the contents decide.
    write_text("models/text.glb",
               "\xef\xbb\xbf{\"asset\":{\"version\":\"2.0\"},\"buffers\":["
               "{\"byteLength\":7,\"uri\":\"a%20b 5%.bin\"},"
               "{\"byteLength\":5,\"uri\":\"data:application/gltf-buffer;base64,Zm9vYmE=\"}]}");
    lk_context context = {0};
    lk_gltf gltf;
    assert_true(lk_gltf_read(&context, "models/text.glb", NULL, &gltf));
    assert_int_equal(gltf.buffer_count, 2);
    assert_memory_equal(gltf.buffers[0].data, "outside", 7);
    assert_memory_equal(gltf.buffers[1].data, "fooba", 5);
    lk_gltf_free(&gltf);

    write_text("models/a b 5%.bin", "out");
    assert_false(lk_gltf_read(&context, "models/text.glb", NULL, &gltf));
    assert_string_equal(
        context.error.message,
        "models/text.glb: buffer 0: a%20b 5%.bin is truncated: it has 3 of its 7 bytes");
    lk_gltf_free(&gltf);
}

static void an_import_error_starts_with_the_path(void **state) {
    (void)state;
    write_text("lost.gltf", "{\"asset\":{\"version\":\"2.0\"},\"images\":[{}]}");
    lk_context context = {0};
    lk_gltf gltf;
    lk_scene_data scene;
    assert_true(lk_gltf_read(&context, "lost.gltf", NULL, &gltf));
    assert_false(lk_gltf_import(&context, &gltf, NULL, &scene));
    assert_string_equal(context.error.message,
                        "lost.gltf: image 0: it has neither a uri nor a bufferView");
    lk_arena_free(&scene.arena);
    lk_gltf_free(&gltf);
}

static void a_mapped_file_can_rest_and_must_not_change(void **state) {
    (void)state;
    lk_context context = {0};
    lk_arena arena = {0};
    lk_piece piece = {.is_mapped = true};
    lk_bytes joined;
    assert_true(lk_write_file(&context, "large", (lk_bytes){(uint8_t *)"contents", 8}));
    assert_true(lk_map_file(&context, &arena, "large", 1, &piece.bytes));
    assert_true(lk_is_mapped(&arena, piece.bytes.data + 7));
    assert_true(
        lk_join_pieces(&context, &arena, (lk_pieces){(lk_piece[]){piece, piece}, 2}, &joined));
    assert_memory_equal(joined.data, "contentscontents", 16);
    assert_false(lk_is_mapped(&arena, joined.data));
    assert_true(lk_check_mappings(&context, &arena));
    assert_int_equal(truncate("large", 2), 0);
    assert_false(lk_check_mappings(&context, &arena));
    assert_string_equal(context.error.message, "large has changed since it was loaded");
    lk_arena_free(&arena);
}

static void text_is_made_printable(void **state) {
    (void)state;
    char text[] = "a\x1b\xc2\x9b\x9b\xe0\x80\x9b|\xc3\xa9\xe2\x9b\x84|\xe2\x9b";
    lk_make_printable(text);
    assert_string_equal(text, "a       |\xc3\xa9\xe2\x9b\x84|  ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(writing_replaces_the_file_and_nothing_else),
        cmocka_unit_test(only_plain_files_are_read_or_replaced),
        cmocka_unit_test(paths_start_beside_a_file),
        cmocka_unit_test(a_gltf_file_finds_its_buffers),
        cmocka_unit_test(an_import_error_starts_with_the_path),
        cmocka_unit_test(a_mapped_file_can_rest_and_must_not_change),
        cmocka_unit_test(text_is_made_printable),
    };
    return cmocka_run_group_tests(tests, enter_empty_folder, leave_and_remove_folder);
}
