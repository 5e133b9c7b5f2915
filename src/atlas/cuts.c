#include "atlas/cuts.h"

#include "atlas/atlas.h"
#include "atlas/flatten.h"

// The share of the limit to aim for, since cuts must follow triangles' edges.
static const double CUT_ROOM = 0.9;

// The share of its box that a chart with its gutter must claim. A lone triangle claims half.
static const double LEAST_FILL = 0.5;

// Where along its length a hollow chart is cut. Just off the middle, so that the long triangles of
// a frame's side stay together.
static const double HOLLOW_CUT = 0.46;

// The most that the gutters along such a cut may take, as a share of the hollow.
static const double SEAM_SHARE = 0.05;

enum {
    GAP = 2 * LK_DEFAULT_GUTTER,
    // Cuts halve a chart's length unless its triangles are that long, and then more are no use.
    DEEPEST = 24,
};

static void swap(lk_patch_triangle *a, lk_patch_triangle *b) {
    lk_patch_triangle kept = *a;
    *a = *b;
    *b = kept;
}

static double middle_x(const lk_patch_triangle *triangle) {
    lk_interval xs = LK_EMPTY_INTERVAL;
    for (int corner = 0; corner < 3; corner++) {
        lk_include(&xs, triangle->uvs[corner].x);
    }
    return (xs.low + xs.high) / 2;
}

// The texels that a hollow patch leaves empty in its box, or 0 if it is not worth cutting.
static double hollow_of(const lk_cutter *cutter, const lk_patch_triangle *triangles, uint32_t count,
                        lk_xy size) {
    double box = (size.x + GAP) * (size.y + GAP);
    double empty = size.x * size.y;
    for (uint32_t i = 0; i < count && empty > cutter->limits.hollow; i++) {
        empty -= lk_xy_area(triangles[i].uvs[0], triangles[i].uvs[1], triangles[i].uvs[2]);
    }
    return empty > cutter->limits.hollow && empty > (1 - LEAST_FILL) * box ? empty : 0;
}

// The length of the edges between the first `left` triangles and the others.
static double seam_of_cut(const lk_cutter *cutter, const lk_patch_triangle *triangles,
                          uint32_t left, uint32_t count) {
    for (uint32_t i = left; i < count; i++) {
        cutter->slots[triangles[i].number] = i + 1;
    }
    double length = 0;
    for (size_t edge = 0; edge < 3 * (size_t)left; edge++) {
        const lk_patch_triangle *triangle = &triangles[edge / 3];
        uint32_t twin = cutter->skin->twins[3 * (size_t)triangle->number + edge % 3];
        uint32_t slot = triangle->inner[edge % 3] ? cutter->slots[twin / 3] : LK_SLOT_FREE;
        if (slot != LK_SLOT_FREE && slot != LK_SLOT_TAKEN) {
            length += lk_xy_distance(triangle->uvs[edge % 3], triangle->uvs[(edge + 1) % 3]);
        }
    }
    for (uint32_t i = left; i < count; i++) {
        cutter->slots[triangles[i].number] = LK_SLOT_FREE;
    }
    return length;
}

// Moves the triangles left of the cut to the front, and counts them.
static uint32_t part_at(lk_patch_triangle *triangles, uint32_t count, double cut) {
    uint32_t left = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (middle_x(&triangles[i]) < cut) {
            swap(&triangles[left++], &triangles[i]);
        }
    }
    return left;
}

// Whether the patch goes on across this way of an edge, and is not merely smooth there.
static bool is_joined(const lk_patch_triangle *triangle, uint32_t side, int way) {
    return way > 0 || triangle->inner[side];
}

// Moves the triangles that are connected to the one at `first` behind it, and returns their end.
static uint32_t gather_piece(const lk_cutter *cutter, lk_patch_triangle *triangles,
                             uint32_t first) {
    uint32_t *slots = cutter->slots;
    uint32_t end = first + 1;
    slots[triangles[first].number] = LK_SLOT_FREE;
    for (uint32_t i = first; i < end; i++) {
        for (uint32_t step = 0; step < 3 * LK_WAYS_ACROSS; step++) {
            uint32_t side = step % 3;
            int way = (int)(step / 3);
            uint32_t across = lk_edge_across(cutter->skin, 3 * triangles[i].number + side, way);
            uint32_t slot = across == LK_NO_EDGE ? LK_SLOT_FREE : slots[across / 3];
            if (slot != LK_SLOT_FREE && slot != LK_SLOT_TAKEN &&
                is_joined(&triangles[i], side, way)) {
                slots[triangles[end].number] = slot;
                slots[across / 3] = LK_SLOT_FREE;
                swap(&triangles[end++], &triangles[slot - 1]);
            }
        }
    }
    return end;
}

static void cut(const lk_cutter *cutter, lk_patch_triangle *triangles, uint32_t count, int depth);

// One side of a cut may have fallen apart.
// NOLINTNEXTLINE(misc-no-recursion)
static void cut_pieces(const lk_cutter *cutter, lk_patch_triangle *triangles, uint32_t count,
                       int depth) {
    for (uint32_t i = 0; i < count; i++) {
        cutter->slots[triangles[i].number] = i + 1;
    }
    for (uint32_t first = 0; first < count;) {
        uint32_t end = gather_piece(cutter, triangles, first);
        triangles[first].piece_size = end - first;
        first = end;
    }
    for (uint32_t first = 0; first < count;) {
        uint32_t size = triangles[first].piece_size;
        cut(cutter, triangles + first, size, depth);
        first += size;
    }
}

// These two return how many triangles they have moved to the front; none or all is no cut.
static uint32_t part_long_patch(const lk_cutter *cutter, lk_patch_triangle *triangles,
                                uint32_t count, lk_xy size, int depth) {
    double lengths = ceil(size.x / (CUT_ROOM * cutter->limits.side));
    uint32_t left = part_at(triangles, count, size.x * floor(lengths / 2) / lengths);
    return left == 0 || left == count || depth >= DEEPEST ? count / 2 : left;
}

static uint32_t part_hollow_patch(const lk_cutter *cutter, lk_patch_triangle *triangles,
                                  uint32_t count, lk_xy size, int depth) {
    double hollow = depth < DEEPEST ? hollow_of(cutter, triangles, count, size) : 0;
    uint32_t left = hollow > 0 ? part_at(triangles, count, HOLLOW_CUT * size.x) : 0;
    return left > 0 && GAP * seam_of_cut(cutter, triangles, left, count) < SEAM_SHARE * hollow
               ? left
               : 0;
}

// NOLINTNEXTLINE(misc-no-recursion)
static void cut(const lk_cutter *cutter, lk_patch_triangle *triangles, uint32_t count, int depth) {
    lk_xy size = lk_turn_to_box(triangles, count, cutter->points);
    uint32_t left = lk_texels_for(size.x) > cutter->limits.side
                        ? part_long_patch(cutter, triangles, count, size, depth)
                        : part_hollow_patch(cutter, triangles, count, size, depth);
    if (left == 0 || left == count) {
        cutter->keep(cutter->data, triangles, count, size);
        return;
    }
    cut_pieces(cutter, triangles, left, depth + 1);
    cut_pieces(cutter, triangles + left, count - left, depth + 1);
}

void lk_cut_patch(const lk_cutter *cutter, lk_patch_triangle *triangles, uint32_t count) {
    cut(cutter, triangles, count, 0);
}
