// The functions of kernel/trace.h over our own tree. The triangle test is that of Woop, Benthin
// and Wald 2013, with exact signs from fused multiply-adds where they fall back on doubles.
#include "device/opencl/shortcuts.cl"
#include "device/opencl/tree_types.h"
#include "device/traceable.h"
#include "kernel/trace.h"

struct lk_tracer {
    __global const uint4 *rows;
    uint32_t opaque_count;
};

// A ray as the box test wants it. Lengths are metres along the axis on which it goes furthest.
typedef struct lk_slab_ray {
    float3 origin, inverse;
    float speed; // the length of one unit of t
    float start;
    float scale;     // one over the length from its start to its end
    uint32_t octant; // a bit for each axis along which the ray runs backwards
} lk_slab_ray;

// A ray as the triangle test wants it: with the axes rotated so that it runs mostly along z.
typedef struct lk_sheared_ray {
    float3 origin;
    float slope_x, slope_y, inverse_z;
    uint32_t axis_z;
} lk_sheared_ray;

// The upper bound is longer than any traceable ray needs. Both keep the box test within floats.
LK_FUNCTION void lk_end_slab_ray(lk_slab_ray *ray, float end) {
    ray->scale = 1.0f / clamp(mad(end, ray->speed * 1.0001f, -ray->start), 1e-5f, 4e18f);
}

LK_FUNCTION lk_slab_ray lk_slab_ray_of(float3 origin, float3 direction, float largest, float start,
                                       float end) {
    // Far less of a turn than the boxes' margin allows for, and it keeps the inverse finite.
    float3 inverse = largest / copysign(fmax(fabs(direction), largest * 1e-12f), direction);
    uint3 backwards = as_uint3(inverse) >> 31;
    lk_slab_ray ray = {.origin = origin,
                       .inverse = inverse,
                       .speed = largest,
                       .start = start * largest,
                       .octant = backwards.x | backwards.y << 1 | backwards.z << 2};
    lk_end_slab_ray(&ray, end);
    return ray;
}

LK_FUNCTION float3 lk_rotate_axes(float3 v, uint32_t axis_z) {
    return axis_z == 0 ? v.yzx : (axis_z == 1 ? v.zxy : v);
}

LK_FUNCTION lk_sheared_ray lk_sheared_ray_of(float3 origin, float3 direction, float largest) {
    uint32_t axis_z = fabs(direction.x) == largest ? 0 : (fabs(direction.y) == largest ? 1 : 2);
    float3 along = lk_rotate_axes(direction, axis_z);
    float inverse_z = 1.0f / along.z;
    lk_sheared_ray ray = {lk_rotate_axes(origin, axis_z), along.x * inverse_z, along.y * inverse_z,
                          inverse_z, axis_z};
    return ray;
}

// a × b - c × d with the right sign, by Kahan's method. Contraction cannot change it.
LK_FUNCTION float lk_determinant(float a, float b, float c, float d) {
    float product = c * d;
    return fma(a, b, -product) + fma(-c, d, product);
}

// Where the ray meets the triangle's plane. Unlike a mean of the corners' depths, this stays exact
// for a ray that starts just above a large floor. Each vector holds one axis of the three corners.
LK_FUNCTION float lk_depth_of_plane(const lk_sheared_ray *ray, float3 xs, float3 ys, float3 zs) {
    float3 corner = (float3)(xs.s0, ys.s0, zs.s0);
    float3 a = (float3)(xs.s1, ys.s1, zs.s1) - corner;
    float3 b = (float3)(xs.s2, ys.s2, zs.s2) - corner;
    float3 normal = (float3)(lk_determinant(a.y, b.z, a.z, b.y), lk_determinant(a.z, b.x, a.x, b.z),
                             lk_determinant(a.x, b.y, a.y, b.x));
    float depth = dot(normal, corner - ray->origin) /
                  (normal.x * ray->slope_x + normal.y * ray->slope_y + normal.z);
    // For a ray that lies nearly in the plane, the quotient can be anything.
    float3 depths = zs - ray->origin.z;
    return fmin(fmax(depth, fmin(fmin(depths.s0, depths.s1), depths.s2)),
                fmax(fmax(depths.s0, depths.s1), depths.s2));
}

