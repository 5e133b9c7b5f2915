// The equations that close the seams of one group of charts, and their solver.
#ifndef LK_FILTER_SEAM_SYSTEM_H
#define LK_FILTER_SEAM_SYSTEM_H

#include "kernel/vector.h"

#include <stddef.h>

enum {
    LK_SEAM_TAPS = 8, // two bilinear look-ups
};

// One pixel.
typedef struct lk_seam_unknown {
    lk_vec3 light;
    float lowest, highest; // that its brightness may become
    float least_reach;     // so that the dark side of a seam comes as far as the bright one
    float stiffness;       // what a change costs, against a whole texel's 1
    uint32_t pixel;

    // The solver's variable is the change, in units of `reach`.
    bool pinned;
    float reach;
    lk_vec3 change, residual, direction, product;
} lk_seam_unknown;

// One point of a seam. Its step is the sum of weights × pixels; the far side's weights are
// negative.
typedef struct lk_seam_sample {
    uint32_t taps[LK_SEAM_TAPS]; // unknowns
    float weights[LK_SEAM_TAPS];
    float length; // of seam that it stands for, in texels

    float scale; // of the step, in the solver's sum of squares
} lk_seam_sample;

typedef struct lk_seam_system {
    lk_seam_sample *samples;
    lk_seam_unknown *unknowns;
    size_t sample_count, unknown_count;
} lk_seam_system;

// Changes the unknowns' light.
void lk_close_seams(const lk_seam_system *e);

#endif
