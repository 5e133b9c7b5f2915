#include "support/stored_bake.h"

#include "import/builder.h"
#include "import/png.h"
#include "support/check.h"

#include <math.h>
#include <string.h>

static void *take(stored_bake *bake, size_t count, size_t size) {
    void *memory = lk_allocate(&bake->context, &bake->layout.arena, count, size);
    assert_non_null(memory);
    return memory;
}

static void build_grid(stored_bake *bake, uint32_t side) {
    float *positions = take(bake, side * side, 3 * sizeof *positions);
    uint32_t *indices = take(bake, side * side, 6 * sizeof *indices);
    uint32_t triangle_count = 0;
    for (uint32_t i = 0; i < side * side; i++) {
        uint32_t x = i % side, z = i / side;
        float position[] = {(float)x, sinf((float)i), (float)z};
        memcpy(&positions[3 * i], position, sizeof position);
        if (x + 1 < side && z + 1 < side) {
            uint32_t quad[] = {i, i + side, i + 1, i + 1, i + side, i + side + 1};
            memcpy(&indices[3 * triangle_count], quad, sizeof quad);
            triangle_count += 2;
        }
    }
    lk_primitive_desc primitive = {.vertex_count = side * side,
                                   .index_count = 3 * triangle_count,
                                   .positions = positions,
                                   .indices = indices};
    lk_mesh_desc mesh = {.primitive_count = 1, .primitives = &primitive};
    lk_node_desc node = {0};
    assert_true(lk_gltf_create(&bake->context, &bake->gltf));
    assert_true(lk_gltf_add_mesh(&bake->context, &bake->gltf, &mesh, &node.mesh));
    assert_true(lk_gltf_add_node(&bake->context, &bake->gltf, &node, NULL));
    assert_true(lk_gltf_add_node(&bake->context, &bake->gltf, &node, NULL));
    assert_true(lk_gltf_import(&bake->context, &bake->gltf, NULL, &bake->scene));
}

static lk_unwrap unwrap_grid(stored_bake *bake, uint32_t side) {
    const lk_scene_primitive *grid = &bake->scene.meshes[0].primitives[0];
    lk_unwrap unwrap = {.triangle_count = grid->triangle_count};
    unwrap.triangles = take(bake, grid->triangle_count, sizeof(uint32_t));
    unwrap.uvs = take(bake, grid->triangle_count, 6 * sizeof(float));
    for (uint32_t corner = 0; corner < 3 * grid->triangle_count; corner++) {
        const float *position = &grid->positions[3 * grid->indices[corner]];
        bool right = corner / 6 % (side - 1) >= side / 2;
        unwrap.triangles[corner / 3] = corner / 3;
        unwrap.uvs[2 * corner] = (position[0] + (right ? 1.0f : 0.0f)) / (float)side;
        unwrap.uvs[2 * corner + 1] = position[2] / (float)side;
    }
    return unwrap;
}

static void lay_out(stored_bake *bake, uint32_t side) {
    lk_layout *layout = &bake->layout;
    layout->texel_size = 0.1f;
    layout->unwrap_count = 1;
    layout->unwraps = take(bake, 1, sizeof *layout->unwraps);
    layout->unwraps[0] = unwrap_grid(bake, side);
    layout->placement_count = layout->atlas_count = 2;
    layout->placements = take(bake, 2, sizeof *layout->placements);
    layout->atlases = take(bake, 2, sizeof *layout->atlases);
    for (uint32_t i = 0; i < 2; i++) {
        layout->placements[i] = (lk_layout_placement){i, 0, 1 - i, {0.7f, 0.6f}, {0.1f, 0.3f}};
        layout->atlases[i] = (lk_layout_atlas){12 + i, 40, layout->pixel_count, .lod = 0};
        layout->pixel_count += layout->atlases[i].width * layout->atlases[i].height;
    }
}

static float *random_light(stored_bake *bake, size_t pixel_count, uint64_t *seed) {
    float *pixels = take(bake, pixel_count, 3 * sizeof *pixels);
    for (size_t i = 0; i < 3 * pixel_count; i++) {
        pixels[i] = (float)(1e5 * (0.1 + next_random(seed)));
    }
    return pixels;
}

void make_stored_bake(stored_bake *bake, uint32_t side, uint64_t seed) {
    *bake = (stored_bake){0};
    side = side > 2 ? side : 2;
    build_grid(bake, side);
    lay_out(bake, side);
    lk_scene_image preview = {1, 1, (uint8_t[]){(uint8_t)seed, 0, 0, 255}};
    assert_true(lk_encode_png(&bake->context, &bake->layout.arena, &preview, &bake->preview));
    bake->lightmaps.pixels = random_light(bake, bake->layout.pixel_count, &seed);
    bake->scene.sky = (lk_scene_sky){{0.5f, 1, 2}, .image = {8, 4, random_light(bake, 32, &seed)}};
}

void free_stored_bake(stored_bake *bake) {
    lk_gltf_free(&bake->gltf);
    lk_arena_free(&bake->scene.arena);
    lk_arena_free(&bake->layout.arena);
    lk_arena_free(&bake->lightmaps.arena);
}

bool write_stored_bake(stored_bake *bake, const char *folder) {
    return lk_write_folder(&bake->context, folder, &bake->gltf, &bake->scene, &bake->layout,
                           &bake->lightmaps, bake->preview);
}

bool read_stored_bake(stored_bake *bake, const char *folder) {
    *bake = (stored_bake){0};
    return lk_read_folder(&bake->context, folder, &bake->scene, &bake->layout, &bake->lightmaps);
}
