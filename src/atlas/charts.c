// An island is a set of triangles joined by smooth edges. Its largest free triangle seeds the next
// chart, which is grown by both ways of flattening; the one with less seam for its area is kept.
#include "atlas/charts.h"

#include "atlas/cuts.h"
#include "atlas/flatten.h"
#include "base/jobs.h"
#include "base/sort.h"

#include <string.h>

// A projection of a whole island with less mean strain is not worth a second try.
static const double NO_STRAIN = 0.05;

// Texels of seam that a chart costs by existing.
static const double CHART_COST = 4;

// An unrolled patch leaves more ragged remains, so one with seams must be this much better.
static const double RAGGED = 1.3;

enum {
    GRAIN = 2048,
    // Unrolling stops on an island after discarded patches have covered it this many times.
    MAX_WASTE = 2,
};

typedef struct charter {
    lk_context *context;
    const lk_skin *skin;
    lk_chart_limits limits;
    lk_charts *charts;
    uint32_t seed_count;
    uint32_t *seeds; // the triangles with area, by island and then by falling area
    uint64_t *keys;  // of the seeds: the island is the upper half
    uint32_t *slots;
    lk_chart *found; // at the place of its first member
    atomic_uint shrunk_count;
} charter;

// What one thread needs for its islands.
typedef struct worker {
    charter *job;
    lk_flattener flattener;
    lk_patch projected, unrolled;
    lk_cutter cutter;
    uint32_t next_member;
} worker;

static void keep_chart(void *data, const lk_patch_triangle *triangles, uint32_t count, lk_xy size) {
    worker *w = data;
    charter *job = w->job;
    double zoom = 1;
    if (lk_texels_for(size.x) > job->limits.side) {
        zoom = job->limits.side / size.x;
        atomic_fetch_add(&job->shrunk_count, 1);
    }
    lk_chart *chart = &job->found[w->next_member];
    *chart =
        (lk_chart){.first = w->next_member, .count = count, .size = size, .zoom = {zoom, zoom}};
    for (uint32_t i = 0; i < count; i++) {
        size_t number = triangles[i].number;
        for (size_t side = 0; side < 3; side++) {
            chart->has_seams |=
                !triangles[i].inner[side] && job->skin->twins[3 * number + side] != LK_NO_EDGE;
        }
        job->charts->members[w->next_member++] = triangles[i].number;
        job->slots[number] = LK_SLOT_TAKEN;
        memcpy(&job->charts->uvs[3 * number], triangles[i].uvs, sizeof triangles[i].uvs);
    }
}

// Gives the well-flattened triangles their true area in all.
static void keep_patch(worker *w, lk_patch *patch) {
    double scale = sqrt((patch->area - patch->strained_area) / patch->flat_area);
    for (size_t i = 0; i < 3 * (size_t)patch->count; i++) {
        lk_xy *uv = &patch->triangles[i / 3].uvs[i % 3];
        *uv = lk_xy_scale(*uv, scale);
    }
    lk_cut_patch(&w->cutter, patch->triangles, patch->count);
}

static double merit_of(const lk_patch *patch) {
    return patch->area / (patch->seam_length + CHART_COST) / (1 + patch->strain / patch->area);
}

// A few triangles wide, and large enough to keep the walk along a hair-thin one short.
static double cell_size_for(const lk_skin *skin, const uint32_t *triangles, uint32_t count) {
    double area = 0;
    double longest = 0;
    for (uint32_t i = 0; i < count; i++) {
        area += skin->areas[triangles[i]];
        for (uint32_t edge = 3 * triangles[i]; edge < 3 * triangles[i] + 3; edge++) {
            longest = lk_greater(longest, lk_xyz_length(lk_edge_vector(skin, edge)));
        }
    }
    return lk_greater(4 * sqrt(area / count), longest / 256);
}

// False after a failure, and where the seed's own authored UVs are of no use.
static bool copy_authored_chart(worker *w, uint32_t seed) {
    lk_patch *patch = &w->projected;
    if (!lk_flatten(&w->flattener, LK_COPY, seed, patch) ||
        lk_stretch_of(w->job->skin, seed, patch->triangles[0].uvs) > LK_GOOD_COPY) {
        return false;
    }
    keep_patch(w, patch);
    return true;
}

static bool chart_island(worker *w, uint32_t first, uint32_t count) {
    const charter *job = w->job;
    const uint32_t *seeds = job->seeds + first;
    w->flattener.rim.cell = cell_size_for(job->skin, seeds, count);
    w->next_member = first;
    size_t wasted = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (job->slots[seeds[i]] == LK_SLOT_TAKEN ||
            (job->skin->authored && copy_authored_chart(w, seeds[i]))) {
            continue;
        }
        lk_patch *best = &w->projected;
        if (!lk_flatten(&w->flattener, LK_PROJECT, seeds[i], best)) {
            return false;
        }
        bool perfect = best->seam_length == 0 && best->strain < NO_STRAIN * best->area;
        if (!perfect && wasted < MAX_WASTE * (size_t)count) {
            if (!lk_flatten(&w->flattener, LK_UNROLL, seeds[i], &w->unrolled)) {
                return false;
            }
            double handicap = w->unrolled.seam_length > 0 ? RAGGED : 1;
            best = merit_of(&w->unrolled) > handicap * merit_of(best) ? &w->unrolled : best;
            wasted += best == &w->unrolled ? 0 : w->unrolled.count;
        }
        keep_patch(w, best);
    }
    return true;
}

