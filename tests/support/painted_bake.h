// A bake of parallelograms whose lightmaps are painted from a formula, with no solver involved.
#ifndef TESTS_SUPPORT_PAINTED_BAKE_H
#define TESTS_SUPPORT_PAINTED_BAKE_H

#include "inspect/inspect.h"

// Faces towards first × second. Its lightmap is light + slope × the share of the way along `first`.
typedef struct painted_quad {
    lk_vec3 corner, first, second;
    lk_vec3 light, slope;
    lk_vec3 albedo, emission;
    float transparency, transmission;
    lk_scene_alpha alpha_mode;
    bool double_sided;
} painted_quad;

// Zeroed, but for what a test wants to set: the context, the sky, the cameras and `offset`.
typedef struct painted_bake {
    lk_context context;
    double offset[3]; // moves every quad
    lk_scene_data scene;
    lk_world world;
    lk_lightmaps lightmaps;
    lk_baked_scene baked;
} painted_bake;

void paint_bake(painted_bake *bake, const painted_quad *quads, uint32_t count);
void free_painted_bake(painted_bake *bake);

// Writes six white quads with a lightmap of 1.
void painted_box(lk_vec3 low, lk_vec3 high, bool inwards, painted_quad quads[6]);

#endif
