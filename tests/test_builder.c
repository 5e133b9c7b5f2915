// What goes into the builder must come out of the importer.
#include "import/builder.h"
#include "support/documents.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct workshop {
    lk_context context;
    lk_gltf gltf;
    lk_scene_data scene;
    lk_mesh_id triangle;
} workshop;

static const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};

static bool add_primitive(workshop *shop, lk_primitive_desc primitive, lk_mesh_id *id) {
    lk_mesh_desc mesh = {.name = "stairs", .primitive_count = 1, .primitives = &primitive};
    return lk_gltf_add_mesh(&shop->context, &shop->gltf, &mesh, id);
}

static int open_workshop(void **state) {
    workshop *shop = calloc(1, sizeof *shop);
    *state = shop;
    lk_primitive_desc triangle = {.vertex_count = 3, .positions = corners};
    return !(shop && lk_gltf_create(&shop->context, &shop->gltf) &&
             add_primitive(shop, triangle, &shop->triangle));
}

static int close_workshop(void **state) {
    workshop *shop = *state;
    lk_gltf_free(&shop->gltf);
    lk_arena_free(&shop->scene.arena);
    free(shop);
    return 0;
}

static const lk_scene_data *import(workshop *shop) {
    lk_gltf_import(&shop->context, &shop->gltf, NULL, &shop->scene);
    assert_string_equal(shop->context.error.message, "");
    return &shop->scene;
}

static void a_textured_mesh_comes_back(void **state) {
    workshop *shop = *state;
    const uint8_t pixels[] = {1, 2, 3, 0, 250, 128, 7, 99};
    lk_texture_desc texture = {.width = 2, .height = 1, .pixels = pixels, .clamp = true};
    lk_material_desc material = {
        .base_color = {0.5f, 0.25f, 1},
        .emission = {300, 7, 0},
        .alpha_mode = LK_ALPHA_MODE_BLEND,
        .transparency = 0.25f,
        .transmission = 0.5f,
    };
    float normals[] = {0, 0, 5, 0, 3, 4, 0, 0, 1e-30f};
    lk_primitive_desc primitive = {
        .vertex_count = 3,
        .positions = corners,
        .normals = normals,
        .uvs = (float[]){0, 1, 2, 3, 4, 5},
        .colors = (float[12]){1, 0.5f, 0, 1},
        .index_count = 3,
        .indices = (uint32_t[]){2, 0, 1},
    };
    lk_node_desc node = {0};
    assert_true(lk_gltf_add_texture(&shop->context, &shop->gltf, &texture, &material.base_texture));
    assert_true(lk_gltf_add_material(&shop->context, &shop->gltf, &material, &primitive.material));
    assert_true(add_primitive(shop, primitive, &node.mesh));
    assert_true(lk_gltf_add_node(&shop->context, &shop->gltf, &node, NULL));
    memset(normals, 0, sizeof normals);

    const lk_scene_data *scene = import(shop);
    assert_values(scene->instances->matrix[1], 0, 0, 1, 0, 0);
    const lk_scene_primitive *part = scene->meshes[scene->instances->mesh].primitives;
    assert_memory_equal(part->positions, corners, sizeof corners);
    assert_values(part->normals, 1e-7, 0, 0, 1, 0, 0.6, 0.8, 0, 0, 1);
    assert_values(part->base_uvs, 0, 0, 1, 2, 3, 4, 5);
    assert_values(part->colors, 0, 1, 0.5, 0, 1, 0);
    assert_values(part->indices, 0, 2, 0, 1);
    const lk_scene_material *surface = &scene->materials[part->material];
    assert_values(surface->base_color, 0, 0.5, 0.25, 1, 0.75);
    assert_values(surface->emission, 0, 300, 7, 0);
    assert_int_equal(surface->alpha_mode, LK_SCENE_BLEND);
    assert_near(surface->transmission, 0.5, 0);
    assert_int_equal(surface->base_texture.wrap_v, LK_SCENE_CLAMP);
    assert_memory_equal(scene->images[surface->base_texture.image].pixels, pixels, sizeof pixels);
}

static void mirrored_and_sheared_matrices_come_back(void **state) {
    workshop *shop = *state;
    lk_node_desc nodes[200] = {
        {.matrix = {-1, 0, 0, 0, 0, 0, 2, 0, 0, 3, 0, 0, 1e7, 0.001, 0, 1}},
        {.matrix = {-1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}},
    };
    lk_node_id ids[LK_COUNT_OF(nodes)];
    uint64_t seed = 5;
    for (size_t n = 0; n < LK_COUNT_OF(nodes); n++) {
        for (int i = 0; n >= 2 && i < 16; i++) {
            nodes[n].matrix[i] = i % 4 == 3 ? i == 15 : 2 * next_random(&seed) - 1;
        }
        nodes[n].mesh = shop->triangle;
        assert_true(lk_gltf_add_node(&shop->context, &shop->gltf, &nodes[n], &ids[n]));
    }
    assert_int_equal(ids[2].number, 3); // without shear, each took one node
    const lk_scene_data *scene = import(shop);
    for (size_t n = 0; n < LK_COUNT_OF(nodes); n++) {
        assert_int_equal(scene->instances[n].node + 1, ids[n].number);
        for (int row = 0; row < 3; row++) {
            const double *m = nodes[n].matrix + row;
            assert_values(scene->instances[n].matrix[row], 2e-6, m[0], m[4], m[8], m[12]);
        }
    }
}

