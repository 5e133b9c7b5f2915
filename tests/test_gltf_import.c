// Valid documents, against values worked out from the glTF specification.
#include "support/documents.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Accessor 0 is five positions, and accessor 1 reads the same numbers as five UVs.
static const float points[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 2, 0};
#define POINTS                                                                                     \
    "'bufferViews':[{'buffer':0,'byteLength':60,'byteStride':12}],'accessors':["                   \
    "{'bufferView':0,'componentType':5126,'count':5,'type':'VEC3'},"                               \
    "{'bufferView':0,'componentType':5126,'count':5,'type':'VEC2'}],"
#define MESH "{'primitives':[{'attributes':{'POSITION':0}}]}"
#define SHAPE POINTS "'meshes':[" MESH "],"
// One pixel of 255, 0, 0, 127.
#define RED_PNG                                                                                    \
    "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQ" \
    "GAhKmMIQAAAABJRU5ErkJggg=="

static int make_result(void **state) {
    *state = calloc(1, sizeof(imported));
    return *state == NULL;
}

static int free_result(void **state) {
    imported *result = *state;
    lk_arena_free(&result->scene.arena);
    free(result);
    return 0;
}

static const lk_scene_data *load_with(imported *result, const char *members, const void *binary,
                                      size_t size) {
    lk_arena_free(&result->scene.arena);
    import_members(result, members, binary, size);
    assert_string_equal(result->context.error.message, "");
    return &result->scene;
}

static const lk_scene_data *load(imported *result, const char *members) {
    return load_with(result, members, points, sizeof points);
}

static void transforms_compose_in_double_precision(void **state) {
    const lk_scene_data *scene = load(
        *state, SHAPE "'nodes':[{'mesh':0,'name':'leaf','scale':[-1,2,3],"
                      "'translation':[0.0001,0,0]},"
                      "{'children':[0],'rotation':[0,0,1,1]},"
                      "{'children':[1],'mesh':0,'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,5,1e7,6,1]}]");
    assert_int_equal(scene->instance_count, 2);
    assert_int_equal(scene->instances[0].node, 2);
    const lk_scene_instance *leaf = &scene->instances[1];
    assert_string_equal(leaf->name, "leaf");
    assert_int_equal(leaf->mesh, scene->instances[0].mesh);
    assert_values(leaf->matrix[0], 1e-8, 0, -2, 0, 5);
    assert_values(leaf->matrix[1], 1e-8, -1, 0, 0, 10000000.0001);
    assert_values(leaf->matrix[2], 1e-8, 0, 0, 3, 6);
}

static void a_deep_chain_needs_no_deep_stack(void **state) {
    const int depth = 50000;
    lk_context context = {0};
    lk_arena arena = {0};
    size_t capacity = (size_t)depth * 48;
    char *text = LK_NEW(&context, &arena, char, capacity);
    int length = snprintf(text, capacity, SHAPE "'nodes':[{'mesh':0}");
    for (int i = 0; i < depth; i++) {
        length += snprintf(text + length, capacity - length, ",{'children':[%d]%s}", i,
                           i % 100 ? "" : ",'translation':[1,0,0]");
    }
    text[length] = ']';
    assert_near(load(*state, text)->instances[0].matrix[0][3], 500, 0);
    lk_arena_free(&arena);
}

static void the_default_scene_is_chosen(void **state) {
#define TWO_NODES SHAPE "'nodes':[{'mesh':0},{'mesh':0}]"
    const lk_scene_data *scene =
        load(*state, TWO_NODES ",'scenes':[{'nodes':[0]},{'nodes':[1.0]}],'scene':1");
    assert_int_equal(scene->instance_count, 1);
    assert_int_equal(scene->instances[0].node, 1);
    scene = load(*state, TWO_NODES ",'scenes':[{'nodes':[0]},{'nodes':[1]}]");
    assert_int_equal(scene->instance_count, 1);
    assert_int_equal(scene->instances[0].node, 0);
    assert_int_equal(load(*state, TWO_NODES)->instance_count, 2);
}

