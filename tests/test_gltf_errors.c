// Malformed documents: each gives one line that names the cause, and none breaks the importer.
#include "import/png.h"
#include "support/documents.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    float positions[9];
    uint16_t indices[4];
    float not_a_number;
} arrays = {{0, 0, 0, 1, 0, 0, 0, 1, 0}, {0, 1, 2, 912}, NAN};

#define VIEW "'bufferViews':[{'buffer':0,'byteLength':48}],"
#define VEC3 "'componentType':5126,'type':'VEC3'"
#define SCALAR "'componentType':5123,'type':'SCALAR'"
#define TRIANGLE "{'bufferView':0,'count':3," VEC3 "}"
#define STAIRS(primitive) "'meshes':[{'name':'stairs','primitives':[" primitive "]}]"
#define PLAIN STAIRS("{'attributes':{'POSITION':0}}")
#define USED ",'nodes':[{'mesh':0}]"
#define ACCESSOR(members) VIEW "'accessors':[{" members "}]," PLAIN USED
#define SECOND(accessor, primitive)                                                                \
    VIEW "'accessors':[" TRIANGLE ",{" accessor "}]," STAIRS("{" primitive "}") USED
#define NODES(nodes) VIEW "'accessors':[" TRIANGLE "]," PLAIN ",'nodes':[" nodes "]"
#define LIGHT(members)                                                                             \
    "'extensions':{'KHR_lights_punctual':{'lights':[{'name':'lamp'," members "}]}},"               \
    "'nodes':[{'extensions':{'KHR_lights_punctual':{'light':0}}}]"
#define LAMP_SETTINGS(members) LIGHT("'type':'point','extras':{'luxkiln':{" members "}}")
#define INDEXED "'indices':1,'attributes':{'POSITION':0}"

static const char *const faults[][2] = {
    {"'nodes':[}", "bad JSON at line 1"},
    {"'asset':{'version':'1.0'}", "version 1.0 is not supported"},
    {"'nodes':{}", "nodes must be an array"},
    {"'nodes':[7]", "nodes[0] must be an object"},
    {"'extensionsRequired':['KHR_gaussian_splatting']", "KHR_gaussian_splatting"},
    {"'extensionsRequired':['ACME_x\\ny']", "ACME_x y"},
    {"'buffers':[{'byteLength':49}]", "it has 48 of its 49 bytes"},
    {"'buffers':[{'byteLength':1},{'byteLength':1}]", "buffer 1: it has no uri"},
    {"'buffers':[{'byteLength':1,'uri':'data:;base64,A*AA'}]", "not valid base64"},
    {"'buffers':[{'byteLength':1,'uri':'scheme://x.bin'}]", "only file names and data URIs"},
    {"'scenes':[{}],'scene':1", "scenes[1] does not exist (there are 1)"},
    {"'nodes':[{}],'scenes':[{'nodes':[0,0]}]", "listed twice"},
    {NODES("{'children':[1]},{'children':[0]}"), "its own ancestor"},
    {NODES("{'children':[2]},{'children':[2]},{}"), "node 1: its child, node 2, already has"},
    {NODES("{'children':[-1]}"), "a child must be a whole number"},
    {NODES("{'mesh':0.5}"), "mesh must be a whole number"},
    {NODES("{'mesh':1}"), "node 0: meshes[1] does not exist"},
    {NODES("{'rotation':[0,0,0,0]}"), "rotation has no length"},
    {NODES("{'scale':[1,1]}"), "scale must be an array of 3 numbers"},
    {NODES("{'translation':[1e300,0,0]}"), "translation is 1e+300"},
    {NODES("{'matrix':[1,0,0,1,0,1,0,0,0,0,1,0,0,0,0,1]}"), "last row"},
    {NODES("{'mesh':0,'scale':[1e20,1,1]}"), "reaches more than 1e+09 m"},
    {ACCESSOR("'bufferView':0,'count':5," VEC3), "ends at byte 60 of a view of 48"},
    {ACCESSOR("'bufferView':0,'count':3,'byteOffset':1e18," VEC3), "byteOffset is 1e+18"},
    {ACCESSOR("'bufferView':0,'count':4," VEC3), "element 3 is not a finite number"},
    {ACCESSOR("'count':4294967299," VEC3), "more than the limit"},
    {ACCESSOR("'count':100000000," VEC3), "more than the limit"},
    {ACCESSOR("'bufferView':0,'count':900000000," VEC3), "the meshes pass the limit"},
    {ACCESSOR("'bufferView':0,'count':3," SCALAR), "1 components, but 3 are needed"},
    {ACCESSOR("'count':3," VEC3 ",'sparse':{'count':1,'values':{'bufferView':0},"
              "'indices':{'bufferView':0,'byteOffset':42,'componentType':5123}}"),
     "sparse: index 912 is out of range (3 elements)"},
    {SECOND("'bufferView':0,'byteOffset':38,'count':3," SCALAR, INDEXED),
     "mesh 'stairs': index 912 is out of range (3 vertices)"},
    {SECOND("'bufferView':0,'count':3," VEC3, INDEXED), "indices must be unsigned scalars"},
    {SECOND("'count':2," VEC3, "'attributes':{'POSITION':0,'NORMAL':1}"),
     "NORMAL has 2 elements, but POSITION has 3"},
    {SECOND("", "'material':0,'attributes':{'POSITION':0}"), "materials[0] does not exist"},
    {VIEW "'accessors':[" TRIANGLE ",{'count':5000000," VEC3 "}]," PLAIN ",'nodes':[{'mesh':0,"
          "'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'SCALE':1}}}}]",
     "limit of 4194304 instances"},
    {"'materials':[{'emissiveFactor':[1,-1,1]}]", "material 0: emissiveFactor is -1"},
    {"'materials':[{'alphaMode':'CLIP'}]", "alphaMode 'CLIP' is unknown"},
    {"'materials':[{'emissiveTexture':{'index':2}}]", "emissiveTexture: textures[2] does not"},
    {SECOND("",
            "'material':0,'attributes':{'POSITION':0}") ",'textures':[{'source':0}],"
                                                        "'materials':[{'pbrMetallicRoughness':{'"
                                                        "baseColorTexture':{'index':0}}}],"
                                                        "'images':[{'name':'oak','bufferView':0}]",
     "image 'oak': this is not a PNG, JPEG or WebP"},
    {LIGHT("'type':'area'"), "light 'lamp': type 'area' is unknown"},
    {LIGHT("'type':'point','intensity':-2"), "intensity is -2, but must be at least 0"},
    {LIGHT("'type':'spot','spot':{'innerConeAngle':1}"), "innerConeAngle is 1"},
    {LAMP_SETTINGS("'radious':1"), "unknown setting \"radious\""},
    {LAMP_SETTINGS("'radius':'big'"), "radius must be a number"},
    {LAMP_SETTINGS("'angle':3"), "has a radius, not an angle"},
    {LAMP_SETTINGS("'mobility':'movable'"), "'movable' is not supported yet"},
};

