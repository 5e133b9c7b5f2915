#include "support/check.h"
#include "support/painted_bake.h"

enum {
    SIZE = 32,
};

// Sees x and y from -1 to 1 at z = -1.
static const lk_shot SHOT = {
    .camera = {.forward = {0, 0, -1}, .up = {0, 1, 0}, .vertical_fov = LK_PI / 2},
    .width = SIZE,
    .height = SIZE,
    .fixed_exposure = true};

// Fills the picture, and faces the camera.
static painted_quad wall_at(float distance, lk_vec3 albedo, float light) {
    return (painted_quad){.corner = {-20, -20, -distance},
                          .first = {40, 0, 0},
                          .second = {0, 40, 0},
                          .albedo = albedo,
                          .light = lk_splat(light)};
}

static painted_quad turned_round(painted_quad quad) {
    lk_vec3 first = quad.first;
    quad.first = quad.second;
    quad.second = first;
    return quad;
}

static lk_scene_image shoot(painted_bake *bake, lk_shot shot, float *exposure) {
    lk_scene_image picture;
    assert_true(lk_render_shot(&bake->context, &bake->baked, &shot, &bake->scene.arena, &picture,
                               exposure));
    return picture;
}

static double linear_at(lk_scene_image picture, size_t x, size_t y, size_t channel) {
    double code = picture.pixels[4 * (y * picture.width + x) + channel] / 255.0;
    return code <= 0.04045 ? code / 12.92 : pow((code + 0.055) / 1.055, 2.4);
}

// For colours below the film curve's shoulder. The mean is finer than a code, thanks to the dither.
static void assert_mean_color(lk_scene_image picture, lk_vec3 color) {
    const float expected[3] = {color.x, color.y, color.z};
    for (size_t channel = 0; channel < 3; channel++) {
        double sum = 0;
        for (size_t pixel = 0; pixel < (size_t)SIZE * SIZE; pixel++) {
            sum += linear_at(picture, pixel % SIZE, pixel / SIZE, channel);
        }
        assert_near(sum / (SIZE * SIZE), expected[channel], 5e-4);
    }
}

static void assert_looks_like(const painted_quad *quads, uint32_t count, lk_vec3 color) {
    painted_bake bake = {.scene.sky.color = {0, 0, 0.3f}};
    paint_bake(&bake, quads, count);
    assert_mean_color(shoot(&bake, SHOT, NULL), color);
    free_painted_bake(&bake);
}

static void shows_albedo_times_light_plus_emission(void **state) {
    (void)state;
    painted_quad wall = wall_at(1, lk_vec(0.5f, 0.25f, 0), 0.4f);
    wall.emission = lk_vec(0, 0, 0.05f);
    painted_bake bake = {0};
    paint_bake(&bake, &wall, 1);
    assert_mean_color(shoot(&bake, SHOT, NULL), lk_vec(0.2f, 0.1f, 0.05f));
    lk_shot shot = SHOT;
    shot.light_only = true;
    shot.exposure = -1;
    assert_mean_color(shoot(&bake, shot, NULL), lk_vec(0.2f, 0.2f, 0.225f));
    free_painted_bake(&bake);
}

static void culls_only_one_sided_backs(void **state) {
    (void)state;
    painted_quad back = turned_round(wall_at(1, lk_vec(1, 0, 0), 0.25f));
    assert_looks_like(&back, 1, lk_vec(0, 0, 0.3f));
    back.double_sided = true;
    assert_looks_like(&back, 1, lk_vec(0.25f, 0, 0));
}

static void blends_what_is_see_through(void **state) {
    (void)state;
    painted_quad quads[] = {wall_at(1, lk_vec(1, 0.5f, 0), 0.2f), wall_at(2, lk_splat(1), 0.3f)};
    quads[0].alpha_mode = LK_SCENE_BLEND;
    quads[0].transparency = 0.75f;
    assert_looks_like(quads, 2, lk_vec(0.275f, 0.25f, 0.225f));
    quads[0].alpha_mode = LK_SCENE_MASK;
    assert_looks_like(quads, 2, lk_splat(0.3f));
    quads[0].alpha_mode = LK_SCENE_OPAQUE;
    quads[0].transmission = 1;
    assert_looks_like(quads, 2, lk_vec(0.3f, 0.15f, 0));
}

