#include "support/stage.h"

#include "support/workdir.h"

#include <stdlib.h>

typedef struct pose {
    const char *name;
    double axis[3], angle; // the axis has unit length
    double shift[3];
    float texel_factor;
} pose;

static const pose POSES[POSE_COUNT] = {
    {"as written", {0, 1, 0}, 0, {0, 0, 0}, 1},
    {"turned, with finer texels", {2.0 / 7, 3.0 / 7, 6.0 / 7}, 0.83, {0.37, -1.9, 2.3}, 0.7f},
    {"far away, with coarser texels", {-2.0 / 3, 1.0 / 3, 2.0 / 3}, 2.4, {-7400, 520, 9100}, 1.3f},
};

// Rodrigues' formula.
static void turn(const pose *p, lk_vec3 vector, double turned[3]) {
    const double *axis = p->axis;
    const double v[3] = {vector.x, vector.y, vector.z};
    double along = (axis[0] * v[0] + axis[1] * v[1] + axis[2] * v[2]) * (1 - cos(p->angle));
    for (int i = 0; i < 3; i++) {
        double across = axis[(i + 1) % 3] * v[(i + 2) % 3] - axis[(i + 2) % 3] * v[(i + 1) % 3];
        turned[i] = v[i] * cos(p->angle) + across * sin(p->angle) + axis[i] * along;
    }
}

static void place(const pose *p, lk_vec3 point, double placed[3]) {
    turn(p, point, placed);
    for (int i = 0; i < 3; i++) {
        placed[i] += p->shift[i];
    }
}

lk_vec3 posed_direction(const stage *s, lk_vec3 direction) {
    double turned[3];
    turn(s->pose, direction, turned);
    return lk_vec((float)turned[0], (float)turned[1], (float)turned[2]);
}

static void require(bool done, const lk_error *error) {
    if (!done) {
        fail_msg("%s", error->message);
    }
}

stage *open_stage(int pose_number) {
    const char *device = getenv("LUXKILN_DEVICE");
    stage *s = test_calloc(1, sizeof *s);
    lk_error error;
    s->scene = lk_scene_create(&error);
    require(s->scene, &error);
    s->pose = &POSES[pose_number];
    s->desc = (lk_bake_desc){.device = device ? device : "cpu", .texel_size = 0.1f};
    return s;
}

void close_stage(stage *s) {
    lk_scene_free(s->scene);
    test_free(s);
}

quad level_quad(lk_vec3 centre, float width, float depth) {
    return (quad){lk_add(centre, lk_vec(-width / 2, 0, depth / 2)), lk_vec(width, 0, 0),
                  lk_vec(0, 0, -depth)};
}

quad flipped(quad q) {
    return (quad){lk_add(q.corner, q.v), q.u, lk_scale(q.v, -1)};
}

lk_vec3 point_on(quad q, float u, float v) {
    return lk_add_scaled(lk_add_scaled(q.corner, q.u, u), q.v, v);
}

lk_vec3 normal_of(quad q) {
    return lk_normalize(lk_cross(q.u, q.v));
}

// Faces 0 to 2 are on the high side of x, y and z, and 3 to 5 on the low side.
quad face_of(box b, int face) {
    lk_vec3 size = lk_sub(b.high, b.low);
    lk_vec3 edges[3] = {{size.x, 0, 0}, {0, size.y, 0}, {0, 0, size.z}};
    bool high = face < 3;
    quad q = {high ? lk_add(b.low, edges[face]) : b.low, edges[(face + 1) % 3],
              edges[(face + 2) % 3]};
    return high == b.inward ? flipped(q) : q;
}

lk_material_id add_material(stage *s, lk_material_desc desc) {
    lk_error error;
    lk_material_id id = lk_scene_add_material(s->scene, &desc, &error);
    require(id.number, &error);
    return id;
}

lk_material_id add_grey(stage *s, float albedo) {
    return add_material(s, (lk_material_desc){.base_color = {albedo, albedo, albedo}});
}

lk_texture_id add_texture(stage *s, lk_texture_desc desc) {
    lk_error error;
    lk_texture_id id = lk_scene_add_texture(s->scene, &desc, &error);
    require(id.number, &error);
    return id;
}

lk_mesh_id add_mesh(stage *s, lk_primitive_desc primitive) {
    lk_error error;
    lk_mesh_desc desc = {.primitive_count = 1, .primitives = &primitive};
    lk_mesh_id id = lk_scene_add_mesh(s->scene, &desc, &error);
    require(id.number, &error);
    return id;
}

