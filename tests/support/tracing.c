#include "support/tracing.h"

#include "support/check.h"

static void make_materials(rig *r) {
    lk_world *world = &r->world;
    world->material_count = 3;
    world->materials = LK_NEW(&r->context, &world->arena, lk_material, world->material_count);
    world->paint_count = 1;
    world->paints = LK_NEW(&r->context, &world->arena, lk_paint, 1);
    assert_false(lk_failed(&r->context));
    world->materials[RIG_GLASS] = (lk_material){
        .base_color = {1, 1, 1}, .alpha = 0.5f, .flags = LK_MATERIAL_BLENDED | LK_MATERIAL_SHEER};
    world->materials[RIG_CUT_OUT] =
        (lk_material){.alpha = 1, .alpha_cutoff = 0.5f, .flags = LK_MATERIAL_MASKED};
    world->paints[0].colors[0][3] = world->paints[0].colors[2][3] = 65535;
}

rig *open_rig(const char *choice, int threads, uint32_t triangle_count, uint32_t ray_count) {
    if (strcmp(choice, "opencl:0") == 0 && lk_device_list(NULL, 0) < 2) {
        print_message("There is no OpenCL device.\n");
        skip();
    }
    rig *r = test_calloc(1, sizeof *r);
    r->context.threads = threads;
    r->context.span.end = 1;
    r->device = lk_device_open(&r->context, choice);
    assert_string_equal(r->context.error.message, "");

    lk_world *world = &r->world;
    world->triangle_count = world->opaque_count = triangle_count;
    world->triangles = LK_NEW(&r->context, &world->arena, lk_triangle, triangle_count + 1);
    world->surfaces = LK_NEW(&r->context, &world->arena, lk_surface, triangle_count);
    world->shadings = LK_NEW(&r->context, &world->arena, lk_shading, triangle_count);
    for (uint32_t i = 0; i < triangle_count; i++) {
        world->shadings[i].twin = LK_NONE;
    }
    r->ray_count = ray_count;
    r->rays = LK_NEW(&r->context, &world->arena, lk_ray, ray_count);
    r->hits = LK_NEW(&r->context, &world->arena, lk_hit, ray_count);
    make_materials(r);
    return r;
}

void close_rig(rig *r) {
    lk_device_close(r->device);
    lk_arena_free(&r->world.arena);
    test_free(r);
}

void load_rig(rig *r) {
    assert_true(lk_device_load_world(r->device, &r->world));
    assert_true(lk_device_share(r->device, LK_ARRAY_rays, r->rays, r->ray_count));
    assert_true(lk_device_share(r->device, LK_ARRAY_hits, r->hits, r->ray_count));
}

void cast_rays(rig *r, lk_kernel_id kernel) {
    bool lanes = kernel == LK_KERNEL_cast_lanes || kernel == LK_KERNEL_cast_shadow_lanes;
    uint32_t items = lanes ? r->ray_count / LK_TRIAL_RAYS : r->ray_count;
    memset(r->hits, 0x55, r->ray_count * sizeof(lk_hit));
    bool done = lk_device_share(r->device, LK_ARRAY_hits, r->hits, r->ray_count) &&
                lk_device_run(r->device, kernel, &(lk_params){0}, 0, items) &&
                lk_device_fetch(r->device, LK_ARRAY_hits);
    assert_string_equal(r->context.error.message, "");
    assert_true(done);
}

lk_vec3 random_point(uint64_t *seed, float reach) {
    lk_vec3 point;
    point.x = (float)(2 * next_random(seed) - 1);
    point.y = (float)(2 * next_random(seed) - 1);
    point.z = (float)(2 * next_random(seed) - 1);
    return lk_scale(point, reach);
}

void scatter_soup(rig *r, uint64_t seed) {
    for (uint32_t i = 0; i < r->world.triangle_count; i++) {
        lk_vec3 centre = random_point(&seed, 1);
        for (int corner = 0; corner < 3; corner++) {
            float reach = (float)(0.02 + 0.5 * pow(next_random(&seed), 8));
            r->world.triangles[i].corners[corner] = lk_add(centre, random_point(&seed, reach));
        }
    }
    for (uint32_t i = 0; i < r->ray_count; i++) {
        lk_ray *ray = &r->rays[i];
        ray->origin = random_point(&seed, 1.2f);
        ray->direction = random_point(&seed, 2);
        ray->direction.x = i % 7 == 0 ? 0 : ray->direction.x;
        ray->direction.y = i % 14 == 0 ? -0.0f : ray->direction.y;
        ray->start = i % 3 == 0 ? (float)next_random(&seed) / 2 : 0;
        ray->end = i % 2 == 0 ? LK_FAR : (float)next_random(&seed);
    }
}
