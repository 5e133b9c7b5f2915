// Splits by the surface area heuristic over bins, after Wald 2007. On the way back up, each fork
// learns how it is best held in wide nodes, by the dynamic programme of Ylitie et al. 2017.
#include "device/opencl/binary_tree.h"

#include "base/jobs.h"

#include <float.h>

enum {
    MAX_BINS = 32,
    TASK_PIECES = 2048, // a smaller branch stays on one thread
};

// Of testing a triangle, where visiting a wide node costs 1. It is high because few of a GPU's
// lanes test triangles at the same time.
static const float TRIANGLE_COST = 1.5f;

typedef struct bin {
    lk_box box;
    uint32_t count;
} bin;

// Maps the centres of some pieces to bins.
typedef struct binning {
    int count;
    float low[3], scale[3];
} binning;

// Pieces in bins below `bin` go to the left. A bin of 0 means that no plane divides the centres.
typedef struct split {
    int axis, bin;
    float cost;
} split;

static binning binning_of(const lk_piece *pieces, uint32_t count) {
    lk_box centres = lk_empty_box();
    for (uint32_t i = 0; i < count; i++) {
        lk_box centre;
        for (int axis = 0; axis < 4; axis++) {
            centre.low[axis] = centre.high[axis] = lk_box_centre(&pieces[i].box, axis);
        }
        lk_merge_box(&centres, &centre);
    }
    binning b = {.count = count < MAX_BINS ? (int)count + 1 : MAX_BINS};
    for (int axis = 0; axis < 3; axis++) {
        float extent = centres.high[axis] - centres.low[axis];
        b.low[axis] = centres.low[axis];
        b.scale[axis] = extent > 1e-30f ? 0.999f * (float)b.count / extent : 0;
    }
    return b;
}

static int bin_of(const binning *b, const lk_piece *piece, int axis) {
    return (int)((lk_box_centre(&piece->box, axis) - b->low[axis]) * b->scale[axis]);
}

static void sweep_bins(const bin *bins, int count, int axis, split *best) {
    float right_costs[MAX_BINS];
    bin side = {lk_empty_box(), 0};
    for (int end = count; end > 1; end--) {
        int i = end - 1;
        lk_merge_box(&side.box, &bins[i].box);
        side.count += bins[i].count;
        right_costs[i] = side.count ? lk_half_area(&side.box) * (float)side.count : FLT_MAX;
    }
    // The first bin is never empty.
    side = bins[0];
    for (int i = 1; i < count; i++) {
        float cost = lk_half_area(&side.box) * (float)side.count + right_costs[i];
        if (cost < best->cost) {
            *best = (split){axis, i, cost};
        }
        lk_merge_box(&side.box, &bins[i].box);
        side.count += bins[i].count;
    }
}

static split best_split(const binning *b, const lk_piece *pieces, uint32_t count) {
    bin bins[3][MAX_BINS];
    for (int i = 0; i < b->count; i++) {
        bins[0][i] = bins[1][i] = bins[2][i] = (bin){lk_empty_box(), 0};
    }
    for (uint32_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            bin *home = &bins[axis][bin_of(b, &pieces[i], axis)];
            lk_merge_box(&home->box, &pieces[i].box);
            home->count++;
        }
    }
    split best = {.cost = FLT_MAX};
    for (int axis = 0; axis < 3; axis++) {
        sweep_bins(bins[axis], b->count, axis, &best);
    }
    return best;
}

// Sorts the pieces into two sides, and returns the size of the first.
static uint32_t divide(lk_piece *pieces, uint32_t count, int levels_left) {
    // Halving is the only way left to end within the depth.
    if (count == 2 || count > (uint64_t)1 << (levels_left - 1)) {
        return count / 2;
    }
    binning b = binning_of(pieces, count);
    split s = best_split(&b, pieces, count);
    if (s.bin == 0) {
        return count / 2;
    }
    uint32_t left = 0;
    for (uint32_t i = 0; i < count; i++) {
        lk_piece piece = pieces[i];
        pieces[i] = pieces[left];
        pieces[left] = piece;
        left += bin_of(&b, &piece, s.axis) < s.bin;
    }
    return left;
}

static uint32_t size_of(lk_branch branch) {
    return branch.end - branch.begin;
}

static lk_branch side_of(const lk_binary_tree *tree, lk_branch branch, int side) {
    uint32_t middle = tree->forks[branch.middle].middles[side];
    return side == 0 ? (lk_branch){branch.begin, middle, branch.middle}
                     : (lk_branch){branch.middle, middle, branch.end};
}

lk_box lk_box_of_branch(const lk_binary_tree *tree, lk_branch branch) {
    return size_of(branch) == 1 ? tree->pieces[branch.begin].box : tree->forks[branch.middle].box;
}

