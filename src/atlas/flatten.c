// Cutting and flattening in one pass, after Sorkine, Cohen-Or, Goldenthal and Lischinski 2002,
// "Bounded-distortion piecewise mesh parameterization".
// Departure: a triangle's direction is carried over the surface and averaged, as in the discrete
// exponential map of Schmidt, Grimm and Wyvill 2006, so that short edges do not magnify errors.
#include "atlas/flatten.h"

// Projection only shrinks, so scaling the patch to its true area halves its stretch.
static const double GOOD_STRETCH[] = {
    [LK_PROJECT] = 1.5, [LK_UNROLL] = 1.3, [LK_COPY] = LK_GOOD_COPY};

// Slivers, bumps and bevels may stretch further, since each would cost a chart of its own. They may
// make up a share of the patch, a larger one for scraps that no other chart could reach, plus a few
// texels.
static const double WORST_STRETCH = 8;
static const double STRAINED_SHARE = 0.05;
static const double SCRAP_SHARE = 0.3;
static const double LARGEST_SCRAP = 25; // texels; a larger triangle is worth a chart
static const double STRAINED_TEXELS = 1.5;

// Strained triangles take their turn after all others, the mildest first.
static const double LATER = 1e24;

enum {
    AXIS_ROUNDS = 2,
    MAX_FAN_STEPS = 12,
    MAX_SCRAP = 24,
};

typedef struct lk_front_edge {
    double turn;
    uint32_t edge; // of a free triangle, against the patch
} lk_front_edge;

// The front is a binary heap.
static void push_front(lk_flattener *f, lk_front_edge edge) {
    size_t place = f->front_count++;
    for (; place > 0 && f->front[(place - 1) / 2].turn > edge.turn; place = (place - 1) / 2) {
        f->front[place] = f->front[(place - 1) / 2];
    }
    f->front[place] = edge;
}

static lk_front_edge pop_front(lk_flattener *f) {
    lk_front_edge first = f->front[0];
    lk_front_edge last = f->front[--f->front_count];
    size_t place = 0;
    for (size_t child = 1; child < f->front_count; child = 2 * place + 1) {
        child += child + 1 < f->front_count && f->front[child + 1].turn < f->front[child].turn;
        if (f->front[child].turn >= last.turn) {
            break;
        }
        f->front[place] = f->front[child];
        place = child;
    }
    f->front[place] = last;
    return first;
}

// The patch's triangle that has this edge or corner, if any.
static lk_patch_triangle *owner_of(const lk_flattener *f, uint32_t edge) {
    uint32_t slot = edge == LK_NO_EDGE ? LK_SLOT_FREE : f->slots[edge / 3];
    return slot == LK_SLOT_FREE || slot == LK_SLOT_TAKEN ? NULL : &f->patch->triangles[slot - 1];
}

static bool is_free(const lk_flattener *f, uint32_t edge) {
    return edge != LK_NO_EDGE && f->slots[edge / 3] == LK_SLOT_FREE;
}

static void free_patch_triangles(lk_flattener *f) {
    for (uint32_t i = 0; i < f->patch->count; i++) {
        f->slots[f->patch->triangles[i].number] = LK_SLOT_FREE;
    }
}

static double stretch_of(const lk_skin *skin, const lk_patch_triangle *triangle) {
    return lk_stretch_of(skin, triangle->number, triangle->uvs);
}

// The mean normal of the free triangles around the seed that face roughly along `axis`.
static lk_xyz mean_normal_around(lk_flattener *f, uint32_t seed, lk_xyz axis) {
    const lk_skin *skin = f->skin;
    lk_patch *patch = f->patch;
    lk_xyz sum = {0};
    patch->triangles[0].number = seed;
    f->slots[seed] = patch->count = 1;
    for (uint32_t i = 0; i < patch->count; i++) {
        uint32_t triangle = patch->triangles[i].number;
        sum = lk_xyz_add_scaled(sum, skin->faces[triangle], skin->areas[triangle]);
        for (uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
            uint32_t twin = skin->twins[edge];
            if (is_free(f, twin) &&
                lk_xyz_dot(skin->faces[twin / 3], axis) * GOOD_STRETCH[LK_PROJECT] > 1) {
                patch->triangles[patch->count].number = twin / 3;
                f->slots[twin / 3] = ++patch->count;
            }
        }
    }
    free_patch_triangles(f);
    return lk_xyz_unit(sum);
}

