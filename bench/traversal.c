// traversal SCENE.glb DEVICE: how many diffuse rays a device traces in a second, as JSON.
//
// Rays start at random points, spread over all surfaces by area, and leave in independent
// cosine-distributed directions. Each finds its closest hit, cut-outs included. They come in rounds
// of one point for each texel's worth of area. A round is in Z order, as a bake's texels are, so
// neighbouring rays start about a texel apart. The "shuffled" figure is for no order at all.
#include "atlas/atlas.h"
#include "bake/handles.h"
#include "base/jobs.h"
#include "base/sort.h"
#include "device/device.h"
#include "kernel/random.h"
#include "kernel/ray.h"
#include "kernel/surface.h"
#include "solve/morton.h"

#include <jansson.h>
#include <stdio.h>

enum {
    GPU_RAYS = 1 << 25,
    CPU_RAYS = 1 << 20,
    CHECKED_RAYS = 1 << 18,
    TIMED_RUNS = 5,
    GRAIN = 1 << 14,
};

// Embree and our tracer may round a ray through an edge or a hole's rim to different sides.
static const double MOST_DIFFERING_SHARE = 1e-3;

typedef struct trial {
    lk_context context;
    lk_arena arena;
    lk_scene_data scene;
    lk_layout layout;
    lk_world world;
    lk_device *device, *judge;

    float *cumulative_areas; // for each triangle: the share of all area before it
    uint32_t round_size, ray_count;
    lk_ray *rays;
    lk_hit *hits;
} trial;

static bool build_world(trial *t, const lk_scene *scene, const lk_bake_desc *desc) {
    if (!lk_decode_scene(&t->context, scene, &(lk_bake_desc){0}, &t->scene)) {
        return false;
    }
    lk_atlas_options options = {.texel_size = desc->texel_size,
                                .max_atlas_size = LK_DEFAULT_MAX_ATLAS_SIZE,
                                .gutter = LK_DEFAULT_GUTTER};
    if (options.texel_size == 0) {
        options.texel_size =
            lk_choose_texel_size(&t->scene, options.max_atlas_size, options.gutter);
    }
    return lk_make_layout(&t->context, &t->scene, &options, &t->layout) &&
           lk_build_world(&t->context, &t->scene, &t->layout,
                          (lk_world_options){.use = LK_WORLD_TO_LIGHT}, &t->world);
}

static bool load_world(trial *t, const char *path) {
    lk_error error;
    lk_bake_desc desc = {0};
    lk_settings *settings = lk_settings_create(&error);
    lk_scene *scene = settings ? lk_scene_load(path, &error) : NULL;
    bool loaded = scene && lk_settings_load_beside(settings, path, &error) &&
                  lk_settings_apply(settings, scene, &desc, &error);
    loaded = loaded ? build_world(t, scene, &desc)
                    : lk_fail(&t->context, error.status, "%s", error.message);
    lk_scene_free(scene);
    lk_settings_free(settings);
    return loaded;
}

static bool open_device(trial *t, const char *choice, lk_device **device) {
    *device = lk_device_open(&t->context, choice);
    return *device && lk_device_load_world(*device, &t->world);
}

static bool plan_rays(trial *t) {
    size_t room = lk_device_memory_of(t->device).largest_array / (2 * sizeof(lk_ray));
    size_t wanted = lk_device_describe(t->device)->is_gpu ? GPU_RAYS : CPU_RAYS;
    t->ray_count = (uint32_t)(wanted < room ? wanted : room);
    t->rays = LK_NEW(&t->context, &t->arena, lk_ray, t->ray_count);
    t->hits = LK_NEW(&t->context, &t->arena, lk_hit, t->ray_count);
    t->cumulative_areas = LK_NEW(&t->context, &t->arena, float, t->world.triangle_count);
    if (lk_failed(&t->context)) {
        return false;
    }
    lk_data data = lk_world_data(&t->world);
    double area = 0;
    for (uint32_t i = 0; i < t->world.triangle_count; i++) {
        t->cumulative_areas[i] = (float)area;
        area += 0.5 * lk_length(lk_area_vector(&data, i));
    }
    for (uint32_t i = 0; i < t->world.triangle_count; i++) {
        t->cumulative_areas[i] /= (float)area;
    }
    t->round_size = (uint32_t)fmin(ceil(area / lk_square(t->world.texel_size)), t->ray_count);
    return true;
}

static lk_ray diffuse_ray(const trial *t, const lk_data *data, uint32_t number) {
    uint32_t state = lk_hash(number);
    float pick = lk_next_random(&state);
    uint32_t triangle = lk_pick_entry(t->cumulative_areas, t->world.triangle_count, &pick);
    lk_vec2 place = lk_triangle_point(lk_next_random2(&state));
    lk_vec3 face = lk_normalize(lk_area_vector(data, triangle));
    lk_vec3 origin = lk_add_scaled(lk_position_at(data, triangle, place.x, place.y), face,
                                   1e-3f * t->world.texel_size);
    lk_vec3 direction = lk_cosine_direction(lk_frame_around(face), lk_next_random2(&state));
    return lk_ray_along(origin, direction, LK_FAR);
}

static void make_rays(void *user, size_t begin, size_t end) {
    const trial *t = user;
    lk_data data = lk_world_data(&t->world);
    for (size_t i = begin; i < end; i++) {
        t->rays[i] = diffuse_ray(t, &data, (uint32_t)i);
    }
}