static void lights_and_cameras_come_back(void **state) {
    workshop *shop = *state;
    const lk_light_desc lights[] = {
        {.type = LK_LIGHT_TYPE_SUN, .direction = {0, -3, 4}, .intensity = 5, .angle = 2},
        {.type = LK_LIGHT_TYPE_SPOT, .position = {1, 2, 3}, .outer_cone = 1, .radius = 0.5f},
        {.color = {1, 0, 0.5f}, .intensity = 8, .range = 6},
    };
    for (size_t i = 0; i < LK_COUNT_OF(lights); i++) {
        assert_true(lk_gltf_add_light(&shop->context, &shop->gltf, &lights[i]));
    }
    lk_camera_desc camera = {.position = {1, 4, 0}, .target = {4, 0, 0}};
    assert_true(lk_gltf_add_camera(&shop->context, &shop->gltf, &camera));

    const lk_scene_light *found = import(shop)->lights;
    assert_values(found[0].direction, 1e-7, 0, -0.6, 0.8);
    assert_values(found[0].intensity, 0, 5, 5, 5);
    assert_values(found[1].direction, 1e-7, 0, -1, 0);
    assert_values(found[1].position, 0, 1, 2, 3);
    assert_values(found[2].intensity, 0, 8, 0, 4);
    assert_int_equal(found[2].kind, LK_SCENE_POINT);
    const float sizes[] = {found[0].angle, found[1].outer_cone, found[1].radius, found[2].range};
    assert_values(sizes, 0, 2, 1, 0.5, 6);
    assert_values(shop->scene.cameras->forward, 1e-7, 0.6, -0.8, 0);
    assert_values(shop->scene.cameras->up, 1e-7, 0.8, 0.6, 0);
    assert_int_equal(json_array_size(json_object_get(shop->gltf.root, "extensionsUsed")), 1);
}

static void assert_refused(workshop *shop, bool done, const char *cause) {
    assert_false(done);
    assert_mentions(shop->context.error.message, cause);
    assert_int_equal(shop->context.error.status, LK_ERROR_INPUT);
    memset(&shop->context, 0, sizeof shop->context);
}

static void bad_arrays_are_refused_and_change_nothing(void **state) {
    workshop *shop = *state;
    lk_context *context = &shop->context;
    lk_gltf *gltf = &shop->gltf;
    json_t *before = json_deep_copy(gltf->root);
    const struct {
        lk_primitive_desc primitive;
        const char *cause;
    } meshes[] = {
        {{.vertex_count = 3}, "mesh 'stairs': primitive 0: positions is NULL"},
        {{.vertex_count = 2, .positions = corners}, "vertex_count is 2"},
        {{.vertex_count = 3, .positions = (float[9]){0, NAN}}, "positions[1] is not a number"},
        {{.vertex_count = 3, .positions = corners, .normals = corners}, "vertex 0 has no length"},
        {{.vertex_count = 3, .positions = corners, .material = {1}}, "has 0 materials"},
        {{.vertex_count = 3, .positions = corners, .index_count = 3, .indices = (uint32_t[3]){3}},
         "index 3 is out of range (3 vertices)"},
    };
    for (size_t i = 0; i < LK_COUNT_OF(meshes); i++) {
        assert_refused(shop, add_primitive(shop, meshes[i].primitive, NULL), meshes[i].cause);
    }
    lk_texture_desc texture = {.width = 1};
    assert_refused(shop, lk_gltf_add_texture(context, gltf, &texture, NULL), "height is 0");
    lk_material_desc material = {.name = "\xff"};
    assert_refused(shop, lk_gltf_add_material(context, gltf, &material, NULL), "not UTF-8");
    lk_node_desc node = {.mesh = shop->triangle, .matrix = {1, [10] = 1, [15] = 1}};
    assert_refused(shop, lk_gltf_add_node(context, gltf, &node, NULL), "flattens");
    lk_light_desc light = {.intensity = INFINITY};
    assert_refused(shop, lk_gltf_add_light(context, gltf, &light), "light: intensity is inf");
    lk_camera_desc camera = {0};
    assert_refused(shop, lk_gltf_add_camera(context, gltf, &camera), "target is at its position");
    assert_true(json_equal(before, gltf->root));
    json_decref(before);
}

#define BUILDER_TEST(test) cmocka_unit_test_setup_teardown(test, open_workshop, close_workshop)

int main(void) {
    const struct CMUnitTest tests[] = {
        BUILDER_TEST(a_textured_mesh_comes_back),
        BUILDER_TEST(mirrored_and_sheared_matrices_come_back),
        BUILDER_TEST(lights_and_cameras_come_back),
        BUILDER_TEST(bad_arrays_are_refused_and_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
