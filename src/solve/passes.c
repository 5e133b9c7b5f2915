// The order of passes, and how many samples each gets.
#include "solve/passes.h"

// How hard one quality tries. Counts of samples are for each unit of a texel's demand, which is 1
// for a whole texel on a shadow edge, or for one whose single gather samples are 100 % noisy.
typedef struct effort {
    float gather_samples;
    float direct_rays; // shared between the lights that a texel is lit by
    float lamp_budget;
    // Small scenes are quick anyway, so they take more: up to `most_boost` times as many samples,
    // until there are `small_job` of them.
    float small_job, most_boost;
    float reference_samples;
} effort;

static const effort EFFORTS[] = {
    [LK_QUALITY_DRAFT] = {10, 32, 24, 2e6f, 16, 256},
    [LK_QUALITY_STANDARD] = {60, 256, 96, 8e6f, 192, 1024},
    [LK_QUALITY_HIGH] = {256, 1024, 256, 128e6f, 192, 8192},
};

// The gather passes' shares of the samples. Each has a better cache and guide than the last, so
// earlier samples count for less once it is in. The scouts' count only where there are no others.
static const struct {
    float share, carry;
} GATHER_PASSES[] = {{0.125f, 1e-4f}, {0.25f, 0.5f}, {0.625f, 0.75f}};

enum {
    // Per unit of demand. Bounds the work of one item, and so the length of a GPU launch.
    GATHER_SAMPLES_PER_RUN = 256,
    PATHS_PER_RUN = 64,
    DIRECT_RAYS_PER_RUN = 1024,
    SCOUT_LEVEL = 2,
    MOST_EVEN_SAMPLES = 128,
    ROOM_TEXELS = 2000,
    HOT_SPOT_SAMPLES = 2048,
};

// Takes params.samples in as many runs as it needs. Only the first applies params.carry.
static bool run_sampler(lk_solver *solver, lk_kernel_id kernel, float samples, float per_run) {
    lk_span left = solver->context->span;
    int runs = (int)ceilf(samples / per_run);
    solver->params.samples = samples / (float)runs;
    for (int run = 0; run < runs; run++) {
        lk_take_span(solver, &left, 1.0 / (runs - run));
        solver->params.seed += 0x61c88647u;
        if (!lk_run_on_texels(solver, kernel)) {
            return false;
        }
        solver->params.carry = 1;
    }
    return true;
}

// The shadow rays of one sample of direct light, at most.
static float lights_per_sample(const lk_solver *solver) {
    const lk_lighting *lighting = &solver->params.lighting;
    return (float)(lighting->sun_count + (lighting->sky_sun.count > 0)) +
           lk_min((float)lighting->lamp_count, solver->params.lamp_budget);
}

static float power_of_two_below(float value) {
    return exp2f(floorf(log2f(value)));
}

static bool sample_direct(lk_solver *solver, float samples, bool planned) {
    float lights = lights_per_sample(solver);
    solver->params.planned = planned;
    solver->params.carry = 0;
    float per_run = lk_clamp(DIRECT_RAYS_PER_RUN / lights, 4, DIRECT_RAYS_PER_RUN);
    return lights == 0 ||
           run_sampler(solver, LK_KERNEL_direct, samples, power_of_two_below(per_run));
}

// Runs a planning kernel, and gives the sum of the demands.
static bool plan(lk_solver *solver, lk_kernel_id kernel, double *total) {
    lk_span left = solver->context->span;
    lk_take_span(solver, &left, 0);
    if (!lk_run_on_texels(solver, kernel) || !lk_device_fetch(solver->device, LK_ARRAY_demands)) {
        return false;
    }
    *total = 0;
    for (uint32_t i = 0; i < solver->params.texel_count; i++) {
        *total += solver->demands[i];
    }
    solver->context->span = left;
    return true;
}

static float boost_for(const effort *e, double work) {
    return lk_clamp(e->small_job / (float)work, 1, e->most_boost);
}

static bool first_direct_pass(lk_solver *solver, const effort *e) {
    float lights = lk_max(lights_per_sample(solver), 1);
    float rays = e->direct_rays / 64;
    rays *= boost_for(e, 4.0 * rays * solver->params.texel_count);
    solver->params.even_samples = power_of_two_below(lk_clamp(rays / lights, 1, MOST_EVEN_SAMPLES));
    return sample_direct(solver, solver->params.even_samples, false);
}