// Looking along -z is u = 0.25, and u rises to the right.
static void shows_the_panorama_the_right_way_round(void **state) {
    (void)state;
    static float pixels[32][64][3];
    for (int y = 0; y < 32; y++) {
        for (int x = 0; x < 64; x++) {
            pixels[y][x][0] = ((float)x + 0.5f) / 64;
            pixels[y][x][1] = ((float)y + 0.5f) / 32;
        }
    }
    painted_bake bake = {.scene.sky = {{0.5f, 0.5f, 0}, .image = {64, 32, pixels[0][0]}}};
    painted_quad behind = wall_at(-1, lk_splat(1), 1);
    paint_bake(&bake, &behind, 1);
    lk_scene_image picture = shoot(&bake, SHOT, NULL);
    assert_near(linear_at(picture, SIZE - 1, SIZE / 2, 0), 0.5 * (0.25 + 0.125), 0.005);
    assert_near(linear_at(picture, SIZE / 2, 0, 1), 0.5 * 0.25, 0.005);
    free_painted_bake(&bake);
}

static void shades_an_edge_by_the_share_it_covers(void **state) {
    (void)state;
    painted_quad right = wall_at(1, lk_splat(1), 1e6f);
    right.corner.x = 0.3f * 2 / SIZE;
    painted_bake bake = {0};
    paint_bake(&bake, &right, 1);
    lk_scene_image picture = shoot(&bake, SHOT, NULL);
    assert_near(linear_at(picture, SIZE / 2 - 1, 5, 0), 0, 0);
    assert_near(linear_at(picture, SIZE / 2, 5, 0), 0.7, 0.04);
    assert_near(linear_at(picture, SIZE / 2 + 1, 5, 0), 1, 0.01);
    free_painted_bake(&bake);
}

static float exposure_for(const painted_quad *quads, uint32_t count, float sky) {
    painted_bake bake = {.scene.sky.color = {sky, sky, sky}};
    paint_bake(&bake, quads, count);
    lk_shot shot = SHOT;
    shot.fixed_exposure = false;
    float exposure = NAN;
    shoot(&bake, shot, &exposure);
    free_painted_bake(&bake);
    return exposure;
}

static void exposes_for_the_subject(void **state) {
    (void)state;
    painted_quad quads[] = {wall_at(2, lk_splat(1), 0.27f * 1024), wall_at(1, lk_splat(1), 1e7f)};
    assert_near(exposure_for(quads, 1, 0), -10, 0.01);
    quads[1].corner.x = 0.85f; // a patch of sun, 15 stops brighter
    assert_near(exposure_for(quads, 2, 0), -11, 0.01);
    quads[0].corner.x = 1; // mostly sky
    assert_near(exposure_for(quads, 1, 1e6f), -10, 0.01);
    quads[0].light = lk_splat(0);
    assert_near(exposure_for(quads, 1, 0.27f * 4), -2, 0.01);
    assert_near(exposure_for(quads, 1, 0), 0, 0);
}

static void refuses_a_shot_that_cannot_be_taken(void **state) {
    (void)state;
    lk_shot shots[] = {SHOT, SHOT, SHOT, SHOT, SHOT};
    shots[0].width = 0;
    shots[1].height = LK_MAX_PICTURE_SIZE + 1;
    shots[2].camera.forward[2] = 0;
    shots[3].camera.position[1] = NAN;
    shots[4].camera.vertical_fov = 4;
    painted_quad wall = wall_at(1, lk_splat(1), 1);
    painted_bake bake = {0};
    paint_bake(&bake, &wall, 1);
    for (size_t i = 0; i < LK_COUNT_OF(shots); i++) {
        lk_context context = {0};
        lk_scene_image picture;
        assert_false(
            lk_render_shot(&context, &bake.baked, &shots[i], &bake.scene.arena, &picture, NULL));
        assert_int_equal(context.error.status, LK_ERROR_ARGUMENT);
    }
    free_painted_bake(&bake);
}

