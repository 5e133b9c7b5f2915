// Sutherland and Hodgman's clipping (1974), first to a row and then to each of its texels, so that
// the cost follows the texels that a triangle overlaps. Corners carry their barycentrics through
// the cuts: a centroid then lies within its triangle however thin that is.
#include "atlas/fragments.h"

enum {
    MAX_CORNERS = 12, // seven, and room for corners that rounding doubles
};

static const double LEAST_AREA = 1e-12;

typedef struct corner {
    double at[2];
    double u, v;
} corner;

typedef struct polygon {
    int count;
    corner corners[MAX_CORNERS];
} polygon;

typedef struct interval {
    double low, high;
} interval;

static const interval EMPTY = {HUGE_VAL, -HUGE_VAL};

static interval widened(interval range, double value) {
    return (interval){value < range.low ? value : range.low,
                      value > range.high ? value : range.high};
}

static int32_t floor_within(double value, lk_texel_range limits) {
    if (!(value > limits.begin)) {
        return limits.begin;
    }
    return value < limits.end ? (int32_t)value : limits.end;
}

static int32_t ceiling_within(double value, lk_texel_range limits) {
    int32_t below = floor_within(value, limits);
    return below + (below < value && below < limits.end);
}

// An interval of no length still gets the texel that it lies in.
static lk_texel_range texels_under(interval range, lk_texel_range limits) {
    int32_t end = range.high > range.low ? ceiling_within(range.high, limits)
                                         : floor_within(range.high + 1, limits);
    return (lk_texel_range){floor_within(range.low, limits), end};
}

lk_texel_range lk_rows_of(const lk_surface *surface, lk_texel_range limits) {
    interval height = EMPTY;
    for (int i = 0; i < 3; i++) {
        height = widened(height, surface->texels[i].y);
    }
    return texels_under(height, limits);
}

static corner crossing(const corner *from, const corner *to, int axis, double line) {
    double t = (line - from->at[axis]) / (to->at[axis] - from->at[axis]);
    corner cut = {.u = from->u + t * (to->u - from->u), .v = from->v + t * (to->v - from->v)};
    cut.at[axis] = line;
    cut.at[1 - axis] = from->at[1 - axis] + t * (to->at[1 - axis] - from->at[1 - axis]);
    return cut;
}

// Keeps what lies between `low` and `low` + 1 on an axis.
static inline void clip(const polygon *whole, int axis, double low, polygon *part) {
    double high = low + 1;
    int count = 0;
    for (int i = 0, before = whole->count - 1; i < whole->count && count + 2 <= MAX_CORNERS;
         before = i++) {
        const corner *from = &whole->corners[before];
        const corner *to = &whole->corners[i];
        double start = from->at[axis];
        double end = to->at[axis];
        if (start < low && end > low) {
            part->corners[count++] = crossing(from, to, axis, low);
        } else if (start > high && end < high) {
            part->corners[count++] = crossing(from, to, axis, high);
        }
        if (end >= low && end <= high) {
            part->corners[count++] = *to;
        } else if (end < low && start > low) {
            part->corners[count++] = crossing(from, to, axis, low);
        } else if (end > high && start < high) {
            part->corners[count++] = crossing(from, to, axis, high);
        }
    }
    part->count = count;
}

static double twice_area(const corner *a, const corner *b, const corner *c) {
    return (b->at[0] - a->at[0]) * (c->at[1] - a->at[1]) -
           (b->at[1] - a->at[1]) * (c->at[0] - a->at[0]);
}

// Returns the area. The polygon is a fan of triangles, each of which counts for a little at least.
static double find_centroid(const polygon *shape, corner *centroid) {
    const corner *a = shape->corners;
    corner sum = {0};
    double area = 0;
    int last = shape->count - 1;
    for (int i = last < 2 ? last : 2; i <= last; i++) {
        const corner *b = &shape->corners[i > 0 ? i - 1 : 0];
        const corner *c = &shape->corners[i];
        double weight = fabs(twice_area(a, b, c)) / 2 + LEAST_AREA;
        sum.at[0] += weight * (a->at[0] + b->at[0] + c->at[0]);
        sum.at[1] += weight * (a->at[1] + b->at[1] + c->at[1]);
        sum.u += weight * (a->u + b->u + c->u);
        sum.v += weight * (a->v + b->v + c->v);
        area += weight;
    }
    double scale = 1 / (3 * area);
    *centroid = (corner){{sum.at[0] * scale, sum.at[1] * scale}, sum.u * scale, sum.v * scale};
    return area;
}

