// The edges of charts are entered in a hashed grid, and each cell is swept along a skew axis (sweep
// and prune, Baraff 1992) for edges that lie on one line and run against each other. No ends need
// to meet, so T-junctions and tiles of different sizes are found like any other seam.
#include "filter/seams.h"

#include "base/jobs.h"
#include "base/sort.h"
#include "filter/seam_edges.h"

enum {
    BLOCK_TRIANGLES = 4096,
    TABLE_SIZE = 8 * BLOCK_TRIANGLES,
    CELL_TEXELS = 8,
    CELL_BITS = 22,
    SWEEP_BITS = 11,
    SWEEP_MASK = (1 << SWEEP_BITS) - 1,
    ENTRIES_PER_JOB = 2048,
    MOST_RIVALS = 512, // that an entry is tried against, which bounds the time in a crowded cell
};

static const float OPPOSITE_COSINE = -0.99f; // between edges
static const float SWEEP_AXIS[3] = {0.47f, 0.22f, 0.31f};

// What one job finds. Piles are joined in the order of their jobs.
typedef struct pile {
    lk_arena arena;
    char *items;
    size_t count, capacity;
} pile;

// An edge in one cell.
typedef struct entry {
    uint64_t key; // the cell, then where the edge starts and ends along the sweep
    uint32_t edge;
} entry;

typedef struct finder {
    lk_context *context;
    const lk_world *world;
    lk_arena scratch;
    pile *piles;
    size_t pile_count;
    size_t entry_count;
    uint64_t *keys;
    uint32_t *edges;
} finder;

static void add_to_pile(lk_context *context, pile *p, const void *item, size_t size) {
    if (p->count == p->capacity) {
        char *items = lk_resize(context, &p->arena, p->items, 2 * p->count + 64, size);
        if (!items) {
            return;
        }
        p->items = items;
        p->capacity = 2 * p->count + 64;
    }
    memcpy(p->items + p->count++ * size, item, size);
}

static void free_piles(finder *f) {
    for (size_t i = 0; f->piles && i < f->pile_count; i++) {
        lk_arena_free(&f->piles[i].arena);
    }
    f->piles = NULL;
}

// Runs a job for each new pile, and counts what they all found.
static bool fill_piles(finder *f, size_t count, size_t grain, lk_range_fn work, size_t *found) {
    free_piles(f);
    f->pile_count = (count + grain - 1) / grain;
    f->piles = LK_NEW(f->context, &f->scratch, pile, f->pile_count);
    if (!f->piles || !lk_parallel_for(f->context, count, grain, work, f)) {
        return false;
    }
    *found = 0;
    for (size_t i = 0; i < f->pile_count; i++) {
        *found += f->piles[i].count;
    }
    return true;
}

// A point in cells. The shift keeps walls at round coordinates off the borders between cells.
static void to_grid(const lk_world *world, lk_vec3 point, double grid[3]) {
    double scale = 1 / ((double)world->texel_size * CELL_TEXELS);
    grid[0] = point.x * scale + 0.3183;
    grid[1] = point.y * scale + 0.4343;
    grid[2] = point.z * scale + 0.5772;
}

static int64_t cell_of(double grid) {
    int64_t whole = (int64_t)grid;
    return whole - (grid < (double)whole);
}

static uint64_t hash_cell(const int64_t cell[3]) {
    uint64_t row =
        (uint64_t)cell[1] * 0x9e3779b97f4a7c15u + (uint64_t)cell[2] * 0xc2b2ae3d27d4eb4fu;
    return ((row >> 40) + (uint64_t)cell[0]) % (1u << CELL_BITS);
}

// An edge on its way through the grid.
typedef struct walk {
    lk_context *context;
    pile *entries;
    uint32_t edge;
    double start[3], step[3], padding;
    int64_t cell[3];
} walk;

// A part of an edge, which runs from 0 to 1.
typedef struct stretch {
    double from, to;
} stretch;

static stretch ordered(double a, double b) {
    return a < b ? (stretch){a, b} : (stretch){b, a};
}

static stretch common_part(stretch a, stretch b) {
    return (stretch){a.from > b.from ? a.from : b.from, a.to < b.to ? a.to : b.to};
}

static stretch cell_range(const walk *w, int axis, stretch part) {
    stretch range = ordered(w->start[axis] + part.from * w->step[axis],
                            w->start[axis] + part.to * w->step[axis]);
    return (stretch){range.from - w->padding, range.to + w->padding};
}

// Moves the walk to a slab of cells, and returns the part that is in it.
static stretch enter_slab(walk *w, int axis, int64_t cell, stretch part) {
    w->cell[axis] = cell;
    if (fabs(w->step[axis]) < w->padding) {
        return part;
    }
    double border = (double)cell - w->start[axis];
    double scale = 1 / w->step[axis];
    return common_part(part,
                       ordered((border - w->padding) * scale, (border + 1 + w->padding) * scale));
}

