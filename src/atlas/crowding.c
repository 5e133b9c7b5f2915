// Overlaps and gaps in authored UVs, found with a hashed grid.
#include "atlas/authored.h"

#include "atlas/overlap.h"

// Triangles only touch if they reach less far into each other than this share of the thinner one's
// height, held between two numbers of texels.
static const double TOUCH_BY_HEIGHT = 0.1;
static const double LEAST_TOUCH = 1e-3;
static const double MOST_TOUCH = 0.02;

// Charts may touch where the surface does, within this many texels, and faces within 25 degrees.
static const double SAME_PLACE = 1;
static const double SAME_FACING = 0.9;

enum {
    // These bound the time where everything lies in one place.
    MOST_RIVALS = 2048,
    MOST_CELLS_ACROSS = 2048,
};

typedef struct grid {
    lk_buckets cells;
    double side;
    const lk_skin *skin;
    const lk_xy *places;
} grid;

typedef bool (*cell_fn)(grid *g, uint32_t key, uint32_t item, void *data);

// Visits the cells within `margin` of a polygon, until `visit` returns false.
static bool visit_cells(grid *g, const lk_xy *corners, int count, double margin, cell_fn visit,
                        uint32_t item, void *data) {
    lk_interval ys = LK_EMPTY_INTERVAL;
    for (int i = 0; i < count; i++) {
        lk_include(&ys, corners[i].y);
    }
    int64_t last_row = lk_floor((ys.high + margin) / g->side);
    for (int64_t y = lk_floor((ys.low - margin) / g->side); y <= last_row; y++) {
        lk_interval row = {(double)y * g->side - margin, (double)(y + 1) * g->side + margin};
        lk_interval xs = LK_EMPTY_INTERVAL;
        for (int i = 0; i < count; i++) {
            lk_include_segment(&xs, corners[i], corners[(i + 1) % count], row);
        }
        if (xs.low > xs.high) {
            continue;
        }
        int64_t last_column = lk_floor((xs.high + margin) / g->side);
        for (int64_t x = lk_floor((xs.low - margin) / g->side); x <= last_column; x++) {
            if (!visit(g, lk_cell_key(x, y, 0), item, data)) {
                return false;
            }
        }
    }
    return true;
}

static bool enter(grid *g, uint32_t key, uint32_t item, void *data) {
    (void)data;
    return lk_add_to_bucket(&g->cells, key, item);
}

static bool takes_room(const grid *g, uint32_t triangle) {
    const lk_xy *corners = &g->places[3 * (size_t)triangle];
    return g->skin->areas[triangle] > 0 && lk_xy_area(corners[0], corners[1], corners[2]) != 0;
}

// Cells hold a few triangles each, and none crosses very many.
static double cell_side_for(const grid *g) {
    double area = 0;
    double longest = 0;
    uint32_t count = 0;
    for (uint32_t triangle = 0; triangle < g->skin->triangle_count; triangle++) {
        const lk_xy *corners = &g->places[3 * (size_t)triangle];
        for (int side = 0; side < 3 && takes_room(g, triangle); side++) {
            longest = lk_greater(longest, lk_xy_distance(corners[side], corners[(side + 1) % 3]));
        }
        area += g->skin->areas[triangle];
        count += g->skin->areas[triangle] > 0;
    }
    return count > 0
               ? lk_greater(lk_greater(2 * sqrt(area / count), longest / MOST_CELLS_ACROSS), 1e-4)
               : 1;
}

static void wind_upright(const grid *g, uint32_t triangle, lk_xy corners[3]) {
    const lk_xy *places = &g->places[3 * (size_t)triangle];
    bool mirrored = lk_xy_area(places[0], places[1], places[2]) < 0;
    corners[0] = places[0];
    corners[1] = places[mirrored ? 2 : 1];
    corners[2] = places[mirrored ? 1 : 2];
}

static double height_of(const lk_xy corners[3]) {
    double longest = 0;
    for (int side = 0; side < 3; side++) {
        longest = lk_greater(longest, lk_xy_distance(corners[side], corners[(side + 1) % 3]));
    }
    return 2 * lk_xy_area(corners[0], corners[1], corners[2]) / longest;
}

static bool overlap_clearly(const lk_xy a[3], const lk_xy b[3]) {
    return lk_triangles_overlap(a, b, LEAST_TOUCH) &&
           lk_triangles_overlap(
               a, b,
               lk_lesser(TOUCH_BY_HEIGHT * lk_lesser(height_of(a), height_of(b)), MOST_TOUCH));
}

static bool is_clear_in_cell(grid *g, uint32_t key, uint32_t triangle, void *data) {
    bool *overlaps = data;
    lk_xy own[3];
    lk_xy other[3];
    wind_upright(g, triangle, own);
    uint32_t link = *lk_bucket(&g->cells, key);
    for (int tried = 0; link && tried < MOST_RIVALS; tried++) {
        const lk_bucket_entry *entry = &g->cells.entries[link];
        wind_upright(g, entry->item, other);
        if (entry->key == key && overlap_clearly(own, other)) {
            overlaps[triangle] = overlaps[entry->item] = true;
            return false;
        }
        link = entry->next;
    }
    return true;
}

