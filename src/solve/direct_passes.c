// The passes of direct light.
#include "solve/passes.h"

enum {
    RAYS_PER_RUN = 512,
    MOST_EVEN_SAMPLES = 128,
    ROOM_TEXELS = 2000,
    HOT_SPOT_SAMPLES = 2048,
};

void lk_choose_major_lamps(lk_solver *solver, float samples) {
    float affordable = lk_clamp(1.6f * samples, 16, 256);
    bool all = (float)solver->params.lighting.lamp_count <= affordable;
    solver->params.major_lamps = all ? 0 : lk_min(affordable, LK_MOST_MAJOR_LAMPS);
}

float lk_lights_per_sample(const lk_solver *solver) {
    const lk_lighting *lighting = &solver->params.lighting;
    float major = solver->params.major_lamps;
    // Lamps are never equally important, so a point has far fewer major ones than it may.

    return (float)(lighting->sun_count + (lighting->sky_sun.count > 0)) +
           (major > 0 ? major / 2 : (float)lighting->lamp_count);
}

bool lk_sample_direct(lk_solver *solver, float samples, bool planned) {
    float lights = lk_lights_per_sample(solver);
    solver->params.planned = planned;
    solver->params.carry = 0;
    float per_run = lk_clamp(RAYS_PER_RUN / lights, 4, RAYS_PER_RUN);
    return lights == 0 ||
           lk_run_sampler(solver, LK_KERNEL_direct, samples, lk_power_of_two_below(per_run));
}

bool lk_start_direct(lk_solver *solver) {
    float lights = lk_max(lk_lights_per_sample(solver), 1);
    float rays = solver->effort.samples / 15;
    rays *= lk_boost_for(&solver->effort, 4.0 * rays * solver->params.texel_count);
    solver->params.even_samples =
        lk_power_of_two_below(lk_clamp(rays / lights, 1, MOST_EVEN_SAMPLES));
    return lk_sample_direct(solver, solver->params.even_samples, false);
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
    return lk_sample_direct(solver, lk_clamp(affordable, 16, HOT_SPOT_SAMPLES), true);
}

bool lk_refine_direct(lk_solver *solver) {
    float lights = lk_lights_per_sample(solver);
    double demand = 0;
    if (lights == 0 || !lk_plan(solver, LK_KERNEL_plan_direct, &demand)) {
        return !lk_failed(solver->context);
    }
    // With many lamps each shadow is a small part of the light, so fewer samples will do.
    float samples = solver->effort.samples / sqrtf(lights);
    samples *= lk_min(lk_boost_for(&solver->effort, samples * lights * demand), 8);
    return lk_sample_direct(solver, lk_max(samples, 2 * solver->params.even_samples), true);
}
