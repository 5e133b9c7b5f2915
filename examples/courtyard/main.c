// Builds a vaulted gallery beside a courtyard, in evening sun, through the public API. Saves it as
// courtyard.glb, with its settings file, in the folder that is given.
//
// The gallery runs from z = 0 towards -z, with its wall on the left and its arcade on the right.
#include "patterns.h"
#include "shapes.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// Metres.
#define BAY 3.2f
#define BAY_COUNT 5
#define SIDE (BAY / 2)
#define END (-BAY * BAY_COUNT)
#define PIER 0.44f
#define SPAN (SIDE - PIER / 2) // the radius of an arch
#define SPRING 2.5f            // the height at which arches start
#define EAVES 4.5f
#define GARDEN_WALL 2.1f
#define YARD_BAYS 2
#define YARD (SIDE + BAY * YARD_BAYS) // where the courtyard ends on the right

static const char SETTINGS[] = "{\n"
                               "  \"texel_size\": 0.04,\n"
                               "  \"sky\": {\"color\": [270, 460, 850]}\n"
                               "}\n";

typedef struct workshop {
    lk_scene *scene;
    lk_error error;
    shape shape; // what is being modelled
    lk_material_id plaster, stone, ochre, cobalt, tiles, lattice, wood, clay, leaf, fruit, glow;
} workshop;

static void check(const workshop *w, bool succeeded) {
    if (!succeeded) {
        fprintf(stderr, "courtyard: %s\n", w->error.message);
        exit(EXIT_FAILURE);
    }
}

static lk_material_id material(workshop *w, lk_material_desc desc) {
    lk_material_id id = lk_scene_add_material(w->scene, &desc, &w->error);
    check(w, id.number);
    return id;
}

static lk_material_id paint(workshop *w, const char *name, float r, float g, float b) {
    return material(w, (lk_material_desc){.name = name, .base_color = {r, g, b}});
}

static lk_texture_id texture(workshop *w, const char *name, pattern draw) {
    lk_texture_id id = add_pattern(w->scene, name, draw, &w->error);
    check(w, id.number);
    return id;
}

static void mix_materials(workshop *w) {
    w->plaster = paint(w, "plaster", 0.84f, 0.82f, 0.78f);
    w->stone = paint(w, "stone", 0.72f, 0.66f, 0.56f);
    w->ochre = paint(w, "red ochre", 0.72f, 0.27f, 0.14f);
    w->cobalt = paint(w, "cobalt", 0.07f, 0.2f, 0.55f);
    w->wood = paint(w, "wood", 0.09f, 0.05f, 0.03f);
    w->clay = paint(w, "clay", 0.55f, 0.22f, 0.1f);
    w->fruit = paint(w, "fruit", 0.95f, 0.35f, 0.02f);
    w->leaf =
        material(w, (lk_material_desc){
                        .name = "leaf", .base_color = {0.11f, 0.24f, 0.05f}, .double_sided = true});
    w->tiles = material(w, (lk_material_desc){.name = "tiles",
                                              .base_color = {1, 1, 1},
                                              .base_texture = texture(w, "tiles", tile_pattern)});
    w->lattice =
        material(w, (lk_material_desc){.name = "lattice",
                                       .base_color = {0.16f, 0.09f, 0.05f},
                                       .base_texture = texture(w, "lattice", lattice_pattern),
                                       .alpha_mode = LK_ALPHA_MODE_MASK,
                                       .double_sided = true});
    w->glow = material(w, (lk_material_desc){.name = "lantern glass",
                                             .base_color = {0.5f, 0.4f, 0.3f},
                                             .emission = {3000, 1500, 520}});
}

// Turns the workshop's shape into a mesh, and clears the shape for the next one.
static lk_mesh_id finish_mesh(workshop *w, const char *name, lk_material_id surface) {
    lk_primitive_desc primitive = {.vertex_count = w->shape.vertex_count,
                                   .positions = &w->shape.positions[0].x,
                                   .normals = &w->shape.normals[0].x,
                                   .uvs = w->shape.uvs[0],
                                   .material = surface};
    lk_mesh_desc desc = {.name = name, .primitive_count = 1, .primitives = &primitive};
    lk_mesh_id mesh = lk_scene_add_mesh(w->scene, &desc, &w->error);
    check(w, mesh.number);
    w->shape.vertex_count = 0;
    return mesh;
}

// Adds an instance, turned about the vertical by `angle` radians.
static void place(workshop *w, lk_mesh_id mesh, vec3 position, float angle) {
    double c = cosf(angle), s = sinf(angle);
    lk_node_desc node = {
        .mesh = mesh,
        .matrix = {c, 0, -s, 0, 0, 1, 0, 0, s, 0, c, 0, position.x, position.y, position.z, 1}};
    check(w, lk_scene_add_node(w->scene, &node, &w->error).number);
}

// For a shape that is modelled where it stands.
static void finish_in_place(workshop *w, const char *name, lk_material_id surface) {
    place(w, finish_mesh(w, name, surface), (vec3){0}, 0);
}