static void each_fault_is_named(void **state) {
    (void)state;
    for (size_t i = 0; i < LK_COUNT_OF(faults); i++) {
        imported result;
        import_members(&result, faults[i][0], &arrays, sizeof arrays);
        assert_mentions(result.context.error.message, faults[i][1]);
        assert_int_equal(result.context.error.status, LK_ERROR_INPUT);
        lk_arena_free(&result.scene.arena);
    }
}

// A valid file that uses most of what the importer reads.
static lk_bytes make_rich_file(lk_arena *arena) {
    lk_context context = {0};
    lk_bytes png;
    lk_scene_image image = {1, 1, (uint8_t[]){1, 2, 3, 4}};
    assert_true(lk_encode_png(&context, arena, &image, &png));
    uint8_t binary[256] = {0};
    memcpy(binary, &arrays, sizeof arrays);
    memcpy(binary + sizeof arrays, png.data, png.size);
    const char *members = lk_format(
        &context, arena,
        "'bufferViews':[{'buffer':0,'byteLength':36,'byteStride':12},"
        "{'buffer':0,'byteOffset':36,'byteLength':6},{'buffer':0,'byteOffset':48,'byteLength':%zu}]"
        ","
        "'accessors':[" TRIANGLE ",{'bufferView':1,'count':3," SCALAR "},"
        "{'bufferView':0,'count':3,'componentType':5121,'type':'VEC2','normalized':true},"
        "{'count':3," VEC3 ",'sparse':{'count':2,'values':{'bufferView':0},"
        "'indices':{'bufferView':1,'componentType':5123}}}],"
        "'meshes':[{'primitives':[{'mode':5,'material':0,'indices':1,"
        "'attributes':{'POSITION':0,'NORMAL':3,'COLOR_0':0,'TEXCOORD_0':2}}]}],"
        "'materials':[{'emissiveFactor':[1,1,1],'emissiveTexture':{'index':0,"
        "'extensions':{'KHR_texture_transform':{'scale':[2,2]}}}}],"
        "'textures':[{'source':0,'sampler':0}],'samplers':[{}],'images':[{'bufferView':2}],"
        "'cameras':[{'type':'perspective','perspective':{'yfov':1}}],"
        "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'spot','spot':{}}]}},"
        "'animations':[{'channels':[{'target':{'node':2}}]}],'scene':0,'scenes':[{'nodes':[0]}],"
        "'nodes':[{'children':[1,2],'rotation':[0,0,0,1]},{'mesh':0,'extensions':"
        "{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':0}}}},"
        "{'camera':0,'extensions':{'KHR_lights_punctual':{'light':0}}}]",
        png.size);
    return make_glb(arena, members, binary, sizeof arrays + png.size);
}

