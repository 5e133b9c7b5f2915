// Each level of detail is baked in a world of its own, which has every object at that level. Only
// the objects that begin there have texels in it; on all others, light goes on as plain paths.
#include "atlas/adaptive.h"
#include "bake/job.h"
#include "base/jobs.h"
#include "filter/finish.h"

#include <string.h>

// Filtering and saving handle the same triangles and pixels as the stages before the solver, in
// about this share of their time.
static const double ENDING_PER_BEGINNING = 0.6;
static const double PREVIEW_SECONDS = 0.05; // even for the smallest scene

// A level with few texels still gets this share of the least job, as it has no cache to lean on.
static const double LEAST_JOB_SHARE = 0.5;

static const double TRIAL_TIME_SHARE = 0.25;

enum {
    TRIAL_SAMPLES = 8,
};

static bool furnish(lk_job *job, bool with_provenances) {
    lk_arena_free(&job->studio.world.arena);
    lk_world_options options = {LK_WORLD_TO_LIGHT, job->lod, with_provenances};
    return lk_furnish_studio(job->context, job->bake, options, &job->studio);
}

static bool prepare_world(lk_job *job) {
    return furnish(job, false);
}

static bool find_texels(lk_job *job) {
    if (!lk_find_coverage(job->context, &job->studio.world, &job->coverage)) {
        return false;
    }
    job->bake->report.covered_texels += job->coverage.texel_count;
    return true;
}

static bool solve(lk_job *job, lk_solve_report *report) {
    bool solved = lk_solve(job->context, job->studio.device, &job->bake->scene, &job->studio.world,
                           &job->coverage, &job->solving, &job->light, &job->texel_flags, report);
    lk_arena_free(&job->coverage.arena);
    return solved;
}

// This level's share of the pixels that are still to be lit. Coarser levels come first.
static double share_of_rest(const lk_world *world) {
    return (double)world->pixel_count / (world->first_pixel + world->pixel_count);
}

// For work that may take a share of the time that is left. 0: there is no budget.
static double deadline_for(lk_job *job, double share) {
    if (job->ending == 0) {
        job->ending = ENDING_PER_BEGINNING * (lk_now() - job->start - job->waiting);
        job->ending += job->desc->folder ? PREVIEW_SECONDS : 0;
    }
    double left = job->start + job->desc->time - job->ending - lk_now();
    return job->desc->time > 0 ? lk_now() + share * fmax(left, 0) : 0;
}

static bool solve_light(lk_job *job) {
    const lk_world *world = &job->studio.world;
    double share = (double)world->pixel_count / job->bake->layout.pixel_count;
    job->solving = (lk_solve_options){
        .quality = job->desc->quality,
        .samples = job->desc->samples,
        .deadline = deadline_for(job, share_of_rest(world)),
        .part_texels = job->desc->part_texels,
        .reference = job->desc->reference,
        .job_share = job->lod == 0 ? 1 : fmax(share, LEAST_JOB_SHARE),
    };
    lk_solve_report solved = {0};
    bool done = solve(job, &solved);
    lk_report *report = &job->bake->report;
    report->buried_texels += solved.buried_texels;
    report->samples += share * solved.samples;
    report->parts = solved.parts > report->parts ? solved.parts : report->parts;
    return done;
}

static bool keep_light(lk_job *job) {
    const lk_world *world = &job->studio.world;
    lk_lightmaps *all = &job->bake->lightmaps;
    size_t total = job->bake->layout.pixel_count;
    if (world->pixel_count == total) {
        *all = job->light;
        job->light = (lk_lightmaps){0};
        return true;
    }
    if (!all->pixels) {
        all->pixels = LK_NEW(job->context, &all->arena, float, 3 * total);
        all->coverage = LK_NEW(job->context, &all->arena, float, total);
    }
    if (!all->pixels || !all->coverage) {
        return false;
    }
    size_t size = world->pixel_count * sizeof(float);
    memcpy(all->pixels + 3 * (size_t)world->first_pixel, job->light.pixels, 3 * size);
    memcpy(all->coverage + world->first_pixel, job->light.coverage, size);
    lk_arena_free(&job->light.arena);
    return true;
}

static bool fill_and_stitch(lk_job *job) {
    lk_context *context = job->context;
    const lk_world *world = &job->studio.world;
    lk_span whole = context->span;
    context->span = lk_subspan(whole, 0, 0.3);
    bool filled = lk_fill_gutters(context, world, &job->light);
    context->span = lk_subspan(whole, 0.3, 1);
    return filled &&
           lk_stitch_seams(context, job->studio.device, world, job->texel_flags, &job->light) &&
           keep_light(job);
}

static bool light_level(lk_job *job, lk_span span) {
    return lk_run_stage(job, "prepare", prepare_world, lk_subspan(span, 0, 0.02)) &&
           lk_run_stage(job, "texels", find_texels, lk_subspan(span, 0.02, 0.04)) &&
           lk_run_stage(job, "solve", solve_light, lk_subspan(span, 0.04, 0.97)) &&
           lk_run_stage(job, "filter", fill_and_stitch, lk_subspan(span, 0.97, 1));
}

// The solver has released the coverage's sites by the time that they are needed again.
static bool try_level(lk_job *job, lk_span span) {
    lk_context *context = job->context;
    const lk_world *world = &job->studio.world;
    context->span = lk_subspan(span, 0, 0);
    if (!furnish(job, true) || !lk_find_coverage(context, world, &job->coverage)) {
        return false;
    }
    job->solving = (lk_solve_options){
        .quality = LK_QUALITY_DRAFT,
        .samples = job->desc->time > 0 ? TRIAL_SAMPLES : 0,
        .deadline = deadline_for(job, TRIAL_TIME_SHARE * share_of_rest(world)),
        .part_texels = job->desc->part_texels,
        .job_share = 1,
    };
    lk_solve_report report;
    context->span = span;
    bool tried = solve(job, &report) && lk_find_coverage(context, world, &job->coverage) &&
                 lk_shrink_flat_charts(context, job->charting, world, &job->coverage, &job->light);
    lk_arena_free(&job->coverage.arena);
    lk_arena_free(&job->light.arena);
    return tried;
}

static bool for_each_level(lk_job *job, bool (*work)(lk_job *job, lk_span span)) {
    const lk_layout *layout = &job->bake->layout;
    lk_span whole = job->context->span;
    double end = layout->pixel_count;
    for (uint32_t i = layout->atlas_count; i-- > 0;) {
        const lk_layout_atlas *atlas = &layout->atlases[i];
        if (i > 0 && atlas[-1].lod == atlas->lod) {
            continue;
        }
        job->lod = atlas->lod;
        double total = layout->pixel_count;
        if (!work(job, lk_subspan(whole, 1 - end / total, 1 - atlas->first_pixel / total))) {
            return false;
        }
        end = atlas->first_pixel;
    }
    return true;
}

bool lk_adapt_density(lk_job *job) {
    lk_span whole = job->context->span;
    job->context->span = lk_subspan(whole, 0, 0.95);
    bool tried = for_each_level(job, try_level);
    job->context->span = lk_subspan(whole, 0.95, 1);
    return tried && lk_lay_out(job->context, job->charting, &job->bake->layout);
}

bool lk_light_levels(lk_job *job) {
    lk_free_charting(job->charting);
    job->charting = NULL;
    return for_each_level(job, light_level);
}