static const float QUAD_UVS[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};

lk_mesh_id add_quad_mesh(stage *s, quad q, lk_material_id material, const float *color) {
    lk_vec3 positions[6];
    float colors[6][4];
    for (int i = 0; i < 6; i++) {
        positions[i] = point_on(q, QUAD_UVS[i][0], QUAD_UVS[i][1]);
        if (color) {
            memcpy(colors[i], color, sizeof colors[i]);
        }
    }
    return add_mesh(s, (lk_primitive_desc){.vertex_count = 6,
                                           .positions = (const float *)positions,
                                           .uvs = (const float *)QUAD_UVS,
                                           .colors = color ? (const float *)colors : NULL,
                                           .material = material});
}

void add_instance(stage *s, lk_mesh_id mesh, lk_vec3 scale, lk_vec3 shift) {
    lk_node_desc desc = {
        .name = s->node_name, .mesh = mesh, .matrix[15] = 1, .settings = s->node_settings};
    turn(s->pose, lk_vec(scale.x, 0, 0), &desc.matrix[0]);
    turn(s->pose, lk_vec(0, scale.y, 0), &desc.matrix[4]);
    turn(s->pose, lk_vec(0, 0, scale.z), &desc.matrix[8]);
    place(s->pose, shift, &desc.matrix[12]);
    lk_error error;
    require(lk_scene_add_node(s->scene, &desc, &error).number, &error);
}

void add_shape(stage *s, lk_mesh_id mesh) {
    add_instance(s, mesh, lk_splat(1), lk_splat(0));
}

void add_quad(stage *s, quad q, lk_material_id material) {
    add_shape(s, add_quad_mesh(s, q, material, NULL));
}

// Faces share their corners exactly, so that the box is watertight.
void add_box(stage *s, box b, lk_material_id material) {
    lk_vec3 positions[36];
    for (int i = 0; i < 36; i++) {
        quad face = face_of((box){lk_splat(0), lk_splat(1), b.inward}, i / 6);
        lk_vec3 unit = point_on(face, QUAD_UVS[i % 6][0], QUAD_UVS[i % 6][1]);
        positions[i] = lk_add(lk_mul(b.high, unit), lk_mul(b.low, lk_sub(lk_splat(1), unit)));
    }
    add_shape(s, add_mesh(s, (lk_primitive_desc){.vertex_count = 36,
                                                 .positions = (const float *)positions,
                                                 .material = material}));
}

void add_light(stage *s, lk_light_desc desc) {
    const double *at = desc.position;
    place(s->pose, lk_vec((float)at[0], (float)at[1], (float)at[2]), desc.position);
    lk_vec3 direction =
        posed_direction(s, lk_vec(desc.direction[0], desc.direction[1], desc.direction[2]));
    memcpy(desc.direction, &direction, sizeof desc.direction);
    lk_error error;
    require(lk_scene_add_light(s->scene, &desc, &error), &error);
}

void add_lamp(stage *s, lk_vec3 position, float candela) {
    add_light(
        s, (lk_light_desc){.position = {position.x, position.y, position.z}, .intensity = candela});
}

void add_sun(stage *s, lk_vec3 towards_sun, float lux, float angle) {
    add_light(s, (lk_light_desc){.type = LK_LIGHT_TYPE_SUN,
                                 .direction = {-towards_sun.x, -towards_sun.y, -towards_sun.z},
                                 .intensity = lux,
                                 .angle = angle});
}

void set_sky(stage *s, lk_sky_desc desc) {
    lk_error error;
    require(lk_scene_set_sky(s->scene, &desc, &error), &error);
}

void expect(stage *s, lk_vec3 position, lk_vec3 normal, lk_vec3 lux, float within) {
    assert_true(s->count < MAX_EXPECTATIONS);
    s->expectations[s->count++] =
        (expectation){.position = position, .normal = normal, .lux = lux, .within = within};
}

void expect_level(stage *s, lk_vec3 position, lk_vec3 lux, float share) {
    expect(s, position, lk_vec(0, 1, 0), lux, share * lk_largest(lux));
}

void expect_even(stage *s, quad q, float lux, float within) {
    const float places[5] = {0.003f, 0.08f, 0.47f, 0.81f, 0.997f};
    for (int i = 0; i < 5 * 5; i++) {
        expect(s, point_on(q, places[i % 5], places[i / 5]), normal_of(q), lk_splat(lux), within);
    }
}