static void strips_and_fans_become_lists(void **state) {
    const lk_scene_data *scene =
        load(*state, POINTS "'nodes':[{'mesh':0},{'mesh':1}],'meshes':[{'primitives':["
                            "{'mode':1,'attributes':{'POSITION':0}},"
                            "{'mode':5,'attributes':{'POSITION':0}},"
                            "{'mode':6,'attributes':{'POSITION':0}}]},"
                            "{'primitives':[{'mode':0,'attributes':{'POSITION':0}}]}]");
    assert_int_equal(scene->instance_count, 1);
    assert_int_equal(scene->meshes[0].primitive_count, 2);
    assert_int_equal(scene->meshes[0].triangle_count, 6);
    const lk_scene_primitive *strip = &scene->meshes[0].primitives[0];
    const lk_scene_primitive *fan = &scene->meshes[0].primitives[1];
    assert_values(strip->indices, 0, 0, 1, 2, 1, 3, 2, 2, 3, 4);
    assert_values(fan->indices, 0, 1, 2, 0, 2, 3, 0, 3, 4, 0);
    assert_int_equal(fan->source, 2);
    assert_int_equal(fan->first_triangle, 3);
    assert_ptr_equal(fan->positions, strip->positions);
    assert_null(fan->normals);
    assert_int_equal(scene->material_count, 1);
    assert_values(scene->materials[fan->material].base_color, 0, 1, 1, 1, 1);
}

static void quantized_interleaved_vertices_are_decoded(void **state) {
    const struct {
        int16_t position[4];
        int8_t normal[4];
        uint16_t color[4];
    } vertices[] = {
        {{-300, 0, 7}, {127, 0, -128}, {65535, 0, 13107, 9}},
        {{1, 2, 3}, {0, -127, 0}, {0, 0, 0, 9}},
        {{4, 5, 6}, {0, 0, 0}, {2, 1, 0, 9}},
    };
    const lk_scene_data *scene = load_with(
        *state,
        "'extensionsRequired':['KHR_mesh_quantization','KHR_materials_sheen'],"
        "'bufferViews':[{'buffer':0,'byteLength':60,'byteStride':20},"
        "{'buffer':0,'byteOffset':52,'byteLength':6}],'accessors':["
        "{'bufferView':0,'componentType':5122,'count':3,'type':'VEC3'},"
        "{'bufferView':0,'byteOffset':8,'componentType':5120,'normalized':true,'count':3,"
        "'type':'VEC3'},"
        "{'bufferView':0,'byteOffset':12,'componentType':5123,'normalized':true,'count':3,"
        "'type':'VEC3'},"
        "{'bufferView':1,'componentType':5123,'count':3,'type':'SCALAR'}],'nodes':[{'mesh':0}],"
        "'meshes':[{'primitives':[{'indices':3,"
        "'attributes':{'POSITION':0,'NORMAL':1,'COLOR_0':2}}]}]",
        vertices, sizeof vertices);
    const lk_scene_primitive *primitive = scene->meshes[0].primitives;
    assert_values(primitive->positions, 0, -300, 0, 7, 1, 2, 3, 4, 5, 6);
    assert_values(primitive->normals, 0, 1, 0, -1, 0, -1, 0);
    assert_values(primitive->colors, 1e-7, 1, 0, 0.2, 1, 0, 0, 0, 1);
    assert_values(primitive->indices, 0, 2, 1, 0);
}

static void sparse_values_replace_dense_ones_or_zeros(void **state) {
    const uint8_t bytes[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 255, 51, 0, 102};
#define SPARSE                                                                                     \
    "'sparse':{'count':1,'indices':{'bufferView':0,'componentType':5121},"                         \
    "'values':{'bufferView':0,'byteOffset':9}}"
    const lk_scene_data *scene =
        load_with(*state,
                  "'bufferViews':[{'buffer':0,'byteLength':13}],'accessors':["
                  "{'bufferView':0,'componentType':5121,'count':3,'type':'VEC3'," SPARSE "},"
                  "{'componentType':5121,'normalized':true,'count':3,'type':'VEC4'," SPARSE "}],"
                  "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':0,'"
                  "COLOR_0':1}}]}]",
                  bytes, sizeof bytes);
    const lk_scene_primitive *primitive = scene->meshes[0].primitives;
    assert_values(primitive->positions, 0, 1, 2, 3, 255, 51, 0, 7, 8, 9);
    assert_values(primitive->colors, 1e-7, 0, 0, 0, 0, 1, 0.2, 0, 0.4, 0, 0, 0, 0);
}

