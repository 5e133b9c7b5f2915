// An island is a set of triangles joined by smooth edges. Its largest free triangle seeds the next
// chart, which is grown by both ways of flattening; the one with less seam for its area is kept.
#include "atlas/charts.h"

#include "atlas/box.h"
#include "atlas/flatten.h"
#include "base/jobs.h"
#include "base/sort.h"

#include <stdlib.h>
#include <string.h>

// A projection of a whole island with less mean strain is not worth a second try.
static const double NO_STRAIN = 0.01;

// Texels of seam that a chart costs by existing.
static const double CHART_COST = 4;

// An unrolled patch leaves more ragged remains, so one with seams must be this much better.
static const double RAGGED = 1.3;

// The share of the limit to aim for when cutting, since cuts must follow triangles' edges.
static const double CUT_ROOM = 0.9;

enum {
    GRAIN = 2048,
    // Unrolling stops on an island after discarded patches have covered it this many times.
    MAX_WASTE = 2,
};

typedef struct charter {
    lk_context *context;
    const lk_skin *skin;
    uint32_t limit;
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
    lk_xy *points;
    uint32_t next_member;
} worker;

static void keep_chart(worker *w, lk_patch_triangle *triangles, uint32_t count, lk_xy size) {
    charter *job = w->job;
    double shrink = 1;
    if (lk_texels_for(size.x) > job->limit) {
        shrink = job->limit / size.x;
        atomic_fetch_add(&job->shrunk_count, 1);
    }
    lk_centre_in_texels(triangles, count, size, shrink);
    job->found[w->next_member] =
        (lk_chart){w->next_member, count, (uint32_t)lk_texels_for(size.x * shrink),
                   (uint32_t)lk_texels_for(size.y * shrink)};
    for (uint32_t i = 0; i < count; i++) {
        size_t number = triangles[i].number;
        job->charts->members[w->next_member++] = triangles[i].number;
        job->slots[number] = LK_SLOT_TAKEN;
        memcpy(&job->charts->uvs[3 * number], triangles[i].uvs, sizeof triangles[i].uvs);
    }
}

static double middle_x(const lk_patch_triangle *triangle) {
    lk_interval xs = LK_EMPTY_INTERVAL;
    for (int corner = 0; corner < 3; corner++) {
        lk_include(&xs, triangle->uvs[corner].x);
    }
    return (xs.low + xs.high) / 2;
}

static int compare_middles(const void *left, const void *right) {
    const lk_patch_triangle *a = left;
    const lk_patch_triangle *b = right;
    double difference = middle_x(a) - middle_x(b);
    return difference != 0 ? (difference > 0) - (difference < 0)
                           : (a->number > b->number) - (a->number < b->number);
}

// Each side of a cut gets at least a sixteenth of the triangles, which bounds the depth.
// NOLINTNEXTLINE(misc-no-recursion)
static void cut_to_fit(worker *w, lk_patch_triangle *triangles, uint32_t count) {
    lk_xy size = lk_turn_to_box(triangles, count, w->points);
    if (count == 1 || lk_texels_for(size.x) <= w->job->limit) {
        keep_chart(w, triangles, count, size);
        return;
    }
    double lengths = ceil(size.x / (CUT_ROOM * w->job->limit));
    double cut = size.x * floor(lengths / 2) / lengths;
    qsort(triangles, count, sizeof *triangles, compare_middles);
    uint32_t fewest = (count + 15) / 16;
    uint32_t left = fewest;
    while (left < count - fewest && middle_x(&triangles[left]) < cut) {
        left++;
    }
    cut_to_fit(w, triangles, left);
    cut_to_fit(w, triangles + left, count - left);
}

// Gives the well-flattened triangles their true area in all.
static void keep_patch(worker *w, lk_patch *patch) {
    double scale = sqrt((patch->area - patch->strained_area) / patch->flat_area);
    for (size_t i = 0; i < 3 * (size_t)patch->count; i++) {
        lk_xy *uv = &patch->triangles[i / 3].uvs[i % 3];
        *uv = lk_xy_scale(*uv, scale);
    }
    cut_to_fit(w, patch->triangles, patch->count);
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

static bool chart_island(worker *w, uint32_t first, uint32_t count) {
    const charter *job = w->job;
    const uint32_t *seeds = job->seeds + first;
    w->flattener.rim.cell = cell_size_for(job->skin, seeds, count);
    w->next_member = first;
    size_t wasted = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (job->slots[seeds[i]] == LK_SLOT_TAKEN) {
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
        .points = LK_NEW(job->context, &scratch, lk_xy, 9 * capacity),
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
                uint32_t twin = skin->twins[edge];
                if (twin != LK_NO_EDGE && !seen[twin / 3]) {
                    seen[twin / 3] = true;
                    job->seeds[job->seed_count++] = twin / 3;
                }
            }
        }
        island++;
    }
    return lk_sort_by_key(job->context, job->keys, job->seeds, job->seed_count);
}

static bool number_charts(charter *job, lk_arena *arena) {
    lk_charts *charts = job->charts;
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

// Puts each triangle without area on a charted corner, one that it touches if there is any.
static bool place_empty_triangles(const charter *job, lk_arena *scratch) {
    const lk_skin *skin = job->skin;
    lk_charts *charts = job->charts;
    if (job->seed_count == 0 || job->seed_count == skin->triangle_count) {
        return true;
    }
    uint32_t *hosts = LK_NEW(job->context, scratch, uint32_t, skin->vertex_count); // 1 + a corner
    if (!hosts) {
        return false;
    }
    for (uint32_t corner = 0; corner < 3 * skin->triangle_count; corner++) {
        if (skin->areas[corner / 3] > 0) {
            hosts[skin->vertices[corner]] = corner + 1;
        }
    }
    for (size_t triangle = 0; triangle < skin->triangle_count; triangle++) {
        if (skin->areas[triangle] > 0) {
            continue;
        }
        uint32_t host = 3 * charts->members[0];
        for (size_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
            host = hosts[skin->vertices[corner]] ? hosts[skin->vertices[corner]] - 1 : host;
        }
        charts->numbers[triangle] = charts->numbers[host / 3];
        for (size_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
            charts->uvs[corner] = charts->uvs[host];
        }
    }
    return true;
}

bool lk_make_charts(lk_context *context, lk_arena *arena, const lk_skin *skin, uint32_t limit,
                    lk_charts *charts) {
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
        .limit = limit,
        .charts = charts,
        .seeds = LK_NEW(context, &scratch, uint32_t, count),
        .keys = LK_NEW(context, &scratch, uint64_t, count),
        .slots = LK_NEW(context, &scratch, uint32_t, count),
        .found = LK_NEW(context, &scratch, lk_chart, count),
    };
    bool *seen = LK_NEW(context, &scratch, bool, count);
    bool made = !lk_failed(context) && find_islands(&job, seen) &&
                lk_parallel_for(context, job.seed_count, GRAIN, chart_islands, &job) &&
                number_charts(&job, arena) && place_empty_triangles(&job, &scratch);
    lk_arena_free(&scratch);
    return made;
}
