// The best box has a side along the convex hull (Freeman and Shapira 1975). The hull is Andrew's
// monotone chain, after Akl and Toussaint's removal of inner points.
#include "atlas/box.h"

#include "atlas/atlas.h"

#include <stdlib.h>

// The factor by which a side may be stretched or squeezed to fit whole texels.
static const double MOST_FITTING = 1.25;
static const double MOST_FITTING_AT_SEAMS = 32;

enum {
    MAX_DIRECTIONS = 48,
};

typedef struct box {
    lk_xy direction;
    lk_interval along, across;
} box;

static int compare_points(const void *left, const void *right) {
    const lk_xy *a = left;
    const lk_xy *b = right;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->y > b->y) - (a->y < b->y);
}

// Keeps the points that are not inside the polygon of those farthest in eight directions.
static size_t drop_inner_points(lk_xy *points, size_t count) {
    static const lk_xy WAYS[8] = {{1, 0},  {1, 1},   {0, 1},  {-1, 1},
                                  {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    lk_xy farthest[8];
    for (int way = 0; way < 8; way++) {
        farthest[way] = points[0];
    }
    for (size_t i = 1; i < count; i++) {
        for (int way = 0; way < 8; way++) {
            if (lk_xy_dot(lk_xy_sub(points[i], farthest[way]), WAYS[way]) > 0) {
                farthest[way] = points[i];
            }
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        bool inside = true;
        for (int way = 0; inside && way < 8; way++) {
            lk_xy next = farthest[(way + 1) % 8];
            inside =
                lk_xy_equal(farthest[way], next) || lk_xy_area(farthest[way], next, points[i]) > 0;
        }
        if (!inside) {
            points[kept++] = points[i];
        }
    }
    return kept;
}

// Returns the number of the hull's edges. The first point is repeated at the end.
static size_t find_hull(lk_xy *points, size_t count, lk_xy *hull) {
    qsort(points, count, sizeof *points, compare_points);
    size_t size = 0;
    size_t fixed = 1;
    for (size_t step = 0; step < 2 * count - 1; step++) {
        lk_xy point = points[step < count ? step : 2 * count - 2 - step];
        fixed = step == count ? size : fixed;
        while (size > fixed && lk_xy_area(hull[size - 2], hull[size - 1], point) <= 0) {
            size--;
        }
        hull[size++] = point;
    }
    return size - 1;
}

static box box_along(lk_xy direction, const lk_xy *points, size_t count) {
    box b = {direction, LK_EMPTY_INTERVAL, LK_EMPTY_INTERVAL};
    for (size_t i = 0; i < count; i++) {
        lk_include(&b.along, lk_xy_dot(direction, points[i]));
        lk_include(&b.across, lk_xy_cross(direction, points[i]));
    }
    return b;
}

static lk_xy size_of(box b) {
    return (lk_xy){b.along.high - b.along.low, b.across.high - b.across.low};
}

// Texels with the gutter. Among equals the tightest box wins.
static double cost_of(box b) {
    lk_xy size = size_of(b);
    return (lk_texels_for(size.x) + 2 * LK_DEFAULT_GUTTER) *
               (lk_texels_for(size.y) + 2 * LK_DEFAULT_GUTTER) +
           1e-3 * size.x * size.y;
}

// Tries the longest edge of each stretch of the hull.
static box best_box(const lk_xy *hull, size_t count) {
    box best = box_along((lk_xy){1, 0}, hull, count);
    size_t stride = (count + MAX_DIRECTIONS - 1) / MAX_DIRECTIONS;
    for (size_t first = 0; first < count; first += stride) {
        lk_xy direction = {1, 0};
        double longest = 0;
        for (size_t i = first; i < first + stride && i < count; i++) {
            double length = lk_xy_distance(hull[i], hull[i + 1]);
            if (length > longest) {
                longest = length;
                direction = lk_xy_scale(lk_xy_sub(hull[i + 1], hull[i]), 1 / length);
            }
        }
        box candidate = box_along(direction, hull, count);
        best = cost_of(candidate) < cost_of(best) ? candidate : best;
    }
    lk_xy upright = {-best.direction.y, best.direction.x};
    return size_of(best).x >= size_of(best).y ? best : box_along(upright, hull, count);
}

lk_xy lk_turn_to_box(lk_patch_triangle *triangles, size_t count, lk_xy *scratch) {
    for (size_t i = 0; i < 3 * count; i++) {
        scratch[i] = triangles[i / 3].uvs[i % 3];
    }
    size_t point_count = count > 4 ? drop_inner_points(scratch, 3 * count) : 3 * count;
    lk_xy *hull = scratch + point_count;
    box best = best_box(hull, find_hull(scratch, point_count, hull));
    for (size_t i = 0; i < 3 * count; i++) {
        lk_xy *uv = &triangles[i / 3].uvs[i % 3];
        *uv = (lk_xy){lk_xy_dot(best.direction, *uv) - best.along.low,
                      lk_xy_cross(best.direction, *uv) - best.across.low};
    }
    return size_of(best);
}

double lk_texels_for(double length) {
    double nearest = (double)lk_floor(length + 0.5);
    return length > MOST_FITTING * nearest || nearest == 0 ? nearest + 1 : nearest;
}

double lk_fit_to_texels(double value, double length, double texels, bool has_seams) {
    double filling = (texels - 2 * LK_BOX_MARGIN) / length;
    return texels / 2 +
           (value - length / 2) *
               (filling <= (has_seams ? MOST_FITTING_AT_SEAMS : MOST_FITTING) ? filling : 1);
}
