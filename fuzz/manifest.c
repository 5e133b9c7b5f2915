// Decodes a bake.json, demands that its names stay in the folder, and that it can be written again.
#include "store/manifest.h"
#include "json_mutator.h"

#include <stdlib.h>
#include <string.h>

static void check_manifest(lk_context *context, lk_arena *arena, const lk_manifest *manifest) {
    for (size_t i = 0; lk_manifest_file(manifest, i); i++) {
        if (strchr(lk_manifest_file(manifest, i), '/')) {
            abort();
        }
    }
    lk_bytes file;
    lk_manifest again;
    if (!lk_encode_manifest(context, arena, manifest, &file) ||
        !lk_decode_manifest(context, arena, file, &again) ||
        again.placement_count != manifest->placement_count) {
        abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    lk_context context = {0};
    lk_arena arena = {0};
    lk_manifest manifest;
    if (lk_decode_manifest(&context, &arena, (lk_bytes){(uint8_t *)data, size}, &manifest)) {
        check_manifest(&context, &arena, &manifest);
    }
    lk_arena_free(&arena);
    return 0;
}
