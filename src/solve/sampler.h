// Taking samples: the host rounds each texel's demand to a count, and deals it out in chores.
#ifndef LK_SOLVE_SAMPLER_H
#define LK_SOLVE_SAMPLER_H

#include "solve/solver.h"

typedef struct lk_sampler {
    lk_kernel_id kernel, merge;
    bool planned;           // samples are for each unit of a texel's demand, not for each texel
    uint32_t least;         // a texel takes none, or a power of two from this up
    uint32_t chore_samples; // a power of two, and whole packets for gathering
} lk_sampler;

// Takes `samples` in as many runs as the neediest texel requires. Only the first applies
// params.carry.
bool lk_run_sampler(lk_solver *solver, lk_sampler sampler, float samples);

float lk_power_of_two_below(float value);

#endif