static void build_walls(workshop *w) {
    shape *s = &w->shape;
    add_quad(s, (vec3){-SIDE, 0, 0}, (vec3){YARD, 0, 0}, (vec3){YARD, 0, END},
             (vec3){-SIDE, 0, END});
    finish_in_place(w, "floor", w->tiles);

    add_quad(s, (vec3){-SIDE, 0, 0}, (vec3){-SIDE, 0, END}, (vec3){-SIDE, EAVES, END},
             (vec3){-SIDE, EAVES, 0});
    finish_in_place(w, "gallery wall", w->ochre);

    add_quad(s, (vec3){-SIDE, 0, END}, (vec3){YARD, 0, END}, (vec3){YARD, EAVES, END},
             (vec3){-SIDE, EAVES, END});
    finish_in_place(w, "end wall", w->cobalt);

    add_quad(s, (vec3){YARD, 0, END}, (vec3){YARD, 0, 0}, (vec3){YARD, GARDEN_WALL, 0},
             (vec3){YARD, GARDEN_WALL, END});
    finish_in_place(w, "garden wall", w->ochre);

    add_box(s, (vec3){YARD - 0.06f, GARDEN_WALL, END}, (vec3){YARD + 0.1f, GARDEN_WALL + 0.1f, 0});
    add_box(s, (vec3){SIDE, EAVES, END}, (vec3){SIDE + 0.4f, EAVES + 0.15f, 0});
    add_box(s, (vec3){SIDE + 0.4f, EAVES, END}, (vec3){YARD + 0.1f, EAVES + 0.15f, END + 0.4f});
    add_quad(s, (vec3){-SIDE, EAVES, 0}, (vec3){SIDE, EAVES, 0}, (vec3){SIDE, EAVES, END},
             (vec3){-SIDE, EAVES, END});
    finish_in_place(w, "roof and copings", w->stone);
}

static lk_mesh_id make_column(workshop *w) {
    static const ring outline[] = {
        {0.21f, 0.14f},  {0.235f, 0.16f}, {0.24f, 0.19f},  {0.225f, 0.22f}, {0.19f, 0.235f},
        {0.19f, 0.235f}, {0.172f, 0.28f}, {0.17f, 0.36f},  {0.168f, 0.9f},  {0.158f, 1.5f},
        {0.142f, 2.12f}, {0.142f, 2.12f}, {0.165f, 2.13f}, {0.165f, 2.16f}, {0.145f, 2.17f},
        {0.145f, 2.17f}, {0.15f, 2.25f},  {0.19f, 2.32f},  {0.24f, 2.37f},  {0.245f, 2.4f}};
    const float half = 0.26f;
    add_box(&w->shape, (vec3){-half, 0, -half}, (vec3){half, 0.14f, half});
    add_lathe(&w->shape, (vec3){0}, outline, COUNT_OF(outline), 32);
    add_box(&w->shape, (vec3){-half, 2.4f, -half}, (vec3){half, SPRING, half});
    return finish_mesh(w, "column", w->stone);
}

static lk_mesh_id make_pilaster(workshop *w) {
    add_box(&w->shape, (vec3){0, 0, -0.26f}, (vec3){0.26f, 0.14f, 0.26f});
    add_box(&w->shape, (vec3){0, 0.14f, -0.2f}, (vec3){0.18f, 2.4f, 0.2f});
    add_box(&w->shape, (vec3){0, 2.4f, -0.26f}, (vec3){0.26f, SPRING, 0.26f});
    return finish_mesh(w, "pilaster", w->stone);
}

static void build_gallery(workshop *w) {
    lk_mesh_id column = make_column(w);
    lk_mesh_id pilaster = make_pilaster(w);
    add_arch(&w->shape, BAY, EAVES - SPRING, PIER, SPAN);
    lk_mesh_id arch = finish_mesh(w, "arch", w->plaster);
    add_groin_vault(&w->shape, SIDE);
    lk_mesh_id vault = finish_mesh(w, "vault", w->plaster);
    add_lunette(&w->shape, SPAN, 3 / SPAN);
    lk_mesh_id lattice = finish_mesh(w, "lattice", w->lattice);
    add_box(&w->shape, (vec3){-0.04f, -0.07f, -SPAN}, (vec3){0.04f, 0, SPAN});
    lk_mesh_id transom = finish_mesh(w, "transom", w->wood);

    for (int i = 0; i <= BAY_COUNT; i++) {
        float z = -BAY * (float)i;
        place(w, column, (vec3){SIDE, 0, z}, 0);
        place(w, pilaster, (vec3){-SIDE, 0, z}, 0);
        place(w, arch, (vec3){0, SPRING, z}, 0);
    }
    for (int i = 0; i < BAY_COUNT; i++) {
        float z = -BAY * ((float)i + 0.5f);
        place(w, vault, (vec3){0, SPRING, z}, 0);
        place(w, arch, (vec3){SIDE, SPRING, z}, PI / 2);
        place(w, lattice, (vec3){SIDE, SPRING, z}, -PI / 2);
        place(w, transom, (vec3){SIDE, SPRING, z}, 0);
    }

    // The arcade turns the corner, and goes on along the end wall.
    for (int i = 1; i <= YARD_BAYS; i++) {
        place(w, arch, (vec3){BAY * (float)i, SPRING, END}, 0);
        place(w, pilaster, (vec3){SIDE + BAY * (float)i, 0, END}, -PI / 2);
    }
}

