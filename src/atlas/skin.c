#include "atlas/skin.h"

#include "base/jobs.h"
#include "base/sort.h"

// Cosines. Shading normals more than 8 degrees apart make a hard edge, and so does a fold of
// nearly a right angle, whatever the normals say.
static const double SMOOTH_SHADING = 0.99;
static const double SHARPEST_FOLD = 0.1;

// Facets narrower than a texel, as on a moulding, join up to 20 degrees, and those under half a
// texel up to 45. They could not show the step, and a chart for each would be mostly gutter.
static const double SMOOTH_WHEN_NARROW = 0.94;
static const double SMOOTH_WHEN_TINY = 0.7;

// A triangle has no area if its height is below both of these.
static const double THIN_BY_LENGTH = 1e-5;
static const double THIN_IN_TEXELS = 1e-3;

// The cosine between the faces at a T-junction, and the texels between their edges.
static const double FLUSH = 0.9999;
static const double WIDEST_CRACK = 0.01;

enum {
    GRAIN = 1 << 14,
    MOST_OPEN_EDGES = 16, // that are tried at one vertex
};

typedef struct builder {
    lk_context *context;
    lk_arena scratch;
    const lk_scene_instance *instance;
    uint32_t uv_source;
    lk_skin *skin;
    lk_xyz *normals;     // for each vertex; zero where the mesh has none
    uint32_t *originals; // each corner's vertex before welding
    uint64_t *keys;      // the two vertices of each of `edges`
    uint32_t *edges;
    size_t edge_count;
    bool *is_left_out; // for each triangle
    bool *is_open;     // for each edge: no other has the same ends
} builder;

lk_xyz lk_primitive_area_vector(const lk_scene_primitive *primitive, size_t triangle) {
    const uint32_t *indices = &primitive->indices[3 * triangle];
    lk_xyz a = lk_xyz_of(&primitive->positions[3 * (size_t)indices[0]]);
    lk_xyz b = lk_xyz_of(&primitive->positions[3 * (size_t)indices[1]]);
    lk_xyz c = lk_xyz_of(&primitive->positions[3 * (size_t)indices[2]]);
    return lk_xyz_cross(lk_xyz_sub(b, a), lk_xyz_sub(c, a));
}

// Copies only the vertices in use, since many primitives may share one large array of them.
static void copy_primitive(builder *b, const lk_scene_primitive *primitive, const lk_axes *axes,
                           uint32_t *copies) {
    bool left_out = !lk_is_lightmapped(b->instance, primitive);
    lk_skin *skin = b->skin;
    lk_axes normal_axes = lk_axes_for_normals(axes);
    uint32_t first_vertex = skin->vertex_count;
    for (size_t i = 0; i < 3 * (size_t)primitive->triangle_count; i++) {
        size_t source = primitive->indices[i];
        if (copies[source] <= first_vertex) {
            uint32_t vertex = skin->vertex_count++;
            copies[source] = vertex + 1;
            skin->positions[vertex] =
                lk_axes_apply(axes, lk_xyz_of(&primitive->positions[3 * source]));
            if (primitive->normals) {
                lk_xyz normal = lk_xyz_of(&primitive->normals[3 * source]);
                b->normals[vertex] = lk_xyz_unit(lk_axes_apply(&normal_axes, normal));
            }
        }
        size_t corner = 3 * (size_t)primitive->first_triangle + i;
        skin->vertices[corner] = b->originals[corner] = copies[source] - 1;
        skin->twins[corner] = skin->bridges[2 * corner] = skin->bridges[2 * corner + 1] =
            LK_NO_EDGE;
        b->is_left_out[corner / 3] = left_out;
        if (skin->authored) {
            skin->authored[corner] =
                lk_xy_of(&primitive->uv_sets[b->uv_source - LK_UV_SET(0)][2 * source]);
        }
    }
}

// As in shading, a normal of no length or one that points into the surface gives way to the face's.
static lk_xyz shading_normal(const builder *b, uint32_t corner) {
    lk_xyz face = b->skin->faces[corner / 3];
    lk_xyz normal = b->normals[b->originals[corner]];
    return lk_xyz_dot(normal, face) > 0.01 ? normal : face;
}

static void measure_triangles(void *data, size_t begin, size_t end) {
    const builder *b = data;
    lk_skin *skin = b->skin;
    for (uint32_t triangle = (uint32_t)begin; triangle < end; triangle++) {
        lk_xyz origin = lk_corner_position(skin, 3 * triangle);
        lk_xyz first = lk_xyz_sub(lk_corner_position(skin, 3 * triangle + 1), origin);
        lk_xyz second = lk_xyz_sub(lk_corner_position(skin, 3 * triangle + 2), origin);
        lk_xyz normal = lk_xyz_cross(first, second);
        double twice_area = lk_xyz_length(normal);
        double length = lk_greater(lk_greater(lk_xyz_length(first), lk_xyz_length(second)),
                                   lk_xyz_distance(first, second));
        if (!b->is_left_out[triangle] &&
            twice_area > length * lk_lesser(THIN_BY_LENGTH * length, THIN_IN_TEXELS)) {
            skin->areas[triangle] = twice_area / 2;
            skin->faces[triangle] = lk_xyz_scale(normal, 1 / twice_area);
            lk_xyz sum = {0};
            for (uint32_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
                sum = lk_xyz_add_scaled(sum, shading_normal(b, corner), 1);
            }
            skin->shadings[triangle] = lk_xyz_unit(sum);
        }
    }
}