static void materials_bring_their_textures_and_uvs(void **state) {
    const lk_scene_data *scene = load(
        *state, POINTS
        "'nodes':[{'mesh':0}],'images':[{'uri':'data:;base64,AAAA'},{'uri':'" RED_PNG "'}],"
        "'samplers':[{'wrapS':33071,'wrapT':33648,'magFilter':9728}],"
        "'textures':[{'source':0},{'source':1,'sampler':0}],"
        "'meshes':[{'primitives':[{'material':1,'attributes':{'POSITION':0,'TEXCOORD_1':1}}]}],"
        "'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}},"
        "{'doubleSided':true,'alphaMode':'MASK','alphaCutoff':0.25,'normalTexture':{'index':0},"
        "'emissiveFactor':[1,0.5,0],'emissiveTexture':{'index':1,'texCoord':1},"
        "'pbrMetallicRoughness':{'baseColorFactor':[0.5,0.25,1.5,0.75],"
        "'baseColorTexture':{'index':1,'extensions':{'KHR_texture_transform':"
        "{'texCoord':1,'offset':[10,20],'rotation':1.5707963268,'scale':[2,3]}}}},"
        "'extensions':{'KHR_materials_emissive_strength':{'emissiveStrength':40},"
        "'KHR_materials_transmission':{'transmissionFactor':0.125}}}]");
    const lk_scene_material *material = &scene->materials[1];
    assert_int_equal(scene->material_count, 2);
    assert_values(material->base_color, 0, 0.5, 0.25, 1, 0.75);
    assert_values(material->emission, 0, 40, 20, 0);
    assert_true(material->double_sided && material->base_texture.nearest);
    assert_int_equal(material->alpha_mode, LK_SCENE_MASK);
    assert_near(material->alpha_cutoff, 0.25, 0);
    assert_near(material->transmission, 0.125, 0);
    assert_int_equal(material->base_texture.wrap_u, LK_SCENE_CLAMP);
    assert_int_equal(material->base_texture.wrap_v, LK_SCENE_MIRROR);
    assert_values(scene->images[material->base_texture.image].pixels, 0, 255, 0, 0, 127);
    // Image 0 is not an image at all, but light never meets it.
    assert_null(scene->images[0].pixels);
    assert_int_equal(scene->materials[0].base_texture.image, -1);
    // A quarter turn takes +u to -v, and +v to +u.
    assert_values(scene->meshes[0].primitives->base_uvs, 1e-5, 10, 20, 10, 18, 13, 20);
    assert_values(scene->meshes[0].primitives->emission_uvs, 0, 0, 0, 1, 0, 0, 1);
}

static void gpu_instances_are_placed_inside_their_node(void **state) {
    const lk_scene_data *scene =
        load(*state, SHAPE "'nodes':[{'mesh':0,'scale':[2,2,2],'extensions':"
                           "{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':0}}}}]");
    assert_int_equal(scene->instance_count, 5);
    assert_int_equal(scene->instances[4].number, 4);
    assert_values(scene->instances[4].matrix[1], 0, 0, 2, 0, 4);
}

static void moving_meshes_get_no_instance_and_one_warning(void **state) {
    imported *result = *state;
    const lk_scene_data *scene =
        load(result, POINTS "'meshes':[" MESH ",{'primitives':[{'attributes':{'POSITION':0},"
                            "'targets':[{'POSITION':0}]}]}],"
                            "'nodes':[{'children':[1]},{'mesh':0},{'mesh':0,'skin':0},"
                            "{'mesh':1,'children':[4]},{'mesh':0}],"
                            "'animations':[{'channels':[{'target':{'node':0,'path':'rotation'}},"
                            "{'target':{'node':3,'path':'weights'}}]}]");
    assert_int_equal(scene->instance_count, 1);
    assert_int_equal(scene->instances[0].node, 4);
    assert_int_equal(result->context.warning_count, 1);
    assert_mentions(result->context.warnings[0], "3 in all");
}

