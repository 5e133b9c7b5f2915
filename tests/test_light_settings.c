// What the lights of a model become, with and without settings.
#include "bake/handles.h"
#include "import/record.h"
#include "support/documents.h"
#include "support/light_files.h"
#include "support/workdir.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

// 100 cd all over the lower half.
static const char HALF_BALL[] =
    "[LAMP] \xB0\nTILT=NONE\n1 -1 1 2 1 1 2 0 0 0 1 1 9\n0 90\n0\n100 100";

static const char MODEL[] =
    "{'asset':{'version':'2.0','extras':7},'materials':[{'name':'Neon','emissiveFactor':[1,0.5,0],"
    "'extras':{'luxkiln':{'albedo':[0.1,0.2,0.3],'emission_factor':2}}}],"
    "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'directional','name':'Sun'},"
    "{'type':'spot','name':'Spot.011','intensity':8,'range':4,'extras':{'luxkiln':{'radius':0.25}}}"
    "]},"
    "'EXT_lights_area':{'lights':[{'type':'rect','size':2,'rect':{'aspect':1.5}},"
    "{'type':'disk','extras':{'luxkiln':{'intensity':5}}}]},'EXT_lights_ies':{'lights':[{'uri':'"
    "half.ies'}]}},"
    "'nodes':[{'extensions':{'KHR_lights_punctual':{'light':0}}},"
    "{'name':'Hall','extensions':{'KHR_lights_punctual':{'light':1}}},"
    "{'name':'Panel','scale':[1,-3,2],'extensions':{'EXT_lights_area':{'light':0}}},"
    "{'name':'Disc','extensions':{'EXT_lights_area':{'light':1}}},"
    "{'name':'Can','rotation':[0,0,1,1],"
    "'extensions':{'EXT_lights_ies':{'light':0,'multiplier':2,'color':[1,0.5,3]}}}]}";

enum {
    SUN,
    SPOT,
    PANEL,
    DISC,
    CAN,
    ADDED,
};

typedef struct bench {
    void *folder;
    lk_scene *scene;
    lk_context context;
    lk_scene_data data;
} bench;

static int open_bench(void **state) {
    bench *b = *state = test_calloc(1, sizeof *b);
    assert_int_equal(enter_empty_folder(&b->folder), 0);
    write_text("half.ies", HALF_BALL);
    write_json("model.gltf", MODEL);
    b->scene = lk_scene_load("model.gltf", NULL);
    return b->scene == NULL;
}

static int close_bench(void **state) {
    bench *b = *state;
    int left = leave_and_remove_folder(&b->folder);
    lk_scene_free(b->scene);
    lk_arena_free(&b->data.arena);
    test_free(b);
    return left;
}

static bool decode(bench *b) {
    lk_arena_free(&b->data.arena);
    memset(&b->context, 0, sizeof b->context);
    return lk_decode_scene(&b->context, b->scene, &(lk_bake_desc){0}, &b->data);
}

static const lk_scene_light *lights_with(bench *b, const char *settings) {
    apply_settings(b->scene, settings, NULL);
    if (!decode(b)) {
        fail_msg("%s", b->context.error.message);
    }
    return b->data.lights;
}

static void area_and_ies_lights_follow_their_nodes(void **state) {
    bench *b = *state;
    const lk_scene_light *lights = lights_with(b, "{}");
    assert_null(lk_record_of(b->scene->gltf.root));
    assert_int_equal(b->data.light_count, ADDED);
    assert_true(lights[PANEL].kind == LK_SCENE_RECTANGLE && lights[DISC].kind == LK_SCENE_DISC);
    const float sizes[] = {lights[PANEL].width, lights[PANEL].height, lights[DISC].width};
    assert_values(sizes, 0, 9, 6, 1);
    assert_values(lights[PANEL].intensity, 0, 1000, 1000, 1000);
    assert_values(lights[PANEL].direction, 0, 0, 0, -1);
    assert_values(lights[PANEL].y_axis, 0, 0, -1, 0);
    assert_values(lights[CAN].intensity, 0, 200, 100, 200);
    assert_values(lights[CAN].x_axis, 1e-7, 0, 1, 0);
    assert_values(lights[CAN].y_axis, 1e-7, -1, 0, 0);
    assert_values(b->data.materials->albedo, 1e-7, 0.1, 0.2, 0.3);
    assert_values(b->data.materials->emission, 0, 2, 1, 0);
}