static void choose_plane(lk_flattener *f, uint32_t seed) {
    lk_xyz face = f->skin->faces[seed];
    lk_xyz axis = face;
    for (int round = 0; f->method == LK_PROJECT && round < AXIS_ROUNDS; round++) {
        lk_xyz mean = mean_normal_around(f, seed, axis);
        if (lk_xyz_dot(mean, face) * GOOD_STRETCH[LK_PROJECT] <= 1) {
            break;
        }
        axis = mean;
    }
    if (f->method == LK_COPY) {
        const lk_xy *uvs = &f->skin->authored[3 * (size_t)seed];
        double area = lk_xy_area(uvs[0], uvs[1], uvs[2]);
        double scale = area != 0 ? sqrt(f->skin->areas[seed] / fabs(area)) : 0;
        f->authored_origin = uvs[0];
        f->authored_scale = (lk_xy){scale, copysign(scale, area)};
    }
    f->origin = lk_corner_position(f->skin, 3 * seed);
    f->up = lk_xyz_unit(lk_xyz_cross(axis, lk_edge_vector(f->skin, 3 * seed)));
    f->across = lk_xyz_cross(f->up, axis);
}

static lk_xy project(const lk_flattener *f, uint32_t corner) {
    if (f->method == LK_COPY) {
        lk_xy uv = lk_xy_sub(f->skin->authored[corner], f->authored_origin);
        return (lk_xy){uv.x * f->authored_scale.x, uv.y * f->authored_scale.y};
    }
    lk_xyz offset = lk_xyz_sub(lk_corner_position(f->skin, corner), f->origin);
    return (lk_xy){lk_xyz_dot(offset, f->across), lk_xyz_dot(offset, f->up)};
}

// The tangent of the neighbour across `edge`, folded over that edge.
static lk_xyz carried_tangent(const lk_flattener *f, uint32_t edge) {
    const lk_patch_triangle *neighbour = owner_of(f, f->skin->twins[edge]);
    lk_xyz from = f->skin->faces[neighbour->number];
    lk_xyz to = f->skin->faces[edge / 3];
    double lean = lk_xyz_dot(neighbour->tangent, to) / (1 + lk_xyz_dot(from, to));
    return lk_xyz_add_scaled(neighbour->tangent, lk_xyz_add_scaled(from, to, 1), -lean);
}

// Where the corner opposite `edge` belongs, seen from the nearest point of that edge.
static lk_xy unrolled_corner(const lk_flattener *f, const lk_patch_triangle *triangle,
                             uint32_t edge) {
    lk_xyz base = lk_edge_vector(f->skin, edge);
    lk_xyz side = lk_xyz_scale(lk_edge_vector(f->skin, lk_previous_corner(edge)), -1);
    double share = lk_lesser(lk_greater(lk_xyz_dot(side, base) / lk_xyz_dot(base, base), 0), 1);
    lk_xy foot = lk_xy_mix(triangle->uvs[edge % 3], triangle->uvs[(edge + 1) % 3], share);
    lk_xyz step = lk_xyz_add_scaled(side, base, -share);
    lk_xyz tangent = carried_tangent(f, edge);
    lk_xyz bitangent = lk_xyz_cross(f->skin->faces[edge / 3], tangent);
    return (lk_xy){foot.x + lk_xyz_dot(step, tangent), foot.y + lk_xyz_dot(step, bitangent)};
}

// Of the places that the patch has given this corner's vertex, finds the nearest to `wanted`.
static bool find_placed_vertex(const lk_flattener *f, uint32_t corner, lk_xy wanted, lk_xy *found) {
    double nearest = INFINITY;
    for (int clockwise = 0; clockwise < 2; clockwise++) {
        uint32_t at = corner;
        for (int step = 0; step < MAX_FAN_STEPS; step++) {
            uint32_t twin = f->skin->twins[clockwise ? at : lk_previous_corner(at)];
            if (twin == LK_NO_EDGE) {
                break;
            }
            at = clockwise ? lk_next_corner(twin) : twin;
            if (at == corner) {
                return nearest < INFINITY;
            }
            const lk_patch_triangle *owner = owner_of(f, at);
            if (owner && lk_xy_distance(owner->uvs[at % 3], wanted) < nearest) {
                *found = owner->uvs[at % 3];
                nearest = lk_xy_distance(*found, wanted);
            }
        }
    }
    return nearest < INFINITY;
}

