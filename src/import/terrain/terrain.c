// The map is cut into chunks that each fit an atlas. Positions and normals come from the whole
// map, so neighbours agree to the bit along their edge, wherever the files' tiles ended.
#include "import/terrain/terrain.h"

#include "base/capacity.h"
#include "import/constants.h"
#include "import/maxima.h"
#include "import/png.h"
#include "import/terrain/maps.h"

#include <math.h>
#include <stdio.h>

#define GREY 0.5f
// What a bake needs for each vertex of a terrain, with its two triangles.
#define BYTES_OF_A_VERTEX 600.0

enum {
    CHUNK_CELLS = 64,
    CHUNK_VERTICES = (CHUNK_CELLS + 1) * (CHUNK_CELLS + 1),
    MAX_VERTICES = 4097 * 4097,
};

typedef struct ground {
    lk_context *context;
    lk_gltf *gltf;
    lk_map map;
    uint32_t step;
    uint32_t columns, rows; // of cells
    double spacing, rise;   // metres for one sample, and for one step of height
} ground;

typedef struct chunk {
    float positions[CHUNK_VERTICES][3], normals[CHUNK_VERTICES][3], uvs[CHUNK_VERTICES][2];
    float lightmap_uvs[CHUNK_VERTICES][2];
    uint16_t indices[CHUNK_CELLS * CHUNK_CELLS][6];
} chunk;

static uint32_t least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

// The sample under a vertex. Past either end it is the end's, so the last cell may be narrower.
static uint32_t sample_of(const ground *land, int64_t vertex, uint32_t samples) {
    return vertex < 0 ? 0 : least((uint32_t)vertex * land->step, samples - 1);
}

static double height_at(const ground *land, uint32_t x, uint32_t z) {
    return ((const uint16_t *)land->map.cells)[(size_t)z * land->map.width + x] * land->rise;
}

static void make_vertex(const ground *land, int64_t column, int64_t row, chunk *out, size_t at) {
    uint32_t xs[3], zs[3];
    for (int i = 0; i < 3; i++) {
        xs[i] = sample_of(land, column + i - 1, land->map.width);
        zs[i] = sample_of(land, row + i - 1, land->map.height);
    }
    uint32_t x = xs[1], z = zs[1];
    double slope_x =
        (height_at(land, xs[2], z) - height_at(land, xs[0], z)) / ((xs[2] - xs[0]) * land->spacing);
    double slope_z =
        (height_at(land, x, zs[2]) - height_at(land, x, zs[0])) / ((zs[2] - zs[0]) * land->spacing);
    double length = sqrt(slope_x * slope_x + 1 + slope_z * slope_z);
    const double position[] = {x * land->spacing, height_at(land, x, z), z * land->spacing};
    const double normal[] = {-slope_x, 1, -slope_z};
    for (int axis = 0; axis < 3; axis++) {
        out->positions[at][axis] = (float)position[axis];
        out->normals[at][axis] = (float)(normal[axis] / length);
    }
    out->uvs[at][0] = (float)x / (float)(land->map.width - 1);
    out->uvs[at][1] = (float)z / (float)(land->map.height - 1);
}

// The chunk as seen from above fills its lightmap, which spares the search for charts.
static void lay_grid(chunk *out, uint32_t count) {
    const float *first = out->positions[0], *last = out->positions[count - 1];
    for (uint32_t i = 0; i < count; i++) {
        out->lightmap_uvs[i][0] = (out->positions[i][0] - first[0]) / (last[0] - first[0]);
        out->lightmap_uvs[i][1] = (out->positions[i][2] - first[2]) / (last[2] - first[2]);
    }
}

static json_int_t add_indices(const ground *land, uint32_t columns, uint32_t rows, chunk *out) {
    for (uint32_t cell = 0; cell < columns * rows; cell++) {
        uint32_t near = cell / columns * (columns + 1) + cell % columns, far = near + columns + 1;
        const uint32_t corners[] = {near, far, far + 1, near, far + 1, near + 1};
        for (int i = 0; i < 6; i++) {
            out->indices[cell][i] = (uint16_t)corners[i];
        }
    }
    lk_array_desc array = {out->indices,         columns * rows * 6,         1,
                           LK_GL_UNSIGNED_SHORT, LK_GL_ELEMENT_ARRAY_BUFFER, false};
    return lk_append_accessor(land->context, land->gltf, array);
}