static void later_patterns_win_key_by_key(void **state) {
    bench *b = *state;
    const lk_scene_light *lights = lights_with(
        b,
        "{'light_factor':3,'lights':{'*':{'angle':2,'factor':5},'Sp*t*1':{'radius':9,'range':0},"
        "'Hall':{'radius':0.5,'outer_cone':30,'factor':0.5},'hall':{},'Spot':{},'Can':{'off':true},"
        "'Panel':{'intensity':2,'color':[1,0,0.5],'width':4,'direction':[0,2,0]},"
        "'Disc':{'width':4,'radius':0}},'materials':{'Wall':{}}}");
    assert_int_equal(b->data.light_count, CAN);
    const float sizes[] = {lights[SUN].angle,       lights[SPOT].radius, lights[SPOT].range,
                           lights[SPOT].outer_cone, lights[PANEL].width, lights[DISC].width};
    assert_values(sizes, 1e-7, 2, 0.5, 0, M_PI / 6, 4, 4);
    assert_near(lights[SPOT].intensity[0], 8 * 3 * 0.5, 0);
    assert_values(lights[PANEL].intensity, 0, 10, 0, 5);
    assert_values(lights[PANEL].direction, 1e-7, 0, 1, 0);
    assert_int_equal(b->context.warning_count, 3);
    assert_mentions(b->context.warnings[0], "no material's name matches \"Wall\"");
    assert_mentions(b->context.warnings[1], "no light's name matches \"hall\"");
}

static void units_become_photometric(void **state) {
    static const struct {
        const char *scene, *light;
        double intensity; // for one of 60
    } cases[] = {
        {"'engine':'gltf'", "'type':'disc'", 60},
        {"'light_unit':'lumens'", "'type':'point'", 60 / (4 * M_PI)},
        {"'light_unit':'lumens'", "'type':'spot','outer_cone':60", 60 / (4 * M_PI)},
        {"'light_unit':'lumens'", "'type':'rectangle','width':2,'height':3", 10 / M_PI},
        {"'light_unit':'lumens'", "'type':'disc','radius':1", 60 / (M_PI * M_PI)},
        {"'light_unit':'lumens'", "'ies':'half.ies'", 60 / (2 * M_PI)},
        {"'light_unit':'lumens'", "'ies':'half.ies','unit':'candela'", 60},
        {"'light_unit_factor':0.5", "'type':'sun','unit':'lux'", 30},
        {"'engine':'unreal'", "'type':'spot','outer_cone':60,'unit':'lumens'", 60 / M_PI},
        {"'engine':'unreal'", "'type':'rectangle','width':200,'height':300", 10},
        {"'engine':'unreal'", "'type':'sun'", 60},
        {"'engine':'unity'", "'type':'sun'", 60 * M_PI},
        {"'engine':'godot'", "'type':'point'", 60 * M_PI},
        // Blender 3.4 exports 100 W as 5435.14 cd.
        {"'engine':'blender'", "'type':'spot'", 5435.14 * 0.6},
        {"'engine':'blender'", "'type':'sun'", 683 * 60},
    };
    for (size_t i = 0; i < LK_COUNT_OF(cases); i++) {
        char text[256];
        snprintf(text, sizeof text, "{%s,'new_lights':{'New':{'intensity':60,%s}}}", cases[i].scene,
                 cases[i].light);
        assert_near(lights_with(*state, text)[ADDED].intensity[1] / cases[i].intensity, 1, 1e-5);
    }
}

