// What lives only while baking, and the stages that pipeline.c puts in order.
#ifndef LK_BAKE_JOB_H
#define LK_BAKE_JOB_H

#include "atlas/atlas.h"
#include "bake/studio.h"
#include "base/errand.h"
#include "inspect/mistakes/mistakes.h"
#include "solve/solve.h"

typedef struct lk_job {
    lk_context *context;
    lk_bake_desc *desc; // a copy of the caller's
    lk_bake *bake;
    bool needs_device;
    lk_studio studio;
    lk_errand errand; // opens or closes the device, which takes a GPU's driver long
    lk_charting *charting;
    lk_advice size_advice; // for a scene that then proves too large
    lk_arena scratch;
    lk_bytes preview;
    double start;   // on lk_now's clock, as if the scene had been loaded just before
    double waiting; // seconds for the device; long when a driver compiles the kernels
    double ending;  // seconds that a time budget keeps for after the solver; 0 until estimated

    // The level of detail in hand.
    uint32_t lod;
    lk_solve_options solving;
    lk_coverage coverage;
    lk_lightmaps light;
    uint8_t *texel_flags;
} lk_job;

// Runs a stage within `span` of the progress, and adds its time to the report.
bool lk_run_stage(lk_job *job, const char *name, bool (*run)(lk_job *job), lk_span span);

uint32_t lk_max_atlas_size_of(const lk_bake_desc *desc);

// The texel and atlas sizes are settled too.
lk_atlas_options lk_atlas_options_for(const lk_bake_desc *desc, const lk_scene_data *scene);

// These two are in levels.c. The first shrinks the charting's charts after a quick bake.
bool lk_adapt_density(lk_job *job);

// Runs the stages from "prepare" to "filter" for each level of detail, and leaves the studio with
// the finest.
bool lk_light_levels(lk_job *job);

#endif