static void add_chunk(const ground *land, uint32_t left, uint32_t top, chunk *out) {
    lk_context *context = land->context;
    uint32_t columns = least(CHUNK_CELLS, land->columns - left);
    uint32_t rows = least(CHUNK_CELLS, land->rows - top);
    uint32_t count = (columns + 1) * (rows + 1);
    for (uint32_t i = 0; i < count; i++) {
        make_vertex(land, left + i % (columns + 1), top + i / (columns + 1), out, i);
    }
    json_t *attributes = json_object();
    lk_append_attribute(context, land->gltf, attributes, "POSITION", *out->positions, count, 3);
    lk_append_attribute(context, land->gltf, attributes, "NORMAL", *out->normals, count, 3);
    lk_append_attribute(context, land->gltf, attributes, "TEXCOORD_0", *out->uvs, count, 2);
    lay_grid(out, count);
    lk_append_attribute(context, land->gltf, attributes, "TEXCOORD_1", *out->lightmap_uvs, count,
                        2);
    char name[48];
    snprintf(name, sizeof name, "chunk_x%u_y%u", left / CHUNK_CELLS, top / CHUNK_CELLS);
    json_t *mesh =
        json_pack("{sss[{sosIsi}]}", "name", name, "primitives", "attributes", attributes,
                  "indices", add_indices(land, columns, rows, out), "material", 0);
    json_t *root = land->gltf->root;
    json_t *node =
        json_pack("{sssI}", "name", name, "mesh", lk_append_item(context, root, "meshes", mesh));
    lk_attach_node(context, land->gltf, LK_ABSENT, lk_append_item(context, root, "nodes", node));
}

static bool add_material(const ground *land, lk_arena *scratch, const lk_terrain_desc *desc) {
    lk_context *context = land->context;
    lk_gltf *gltf = land->gltf;
    lk_material_desc material = {.name = "terrain"};
    lk_map map;
    if (desc->color_map) {
        if (!lk_read_color_map(context, scratch, desc, land->map.counts_upwards, gltf, &map)) {
            return false;
        }
        lk_scene_image image = {.width = map.width, .height = map.height, .pixels = map.cells};
        if (map.file.data || lk_encode_png(context, scratch, &image, &map.file)) {
            material.base_texture = lk_append_encoded_texture(context, gltf, NULL, map.file, true);
        }
    }
    float plain = desc->color_map ? 1 : GREY;
    for (int i = 0; i < 3; i++) {
        material.base_color[i] = lk_is_black(desc->color) ? plain : desc->color[i];
    }
    return !lk_failed(context) && lk_gltf_add_material(context, gltf, &material, NULL);
}

static bool check_desc(lk_context *context, const lk_terrain_desc *desc) {
    return (desc->height_map || LK_REFUSE(context, "it has no height_map")) &&
           (desc->height > 0 || LK_REFUSE(context, "its height must be more than 0")) &&
           lk_check_number(context, "height", desc->height, (lk_limits){0, LK_MAX_DISTANCE}) &&
           lk_check_number(context, "spacing", desc->spacing, (lk_limits){0, LK_MAX_DISTANCE}) &&
           lk_check_number(context, "step", desc->step, (lk_limits){0, UINT16_MAX}) &&
           lk_check_floats(context, "color", desc->color, 3, LK_ZERO_TO_ONE);
}

static bool measure(ground *land) {
    land->columns = (land->map.width + land->step - 2) / land->step;
    land->rows = (land->map.height + land->step - 2) / land->step;
    double vertices = (land->columns + 1.0) * (land->rows + 1.0);
    if (vertices > MAX_VERTICES) {
        return LK_REFUSE(land->context,
                         "%u x %u vertices are more than the limit of 4097 x 4097; raise its step",
                         land->columns + 1, land->rows + 1);
    }
    return lk_check_memory(land->context, vertices * BYTES_OF_A_VERTEX, "it", "raise its step");
}

bool lk_read_terrain(lk_context *context, const lk_terrain_desc *desc, lk_gltf *gltf) {
    lk_arena scratch = {0};
    ground land = {
        .context = context,
        .gltf = gltf,
        .step = desc->step ? desc->step : 1,
        .spacing = desc->spacing > 0 ? desc->spacing : 1,
        .rise = (double)desc->height / UINT16_MAX,
    };
    bool ready = lk_gltf_create(context, gltf) && check_desc(context, desc) &&
                 lk_read_height_map(context, &scratch, desc, gltf, &land.map) && measure(&land) &&
                 add_material(&land, &scratch, desc);
    chunk *buffer = ready ? LK_NEW(context, &scratch, chunk, 1) : NULL;
    for (uint32_t top = 0; buffer && top < land.rows; top += CHUNK_CELLS) {
        for (uint32_t left = 0; left < land.columns && !lk_failed(context); left += CHUNK_CELLS) {
            add_chunk(&land, left, top, buffer);
        }
    }
    lk_arena_free(&scratch);
    return !lk_failed(context);
}