static void a_lone_unit_and_the_light_factor_are_for_the_model(void **state) {
    const lk_scene_light *lights = lights_with(
        *state, "{'light_factor':2,'lights':{'Hall':{'ies':'half.ies'},'Panel':{'intensity':3},"
                "'*':{'unit':'energy'}},'new_lights':{'New':{'intensity':7}}}");
    assert_near(lights[SUN].intensity[0], 2 * M_PI, 1e-6);
    const float others[] = {lights[SPOT].intensity[0], lights[PANEL].intensity[0],
                            lights[DISC].intensity[0], lights[ADDED].intensity[0]};
    assert_values(others, 0, 100, 3, 2 * 5, 7);
}

static void a_profile_shines_down_unless_it_is_aimed_or_taken_back(void **state) {
    bench *b = *state;
    lk_light_desc level = {.name = "Bulb", .direction = {0, 0, -1}, .intensity = 1};
    assert_true(lk_scene_add_light(b->scene, &level, NULL));
    const lk_scene_light *lights =
        lights_with(b, "{'lights':{'*':{'ies':'half.ies'},'Hall':{'ies':''}}}");
    assert_values(lights[ADDED].direction, 1e-7, 0, -1, 0);
    assert_values(lights[CAN].direction, 1e-7, 0, 0, -1);
    assert_true(lights[SPOT].profile == 0 && lights[SPOT].intensity[0] == 8);
    lights = lights_with(b, "{'lights':{'Bulb':{'ies':'half.ies','direction':[1,0,0]}}}");
    assert_values(lights[ADDED].direction, 1e-7, 1, 0, 0);
}

static void colours_become_linear(void **state) {
    const float *color =
        lights_with(*state, "{'color_space':'srgb','lights':{'Sun':{'color':[1,0.5,0.02]}}}")
            ->intensity;
    assert_values(color, 1e-5, 1, 0.21404, 0.02 / 12.92);
    color = lights_with(*state, "{'color_space':'gamma_2.2','lights':{'Sun':{'color':[1,0.5,0]}}}")
                ->intensity;
    assert_values(color, 1e-5, 1, 0.21764, 0);
    // CIE illuminant A is a black body with x = 0.44757 and y = 0.40745.
    color = lights_with(*state, "{'lights':{'Sun':{'temperature':2856}}}")->intensity;
    double x = 0.4124 * color[0] + 0.3576 * color[1] + 0.1805 * color[2];
    double y = 0.2126 * color[0] + 0.7152 * color[1] + 0.0722 * color[2];
    double z = 0.0193 * color[0] + 0.1192 * color[1] + 0.9505 * color[2];
    assert_values(((double[]){x / (x + y + z), y / (x + y + z), y}), 1e-3, 0.44757, 0.40745, 1);
}

static void an_engine_converts_the_settings_but_not_the_model(void **state) {
    bench *b = *state;
    const lk_scene_light *lights = lights_with(
        b, "{'engine':'unreal','sky':{'occlusion':200},'materials':{'*':{'albedo':[0.5,0,1]}},"
           "'new_lights':{'New':{'type':'spot','intensity':1,'position':[100,200,300],"
           "'direction':[0,0,-1],'range':1000,'radius':5}}}");
    assert_values(lights[ADDED].position, 1e-6, 1, 3, 2);
    assert_values(lights[ADDED].direction, 1e-7, 0, -1, 0);
    const float lengths[] = {lights[ADDED].range, lights[ADDED].radius, b->data.sky_reach,
                             lights[SPOT].range, lights[SPOT].radius};
    assert_values(lengths, 1e-6, 10, 0.05, 2, 4, 0.25);
    assert_true(lights[SPOT].falloff == LK_FALLOFF_SQUARED && lights[SPOT].intensity[0] == 8);
    assert_values(b->data.materials->albedo, 1e-5, 0.21404, 0, 1);

    lights_with(b, "{'emission_factor':0.5}");
    lights = lights_with(b, "{'engine':'blender'}");
    assert_true(lights[SPOT].falloff == LK_FALLOFF_AUTO && lights[SPOT].intensity[0] == 8);
    assert_values(lights[ADDED].position, 1e-6, 1, 3, 2);
    assert_values(b->data.materials->emission, 0, 683, 683 / 2.0, 0);
}

