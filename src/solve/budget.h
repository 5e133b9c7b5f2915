// How many samples a pass gets.
#ifndef LK_SOLVE_BUDGET_H
#define LK_SOLVE_BUDGET_H

#include "solve/sampler.h"

// Lowers the effort to what the time left seems to allow. That sizes the passes before gathering.
void lk_fit_effort_to_deadline(lk_solver *solver);

// Runs a kernel that sets the demands, and gives their sum.
bool lk_plan(lk_solver *solver, lk_kernel_id kernel, double *total);

// Gather samples, for each unit of a `demand` that is summed over the texels.
typedef struct lk_ration {
    lk_sampler sampler;
    double demand;
    float least, most;

    double time_share; // of what is left until the deadline
} lk_ration;

// Takes the most samples, or under a deadline as many as fit. Gives their number.
bool lk_take_ration(lk_solver *solver, lk_ration ration, float *taken);

#endif
