// Scenes with known answers. A case is written once, around the origin, and is baked through the
// public API in several poses: turned, moved by kilometres and at other texel sizes.
// LUXKILN_DEVICE names the device, such as "opencl:0"; the default is "cpu".
#ifndef TESTS_SUPPORT_STAGE_H
#define TESTS_SUPPORT_STAGE_H

#include "kernel/vector.h"
#include "luxkiln.h"
#include "support/check.h"

enum {
    POSE_COUNT = 3,
    MAX_EXPECTATIONS = 512,
};

typedef struct expectation {
    lk_vec3 position, normal, lux;
    float within;      // lux
    float step_within; // if above 0: how far the error may differ from the previous point's, in lux
} expectation;

typedef struct stage {
    lk_scene *scene;
    const struct pose *pose;
    lk_bake_desc desc; // the pose scales its texel size, which starts at 0.1 m

    // For the nodes that are added next.
    const char *node_name;
    lk_node_settings node_settings;

    // What a case may ask for beside its expectations.
    float mean_within;   // the share by which the sum of all readings may be off
    float area;          // m², which must have the texel size that was asked for
    const char *warning; // part of one that the bake must give
    bool through_folder; // read the light from a saved bake

    size_t count;
    expectation expectations[MAX_EXPECTATIONS];
} stage;

typedef struct scene_case {
    void (*build)(stage *s);
} scene_case;

// An entry for cmocka's list of tests.
#define CASE(function)                                                                             \
    {                                                                                              \
        .name = #function, .test_func = run_case, .initial_state = &(scene_case) {                 \
            function                                                                               \
        }                                                                                          \
    }
void run_case(void **state);

stage *open_stage(int pose_number);
lk_bake *bake_stage(const stage *s);
void close_stage(stage *s);

// Its front is towards u × v. Texture coordinates run from 0 to 1 along `u` and `v`.
typedef struct quad {
    lk_vec3 corner, u, v;
} quad;

typedef struct box {
    lk_vec3 low, high;
    bool inward; // the faces look into it
} box;

// A level rectangle around a point, facing up.
quad level_quad(lk_vec3 centre, float width, float depth);
quad flipped(quad q);
lk_vec3 point_on(quad q, float u, float v);
lk_vec3 normal_of(quad q);
quad face_of(box b, int face);

lk_material_id add_material(stage *s, lk_material_desc desc);
lk_material_id add_grey(stage *s, float albedo);
lk_texture_id add_texture(stage *s, lk_texture_desc desc);
lk_mesh_id add_mesh(stage *s, lk_primitive_desc primitive);
lk_mesh_id add_quad_mesh(stage *s, quad q, lk_material_id material, const float *color);
void add_instance(stage *s, lk_mesh_id mesh, lk_vec3 scale, lk_vec3 shift);
void add_shape(stage *s, lk_mesh_id mesh);
void add_quad(stage *s, quad q, lk_material_id material);
void add_box(stage *s, box b, lk_material_id material);
void add_light(stage *s, lk_light_desc desc);
void add_lamp(stage *s, lk_vec3 position, float candela);
void add_sun(stage *s, lk_vec3 towards_sun, float lux, float angle);
void set_sky(stage *s, lk_sky_desc desc);

// A direction of the case, in the posed scene.
lk_vec3 posed_direction(const stage *s, lk_vec3 direction);

void expect(stage *s, lk_vec3 position, lk_vec3 normal, lk_vec3 lux, float within);

// For a point that faces up, within a share of the brightest channel.
void expect_level(stage *s, lk_vec3 position, lk_vec3 lux, float share);

// The same light all over a quad, out to its edges and corners.
void expect_even(stage *s, quad q, float lux, float within);

#endif