// A vertex keeps the place that it has, unless that is far off, as where a tube closes.
static void unroll(const lk_flattener *f, lk_patch_triangle *triangle, uint32_t edge) {
    uint32_t corner = lk_previous_corner(edge);
    lk_xy wanted = unrolled_corner(f, triangle, edge);
    lk_xy *uv = &triangle->uvs[corner % 3];
    double height = 2 * f->skin->areas[edge / 3] / lk_xyz_length(lk_edge_vector(f->skin, edge));
    if (!find_placed_vertex(f, corner, wanted, uv) ||
        (lk_xy_distance(*uv, wanted) > 1.5 * height &&
         stretch_of(f->skin, triangle) > GOOD_STRETCH[LK_UNROLL])) {
        *uv = wanted;
    }
}

// The triangle that has `edge`, laid against its neighbour across that edge.
static lk_patch_triangle lay_triangle(const lk_flattener *f, uint32_t edge) {
    lk_patch_triangle triangle = {.number = edge / 3};
    if (f->method == LK_UNROLL) {
        uint32_t base = f->skin->twins[edge];
        triangle.uvs[edge % 3] = owner_of(f, base)->uvs[(base + 1) % 3];
        triangle.uvs[(edge + 1) % 3] = owner_of(f, base)->uvs[base % 3];
        unroll(f, &triangle, edge);
    } else {
        for (uint32_t corner = 0; corner < 3; corner++) {
            triangle.uvs[corner] = project(f, 3 * triangle.number + corner);
        }
    }
    for (uint32_t side = 0; side < 3; side++) {
        uint32_t twin = f->skin->twins[3 * triangle.number + side];
        const lk_patch_triangle *other = owner_of(f, twin);
        triangle.inner[side] = other &&
                               lk_xy_equal(other->uvs[twin % 3], triangle.uvs[(side + 1) % 3]) &&
                               lk_xy_equal(other->uvs[(twin + 1) % 3], triangle.uvs[side]);
        if (triangle.inner[side] && f->method == LK_UNROLL) {
            lk_xyz tangent = carried_tangent(f, 3 * triangle.number + side);
            triangle.tangent = lk_xyz_add_scaled(triangle.tangent, tangent, 1);
        }
    }
    triangle.tangent = lk_xyz_unit(triangle.tangent);
    return triangle;
}

static bool add_triangle(lk_flattener *f, const lk_patch_triangle *triangle, double stretch) {
    lk_patch *patch = f->patch;
    const lk_xy *uvs = triangle->uvs;
    patch->triangles[patch->count] = *triangle;
    f->slots[triangle->number] = ++patch->count;
    patch->area += f->skin->areas[triangle->number];
    if (patch->count > 1 && stretch > GOOD_STRETCH[f->method]) {
        patch->strained_area += f->skin->areas[triangle->number];
    } else {
        patch->flat_area += lk_xy_area(uvs[0], uvs[1], uvs[2]);
    }
    patch->strain += f->skin->areas[triangle->number] * (stretch - 1);
    for (uint32_t side = 0; side < 3; side++) {
        uint32_t edge = 3 * triangle->number + side;
        uint32_t twin = f->skin->twins[edge];
        if (triangle->inner[side]) {
            owner_of(f, twin)->inner[twin % 3] = true;
            continue;
        }
        lk_xy middle = lk_xy_mix(uvs[side], uvs[(side + 1) % 3], 0.5);
        // Unrolling needs a whole edge in common.
        for (int way = 0; way < (f->method == LK_UNROLL ? 1 : LK_WAYS_ACROSS); way++) {
            uint32_t across = lk_edge_across(f->skin, edge, way);
            if (is_free(f, across)) {
                push_front(f, (lk_front_edge){lk_xy_dot(middle, middle), across});
            }
        }
    }
    return lk_extend_rim(&f->rim, patch);
}