static void sort_round(void *user, size_t begin, size_t end) {
    trial *t = user;
    size_t count = end - begin;
    lk_arena scratch = {0};
    uint64_t *keys = LK_NEW(&t->context, &scratch, uint64_t, count);
    uint32_t *order = LK_NEW(&t->context, &scratch, uint32_t, count);
    lk_ray *unsorted = LK_NEW(&t->context, &scratch, lk_ray, count);
    if (!lk_failed(&t->context)) {
        for (uint32_t i = 0; i < count; i++) {
            unsorted[i] = t->rays[begin + i];
            keys[i] = lk_morton_key(unsorted[i].origin, t->world.low, t->world.texel_size);
            order[i] = i;
        }
        lk_sort_by_key(&t->context, keys, order, count);
        for (size_t i = 0; i < count; i++) {
            t->rays[begin + i] = unsorted[order[i]];
        }
    }
    lk_arena_free(&scratch);
}

static bool cast(lk_device *device, uint32_t count) {
    return lk_device_run(device, LK_KERNEL_cast, &(lk_params){0}, 0, count);
}

static bool share_rays(lk_device *device, lk_ray *rays, lk_hit *hits, uint32_t count) {
    return lk_device_share(device, LK_ARRAY_rays, rays, count) &&
           lk_device_share(device, LK_ARRAY_hits, hits, count);
}

// Over several whole runs, after one that lets the driver finish compiling.
static bool measure(trial *t, double *rays_per_second) {
    bool done =
        share_rays(t->device, t->rays, t->hits, t->ray_count) && cast(t->device, t->ray_count);
    double start = lk_now();
    for (int run = 0; done && run < TIMED_RUNS; run++) {
        done = cast(t->device, t->ray_count);
    }
    *rays_per_second = (double)TIMED_RUNS * t->ray_count / (lk_now() - start);
    return done;
}

// Doubled faces make a tie, so another triangle at the same distance will do.
static bool hits_agree(const trial *t, lk_hit a, lk_hit b) {
    return a.triangle == b.triangle || fabsf(a.t - b.t) < 1e-3f * t->world.texel_size;
}

// Traces an even sample of the rays again on the CPU.
static bool check_hits(trial *t, uint32_t *differing) {
    size_t stride = t->ray_count / CHECKED_RAYS;
    lk_ray *rays = LK_NEW(&t->context, &t->arena, lk_ray, CHECKED_RAYS);
    lk_hit *hits = LK_NEW(&t->context, &t->arena, lk_hit, CHECKED_RAYS);
    if (!rays || !hits || !lk_device_fetch(t->device, LK_ARRAY_hits)) {
        return false;
    }
    for (size_t i = 0; i < CHECKED_RAYS; i++) {
        rays[i] = t->rays[i * stride];
    }
    if (!open_device(t, "cpu", &t->judge) || !share_rays(t->judge, rays, hits, CHECKED_RAYS) ||
        !cast(t->judge, CHECKED_RAYS)) {
        return false;
    }
    *differing = 0;
    for (size_t i = 0; i < CHECKED_RAYS; i++) {
        *differing += !hits_agree(t, hits[i], t->hits[i * stride]);
    }
    return *differing <= MOST_DIFFERING_SHARE * CHECKED_RAYS ||
           lk_fail(&t->context, LK_ERROR_DEVICE, "%u of %d hits differ from the CPU's", *differing,
                   CHECKED_RAYS);
}

static bool run_trial(trial *t, const char *path, const char *choice) {
    double shuffled = 0;
    double ordered = 0;
    uint32_t differing = 0;
    if (!load_world(t, path) || !open_device(t, choice, &t->device) || !plan_rays(t) ||
        !lk_parallel_for(&t->context, t->ray_count, GRAIN, make_rays, t) ||
        !measure(t, &shuffled) ||
        !lk_parallel_for(&t->context, t->ray_count, t->round_size, sort_round, t) ||
        !measure(t, &ordered) || !check_hits(t, &differing)) {
        return false;
    }
    json_t *report = json_pack("{s:s, s:f, s:f, s:i, s:i, s:i, s:i}", "device",
                               lk_device_describe(t->device)->name, "rays_per_second",
                               round(ordered), "shuffled_rays_per_second", round(shuffled), "rays",
                               (int)t->ray_count, "rays_per_round", (int)t->round_size,
                               "checked_hits", CHECKED_RAYS, "differing_hits", (int)differing);
    bool printed = json_dumpf(report, stdout, 0) == 0 && puts("") != EOF;
    json_decref(report);
    return printed || lk_fail(&t->context, LK_ERROR_OUTPUT, "the report could not be printed");
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("Usage: traversal SCENE.glb auto|cpu|gpu|opencl:N\n", stderr);
        return 2;
    }
    trial t = {0};
    bool done = run_trial(&t, argv[1], argv[2]);
    if (!done) {
        fprintf(stderr, "traversal: %s\n", t.context.error.message);
    }
    lk_device_close(t.device);
    lk_device_close(t.judge);
    lk_arena_free(&t.world.arena);
    lk_arena_free(&t.layout.arena);
    lk_arena_free(&t.scene.arena);
    lk_arena_free(&t.arena);
    return done ? 0 : 1;
}
