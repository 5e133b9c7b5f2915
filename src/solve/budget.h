// How many samples a pass gets, and how they are taken.
#ifndef LK_SOLVE_BUDGET_H
#define LK_SOLVE_BUDGET_H

#include "solve/solver.h"

// How hard one quality tries. Counts of samples are for each unit of a texel's demand, which is 1
// for a whole texel on a shadow edge, or for one whose single gather samples are 100 % noisy.
typedef struct lk_effort {
    float gather_samples;
    float direct_rays; // shared between the lights that a texel is lit by
    float lamp_budget;
    // Small scenes are quick anyway, so they take more: up to `most_boost` times as many samples,
    // until there are `small_job` of them.
    float small_job, most_boost;
    float reference_samples;
} lk_effort;

const lk_effort *lk_effort_for(lk_quality quality);

// The factor on the samples of a pass that would take `work` of them in all.
float lk_boost_for(const lk_effort *e, double work);

float lk_power_of_two_below(float value);

// Runs a kernel that sets the demands, and gives their sum.
bool lk_plan(lk_solver *solver, lk_kernel_id kernel, double *total);

// Takes `samples` in as many runs as it needs. `per_run`, a power of two, bounds the work of one
// item, and so the length of a GPU launch. Only the first run applies params.carry.
bool lk_run_sampler(lk_solver *solver, lk_kernel_id kernel, float samples, float per_run);

#endif
