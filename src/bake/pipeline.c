// The driver: runs the stages in order, times them, and frees what each no longer needs.
#include "bake/earlier.h"
#include "bake/estimate.h"
#include "bake/job.h"
#include "bake/progress.h"
#include "base/jobs.h"
#include "store/folder.h"

#include <string.h>

static bool has_triangles(const lk_scene_data *scene) {
    for (uint32_t i = 0; i < scene->instance_count; i++) {
        if (scene->meshes[scene->instances[i].mesh].triangle_count > 0) {
            return true;
        }
    }
    return false;
}

static const char *name_of(const lk_scene *scene) {
    return scene->gltf.path ? scene->gltf.path : "scene";
}

uint32_t lk_max_atlas_size_of(const lk_bake_desc *desc) {
    return desc->max_atlas_size ? desc->max_atlas_size : LK_DEFAULT_MAX_ATLAS_SIZE;
}

// A texel size that the user gave is meant for every surface, however vast.
static void check_sizes(lk_job *job, bool has_texel_size) {
    lk_scene_data *scene = &job->bake->scene;
    uint32_t max_size = lk_max_atlas_size_of(job->desc);
    lk_vast_surfaces vast = has_texel_size
                                ? lk_find_vast_surfaces(scene, max_size, job->desc->texel_size)
                                : lk_thin_vast_surfaces(scene, max_size);
    job->size_advice = lk_judge_units(job->context, scene);
    if (!job->size_advice.text[0]) {
        job->size_advice = lk_advise_on_vast_surfaces(scene, vast, !has_texel_size);
    }
    if (job->size_advice.text[0]) {
        lk_warn(job->context, "%s", job->size_advice.text);
    }
}

// A failed bake has no report, so the warning that may explain it goes into the error.
static bool blame_size(lk_job *job) {
    lk_error error = job->context->error;
    if (job->size_advice.text[0] &&
        (error.status == LK_ERROR_INPUT || error.status == LK_ERROR_MEMORY)) {
        lk_forget_failure(job->context);
        lk_fail(job->context, error.status, "%s. Note that %s", error.message,
                job->size_advice.text);
    }
    return error.status == LK_ERROR_INPUT && lk_blame(job->context, name_of(job->bake->source));
}

static bool import_scene(lk_job *job) {
    const lk_scene *source = job->bake->source;
    const char *folder = job->desc->folder;
    if (folder && !lk_check_folder(job->context, folder, &source->gltf)) {
        return false;
    }
    bool has_texel_size = job->desc->texel_size > 0;
    if (!lk_decode_scene(job->context, source, job->desc, &job->bake->scene) ||
        !lk_resume_earlier_settings(job->context, source, job->desc, &job->bake->scene,
                                    &has_texel_size)) {
        return false;
    }
    if (job->needs_device) {
        lk_ensure_light(job->context, &job->bake->scene);
    }
    check_sizes(job, has_texel_size);
    return has_triangles(&job->bake->scene) ||
           lk_fail(job->context, LK_ERROR_INPUT,
                   "%s: there are no static triangles to bake; points, lines and nodes that are "
                   "skinned, morphed, animated, hidden or ignored are left out",
                   name_of(source));
}

static void open_device(void *data) {
    lk_job *job = data;
    const char *choice = job->desc->device ? job->desc->device : "auto";
    job->studio.device = lk_device_open(job->context, choice);
}

static bool await_device(lk_job *job) {
    lk_bake *bake = job->bake;
    double before = lk_now();
    lk_await_errand(&job->errand);
    job->waiting = lk_now() - before;
    if (!job->studio.device) {
        return false;
    }
    const lk_device_info *entry = lk_device_describe(job->studio.device);
    bake->report.device = lk_format(job->context, &bake->arena, "%s", entry->id);
    bake->report.device_name = lk_format(job->context, &bake->arena, "%s", entry->name);
    return !lk_failed(job->context);
}