static void add_fragment(lk_canvas *canvas, uint32_t triangle, int32_t x, int32_t y,
                         corner centroid, double area) {
    lk_fragment_list *list = &canvas->lists[(size_t)(y - canvas->top) * canvas->width + x];
    float u = lk_clamp((float)centroid.u, 0, 1);
    canvas->fragments[canvas->fragment_count] = (lk_fragment){
        .site = {triangle, u, lk_clamp((float)centroid.v, 0, 1 - u), (float)area},
        .offset = {(float)(centroid.at[0] - x - 0.5), (float)(centroid.at[1] - y - 0.5)},
        .earlier = list->last,
    };
    list->last = (uint32_t)canvas->fragment_count++;
    list->area += (float)area;
}

static void add_whole_texels(lk_canvas *canvas, const polygon *outline, uint32_t triangle,
                             lk_texel_range columns, int32_t y) {
    const corner *corners = outline->corners;
    double scale = 1 / twice_area(&corners[0], &corners[1], &corners[2]);
    for (int32_t x = columns.begin; x < columns.end; x++) {
        corner centre = {.at = {x + 0.5, y + 0.5}};
        centre.u = twice_area(&corners[0], &centre, &corners[2]) * scale;
        centre.v = twice_area(&corners[0], &corners[1], &centre) * scale;
        add_fragment(canvas, triangle, x, y, centre, 1);
    }
}

static void add_cut_texels(lk_canvas *canvas, const polygon *row, uint32_t triangle,
                           lk_texel_range columns, int32_t y) {
    for (int32_t x = columns.begin; x < columns.end; x++) {
        polygon part;
        clip(row, 0, x, &part);
        if (part.count > 0) {
            corner centroid;
            double area = find_centroid(&part, &centroid);
            add_fragment(canvas, triangle, x, y, centroid, area);
        }
    }
}

static void add_row(lk_canvas *canvas, const polygon *outline, uint32_t triangle, int32_t y) {
    polygon row;
    clip(outline, 1, y, &row);
    interval all = EMPTY;
    interval top = EMPTY;
    interval bottom = EMPTY;
    for (const corner *c = row.corners; c < row.corners + row.count; c++) {
        all = widened(all, c->at[0]);
        top = c->at[1] == y ? widened(top, c->at[0]) : top;
        bottom = c->at[1] == y + 1 ? widened(bottom, c->at[0]) : bottom;
    }
    lk_texel_range columns = texels_under(all, (lk_texel_range){0, canvas->width});

    // A triangle is convex, so it covers all of a texel if it covers the top and bottom sides.
    lk_texel_range whole = {ceiling_within(top.low > bottom.low ? top.low : bottom.low, columns),
                            floor_within(top.high < bottom.high ? top.high : bottom.high, columns)};
    if (whole.begin < whole.end) {
        add_cut_texels(canvas, &row, triangle, (lk_texel_range){columns.begin, whole.begin}, y);
        add_whole_texels(canvas, outline, triangle, whole, y);
        columns.begin = whole.end;
    }
    add_cut_texels(canvas, &row, triangle, columns, y);
}

static bool make_room_for_row(lk_context *context, lk_canvas *canvas) {
    size_t needed = canvas->fragment_count + (size_t)canvas->width;
    if (needed <= canvas->fragment_capacity) {
        return true;
    }
    lk_fragment *fragments =
        lk_resize(context, &canvas->arena, canvas->fragments, 2 * needed, sizeof *fragments);
    if (fragments) {
        canvas->fragments = fragments;
        canvas->fragment_capacity = 2 * needed;
    }
    return fragments != NULL;
}

bool lk_add_fragments(lk_context *context, lk_canvas *canvas, const lk_surface *surface,
                      uint32_t triangle) {
    polygon outline;
    outline.count = 3;
    for (int i = 0; i < 3; i++) {
        outline.corners[i] = (corner){{surface->texels[i].x, surface->texels[i].y}, i == 1, i == 2};
    }
    lk_texel_range rows = lk_rows_of(surface, (lk_texel_range){canvas->top, canvas->bottom});
    for (int32_t y = rows.begin; y < rows.end; y++) {
        if (!make_room_for_row(context, canvas)) {
            return false;
        }
        add_row(canvas, &outline, triangle, y);
    }
    return true;
}

bool lk_reset_canvas(lk_context *context, lk_canvas *canvas, int32_t width, lk_texel_range rows) {
    size_t count = (size_t)width * (size_t)(rows.end - rows.begin);
    lk_fragment_list *lists =
        lk_resize(context, &canvas->arena, canvas->lists, count, sizeof *lists);
    if (!lists) {
        return false;
    }
    canvas->lists = memset(lists, 0, count * sizeof *lists);
    canvas->width = width;
    canvas->top = rows.begin;
    canvas->bottom = rows.end;
    canvas->fragment_count = 1;
    return true;
}
