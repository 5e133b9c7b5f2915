// The driver: runs the stages in order, times them, and frees what each no longer needs.
#include "atlas/atlas.h"
#include "bake/progress.h"
#include "bake/studio.h"
#include "base/errand.h"
#include "base/jobs.h"
#include "filter/finish.h"
#include "solve/solve.h"
#include "store/folder.h"

// What lives only while baking.
typedef struct job {
    lk_context *context;
    const lk_bake_desc *desc;
    lk_bake *bake;
    lk_studio studio;
    lk_errand errand; // opens or closes the device, which takes a GPU's driver long
    lk_coverage coverage;
    uint8_t *touched;
    lk_arena scratch;
    lk_bytes preview;
    double start;       // on lk_now's clock, as if the scene had been loaded just before
    double device_wait; // seconds; long when a driver compiles the kernels
} job;

// Filtering and saving handle the same triangles and pixels as the stages before the solver, in
// about this share of their time.
static const double ENDING_PER_BEGINNING = 0.6;
static const double PREVIEW_SECONDS = 0.05; // even for the smallest scene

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

static bool import_scene(job *work) {
    const lk_scene *source = work->bake->source;
    const char *folder = work->desc->folder;
    if (folder && !lk_check_folder(work->context, folder, &source->gltf)) {
        return false;
    }
    if (!lk_decode_scene(work->context, source, &work->bake->scene)) {
        return false;
    }
    return has_triangles(&work->bake->scene) ||
           lk_fail(work->context, LK_ERROR_INPUT, "%s: there are no static triangles to bake",
                   name_of(source));
}

static void open_device(void *data) {
    job *work = data;
    const char *choice = work->desc->device ? work->desc->device : "auto";
    work->studio.device = lk_device_open(work->context, choice);
}

static bool await_device(job *work) {
    lk_bake *bake = work->bake;
    double before = lk_now();
    lk_await_errand(&work->errand);
    work->device_wait = lk_now() - before;
    if (!work->studio.device) {
        return false;
    }
    const lk_device_info *entry = lk_device_describe(work->studio.device);
    bake->report.device = lk_format(work->context, &bake->arena, "%s", entry->id);
    bake->report.device_name = lk_format(work->context, &bake->arena, "%s", entry->name);
    return !lk_failed(work->context);
}

static bool unwrap_and_pack(job *work) {
    lk_bake *bake = work->bake;
    lk_start_errand(&work->errand, open_device, work);
    lk_atlas_options options = {
        .texel_size = work->desc->texel_size,
        .max_atlas_size = work->desc->max_atlas_size,
    };
    if (options.max_atlas_size == 0) {
        options.max_atlas_size = LK_DEFAULT_MAX_ATLAS_SIZE;
    }
    if (options.texel_size == 0) {
        options.texel_size = lk_choose_texel_size(&bake->scene, options.max_atlas_size);
        bake->report.texel_size_chosen = true;
    }
    bake->report.texel_size = options.texel_size;
    if (lk_make_layout(work->context, &bake->scene, &options, &bake->layout)) {
        return true;
    }
    lk_await_errand(&work->errand);
    if (work->context->error.status == LK_ERROR_INPUT) {
        lk_blame(work->context, name_of(bake->source));
    }
    return false;
}

static bool prepare_world(job *work) {
    return lk_furnish_studio(work->context, work->bake, &work->studio);
}

static bool find_texels(job *work) {
    if (!lk_find_coverage(work->context, &work->studio.world, &work->coverage)) {
        return false;
    }
    double area = 0;
    for (uint32_t i = 0; i < work->coverage.texel_count; i++) {
        area += work->coverage.texels[i].area;
    }
    work->bake->report.covered_texels = work->coverage.texel_count;
    work->bake->report.fill = area > 0 ? area / work->bake->layout.pixel_count : 0;
    return true;
}

static double solver_deadline(const job *work) {
    double ending = ENDING_PER_BEGINNING * (lk_now() - work->start - work->device_wait);
    ending += work->desc->folder ? PREVIEW_SECONDS : 0;
    return work->desc->time > 0 ? fmax(work->start + work->desc->time - ending, lk_now()) : 0;
}

static bool solve_light(job *work) {
    lk_bake *bake = work->bake;
    lk_solve_options options = {
        .quality = work->desc->quality,
        .samples = work->desc->samples,
        .deadline = solver_deadline(work),
        .part_texels = work->desc->part_texels,
        .reference = work->desc->reference,
    };
    lk_solve_report report = {0};
    bool solved = lk_solve(work->context, work->studio.device, &bake->scene, &work->studio.world,
                           &work->coverage, &options, &bake->lightmaps, &work->touched, &report);
    bake->report.buried_texels = report.buried_texels;
    bake->report.samples = report.samples;
    bake->report.parts = report.parts;
    lk_arena_free(&work->coverage.arena);
    return solved;
}

