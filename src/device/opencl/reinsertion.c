// Reinsertion after Bittner, Hapala and Havran 2013.
// Departure: only the sides of the largest forks move. Most visits are to those, and the time taken
// does not grow with the scene.
#include "device/opencl/reinsertion.h"

#include "base/memory.h"
#include "base/sort.h"

enum {
    MOST_FORKS = 4096,
    PASSES = 3,
    MOST_SEARCH_STEPS = 1024, // where all boxes overlap, a search would visit the whole tree
};

// Of the root's. Hardly any ray visits a smaller fork.
static const float LEAST_AREA = 1e-4f;

// One side of a fork.
typedef struct place {
    uint32_t fork;
    int side;
} place;

typedef struct search {
    const lk_binary_tree *tree;
    lk_box box; // of the moving branch
    uint32_t height;
    int steps_left;
    place best; // holds the branch that it had best be paired with
    float best_cost;
} search;

static lk_branch branch_at(const lk_binary_tree *tree, place p) {
    return tree->forks[p.fork].sides[p.side];
}

static place place_of(const lk_binary_tree *tree, uint32_t fork) {
    uint32_t parent = tree->forks[fork].parent;
    return (place){parent, tree->forks[parent].sides[0] != fork};
}

static void refit_upwards(lk_binary_tree *tree, uint32_t fork) {
    for (; fork != 0; fork = tree->forks[fork].parent) {
        lk_refit_fork(tree, fork);
    }
}

static float joined_area(const search *s, lk_branch branch) {
    lk_box joined = s->box;
    lk_merge_box(&joined, lk_box_of_branch(s->tree, branch));
    return lk_half_area(&joined);
}

// The area of a new fork at that place, and the growth of all above it.
static float cost_at(const search *s, place p) {
    float cost = joined_area(s, branch_at(s->tree, p));
    for (uint32_t fork = p.fork; fork != 0; fork = s->tree->forks[fork].parent) {
        cost += joined_area(s, fork) - lk_half_area(&s->tree->forks[fork].box);
    }
    return cost;
}

// `growth` is that of the `depth` forks above the place.
static void search_below(search *s, place p, uint32_t depth, float growth) {
    if (growth + lk_half_area(&s->box) >= s->best_cost || depth + s->height >= LK_TREE_DEPTH ||
        s->steps_left-- <= 0) {
        return;
    }
    lk_branch branch = branch_at(s->tree, p);
    float cost = growth + joined_area(s, branch);
    if (cost < s->best_cost && depth + lk_height_of_branch(s->tree, branch) < LK_TREE_DEPTH) {
        s->best = p;
        s->best_cost = cost;
    }
    for (int side = 0; side < 2 && !(branch & LK_PIECE); side++) {
        search_below(s, (place){branch, side}, depth + 1,
                     cost - lk_half_area(&s->tree->forks[branch].box));
    }
}

// Takes a fork out with one of its sides, and puts it in again where that costs least.
static void move_side(lk_binary_tree *tree, uint32_t fork, int side) {
    lk_branch moving = tree->forks[fork].sides[side];
    place home = place_of(tree, fork);
    lk_attach_branch(tree, home.fork, home.side, tree->forks[fork].sides[1 - side]);
    refit_upwards(tree, home.fork);

    search s = {.tree = tree,
                .box = *lk_box_of_branch(tree, moving),
                .height = lk_height_of_branch(tree, moving),
                .steps_left = MOST_SEARCH_STEPS,
                .best = home};
    s.best_cost = cost_at(&s, home);
    search_below(&s, (place){0, 0}, 0, 0);

    lk_attach_branch(tree, fork, 1 - side, branch_at(tree, s.best));
    lk_attach_branch(tree, s.best.fork, s.best.side, fork);
    refit_upwards(tree, fork);
}

typedef struct crown {
    uint64_t *keys; // that sort the largest first
    uint32_t *forks;
    size_t count;
} crown;

static void add_forks(const lk_binary_tree *tree, lk_branch branch, float least_area, crown *c) {
    float area = lk_half_area(lk_box_of_branch(tree, branch));
    if (!(branch & LK_PIECE) && area >= least_area) {
        c->keys[c->count] = ~lk_float_bits(area);
        c->forks[c->count++] = branch;
        add_forks(tree, tree->forks[branch].sides[0], least_area, c);
        add_forks(tree, tree->forks[branch].sides[1], least_area, c);
    }
}

bool lk_reinsert_branches(lk_context *context, lk_binary_tree *tree) {
    size_t most = lk_size_of_branch(tree, lk_root_of(tree));
    float least_area = LEAST_AREA * lk_half_area(lk_box_of_branch(tree, lk_root_of(tree)));
    lk_arena scratch = {0};
    crown c = {.keys = LK_NEW(context, &scratch, uint64_t, most),
               .forks = LK_NEW(context, &scratch, uint32_t, most)};
    for (int pass = 0; pass < PASSES && !lk_failed(context); pass++) {
        c.count = 0;
        add_forks(tree, lk_root_of(tree), least_area, &c);
        lk_sort_by_key(context, c.keys, c.forks, c.count);
        for (size_t i = 0; i < c.count && i < MOST_FORKS; i++) {
            move_side(tree, c.forks[i], 0);
            move_side(tree, c.forks[i], 1);
        }
    }
    lk_arena_free(&scratch);
    return !lk_failed(context);
}
