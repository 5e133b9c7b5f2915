// Worlds of flat charts, laid out by hand, for testing the stages that work on texels.
#ifndef TESTS_SUPPORT_FLAT_WORLD_H
#define TESTS_SUPPORT_FLAT_WORLD_H

#include "world/world.h"

enum {
    FLAT_GUTTER = 2,
};

// A world with two square atlases and texels of 1 m. Release it with lk_arena_free.
lk_world make_flat_world(uint32_t atlas_size, uint32_t most_triangles);

// A convex polygon in the plane z = 0, counter-clockwise, and how it lies in an atlas.
typedef struct flat_chart {
    int corner_count;
    lk_vec2 corners[4];
    uint32_t atlas;
    lk_vec2 place; // of the first corner, in texels
    float turn;    // radians
    float zoom;    // texels in a metre; default 1
    bool mirrored;
} flat_chart;

flat_chart flat_rectangle(float x, float y, float width, float height, lk_vec2 place);

void add_flat_chart(lk_world *world, const flat_chart *chart);

// The light at a point of the plane.
typedef lk_vec3 (*light_field)(double x, double y);

// Gives each covered texel the field's mean over its covered part, off by up to `noise` of that.
lk_lightmaps light_flat_world(const lk_world *world, light_field field, double noise);

// What an engine would read at a point of the plane, on one chart.
lk_vec3 read_flat_chart(const lk_world *world, const lk_lightmaps *lightmaps,
                        const flat_chart *chart, double x, double y);

#endif