// Whether the ray's whole line meets the triangle, and where.
LK_FUNCTION bool lk_meet_triangle(const lk_sheared_ray *ray, __global const uint4 *rows,
                                  lk_hit *hit) {
    uint4 row_z = rows[ray->axis_z];
    float3 xs = as_float4(rows[ray->axis_z == 2 ? 0 : ray->axis_z + 1]).xyz;
    float3 ys = as_float4(rows[ray->axis_z == 0 ? 2 : ray->axis_z - 1]).xyz;
    float3 zs = as_float4(row_z).xyz;
    float3 depths = zs - ray->origin.z;
    float3 x = fma((float3)(-ray->slope_x), depths, xs - ray->origin.x);
    float3 y = fma((float3)(-ray->slope_y), depths, ys - ray->origin.y);
    float w = lk_determinant(x.s1, y.s2, y.s1, x.s2);
    float u = lk_determinant(x.s2, y.s0, y.s2, x.s0);
    float v = lk_determinant(x.s0, y.s1, y.s0, x.s1);
    // Outside if there are both signs, and edge on if there is neither.
    if ((fmin(fmin(u, v), w) < 0.0f) == (fmax(fmax(u, v), w) > 0.0f)) {
        return false;
    }
    float inverse_area = 1.0f / (u + v + w);
    hit->triangle = row_z.w;
    hit->t = lk_depth_of_plane(ray, xs, ys, zs) * ray->inverse_z;
    hit->u = u * inverse_area;
    hit->v = v * inverse_area;
    hit->back = (inverse_area > 0.0f) == (ray->inverse_z > 0.0f);
    return true;
}

// One axis of a node's boxes. The ray crosses a plane at its biased byte × slope + offset, counted
// from 0 at the ray's start to 1 at its end.
typedef struct lk_slabs {
    uint2 entries, exits;
    float slope, entry_offset, exit_offset;
} lk_slabs;

LK_FUNCTION lk_slabs lk_slabs_of(uint4 planes, float distance, float step, float margin,
                                 float inverse, float start) {
    float slope = step * inverse;
    float offset = mad(distance, inverse, -start);
    if (LK_BYTE_BIAS > 0.0f) {
        offset = mad(slope, -LK_BYTE_BIAS, offset);
        margin = mad(step, LK_BYTE_BIAS * 0x1p-22f, margin);
    }
    bool backwards = inverse < 0.0f;
    lk_slabs slabs = {backwards ? planes.hi : planes.lo, backwards ? planes.lo : planes.hi, slope,
                      mad(margin, -fabs(inverse), offset), mad(margin, fabs(inverse), offset)};
    return slabs;
}

// Where the ray enters and leaves one slot's slab.
LK_FUNCTION float2 lk_crossings(const lk_slabs *slabs, uint32_t slot) {
    float entry = lk_biased_byte(slot < 4 ? slabs->entries.x : slabs->entries.y, slot % 4);
    float exit = lk_biased_byte(slot < 4 ? slabs->exits.x : slabs->exits.y, slot % 4);
    return (float2)(mad(entry, slabs->slope, slabs->entry_offset),
                    mad(exit, slabs->slope, slabs->exit_offset));
}

// Negative if the ray meets the box. GPUs clamp to between 0 and 1 for free, and some take the
// least of three integers at once. Comparing bits misorders only places before the ray's start.
LK_FUNCTION float lk_gap_between(float2 x, float2 y, float2 z) {
    int entry = max(max(as_int(x.s0), as_int(y.s0)), as_int(clamp(z.s0, 0.0f, 1.0f)));
    int exit = min(min(as_int(x.s1), as_int(y.s1)), as_int(clamp(z.s1, 0.0f, 1.0f)));
    return as_float(entry) - as_float(exit);
}