static bool shaded_alike(const builder *b, uint32_t edge, uint32_t other) {
    const lk_skin *skin = b->skin;
    double cosine =
        lk_lesser(lk_xyz_dot(shading_normal(b, edge), shading_normal(b, lk_next_corner(other))),
                  lk_xyz_dot(shading_normal(b, lk_next_corner(edge)), shading_normal(b, other)));
    double width = 2 * lk_greater(skin->areas[edge / 3], skin->areas[other / 3]) /
                   lk_xyz_length(lk_edge_vector(skin, edge));
    return cosine >= (width < 0.5 ? SMOOTH_WHEN_TINY
                      : width < 1 ? SMOOTH_WHEN_NARROW
                                  : SMOOTH_SHADING);
}

static bool share_authored_uv(const lk_skin *skin, uint32_t a, uint32_t b) {
    return !skin->authored || lk_xy_equal(skin->authored[a], skin->authored[b]);
}

static void join_if_smooth(const builder *b, uint32_t edge, uint32_t other) {
    lk_skin *skin = b->skin;
    if (skin->vertices[edge] != skin->vertices[other] && skin->twins[edge] == LK_NO_EDGE &&
        skin->twins[other] == LK_NO_EDGE &&
        lk_xyz_dot(skin->faces[edge / 3], skin->faces[other / 3]) > SHARPEST_FOLD &&
        share_authored_uv(skin, edge, lk_next_corner(other)) &&
        share_authored_uv(skin, lk_next_corner(edge), other) && shaded_alike(b, edge, other)) {
        skin->twins[edge] = other;
        skin->twins[other] = edge;
    }
}

// Whether four triangles on an edge are the fronts and backs of two, as in leaves and cloth.
static bool is_two_sided(const lk_skin *skin, const uint32_t edges[4]) {
    int pairs = 0;
    for (int i = 0; i < 4; i++) {
        for (int j = 0; j < i; j++) {
            pairs += skin->vertices[edges[i]] != skin->vertices[edges[j]] &&
                     skin->vertices[lk_previous_corner(edges[i])] ==
                         skin->vertices[lk_previous_corner(edges[j])];
        }
    }
    return pairs == 2;
}

static void join_edges(void *data, size_t begin, size_t end) {
    const builder *b = data;
    for (size_t first = begin; first < end; first++) {
        if (first > 0 && b->keys[first] == b->keys[first - 1]) {
            continue;
        }
        size_t count = lk_run_length(&b->keys[first], b->edge_count - first);
        const uint32_t *edges = &b->edges[first];
        b->is_open[edges[0]] = count == 1;
        if (count == 2 || (count == 4 && is_two_sided(b->skin, edges))) {
            for (size_t i = 0; i < count; i++) {
                for (size_t j = 0; j < i; j++) {
                    join_if_smooth(b, edges[i], edges[j]);
                }
            }
        }
    }
}

static bool find_twins(builder *b) {
    const lk_skin *skin = b->skin;
    for (uint32_t edge = 0; edge < 3 * skin->triangle_count; edge++) {
        if (skin->areas[edge / 3] > 0) {
            uint64_t from = skin->vertices[edge];
            uint64_t to = skin->vertices[lk_next_corner(edge)];
            b->keys[b->edge_count] = from < to ? from << 32 | to : to << 32 | from;
            b->edges[b->edge_count++] = edge;
        }
    }
    return lk_sort_by_key(b->context, b->keys, b->edges, b->edge_count) &&
           lk_parallel_for(b->context, b->edge_count, GRAIN, join_edges, b);
}

// `arriving` ends at the vertex where `leaving` starts.
static void bridge_if_flush(const builder *b, uint32_t leaving, uint32_t arriving) {
    lk_skin *skin = b->skin;
    uint32_t *at_start = &skin->bridges[2 * (size_t)leaving];
    uint32_t *at_end = &skin->bridges[2 * (size_t)arriving + 1];
    if (*at_start != LK_NO_EDGE || *at_end != LK_NO_EDGE || leaving / 3 == arriving / 3 ||
        lk_xyz_dot(skin->faces[leaving / 3], skin->faces[arriving / 3]) < FLUSH) {
        return;
    }
    lk_xyz out = lk_edge_vector(skin, leaving);
    lk_xyz in = lk_edge_vector(skin, arriving);
    double longer = lk_greater(lk_xyz_length(out), lk_xyz_length(in));
    uint32_t corner = lk_next_corner(arriving);
    if (lk_xyz_dot(out, in) < 0 && lk_xyz_length(lk_xyz_cross(out, in)) < WIDEST_CRACK * longer &&
        lk_xyz_dot(shading_normal(b, leaving), shading_normal(b, corner)) >= SMOOTH_SHADING &&
        share_authored_uv(skin, leaving, corner)) {
        *at_start = arriving;
        *at_end = leaving;
    }
}

