// Textures that repeat, drawn from formulas.
#ifndef COURTYARD_PATTERNS_H
#define COURTYARD_PATTERNS_H

#include <luxkiln.h>

// sRGB and alpha, from 0 to 255.
typedef struct rgba {
    float r, g, b, a;
} rgba;

// `u` and `v` are from 0 to 1.
typedef rgba (*pattern)(float u, float v);

// Pale octagons with small blue squares between them.
rgba tile_pattern(float u, float v);

// Overlapping rings, with holes between them.
rgba lattice_pattern(float u, float v);

lk_texture_id add_pattern(lk_scene *scene, const char *name, pattern draw, lk_error *error);

#endif