static void lights_and_cameras_look_down_their_negative_z(void **state) {
    const lk_scene_data *scene = load(
        *state,
        "'extensions':{'KHR_lights_punctual':{'lights':["
        "{'type':'directional','extras':{'luxkiln':{'angle':2,'mobility':'static'}}},"
        "{'type':'spot','name':'lamp','color':[1,0.5,0],'intensity':8,'range':4,"
        "'spot':{'innerConeAngle':0.25},'extras':{'luxkiln':{'radius':0.5}}}]}},"
        "'cameras':[{'type':'orthographic'},{'type':'perspective','perspective':{'yfov':0.5}}],"
        "'nodes':[{'camera':0,'extensions':{'KHR_lights_punctual':{'light':0}}},"
        "{'name':'arm','camera':1,'translation':[1,2,3],'rotation':[-1,0,0,1],'scale':[5,5,5],"
        "'extensions':{'KHR_lights_punctual':{'light':1}}}]");
    assert_int_equal(scene->light_count, 2);
    const lk_scene_light *sun = &scene->lights[0];
    const lk_scene_light *spot = &scene->lights[1];
    assert_int_equal(sun->kind, LK_SCENE_SUN);
    assert_values(sun->direction, 0, 0, 0, -1);
    assert_values(sun->intensity, 0, 1, 1, 1);
    assert_near(sun->angle, 2, 0);
    assert_int_equal(spot->kind, LK_SCENE_SPOT);
    assert_string_equal(spot->name, "lamp");
    assert_string_equal(spot->node_name, "arm");
    assert_values(spot->position, 0, 1, 2, 3);
    assert_values(spot->direction, 1e-7, 0, -1, 0);
    assert_values(spot->intensity, 0, 8, 4, 0);
    const float sizes[] = {spot->range, spot->radius, spot->inner_cone, spot->outer_cone};
    assert_values(sizes, 1e-7, 4, 0.5, 0.25, M_PI / 4);
    assert_int_equal(scene->camera_count, 1);
    assert_values(scene->cameras->forward, 1e-7, 0, -1, 0);
    assert_values(scene->cameras->up, 1e-7, 0, 0, -1);
    assert_near(scene->cameras->vertical_fov, 0.5, 0);
}

static void only_extensions_that_change_the_light_are_warned_of(void **state) {
    imported *result = *state;
    load(result, "'extensionsUsed':['KHR_materials_clearcoat','KHR_draco_mesh_compression',"
                 "'EXT_lights_image_based']");
    assert_int_equal(result->context.warning_count, 1);
    assert_mentions(result->context.warnings[0], "EXT_lights_image_based");
}

static void numbers_survive_reading_and_writing(void **state) {
    (void)state;
    lk_context context = {0};
    lk_gltf gltf = {0};
    const char *members = "'extras':[9007199254740993,0.30000000000000004,5e-324,3]";
    assert_true(lk_gltf_decode(&context, make_glb(&gltf.arena, members, NULL, 0), &gltf));
    char *text = json_dumps(json_object_get(gltf.root, "extras"), JSON_COMPACT);
    assert_string_equal(text, "[9007199254740993,0.30000000000000004,4.9406564584124654e-324,3]");
    free(text);
    lk_gltf_free(&gltf);
}

#define IMPORT_TEST(test) cmocka_unit_test_setup_teardown(test, make_result, free_result)

int main(void) {
    const struct CMUnitTest tests[] = {
        IMPORT_TEST(transforms_compose_in_double_precision),
        IMPORT_TEST(a_deep_chain_needs_no_deep_stack),
        IMPORT_TEST(the_default_scene_is_chosen),
        IMPORT_TEST(strips_and_fans_become_lists),
        IMPORT_TEST(quantized_interleaved_vertices_are_decoded),
        IMPORT_TEST(sparse_values_replace_dense_ones_or_zeros),
        IMPORT_TEST(materials_bring_their_textures_and_uvs),
        IMPORT_TEST(gpu_instances_are_placed_inside_their_node),
        IMPORT_TEST(moving_meshes_get_no_instance_and_one_warning),
        IMPORT_TEST(lights_and_cameras_look_down_their_negative_z),
        IMPORT_TEST(only_extensions_that_change_the_light_are_warned_of),
        cmocka_unit_test(numbers_survive_reading_and_writing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