static void a_saved_model_keeps_its_settings_once(void **state) {
    static const char settings[] =
        "{'engine':'unity','light_factor':2,'emission_factor':3,'lights':{'Hall':{'factor':5}},"
        "'nodes':{'Disc':{'role':'ignored'}},'materials':{'Neon':{'opacity':0.5}},"
        "'new_lights':{'A':{'ies':'half.ies','position':[1,0,0]},'B':{'ies':'half.ies'}}}";
    bench *b = *state;
    apply_settings(b->scene, settings, NULL);
    assert_true(lk_scene_save(b->scene, "saved.glb", NULL));
    lk_scene_free(b->scene);
    b->scene = lk_scene_load("saved.glb", NULL);
    for (int round = 0; round < 3; round++) {
        remove("half.ies");
        if (round > 0) {
            write_text("half.ies", HALF_BALL);
        }
        const lk_scene_light *lights = lights_with(b, round > 0 ? settings : "{}");
        assert_int_equal(b->data.light_count, ADDED + 1);
        assert_int_equal(b->data.profile_count, 2);
        assert_true(lights[SPOT].intensity[0] == 80 && lights[SPOT].falloff == LK_FALLOFF_SQUARED);
        assert_true(lights[ADDED - 1].intensity[0] == 100 && lights[ADDED - 1].position[0] == -1);
        assert_true(b->data.materials->opacity == 0.5f && b->data.materials->emission[0] == 6);
    }
    lights_with(b, "{'engine':'gltf','light_factor':1,'emission_factor':1,'lights':{},'new_lights':"
                   "{},'nodes':{},'materials':{}}");
    assert_null(lk_record_of(b->scene->gltf.root));
}

static void two_files_add_a_light_of_one_name_once(void **state) {
    bench *b = *state;
    lk_settings *settings = lk_settings_create(NULL);
    write_json("a.json", "{'new_lights':{'A':{'intensity':1,'type':'sun','unit':'watts'}}}");
    write_json("b.json", "{'new_lights':{'A':{'intensity':2}}}");
    assert_true(lk_settings_load(settings, "a.json", NULL) &&
                lk_settings_load(settings, "b.json", NULL));
    assert_true(lk_settings_apply(settings, b->scene, &(lk_bake_desc){0}, NULL) && decode(b));
    assert_true(b->data.light_count == ADDED + 1 && b->data.lights[ADDED].intensity[0] == 2 * 683);
    lk_settings_free(settings);
}

static void each_fault_is_named(void **state) {
    static const char *const cases[][2] = {
        {"{'lights':{'Sun':{'unit':'lumens'}}}",
         "light 'Sun': such a light cannot be measured in lumens"},
        {"{'lights':{'Can':{'falloff':'smoothstep'}}}",
         "node 'Can': light 0: the falloff 'smoothstep' needs a range"},
        {"{'new_lights':{'A':{}}}", "new_lights \"A\": \"intensity\" is missing"},
        {"{'lights':{'Panel':{'width':0}}}", "its width is 0"},
        {"{'lights':{'Hall':{'direction':[0,0,0]}}}", "its direction has no length"},
        {"{'lights':{'Hall':{'intensity':1e15,'factor':9}}}", "color times intensity"},
        {"{'lights':{'Hall':{'ies':'none.ies'}}}", "lights \"Hall\": "},
        {"{'lights':{'Hall':{'ies':'model.gltf'}}}", "model.gltf: this is not an IES file"},
        {"{'scale':1e9,'lights':{'Hall':{'range':5}}}", "range must be"},
        {"{'lights':{},'new_lights':{'A':{'intensity':1,'width':1}}}", "give it a \"type\""},
        {"{'lights':{},'new_lights':{'A':{'type':'sun','ies':'half.ies'}}}",
         "new_lights \"A\": only a point"},
    };
    bench *b = *state;
    for (size_t i = 0; i < LK_COUNT_OF(cases); i++) {
        lk_error error;
        if (apply_settings(b->scene, cases[i][0], &error)) {
            assert_false(decode(b));
            error = b->context.error;
        }
        assert_mentions(error.message, cases[i][1]);
        assert_int_equal(error.status, LK_ERROR_INPUT);
    }
}

