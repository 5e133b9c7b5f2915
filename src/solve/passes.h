// The passes that sample light. All leave their results on the device.
#ifndef LK_SOLVE_PASSES_H
#define LK_SOLVE_PASSES_H

#include "solve/budget.h"

// Both give each texel its `direct` and `gathered` light. The first also gives the `denoised`
// light, and needs the pyramid and the guides.
bool lk_run_cached_passes(lk_solver *solver);
bool lk_run_reference_passes(lk_solver *solver);

// Sets how many lamps can be direct light at one point, for an effort of so many samples.
void lk_choose_major_lamps(lk_solver *solver, float samples);

// About the most shadow rays of one sample of direct light.
float lk_lights_per_sample(const lk_solver *solver);

// Takes up to `samples` for each texel, and at least one.
bool lk_sample_direct(lk_solver *solver, float samples);

// A few samples for every texel.
bool lk_start_direct(lk_solver *solver);

// Many for the texels whose bounce could light a room.
bool lk_refine_hot_spots(lk_solver *solver);

// Has the bounce of the brightest of those aimed at, if that is worth its cost.
bool lk_choose_hot_texels(lk_solver *solver);

// More at shadow edges. Needs params.dim_light.
bool lk_refine_direct(lk_solver *solver);

// Whole paths from one texel of each small cluster give the cache all bounces without bias.
// Every cluster on the top level gets some, so that none is ever left without light.
bool lk_scout(lk_solver *solver);

// Samples the bright patches beside emitters, which scouts miss. Needs params.dim_light.
bool lk_gather_glows(lk_solver *solver);

// The passes that read the cache.
bool lk_gather(lk_solver *solver);

// Plain paths from every texel.
bool lk_trace_paths(lk_solver *solver);

#endif