// Whether the triangle is one of a few free ones that charts have surrounded.
static bool is_in_scrap(lk_flattener *f, uint32_t triangle) {
    uint32_t scrap[MAX_SCRAP + 3] = {triangle};
    size_t count = 1;
    f->slots[triangle] = LK_SLOT_TAKEN;
    for (size_t i = 0; i < count && count <= MAX_SCRAP; i++) {
        for (uint32_t edge = 3 * scrap[i]; edge < 3 * scrap[i] + 3; edge++) {
            if (is_free(f, f->skin->twins[edge])) {
                scrap[count] = f->skin->twins[edge] / 3;
                f->slots[scrap[count++]] = LK_SLOT_TAKEN;
            }
        }
    }
    for (size_t i = 0; i < count; i++) {
        f->slots[scrap[i]] = LK_SLOT_FREE;
    }
    return count <= MAX_SCRAP;
}

static bool can_afford_strain(lk_flattener *f, uint32_t triangle) {
    double area = f->patch->strained_area + f->skin->areas[triangle] - STRAINED_TEXELS;
    return area <= STRAINED_SHARE * f->patch->area ||
           (area <= SCRAP_SHARE * f->patch->area && f->skin->areas[triangle] < LARGEST_SCRAP &&
            is_in_scrap(f, triangle));
}

static bool try_to_cross(lk_flattener *f, lk_front_edge front) {
    uint32_t edge = front.edge;
    if (!is_free(f, edge)) {
        return true;
    }
    lk_patch_triangle triangle = lay_triangle(f, edge);
    double stretch = stretch_of(f->skin, &triangle);
    bool strained = stretch > GOOD_STRETCH[f->method];
    if (stretch > WORST_STRETCH) {
        return true;
    }
    if (strained && front.turn < LATER) {
        push_front(f, (lk_front_edge){LATER * stretch, front.edge});
        return true;
    }
    if (strained && !can_afford_strain(f, triangle.number)) {
        return true;
    }
    if (lk_mixes_with_patch(&f->normals, f->skin, f->patch, &triangle) ||
        lk_mixes_with_patch(&f->places, f->skin, f->patch, &triangle) ||
        lk_overlaps_patch(&f->rim, f->patch, &triangle)) {
        return !lk_failed(f->rim.edges.context);
    }
    return add_triangle(f, &triangle, stretch);
}

static void measure_seams(lk_flattener *f) {
    for (uint32_t i = 0; i < f->patch->count; i++) {
        const lk_patch_triangle *triangle = &f->patch->triangles[i];
        for (uint32_t side = 0; side < 3; side++) {
            uint32_t edge = 3 * triangle->number + side;
            bool goes_on = f->skin->twins[edge] != LK_NO_EDGE ||
                           is_free(f, lk_edge_across(f->skin, edge, 1)) ||
                           is_free(f, lk_edge_across(f->skin, edge, 2));
            if (!triangle->inner[side] && goes_on) {
                f->patch->seam_length += lk_xyz_length(lk_edge_vector(f->skin, edge));
            }
        }
    }
}

bool lk_flatten(lk_flattener *f, lk_flattening method, uint32_t seed, lk_patch *patch) {
    f->method = method;
    f->patch = patch;
    choose_plane(f, seed);
    *patch = (lk_patch){.triangles = patch->triangles};
    lk_restart_mixing(&f->normals);
    lk_restart_mixing(&f->places);
    lk_patch_triangle first = {.number = seed, .tangent = f->across};
    for (uint32_t corner = 0; corner < 3; corner++) {
        first.uvs[corner] = project(f, 3 * seed + corner);
    }
    bool ok =
        lk_empty_buckets(&f->rim.edges, 0) && add_triangle(f, &first, stretch_of(f->skin, &first));
    // Growing from a seed that is of no use would be wasted.
    if (method == LK_COPY && stretch_of(f->skin, &first) > LK_GOOD_COPY) {
        f->front_count = 0;
    }
    while (ok && f->front_count > 0) {
        ok = try_to_cross(f, pop_front(f));
    }
    measure_seams(f);
    free_patch_triangles(f);
    return ok;
}

bool lk_start_flattener(lk_context *context, lk_arena *arena, const lk_skin *skin, uint32_t *slots,
                        size_t capacity, lk_flattener *flattener) {
    lk_buckets empty = {.context = context, .arena = arena};
    *flattener = (lk_flattener){
        .skin = skin,
        .rim.edges = empty,
        .normals = {.kind = LK_MIXING_NORMALS, .cells = empty},
        .places = {.kind = LK_MIXING_PLACES, .cells = empty},
        .front = LK_NEW(context, arena, lk_front_edge, 3 * LK_WAYS_ACROSS * capacity),
    };
    flattener->slots = slots;
    return flattener->front != NULL;
}
