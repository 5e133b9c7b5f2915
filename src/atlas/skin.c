#include "atlas/skin.h"

#include "base/jobs.h"
#include "base/sort.h"

// Cosines. Shading normals more than 8 degrees apart make a hard edge, and so does a fold of
// nearly a right angle, whatever the normals say.
static const double SMOOTH_SHADING = 0.99;
static const double SHARPEST_FOLD = 0.1;

// Facets narrower than a texel, as on a moulding, join up to 20 degrees. They could not show the
// step, and a chart for each would be mostly gutter.
static const double SMOOTH_WHEN_NARROW = 0.94;

// A triangle has no area if its height is below both of these.
static const double THIN_BY_LENGTH = 1e-5;
static const double THIN_IN_TEXELS = 1e-3;

enum {
    GRAIN = 1 << 14,
};

typedef struct builder {
    lk_context *context;
    lk_arena scratch;
    lk_skin *skin;
    lk_xyz *normals;     // for each vertex; zero where the mesh has none
    uint32_t *originals; // each corner's vertex before welding
    uint64_t *keys;      // the two vertices of each of `edges`
    uint32_t *edges;
    size_t edge_count;
} builder;

lk_xyz lk_area_vector(const lk_scene_primitive *primitive, size_t triangle) {
    const uint32_t *indices = &primitive->indices[3 * triangle];
    lk_xyz a = lk_xyz_of(&primitive->positions[3 * (size_t)indices[0]]);
    lk_xyz b = lk_xyz_of(&primitive->positions[3 * (size_t)indices[1]]);
    lk_xyz c = lk_xyz_of(&primitive->positions[3 * (size_t)indices[2]]);
    return lk_xyz_cross(lk_xyz_sub(b, a), lk_xyz_sub(c, a));
}

// Copies only the vertices in use, since many primitives may share one large array of them.
static void copy_primitive(builder *b, const lk_scene_primitive *primitive, const lk_axes *axes,
                           uint32_t *copies) {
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
        skin->twins[corner] = LK_NO_EDGE;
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
        if (twice_area > length * lk_lesser(THIN_BY_LENGTH * length, THIN_IN_TEXELS)) {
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
    return cosine >= (width < 1 ? SMOOTH_WHEN_NARROW : SMOOTH_SHADING);
}

static void join_if_smooth(const builder *b, uint32_t edge, uint32_t other) {
    lk_skin *skin = b->skin;
    if (skin->vertices[edge] != skin->vertices[other] && skin->twins[edge] == LK_NO_EDGE &&
        skin->twins[other] == LK_NO_EDGE &&
        lk_xyz_dot(skin->faces[edge / 3], skin->faces[other / 3]) > SHARPEST_FOLD &&
        shaded_alike(b, edge, other)) {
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
        size_t count = 1;
        while (first + count < b->edge_count && b->keys[first + count] == b->keys[first]) {
            count++;
        }
        const uint32_t *edges = &b->edges[first];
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
                  const lk_axes *to_texels, lk_skin *skin) {
    size_t count = mesh->triangle_count;
    *skin = (lk_skin){
        .triangle_count = mesh->triangle_count,
        .vertices = LK_NEW(context, arena, uint32_t, 3 * count),
        .twins = LK_NEW(context, arena, uint32_t, 3 * count),
        .areas = LK_NEW(context, arena, double, count),
        .faces = LK_NEW(context, arena, lk_xyz, count),
        .shadings = LK_NEW(context, arena, lk_xyz, count),
    };
    builder b = {.context = context, .skin = skin};
    b.originals = LK_NEW(context, &b.scratch, uint32_t, 3 * count);
    b.keys = LK_NEW(context, &b.scratch, uint64_t, 3 * count);
    b.edges = LK_NEW(context, &b.scratch, uint32_t, 3 * count);
    bool made = copy_mesh(&b, arena, mesh, to_texels) && lk_weld(context, skin) &&
                lk_parallel_for(context, count, GRAIN, measure_triangles, &b) && find_twins(&b);
    lk_arena_free(&b.scratch);
    return made;
}
