// What the scouts and the gather passes both do around their samples.
#ifndef LK_SOLVE_GATHER_STEPS_H
#define LK_SOLVE_GATHER_STEPS_H

#include "solve/sampler.h"

lk_sampler lk_gather_sampler(bool planned);

// Fills the cache from the light so far, and says how paths are to use it.
bool lk_refresh_cache(lk_solver *solver, lk_cache_use use);

// Both do nothing unless lights are picked from a tree.
bool lk_plant_sights(lk_solver *solver);
bool lk_learn_sights(lk_solver *solver);

bool lk_learn_guides(lk_solver *solver);

#endif
