// The light meter. The points go into a tree, in Morton order, and each triangle offers itself to
// those within its reach. So the scene needs no tree, and a few points cost one quick pass.
#include "inspect/inspect.h"

#include "base/jobs.h"
#include "base/sort.h"
#include "inspect/shade.h"
#include "solve/morton.h"

#include <float.h>

static const float REACH = 2e-3f; // metres

// On a crease two triangles are equally near. One at right angles to the normal counts as this
// much further away.
static const float TURN_PENALTY = 2e-5f;

typedef struct box {
    lk_vec3 low, high;
} box;

typedef struct meter {
    const lk_baked_scene *bake;
    const lk_sample_point *points;
    lk_sample_result *readings;
    float reach;
    size_t leaf_count; // the points that are near the world's bounds
    uint32_t *leaves;  // their numbers
    size_t first_leaf; // a power of two; node n has the children 2n and 2n + 1, and 1 is the root
    box *nodes;
    _Atomic uint64_t *nearest; // for each leaf: the distance's bits above the triangle's number
} meter;

// A triangle, and the planes through its edges that face away from it.
typedef struct prism {
    const lk_vec3 *corners;
    box bounds;
    lk_vec3 normal, outwards[3];
} prism;

typedef struct foot {
    float u, v, distance;
} foot;

static foot foot_at(const lk_vec3 corners[3], lk_vec3 point, float u, float v) {
    lk_vec3 position = lk_interpolate(corners[0], corners[1], corners[2], u, v);
    return (foot){u, v, lk_length(lk_sub(position, point))};
}

static foot nearer(foot a, foot b) {
    return b.distance < a.distance ? b : a;
}

static float share_along(lk_vec3 from, lk_vec3 to, lk_vec3 point) {
    lk_vec3 edge = lk_sub(to, from);
    return lk_clamp(lk_dot(lk_sub(point, from), edge) / lk_dot(edge, edge), 0, 1);
}

static foot nearest_foot(const lk_vec3 corners[3], lk_vec3 point) {
    float along = share_along(corners[1], corners[2], point);
    foot best = foot_at(corners, point, 1 - along, along);
    best = nearer(best, foot_at(corners, point, share_along(corners[0], corners[1], point), 0));
    best = nearer(best, foot_at(corners, point, 0, share_along(corners[0], corners[2], point)));

    lk_vec3 first = lk_sub(corners[1], corners[0]);
    lk_vec3 second = lk_sub(corners[2], corners[0]);
    lk_vec3 offset = lk_sub(point, corners[0]);
    lk_vec3 area = lk_cross(first, second);
    float u = lk_dot(lk_cross(offset, second), area) / lk_dot(area, area);
    float v = lk_dot(lk_cross(first, offset), area) / lk_dot(area, area);
    return u >= 0 && v >= 0 && u + v <= 1 ? nearer(best, foot_at(corners, point, u, v)) : best;
}

static box grown(box b, float margin) {
    return (box){lk_sub(b.low, lk_splat(margin)), lk_add(b.high, lk_splat(margin))};
}

// False if anything is not a number.
static bool boxes_meet(box a, box b) {
    return a.low.x <= b.high.x && a.low.y <= b.high.y && a.low.z <= b.high.z &&
           b.low.x <= a.high.x && b.low.y <= a.high.y && b.low.z <= a.high.z;
}

// How far the whole box is in front of a plane.
static float clearance(box b, lk_vec3 on_plane, lk_vec3 normal) {
    lk_vec3 low = lk_mul(lk_sub(b.low, on_plane), normal);
    lk_vec3 high = lk_mul(lk_sub(b.high, on_plane), normal);
    return lk_dot(lk_lower(low, high), lk_splat(1));
}

// The planes matter for long slanting triangles, whose bounds hold many points that are far away.
static bool may_reach(const prism *p, box b, float reach) {
    return boxes_meet(p->bounds, b) && clearance(b, p->corners[0], p->normal) <= reach &&
           clearance(b, p->corners[0], lk_scale(p->normal, -1)) <= reach &&
           clearance(b, p->corners[0], p->outwards[0]) <= reach &&
           clearance(b, p->corners[1], p->outwards[1]) <= reach &&
           clearance(b, p->corners[2], p->outwards[2]) <= reach;
}

static void offer_to_leaf(const meter *m, const prism *p, uint32_t triangle, size_t leaf) {
    const double *n = m->points[m->leaves[leaf]].normal;
    double facing = (n[0] * p->normal.x + n[1] * p->normal.y + n[2] * p->normal.z) /
                    sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
    float distance = nearest_foot(p->corners, m->nodes[m->first_leaf + leaf].low).distance;
    if (!(facing > 0 && distance <= m->reach)) {
        return;
    }
    distance += TURN_PENALTY * lk_max(1 - (float)facing, 0);
    uint64_t offer = (uint64_t)lk_float_bits(distance) << 32 | triangle;
    uint64_t held = atomic_load(&m->nearest[leaf]);
    while (offer < held && !atomic_compare_exchange_weak(&m->nearest[leaf], &held, offer)) {
    }
}

