// Small glTF documents written in a test, and what the importer makes of them.
#ifndef TESTS_SUPPORT_DOCUMENTS_H
#define TESTS_SUPPORT_DOCUMENTS_H

#include "import/gltf.h"
#include "support/check.h"

typedef struct imported {
    lk_context context;
    lk_scene_data scene;
    bool done;
} imported;

// A .glb file around `members`, which are JSON with ' for ". The asset and a buffer for `binary`
// are added. The file is exactly as long as its allocation, so sanitizers see reads past its end.
lk_bytes make_glb(lk_arena *arena, const char *members, const void *binary, size_t size);

// Imports a file's contents, and frees the document. Free the scene's arena afterwards.
void import_bytes(imported *result, lk_bytes file);
void import_members(imported *result, const char *members, const void *binary, size_t size);

lk_bytes copy_bytes(lk_arena *arena, const void *data, size_t size);

#define assert_mentions(text, part) check_mentions(text, part, __FILE__, __LINE__)
void check_mentions(const char *text, const char *part, const char *file, int line);

// `...` are the expected values of the first elements of an array of any number type.
#define assert_values(array, within, ...)                                                          \
    do {                                                                                           \
        const double expected_[] = {__VA_ARGS__};                                                  \
        for (size_t i_ = 0; i_ < LK_COUNT_OF(expected_); i_++) {                                   \
            assert_near((array)[i_], expected_[i_], within);                                       \
        }                                                                                          \
    } while (0)

#endif