static lk_scene_camera viewpoint_of(painted_bake *bake, const painted_quad *quads, uint32_t count) {
    paint_bake(bake, quads, count);
    lk_scene_camera camera;
    assert_true(lk_choose_viewpoint(&bake->context, &bake->baked, 1, &camera));
    return camera;
}

static void stands_in_a_hall_and_looks_along_it(void **state) {
    (void)state;
    painted_quad hall[6];
    painted_box(lk_vec(0, 0, 0), lk_vec(20, 4, 3), true, hall);
    painted_bake bake = {.offset = {0, 100, 0}};
    lk_scene_camera camera = viewpoint_of(&bake, hall, 6);
    assert_near(camera.position[1], 101.6, 1e-3);
    assert_near(camera.position[2], 1.5, 1.2);
    assert_near(fabsf(camera.forward[0]), 1, 0.05);
    assert_true((10 - camera.position[0]) * camera.forward[0] > 0);
    free_painted_bake(&bake);
}

static void frames_a_prop_from_outside(void **state) {
    (void)state;
    painted_quad crate[6];
    painted_box(lk_vec(0, 0, 0), lk_vec(3, 4, 3), false, crate);
    painted_bake bake = {0};
    lk_shot shot = SHOT;
    shot.camera = viewpoint_of(&bake, crate, 6);
    assert_true(shot.camera.position[1] > 4 && shot.camera.position[2] > 3);
    lk_scene_image picture = shoot(&bake, shot, NULL);
    int covered = 0;
    for (size_t pixel = 0; pixel < (size_t)SIZE * SIZE; pixel++) {
        covered += picture.pixels[4 * pixel] > 0;
    }
    assert_in_range(covered, SIZE * SIZE / 3, SIZE * SIZE * 3 / 4);
    free_painted_bake(&bake);
}

static bool note_progress(void *user, const char *stage, double done) {
    (void)stage;
    double *last = user;
    assert_true(done >= *last);
    *last = done;
    return true;
}

static void previews_through_the_scenes_camera_alike_on_any_threads(void **state) {
    (void)state;
    lk_scene_camera camera = SHOT.camera;
    painted_quad slanted = wall_at(1, lk_splat(1), 1);
    slanted.corner = lk_vec(0, -2, -1);
    slanted.second.x = 3;
    double done = 0;
    painted_bake bake = {
        .context = {.progress = note_progress, .progress_user = &done, .span = {0, 1}},
        .scene = {.cameras = &camera, .camera_count = 1}};
    paint_bake(&bake, &slanted, 1);
    lk_scene_image pictures[2];
    for (int i = 0; i < 2; i++) {
        done = 0;
        bake.context.threads = 1 + 2 * i;
        assert_true(lk_render_preview(&bake.context, &bake.baked, &bake.scene.arena, &pictures[i]));
        assert_near(done, 1, 1e-9);
    }
    assert_memory_equal(pictures[0].pixels, pictures[1].pixels,
                        (size_t)4 * LK_PREVIEW_WIDTH * LK_PREVIEW_HEIGHT);
    assert_near(linear_at(pictures[0], 400, 100, 0), 0, 0);
    assert_near(linear_at(pictures[0], 600, 100, 0), 0.27, 0.005);
    free_painted_bake(&bake);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shows_albedo_times_light_plus_emission),
        cmocka_unit_test(culls_only_one_sided_backs),
        cmocka_unit_test(blends_what_is_see_through),
        cmocka_unit_test(shows_the_panorama_the_right_way_round),
        cmocka_unit_test(shades_an_edge_by_the_share_it_covers),
        cmocka_unit_test(exposes_for_the_subject),
        cmocka_unit_test(refuses_a_shot_that_cannot_be_taken),
        cmocka_unit_test(stands_in_a_hall_and_looks_along_it),
        cmocka_unit_test(frames_a_prop_from_outside),
        cmocka_unit_test(previews_through_the_scenes_camera_alike_on_any_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