static void offer_below(const meter *m, const prism *p, uint32_t triangle, size_t node) {
    if (!may_reach(p, m->nodes[node], m->reach)) {
        return;
    }
    if (node >= m->first_leaf) {
        offer_to_leaf(m, p, triangle, node - m->first_leaf);
    } else {
        offer_below(m, p, triangle, 2 * node);
        offer_below(m, p, triangle, 2 * node + 1);
    }
}

static void offer_triangles(void *data, size_t begin, size_t end) {
    const meter *m = data;
    for (size_t triangle = begin; triangle < end; triangle++) {
        if (!lk_is_mapped(&m->bake->world->surfaces[triangle])) {
            continue;
        }
        const lk_vec3 *c = m->bake->world->triangles[triangle].corners;
        box bounds = {lk_lower(c[0], lk_lower(c[1], c[2])), lk_upper(c[0], lk_upper(c[1], c[2]))};
        prism p = {.corners = c,
                   .bounds = grown(bounds, m->reach),
                   .normal = lk_normalize(lk_cross(lk_sub(c[1], c[0]), lk_sub(c[2], c[0])))};
        for (int edge = 0; edge < 3; edge++) {
            p.outwards[edge] = lk_normalize(lk_cross(lk_sub(c[(edge + 1) % 3], c[edge]), p.normal));
        }
        offer_below(m, &p, (uint32_t)triangle, 1);
    }
}

static void read_leaves(void *data, size_t begin, size_t end) {
    const meter *m = data;
    for (size_t leaf = begin; leaf < end; leaf++) {
        uint32_t triangle = (uint32_t)atomic_load(&m->nearest[leaf]);
        if (triangle != LK_NONE) {
            foot f = nearest_foot(m->bake->world->triangles[triangle].corners,
                                  m->nodes[m->first_leaf + leaf].low);
            lk_vec3 lux = lk_scale(lk_lightmap_at(m->bake, triangle, f.u, f.v), LK_PI);
            m->readings[m->leaves[leaf]] = (lk_sample_result){true, {lux.x, lux.y, lux.z}};
        }
    }
}

static bool sort_points(lk_context *context, lk_arena *scratch, meter *m, size_t count) {
    const lk_world *world = m->bake->world;
    box bounds = grown((box){world->low, world->high}, m->reach);
    float cell_size = lk_largest(lk_sub(bounds.high, bounds.low)) / (1 << 20);
    uint64_t *codes = LK_NEW(context, scratch, uint64_t, count);
    m->leaves = LK_NEW(context, scratch, uint32_t, count);
    if (!codes || !m->leaves) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        m->readings[i] = (lk_sample_result){0};
        lk_vec3 point = lk_world_point(world, m->points[i].position);
        if (boxes_meet(bounds, (box){point, point})) {
            codes[m->leaf_count] = lk_morton_key(point, bounds.low, cell_size);
            m->leaves[m->leaf_count++] = (uint32_t)i;
        }
    }
    return lk_sort_by_key(context, codes, m->leaves, m->leaf_count);
}

static bool build_tree(lk_context *context, lk_arena *scratch, meter *m) {
    m->first_leaf = 1;
    while (m->first_leaf < m->leaf_count) {
        m->first_leaf *= 2;
    }
    m->nodes = LK_NEW(context, scratch, box, 2 * m->first_leaf);
    m->nearest = LK_NEW(context, scratch, _Atomic uint64_t, m->leaf_count);
    if (!m->nodes || !m->nearest) {
        return false;
    }
    for (size_t leaf = 0; leaf < m->leaf_count; leaf++) {
        lk_vec3 point = lk_world_point(m->bake->world, m->points[m->leaves[leaf]].position);
        m->nodes[m->first_leaf + leaf] = (box){point, point};
        atomic_init(&m->nearest[leaf], UINT64_MAX);
    }
    for (size_t spare = m->leaf_count; spare < m->first_leaf; spare++) {
        m->nodes[m->first_leaf + spare] = (box){lk_splat(LK_FAR), lk_splat(-LK_FAR)};
    }
    for (size_t node = m->first_leaf - 1; node > 0; node--) {
        box left = m->nodes[2 * node], right = m->nodes[2 * node + 1];
        m->nodes[node] = (box){lk_lower(left.low, right.low), lk_upper(left.high, right.high)};
    }
    return true;
}

bool lk_read_meter(lk_context *context, const lk_baked_scene *bake, const lk_sample_point *points,
                   size_t count, lk_sample_result *readings) {
    if (count > UINT32_MAX) {
        return lk_fail(context, LK_ERROR_INPUT, "there are %zu points; the limit is %u", count,
                       UINT32_MAX);
    }
    float rounding = 4 * FLT_EPSILON * lk_largest(lk_sub(bake->world->high, bake->world->low));
    meter m = {.bake = bake, .points = points, .readings = readings, .reach = REACH + rounding};
    lk_arena scratch = {0};
    bool read = sort_points(context, &scratch, &m, count) && build_tree(context, &scratch, &m) &&
                lk_parallel_for(context, bake->world->triangle_count, 256, offer_triangles, &m) &&
                lk_parallel_for(context, m.leaf_count, 4096, read_leaves, &m);
    lk_arena_free(&scratch);
    return read;
}