static uint64_t sweep_position(double along) {
    return (uint64_t)(lk_clamp((float)along, 0, 1) * SWEEP_MASK);
}

static void enter_cell(const walk *w, stretch part) {
    double start = 0;
    double step = 0;
    for (int axis = 0; axis < 3; axis++) {
        start += SWEEP_AXIS[axis] * (w->start[axis] - (double)w->cell[axis]);
        step += SWEEP_AXIS[axis] * w->step[axis];
    }
    stretch along = ordered(start + part.from * step, start + part.to * step);
    uint64_t key = hash_cell(w->cell) << SWEEP_BITS | sweep_position(along.from - w->padding);
    entry e = {key << SWEEP_BITS | sweep_position(along.to + w->padding), w->edge};
    add_to_pile(w->context, w->entries, &e, sizeof e);
}

static void walk_grid(walk *w) {
    stretch whole = {0, 1};
    stretch xs = cell_range(w, 0, whole);
    for (int64_t x = cell_of(xs.from); (double)x <= xs.to; x++) {
        stretch in_slab = enter_slab(w, 0, x, whole);
        stretch ys = cell_range(w, 1, in_slab);
        for (int64_t y = cell_of(ys.from); (double)y <= ys.to; y++) {
            stretch in_row = enter_slab(w, 1, y, in_slab);
            stretch zs = cell_range(w, 2, in_row);
            for (int64_t z = cell_of(zs.from); (double)z <= zs.to; z++) {
                enter_cell(w, enter_slab(w, 2, z, in_row));
            }
        }
    }
}

static void enter_edge(const finder *f, pile *entries, uint32_t edge) {
    const lk_world *world = f->world;
    // An edge with far fewer texels than its length asks for would cost cells without bound.
    float texels = lk_atlas_distance(lk_edge_atlas_start(world, edge),
                                     lk_edge_atlas_start(world, lk_next_edge(edge)));
    if (lk_length(lk_edge_vector(world, edge)) > 64 * (texels + 1) * world->texel_size) {
        return;
    }
    walk w = {.context = f->context, .entries = entries, .edge = edge};
    w.padding = lk_edge_tolerance(world, edge) / (world->texel_size * CELL_TEXELS);
    to_grid(world, lk_edge_start(world, edge), w.start);
    to_grid(world, lk_edge_start(world, lk_next_edge(edge)), w.step);
    for (int axis = 0; axis < 3; axis++) {
        w.step[axis] -= w.start[axis];
    }
    walk_grid(&w);
}

static uint64_t atlas_bits(const lk_world *world, uint32_t edge) {
    lk_vec2 point = lk_edge_atlas_start(world, edge);
    return (uint64_t)lk_float_bits(point.x) << 32 | lk_float_bits(point.y);
}

// Marks the edges that join two of a block's triangles in the atlas. Those that lead out of the
// block pass for edges of their chart, until lk_make_seam finds both sides in the same place.
static void mark_inner_edges(const lk_world *world, uint32_t first, uint32_t count, bool *inner) {
    uint16_t table[TABLE_SIZE] = {0};
    for (uint32_t i = 0; i < count; i++) {
        uint64_t from = atlas_bits(world, first + i);
        uint64_t to = atlas_bits(world, lk_next_edge(first + i));
        uint64_t slot = ((from + to) ^ (from + to) >> 29) * 0x9e3779b97f4a7c15u >> 40;
        for (; table[slot % TABLE_SIZE]; slot++) {
            uint32_t other = first + table[slot % TABLE_SIZE] - 1;
            if (atlas_bits(world, other) == to && atlas_bits(world, lk_next_edge(other)) == from &&
                world->charts[other / 3] == world->charts[(first + i) / 3]) {
                inner[i] = inner[other - first] = true;
                break;
            }
        }
        if (!inner[i]) {
            table[slot % TABLE_SIZE] = (uint16_t)(i + 1);
        }
    }
}

static void enter_block(void *data, size_t begin, size_t end) {
    const finder *f = data;
    uint32_t first = 3 * (uint32_t)begin;
    uint32_t count = 3 * (uint32_t)(end - begin);
    bool inner[3 * BLOCK_TRIANGLES] = {0};
    mark_inner_edges(f->world, first, count, inner);
    for (uint32_t i = 0; i < count; i++) {
        if (!inner[i] && lk_is_mapped(&f->world->surfaces[(first + i) / 3])) {
            enter_edge(f, &f->piles[begin / BLOCK_TRIANGLES], first + i);
        }
    }
}

