// Which triangles a world has, and what part each plays in it.
#ifndef LK_WORLD_RUNS_H
#define LK_WORLD_RUNS_H

#include "world/world.h"

// In the order of the world's triangles.
typedef enum lk_presence {
    LK_OPAQUE,
    LK_SEE_THROUGH,
    LK_GHOST,
} lk_presence;

// Neighbouring triangles of one instance and primitive: the unit of parallel work.
typedef struct lk_run_of_triangles {
    const lk_scene_instance *instance;
    const lk_scene_primitive *primitive;
    const lk_layout_placement *placement; // NULL: they have no lightmap in this world
    const uint32_t *numbers;              // of triangles in the mesh; NULL: all of them, in order
    uint32_t begin, end;                  // in `numbers`, and in the placement's unwrap
    uint32_t first_chart;
    uint32_t first_paint; // of the primitive, or LK_NONE
    uint32_t material;    // in the world
    lk_presence presence;
    bool mirrored;

    double low[3], high[3];
    uint32_t kept, first_triangle;
} lk_run_of_triangles;

typedef struct lk_runs {
    lk_run_of_triangles *items;
    size_t count;
} lk_runs;

// The matrix that carries normals, which exists even where the instance is squashed flat.
// Returns the determinant.
double lk_cofactors_of(const double matrix[3][4], double cofactors[3][3]);

// Sets the fields up to `mirrored`. The world has its materials, and gets its paints.
bool lk_list_runs(lk_context *context, lk_arena *arena, const lk_scene_data *scene,
                  const lk_layout *layout, lk_world_options options, lk_world *world,
                  lk_runs *runs);

#endif
