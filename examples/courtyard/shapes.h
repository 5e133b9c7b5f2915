// Simple solids, appended to a list of triangles.
#ifndef COURTYARD_SHAPES_H
#define COURTYARD_SHAPES_H

#include <luxkiln.h>

#define PI 3.14159265f

enum {
    MAX_VERTICES = 1 << 15,
};

typedef struct vec3 {
    float x, y, z;
} vec3;

// Three vertices to a triangle.
typedef struct shape {
    uint32_t vertex_count;
    vec3 positions[MAX_VERTICES];
    vec3 normals[MAX_VERTICES];
    float uvs[MAX_VERTICES][2];
} shape;

// A point of an outline that is turned about a vertical axis. Two equal points make a sharp edge.
typedef struct ring {
    float radius, height;
} ring;

// A flat face, counter-clockwise from the front. Its UVs are its x and z, in metres.
void add_quad(shape *s, vec3 a, vec3 b, vec3 c, vec3 d);

void add_box(shape *s, vec3 low, vec3 high);

// The outline runs from the bottom up.
void add_lathe(shape *s, vec3 base, const ring *outline, size_t ring_count, int sides);

void add_ball(shape *s, vec3 centre, float radius, int sides);

// A wall along x, from y = 0 up, with a half circle about the origin cut out of it.
void add_arch(shape *s, float width, float height, float thickness, float radius);

// The half disc that fills an arch. Its UVs are its x and y, times `repeats`.
void add_lunette(shape *s, float radius, float repeats);

// The underside of two half cylinders that cross above the origin.
void add_groin_vault(shape *s, float radius);

// Leaves scattered through the outer part of a ball.
void add_leaves(shape *s, vec3 centre, float radius, int count);

// Point `number` of `count` that are spread evenly over a sphere.
vec3 point_on_sphere(vec3 centre, float radius, int number, int count);

#endif
