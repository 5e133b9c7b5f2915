#ifndef LK_SOLVE_PASSES_H
#define LK_SOLVE_PASSES_H

#include "solve/solver.h"

// Both leave each texel's `direct` and `gathered` light on the device, and count gather samples.
// The first also leaves the `denoised` light, and needs the pyramid and the guides.
bool lk_run_cached_passes(lk_solver *solver, lk_quality quality, uint64_t *samples);
bool lk_run_reference_passes(lk_solver *solver, lk_quality quality, uint64_t *samples);

#endif
