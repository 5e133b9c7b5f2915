// How hard a bake tries.
#ifndef LK_SOLVE_EFFORT_H
#define LK_SOLVE_EFFORT_H

#include "solve/solve.h"

typedef struct lk_effort {
    // For each unit of a texel's demand, which is 1 for a whole texel whose single gather samples
    // are 100 % noisy. Every other pass is sized in proportion.
    float samples;
    // A draft is to be quick in any light. Noise moves its samples but adds none. It does not
    // follow thin shadows, and leaves the texels that walls cross to the repairs.
    bool is_draft;
    // Small scenes are quick anyway, so they take more: up to `most_boost` times as many samples,
    // until there are `small_job` of them.
    float small_job, most_boost;
    // If above 0, the gather samples of the mean texel, whatever the demand.
    float mean_samples;
} lk_effort;

// For a part that is `share` of the scene. With a deadline, this is the most that it may take.
lk_effort lk_effort_for(const lk_solve_options *options, double share);

// For when time allows no more than about `samples`.
lk_effort lk_effort_within(lk_effort most, float samples);

// The factor on the samples of a pass that would take `work` of them in all.
float lk_boost_for(const lk_effort *effort, double work);

#endif