static bool fill_and_stitch(job *work) {
    lk_context *context = work->context;
    const lk_world *world = &work->studio.world;
    lk_lightmaps *lightmaps = &work->bake->lightmaps;
    lk_span whole = context->span;
    context->span = lk_subspan(whole, 0, 0.3);
    bool filled = lk_fill_gutters(context, world, lightmaps);
    context->span = lk_subspan(whole, 0.3, 1);
    return filled && lk_stitch_seams(context, world, work->touched, lightmaps);
}

static void close_studio(void *data) {
    job *work = data;
    if (work->studio.device) {
        work->bake->report.longest_launch_seconds = lk_device_longest_launch(work->studio.device);
    }
    lk_close_studio(&work->studio);
}

static bool render_preview(job *work) {
    return lk_make_preview_png(work->context, &work->scratch, work->bake, &work->studio,
                               &work->preview);
}

static bool save_folder(job *work) {
    const lk_bake *bake = work->bake;
    lk_start_errand(&work->errand, close_studio, work);
    bool saved = lk_write_folder(work->context, work->desc->folder, &bake->source->gltf,
                                 &bake->scene, &bake->layout, &bake->lightmaps, work->preview);
    lk_await_errand(&work->errand);
    return saved;
}

static const struct stage {
    const char *name;
    bool (*run)(job *work);
    double share; // of the progress
    bool needs_folder;
} stages[] = {
    {"import", import_scene, 0.01, false},    {"unwrap", unwrap_and_pack, 0.03, false},
    {"device", await_device, 0.005, false},   {"prepare", prepare_world, 0.015, false},
    {"texels", find_texels, 0.02, false},     {"solve", solve_light, 0.85, false},
    {"filter", fill_and_stitch, 0.03, false}, {"preview", render_preview, 0.02, true},
    {"save", save_folder, 0.02, true},
};
_Static_assert(LK_COUNT_OF(stages) <= LK_MAX_STAGES, "each stage needs a place in the report");

static void warn_if_late(const job *work) {
    double seconds = lk_now() - work->start;
    if (work->desc->time > 0 && seconds > 1.15 * work->desc->time) {
        lk_warn(work->context, "the bake took %.1f s, as it could not be finished in %g s", seconds,
                work->desc->time);
    }
}

static bool run_stages(job *work) {
    lk_context *context = work->context;
    lk_bake *bake = work->bake;
    double loading = bake->source->model_seconds + bake->source->sky_seconds;
    work->start = lk_now() - loading;
    double done = 0;
    for (const struct stage *stage = stages; stage < stages + LK_COUNT_OF(stages); stage++) {
        if (stage->needs_folder && !work->desc->folder) {
            continue;
        }
        context->stage = stage->name;
        context->span = (lk_span){done, done + stage->share};
        done += stage->share;
        double start = lk_now();
        if (!lk_progress(context, 0) || !stage->run(work)) {
            return false;
        }
        bake->stages[bake->report.stage_count++] = (lk_stage_info){stage->name, lk_now() - start};
    }
    bake->stages[0].seconds += loading;
    warn_if_late(work);
    return lk_complete_report(context, bake);
}

static lk_bake *run_job(lk_context *context, const lk_scene *scene, const lk_bake_desc *desc) {
    lk_bake *bake = lk_new_handle(context, sizeof(lk_bake));
    if (!bake) {
        return NULL;
    }
    bake->source = lk_share_scene(scene);
    bake->source_revision = scene->revision;
    job work = {.context = context, .desc = desc, .bake = bake};
    bool baked = run_stages(&work);
    lk_await_errand(&work.errand);
    close_studio(&work);
    lk_arena_free(&work.coverage.arena);
    lk_arena_free(&work.scratch);
    if (!baked) {
        lk_bake_free(bake);
        return NULL;
    }
    return bake;
}

lk_bake *lk_bake_scene(const lk_scene *scene, const lk_bake_desc *desc, lk_error *error) {
    lk_bake_desc wanted = desc ? *desc : (lk_bake_desc){0};
    lk_progress_relay relay = {.progress = wanted.progress, .user = wanted.progress_user};
    lk_context context = lk_relayed_context(&relay, wanted.threads);
    lk_bake *bake = NULL;
    if (lk_require(&context, scene, "scene") && lk_check_bake_desc(&context, &wanted)) {
        bake = run_job(&context, scene, &wanted);
    }
    if (bake) {
        lk_relay_completion(&relay, context.stage);
    }
    lk_finish_call(&context, error);
    return bake;
}
