#include "support/painted_bake.h"

#include "support/check.h"

// Each quad has an atlas to itself, and lies one texel in from its edges.
enum {
    SIDE = 6,
};

static const uint32_t CORNERS[6] = {0, 1, 3, 0, 3, 2};

static void *take(painted_bake *bake, size_t count, size_t size) {
    void *memory = lk_allocate(&bake->context, &bake->scene.arena, count, size);
    assert_non_null(memory);
    return memory;
}

static void add_mesh(painted_bake *bake, const painted_quad *quad, uint32_t number) {
    lk_vec3 *positions = take(bake, 4, sizeof *positions);
    positions[0] = quad->corner;
    positions[1] = lk_add(quad->corner, quad->first);
    positions[2] = lk_add(quad->corner, quad->second);
    positions[3] = lk_add(positions[1], quad->second);
    lk_scene_primitive *primitive = take(bake, 1, sizeof *primitive);
    *primitive = (lk_scene_primitive){.material = number,
                                      .vertex_count = 4,
                                      .triangle_count = 2,
                                      .indices = take(bake, 1, sizeof CORNERS),
                                      .positions = &positions->x};
    memcpy(primitive->indices, CORNERS, sizeof CORNERS);
    bake->scene.meshes[number] = (lk_scene_mesh){"", 1, 2, primitive, 0};
    bake->scene.instances[number] = (lk_scene_instance){.name = "",
                                                        .mesh = number,
                                                        .matrix = {{1, 0, 0, bake->offset[0]},
                                                                   {0, 1, 0, bake->offset[1]},
                                                                   {0, 0, 1, bake->offset[2]}}};
    bake->scene.materials[number] = (lk_scene_material){
        .name = "",
        .base_color = {quad->albedo.x, quad->albedo.y, quad->albedo.z, 1 - quad->transparency},
        .base_texture.image = -1,
        .emission = {quad->emission.x, quad->emission.y, quad->emission.z},
        .emission_texture.image = -1,
        .alpha_mode = quad->alpha_mode,
        .alpha_cutoff = 0.5f,
        .transmission = quad->transmission,
        .double_sided = quad->double_sided};
}

static void add_atlas(painted_bake *bake, lk_layout *layout, const painted_quad *quad,
                      uint32_t number) {
    static uint32_t triangles[2] = {0, 1};
    static uint32_t charts[2] = {0, 0};
    static float uvs[12] = {0, 0, 1, 0, 1, 1, 0, 0, 1, 1, 0, 1};
    const float margin = 1.0f / SIDE;
    layout->unwraps[number] = (lk_unwrap){number, 2, triangles, uvs, charts, 1, 0};
    layout->placements[number] = (lk_layout_placement){
        number, number, number, {1 - 2 * margin, 1 - 2 * margin}, {margin, margin}};
    layout->atlases[number] = (lk_layout_atlas){SIDE, SIDE, number * SIDE * SIDE, .lod = 0};
    for (size_t pixel = 0; pixel < (size_t)SIDE * SIDE; pixel++) {
        float along = ((float)(pixel % SIDE) - 0.5f) / (SIDE - 2);
        lk_vec3 light = lk_add_scaled(quad->light, quad->slope, along);
        memcpy(&bake->lightmaps.pixels[3 * (layout->atlases[number].first_pixel + pixel)], &light,
               sizeof light);
    }
}

void paint_bake(painted_bake *bake, const painted_quad *quads, uint32_t count) {
    lk_scene_data *scene = &bake->scene;
    scene->mesh_count = scene->instance_count = scene->material_count = count;
    scene->meshes = take(bake, count, sizeof *scene->meshes);
    scene->instances = take(bake, count, sizeof *scene->instances);
    scene->materials = take(bake, count, sizeof *scene->materials);
    lk_layout layout = {.texel_size = 1,
                        .unwrap_count = count,
                        .placement_count = count,
                        .atlas_count = count,
                        .pixel_count = count * SIDE * SIDE,
                        .unwraps = take(bake, count, sizeof *layout.unwraps),
                        .placements = take(bake, count, sizeof *layout.placements),
                        .atlases = take(bake, count, sizeof *layout.atlases)};
    bake->lightmaps.pixels = take(bake, layout.pixel_count, sizeof(lk_vec3));
    for (uint32_t i = 0; i < count; i++) {
        add_mesh(bake, &quads[i], i);
        add_atlas(bake, &layout, &quads[i], i);
    }
    assert_true(lk_build_world(&bake->context, scene, &layout,
                               (lk_world_options){.use = LK_WORLD_TO_SEE}, &bake->world));
    lk_device *device = lk_device_open(&bake->context, "cpu");
    assert_non_null(device);
    assert_true(lk_device_load_world(device, &bake->world));
    bake->baked = (lk_baked_scene){
        .device = device, .world = &bake->world, .scene = scene, .lightmaps = &bake->lightmaps};
}

void free_painted_bake(painted_bake *bake) {
    lk_device_close(bake->baked.device);
    lk_arena_free(&bake->world.arena);
    lk_arena_free(&bake->scene.arena);
}

void painted_box(lk_vec3 low, lk_vec3 high, bool inwards, painted_quad quads[6]) {
    lk_vec3 size = lk_sub(high, low);
    const lk_vec3 edges[3] = {{size.x, 0, 0}, {0, size.y, 0}, {0, 0, size.z}};
    for (int face = 0; face < 6; face++) {
        int axis = face / 2;
        bool is_high = face % 2;
        int turn = is_high != inwards ? 1 : 2;
        quads[face] = (painted_quad){.corner = is_high ? lk_add(low, edges[axis]) : low,
                                     .first = edges[(axis + turn) % 3],
                                     .second = edges[(axis + 3 - turn) % 3],
                                     .light = {1, 1, 1},
                                     .albedo = {1, 1, 1}};
    }
}
