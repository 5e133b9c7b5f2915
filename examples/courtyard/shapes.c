#include "shapes.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    ARC_STEPS = 32,
    MAX_BALL_RINGS = 17,
};

typedef struct vertex {
    vec3 position, normal;
    float uv[2];
} vertex;

static vec3 moved(vec3 from, vec3 direction, float distance) {
    return (vec3){from.x + direction.x * distance, from.y + direction.y * distance,
                  from.z + direction.z * distance};
}

static vec3 cross(vec3 a, vec3 b) {
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static float length(vec3 v) {
    return sqrtf(v.x * v.x + v.y * v.y + v.z * v.z);
}

static vec3 unit(vec3 v) {
    return moved((vec3){0}, v, 1 / length(v));
}

// Leaves out a triangle that has no area, as at the pole of a ball.
static void add_triangle(shape *s, vertex a, vertex b, vertex c) {
    vec3 area = cross(moved(b.position, a.position, -1), moved(c.position, a.position, -1));
    if (length(area) < 1e-7f) {
        return;
    }
    if (s->vertex_count + 3 > MAX_VERTICES) {
        fprintf(stderr, "courtyard: a shape has more than %d vertices\n", MAX_VERTICES);
        exit(EXIT_FAILURE);
    }
    const vertex corners[] = {a, b, c};
    for (int i = 0; i < 3; i++, s->vertex_count++) {
        s->positions[s->vertex_count] = corners[i].position;
        s->normals[s->vertex_count] = unit(corners[i].normal);
        s->uvs[s->vertex_count][0] = corners[i].uv[0];
        s->uvs[s->vertex_count][1] = corners[i].uv[1];
    }
}

static vertex at(vec3 position, vec3 normal) {
    return (vertex){position, normal, {position.x, position.z}};
}

static void add_smooth_quad(shape *s, vertex a, vertex b, vertex c, vertex d) {
    add_triangle(s, a, b, c);
    add_triangle(s, a, c, d);
}

void add_quad(shape *s, vec3 a, vec3 b, vec3 c, vec3 d) {
    vec3 normal = cross(moved(c, a, -1), moved(d, b, -1));
    add_smooth_quad(s, at(a, normal), at(b, normal), at(c, normal), at(d, normal));
}

void add_box(shape *s, vec3 low, vec3 high) {
    static const int faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    vec3 corners[8];
    for (int i = 0; i < 8; i++) {
        corners[i] = (vec3){i & 1 ? high.x : low.x, i & 2 ? high.y : low.y, i & 4 ? high.z : low.z};
    }
    for (int i = 0; i < 6; i++) {
        const int *face = faces[i];
        add_quad(s, corners[face[0]], corners[face[1]], corners[face[2]], corners[face[3]]);
    }
}

static vec3 outline_direction(ring from, ring to) {
    vec3 step = {to.radius - from.radius, to.height - from.height, 0};
    return length(step) > 0 ? unit(step) : step;
}

static vertex lathe_vertex(vec3 base, const ring *outline, size_t ring_count, size_t index,
                           float angle) {
    ring here = outline[index];
    vec3 before = outline_direction(outline[index > 0 ? index - 1 : index], here);
    vec3 after = outline_direction(here, outline[index + 1 < ring_count ? index + 1 : index]);
    vec3 along = moved(before, after, 1);
    vec3 offset = {here.radius * sinf(angle), here.height, here.radius * cosf(angle)};
    return at(moved(base, offset, 1),
              (vec3){along.y * sinf(angle), -along.x, along.y * cosf(angle)});
}

void add_lathe(shape *s, vec3 base, const ring *outline, size_t ring_count, int sides) {
    for (int side = 0; side < sides; side++) {
        float left = 2 * PI * (float)side / (float)sides;
        float right = 2 * PI * (float)((side + 1) % sides) / (float)sides;
        for (size_t i = 0; i + 1 < ring_count; i++) {
            add_smooth_quad(s, lathe_vertex(base, outline, ring_count, i, left),
                            lathe_vertex(base, outline, ring_count, i, right),
                            lathe_vertex(base, outline, ring_count, i + 1, right),
                            lathe_vertex(base, outline, ring_count, i + 1, left));
        }
    }
}

// The direction of step `step` of `steps` over a half circle in the xy plane, from +x to -x.
static vec3 arc_direction(int step, int steps) {
    float angle = PI * (float)step / (float)steps;
    return (vec3){cosf(angle), step < steps ? sinf(angle) : 0, 0};
}

void add_ball(shape *s, vec3 centre, float radius, int sides) {
    ring outline[MAX_BALL_RINGS];
    int steps = sides / 2 < MAX_BALL_RINGS ? sides / 2 : MAX_BALL_RINGS - 1;
    for (int i = 0; i <= steps; i++) {
        vec3 direction = arc_direction(i, steps);
        outline[i] = (ring){radius * direction.y, -radius * direction.x};
    }
    add_lathe(s, centre, outline, (size_t)steps + 1, sides);
}

// A point on the inside of a half cylinder along z.
static vertex barrel_vertex(int step, float radius, float z) {
    vec3 direction = arc_direction(step, ARC_STEPS);
    return at(moved((vec3){0, 0, z}, direction, radius), moved((vec3){0}, direction, -1));
}

// The part of an arch's two faces that lies above the line from `right` to `left`.
static void add_spandrel(shape *s, vec3 right, vec3 left, float height, float half) {
    add_quad(s, (vec3){left.x, left.y, half}, (vec3){right.x, right.y, half},
             (vec3){right.x, height, half}, (vec3){left.x, height, half});
    add_quad(s, (vec3){right.x, right.y, -half}, (vec3){left.x, left.y, -half},
             (vec3){left.x, height, -half}, (vec3){right.x, height, -half});
}

void add_arch(shape *s, float width, float height, float thickness, float radius) {
    float half = thickness / 2;
    add_spandrel(s, (vec3){width / 2, 0, 0}, (vec3){radius, 0, 0}, height, half);
    add_spandrel(s, (vec3){-radius, 0, 0}, (vec3){-width / 2, 0, 0}, height, half);
    for (int step = 0; step < ARC_STEPS; step++) {
        vertex right = barrel_vertex(step, radius, half);
        vertex left = barrel_vertex(step + 1, radius, half);
        add_spandrel(s, right.position, left.position, height, half);
        add_smooth_quad(s, right, left, barrel_vertex(step + 1, radius, -half),
                        barrel_vertex(step, radius, -half));
    }
}

void add_lunette(shape *s, float radius, float repeats) {
    vertex fan[ARC_STEPS + 1];
    for (int step = 0; step <= ARC_STEPS; step++) {
        vec3 point = barrel_vertex(step, radius, 0).position;
        fan[step] = (vertex){point, {0, 0, 1}, {point.x * repeats, point.y * repeats}};
    }
    for (int step = 0; step < ARC_STEPS; step++) {
        add_triangle(s, (vertex){.normal = {0, 0, 1}}, fan[step], fan[step + 1]);
    }
}

static vertex turned(vertex v, int quarter_turns) {
    for (int i = 0; i < quarter_turns; i++) {
        v = at((vec3){v.position.z, v.position.y, -v.position.x},
               (vec3){v.normal.z, v.normal.y, -v.normal.x});
    }
    return v;
}

// Each of the four webs runs from a side of the square to its diagonals.
void add_groin_vault(shape *s, float radius) {
    for (int web = 0; web < 4; web++) {
        for (int step = 0; step < ARC_STEPS; step++) {
            vertex right = barrel_vertex(step, radius, radius);
            vertex left = barrel_vertex(step + 1, radius, radius);
            add_smooth_quad(s, turned(right, web), turned(left, web),
                            turned(barrel_vertex(step + 1, radius, fabsf(left.position.x)), web),
                            turned(barrel_vertex(step, radius, fabsf(right.position.x)), web));
        }
    }
}

// A spiral that turns by the golden angle.
vec3 point_on_sphere(vec3 centre, float radius, int number, int count) {
    float y = 1 - (2 * (float)number + 1) / (float)count;
    float across = sqrtf(1 - y * y);
    float angle = 2.39996323f * (float)number;
    return moved(centre, (vec3){across * cosf(angle), y, across * sinf(angle)}, radius);
}

void add_leaves(shape *s, vec3 centre, float radius, int count) {
    const float half_length = 0.075f, half_width = 0.034f;
    for (int i = 0; i < count; i++) {
        // Multiples of primes shuffle the spiral's points into unrelated directions.
        vec3 outwards = point_on_sphere((vec3){0}, 1, i, count);
        vec3 tilt = point_on_sphere((vec3){0}, 0.9f, i * 211 % count, count);
        vec3 normal = unit(moved(outwards, tilt, 1));
        vec3 along =
            unit(cross(normal, point_on_sphere((vec3){0}, 1, (i * 389 + 7) % count, count)));
        vec3 across = cross(normal, along);
        vec3 middle = moved(centre, outwards, radius * (1 - 0.005f * (float)(i * 37 % 83)));
        add_quad(s, moved(middle, along, half_length), moved(middle, across, half_width),
                 moved(middle, along, -half_length), moved(middle, across, -half_width));
    }
}
