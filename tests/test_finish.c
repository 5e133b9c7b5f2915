// Gutters and seams, on charts lit by known fields and read as an engine would read them.
#include "filter/finish.h"
#include "filter/seams.h"
#include "support/check.h"
#include "support/flat_world.h"

#include <stdlib.h>

enum {
    ATLAS_SIZE = 128,
    TILES = 4,
    STEPS = 400, // along each side of a tile
    SIDE = 40,   // of the floor
};

// Four tiles of different sizes, turns and densities, with two T-junctions.
typedef struct tiled_floor {
    flat_chart tiles[TILES];
    lk_world world;
    lk_lightmaps lightmaps;
} tiled_floor;

static const float SEAM_X = 17.3f;
static const double SEAM_LENGTH = 2 * SIDE;

static tiled_floor lay_floor(void) {
    tiled_floor f = {.world = make_flat_world(ATLAS_SIZE, 2 * TILES + 2)};
    f.tiles[0] = flat_rectangle(0, 0, SEAM_X, 25, (lk_vec2){4, 4});
    f.tiles[1] = flat_rectangle(0, 25, SEAM_X, 15, (lk_vec2){60.4f, 30.6f});
    f.tiles[1].mirrored = true;
    f.tiles[2] = flat_rectangle(SEAM_X, 0, SIDE - SEAM_X, 11, (lk_vec2){20.7f, 70.2f});
    f.tiles[2].turn = 0.4f;
    f.tiles[3] = flat_rectangle(SEAM_X, 11, SIDE - SEAM_X, 29, (lk_vec2){70.5f, 10.5f});
    f.tiles[3].turn = LK_PI / 2;
    f.tiles[3].zoom = 1.13f;
    f.tiles[3].atlas = 1;
    for (int i = 0; i < TILES; i++) {
        add_flat_chart(&f.world, &f.tiles[i]);
    }
    return f;
}

static tiled_floor light_floor(light_field field, double noise) {
    tiled_floor f = lay_floor();
    f.lightmaps = light_flat_world(&f.world, field, noise);
    assert_true(lk_fill_gutters(&(lk_context){0}, &f.world, &f.lightmaps));
    return f;
}

static void stitch_world(lk_context *context, const lk_world *world, const uint8_t *touched,
                         lk_lightmaps *lightmaps) {
    lk_device *device = lk_device_open(context, "cpu");
    assert_true(device && lk_device_load_world(device, world));
    assert_true(lk_stitch_seams(context, device, world, touched, lightmaps));
    lk_device_close(device);
}

static void stitch(tiled_floor *f, bool all_touched) {
    uint8_t touched[2 * ATLAS_SIZE * ATLAS_SIZE];
    memset(touched, all_touched ? LK_TEXEL_TOUCHED | LK_TEXEL_PARTED : 0, sizeof touched);
    stitch_world(&(lk_context){0}, &f->world, touched, &f->lightmaps);
}

static void free_floor(tiled_floor *f) {
    lk_arena_free(&f->lightmaps.arena);
    lk_arena_free(&f->world.arena);
}

static lk_vec3 read_tile(const tiled_floor *f, int tile, lk_vec2 point) {
    return read_flat_chart(&f->world, &f->lightmaps, &f->tiles[tile], point.x, point.y);
}

static lk_vec2 rim_point(const flat_chart *tile, int step) {
    lk_vec2 from = tile->corners[step / STEPS];
    lk_vec2 to = tile->corners[(step / STEPS + 1) % 4];
    float t = (float)(step % STEPS) / STEPS;
    return (lk_vec2){from.x + t * (to.x - from.x), from.y + t * (to.y - from.y)};
}

static bool holds(const flat_chart *tile, lk_vec2 point) {
    return point.x > tile->corners[0].x - 1e-4 && point.x < tile->corners[2].x + 1e-4 &&
           point.y > tile->corners[0].y - 1e-4 && point.y < tile->corners[2].y + 1e-4;
}