static void a_model_names_no_file_in_its_settings(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"'asset':{'version':'2.0','extras':{'luxkiln':{'settings':"
         "{'new_lights':{'rules':[['A',{'ies':'half.ies'}]]}}}}}",
         "the model lacks its IES profile 'half.ies'"},
        {"'extensions':{'KHR_lights_punctual':{'lights':[{'type':'point','extras':{'luxkiln':"
         "{'ies':'half.ies'}}}]}},'nodes':[{'extensions':{'KHR_lights_punctual':{'light':0}}}]",
         "are for settings files"},
    };
    for (size_t i = 0; i < LK_COUNT_OF(cases); i++) {
        imported result = {0};
        import_members(&result, cases[i][0], NULL, 0);
        assert_mentions(result.context.error.message, cases[i][1]);
        lk_arena_free(&result.scene.arena);
    }
}

static void descs_are_checked_and_come_back(void **state) {
    static const struct {
        lk_light_desc desc;
        const char *cause;
    } cases[] = {
        {{.type = LK_LIGHT_TYPE_RECTANGLE, .width = 1}, "height is 0"},
        {{.type = LK_LIGHT_TYPE_DISC}, "radius is 0"},
        {{.width = 1}, "width is 1"},
        {{.falloff = LK_FALLOFF_EXPONENT}, "needs a range"},
        {{.type = LK_LIGHT_TYPE_SPOT, .ies_path = "half.ies"}, "only a point light"},
        {{.ies_path = "model.gltf"}, "not an IES file"},
    };
    bench *b = *state;
    for (size_t i = 0; i < LK_COUNT_OF(cases); i++) {
        lk_error error;
        assert_false(lk_scene_add_light(b->scene, &cases[i].desc, &error));
        assert_mentions(error.message, cases[i].cause);
    }
    lk_light_desc desc = {.ies_path = "half.ies", .intensity = 30, .range = 7, .x_axis = {0, 5, 1}};
    assert_true(lk_scene_add_light(b->scene, &desc, NULL));
    const lk_scene_light *light = &lights_with(b, "{}")[ADDED];
    assert_int_equal(b->data.light_count, ADDED + 1);
    assert_values(((float[]){light->intensity[0], light->range}), 1e-5, 30, 7);
    assert_values(light->x_axis, 1e-7, 0, 0, 1);
}

#define ON_BENCH(test) cmocka_unit_test_setup_teardown(test, open_bench, close_bench)

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_BENCH(area_and_ies_lights_follow_their_nodes),
        ON_BENCH(later_patterns_win_key_by_key),
        ON_BENCH(units_become_photometric),
        ON_BENCH(a_lone_unit_and_the_light_factor_are_for_the_model),
        ON_BENCH(a_profile_shines_down_unless_it_is_aimed_or_taken_back),
        ON_BENCH(colours_become_linear),
        ON_BENCH(an_engine_converts_the_settings_but_not_the_model),
        ON_BENCH(a_saved_model_keeps_its_settings_once),
        ON_BENCH(two_files_add_a_light_of_one_name_once),
        ON_BENCH(each_fault_is_named),
        ON_BENCH(a_model_names_no_file_in_its_settings),
        ON_BENCH(descs_are_checked_and_come_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
