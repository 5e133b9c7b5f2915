// Triangle splitting after Karras and Aila 2013: a budget of cuts is shared out by the empty space
// in each triangle's box, and cuts follow the planes that halve the scene again and again.
#include "device/opencl/pieces.h"

#include "base/jobs.h"

static const double CUTS_PER_TRIANGLE = 1;

enum {
    GRAIN = 4096,
    MOST_CUTS = 255, // for one triangle
};

typedef struct cutter {
    const lk_triangle *triangles;
    float *needs;
    uint32_t *first_pieces;
    lk_piece *pieces;
} cutter;

typedef struct outline {
    float corners[3][3];
    lk_box box;
} outline;

static void add_point(lk_box *box, const float point[3]) {
    lk_merge_box(box, &(lk_box){{point[0], point[1], point[2]}, {point[0], point[1], point[2]}});
}

static outline outline_of(const lk_triangle *triangle) {
    outline o = {.box = lk_empty_box()};
    memcpy(o.corners, triangle->corners, sizeof o.corners);
    for (int corner = 0; corner < 3; corner++) {
        add_point(&o.box, o.corners[corner]);
    }
    return o;
}

static int longest_axis(const lk_box *box) {
    int longest = 0;
    for (int axis = 1; axis < 3; axis++) {
        if (box->high[axis] - box->low[axis] > box->high[longest] - box->low[longest]) {
            longest = axis;
        }
    }
    return longest;
}

static float length_of(const lk_box *box) {
    int axis = longest_axis(box);
    return box->high[axis] - box->low[axis];
}

// The multiple of the highest power of two that lies between the ends.
static float roundest_between(float low, float high) {
    int exponent;
    frexpf(high - low, &exponent);
    double spacing = ldexp(1, exponent);
    for (int halving = 0; halving < 3; halving++) {
        double plane = (floor(low / spacing) + 1) * spacing;
        if (plane < high) {
            return (float)plane;
        }
        spacing /= 2;
    }
    return low;
}

static void measure_needs(void *data, size_t begin, size_t end) {
    const cutter *c = data;
    for (size_t i = begin; i < end; i++) {
        const lk_vec3 *corners = c->triangles[i].corners;
        lk_vec3 shadows =
            lk_abs(lk_cross(lk_sub(corners[1], corners[0]), lk_sub(corners[2], corners[0])));
        lk_box box = outline_of(&c->triangles[i]).box;
        float waste = lk_half_area(&box) - 0.5f * (shadows.x + shadows.y + shadows.z);
        c->needs[i] = cbrtf(lk_max(waste, 0) * length_of(&box));
    }
}

// The boxes of the triangle's two sides of a plane, within `box`.
static void cut_box(const outline *o, const lk_box *box, int axis, float plane, lk_box sides[2]) {
    sides[0] = sides[1] = lk_empty_box();
    for (int corner = 0; corner < 3; corner++) {
        const float *from = o->corners[corner];
        const float *to = o->corners[(corner + 1) % 3];
        add_point(&sides[from[axis] > plane], from);
        if ((from[axis] > plane) != (to[axis] > plane)) {
            double share = ((double)plane - from[axis]) / ((double)to[axis] - from[axis]);
            float point[3];
            for (int i = 0; i < 3; i++) {
                point[i] = (float)(from[i] + share * ((double)to[i] - from[i]));
            }
            add_point(&sides[0], point);
            add_point(&sides[1], point);
        }
    }
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < 3; i++) {
            sides[side].low[i] = lk_clamp(sides[side].low[i], box->low[i], box->high[i]);
            sides[side].high[i] = lk_clamp(sides[side].high[i], sides[side].low[i], box->high[i]);
        }
    }
}

// A cut is rounded by its place in the scene, and the triangle test by the size of the whole
// triangle, neither of which the margin of a piece's own node allows for.
static lk_box widened(const outline *o, lk_box box) {
    for (int axis = 0; axis < 3; axis++) {
        float place = lk_max(fabsf(box.low[axis]), fabsf(box.high[axis]));
        float margin = (length_of(&o->box) + place) * 0x1p-20f;
        box.low[axis] = lk_max(box.low[axis] - margin, o->box.low[axis]);
        box.high[axis] = lk_min(box.high[axis] + margin, o->box.high[axis]);
    }
    return box;
}

static void cut_into(const outline *o, const lk_box *box, lk_piece *pieces, uint32_t count) {
    if (count == 1) {
        pieces->box = widened(o, *box);
        return;
    }
    int axis = longest_axis(box);
    lk_box sides[2];
    cut_box(o, box, axis, roundest_between(box->low[axis], box->high[axis]), sides);
    float share = length_of(&sides[0]) / (length_of(&sides[0]) + length_of(&sides[1]));
    uint32_t left = (uint32_t)lk_clamp(share * (float)count + 0.5f, 1, (float)count - 1);
    cut_into(o, &sides[0], pieces, left);
    cut_into(o, &sides[1], pieces + left, count - left);
}

static void cut_triangles(void *data, size_t begin, size_t end) {
    const cutter *c = data;
    for (size_t i = begin; i < end; i++) {
        outline o = outline_of(&c->triangles[i]);
        lk_piece *pieces = c->pieces + c->first_pieces[i];
        uint32_t count = c->first_pieces[i + 1] - c->first_pieces[i];
        cut_into(&o, &o.box, pieces, count);
        for (uint32_t piece = 0; piece < count; piece++) {
            pieces[piece].triangle = (uint32_t)i;
        }
    }
}

lk_piece *lk_cut_pieces(lk_context *context, lk_arena *arena, const lk_triangle *triangles,
                        uint32_t triangle_count, uint32_t *piece_count) {
    cutter c = {.triangles = triangles,
                .needs = LK_NEW(context, arena, float, triangle_count),
                .first_pieces = LK_NEW(context, arena, uint32_t, (size_t)triangle_count + 1)};
    if (!lk_parallel_for(context, triangle_count, GRAIN, measure_needs, &c)) {
        return NULL;
    }
    double need = 1e-30;
    for (uint32_t i = 0; i < triangle_count; i++) {
        need += c.needs[i];
    }
    double cuts_per_need = CUTS_PER_TRIANGLE * triangle_count / need;
    for (uint32_t i = 0; i < triangle_count; i++) {
        float cuts = lk_min((float)(c.needs[i] * cuts_per_need), MOST_CUTS);
        c.first_pieces[i + 1] = c.first_pieces[i] + 1 + (uint32_t)cuts;
    }
    *piece_count = c.first_pieces[triangle_count];
    c.pieces = LK_NEW(context, arena, lk_piece, *piece_count);
    return lk_parallel_for(context, triangle_count, GRAIN, cut_triangles, &c) ? c.pieces : NULL;
}