lk_atlas_options lk_atlas_options_for(const lk_bake_desc *desc, const lk_scene_data *scene) {
    uint32_t max_size = lk_max_atlas_size_of(desc);
    uint32_t gutter = desc->gutter ? desc->gutter : LK_DEFAULT_GUTTER;
    return (lk_atlas_options){
        .texel_size =
            desc->texel_size > 0 ? desc->texel_size : lk_choose_texel_size(scene, max_size, gutter),
        .max_atlas_size = max_size,
        .gutter = gutter,
        .uv_set = desc->uv_set,
        .texel_budget = desc->texel_budget,
        .group_size = desc->group_size,
        .power_of_two = desc->power_of_two,
        .block_align = desc->block_align,
        .uv_per_mesh = desc->uv_per_mesh,
        .keep_hidden_faces = desc->keep_hidden_faces,
        .spends_budget = desc->texel_size == 0,
    };
}

static bool unwrap_and_pack(lk_job *job) {
    lk_bake *bake = job->bake;
    lk_atlas_options options = lk_atlas_options_for(job->desc, &bake->scene);
    if (job->needs_device) {
        if (!lk_check_bake_memory(job->context, &bake->scene, &options)) {
            return blame_size(job);
        }
        lk_start_errand(&job->errand, open_device, job);
    }
    job->charting = lk_chart_scene(job->context, &bake->scene, &options, &bake->layout);
    if (!job->charting) {
        lk_await_errand(&job->errand);
        return blame_size(job);
    }
    lk_report *report = &bake->report;
    lk_chart_census census = lk_count_charts(job->charting);
    report->texel_size = bake->layout.texel_size;
    report->texel_size_chosen = report->texel_size != job->desc->texel_size;
    report->charts = census.charts;
    report->hidden_charts = census.hidden_charts;
    report->unwrapped_meshes = census.meshes[LK_UV_MODE_UNWRAP];
    report->repacked_meshes = census.meshes[LK_UV_MODE_REPACK];
    report->kept_meshes = census.meshes[LK_UV_MODE_KEEP];
    return true;
}

static void close_studio(void *data) {
    lk_job *job = data;
    if (job->studio.device) {
        job->bake->report.longest_launch_seconds = lk_device_longest_launch(job->studio.device);
    }
    lk_close_studio(&job->studio);
}

// The solver's last world will do for a picture, unless light meets other things than the eye does.
static bool looks_as_it_is_lit(const lk_job *job) {
    const lk_scene_data *scene = &job->bake->scene;
    bool alike = job->lod == 0 && job->studio.world.ghost_count == 0;
    for (uint32_t i = 0; alike && i < scene->instance_count; i++) {
        alike = scene->instances[i].settings.role != LK_ROLE_SHADOW_ONLY;
    }
    return alike;
}

static bool render_preview(lk_job *job) {
    if (!looks_as_it_is_lit(job)) {
        lk_arena_free(&job->studio.world.arena);
        lk_furnish_studio(job->context, job->bake, LK_FINEST_TO_SEE, &job->studio);
    }
    return !lk_failed(job->context) &&
           lk_make_preview_png(job->context, &job->scratch, job->bake, &job->studio, &job->preview);
}

static bool save_folder(lk_job *job) {
    const lk_bake *bake = job->bake;
    lk_start_errand(&job->errand, close_studio, job);
    bool saved = lk_write_folder(job->context, job->desc->folder, &bake->source->gltf, &bake->scene,
                                 &bake->layout, &bake->lightmaps, job->preview);
    lk_await_errand(&job->errand);
    return saved;
}

bool lk_run_stage(lk_job *job, const char *name, bool (*run)(lk_job *job), lk_span span) {
    lk_bake *bake = job->bake;
    job->context->stage = name;
    job->context->span = span;
    double start = lk_now();
    if (!lk_progress(job->context, 0) || !run(job)) {
        return false;
    }
    uint32_t place = 0;
    while (place < bake->report.stage_count && strcmp(bake->stages[place].name, name) != 0) {
        place++;
    }
    bake->report.stage_count += place == bake->report.stage_count;
    bake->stages[place] = (lk_stage_info){name, bake->stages[place].seconds + lk_now() - start};
    return true;
}

