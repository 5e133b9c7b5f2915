// Triangles are compared by the separating axis test.
#include "atlas/overlap.h"

// Triangles that reach less far into each other only touch, as across a crack at a T-junction.
static const double TOUCH_IN_TEXELS = 1e-4;
static const double TOUCH_IN_CELLS = 1e-3;

// Steps through the grid cells that an edge touches.
typedef struct cell_walk {
    lk_xy from, to;
    int64_t x, y, last_x, last_y;
} cell_walk;

static const double CELL_PAD = 1e-3;

static cell_walk start_walk(const lk_rim *rim, const lk_patch_triangle *triangle, int side) {
    cell_walk walk = {
        .from = lk_xy_scale(triangle->uvs[side], 1 / rim->cell),
        .to = lk_xy_scale(triangle->uvs[(side + 1) % 3], 1 / rim->cell),
    };
    walk.y = lk_floor(lk_lesser(walk.from.y, walk.to.y) - CELL_PAD) - 1;
    walk.last_y = lk_floor(lk_greater(walk.from.y, walk.to.y) + CELL_PAD);
    return walk;
}

static bool next_cell(cell_walk *walk) {
    if (walk->x++ < walk->last_x) {
        return true;
    }
    if (walk->y++ == walk->last_y) {
        return false;
    }
    lk_interval xs = LK_EMPTY_INTERVAL;
    lk_interval ys = {(double)walk->y - 2 * CELL_PAD, (double)walk->y + 1 + 2 * CELL_PAD};
    lk_include_segment(&xs, walk->from, walk->to, ys);
    walk->x = lk_floor(xs.low - CELL_PAD);
    walk->last_x = lk_floor(xs.high + CELL_PAD);
    return true;
}

static bool an_edge_separates(const lk_xy triangle[3], const lk_xy other[3], double touch) {
    for (int side = 0; side < 3; side++) {
        lk_xy edge = lk_xy_sub(triangle[(side + 1) % 3], triangle[side]);
        double depth = 0;
        for (int corner = 0; corner < 3; corner++) {
            depth = lk_greater(depth, lk_xy_cross(edge, lk_xy_sub(other[corner], triangle[side])));
        }
        if (depth * depth <= touch * touch * lk_xy_dot(edge, edge)) {
            return true;
        }
    }
    return false;
}

bool lk_triangles_overlap(const lk_xy a[3], const lk_xy b[3], double touch) {
    return !an_edge_separates(a, b, touch) && !an_edge_separates(b, a, touch);
}

static bool edge_is_near(const lk_patch_triangle *triangle, uint32_t side,
                         const lk_interval bounds[2]) {
    lk_xy a = triangle->uvs[side];
    lk_xy b = triangle->uvs[(side + 1) % 3];
    return (lk_lesser(a.x, b.x) <= bounds[0].high) && (lk_greater(a.x, b.x) >= bounds[0].low) &&
           (lk_lesser(a.y, b.y) <= bounds[1].high) && (lk_greater(a.y, b.y) >= bounds[1].low);
}

// Also drops the edges that have become inner ones, which keeps the lists short.
static bool overlaps_in_cell(lk_rim *rim, const lk_patch *patch, uint32_t key, const lk_xy uvs[3]) {
    double touch = lk_lesser(TOUCH_IN_TEXELS, TOUCH_IN_CELLS * rim->cell);
    lk_interval bounds[2] = {LK_EMPTY_INTERVAL, LK_EMPTY_INTERVAL};
    for (int corner = 0; corner < 3; corner++) {
        lk_include(&bounds[0], uvs[corner].x);
        lk_include(&bounds[1], uvs[corner].y);
    }
    for (int axis = 0; axis < 2; axis++) {
        bounds[axis] = (lk_interval){bounds[axis].low - touch, bounds[axis].high + touch};
    }
    for (uint32_t *link = lk_bucket(&rim->edges, key); *link;) {
        lk_bucket_entry *entry = &rim->edges.entries[*link];
        const lk_patch_triangle *other = &patch->triangles[entry->item / 3];
        if (other->inner[entry->item % 3]) {
            *link = entry->next;
            continue;
        }
        if (entry->key == key && edge_is_near(other, entry->item % 3, bounds) &&
            lk_triangles_overlap(uvs, other->uvs, touch)) {
            return true;
        }
        link = &entry->next;
    }
    return false;
}

bool lk_overlaps_patch(lk_rim *rim, const lk_patch *patch, const lk_patch_triangle *triangle) {
    for (int side = 0; side < 3; side++) {
        if (triangle->inner[side]) {
            continue;
        }
        for (cell_walk walk = start_walk(rim, triangle, side); next_cell(&walk);) {
            if (overlaps_in_cell(rim, patch, lk_cell_key(walk.x, walk.y, 0), triangle->uvs)) {
                return true;
            }
        }
    }
    return false;
}

bool lk_extend_rim(lk_rim *rim, const lk_patch *patch) {
    uint32_t last = patch->count - 1;
    for (int side = 0; side < 3; side++) {
        if (patch->triangles[last].inner[side]) {
            continue;
        }
        for (cell_walk walk = start_walk(rim, &patch->triangles[last], side); next_cell(&walk);) {
            if (!lk_add_to_bucket(&rim->edges, lk_cell_key(walk.x, walk.y, 0), 3 * last + side)) {
                return false;
            }
        }
    }
    return true;
}
