// From a UV at each corner to a UV at each vertex.
#ifndef LK_STORE_REINDEX_H
#define LK_STORE_REINDEX_H

#include "scene/scene.h"

// Some of one primitive's triangles, with their lightmap UVs.
typedef struct lk_mapped_triangles {
    const lk_scene_primitive *primitive;
    uint32_t count;
    const uint32_t *triangles; // numbered through the whole mesh
    const float *uvs;          // 6 per triangle
} lk_mapped_triangles;

typedef struct lk_reindexed {
    uint32_t vertex_count;
    uint32_t *sources; // the primitive's vertex that each one copies
    float *uvs;        // 2 per vertex
    uint32_t *indices; // 3 per triangle
} lk_reindexed;

// Makes one vertex for each pair of a source vertex and a UV. Used source vertices come first and
// in order, and their further copies after them, so that extensions which hold vertex numbers stay
// right when all are used.
bool lk_reindex(lk_context *context, lk_arena *arena, const lk_mapped_triangles *mapped,
                lk_reindexed *result);

#endif
