// What the steps that solve one part share. Each step runs on the device and leaves its arrays
// there.
#ifndef LK_SOLVE_SOLVER_H
#define LK_SOLVE_SOLVER_H

#include "solve/effort.h"
#include "solve/light_tree.h"

typedef struct lk_solver {
    lk_context *context;
    lk_device *device;
    const lk_world *world;
    lk_coverage *coverage;
    lk_arena arena;
    lk_params params;

    lk_light_trees light_trees; // of the lamps and emitters

    lk_effort effort;
    double deadline;       // for the last sample, on lk_now's clock. 0: none
    double survey_seconds; // a first measure of the device's speed
    double pace;           // gather samples in a second. 0: not yet known
    double direct_pace;    // likewise for direct light
    double smooth_samples; // taken so far

    uint32_t *pixel_texels;
    uint32_t level_starts[LK_LEVELS + 1]; // in `nodes`
    lk_node *nodes;
    lk_cluster *clusters;
    uint32_t guide_count;
    lk_chore *chores; // one batch
    float *demands;
    float largest_demand;
    double calm_demand; // for gather samples, if all texels were equally noisy
} lk_solver;

// Gives the device the suns, lamps, emitters and sky, and sets params.lighting. An unshadowed sky
// is left out.
bool lk_load_lights(lk_solver *solver, const lk_scene_data *scene);
bool lk_load_lamps(lk_solver *solver, const lk_scene_data *scene, lk_arena *scratch);
bool lk_load_sky(lk_solver *solver, const lk_scene_sky *sky);

// Replaces all those with the unshadowed sky.
bool lk_load_ambient(lk_solver *solver, const lk_scene_data *scene);

// Returns the finished light of each texel of the coverage, which it reorders.
const lk_finished *lk_solve_part(lk_solver *solver, bool reference);

bool lk_release_arrays(lk_device *device, const lk_array_id *arrays, size_t count);

// Finds touched and enclosed texels, and sorts the texels by place. `keys` gets their Z-order keys.
bool lk_survey_texels(lk_solver *solver, uint64_t *keys);

// Gives each texel the guide of its region and facing.
bool lk_assign_guides(lk_solver *solver, const uint64_t *keys);

bool lk_build_pyramid(lk_solver *solver, const uint64_t *keys);

// From the `gathered` samples of the texels to the `denoised` light of every node.
// Unless it is `final`, texels merely take their clusters' light.
bool lk_denoise(lk_solver *solver, bool final);

static inline bool lk_run_on_texels(lk_solver *solver, lk_kernel_id kernel) {
    return lk_device_run(solver->device, kernel, &solver->params, 0, solver->params.texel_count);
}

// Metres between the nodes of a level.
static inline float lk_spacing_on(const lk_solver *solver, int level) {
    return solver->params.texel_size * (float)(1 << level);
}

// Runs a kernel for the nodes of one level, which reads those of `spacing_level`.
static inline bool lk_run_on_level(lk_solver *solver, lk_kernel_id kernel, int level,
                                   int spacing_level) {
    uint32_t start = solver->params.level_start = solver->level_starts[level];
    solver->params.spacing = lk_spacing_on(solver, spacing_level);
    return lk_device_run(solver->device, kernel, &solver->params, start,
                         solver->level_starts[level + 1] - start);
}

// Takes the next `share` of `*left` as the context's span of progress.
static inline void lk_take_span(lk_solver *solver, lk_span *left, double share) {
    solver->context->span = lk_subspan(*left, 0, share);
    left->start = solver->context->span.end;
}

// Runs a kernel that is too quick to count as progress.
static inline bool lk_run_aside(lk_solver *solver, lk_kernel_id kernel, uint32_t count) {
    lk_span left = solver->context->span;
    lk_take_span(solver, &left, 0);
    bool done = lk_device_run(solver->device, kernel, &solver->params, 0, count);
    solver->context->span = left;
    return done;
}

#endif
