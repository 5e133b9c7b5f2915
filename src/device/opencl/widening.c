// Each fork learns how it is best held in wide nodes, by the dynamic programme of Ylitie et al.
// 2017.
#include "device/opencl/widening.h"

#include "base/jobs.h"

#include <float.h>

// Of testing a triangle, where visiting a wide node costs 1. It is high because few of a GPU's
// lanes test triangles at the same time.
static const float TRIANGLE_COST = 1.5f;

static float leaf_cost(const lk_binary_tree *tree, lk_branch branch) {
    uint32_t size = lk_size_of_branch(tree, branch);
    if (size > LK_LEAF_TRIANGLES) {
        return FLT_MAX;
    }
    return lk_half_area(lk_box_of_branch(tree, branch)) * TRIANGLE_COST * (float)size;
}

// The costs of a fork's two sides, as in lk_fork.
typedef struct side_costs {
    float costs[2][LK_TREE_WIDTH - 1];
} side_costs;

static side_costs side_costs_of(const lk_binary_tree *tree, const lk_fork *fork) {
    side_costs sides;
    for (int side = 0; side < 2; side++) {
        lk_branch part = fork->sides[side];
        float alone = part & LK_PIECE ? leaf_cost(tree, part) : 0;
        for (int i = 0; i < LK_TREE_WIDTH - 1; i++) {
            sides.costs[side][i] = part & LK_PIECE ? alone : tree->forks[part].costs[i];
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

static void price_branch(lk_binary_tree *tree, lk_branch branch) {
    if (branch & LK_PIECE) {
        return;
    }
    lk_fork *fork = &tree->forks[branch];
    if (fork->size > LK_TASK_PIECES) {
#pragma omp task
        price_branch(tree, fork->sides[0]);
        price_branch(tree, fork->sides[1]);
#pragma omp taskwait
    } else {
        price_branch(tree, fork->sides[0]);
        price_branch(tree, fork->sides[1]);
    }
    side_costs sides = side_costs_of(tree, fork);
    int unused;
    float as_node = lk_half_area(&fork->box) + share_slots(&sides, LK_TREE_WIDTH, &unused);
    fork->costs[0] = lk_min(leaf_cost(tree, branch), as_node);
    for (int slots = 2; slots < LK_TREE_WIDTH; slots++) {
        fork->costs[slots - 1] = lk_min(share_slots(&sides, slots, &unused), fork->costs[0]);
    }
}

void lk_price_forks(const lk_context *context, lk_binary_tree *tree) {
#pragma omp parallel num_threads(lk_thread_count(context))
#pragma omp single
    price_branch(tree, lk_root_of(tree));
}

bool lk_is_leaf(const lk_binary_tree *tree, lk_branch branch) {
    return (branch & LK_PIECE) || leaf_cost(tree, branch) <= tree->forks[branch].costs[0];
}

static uint32_t fill_slots(const lk_binary_tree *tree, lk_branch branch, int slots,
                           lk_branch *children) {
    bool stays_whole = (branch & LK_PIECE) || slots == 1;
    int left_slots = 0;
    if (!stays_whole) {
        side_costs sides = side_costs_of(tree, &tree->forks[branch]);
        float cost = share_slots(&sides, slots, &left_slots);
        stays_whole = slots < LK_TREE_WIDTH && tree->forks[branch].costs[0] < cost;
    }
    if (stays_whole) {
        children[0] = branch;
        return 1;
    }
    const lk_branch *sides = tree->forks[branch].sides;
    uint32_t count = fill_slots(tree, sides[0], left_slots, children);
    return count + fill_slots(tree, sides[1], slots - left_slots, children + count);
}

uint32_t lk_choose_children(const lk_binary_tree *tree, lk_branch branch,
                            lk_branch children[LK_TREE_WIDTH]) {
    return fill_slots(tree, branch, LK_TREE_WIDTH, children);
}
