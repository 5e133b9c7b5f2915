// Splits by the surface area heuristic over bins, after Wald 2007.
#include "device/opencl/binary_tree.h"

#include "base/jobs.h"

#include <float.h>

enum {
    MAX_BINS = 32,
};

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

void lk_attach_branch(lk_binary_tree *tree, uint32_t fork, int side, lk_branch branch) {
    tree->forks[fork].sides[side] = branch;
    if (!(branch & LK_PIECE)) {
        tree->forks[branch].parent = fork;
    }
}

void lk_refit_fork(lk_binary_tree *tree, uint32_t fork) {
    lk_fork *f = &tree->forks[fork];
    f->box = *lk_box_of_branch(tree, f->sides[0]);
    lk_merge_box(&f->box, lk_box_of_branch(tree, f->sides[1]));
    f->size = lk_size_of_branch(tree, f->sides[0]) + lk_size_of_branch(tree, f->sides[1]);
    uint32_t left = lk_height_of_branch(tree, f->sides[0]);
    uint32_t right = lk_height_of_branch(tree, f->sides[1]);
    f->height = 1 + (left > right ? left : right);
}

// A fork takes the number of the first piece of its second side.
static lk_branch grow(lk_binary_tree *tree, uint32_t begin, uint32_t end, int levels_left) {
    if (end - begin == 1) {
        return LK_PIECE + begin;
    }
    uint32_t middle = begin + divide(tree->pieces + begin, end - begin, levels_left);
    if (end - begin > LK_TASK_PIECES) {
#pragma omp task
        lk_attach_branch(tree, middle, 0, grow(tree, begin, middle, levels_left - 1));
        lk_attach_branch(tree, middle, 1, grow(tree, middle, end, levels_left - 1));
#pragma omp taskwait
    } else {
        lk_attach_branch(tree, middle, 0, grow(tree, begin, middle, levels_left - 1));
        lk_attach_branch(tree, middle, 1, grow(tree, middle, end, levels_left - 1));
    }
    lk_refit_fork(tree, middle);
    return middle;
}

void lk_grow_binary_tree(const lk_context *context, lk_binary_tree *tree, uint32_t piece_count) {
#pragma omp parallel num_threads(lk_thread_count(context))
#pragma omp single
    lk_attach_branch(tree, 0, 0, grow(tree, 0, piece_count, LK_TREE_DEPTH));
}