// The layout's share of the progress is `share`.
static bool lay_out(lk_job *job, double share) {
    lk_span span = {0, share};
    double charted = job->desc->adaptive_density ? 0.15 : 1;
    lk_span first = lk_subspan(span, 0, charted);
    return lk_run_stage(job, "import", import_scene, lk_subspan(first, 0, 0.2)) &&
           lk_run_stage(job, "unwrap", unwrap_and_pack, lk_subspan(first, 0.2, 0.9)) &&
           (!job->needs_device ||
            lk_run_stage(job, "device", await_device, lk_subspan(first, 0.9, 1))) &&
           (!job->desc->adaptive_density ||
            lk_run_stage(job, "adapt", lk_adapt_density, lk_subspan(span, charted, 1)));
}

static bool unwrap_only(lk_job *job) {
    job->needs_device = job->desc->adaptive_density;
    return lay_out(job, 1);
}

static void warn_if_late(const lk_job *job) {
    double seconds = lk_now() - job->start;
    if (job->desc->time > 0 && seconds > 1.15 * job->desc->time) {
        lk_warn(job->context, "the bake took %.1f s, as it could not be finished in %g s", seconds,
                job->desc->time);
    }
}

static bool find_mistakes(lk_job *job) {
    lk_baked_scene view = lk_view_bake(job->bake, &job->studio);
    return lk_warn_of_lost_light(job->context, &view);
}

static bool bake_whole(lk_job *job) {
    job->needs_device = true;
    lk_span lighting = {job->desc->adaptive_density ? 0.4 : 0.045, 0.96};
    if (!lay_out(job, lighting.start)) {
        return false;
    }
    job->context->span = lighting;
    bool baked =
        lk_light_levels(job) &&
        lk_run_stage(job, "filter", find_mistakes, (lk_span){lighting.end, lighting.end}) &&
        (!job->desc->folder ||
         (lk_run_stage(job, "preview", render_preview, (lk_span){lighting.end, 0.98}) &&
          lk_run_stage(job, "save", save_folder, (lk_span){0.98, 1})));
    warn_if_late(job);
    return baked;
}

static lk_bake *run_job(lk_context *context, const lk_scene *scene, lk_bake_desc *desc,
                        bool (*work)(lk_job *job)) {
    lk_bake *bake = lk_new_handle(context, sizeof(lk_bake));
    if (!bake) {
        return NULL;
    }
    bake->source = lk_share_scene(scene);
    bake->source_revision = scene->revision;
    double loading = scene->model_seconds + scene->sky_seconds;
    lk_job job = {.context = context, .desc = desc, .bake = bake, .start = lk_now() - loading};
    bool done = work(&job) && lk_complete_report(context, bake);
    bake->stages[0].seconds += loading;
    lk_await_errand(&job.errand);
    close_studio(&job);
    lk_free_charting(job.charting);
    lk_arena_free(&job.coverage.arena);
    lk_arena_free(&job.light.arena);
    lk_arena_free(&job.scratch);
    if (!done) {
        lk_bake_free(bake);
        return NULL;
    }
    return bake;
}

static lk_bake *run_call(const lk_scene *scene, lk_bake_desc desc, bool (*work)(lk_job *job),
                         lk_error *error) {
    lk_progress_relay relay = {.progress = desc.progress, .user = desc.progress_user};
    lk_context context = lk_relayed_context(&relay, desc.threads);
    lk_bake *bake = NULL;
    if (lk_require(&context, scene, "scene") && lk_check_bake_desc(&context, &desc)) {
        bake = run_job(&context, scene, &desc, work);
    }
    if (bake) {
        lk_relay_completion(&relay, context.stage);
    }
    lk_finish_call(&context, error);
    return bake;
}

lk_bake *lk_bake_scene(const lk_scene *scene, const lk_bake_desc *desc, lk_error *error) {
    return run_call(scene, desc ? *desc : (lk_bake_desc){0}, bake_whole, error);
}

lk_bake *lk_unwrap_scene(const lk_scene *scene, const lk_bake_desc *desc, lk_error *error) {
    lk_bake_desc wanted = desc ? *desc : (lk_bake_desc){0};
    wanted.folder = NULL;
    return run_call(scene, wanted, unwrap_only, error);
}
