// What materials, visibility, reduced textures and long data URIs come to.
#include "import/gltf_text.h"
#include "import/reduce.h"
#include "support/documents.h"

#include <string.h>

#define SHAPE                                                                                      \
    "'bufferViews':[{'buffer':0,'byteLength':36}],"                                                \
    "'accessors':[{'bufferView':0,'count':3,'componentType':5126,'type':'VEC3'}],"                 \
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':0}]}],"
#define GLOSSY(members) "{'extensions':{'KHR_materials_pbrSpecularGlossiness':{" members "}}}"
#define HIDDEN "'extensions':{'KHR_node_visibility':{'visible':false}}"
#define POINTER(path)                                                                              \
    "{'target':{'path':'pointer','extensions':{'KHR_animation_pointer':{'pointer':'" path "'}}}}"

static void load(imported *result, const char *members) {
    static const float corners[9] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    import_members(result, members, corners, sizeof corners);
    assert_string_equal(result->context.error.message, "");
}

static void extensions_give_the_colour_and_the_transmission(void **state) {
    (void)state;
    imported result;
    load(&result, SHAPE
         "'nodes':[{'mesh':0}],'materials':["
         "{'extensions':{'KHR_materials_diffuse_transmission':{'diffuseTransmissionFactor':0.875}}}"
         "," GLOSSY("'diffuseFactor':[0.5,0.25,0,0.75],'specularFactor':[1,1,1]") "," GLOSSY(
             "'diffuseFactor':[0,0,0,1],'specularFactor':[1,0.75,0.25]") ","
                                                                         "{'extensions':{'KHR_"
                                                                         "materials_transmission':{"
                                                                         "'transmissionFactor':1},"
                                                                         "'KHR_materials_volume':{'"
                                                                         "thicknessFactor':1,'"
                                                                         "attenuationDistance':0.5,"
                                                                         "'attenuationColor':[1,0."
                                                                         "5,0.25]}}},"
                                                                         "{'extensions':{'KHR_"
                                                                         "materials_unlit':{}}}]");
    const lk_scene_material *materials = result.scene.materials;
    assert_near(materials[0].transmission, 0.875, 0);
    assert_false(result.scene.meshes[0].primitives[0].is_clear);
    assert_values(materials[1].base_color, 0, 0.5, 0.25, 0, 0.75);
    assert_values(materials[2].base_color, 0, 1, 0.75, 0.25, 1);
    // Two faces together leave the colour to the power of thickness over distance.
    assert_values(materials[3].base_color, 1e-6, 1, 0.5, 0.25);
    assert_values(materials[4].emission, 0, 0, 0, 0);
    lk_arena_free(&result.scene.arena);
}

static void hidden_nodes_and_those_that_pointers_move_are_left_out(void **state) {
    (void)state;
    imported result;
    load(&result, SHAPE
         "'materials':[{}],'extensions':{'KHR_lights_punctual':{'lights':[{'type':'"
         "point'}]}},"
         "'nodes':[{'children':[1]," HIDDEN "},{'mesh':0,'extensions':{"
         "'KHR_node_visibility':{'visible':true},'KHR_lights_punctual':{'light':0}}},"
         "{'children':[3]},{'mesh':0},{'mesh':0},{'mesh':0}],'animations':[{'"
         "channels':[" POINTER("/nodes/2/rotation") "," POINTER(
             "/nodes/4/extensions/"
             "KHR_node_visibility/"
             "visible") "," POINTER("/nodes/5/extras/score") "," POINTER("/nodes/99/scale") "]}]");
    assert_int_equal(result.scene.light_count, 0);
    assert_int_equal(result.scene.instance_count, 1);
    assert_int_equal(result.scene.instances[0].node, 5);
    lk_arena_free(&result.scene.arena);
}

static void a_reduced_image_reflects_the_same_light(void **state) {
    (void)state;
    lk_scene_image large = {2, 1, (uint8_t[]){255, 0, 100, 255, 0, 0, 100, 0}};
    lk_scene_image small = {1, 1, (uint8_t[4]){0}};
    lk_reduce_image(&large, LK_SCENE_OPAQUE, &small);
    assert_values(small.pixels, 0, 188, 0, 100); // a half, in sRGB
    lk_reduce_image(&large, LK_SCENE_BLEND, &small);
    assert_values(small.pixels, 0, 255, 0, 100, 128);
}

// Averaged, these bars would fall under any usual cutoff, and be gone.
static void a_reduced_fence_stops_the_same_light(void **state) {
    (void)state;
    enum {
        LARGE = 1001,
        SMALL = 126
    };
    lk_context context = {0};
    lk_arena arena = {0};
    lk_scene_image large = {LARGE, LARGE, lk_allocate(&context, &arena, LARGE * LARGE, 4)};
    lk_scene_image small = {SMALL, SMALL, lk_allocate(&context, &arena, SMALL * SMALL, 4)};
    for (size_t i = 0; i < LARGE * LARGE; i++) {
        large.pixels[4 * i + 3] = i % LARGE % 4 == 0 ? 255 : 0;
    }
    lk_reduce_image(&large, LK_SCENE_MASK, &small);
    double solid = 0;
    for (size_t i = 0; i < SMALL * SMALL; i++) {
        solid += small.pixels[4 * i + 3] >= 128;
    }
    assert_near(solid / (SMALL * SMALL), 0.25, 0.015);
    lk_arena_free(&arena);
}

static void long_base64_comes_out_of_the_parser_as_it_went_in(void **state) {
    (void)state;
    static const char *const shapes[] = {
        "{\"a\":[\"\\n;base64,%1$s\" ,\";base64,%1$s==\"]}",
        "{\";base64,%1$s\" :\";base64,%1$s\\/\"}",
        "{\"a\":\"\\u00001\",\"b\":\";base64,%1$s\"}",
    };
    char run[400] = "";
    memset(run, 'Q', sizeof run - 1);
    for (size_t i = 0; i < LK_COUNT_OF(shapes); i++) {
        char text[1000];
        size_t size = (size_t)snprintf(text, sizeof text, shapes[i], run);
        json_t *ours = NULL, *plain = json_loads(text, JSON_ALLOW_NUL, NULL);
        assert_true(lk_parse_gltf_text(&(lk_context){0}, (lk_bytes){(uint8_t *)text, size}, &ours));
        assert_true(json_equal(ours, plain));
        json_decref(ours);
        json_decref(plain);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(extensions_give_the_colour_and_the_transmission),
        cmocka_unit_test(hidden_nodes_and_those_that_pointers_move_are_left_out),
        cmocka_unit_test(a_reduced_image_reflects_the_same_light),
        cmocka_unit_test(a_reduced_fence_stops_the_same_light),
        cmocka_unit_test(long_base64_comes_out_of_the_parser_as_it_went_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
