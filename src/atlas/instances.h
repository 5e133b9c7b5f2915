// Sorts instances into families: those of one mesh with like settings, within a doubling of scale,
// share an unwrap.
#ifndef LK_ATLAS_INSTANCES_H
#define LK_ATLAS_INSTANCES_H

#include "atlas/points.h"
#include "scene/scene.h"

// The sum over a mesh's triangles of area × normal × normal transposed. It gives the area of any
// instance at once: exactly for a uniform scale or a flat mesh, and a little too high otherwise.
typedef struct lk_facing {
    lk_axes moments;
    double area;
} lk_facing;

typedef struct lk_family {
    uint32_t mesh;
    uint32_t member_count;
    const uint32_t *members;        // instances, rising
    const lk_scene_instance *model; // the member that it is laid out for
    lk_axes axes;                   // of that member, with its density
} lk_family;

typedef struct lk_families {
    uint32_t count;
    lk_family *families;
    double *scales; // for each instance: its size over its family's model, from 1 to 2
} lk_families;

lk_axes lk_instance_axes(const lk_scene_instance *instance);
lk_facing lk_measure_facing(const lk_scene_mesh *mesh);
double lk_instance_area(const lk_facing *facing, const lk_scene_instance *instance);

// In m², of all instances that have a lightmap, each times the square of its density.
double lk_lightmapped_area(const lk_scene_data *scene);

// Leaves out instances that have no lightmap. The model is a family's smallest member, or else,
// where members must keep to the texel grid, its largest, and then all scales are 1.
bool lk_find_families(lk_context *context, lk_arena *arena, const lk_scene_data *scene,
                      bool on_grid, lk_families *families);

#endif