// The bits of the node's contents that belong to boxes which the ray meets. The rows are those of
// an lk_tree_node.
LK_FUNCTION uint32_t lk_meet_boxes(const lk_slab_ray *ray, __global const uint4 *node) {
    float4 head = as_float4(node[0]);
    uint4 tail = node[1];
    float3 distance = head.xyz - ray->origin;
    float3 step = (float3)(head.w, as_float(tail.x), as_float(tail.y));
    // Rounding, here and in the triangle test, grows with the distance to the furthest corner.
    float3 reach = mad(step, (float3)(255.0f), fabs(distance));
    float margin = fmax(fmax(reach.x, reach.y), reach.z) * 0x1p-19f;
    float3 inverse = ray->inverse * ray->scale;
    float start = ray->start * ray->scale;
    lk_slabs x = lk_slabs_of(node[2], distance.x, step.x, margin, inverse.x, start);
    lk_slabs y = lk_slabs_of(node[3], distance.y, step.y, margin, inverse.y, start);
    lk_slabs z = lk_slabs_of(node[4], distance.z, step.z, margin, inverse.z, start);
    uint32_t slots = 0;
#pragma unroll
    for (int slot = LK_TREE_WIDTH - 1; slot >= 0; slot--) {
        float gap =
            lk_gap_between(lk_crossings(&x, slot), lk_crossings(&y, slot), lk_crossings(&z, slot));
        slots = lk_append_sign(slots, gap);
    }
    return slots * 0x01010101u & tail.w;
}

// Moves the bit of each slot to slot ^ octant, which puts the nearer children in the lower bits.
LK_FUNCTION uint32_t lk_order_slots(uint32_t slots, uint32_t octant) {
    slots = bitselect(slots << (octant & 1), slots >> (octant & 1), 0x55555555u);
    slots = bitselect(slots << (octant & 2), slots >> (octant & 2), 0x33333333u);
    return bitselect(slots << (octant & 4), slots >> (octant & 4), 0x0f0f0f0fu);
}

LK_FUNCTION uint32_t lk_bits_below(uint32_t bits, uint32_t place) {
    return popcount(bits & ((1u << place) - 1));
}

// Children of one node that are still to be visited.
typedef struct lk_siblings {
    uint32_t first_row;
    uint32_t slots; // the waiting ones in ray order in the low byte, and all in the next byte
} lk_siblings;

// Takes the nearest of the siblings, and returns its row.
LK_FUNCTION uint32_t lk_take_sibling(lk_siblings *siblings, uint32_t octant) {
    uint32_t slot = lk_lowest_set_bit(siblings->slots) ^ octant;
    siblings->slots &= siblings->slots - 1;
    return siblings->first_row + LK_NODE_ROWS * lk_bits_below(siblings->slots >> 8, slot);
}

// The nodes that a ray has yet to visit, but for those on its stack.
typedef struct lk_agenda {
    lk_siblings siblings; // none are waiting only if the stack is empty too
    uint32_t stack_size;
} lk_agenda;

LK_FUNCTION bool lk_any_waiting(lk_siblings siblings) {
    return siblings.slots & 255u;
}

// Triangles of one node that are still to be tested.
typedef struct lk_leaves {
    uint32_t first_row;
    uint32_t contents;
    uint32_t waiting; // bits of the contents
} lk_leaves;

// Each level of the tree puts at most one entry on the stack.
LK_FUNCTION lk_leaves lk_visit_node(__global const uint4 *rows, const lk_slab_ray *ray,
                                    lk_agenda *agenda, lk_siblings *stack) {
    __global const uint4 *node = rows + lk_take_sibling(&agenda->siblings, ray->octant);
    uint32_t met = lk_meet_boxes(ray, node);
    uint32_t first_row = node[1].z;
    uint32_t contents = node[1].w;
    uint32_t inner = contents >> LK_INNER_SHIFT;
    if (met >> LK_INNER_SHIFT) {
        if (lk_any_waiting(agenda->siblings)) {
            stack[agenda->stack_size++] = agenda->siblings;
        }
        agenda->siblings.first_row = first_row;
        agenda->siblings.slots = lk_order_slots(met >> LK_INNER_SHIFT, ray->octant) | inner << 8;
    } else if (!lk_any_waiting(agenda->siblings) && agenda->stack_size > 0) {
        agenda->siblings = stack[--agenda->stack_size];
    }
    lk_leaves leaves = {first_row + LK_NODE_ROWS * popcount(inner), contents,
                        met & ((1u << LK_INNER_SHIFT) - 1)};
    return leaves;
}

