// The pyramid of clusters over the texels.
// Nodes are in Z order, so the nodes of a grid cell follow each other on every level.
#include "base/jobs.h"
#include "kernel/nodes.h"
#include "solve/morton.h"
#include "solve/solver.h"

enum {
    // Work within a cell grows with the square of its nodes, so a fuller one counts as several.
    CELL_CAPACITY = 64,
    GRAIN = 1024,
};

typedef struct builder {
    lk_solver *solver;
    lk_arena scratch;
    lk_cell *cells;
    uint32_t cell_count;
    uint32_t *first_clusters; // for each cell
    uint32_t *children;
} builder;

// Appends nodes to the last cell if they lie in it, and else starts another.
static void add_to_cells(builder *b, lk_cell added) {
    lk_cell *last = b->cell_count > 0 ? &b->cells[b->cell_count - 1] : NULL;
    if (last && last->x == added.x && last->y == added.y && last->z == added.z &&
        last->node_count + added.node_count <= CELL_CAPACITY) {
        last->node_count += added.node_count;
    } else {
        b->cells[b->cell_count++] = added;
    }
}

static void make_first_cells(builder *b, const uint64_t *keys) {
    for (uint32_t i = 0; i < b->solver->params.texel_count; i++) {
        uint64_t key = keys[i] >> 3;
        add_to_cells(b, (lk_cell){lk_morton_coordinate(key, 0), lk_morton_coordinate(key, 1),
                                  lk_morton_coordinate(key, 2), i, 1});
    }
}

static void double_cells(builder *b) {
    uint32_t count = b->cell_count;
    b->cell_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        lk_cell cell = b->cells[i];
        add_to_cells(
            b, (lk_cell){cell.x / 2, cell.y / 2, cell.z / 2, cell.first_node, cell.node_count});
    }
}

// Returns the end of the new level.
static uint32_t number_clusters(builder *b, uint32_t next) {
    for (uint32_t i = 0; i < b->cell_count; i++) {
        b->first_clusters[i] = next;
        uint32_t first = b->cells[i].first_node;
        for (uint32_t node = first; node < first + b->cells[i].node_count; node++) {
            next += b->solver->nodes[node].parent == node;
        }
    }
    return next;
}

// The child nearest the middle stands for a cluster, unless geometry touches it.
static uint32_t choose_texel(const lk_solver *solver, const lk_data *data, const uint32_t *children,
                             uint32_t count, lk_vec3 middle) {
    uint32_t best = 0;
    float least = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t texel = lk_texel_for(data, children[i]);
        float cost = lk_length(lk_sub(solver->nodes[texel].position, middle));
        if (solver->coverage->texels[texel].flags & LK_TEXEL_TOUCHED) {
            cost += solver->params.texel_size;
        }
        if (cost < least) {
            least = cost;
            best = texel;
        }
    }
    return best;
}

static void make_cluster(const builder *b, uint32_t index, lk_cluster details, uint32_t count) {
    lk_solver *solver = b->solver;
    lk_data data = {
        .texels = solver->coverage->texels, .clusters = solver->clusters, .params = solver->params};
    const uint32_t *children = b->children + details.first_child;
    lk_node cluster = {.parent = index};
    lk_vec3 normal = lk_splat(0);
    for (uint32_t i = 0; i < count; i++) {
        lk_node *child = &solver->nodes[children[i]];
        details.flags |= lk_flags_of(&data, children[i]);
        cluster.area += child->area;
        cluster.position = lk_mix(cluster.position, child->position, child->area / cluster.area);
        normal = lk_add_scaled(normal, lk_unpack_facing(child->normal), child->area);
        child->parent = index;
    }
    cluster.normal = lk_pack_facing(lk_normalize(normal));
    solver->nodes[index] = cluster;
    details.texel = choose_texel(solver, &data, children, count, cluster.position);
    solver->clusters[index - solver->params.texel_count] = details;
}

// Makes a cluster of each leader and its followers, and leaves the cell holding the clusters.
static void make_clusters(void *data, size_t begin, size_t end) {
    const builder *b = data;
    const lk_node *nodes = b->solver->nodes;
    for (size_t i = begin; i < end; i++) {
        lk_cell *cell = &b->cells[i];
        uint32_t last = cell->first_node + cell->node_count;
        uint32_t next_child = cell->first_node;
        uint32_t next_cluster = b->first_clusters[i];
        for (uint32_t leader = cell->first_node; leader < last; leader++) {
            if (nodes[leader].parent != leader) {
                continue;
            }
            lk_cluster details = {.first_child = next_child, .cell = (uint32_t)i};
            for (uint32_t node = leader; node < last; node++) {
                if (nodes[node].parent == leader) {
                    b->children[next_child++] = node;
                }
            }
            make_cluster(b, next_cluster++, details, next_child - details.first_child);
        }
        cell->first_node = b->first_clusters[i];
        cell->node_count = next_cluster - cell->first_node;
    }
}