static void hang_lanterns(workshop *w) {
    static const ring cap[] = {{0.1f, 0.15f},   {0.1f, 0.19f},   {0.1f, 0.19f},
                               {0.008f, 0.25f}, {0.008f, 0.25f}, {0.008f, 1.32f}};
    add_ball(&w->shape, (vec3){0}, 0.18f, 32);
    lk_mesh_id globe = finish_mesh(w, "lantern", w->glow);
    add_lathe(&w->shape, (vec3){0}, cap, COUNT_OF(cap), 16);
    lk_mesh_id rod = finish_mesh(w, "lantern rod", w->wood);
    for (int i = 1; i < BAY_COUNT; i++) {
        vec3 position = {0, SPRING + SIDE - 1.32f, -BAY * ((float)i + 0.5f)};
        place(w, globe, position, 0);
        place(w, rod, position, 0);
    }
}

static void plant_orange_trees(workshop *w) {
    static const ring pot[] = {{0.18f, 0},     {0.26f, 0.12f}, {0.32f, 0.3f},  {0.33f, 0.44f},
                               {0.3f, 0.54f},  {0.3f, 0.54f},  {0.34f, 0.56f}, {0.34f, 0.6f},
                               {0.29f, 0.61f}, {0.27f, 0.52f}, {0.27f, 0.52f}, {0, 0.52f}};
    static const ring trunk[] = {{0.04f, 0.52f}, {0.028f, 0.8f}, {0.022f, 1.6f}};
    static const vec3 spots[] = {
        {3.5f, 0, -7.2f}, {6.4f, 0, -15.1f}, {3.2f, 0, -15.1f}, {0, 0, -15.1f}};
    const vec3 crown = {0, 1.6f, 0};
    const int fruit_count = 19;

    lk_mesh_id parts[4];
    add_lathe(&w->shape, (vec3){0}, pot, COUNT_OF(pot), 32);
    parts[0] = finish_mesh(w, "pot", w->clay);
    add_lathe(&w->shape, (vec3){0}, trunk, COUNT_OF(trunk), 10);
    parts[1] = finish_mesh(w, "trunk", w->wood);
    add_leaves(&w->shape, crown, 0.55f, 900);
    parts[2] = finish_mesh(w, "leaves", w->leaf);
    for (int i = 0; i < fruit_count; i++) {
        add_ball(&w->shape, point_on_sphere(crown, 0.52f, i, fruit_count), 0.04f, 10);
    }
    parts[3] = finish_mesh(w, "oranges", w->fruit);

    for (size_t spot = 0; spot < COUNT_OF(spots); spot++) {
        for (size_t part = 0; part < COUNT_OF(parts); part++) {
            place(w, parts[part], spots[spot], (float)spot);
        }
    }
}

static void add_sun_and_camera(workshop *w) {
    lk_light_desc sun = {.name = "evening sun",
                         .type = LK_LIGHT_TYPE_SUN,
                         .direction = {-0.86f, -0.4f, -0.3f},
                         .color = {1, 0.8f, 0.56f},
                         .intensity = 7000,
                         .angle = 0.6f};
    check(w, lk_scene_add_light(w->scene, &sun, &w->error));

    // A level camera keeps the columns upright.
    lk_camera_desc camera = {
        .position = {0, 1.75, -2.15}, .target = {0, 1.75, END}, .vertical_fov = 0.96f};
    check(w, lk_scene_add_camera(w->scene, &camera, &w->error));
}

static void save(workshop *w, const char *folder) {
    char path[FILENAME_MAX];
    snprintf(path, sizeof path, "%s/courtyard.glb", folder);
    check(w, lk_scene_save(w->scene, path, &w->error));

    snprintf(path, sizeof path, "%s/courtyard.luxkiln.json", folder);
    FILE *file = fopen(path, "w");
    if (!file || fputs(SETTINGS, file) == EOF || fclose(file) == EOF) {
        perror(path);
        exit(EXIT_FAILURE);
    }
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: courtyard FOLDER\n", stderr);
        return 2;
    }
    static workshop w; // too large for the stack
    w.scene = lk_scene_create(&w.error);
    check(&w, w.scene);
    mix_materials(&w);
    build_walls(&w);
    build_gallery(&w);
    hang_lanterns(&w);
    plant_orange_trees(&w);
    add_sun_and_camera(&w);
    save(&w, argv[1]);
    lk_scene_free(w.scene);
    return EXIT_SUCCESS;
}