static void assert_sound_primitive(const lk_scene_data *scene, const lk_scene_primitive *part) {
    assert_true(part->material < scene->material_count);
    for (uint32_t i = 0; i < part->triangle_count * 3; i++) {
        assert_true(part->indices[i] < part->vertex_count);
    }
    for (uint32_t i = 0; i < part->vertex_count * 3; i++) {
        assert_true(isfinite(part->positions[i]) && (!part->normals || isfinite(part->normals[i])));
    }
    int32_t image = scene->materials[part->material].emission_texture.image;
    assert_true(image < 0 || (scene->images[image].pixels && part->emission_uvs));
}

// Whatever the file, there is either an error or a scene that keeps the promises of scene.h.
static bool import_and_check(lk_bytes file) {
    imported result;
    import_bytes(&result, file);
    for (uint32_t i = 0; result.done && i < result.scene.instance_count; i++) {
        const lk_scene_mesh *mesh = &result.scene.meshes[result.scene.instances[i].mesh];
        for (uint32_t p = 0; p < mesh->primitive_count; p++) {
            assert_sound_primitive(&result.scene, &mesh->primitives[p]);
        }
    }
    assert_int_equal(result.context.error.status, result.done ? LK_OK : LK_ERROR_INPUT);
    lk_arena_free(&result.scene.arena);
    return result.done;
}

static void a_file_cut_at_any_byte_is_refused(void **state) {
    (void)state;
    lk_arena arena = {0};
    lk_bytes file = make_rich_file(&arena);
    assert_true(import_and_check(file));
    for (uint32_t size = 0; size < file.size; size++) {
        lk_bytes cut = copy_bytes(&arena, file.data, size);
        assert_false(import_and_check(cut));
        if (size >= 12) {
            memcpy(cut.data + 8, &size, 4); // even if its header owns up to the new length
            assert_false(import_and_check(cut));
        }
        lk_release(&arena, cut.data);
    }
    lk_arena_free(&arena);
}

static void a_file_changed_at_any_byte_is_refused_or_sound(void **state) {
    (void)state;
    lk_arena arena = {0};
    lk_bytes file = make_rich_file(&arena);
    size_t accepted = 0;
    for (size_t i = 0; i < file.size; i++) {
        uint8_t original = file.data[i];
        const uint8_t changes[] = {original ^ 1, '9', 0xff};
        for (size_t change = 0; change < sizeof changes; change++) {
            file.data[i] = changes[change];
            accepted += import_and_check(file);
        }
        file.data[i] = original;
    }
    assert_in_range(accepted, 100, file.size * 2);
    lk_arena_free(&arena);
}

// Puts each stranger in place of each value under `parent`, in turn, and imports the document.
static size_t swap_values(lk_gltf *gltf, json_t *parent, const json_t *strangers) {
    size_t refused = 0;
    void *member = json_object_iter(parent);
    for (size_t i = 0; member || i < json_array_size(parent); i++) {
        json_t *original =
            json_incref(member ? json_object_iter_value(member) : json_array_get(parent, i));
        for (size_t s = 0; s <= json_array_size(strangers); s++) {
            json_t *value =
                s < json_array_size(strangers) ? json_array_get(strangers, s) : original;
            assert_int_equal(member ? json_object_iter_set(parent, member, value)
                                    : json_array_set(parent, i, value),
                             0);
            lk_context context = {.threads = 1};
            lk_scene_data scene;
            bool done = lk_gltf_import(&context, gltf, NULL, &scene);
            assert_int_equal(context.error.status, done ? LK_OK : LK_ERROR_INPUT);
            assert_true(done || value != original);
            refused += !done;
            lk_arena_free(&scene.arena);
        }
        refused += swap_values(gltf, original, strangers);
        json_decref(original);
        member = json_object_iter_next(parent, member);
    }
    return refused;
}

static void any_value_may_have_any_type(void **state) {
    (void)state;
    lk_context context = {0};
    lk_gltf gltf = {0};
    assert_true(lk_gltf_decode(&context, make_rich_file(&gltf.arena), &gltf));
    json_t *strangers = json_loads("[null,\"x\",[],[[]],{},-1,0,0.5,4294967296,1e308]", 0, NULL);
    assert_true(swap_values(&gltf, gltf.root, strangers) > 500);
    json_decref(strangers);
    lk_gltf_free(&gltf);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_is_named),
        cmocka_unit_test(a_file_cut_at_any_byte_is_refused),
        cmocka_unit_test(a_file_changed_at_any_byte_is_refused_or_sound),
        cmocka_unit_test(any_value_may_have_any_type),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
