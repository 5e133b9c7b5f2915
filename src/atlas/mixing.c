#include "atlas/mixing.h"

// Cosines of 80, 40 and 15 degrees.
static const double CLASHING_NORMALS = 0.174;
static const double HALF_OF_CLASHING = 0.766;
static const double LIKE_NORMALS = 0.966;

static const double TEXEL_DIAGONAL = 1.42;
static const double COPLANAR = 1 - 1e-8;

// In texels. A point is compared with the marks in its own cell and the eight around it.
static const double CELL_SIZES[] = {[LK_MIXING_NORMALS] = 1, [LK_MIXING_PLACES] = 3};

// Points are too far apart on the mesh beyond this many times their distance in the patch, plus
// the slack in texels.
static const double DETOUR = 1.3;
static const double DETOUR_SLACK = 1.5;

// In cells. The mark at the end of such an edge stands for its start too.
static const double SHORT_EDGE = 0.25;

// A triangle with a longer edge fits no atlas, and will be a chart of its own.
static const double MAX_STEPS = 1 << 16;

static const uint32_t NO_TRIANGLE = UINT32_MAX;

typedef struct lk_mark {
    lk_xy uv;
    lk_xyz value; // a normal or a position
} lk_mark;

typedef bool (*mark_fn)(lk_mixing *mixing, const lk_mark *mark, int64_t x, int64_t y);
typedef bool (*relation_fn)(lk_mixing_kind kind, const lk_mark *a, const lk_mark *b);

static bool clashes(lk_mixing_kind kind, const lk_mark *a, const lk_mark *b) {
    if (kind == LK_MIXING_NORMALS) {
        return lk_xyz_dot(a->value, b->value) < CLASHING_NORMALS &&
               lk_xy_distance(a->uv, b->uv) < TEXEL_DIAGONAL;
    }
    return lk_xyz_distance(a->value, b->value) >
           DETOUR * lk_xy_distance(a->uv, b->uv) + DETOUR_SLACK;
}

static bool resembles(lk_mixing_kind kind, const lk_mark *a, const lk_mark *b) {
    return kind == LK_MIXING_NORMALS ? lk_xyz_dot(a->value, b->value) > LIKE_NORMALS
                                     : !clashes(kind, a, b);
}

static inline bool cell_holds(const lk_mixing *mixing, uint32_t key, relation_fn related,
                              const lk_mark *mark) {
    for (uint32_t link = *lk_bucket(&mixing->cells, key); link;) {
        const lk_bucket_entry *entry = &mixing->cells.entries[link];
        if (entry->key == key && related(mixing->kind, mark, &mixing->marks[entry->item])) {
            return true;
        }
        link = entry->next;
    }
    return false;
}

static bool is_welcome(lk_mixing *mixing, const lk_mark *mark, int64_t x, int64_t y) {
    if (cell_holds(mixing, lk_cell_key(x, y, 0), resembles, mark)) {
        return true;
    }
    mixing->known = NO_TRIANGLE;
    for (int near = 0; near < 9; near++) {
        if (cell_holds(mixing, lk_cell_key(x + near % 3 - 1, y + near / 3 - 1, 0), clashes, mark)) {
            return false;
        }
    }
    return true;
}

static bool leave_mark(lk_mixing *mixing, const lk_mark *mark, int64_t x, int64_t y) {
    lk_buckets *cells = &mixing->cells;
    uint32_t key = lk_cell_key(x, y, 0);
    if (cell_holds(mixing, key, resembles, mark)) {
        return true;
    }
    if (mixing->mark_capacity < cells->capacity) {
        lk_mark *marks =
            lk_resize(cells->context, cells->arena, mixing->marks, cells->capacity, sizeof *marks);
        if (!marks) {
            return false;
        }
        mixing->marks = marks;
        mixing->mark_capacity = cells->capacity;
    }
    mixing->marks[cells->count] = *mark;
    return lk_add_to_bucket(cells, key, cells->count);
}

// Visits a triangle's corners, and for places also points a cell apart along its edges, until
// `visit` returns false.
static inline bool visit_edges(lk_mixing *mixing, const lk_skin *skin,
                               const lk_patch_triangle *triangle, mark_fn visit) {
    double per_cell = 1 / CELL_SIZES[mixing->kind];
    for (uint32_t side = 0; side < 3; side++) {
        lk_xy from = triangle->uvs[side];
        lk_xy to = triangle->uvs[(side + 1) % 3];
        lk_xyz value = skin->shadings[triangle->number];
        lk_xyz change = {0};
        if (mixing->kind == LK_MIXING_PLACES) {
            uint32_t corner = 3 * triangle->number + side;
            value = lk_corner_position(skin, corner);
            change = lk_edge_vector(skin, corner);
        }
        double cells = lk_xy_distance(from, to) * per_cell;
        // Around a wire or a moulding, vertices lie side by side, so normals need no more.
        int between = mixing->kind == LK_MIXING_PLACES ? (int)lk_lesser(cells, MAX_STEPS) : 0;
        int steps = side > 0 && cells < SHORT_EDGE ? 0 : 1 + between;
        for (int step = 0; step < steps; step++) {
            double share = (double)step / steps;
            lk_mark mark = {lk_xy_mix(from, to, share), lk_xyz_add_scaled(value, change, share)};
            int64_t x = lk_floor(mark.uv.x * per_cell);
            int64_t y = lk_floor(mark.uv.y * per_cell);
            if (!visit(mixing, &mark, x, y)) {
                return false;
            }
        }
    }
    return true;
}

static bool is_too_flat_to_clash(lk_mixing_kind kind, const lk_skin *skin, uint32_t seed,
                                 uint32_t triangle) {
    return kind == LK_MIXING_NORMALS
               ? lk_xyz_dot(skin->shadings[seed], skin->shadings[triangle]) > HALF_OF_CLASHING
               : lk_xyz_dot(skin->faces[seed], skin->faces[triangle]) > COPLANAR;
}

void lk_restart_mixing(lk_mixing *mixing) {
    mixing->watching = false;
    mixing->marked = 0;
    mixing->known = NO_TRIANGLE;
}

bool lk_mixes_with_patch(lk_mixing *mixing, const lk_skin *skin, const lk_patch *patch,
                         const lk_patch_triangle *triangle) {
    if (!mixing->watching) {
        if (is_too_flat_to_clash(mixing->kind, skin, patch->triangles->number, triangle->number)) {
            return false;
        }
        mixing->watching = lk_empty_buckets(&mixing->cells, 0);
        if (!mixing->watching) {
            return true;
        }
    }
    for (; mixing->marked < patch->count; mixing->marked++) {
        const lk_patch_triangle *added = &patch->triangles[mixing->marked];
        if (added->number != mixing->known && !visit_edges(mixing, skin, added, leave_mark)) {
            return true;
        }
    }
    mixing->known = triangle->number;
    return !visit_edges(mixing, skin, triangle, is_welcome);
}
