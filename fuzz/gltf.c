// Decodes and imports a model, saves it as a bake would, and demands that the result reads back.
#include "base/capacity.h"
#include "json_mutator.h"
#include "store/model.h"

#include <stdio.h>
#include <stdlib.h>

// These two take the place of base/capacity.c, so that the readers see a small machine.
double lk_usable_memory(void) {
    return 16e6;
}

bool lk_check_memory(lk_context *context, double bytes, const char *what, const char *remedy) {
    return bytes <= lk_usable_memory() || lk_fail(context, LK_ERROR_MEMORY, "%s; %s", what, remedy);
}

// Puts every triangle on one point.
static lk_unwrap unwrap_to_a_point(lk_context *context, lk_arena *arena, const lk_scene_data *scene,
                                   uint32_t mesh) {
    uint32_t count = scene->meshes[mesh].triangle_count;
    lk_unwrap unwrap = {.mesh = mesh, .triangle_count = count};
    unwrap.triangles = LK_NEW(context, arena, uint32_t, count);
    unwrap.uvs = LK_NEW(context, arena, float, 6 * (size_t)count);
    for (uint32_t i = 0; unwrap.triangles && i < count; i++) {
        unwrap.triangles[i] = i;
    }
    return unwrap;
}

// The first few instances get an unwrap each, so that meshes are copied and nodes are split.
static bool lay_out(lk_context *context, const lk_scene_data *scene, lk_layout *layout) {
    uint32_t count = scene->instance_count < 8 ? scene->instance_count : 8;
    layout->unwraps = LK_NEW(context, &layout->arena, lk_unwrap, count);
    layout->placements = LK_NEW(context, &layout->arena, lk_layout_placement, count);
    for (uint32_t i = 0; !lk_failed(context) && i < count; i++) {
        layout->unwraps[layout->unwrap_count++] =
            unwrap_to_a_point(context, &layout->arena, scene, scene->instances[i].mesh);
        layout->placements[layout->placement_count++] =
            (lk_layout_placement){.instance = i, .unwrap = i};
    }
    return !lk_failed(context);
}

static void read_back(lk_bytes file) {
    lk_context context = {.threads = 1};
    lk_gltf gltf = {0};
    lk_scene_data scene = {0};
    if (!(lk_gltf_decode(&context, file, &gltf) && lk_gltf_import(&context, &gltf, NULL, &scene)) &&
        context.error.status != LK_ERROR_MEMORY) {
        fprintf(stderr, "The saved model is refused: %s\n", context.error.message);
        abort();
    }
    lk_arena_free(&scene.arena);
    lk_gltf_free(&gltf);
}

// The document has no path, so its URIs can reach no file.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    lk_context context = {.threads = 1};
    lk_gltf gltf = {0};
    lk_scene_data scene = {0};
    lk_layout layout = {0};
    lk_manifest manifest = {0};
    lk_pieces pieces;
    lk_bytes file;
    if (lk_gltf_decode(&context, (lk_bytes){(uint8_t *)data, size}, &gltf) &&
        lk_gltf_import(&context, &gltf, NULL, &scene) && lk_check_model(&context, &gltf) &&
        lay_out(&context, &scene, &layout) &&
        lk_encode_model(&context, &layout.arena, &gltf, &scene, &layout, &pieces, &manifest) &&
        lk_join_pieces(&context, &layout.arena, pieces, &file)) {
        read_back(file);
    }
    lk_arena_free(&layout.arena);
    lk_arena_free(&scene.arena);
    lk_gltf_free(&gltf);
    return 0;
}
