#include "device/opencl/tree.h"

#include "base/jobs.h"
#include "device/opencl/pieces.h"
#include "device/opencl/reinsertion.h"
#include "device/opencl/widening.h"

typedef struct writer {
    const lk_triangle *triangles;
    lk_binary_tree binary;
    lk_tree *tree;
    _Atomic uint32_t rows_taken;
} writer;

// A node's children by slot. An empty slot has branch 0.
typedef struct family {
    lk_box box;
    lk_branch branches[LK_TREE_WIDTH];
    lk_box boxes[LK_TREE_WIDTH];
} family;

// How far a child lies towards the corner that a slot stands for.
static float fit_of(const lk_box *parent, const lk_box *child, int slot) {
    float fit = 0;
    for (int axis = 0; axis < 3; axis++) {
        float offset = lk_box_centre(child, axis) - lk_box_centre(parent, axis);
        fit += slot >> axis & 1 ? offset : -offset;
    }
    return fit;
}

// Swaps the slots of two children for as long as that makes them fit better.
static void arrange(float fits[LK_TREE_WIDTH][LK_TREE_WIDTH], int child_in[LK_TREE_WIDTH]) {
    for (bool swapped = true; swapped;) {
        swapped = false;
        for (int a = 0; a < LK_TREE_WIDTH; a++) {
            for (int b = 0; b < a; b++) {
                int first = child_in[a];
                int second = child_in[b];
                if (fits[first][b] + fits[second][a] > fits[first][a] + fits[second][b]) {
                    child_in[a] = second;
                    child_in[b] = first;
                    swapped = true;
                }
            }
        }
    }
}

static family family_of(const lk_binary_tree *binary, lk_branch branch) {
    family f = {.box = *lk_box_of_branch(binary, branch)};
    lk_branch children[LK_TREE_WIDTH] = {0};
    lk_box boxes[LK_TREE_WIDTH] = {0};
    float fits[LK_TREE_WIDTH][LK_TREE_WIDTH] = {0};
    uint32_t count = lk_choose_children(binary, branch, children);
    for (uint32_t child = 0; child < count; child++) {
        boxes[child] = *lk_box_of_branch(binary, children[child]);
        for (int slot = 0; slot < LK_TREE_WIDTH; slot++) {
            fits[child][slot] = fit_of(&f.box, &boxes[child], slot);
        }
    }
    int child_in[LK_TREE_WIDTH] = {0, 1, 2, 3, 4, 5, 6, 7};
    arrange(fits, child_in);
    for (int slot = 0; slot < LK_TREE_WIDTH; slot++) {
        f.branches[slot] = children[child_in[slot]];
        f.boxes[slot] = boxes[child_in[slot]];
    }
    return f;
}

// Rounds outwards, but for errors of a few floats, which the walk's margin covers.
static void quantise_boxes(const family *f, lk_tree_node *node) {
    for (int axis = 0; axis < 3; axis++) {
        float origin = f->box.low[axis];
        float step = lk_max((f->box.high[axis] - origin) / 255, 1e-30f);
        node->origin[axis] = origin;
        node->step[axis] = step;
        for (int slot = 0; slot < LK_TREE_WIDTH; slot++) {
            float low = lk_clamp((f->boxes[slot].low[axis] - origin) / step, 0, 255);
            float high = lk_clamp((f->boxes[slot].high[axis] - origin) / step, 0, 255);
            node->planes[axis][0][slot] = (uint8_t)low;
            node->planes[axis][1][slot] = (uint8_t)ceilf(high);
        }
    }
}

static void write_triangle(const writer *w, uint32_t triangle, uint32_t row) {
    const lk_vec3 *corners = w->triangles[triangle].corners;
    const lk_triangle_row rows[LK_TRIANGLE_ROWS] = {
        {{corners[0].x, corners[1].x, corners[2].x}, triangle},
        {{corners[0].y, corners[1].y, corners[2].y}, triangle},
        {{corners[0].z, corners[1].z, corners[2].z}, triangle},
    };
    memcpy(w->tree->rows + row, rows, sizeof rows);
}