bool lk_measure_overlap(lk_context *context, const lk_skin *skin, const lk_xy *places,
                        double *area) {
    lk_arena scratch = {0};
    grid g = {.cells = {.context = context, .arena = &scratch}, .skin = skin, .places = places};
    g.side = cell_side_for(&g);
    bool *overlaps = LK_NEW(context, &scratch, bool, skin->triangle_count);
    bool ok = overlaps && lk_empty_buckets(&g.cells, 4 * (size_t)skin->triangle_count);
    for (uint32_t triangle = 0; ok && triangle < skin->triangle_count; triangle++) {
        const lk_xy *corners = &places[3 * (size_t)triangle];
        if (takes_room(&g, triangle) &&
            visit_cells(&g, corners, 3, 0, is_clear_in_cell, triangle, overlaps)) {
            ok = visit_cells(&g, corners, 3, 0, enter, triangle, NULL);
        }
    }
    *area = 0;
    for (uint32_t triangle = 0; ok && triangle < skin->triangle_count; triangle++) {
        *area += overlaps[triangle] ? skin->areas[triangle] : 0;
    }
    lk_arena_free(&scratch);
    return ok;
}

typedef struct gap_search {
    const uint32_t *charts;
    double gap;
    bool on_crease; // the edge in hand
} gap_search;

// Whether two edges are one in the mesh and in UV, though the surface turns sharply there.
static bool form_crease(const grid *g, uint32_t a, uint32_t b) {
    const lk_skin *skin = g->skin;
    return lk_xy_equal(g->places[a], g->places[lk_next_corner(b)]) &&
           lk_xy_equal(g->places[b], g->places[lk_next_corner(a)]) &&
           lk_xyz_dot(skin->shadings[a / 3], skin->shadings[b / 3]) <
               cos(LK_CREASE_DEGREES * M_PI / 180);
}

// Edges that do not cross are nearest at an end of one of them.
static void measure_from_corner(const grid *g, uint32_t corner, uint32_t edge, gap_search *search) {
    lk_xy start = g->places[edge];
    lk_xy along = lk_xy_sub(g->places[lk_next_corner(edge)], start);
    double share = lk_xy_dot(lk_xy_sub(g->places[corner], start), along) / lk_xy_dot(along, along);
    share = lk_lesser(lk_greater(share, 0), 1);
    double distance = lk_xy_distance(g->places[corner], lk_xy_add_scaled(start, along, share));
    if (distance >= search->gap) {
        return;
    }
    const lk_skin *skin = g->skin;
    lk_xyz foot =
        lk_xyz_add_scaled(lk_corner_position(skin, edge), lk_edge_vector(skin, edge), share);
    bool goes_on =
        lk_xyz_distance(foot, lk_corner_position(skin, corner)) < distance + SAME_PLACE &&
        lk_xyz_dot(skin->faces[corner / 3], skin->faces[edge / 3]) > SAME_FACING;
    search->gap = goes_on ? search->gap : distance;
}

static bool measure_in_cell(grid *g, uint32_t key, uint32_t edge, void *data) {
    gap_search *search = data;
    uint32_t link = *lk_bucket(&g->cells, key);
    for (int tried = 0; link && tried < MOST_RIVALS; tried++) {
        const lk_bucket_entry *entry = &g->cells.entries[link];
        if (entry->key == key && search->charts[entry->item / 3] != search->charts[edge / 3]) {
            measure_from_corner(g, edge, entry->item, search);
            measure_from_corner(g, lk_next_corner(edge), entry->item, search);
            measure_from_corner(g, entry->item, edge, search);
            measure_from_corner(g, lk_next_corner(entry->item), edge, search);
        } else if (entry->key == key) {
            search->on_crease |= form_crease(g, edge, entry->item);
        }
        link = entry->next;
    }
    return true;
}

bool lk_measure_gap(lk_context *context, const lk_skin *skin, const lk_xy *places,
                    const uint32_t *charts, lk_authored *set) {
    lk_arena scratch = {0};
    grid g = {.cells = {.context = context, .arena = &scratch}, .skin = skin, .places = places};
    g.side = lk_greater(cell_side_for(&g), LK_AMPLE_AUTHORED_GAP / 4);
    gap_search search = {.charts = charts, .gap = LK_AMPLE_AUTHORED_GAP};
    bool ok = lk_empty_buckets(&g.cells, 0);
    for (uint32_t edge = 0; ok && edge < 3 * skin->triangle_count; edge++) {
        // An edge with a twin is inside its chart.
        if (skin->twins[edge] == LK_NO_EDGE && takes_room(&g, edge / 3)) {
            lk_xy ends[2] = {places[edge], places[lk_next_corner(edge)]};
            search.on_crease = false;
            visit_cells(&g, ends, 2, search.gap, measure_in_cell, edge, &search);
            set->creases += search.on_crease ? lk_xy_distance(ends[0], ends[1]) : 0;
            ok = visit_cells(&g, ends, 2, 0, enter, edge, NULL);
        }
    }
    set->gap = search.gap;
    lk_arena_free(&scratch);
    return ok;
}