// Takes one of the waiting triangles, and returns its first row.
LK_FUNCTION uint32_t lk_take_triangle(lk_leaves *leaves) {
    uint32_t place = lk_bits_below(leaves->contents, lk_lowest_set_bit(leaves->waiting));
    leaves->waiting &= leaves->waiting - 1;
    return leaves->first_row + LK_TRIANGLE_ROWS * place;
}

typedef struct lk_finding {
    lk_hit hit;
    lk_blocking blocking;
} lk_finding;

// Notes what a triangle does to the ray. A shadow ray keeps its length, and ends on what is solid.
LK_FUNCTION void lk_note_hit(const lk_data *data, lk_hit hit, float start, bool shadow,
                             lk_finding *found) {
    bool wins_tie = hit.t == found->hit.t && found->hit.triangle != LK_NONE &&
                    hit.triangle < found->hit.triangle;
    if (!(hit.t > start && (hit.t < found->hit.t || wins_tie))) {
        return;
    }
    lk_blocking blocking = LK_SOLID;
    if (hit.triangle >= data->tracer->opaque_count) {
        blocking = lk_blocking_at(data, hit.triangle, hit.u, hit.v);
    }
    if (blocking != LK_CLEAR && shadow) {
        found->blocking = blocking;
    } else if (blocking != LK_CLEAR) {
        found->hit = hit;
    }
}

LK_FUNCTION lk_finding lk_walk(const lk_data *data, lk_ray ray, bool shadow) {
    lk_finding found = {{LK_NONE, ray.end, 0.0f, 0.0f, 0}, LK_CLEAR};
    if (!lk_is_traceable(ray)) {
        return found;
    }
    float3 origin = (float3)(ray.origin.x, ray.origin.y, ray.origin.z);
    float3 direction = (float3)(ray.direction.x, ray.direction.y, ray.direction.z);
    float largest = lk_largest(lk_abs(ray.direction));
    float start = lk_max(ray.start, 0.0f);
    lk_slab_ray slab_ray = lk_slab_ray_of(origin, direction, largest, start, ray.end);
    lk_sheared_ray sheared_ray = lk_sheared_ray_of(origin, direction, largest);
    __global const uint4 *rows = data->tracer->rows;

    lk_siblings stack[LK_TREE_DEPTH];
    lk_agenda agenda = {.siblings = {.first_row = 0, .slots = 1}};
    lk_leaves leaves = {0};
    // At most one node and one triangle to a turn, so that neighbouring rays wait little for a ray
    // that has many triangles to test.
    do {
        if (!leaves.waiting) {
            leaves = lk_visit_node(rows, &slab_ray, &agenda, stack);
        }
        lk_hit hit;
        if (leaves.waiting &&
            lk_meet_triangle(&sheared_ray, rows + lk_take_triangle(&leaves), &hit)) {
            lk_note_hit(data, hit, start, shadow, &found);
            lk_end_slab_ray(&slab_ray, shadow ? ray.end : found.hit.t);
        }
    } while (found.blocking != LK_SOLID && (leaves.waiting || lk_any_waiting(agenda.siblings)));
    return found;
}

LK_FUNCTION lk_hit lk_trace(const lk_data *data, lk_ray ray) {
    return lk_walk(data, ray, false).hit;
}

LK_FUNCTION lk_blocking lk_occluded(const lk_data *data, lk_ray ray) {
    return lk_walk(data, ray, true).blocking;
}

LK_FUNCTION void lk_trace_lanes(const lk_data *data, const lk_rays *rays, lk_hit *hits) {
    hits[0] = lk_trace(data, lk_get_lane(rays, 0));
}

LK_FUNCTION void lk_occluded_lanes(const lk_data *data, const lk_rays *rays,
                                   lk_blocking *blocking) {
    blocking[0] = lk_occluded(data, lk_get_lane(rays, 0));
}