lk_bake *bake_stage(const stage *s) {
    lk_bake_desc desc = s->desc;
    desc.texel_size *= s->pose->texel_factor;
    lk_error error;
    lk_bake *bake = lk_bake_scene(s->scene, &desc, &error);
    require(bake, &error);
    return bake;
}

static lk_bake *save_and_open(lk_bake *bake) {
    void *workdir = NULL;
    assert_int_equal(enter_empty_folder(&workdir), 0);
    lk_error error;
    lk_bake *saved = lk_bake_save(bake, "bake", &error) ? lk_bake_open("bake", &error) : NULL;
    lk_bake_free(bake);
    assert_int_equal(leave_and_remove_folder(&workdir), 0);
    require(saved, &error);
    return saved;
}

// Not-a-number where the meter finds no surface.
static void read_meter(const stage *s, const lk_bake *bake, lk_vec3 *readings) {
    lk_sample_point points[MAX_EXPECTATIONS];
    lk_sample_result results[MAX_EXPECTATIONS];
    for (size_t i = 0; i < s->count; i++) {
        place(s->pose, s->expectations[i].position, points[i].position);
        turn(s->pose, s->expectations[i].normal, points[i].normal);
    }
    lk_error error;
    require(lk_bake_sample(bake, points, s->count, results, &error), &error);
    for (size_t i = 0; i < s->count; i++) {
        const float *lux = results[i].lux;
        readings[i] = results[i].found ? lk_vec(lux[0], lux[1], lux[2]) : lk_splat(NAN);
    }
}

static bool is_within(lk_vec3 error, float within) {
    return fabsf(error.x) <= within && fabsf(error.y) <= within && fabsf(error.z) <= within;
}

static int count_wrong_points(const stage *s, const lk_vec3 *readings) {
    int wrong = 0;
    lk_vec3 last_error = lk_splat(0);
    for (size_t i = 0; i < s->count; i++) {
        const expectation *e = &s->expectations[i];
        lk_vec3 error = lk_sub(readings[i], e->lux);
        bool steps = e->step_within > 0 && !is_within(lk_sub(error, last_error), e->step_within);
        if ((steps || !is_within(error, e->within)) && wrong++ < 3) {
            print_error("%s: %sat (%g, %g, %g) got (%g, %g, %g), not (%g, %g, %g) within %g\n",
                        s->pose->name, steps ? "a seam; " : "", e->position.x, e->position.y,
                        e->position.z, readings[i].x, readings[i].y, readings[i].z, e->lux.x,
                        e->lux.y, e->lux.z, e->within);
        }
        last_error = error;
    }
    return wrong;
}

static int count_wrong_mean(const stage *s, const lk_vec3 *readings) {
    double sum = 0;
    double expected = 0;
    for (size_t i = 0; i < s->count; i++) {
        sum += lk_brightness(readings[i]);
        expected += lk_brightness(s->expectations[i].lux);
    }
    if (s->mean_within > 0 && !(fabs(sum / expected - 1) <= s->mean_within)) {
        print_error("%s: the mean is %g of what it should be\n", s->pose->name, sum / expected);
        return 1;
    }
    return 0;
}

static void check_report(const stage *s, const lk_report *report) {
    if (s->area > 0) {
        double texel_size = sqrt(s->area / (report->fill * (double)report->atlas_texels));
        assert_near(texel_size / (s->desc.texel_size * s->pose->texel_factor), 1, 0.15);
    }
    if (s->desc.samples > 0) {
        assert_near(report->samples / s->desc.samples, 1, 0.01);
    }
    assert_true((report->parts > 1) == (s->desc.part_texels > 0));
    bool warned = false;
    for (uint32_t i = 0; s->warning && i < report->warning_count; i++) {
        warned = warned || strstr(report->warnings[i], s->warning);
    }
    assert_true(warned || !s->warning);
}

void run_case(void **state) {
    const scene_case *c = *state;
    int faults = 0;
    for (int number = 0; number < POSE_COUNT; number++) {
        stage *s = open_stage(number);
        c->build(s);
        assert_true(s->count > 0);
        lk_bake *bake = bake_stage(s);
        check_report(s, lk_bake_report(bake));
        if (s->through_folder) {
            bake = save_and_open(bake);
        }
        lk_vec3 readings[MAX_EXPECTATIONS];
        read_meter(s, bake, readings);
        faults += count_wrong_points(s, readings) + count_wrong_mean(s, readings);
        lk_bake_free(bake);
        close_stage(s);
    }
    assert_int_equal(faults, 0);
}