static float relative_difference(lk_vec3 a, lk_vec3 b) {
    return fmaxf(fabsf(a.x / b.x - 1), fmaxf(fabsf(a.y / b.y - 1), fabsf(a.z / b.z - 1)));
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

// The step that a share of the points on seams do not exceed.
static double seam_step(const tiled_floor *f, double share) {
    float steps[TILES * TILES * 4 * STEPS];
    size_t count = 0;
    for (int tile = 0; tile < TILES; tile++) {
        for (int other = 0; other < TILES; other++) {
            for (int step = 0; step < 4 * STEPS && other != tile; step++) {
                lk_vec2 point = rim_point(&f->tiles[tile], step);
                if (holds(&f->tiles[other], point)) {
                    steps[count++] =
                        relative_difference(read_tile(f, tile, point), read_tile(f, other, point));
                }
            }
        }
    }
    assert_true(count > STEPS);
    qsort(steps, count, sizeof *steps, compare_floats);
    return steps[(size_t)(share * (double)(count - 1))];
}

static double worst_rim_error(const tiled_floor *f, light_field field) {
    double worst = 0;
    for (int tile = 0; tile < TILES; tile++) {
        for (int step = 0; step < 4 * STEPS; step++) {
            lk_vec2 point = rim_point(&f->tiles[tile], step);
            worst = fmax(worst,
                         relative_difference(read_tile(f, tile, point), field(point.x, point.y)));
        }
    }
    return worst;
}

static lk_vec3 constant(double x, double y) {
    (void)x;
    (void)y;
    return lk_vec(0.3f, 0.7f, 1.1f);
}

// Changes by 5 % from one texel to the next.
static lk_vec3 ramp(double x, double y) {
    return lk_scale(constant(x, y), (float)exp(0.04 * x - 0.03 * y));
}

// From 1 down to a fiftieth along the longest seam, with ripples in one channel.
static lk_vec3 dusk(double x, double y) {
    return lk_scale(lk_vec(1, 0.5f, (float)(0.3 + 0.03 * sin(0.3 * x + 0.2 * y))),
                    (float)exp(-0.1 * y));
}

static lk_vec3 faint_dusk(double x, double y) {
    return lk_scale(dusk(x, y), 1e-12f);
}

static float shade;
static double shadow_turn, shadow_shift;

static double depth_in_sun(double x, double y) {
    return (x - SEAM_X) * cos(shadow_turn) + (y - 18) * sin(shadow_turn) + shadow_shift;
}

static lk_vec3 hard_shadow(double x, double y) {
    return lk_splat(depth_in_sun(x, y) > 0 ? 1 : shade);
}

static lk_vec3 two_rooms(double x, double y) {
    (void)y;
    return lk_splat(x < SEAM_X ? 1.0f : 1.8f);
}

static bool is_near_chart(const tiled_floor *f, int pixel) {
    bool near = false;
    for (int dy = -FLAT_GUTTER; dy <= FLAT_GUTTER; dy++) {
        for (int dx = -FLAT_GUTTER; dx <= FLAT_GUTTER; dx++) {
            int other = pixel + dy * ATLAS_SIZE + dx;
            near |=
                other >= 0 && other < (int)f->world.pixel_count && f->lightmaps.coverage[other] > 0;
        }
    }
    return near;
}

static void a_constant_fills_the_gutters_exactly_and_nothing_else(void **state) {
    (void)state;
    tiled_floor f = light_floor(constant, 0);
    stitch(&f, false);
    for (int pixel = 0; pixel < (int)f.world.pixel_count; pixel++) {
        lk_vec3 expected = is_near_chart(&f, pixel) ? constant(0, 0) : lk_splat(0);
        assert_memory_equal((lk_vec3 *)f.lightmaps.pixels + pixel, &expected, sizeof expected);
    }
    free_floor(&f);
}

static void charts_at_the_least_distance_keep_their_own_gutters(void **state) {
    (void)state;
    lk_world world = make_flat_world(16, 4);
    flat_chart dim = flat_rectangle(0, 0, 3, 16, (lk_vec2){0, 0});
    flat_chart bright = flat_rectangle(SIDE, 0, 9, 16, (lk_vec2){3 + 2 * FLAT_GUTTER, 0});
    add_flat_chart(&world, &dim);
    add_flat_chart(&world, &bright);
    lk_lightmaps lightmaps = light_flat_world(&world, two_rooms, 0);
    assert_true(lk_fill_gutters(&(lk_context){0}, &world, &lightmaps));
    for (size_t pixel = 0; pixel < (size_t)16 * 16; pixel++) {
        assert_near(lightmaps.pixels[3 * pixel], pixel % 16 < 3 + FLAT_GUTTER ? 1 : 1.8f, 0);
    }
    lk_arena_free(&lightmaps.arena);
    lk_arena_free(&world.arena);
}

// Copying the rim outwards would be off by up to 3.5 % at a corner.
static void rims_follow_a_slope(void **state) {
    (void)state;
    tiled_floor f = light_floor(ramp, 0);
    assert_near(worst_rim_error(&f, ramp), 0, 0.012);
    free_floor(&f);
}

static double found_length(const lk_world *world) {
    lk_arena arena = {0};
    lk_seams seams;
    assert_true(lk_find_seams(&(lk_context){0}, &arena, world, &seams));
    double length = 0;
    for (const lk_seam *seam = seams.items; seam < seams.items + seams.count; seam++) {
        // The first side has the lower triangle, and so never lies in the zoomed tile.
        length += lk_atlas_distance(seam->sides[0].ends[0], seam->sides[0].ends[1]);
    }
    lk_arena_free(&arena);
    return length;
}

static void seams_are_found_once_in_any_pose(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (int trial = 0; trial < 200; trial++) {
        tiled_floor f = lay_floor();
        lk_vec2 facing = {(float)next_random(&seed) * 2 - 1, (float)next_random(&seed) * 2 - 1};
        lk_frame frame = lk_frame_around(lk_from_octahedron(facing.x, facing.y));
        lk_vec3 shift = lk_splat((float)(next_random(&seed) * (trial % 2 ? 8 : 1e5)));
        for (uint32_t i = 0; i < 3 * f.world.triangle_count; i++) {
            lk_vec3 *corner = &f.world.triangles[i / 3].corners[i % 3];
            *corner = lk_add(lk_from_frame(frame, corner->x, corner->y, 0), shift);
        }
        assert_near(found_length(&f.world), SEAM_LENGTH, 0.1);
        free_floor(&f);
    }
}

static void creases_gaps_and_doubled_faces_are_no_seams(void **state) {
    (void)state;
    const struct {
        float x, tilt, length;
    } neighbours[] = {{10, 0, 10}, {10, 0.1f, 10}, {10, 0.3f, 0}, {10.2f, 0, 0}, {0, 0, 0}};
    for (size_t i = 0; i < LK_COUNT_OF(neighbours); i++) {
        lk_world world = make_flat_world(64, 4);
        flat_chart first = flat_rectangle(0, 0, 10, 10, (lk_vec2){4, 4});
        flat_chart second = flat_rectangle(neighbours[i].x, 0, 10, 10, (lk_vec2){24, 4});
        add_flat_chart(&world, &first);
        add_flat_chart(&world, &second);
        lk_vec3 normal = lk_vec(sinf(neighbours[i].tilt), 0, cosf(neighbours[i].tilt));
        for (int corner = 0; corner < 6; corner++) {
            world.shadings[2 + corner / 3].normals[corner % 3] = lk_pack_direction(normal);
        }
        assert_near(found_length(&world), neighbours[i].length, 1e-3);
        lk_arena_free(&world.arena);
    }
}

static void noisy_seams_close_in_bright_and_faint_light(void **state) {
    (void)state;
    const light_field fields[] = {dusk, faint_dusk};
    for (size_t i = 0; i < LK_COUNT_OF(fields); i++) {
        tiled_floor f = light_floor(fields[i], 0.02);
        assert_true(seam_step(&f, 0.99) > 0.02);
        double error = worst_rim_error(&f, fields[i]);
        stitch(&f, true);
        assert_near(seam_step(&f, 0.99), 0, 0.01);
        assert_true(worst_rim_error(&f, fields[i]) < error + 0.005);
        free_floor(&f);
    }
}

static void an_offset_between_charts_closes_mostly_in_the_gutter(void **state) {
    (void)state;
    tiled_floor f = light_floor(constant, 0);
    for (size_t i = 0; i < (size_t)3 * ATLAS_SIZE * ATLAS_SIZE; i++) {
        f.lightmaps.pixels[i] *= 1.05f;
    }
    stitch(&f, false);
    assert_near(seam_step(&f, 0.99), 0, 0.005);
    lk_vec3 last_texel = read_tile(&f, 3, (lk_vec2){SEAM_X + 0.9f, 20});
    assert_near(relative_difference(last_texel, constant(0, 0)), 0, 0.01);
    free_floor(&f);
}

static void add_wall_on_seam(lk_world *world) {
    uint32_t wall = world->triangle_count++;
    world->opaque_count++;
    world->triangles[wall] =
        (lk_triangle){{{SEAM_X, -SIDE, 0}, {SEAM_X, 2 * SIDE, 0}, {SEAM_X, 0, SIDE}}};
    world->shadings[wall].twin = LK_NONE;
}

static void light_does_not_pass_under_a_wall(void **state) {
    (void)state;
    const lk_vec2 foot = {SEAM_X, 18};
    for (int walled = 0; walled < 2; walled++) {
        tiled_floor f = light_floor(two_rooms, 0);
        if (walled) {
            add_wall_on_seam(&f.world);
        }
        stitch(&f, true);
        double ratio = read_tile(&f, 3, foot).x / read_tile(&f, 0, foot).x;
        assert_near(ratio, walled ? 1.8 : 1, walled ? 1e-4 : 0.1);
        free_floor(&f);
    }
}

static void check_shadow(const tiled_floor *f) {
    for (int tile = 0; tile < TILES; tile++) {
        for (int step = 0; step < 4 * STEPS; step++) {
            lk_vec2 point = rim_point(&f->tiles[tile], step);
            float light = read_tile(f, tile, point).x;
            assert_near(fminf(light / shade, 1), 1, 0.05);
            assert_near(fmaxf(light, 1), 1, 0.05);
            if (fabs(depth_in_sun(point.x, point.y)) > 2.2) {
                assert_near(light / hard_shadow(point.x, point.y).x, 1, 0.05);
            }
        }
    }
}

static void a_hard_shadow_leaves_no_speck_or_halo(void **state) {
    (void)state;
    const float shades[] = {1.0f / 300, 0.2f, 0.6f};
    const double turns[] = {0, 0.03, 0.1, 0.4, 0.785, 1.3, 1.54, 1.571, 2.5, 3.1, 3.1416, 4.7};
    for (size_t i = 0; i < 3 * 3 * LK_COUNT_OF(turns); i++) {
        shadow_turn = turns[i / 9];
        shade = shades[i / 3 % 3];
        shadow_shift = 0.45 * (double)(i % 3);
        tiled_floor f = light_floor(hard_shadow, 0.01);
        stitch(&f, false);
        check_shadow(&f);
        free_floor(&f);
    }
}

// Enough separate pairs of tiles, and triangles, for every step to be split into several jobs.
// Reaches black across the seams at a slant, like the edge of the light on a ball.
static lk_vec3 nightfall(double x, double y) {
    return lk_splat((float)fmax(1.2 - 0.03 * y - 0.017 * x, 0));
}

static void black_on_one_seam_does_not_keep_others_open(void **state) {
    (void)state;
    tiled_floor f = light_floor(nightfall, 0.05);
    stitch(&f, false);
    for (int step = 0; step < STEPS; step++) {
        lk_vec2 point = {SEAM_X, 10.0f * (float)step / STEPS};
        assert_near(relative_difference(read_tile(&f, 0, point), read_tile(&f, 2, point)), 0, 0.01);
    }
    free_floor(&f);
}

static void threads_do_not_change_the_result(void **state) {
    (void)state;
    enum {
        ACROSS = 48,
        PITCH = 7
    };
    lk_world world = make_flat_world(ACROSS * PITCH + 4, 2 * ACROSS * ACROSS);
    for (int row = 0; row < ACROSS; row++) {
        for (int column = 0; column < ACROSS; column++) {
            lk_vec2 place = {(float)(column * PITCH + 2), (float)(row * PITCH + 2)};
            flat_chart tile =
                flat_rectangle(2.5f * (float)column, 2.0f * (float)row, 2.5f, 1, place);
            add_flat_chart(&world, &tile);
        }
    }
    assert_near(found_length(&world), ACROSS * (ACROSS - 1), 0.01);
    uint8_t *touched = LK_NEW(&(lk_context){0}, &world.arena, uint8_t, world.pixel_count);
    lk_lightmaps results[2];
    for (int i = 0; i < 2; i++) {
        lk_context context = {.threads = 1 + 2 * i};
        results[i] = light_flat_world(&world, constant, 0.05);
        assert_true(lk_fill_gutters(&context, &world, &results[i]));
        stitch_world(&context, &world, touched, &results[i]);
    }
    assert_memory_equal(results[0].pixels, results[1].pixels, world.pixel_count * sizeof(lk_vec3));
    lk_arena_free(&results[0].arena);
    lk_arena_free(&results[1].arena);
    lk_arena_free(&world.arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_constant_fills_the_gutters_exactly_and_nothing_else),
        cmocka_unit_test(charts_at_the_least_distance_keep_their_own_gutters),
        cmocka_unit_test(rims_follow_a_slope),
        cmocka_unit_test(seams_are_found_once_in_any_pose),
        cmocka_unit_test(creases_gaps_and_doubled_faces_are_no_seams),
        cmocka_unit_test(noisy_seams_close_in_bright_and_faint_light),
        cmocka_unit_test(an_offset_between_charts_closes_mostly_in_the_gutter),
        cmocka_unit_test(light_does_not_pass_under_a_wall),
        cmocka_unit_test(a_hard_shadow_leaves_no_speck_or_halo),
        cmocka_unit_test(black_on_one_seam_does_not_keep_others_open),
        cmocka_unit_test(threads_do_not_change_the_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
