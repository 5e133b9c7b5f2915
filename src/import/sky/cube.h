// Cube maps as Direct3D, OpenGL, Vulkan and KTX define them. Their space is left-handed: seen from
// inside with +Y up, +X is to the right of +Z.
#ifndef LK_IMPORT_SKY_CUBE_H
#define LK_IMPORT_SKY_CUBE_H

#include "scene/scene.h"

#include <stddef.h>

enum {
    LK_PLUS_X,
    LK_MINUS_X,
    LK_PLUS_Y,
    LK_MINUS_Y,
    LK_PLUS_Z,
    LK_MINUS_Z,
    LK_FACE_COUNT,
};

// A square of some image's pixels, which it may turn.
typedef struct lk_cube_face {
    const float *corner;
    ptrdiff_t right, down; // floats from one texel to the next
} lk_cube_face;

typedef struct lk_cube {
    uint32_t side;
    lk_cube_face faces[LK_FACE_COUNT];
} lk_cube;

typedef struct lk_cube_texel {
    uint32_t face, x, y;
} lk_cube_texel;

static inline const float *lk_cube_color(const lk_cube *cube, lk_cube_texel texel) {
    const lk_cube_face *face = &cube->faces[texel.face];
    return face->corner + texel.x * face->right + texel.y * face->down;
}

// The direction has any length but 0.
lk_cube_texel lk_cube_texel_towards(uint32_t side, const double direction[3]);

// The square at a column and a row of such squares.
lk_cube_face lk_cut_face(const lk_hdr_image *image, uint32_t side, uint32_t column, uint32_t row);

// By a quarter.
void lk_turn_face(lk_cube *cube, int face);

// False unless the image has the shape of a cross or a strip.
bool lk_fold_cube(const lk_hdr_image *image, lk_cube *cube);

// From 0 for the same colour to 1.
double lk_contrast_between(const float *first, const float *second);

// The mean contrast between the texels on a face's border and their neighbours.
typedef struct lk_border_contrast {
    double across; // on the next faces
    double within; // a few texels into the face itself
} lk_border_contrast;

lk_border_contrast lk_measure_border(const lk_cube *cube, int face);

// The same light as a panorama in glTF's space, where X is the other way.
bool lk_unroll_cube(lk_context *context, lk_arena *arena, const lk_cube *cube,
                    lk_hdr_image *panorama);

#endif