// The first seed at or after `seed` that begins an island.
static size_t island_start(const charter *job, size_t seed) {
    while (seed > 0 && seed < job->seed_count &&
           job->keys[seed] >> 32 == job->keys[seed - 1] >> 32) {
        seed++;
    }
    return seed;
}

// Takes the islands that begin within the range.
static void chart_islands(void *data, size_t begin, size_t end) {
    charter *job = data;
    if (begin > 0 && job->keys[begin - 1] >> 32 == job->keys[end - 1] >> 32) {
        return;
    }
    begin = island_start(job, begin);
    size_t capacity = island_start(job, end) - begin;
    lk_arena scratch = {0};
    worker w = {
        .job = job,
        .projected.triangles = LK_NEW(job->context, &scratch, lk_patch_triangle, capacity),
        .unrolled.triangles = LK_NEW(job->context, &scratch, lk_patch_triangle, capacity),
    };
    w.cutter = (lk_cutter){
        .skin = job->skin,
        .limits = job->limits,
        .slots = job->slots,
        .points = lk_resize(job->context, &scratch, NULL, 9 * capacity, sizeof(lk_xy)),
        .keep = keep_chart,
        .data = &w,
    };
    lk_start_flattener(job->context, &scratch, job->skin, job->slots, capacity, &w.flattener);
    while (begin < end && !lk_failed(job->context)) {
        size_t next = island_start(job, begin + 1);
        chart_island(&w, (uint32_t)begin, (uint32_t)(next - begin));
        begin = next;
    }
    lk_arena_free(&scratch);
}

// Falls as the area rises, in steps coarse enough to keep the mesh's order among near equals.
static uint32_t area_rank(double area) {
    uint64_t bits;
    memcpy(&bits, &area, sizeof bits);
    return (uint32_t)(~bits >> 48);
}

static bool find_islands(charter *job, bool *seen) {
    const lk_skin *skin = job->skin;
    uint64_t island = 0;
    for (uint32_t first = 0; first < skin->triangle_count; first++) {
        if (seen[first] || skin->areas[first] == 0) {
            continue;
        }
        seen[first] = true;
        uint32_t next = job->seed_count;
        for (job->seeds[job->seed_count++] = first; next < job->seed_count; next++) {
            uint32_t triangle = job->seeds[next];
            job->keys[next] = island << 32 | area_rank(skin->areas[triangle]);
            for (uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
                for (int way = 0; way < LK_WAYS_ACROSS; way++) {
                    uint32_t across = lk_edge_across(skin, edge, way);
                    if (across != LK_NO_EDGE && !seen[across / 3]) {
                        seen[across / 3] = true;
                        job->seeds[job->seed_count++] = across / 3;
                    }
                }
            }
        }
        island++;
    }
    return lk_sort_by_key(job->context, job->keys, job->seeds, job->seed_count);
}

static bool number_charts(charter *job, lk_arena *arena) {
    lk_charts *charts = job->charts;
    memset(charts->numbers, 0xff, job->skin->triangle_count * sizeof *charts->numbers);
    for (uint32_t first = 0; first < job->seed_count;) {
        lk_chart chart = job->found[first];
        for (; first < chart.first + chart.count; first++) {
            charts->numbers[charts->members[first]] = charts->count;
        }
        job->found[charts->count++] = chart;
    }
    charts->shrunk_count = atomic_load(&job->shrunk_count);
    charts->charts = LK_NEW(job->context, arena, lk_chart, charts->count);
    if (charts->charts) {
        memcpy(charts->charts, job->found, charts->count * sizeof(lk_chart));
    }
    return charts->charts != NULL;
}

bool lk_make_charts(lk_context *context, lk_arena *arena, const lk_skin *skin,
                    lk_chart_limits limits, lk_charts *charts) {
    size_t count = skin->triangle_count;
    *charts = (lk_charts){
        .members = LK_NEW(context, arena, uint32_t, count),
        .numbers = LK_NEW(context, arena, uint32_t, count),
        .uvs = LK_NEW(context, arena, lk_xy, 3 * count),
    };
    lk_arena scratch = {0};
    charter job = {
        .context = context,
        .skin = skin,
        .limits = limits,
        .charts = charts,
        .seeds = LK_NEW(context, &scratch, uint32_t, count),
        .keys = LK_NEW(context, &scratch, uint64_t, count),
        .slots = LK_NEW(context, &scratch, uint32_t, count),
        .found = LK_NEW(context, &scratch, lk_chart, count),
    };
    bool *seen = LK_NEW(context, &scratch, bool, count);
    bool made = !lk_failed(context) && find_islands(&job, seen) &&
                lk_parallel_for(context, job.seed_count, GRAIN, chart_islands, &job) &&
                number_charts(&job, arena);
    lk_arena_free(&scratch);
    return made;
}
