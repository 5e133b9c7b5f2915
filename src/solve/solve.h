// From covered texels to their light.
#ifndef LK_SOLVE_SOLVE_H
#define LK_SOLVE_SOLVE_H

#include "atlas/coverage.h"
#include "device/device.h"

typedef struct lk_solve_options {
    lk_quality quality;
    uint32_t samples;     // for the mean texel. 0: as the quality or the deadline says
    double deadline;      // on lk_now's clock. 0: none
    uint32_t part_texels; // the most that are solved at a time. 0: the default
    bool reference;       // plain path tracing: no cache, no guiding, no denoising
    double job_share;     // of the least work that a small scene gets, from above 0 to 1
} lk_solve_options;

typedef struct lk_solve_report {
    uint32_t buried_texels;
    uint32_t parts;
    double samples; // of smooth light, for the mean texel
} lk_solve_report;

// Lights the covered pixels of `lightmaps`, whose arrays it allocates, and gives each pixel's
// LK_TEXEL flags from the same arena. `device` has the world loaded. The coverage's sites are
// released.
bool lk_solve(lk_context *context, lk_device *device, const lk_scene_data *scene,
              const lk_world *world, lk_coverage *coverage, const lk_solve_options *options,
              lk_lightmaps *lightmaps, uint8_t **texel_flags, lk_solve_report *report);

#endif