static bool refine_direct(lk_solver *solver, const effort *e) {
    float lights = lights_per_sample(solver);
    double demand = 0;
    if (lights == 0 || !plan(solver, LK_KERNEL_plan_direct, &demand)) {
        return !lk_failed(solver->context);
    }
    // With many lamps each shadow is a small part of the light, so fewer samples will do.
    float samples = e->direct_rays / 4 / sqrtf(lights);
    samples *= lk_min(boost_for(e, samples * lights * demand), 8);
    return sample_direct(solver, lk_max(samples, 2 * solver->params.even_samples), true);
}

static bool refine_hot_spots(lk_solver *solver, const effort *e) {
    double flux = 0;
    double demand = 0;
    if (!plan(solver, LK_KERNEL_measure, &flux) || flux == 0) {
        return !lk_failed(solver->context);
    }
    solver->params.room_flux =
        (float)(flux * fmin((double)ROOM_TEXELS / solver->params.texel_count, 1));
    if (!plan(solver, LK_KERNEL_plan_hot_spots, &demand) || demand == 0) {
        return !lk_failed(solver->context);
    }
    // However many there are, they cost no more than a small scene.
    float affordable = e->small_job / ((float)demand * lights_per_sample(solver));
    return sample_direct(solver, lk_clamp(affordable, 16, HOT_SPOT_SAMPLES), true);
}

static bool refresh_cache(lk_solver *solver, lk_cache_use use) {
    lk_span left = solver->context->span;
    lk_take_span(solver, &left, 0);
    solver->params.cache_use = use;
    bool refreshed = lk_run_on_texels(solver, LK_KERNEL_cache);
    solver->context->span = left;
    return refreshed;
}

static bool gather_and_denoise(lk_solver *solver, float samples, bool final) {
    lk_span left = solver->context->span;
    lk_take_span(solver, &left, 0.95);
    solver->params.planned = true;
    if (!run_sampler(solver, LK_KERNEL_gather, samples,
                     solver->params.cache_use == LK_CACHE_ALL ? GATHER_SAMPLES_PER_RUN
                                                              : PATHS_PER_RUN)) {
        return false;
    }
    solver->context->span = left;
    return lk_denoise(solver, final);
}

static const lk_cluster *cluster_at(const lk_solver *solver, uint32_t node) {
    return &solver->clusters[node - solver->params.texel_count];
}

// Whole paths from one texel of each small cluster give the cache all bounces without bias.
// Every cluster on the top level gets some, so that none is ever left without light.
static bool scout(lk_solver *solver, const effort *e, uint64_t *total_samples) {
    const uint32_t *starts = solver->level_starts;
    memset(solver->demands, 0, solver->params.texel_count * sizeof *solver->demands);
    double demand = 0;
    for (uint32_t node = starts[SCOUT_LEVEL]; node < starts[SCOUT_LEVEL + 1]; node++) {
        float share = lk_min(solver->nodes[node].area / (1 << 2 * SCOUT_LEVEL), 1);
        solver->demands[cluster_at(solver, node)->texel] = share;
        demand += share;
    }
    float samples = lk_max(e->gather_samples / 3, LK_PACKET);
    samples = power_of_two_below(samples * boost_for(e, 16.0 * samples * demand));
    float least = LK_PACKET / lk_min(samples, PATHS_PER_RUN);
    for (uint32_t node = starts[LK_LEVELS - 1]; node < starts[LK_LEVELS]; node++) {
        float *wanted = &solver->demands[cluster_at(solver, node)->texel];
        *wanted = lk_max(*wanted, least);
    }
    *total_samples += (uint64_t)(samples * demand);
    return lk_device_share(solver->device, LK_ARRAY_demands, solver->demands,
                           solver->params.texel_count) &&
           refresh_cache(solver, LK_CACHE_DIRECT) && gather_and_denoise(solver, samples, false);
}

// Sets params.dim_light from the mean logarithm of the lit clusters, which neither sunlit nor
// sealed places can sway.
static bool measure_dim_light(lk_solver *solver) {
    double flux = 0;
    if (!plan(solver, LK_KERNEL_measure, &flux)) {
        return false;
    }
    double logarithms = 0;
    double area = 0;
    uint32_t stride = solver->params.texel_count / 65536 + 1;
    for (uint32_t i = 0; i < solver->params.texel_count; i += stride) {
        if (solver->demands[i] > 0) {
            logarithms += solver->nodes[i].area * log((double)solver->demands[i]);
            area += solver->nodes[i].area;
        }
    }
    solver->params.dim_light = area > 0 ? lk_max(0.1f * (float)exp(logarithms / area), 1e-15f) : 1;
    return true;
}

