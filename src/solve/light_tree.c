#include "solve/light_tree.h"

#include "base/sort.h"
#include "kernel/geometry_types.h"
#include "solve/morton.h"

enum {
    GRID = 1000000, // cells along the lights' bounds
};

typedef struct builder {
    lk_context *context;
    lk_arena *arena;
    lk_light_trees *trees;
    const lk_light_bounds *lights;
    uint64_t *keys;
    uint32_t *order;
} builder;

typedef struct range {
    size_t begin, end;
} range;

static lk_light_bounds join_bounds(lk_light_bounds a, lk_light_bounds b) {
    return (lk_light_bounds){
        .low = lk_lower(a.low, b.low),
        .high = lk_upper(a.high, b.high),
        .facing = lk_mix(a.facing, b.facing, b.power / (a.power + b.power)),
        .power = a.power + b.power,
        .inverse_range = lk_min(a.inverse_range, b.inverse_range),
    };
}

static void set_vector(lk_light_vectors *vectors, uint32_t slot, lk_vec3 value) {
    vectors->x[slot] = value.x;
    vectors->y[slot] = value.y;
    vectors->z[slot] = value.z;
}

static void set_child(lk_light_node *node, uint32_t slot, lk_light_bounds bounds) {
    set_vector(&node->centres, slot, lk_mix(bounds.low, bounds.high, 0.5f));
    set_vector(&node->half_sizes, slot, lk_scale(lk_sub(bounds.high, bounds.low), 0.5f));
    set_vector(&node->facings, slot, bounds.facing);
    node->least_facings[slot] = 0.51f - 0.5f * lk_length(bounds.facing);
    node->powers[slot] = bounds.power;
    node->inverse_ranges[slot] = bounds.inverse_range;
}

// Rises with the size of the grid cell that holds a range. 0 for a single light.
static double width_of(const builder *b, range r) {
    return (double)(b->keys[r.begin] ^ b->keys[r.end - 1]) + (double)(r.end - r.begin - 1);
}

// Splits the widest child again and again. Returns how many there are.
static uint32_t choose_children(const builder *b, range whole, range *children) {
    uint32_t count = 1;
    children[0] = whole;
    while (count < LK_LIGHT_TREE_WIDTH && count < whole.end - whole.begin) {
        uint32_t widest = 0;
        for (uint32_t i = 1; i < count; i++) {
            widest = width_of(b, children[i]) > width_of(b, children[widest]) ? i : widest;
        }
        // Children stay in Z order, so that evenly spread numbers pick evenly spread lights.
        memmove(children + widest + 1, children + widest, (count++ - widest) * sizeof *children);
        size_t split = lk_morton_split(b->keys, children[widest].begin, children[widest].end);
        children[widest].end = children[widest + 1].begin = split;
    }
    return count;
}

static bool append_node(const builder *b, uint32_t place) {
    lk_light_trees *trees = b->trees;
    if (trees->count == trees->capacity) {
        trees->capacity = 2 * trees->capacity + 1;
        trees->nodes =
            lk_resize(b->context, b->arena, trees->nodes, trees->capacity, sizeof *trees->nodes);
    }
    if (trees->nodes) {
        trees->nodes[trees->count++] = (lk_light_node){.place = place};
    }
    return trees->nodes != NULL;
}

// NOLINTNEXTLINE(misc-no-recursion): each level takes a bit of the key or halves the range
static bool build_node(const builder *b, range whole, uint32_t place, lk_light_bounds *bounds) {
    uint32_t index = b->trees->count;
    if (!append_node(b, place)) {
        return false;
    }
    range children[LK_LIGHT_TREE_WIDTH];
    uint32_t count = choose_children(b, whole, children);
    for (uint32_t slot = 0; slot < count; slot++) {
        lk_light_bounds child = b->lights[b->order[children[slot].begin]];
        bool is_leaf = children[slot].end - children[slot].begin == 1;
        b->trees->nodes[index].children[slot] =
            is_leaf ? child.light | LK_LIGHT_LEAF : b->trees->count;
        if (!is_leaf &&
            !build_node(b, children[slot], index * LK_LIGHT_TREE_WIDTH + slot, &child)) {
            return false;
        }
        set_child(&b->trees->nodes[index], slot, child);
        *bounds = slot == 0 ? child : join_bounds(*bounds, child);
    }
    return true;
}

static bool sort_lights(const builder *b, uint32_t count) {
    lk_light_bounds all = b->lights[0];
    for (uint32_t i = 1; i < count; i++) {
        all = join_bounds(all, b->lights[i]);
    }
    float cell_size = lk_max(lk_largest(lk_sub(all.high, all.low)), 1e-10f) / GRID;
    for (uint32_t i = 0; i < count; i++) {
        lk_vec3 centre = lk_mix(b->lights[i].low, b->lights[i].high, 0.5f);
        b->keys[i] = lk_morton_key(centre, all.low, cell_size);
        b->order[i] = i;
    }
    return lk_sort_by_key(b->context, b->keys, b->order, count);
}

bool lk_add_light_tree(lk_context *context, lk_arena *arena, const lk_light_bounds *lights,
                       uint32_t count, lk_light_trees *trees) {
    if (count == 0) {
        return true;
    }
    lk_arena scratch = {0};
    builder b = {context,
                 arena,
                 trees,
                 lights,
                 LK_NEW(context, &scratch, uint64_t, count),
                 LK_NEW(context, &scratch, uint32_t, count)};
    lk_light_bounds all;
    bool built = b.keys && b.order && sort_lights(&b, count) &&
                 build_node(&b, (range){0, count}, LK_NONE, &all);
    lk_arena_free(&scratch);
    return built;
}