// The two sides of a T-junction nearly always have one end in common.
static bool find_bridges(builder *b) {
    const lk_skin *skin = b->skin;
    uint32_t edge_count = 3 * skin->triangle_count;
    uint32_t *firsts = LK_NEW(b->context, &b->scratch, uint32_t, skin->vertex_count); // 1 + an edge
    uint32_t *nexts = b->edges;
    for (uint32_t edge = 0; firsts && edge < edge_count; edge++) {
        if (b->is_open[edge]) {
            nexts[edge] = firsts[skin->vertices[edge]];
            firsts[skin->vertices[edge]] = edge + 1;
        }
    }
    for (uint32_t edge = 0; firsts && edge < edge_count; edge++) {
        uint32_t link = b->is_open[edge] ? firsts[skin->vertices[lk_next_corner(edge)]] : 0;
        for (int tried = 0; link && tried < MOST_OPEN_EDGES; tried++, link = nexts[link - 1]) {
            bridge_if_flush(b, link - 1, edge);
        }
    }
    return firsts != NULL;
}

static bool copy_mesh(builder *b, lk_arena *arena, const lk_scene_mesh *mesh, const lk_axes *axes) {
    size_t vertex_count = 0;
    size_t most_vertices = 0;
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        size_t vertices = mesh->primitives[i].vertex_count;
        size_t corners = 3 * (size_t)mesh->primitives[i].triangle_count;
        vertex_count += vertices < corners ? vertices : corners;
        most_vertices = vertices > most_vertices ? vertices : most_vertices;
    }
    b->skin->positions = LK_NEW(b->context, arena, lk_xyz, vertex_count);
    b->normals = LK_NEW(b->context, &b->scratch, lk_xyz, vertex_count);
    uint32_t *copies = LK_NEW(b->context, &b->scratch, uint32_t, most_vertices);
    if (lk_failed(b->context)) {
        return false;
    }
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        copy_primitive(b, &mesh->primitives[i], axes, copies);
    }
    return true;
}

bool lk_make_skin(lk_context *context, lk_arena *arena, const lk_scene_mesh *mesh,
                  const lk_scene_instance *instance, const lk_axes *to_texels, uint32_t uv_source,
                  lk_skin *skin) {
    size_t count = mesh->triangle_count;
    *skin = (lk_skin){
        .triangle_count = mesh->triangle_count,
        .vertices = LK_NEW(context, arena, uint32_t, 3 * count),
        .twins = LK_NEW(context, arena, uint32_t, 3 * count),
        .bridges = LK_NEW(context, arena, uint32_t, 6 * count),
        .authored = uv_source ? LK_NEW(context, arena, lk_xy, 3 * count) : NULL,
        .areas = LK_NEW(context, arena, double, count),
        .faces = LK_NEW(context, arena, lk_xyz, count),
        .shadings = LK_NEW(context, arena, lk_xyz, count),
    };
    builder b = {.context = context, .instance = instance, .uv_source = uv_source, .skin = skin};
    b.is_left_out = LK_NEW(context, &b.scratch, bool, count);
    b.is_open = LK_NEW(context, &b.scratch, bool, 3 * count);
    b.originals = LK_NEW(context, &b.scratch, uint32_t, 3 * count);
    b.keys = LK_NEW(context, &b.scratch, uint64_t, 3 * count);
    b.edges = LK_NEW(context, &b.scratch, uint32_t, 3 * count);
    bool made = copy_mesh(&b, arena, mesh, to_texels) && lk_weld(context, skin) &&
                lk_parallel_for(context, count, GRAIN, measure_triangles, &b) && find_twins(&b) &&
                find_bridges(&b);
    lk_arena_free(&b.scratch);
    return made;
}

double lk_stretch_of(const lk_skin *skin, uint32_t triangle, const lk_xy uvs[3]) {
    double area = skin->areas[triangle];
    double growth = lk_xy_area(uvs[0], uvs[1], uvs[2]) / area;
    if (!(growth > 0)) {
        return INFINITY;
    }
    lk_xyz a = lk_edge_vector(skin, 3 * triangle);
    lk_xyz b = lk_edge_vector(skin, 3 * triangle + 1);
    lk_xy p = lk_xy_sub(uvs[1], uvs[0]);
    lk_xy q = lk_xy_sub(uvs[2], uvs[1]);
    double squares = (lk_xy_dot(p, p) * lk_xyz_dot(b, b) + lk_xy_dot(q, q) * lk_xyz_dot(a, a) -
                      2 * lk_xy_dot(p, q) * lk_xyz_dot(a, b)) /
                     (4 * area * area);
    double excess = lk_greater(squares - 2 * growth, 0);
    double most = (sqrt(excess + 4 * growth) + sqrt(excess)) / 2;
    return lk_greater(lk_greater(most, most / growth), lk_greater(growth, 1 / growth));
}