static bool gather_pass(lk_solver *solver, const effort *e, size_t pass, uint64_t *total_samples) {
    double demand = 0;
    if (!refresh_cache(solver, LK_CACHE_ALL) || !plan(solver, LK_KERNEL_plan_gather, &demand)) {
        return false;
    }
    float samples = 1 * e->gather_samples * boost_for(e, e->gather_samples * demand);
    samples *= GATHER_PASSES[pass].share;
    *total_samples += (uint64_t)(samples * demand);
    solver->params.carry = GATHER_PASSES[pass].carry;
    solver->params.guided = pass > 0;
    solver->params.learning = pass + 1 < LK_COUNT_OF(GATHER_PASSES);
    return gather_and_denoise(solver, samples, !solver->params.learning) &&
           (!solver->params.learning || lk_device_run(solver->device, LK_KERNEL_guide,
                                                      &solver->params, 0, solver->guide_count));
}

static bool reserve_for_passes(lk_solver *solver) {
    lk_device *device = solver->device;
    size_t texels = solver->params.texel_count;
    size_t nodes = solver->level_starts[LK_LEVELS];
    solver->demands = LK_NEW(solver->context, &solver->arena, float, texels);
    return solver->demands && lk_device_share(device, LK_ARRAY_demands, solver->demands, texels) &&
           lk_device_reserve(device, LK_ARRAY_albedos, texels) &&
           lk_device_reserve(device, LK_ARRAY_cache, solver->world->pixel_count) &&
           lk_device_reserve(device, LK_ARRAY_direct, texels) &&
           lk_device_reserve(device, LK_ARRAY_gathered, nodes) &&
           lk_device_reserve(device, LK_ARRAY_predicted, texels) &&
           lk_device_reserve(device, LK_ARRAY_denoised, nodes);
}

static void choose_lamp_budget(lk_solver *solver, const effort *e) {
    // A budget too large to run out lights every point by every lamp.
    bool all = (float)solver->params.lighting.lamp_count <= e->lamp_budget;
    solver->params.lamp_budget = all ? 1e20f : e->lamp_budget;
}

bool lk_run_cached_passes(lk_solver *solver, lk_quality quality, uint64_t *samples) {
    const effort *e = &EFFORTS[quality];
    choose_lamp_budget(solver, e);
    solver->params.filtered = true;
    // Where small parts are few, each can have more.
    float top_count =
        (float)(solver->level_starts[LK_LEVELS] - solver->level_starts[LK_LEVELS - 1]);
    solver->params.least_demand =
        lk_clamp(0.1f * (float)solver->params.texel_count / top_count, 1, 6);
    double direct_share = lk_min(0.02f + 0.003f * lights_per_sample(solver), 0.2f);
    lk_span left = solver->context->span;
    lk_take_span(solver, &left, 0.01);
    bool done = reserve_for_passes(solver) && lk_run_on_texels(solver, LK_KERNEL_albedo);
    lk_take_span(solver, &left, direct_share);
    done = done && first_direct_pass(solver, e);
    lk_take_span(solver, &left, 0.01);
    done = done && refine_hot_spots(solver, e);
    lk_take_span(solver, &left, 0.08);
    done = done && scout(solver, e, samples);
    lk_take_span(solver, &left, direct_share);
    done = done && measure_dim_light(solver) && refine_direct(solver, e);
    // A second round follows thin shadows and sunbeams into the texels where they were missed.
    lk_take_span(solver, &left, direct_share / 2);
    done = done && refine_direct(solver, e);
    double shares_left = 1;
    for (size_t pass = 0; done && pass < LK_COUNT_OF(GATHER_PASSES); pass++) {
        lk_take_span(solver, &left, GATHER_PASSES[pass].share / shares_left);
        shares_left -= GATHER_PASSES[pass].share;
        done = gather_pass(solver, e, pass, samples);
    }
    return done;
}

bool lk_run_reference_passes(lk_solver *solver, lk_quality quality, uint64_t *samples) {
    const effort *e = &EFFORTS[quality];
    choose_lamp_budget(solver, e);
    size_t texels = solver->params.texel_count;
    *samples = (uint64_t)e->reference_samples * texels;
    lk_span left = solver->context->span;
    lk_take_span(solver, &left, 0.1);
    bool done = lk_device_reserve(solver->device, LK_ARRAY_direct, texels) &&
                lk_device_reserve(solver->device, LK_ARRAY_gathered, texels) &&
                sample_direct(solver, e->reference_samples / 16, false);
    solver->context->span = left;
    return done && run_sampler(solver, LK_KERNEL_gather, e->reference_samples, PATHS_PER_RUN);
}
