// How many samples a pass gets, and how they are taken.
#ifndef LK_SOLVE_BUDGET_H
#define LK_SOLVE_BUDGET_H

#include "solve/solver.h"

// Lowers the effort to what the time left seems to allow. That sizes the passes which cannot watch
// the clock.
void lk_fit_effort_to_deadline(lk_solver *solver);

float lk_power_of_two_below(float value);

// Runs a kernel that sets the demands, and gives their sum.
bool lk_plan(lk_solver *solver, lk_kernel_id kernel, double *total);

// Takes `samples` in as many runs as it needs. `per_run`, a power of two, bounds the work of one
// item, and so the length of a GPU launch. Only the first run applies params.carry.
bool lk_run_sampler(lk_solver *solver, lk_kernel_id kernel, float samples, float per_run);

// Gather samples, for each unit of a `demand` that is summed over the texels.
typedef struct lk_ration {
    double demand;
    float least, most;
    float per_run;
    double time_share; // of what is left until the deadline
} lk_ration;

// Takes the most samples, or under a deadline as many as fit. Gives their number.
bool lk_take_ration(lk_solver *solver, lk_ration ration, float *taken);

#endif
