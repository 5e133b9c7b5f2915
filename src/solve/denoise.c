// The denoiser's way up and down the pyramid. Its steps are in kernel/denoise.h and polish.h.
#include "solve/solver.h"

enum {
    WIDEST_STEP = 4,
};

static bool polish(lk_solver *solver) {
    bool done = true;
    // The widest step comes first, so that the finer ones remove the pattern that it leaves.
    for (uint32_t step = WIDEST_STEP; done && step > 0; step /= 2) {
        if (step > solver->world->gap) {
            continue;
        }
        solver->params.step = step;
        done = lk_run_on_texels(solver, LK_KERNEL_polish) &&
               lk_run_on_texels(solver, LK_KERNEL_keep_polish);
    }
    return done;
}

bool lk_denoise(lk_solver *solver, bool final) {
    solver->context->span.start = solver->context->span.end;

    bool done = true;
    for (int level = 1; done && level < LK_LEVELS; level++) {
        done = lk_run_on_level(solver, LK_KERNEL_pool, level, level);
    }
    for (int level = LK_LEVELS - 1; done && level >= (final ? 0 : 1); level--) {
        int above = level + 1 < LK_LEVELS ? level + 1 : level;
        done = lk_run_on_level(solver, LK_KERNEL_predict, level, above) &&
               lk_run_on_level(solver, LK_KERNEL_settle, level, level);
    }
    if (final) {
        return done && polish(solver);
    }
    return done && lk_run_on_level(solver, LK_KERNEL_conserve, LK_LEVELS - 1, LK_LEVELS - 1) &&
           lk_run_on_texels(solver, LK_KERNEL_inherit);
}
