// Ear clipping, after Meisters 1975. Assimp's own lets a cut pass through a corner that lies on
// it, which fills in part of as plain a shape as an L.
#include "import/foreign/polygons.h"

#include "import/fields.h"

#include <math.h>
#include <string.h>

enum {
    // Corners that may be tried against ears, for each corner of a polygon.
    MOST_TRIALS = 30000,
};

typedef struct corner {
    double x, y;
    uint32_t vertex;
    bool is_convex;
    struct corner *before, *after;
} corner;

typedef struct outline {
    corner *corners;
    uint32_t left, hollows; // corners in all, and those that are not convex
    double slack;           // twice the area that rounding can give to three points on a line
    double trials;
} outline;

// Projects along the axis that is nearest to Newell's normal, so that corners run anticlockwise.
static void flatten(outline *shape, const float *positions, const unsigned *vertices) {
    const float *first = positions + (size_t)vertices[0] * 3;
    double normal[3] = {0}, size = 0, reach = 0;
    for (uint32_t i = 0; i < shape->left; i++) {
        const float *a = positions + (size_t)vertices[i] * 3;
        const float *b = positions + (size_t)vertices[(i + 1) % shape->left] * 3;
        for (int axis = 0; axis < 3; axis++) {
            int u = (axis + 1) % 3, v = (axis + 2) % 3;
            normal[axis] += ((double)a[u] - b[u]) * ((double)a[v] + b[v] - 2.0 * first[v]);
            size = fmax(size, fabs((double)a[axis] - first[axis]));
            reach = fmax(reach, fabsf(a[axis]));
        }
    }
    int axis = fabs(normal[0]) > fabs(normal[1]) ? 0 : 1;
    axis = fabs(normal[2]) > fabs(normal[axis]) ? 2 : axis;
    for (uint32_t i = 0; i < shape->left; i++) {
        const float *at = positions + (size_t)vertices[i] * 3;
        shape->corners[i] = (corner){
            .x = at[(axis + 1) % 3] * copysign(1, normal[axis]),
            .y = at[(axis + 2) % 3],
            .vertex = vertices[i],
            .is_convex = true,
            .before = &shape->corners[(i + shape->left - 1) % shape->left],
            .after = &shape->corners[(i + 1) % shape->left],
        };
    }
    shape->slack = 2 * FLT_EPSILON * reach * size;
}

static double twice_area(const corner *a, const corner *b, const corner *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static void classify(outline *shape, corner *tip) {
    shape->hollows -= !tip->is_convex;
    tip->is_convex = twice_area(tip->before, tip, tip->after) > shape->slack;
    shape->hollows += !tip->is_convex;
}

static void classify_all(outline *shape, corner *start) {
    for (uint32_t i = 0; i < shape->left; i++, start = start->after) {
        classify(shape, start);
    }
}

static bool coincide(const corner *a, const corner *b) {
    return a->x == b->x && a->y == b->y;
}

static bool is_ear(outline *shape, const corner *tip) {
    const corner *a = tip->before, *b = tip->after;
    for (const corner *p = b->after; tip->is_convex && shape->hollows > 0 && p != a; p = p->after) {
        shape->trials++;
        if (!p->is_convex && !coincide(p, a) && !coincide(p, tip) && !coincide(p, b) &&
            twice_area(a, tip, p) >= -shape->slack && twice_area(tip, b, p) >= -shape->slack &&
            twice_area(b, a, p) >= -shape->slack) {
            return false;
        }
    }
    return tip->is_convex;
}

// An outline that crosses itself or has no area may have no ear, and then any corner will do.
static corner *find_ear(outline *shape, corner *tip) {
    for (uint32_t i = 0; i < shape->left && shape->left > 3; i++, tip = tip->after) {
        if (is_ear(shape, tip)) {
            return tip;
        }
    }
    shape->trials += shape->left;
    if (shape->slack > 0 && shape->left > 3) {
        shape->slack = 0;
        classify_all(shape, tip);
        return find_ear(shape, tip);
    }
    return tip;
}

bool lk_triangulate(lk_context *context, lk_arena *scratch, const float *positions,
                    const unsigned *corners, uint32_t count, uint32_t *triangles) {
    if (count == 3) {
        memcpy(triangles, corners, 3 * sizeof *triangles);
        return true;
    }
    outline shape = {.corners = LK_NEW(context, scratch, corner, count), .left = count};
    if (!shape.corners) {
        return false;
    }
    flatten(&shape, positions, corners);
    classify_all(&shape, shape.corners);
    corner *tip = &shape.corners[1];
    for (; shape.left >= 3 && shape.trials < (double)MOST_TRIALS * count; shape.left--) {
        tip = find_ear(&shape, tip);
        *triangles++ = tip->before->vertex;
        *triangles++ = tip->vertex;
        *triangles++ = tip->after->vertex;
        shape.hollows -= !tip->is_convex;
        tip->before->after = tip->after;
        tip->after->before = tip->before;
        classify(&shape, tip->before);
        classify(&shape, tip->after);
        tip = tip->after->after; // going on at once would make a fan of slivers
    }
    lk_release(scratch, shape.corners);
    return shape.left < 3 ||
           LK_REFUSE(context, "a face of %u corners is too intricate; export triangles", count);
}