static bool sort_entries(finder *f) {
    f->keys = LK_NEW(f->context, &f->scratch, uint64_t, f->entry_count);
    f->edges = LK_NEW(f->context, &f->scratch, uint32_t, f->entry_count);
    if (!f->keys || !f->edges) {
        return false;
    }
    size_t next = 0;
    for (const pile *p = f->piles; p < f->piles + f->pile_count; p++) {
        const entry *entries = (const entry *)p->items;
        for (size_t i = 0; i < p->count; i++, next++) {
            f->keys[next] = entries[i].key;
            f->edges[next] = entries[i].edge;
        }
    }
    free_piles(f);
    return lk_sort_by_key(f->context, f->keys, f->edges, f->entry_count);
}

// Long edges meet in many cells. Only the one that holds the middle of their overlap reports it.
static void try_pair(const finder *f, pile *seams, uint32_t a, uint32_t b, uint64_t cell_hash) {
    lk_edge_pair pair = {.edges = {a < b ? a : b, a < b ? b : a}};
    if (a / 3 == b / 3 || !lk_find_edge_overlap(f->world, &pair)) {
        return;
    }
    float halfway = (pair.places[0][0] + pair.places[0][1]) / 2;
    double middle[3];
    to_grid(f->world, lk_point_on_edge(f->world, pair.edges[0], halfway), middle);
    int64_t cell[3] = {cell_of(middle[0]), cell_of(middle[1]), cell_of(middle[2])};
    lk_seam seam;
    if (hash_cell(cell) == cell_hash && lk_make_seam(f->world, &pair, &seam)) {
        add_to_pile(f->context, seams, &seam, sizeof seam);
    }
}

// What rules out most pairs of edges at a glance.
typedef struct glance {
    lk_vec3 direction, middle;
    float half_length, tolerance;
} glance;

static glance glance_at(const lk_world *world, uint32_t edge) {
    lk_vec3 vector = lk_edge_vector(world, edge);
    return (glance){lk_normalize(vector), lk_point_on_edge(world, edge, 0.5f),
                    lk_length(vector) / 2, lk_edge_tolerance(world, edge)};
}

// Triangles that face one way and lie on opposite sides of an edge run along it in opposite
// directions. Doubled faces run the same way.
static bool may_meet(const glance *a, const glance *b) {
    if (lk_dot(a->direction, b->direction) >= OPPOSITE_COSINE) {
        return false;
    }
    const glance *longer = a->half_length > b->half_length ? a : b;
    lk_vec3 between = lk_sub(b->middle, a->middle);
    lk_vec3 aside = lk_cross(between, longer->direction);
    return fabsf(lk_dot(between, longer->direction)) < a->half_length + b->half_length &&
           lk_dot(aside, aside) < lk_square(a->tolerance + b->tolerance);
}

static void sweep_entries(void *data, size_t begin, size_t end) {
    const finder *f = data;
    const uint64_t *keys = f->keys + begin;
    const uint32_t *edges = f->edges + begin;
    size_t reach =
        (end + MOST_RIVALS < f->entry_count ? end + MOST_RIVALS : f->entry_count) - begin;
    glance glances[ENTRIES_PER_JOB + MOST_RIVALS];
    for (size_t i = 0; i < reach; i++) {
        glances[i] = glance_at(f->world, edges[i]);
    }
    for (size_t i = 0; i < end - begin && i < reach; i++) {
        uint64_t cell_hash = keys[i] >> 2 * SWEEP_BITS;
        uint64_t last = cell_hash << SWEEP_BITS | (keys[i] & SWEEP_MASK);
        size_t limit = i + MOST_RIVALS < reach ? i + MOST_RIVALS : reach;
        for (size_t j = i + 1; j < limit && keys[j] >> SWEEP_BITS <= last; j++) {
            if (may_meet(&glances[i], &glances[j])) {
                try_pair(f, &f->piles[begin / ENTRIES_PER_JOB], edges[i], edges[j], cell_hash);
            }
        }
    }
}

static bool join_seams(const finder *f, lk_arena *arena, lk_seams *seams) {
    seams->items = LK_NEW(f->context, arena, lk_seam, seams->count);
    lk_seam *next = seams->items;
    for (const pile *p = f->piles; next && p < f->piles + f->pile_count; p++) {
        if (p->count > 0) {
            memcpy(next, p->items, p->count * sizeof *next);
            next += p->count;
        }
    }
    return seams->items != NULL;
}

bool lk_find_seams(lk_context *context, lk_arena *arena, const lk_world *world, lk_seams *seams) {
    finder f = {.context = context, .world = world};
    bool found =
        fill_piles(&f, world->triangle_count, BLOCK_TRIANGLES, enter_block, &f.entry_count) &&
        sort_entries(&f) &&
        fill_piles(&f, f.entry_count, ENTRIES_PER_JOB, sweep_entries, &seams->count) &&
        join_seams(&f, arena, seams);
    free_piles(&f);
    lk_arena_free(&f.scratch);
    return found;
}