// The triangle of one of a branch's pieces, counted from 0.
static uint32_t triangle_in(const lk_binary_tree *binary, lk_branch branch, uint32_t number) {
    while (!(branch & LK_PIECE)) {
        const lk_branch *sides = binary->forks[branch].sides;
        uint32_t left = lk_size_of_branch(binary, sides[0]);
        branch = sides[number >= left];
        number -= number >= left ? left : 0;
    }
    return binary->pieces[branch - LK_PIECE].triangle;
}

static uint32_t contents_of(const lk_binary_tree *binary, const family *f) {
    uint32_t contents = 0;
    for (uint32_t slot = 0; slot < LK_TREE_WIDTH; slot++) {
        lk_branch child = f->branches[slot];
        if (child == 0) {
            continue;
        }
        uint32_t triangles = lk_is_leaf(binary, child) ? lk_size_of_branch(binary, child) : 0;
        contents |= triangles == 0 ? 1u << (LK_INNER_SHIFT + slot) : 0;
        for (uint32_t i = 0; i < triangles; i++) {
            contents |= 1u << (LK_TREE_WIDTH * i + slot);
        }
    }
    return contents;
}

static void write_node(writer *w, lk_branch branch, uint32_t row) {
    family f = family_of(&w->binary, branch);
    lk_tree_node node = {.contents = contents_of(&w->binary, &f)};
    quantise_boxes(&f, &node);

    lk_branch inner[LK_TREE_WIDTH];
    uint32_t triangles[LK_TREE_WIDTH * LK_LEAF_TRIANGLES];
    uint32_t inner_count = 0;
    uint32_t triangle_count = 0;
    for (uint32_t bit = 0; bit < LK_INNER_SHIFT + LK_TREE_WIDTH; bit++) {
        lk_branch child = f.branches[bit % LK_TREE_WIDTH];
        if (!(node.contents >> bit & 1)) {
            continue;
        }
        if (bit < LK_INNER_SHIFT) {
            triangles[triangle_count++] = triangle_in(&w->binary, child, bit / LK_TREE_WIDTH);
        } else {
            inner[inner_count++] = child;
        }
    }
    uint32_t inner_rows = inner_count * LK_NODE_ROWS;
    uint32_t first_row =
        atomic_fetch_add(&w->rows_taken, inner_rows + triangle_count * LK_TRIANGLE_ROWS);
    node.first_row = first_row;
    memcpy(w->tree->rows + row, &node, sizeof node);

    for (uint32_t i = 0; i < triangle_count; i++) {
        write_triangle(w, triangles[i], first_row + inner_rows + i * LK_TRIANGLE_ROWS);
    }
    for (uint32_t i = 0; i < inner_count; i++) {
        lk_branch child = inner[i];
#pragma omp task if (lk_size_of_branch(&w->binary, child) > LK_TASK_PIECES)
        write_node(w, child, first_row + i * LK_NODE_ROWS);
    }
}

static bool build(lk_context *context, lk_arena *arena, lk_arena *scratch, writer *w,
                  uint32_t triangle_count) {
    uint32_t count = 0;
    w->binary.pieces = lk_cut_pieces(context, scratch, w->triangles, triangle_count, &count);
    w->binary.forks = LK_NEW(context, scratch, lk_fork, count);
    // There are never more nodes than pieces, but for the childless root of an empty world.
    size_t most_rows = (size_t)count * (LK_NODE_ROWS + LK_TRIANGLE_ROWS) + LK_NODE_ROWS;
    w->tree->rows = lk_allocate(context, arena, most_rows, LK_ROW_SIZE);
    if (lk_failed(context)) {
        return false;
    }
    if (count > 0) {
        lk_grow_binary_tree(context, &w->binary, count);
        if (!lk_reinsert_branches(context, &w->binary)) {
            return false;
        }
        lk_price_forks(context, &w->binary);
#pragma omp parallel num_threads(lk_thread_count(context))
#pragma omp single
        write_node(w, lk_root_of(&w->binary), 0);
    }
    w->tree->row_count = w->rows_taken;
    return true;
}

bool lk_build_tree(lk_context *context, lk_arena *arena, const lk_triangle *triangles,
                   uint32_t count, lk_tree *tree) {
    lk_arena scratch = {0};
    writer w = {.triangles = triangles, .tree = tree, .rows_taken = LK_NODE_ROWS};
    bool built = build(context, arena, &scratch, &w, count);
    lk_arena_free(&scratch);
    return built;
}