static bool join_level(builder *b, int level) {
    lk_solver *solver = b->solver;
    lk_context *context = solver->context;
    lk_device *device = solver->device;
    if (!lk_device_share(device, LK_ARRAY_cells, b->cells, b->cell_count) ||
        !lk_device_run(device, LK_KERNEL_join, &solver->params, 0, b->cell_count) ||
        !lk_device_fetch(device, LK_ARRAY_nodes)) {
        return false;
    }
    uint32_t start = solver->level_starts[level];
    uint32_t end = solver->level_starts[level + 1] = number_clusters(b, start);
    size_t cluster_count = end - solver->params.texel_count;
    solver->nodes = lk_resize(context, &solver->arena, solver->nodes, end, sizeof(lk_node));
    solver->clusters =
        lk_resize(context, &solver->arena, solver->clusters, cluster_count + 1, sizeof(lk_cluster));
    b->children = lk_resize(context, &solver->arena, b->children, start, sizeof(uint32_t));
    if (!lk_parallel_for(context, b->cell_count, GRAIN, make_clusters, b)) {
        return false;
    }
    solver->clusters[cluster_count] = (lk_cluster){.first_child = start};
    return lk_device_share(device, LK_ARRAY_nodes, solver->nodes, end) &&
           lk_device_share(device, LK_ARRAY_clusters, solver->clusters, cluster_count + 1);
}

static bool share_cell_table(builder *b) {
    uint32_t size = 16;
    while (size / 3 < b->cell_count && size < 1u << 31) {
        size *= 2;
    }
    uint32_t *table = LK_NEW(b->solver->context, &b->scratch, uint32_t, size);
    if (!table) {
        return false;
    }
    memset(table, 0xff, size * sizeof *table);
    b->solver->params.cell_mask = size - 1;
    lk_data data = {.cells = b->cells, .cell_table = table, .params = b->solver->params};
    for (uint32_t i = 0; i < b->cell_count; i++) {
        uint32_t *slot = lk_cell_slot(&data, b->cells[i].x, b->cells[i].y, b->cells[i].z);
        *slot = *slot == LK_NONE ? i : *slot;
    }
    return lk_device_share(b->solver->device, LK_ARRAY_cell_table, table, size) &&
           lk_device_share(b->solver->device, LK_ARRAY_cells, b->cells, b->cell_count);
}

// Links are found after all levels, when their number is known, so each level's cells are kept.
static bool keep_cells(builder *b, lk_cell **kept, uint32_t *kept_count) {
    *kept_count = b->cell_count;
    *kept = LK_NEW(b->solver->context, &b->scratch, lk_cell, b->cell_count);
    if (*kept) {
        memcpy(*kept, b->cells, b->cell_count * sizeof(lk_cell));
    }
    return *kept != NULL;
}

static bool build_levels(builder *b, const uint64_t *keys) {
    lk_solver *solver = b->solver;
    lk_span left = solver->context->span;
    lk_cell *cells[LK_LEVELS];
    uint32_t cell_counts[LK_LEVELS];
    make_first_cells(b, keys);
    for (int level = 1; level < LK_LEVELS; level++) {
        solver->params.spacing = lk_spacing_on(solver, level);
        lk_take_span(solver, &left, 0.3 / (level * level));
        if (!join_level(b, level) || !keep_cells(b, &cells[level], &cell_counts[level])) {
            return false;
        }
        double_cells(b);
    }
    size_t cluster_count = solver->level_starts[LK_LEVELS] - solver->params.texel_count;
    bool linked = lk_device_reserve(solver->device, LK_ARRAY_links, cluster_count * LK_LINKS);
    for (int level = 1; linked && level < LK_LEVELS; level++) {
        b->cells = cells[level];
        b->cell_count = cell_counts[level];
        lk_take_span(solver, &left, 0.6);
        linked = share_cell_table(b) && lk_run_on_level(solver, LK_KERNEL_link, level, level);
    }
    return linked && lk_device_share(solver->device, LK_ARRAY_children, b->children,
                                     solver->level_starts[LK_LEVELS - 1]);
}

bool lk_build_pyramid(lk_solver *solver, const uint64_t *keys) {
    builder b = {.solver = solver};
    size_t texel_count = solver->level_starts[1] = solver->params.texel_count;
    b.cells = LK_NEW(solver->context, &b.scratch, lk_cell, texel_count);
    b.first_clusters = LK_NEW(solver->context, &b.scratch, uint32_t, texel_count);
    bool built = b.cells && b.first_clusters && build_levels(&b, keys) &&
                 lk_device_reserve(solver->device, LK_ARRAY_cells, 0) &&
                 lk_device_reserve(solver->device, LK_ARRAY_cell_table, 0);
    lk_arena_free(&b.scratch);
    return built;
}