static float leaf_cost(const lk_binary_tree *tree, lk_branch branch) {
    if (size_of(branch) > LK_LEAF_TRIANGLES) {
        return FLT_MAX;
    }
    lk_box box = lk_box_of_branch(tree, branch);
    return lk_half_area(&box) * TRIANGLE_COST * (float)size_of(branch);
}

// The costs of a fork's two sides, as in lk_fork.
typedef struct side_costs {
    float costs[2][LK_TREE_WIDTH - 1];
} side_costs;

static side_costs side_costs_of(const lk_binary_tree *tree, lk_branch branch) {
    side_costs sides;
    for (int side = 0; side < 2; side++) {
        lk_branch part = side_of(tree, branch, side);
        float alone = size_of(part) == 1 ? leaf_cost(tree, part) : 0;
        for (int i = 0; i < LK_TREE_WIDTH - 1; i++) {
            sides.costs[side][i] = size_of(part) == 1 ? alone : tree->forks[part.middle].costs[i];
        }
    }
    return sides;
}

// The least cost of sharing two or more slots between the sides, and the left one's share.
static float share_slots(const side_costs *sides, int slots, int *left_slots) {
    float least = FLT_MAX;
    *left_slots = 1;
    for (int left = 1; left < slots; left++) {
        float cost = sides->costs[0][left - 1] + sides->costs[1][slots - left - 1];
        if (cost < least) {
            least = cost;
            *left_slots = left;
        }
    }
    return least;
}

static void price_fork(lk_binary_tree *tree, lk_branch branch) {
    lk_fork *fork = &tree->forks[branch.middle];
    fork->box = lk_box_of_branch(tree, side_of(tree, branch, 0));
    lk_box right = lk_box_of_branch(tree, side_of(tree, branch, 1));
    lk_merge_box(&fork->box, &right);

    side_costs sides = side_costs_of(tree, branch);
    int unused;
    float as_node = lk_half_area(&fork->box) + share_slots(&sides, LK_TREE_WIDTH, &unused);
    fork->costs[0] = lk_min(leaf_cost(tree, branch), as_node);
    for (int slots = 2; slots < LK_TREE_WIDTH; slots++) {
        fork->costs[slots - 1] = lk_min(share_slots(&sides, slots, &unused), fork->costs[0]);
    }
}

// Returns the middle of the new branch.
static uint32_t grow(lk_binary_tree *tree, uint32_t begin, uint32_t end, int levels_left) {
    if (end - begin == 1) {
        return 0;
    }
    uint32_t middle = begin + divide(tree->pieces + begin, end - begin, levels_left);
    uint32_t *middles = tree->forks[middle].middles;
    if (end - begin > TASK_PIECES) {
#pragma omp task
        middles[0] = grow(tree, begin, middle, levels_left - 1);
        middles[1] = grow(tree, middle, end, levels_left - 1);
#pragma omp taskwait
    } else {
        middles[0] = grow(tree, begin, middle, levels_left - 1);
        middles[1] = grow(tree, middle, end, levels_left - 1);
    }
    price_fork(tree, (lk_branch){begin, middle, end});
    return middle;
}

void lk_grow_binary_tree(const lk_context *context, lk_binary_tree *tree, uint32_t piece_count) {
#pragma omp parallel num_threads(lk_thread_count(context))
#pragma omp single
    tree->root = (lk_branch){0, grow(tree, 0, piece_count, LK_TREE_DEPTH), piece_count};
}

bool lk_is_leaf(const lk_binary_tree *tree, lk_branch branch) {
    return size_of(branch) == 1 || leaf_cost(tree, branch) <= tree->forks[branch.middle].costs[0];
}

static uint32_t fill_slots(const lk_binary_tree *tree, lk_branch branch, int slots,
                           lk_branch *children) {
    bool stays_whole = size_of(branch) == 1 || slots == 1;
    int left_slots = 0;
    if (!stays_whole) {
        side_costs sides = side_costs_of(tree, branch);
        float cost = share_slots(&sides, slots, &left_slots);
        stays_whole = slots < LK_TREE_WIDTH && tree->forks[branch.middle].costs[0] < cost;
    }
    if (stays_whole) {
        children[0] = branch;
        return 1;
    }
    uint32_t count = fill_slots(tree, side_of(tree, branch, 0), left_slots, children);
    return count + fill_slots(tree, side_of(tree, branch, 1), slots - left_slots, children + count);
}

uint32_t lk_choose_children(const lk_binary_tree *tree, lk_branch branch,
                            lk_branch children[LK_TREE_WIDTH]) {
    return fill_slots(tree, branch, LK_TREE_WIDTH, children);
}
