// A bake of one wavy grid, placed once in each of two atlases, ready to be stored.
#ifndef TESTS_SUPPORT_STORED_BAKE_H
#define TESTS_SUPPORT_STORED_BAKE_H

#include "store/folder.h"

typedef struct stored_bake {
    lk_context context;
    lk_gltf gltf;
    lk_scene_data scene;
    lk_layout layout;
    lk_lightmaps lightmaps;
    lk_bytes preview;
} stored_bake;

// The grid has `side` × `side` vertices, at least 2 × 2, and its halves are two charts. The light,
// the sky and the preview follow from `seed`.
void make_stored_bake(stored_bake *bake, uint32_t side, uint64_t seed);
void free_stored_bake(stored_bake *bake);

bool write_stored_bake(stored_bake *bake, const char *folder);

// Fills in all but the document and the preview. Free the bake after a failure too.
bool read_stored_bake(stored_bake *bake, const char *folder);

#endif
