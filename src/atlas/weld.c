// Joins equal vertices, then those that differ by rounding.
#include "atlas/buckets.h"
#include "atlas/skin.h"

#include <string.h>

static const double TOLERANCE_BY_SIZE = 1e-5;
static const double MAX_TOLERANCE = 0.02; // texels
static const double CELL_BY_TOLERANCE = 16;

enum {
    // Keeps the time linear where a cell holds a whole detailed object.
    MAX_CANDIDATES = 32,
};

typedef struct welder {
    lk_skin *skin;
    lk_buckets buckets;
    uint32_t *targets; // for each vertex, the one that replaces it
    double *reaches;   // how far each vertex may move
    lk_xyz low;
    double cell;
} welder;

static int64_t bits_of(double value) {
    int64_t bits;
    value += 0.0; // makes -0 into 0
    memcpy(&bits, &value, sizeof bits);
    return bits ^ bits >> 32;
}

static void replace_vertices(welder *w) {
    for (size_t corner = 0; corner < 3 * (size_t)w->skin->triangle_count; corner++) {
        w->skin->vertices[corner] = w->targets[w->skin->vertices[corner]];
    }
}

// Looks for the nearest vertex within `reach`, and lowers `reach` to its distance.
static void search_cell(welder *w, uint32_t key, uint32_t vertex, double *reach) {
    const lk_xyz *positions = w->skin->positions;
    uint32_t link = *lk_bucket(&w->buckets, key);
    for (int tried = 0; link && tried < MAX_CANDIDATES; tried++) {
        const lk_bucket_entry *entry = &w->buckets.entries[link];
        link = entry->next;
        if (entry->key != key) {
            continue;
        }
        double distance = lk_xyz_distance(positions[entry->item], positions[vertex]);
        if (distance <= *reach && distance <= w->reaches[entry->item]) {
            *reach = distance;
            w->targets[vertex] = entry->item;
        }
    }
}

static bool join_equal(welder *w) {
    bool ok = lk_empty_buckets(&w->buckets, w->skin->vertex_count);
    for (uint32_t vertex = 0; ok && vertex < w->skin->vertex_count; vertex++) {
        lk_xyz p = w->skin->positions[vertex];
        uint32_t key = lk_cell_key(bits_of(p.x), bits_of(p.y), bits_of(p.z));
        double reach = 0;
        w->targets[vertex] = vertex;
        search_cell(w, key, vertex, &reach);
        ok = w->targets[vertex] != vertex || lk_add_to_bucket(&w->buckets, key, vertex);
    }
    replace_vertices(w);
    return ok;
}

// A vertex may move by the tolerance, or by a quarter of its shortest edge if that is less.
static void measure_reaches(welder *w) {
    const lk_skin *skin = w->skin;
    uint32_t corner_count = 3 * skin->triangle_count;
    lk_interval x = LK_EMPTY_INTERVAL;
    lk_interval y = LK_EMPTY_INTERVAL;
    lk_interval z = LK_EMPTY_INTERVAL;
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        lk_xyz p = lk_corner_position(skin, corner);
        lk_include(&x, p.x);
        lk_include(&y, p.y);
        lk_include(&z, p.z);
    }
    w->low = (lk_xyz){x.low, y.low, z.low};
    double size = lk_xyz_distance(w->low, (lk_xyz){x.high, y.high, z.high});
    double tolerance = lk_lesser(TOLERANCE_BY_SIZE * size, MAX_TOLERANCE);
    w->cell = lk_greater(CELL_BY_TOLERANCE * tolerance, size * 1e-15);
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        w->reaches[skin->vertices[corner]] = tolerance;
    }
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        uint32_t a = skin->vertices[corner];
        uint32_t b = skin->vertices[lk_next_corner(corner)];
        if (a != b) {
            double reach = lk_xyz_distance(skin->positions[a], skin->positions[b]) / 4;
            w->reaches[a] = lk_lesser(w->reaches[a], reach);
            w->reaches[b] = lk_lesser(w->reaches[b], reach);
        }
    }
}

static bool join_vertex(welder *w, uint32_t vertex) {
    // The half cell keeps the many vertices on the mesh's bounds away from a cell's border.
    lk_xyz offset = lk_xyz_sub(w->skin->positions[vertex], w->low);
    lk_xyz p = lk_xyz_add_scaled((lk_xyz){0.5, 0.5, 0.5}, offset, 1 / w->cell);
    double reach = w->reaches[vertex];
    double pad = reach / w->cell;
    for (int64_t x = (int64_t)(p.x - pad); x <= (int64_t)(p.x + pad); x++) {
        for (int64_t y = (int64_t)(p.y - pad); y <= (int64_t)(p.y + pad); y++) {
            for (int64_t z = (int64_t)(p.z - pad); z <= (int64_t)(p.z + pad); z++) {
                search_cell(w, lk_cell_key(x, y, z), vertex, &reach);
            }
        }
    }
    uint32_t key = lk_cell_key((int64_t)p.x, (int64_t)p.y, (int64_t)p.z);
    return w->targets[vertex] != vertex || lk_add_to_bucket(&w->buckets, key, vertex);
}

static bool join_near(welder *w) {
    measure_reaches(w);
    bool ok = lk_empty_buckets(&w->buckets, w->buckets.count);
    for (uint32_t vertex = 0; ok && vertex < w->skin->vertex_count; vertex++) {
        ok = w->reaches[vertex] == 0 || join_vertex(w, vertex);
    }
    replace_vertices(w);
    return ok;
}

bool lk_weld(lk_context *context, lk_skin *skin) {
    lk_arena scratch = {0};
    welder w = {
        .skin = skin,
        .buckets = {.context = context, .arena = &scratch},
        .targets = LK_NEW(context, &scratch, uint32_t, skin->vertex_count),
        .reaches = LK_NEW(context, &scratch, double, skin->vertex_count),
    };
    bool welded = w.targets && w.reaches && join_equal(&w) && join_near(&w);
    lk_arena_free(&scratch);
    return welded;
}
