// The passes of direct light.
#include "base/jobs.h"
#include "kernel/sources.h"
#include "solve/passes.h"

enum {
    RAYS_PER_CHORE = 16,
    MOST_EVEN_SAMPLES = 128,
    ROOM_TEXELS = 2000,
    HOT_SPOT_SAMPLES = 8192,
};

// Of the time that is left, for one pass.
static const double TIME_SHARE = 0.1;

void lk_choose_major_lamps(lk_solver *solver, float samples) {
    float affordable = lk_clamp(1.6f * samples, 16, 256);
    bool all = (float)solver->params.lighting.lamp_count <= affordable;
    solver->params.major_lamps = all ? 0 : lk_min(affordable, LK_MOST_MAJOR_LAMPS);
}

float lk_lights_per_sample(const lk_solver *solver) {
    float major = solver->params.major_lamps;
    // Lamps are never equally important, so a point has far fewer major ones than it may.
    return (float)lk_sun_sources(&solver->params) +
           (major > 0 ? major / 2 : (float)solver->params.lighting.lamp_count);
}

// Takes `samples` for each unit of the `demand`, or for each texel if that is 0.
static bool run_direct(lk_solver *solver, float samples, double demand) {
    float lights = lk_lights_per_sample(solver);
    float chore_samples =
        lk_power_of_two_below(lk_clamp(RAYS_PER_CHORE / lights, 1, RAYS_PER_CHORE));
    bool planned = demand > 0;
    lk_sampler sampler = {LK_KERNEL_direct, LK_KERNEL_merge_direct, planned,
                          planned ? LK_GROUPS : 1, (uint32_t)chore_samples};
    solver->params.carry = 0;
    double start = lk_now();
    bool done = lk_run_sampler(solver, sampler, samples);
    if (!planned) {
        solver->direct_pace = (double)samples * solver->params.texel_count / (lk_now() - start);
    }
    return done;
}

static float affordable_samples(const lk_solver *solver, float samples, double demand) {
    double fitting = solver->direct_pace * TIME_SHARE * (solver->deadline - lk_now()) / demand;
    return solver->deadline > 0 ? lk_clamp((float)fitting, 1, samples) : samples;
}

bool lk_sample_direct(lk_solver *solver, float samples) {
    if (lk_lights_per_sample(solver) == 0) {
        return true;
    }
    // Under a deadline, a single sample shows how many there is time for.
    if (solver->deadline > 0 && !run_direct(solver, 1, 0)) {
        return false;
    }
    samples =
        lk_power_of_two_below(affordable_samples(solver, samples, solver->params.texel_count));
    solver->params.even_samples = samples;
    return (solver->deadline > 0 && samples == 1) || run_direct(solver, samples, 0);
}

static bool refine(lk_solver *solver, float samples, double demand) {
    return demand == 0 || run_direct(solver, affordable_samples(solver, samples, demand), demand);
}

// No denoiser smooths direct light, so the wide shadows of area lamps need more samples.
static float area_factor(const lk_solver *solver) {
    return solver->params.lighting.area_count > 0 ? 2.2f : 1;
}

bool lk_start_direct(lk_solver *solver) {
    float lights = lk_max(lk_lights_per_sample(solver), 1);
    float rays = solver->effort.samples / 15 * area_factor(solver);
    rays *= lk_boost_for(&solver->effort, 4.0 * rays * solver->params.texel_count);
    return lk_sample_direct(solver, lk_clamp(rays / lights, 1, MOST_EVEN_SAMPLES));
}

bool lk_refine_hot_spots(lk_solver *solver) {
    double flux = 0;
    double demand = 0;
    if (!lk_plan(solver, LK_KERNEL_measure, &flux) || flux == 0) {
        return !lk_failed(solver->context);
    }
    solver->params.room_flux =
        (float)(flux * fmin((double)ROOM_TEXELS / solver->params.texel_count, 1));
    if (!lk_plan(solver, LK_KERNEL_plan_hot_spots, &demand) || demand == 0) {
        return !lk_failed(solver->context);
    }
    // However many there are, they cost no more than a small scene.
    float affordable = solver->effort.small_job / ((float)demand * lk_lights_per_sample(solver));
    return refine(solver, lk_clamp(affordable, 16, HOT_SPOT_SAMPLES), demand);
}

bool lk_refine_direct(lk_solver *solver) {
    float lights = lk_lights_per_sample(solver);
    double demand = 0;
    if (lights == 0 || !lk_plan(solver, LK_KERNEL_plan_direct, &demand)) {
        return !lk_failed(solver->context);
    }
    // With many lamps each shadow is a small part of the light, so fewer samples will do.
    float samples = solver->effort.samples / sqrtf(lights) * area_factor(solver);
    samples *= lk_min(lk_boost_for(&solver->effort, samples * lights * demand), 8);
    return refine(solver, lk_max(samples, 2 * solver->params.even_samples), demand);
}
