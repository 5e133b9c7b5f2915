#include "import/parts.h"

#include "import/accessors.h"
#include "import/constants.h"
#include <string.h>

// Stands in for no thickness at all, relative to a transform's other axes.
#define LEAST_THICKNESS 1e-6

bool lk_is_identity(const lk_affine *transform) {
    bool same = true;
    for (int i = 0; i < 12; i++) {
        same &= transform->rows[i / 4][i % 4] == (i / 4 == i % 4);
    }
    return same;
}

static json_int_t append_copy(lk_context *context, lk_gltf *gltf, const void *data, size_t size,
                              int target) {
    lk_bytes copy = {LK_NEW(context, &gltf->arena, uint8_t, size), size};
    if (!copy.data || lk_failed(context)) {
        return LK_ABSENT;
    }
    memcpy(copy.data, data, size);
    return lk_append_view(context, gltf, copy, target);
}

json_int_t lk_append_accessor(lk_context *context, lk_gltf *gltf, lk_array_desc array) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    uint32_t size = array.components * (array.component_type == LK_GL_UNSIGNED_SHORT ? 2 : 4);
    json_int_t view =
        append_copy(context, gltf, array.elements, (size_t)size * array.count, array.target);
    json_t *accessor = json_pack("{sIsisIss}", "bufferView", view, "componentType",
                                 array.component_type, "count", (json_int_t)array.count, "type",
                                 array.components == 16 ? "MAT4" : types[array.components - 1]);
    if (array.bounded && !lk_failed(context)) {
        lk_gltf_accessor values = {.count = array.count,
                                   .components = array.components,
                                   .component_type = array.component_type,
                                   .element_size = size,
                                   .elements = array.elements};
        lk_gltf_add_bounds(context, accessor, &values, NULL, array.count);
    }
    return lk_append_item(context, gltf->root, "accessors", accessor);
}

void lk_append_attribute(lk_context *context, lk_gltf *gltf, json_t *attributes, const char *name,
                         const float *elements, uint32_t count, uint32_t components) {
    lk_array_desc array = {elements,           count,
                           components,         LK_GL_FLOAT,
                           LK_GL_ARRAY_BUFFER, strcmp(name, "POSITION") == 0};
    lk_set_member(context, attributes, name,
                  json_integer(lk_append_accessor(context, gltf, array)));
}

static json_int_t append_pose(lk_context *context, lk_gltf *gltf, const lk_pose *pose) {
    const double *move = pose->translation, *turn = pose->rotation, *scale = pose->scale;
    json_t *node =
        json_pack("{s[fff]s[ffff]s[fff]}", "translation", move[0], move[1], move[2], "rotation",
                  turn[0], turn[1], turn[2], turn[3], "scale", scale[0], scale[1], scale[2]);
    return lk_append_item(context, gltf->root, "nodes", node);
}

// Artists scale one axis to 0 to make a flat thing, which no pose can be recovered from.
static lk_affine thicken(const lk_affine *flat) {
    lk_affine thick = *flat;
    for (int axis = 0; axis < 3; axis++) {
        double own[3], a[3], b[3];
        if (lk_affine_axis(flat, axis, own) || !lk_affine_axis(flat, (axis + 1) % 3, a) ||
            !lk_affine_axis(flat, (axis + 2) % 3, b)) {
            continue;
        }
        for (int row = 0; row < 3; row++) {
            int next = (row + 1) % 3, last = (row + 2) % 3;
            thick.rows[row][axis] = LEAST_THICKNESS * (a[next] * b[last] - a[last] * b[next]);
        }
    }
    return thick;
}

lk_node_pair lk_append_posed_nodes(lk_context *context, lk_gltf *gltf, const lk_affine *transform) {
    lk_affine thick = thicken(transform);
    const double(*rows)[4] = transform->rows;
    lk_pose outer = {{rows[0][3], rows[1][3], rows[2][3]}, {0, 0, 0, 1}, {0, 0, 0}};
    lk_pose inner = LK_REST_POSE;
    lk_affine_split(&thick, &outer, &inner);

    lk_node_pair pair;
    pair.outer = pair.inner = append_pose(context, gltf, &outer);
    if (inner.rotation[0] != 0 || inner.rotation[1] != 0 || inner.rotation[2] != 0) {
        pair.inner = append_pose(context, gltf, &inner);
        lk_attach_node(context, gltf, pair.outer, pair.inner);
    }
    return pair;
}

json_t *lk_node_at(const lk_gltf *gltf, json_int_t index) {
    return json_array_get(json_object_get(gltf->root, "nodes"), (size_t)index);
}

void lk_attach_node(lk_context *context, lk_gltf *gltf, json_int_t parent, json_int_t node) {
    if (parent != LK_ABSENT) {
        lk_append_item(context, lk_node_at(gltf, parent), "children", json_integer(node));
        return;
    }
    int64_t scene = lk_whole_field(context, gltf->root, "scene", 0);
    lk_append_item(context, lk_list_item(context, gltf->root, "scenes", scene), "nodes",
                   json_integer(node));
}

lk_texture_id lk_append_encoded_texture(lk_context *context, lk_gltf *gltf, const char *name,
                                        lk_bytes file, bool clamp) {
    json_int_t view = append_copy(context, gltf, file.data, file.size, 0);
    const char *type = lk_starts_with(file, "\x89PNG") ? "image/png" : "image/jpeg";
    json_t *image = json_pack("{ss*sIss}", "name", name, "bufferView", view, "mimeType", type);
    return lk_append_texture(context, gltf, image, clamp);
}

lk_texture_id lk_append_texture(lk_context *context, lk_gltf *gltf, json_t *image, bool clamp) {
    json_int_t source = lk_append_item(context, gltf->root, "images", image);
    int wrap = clamp ? LK_GL_CLAMP_TO_EDGE : LK_GL_REPEAT;
    json_int_t sampler = lk_append_item(context, gltf->root, "samplers",
                                        json_pack("{sisi}", "wrapS", wrap, "wrapT", wrap));
    json_int_t texture = lk_append_item(context, gltf->root, "textures",
                                        json_pack("{sIsI}", "source", source, "sampler", sampler));
    return (lk_texture_id){lk_failed(context) ? 0 : (uint32_t)texture + 1};
}

void lk_note_input(lk_context *context, lk_gltf *gltf, const char *path) {
    gltf->inputs = gltf->inputs ? gltf->inputs : json_array();
    if (json_array_append_new(gltf->inputs, json_string_nocheck(path)) != 0) {
        lk_fail(context, LK_ERROR_MEMORY, "out of memory for the list of files");
    }
}

const char *lk_leaf_of(const char *path) {
    for (const char *slash = strpbrk(path, "/\\"); slash; slash = strpbrk(path, "/\\")) {
        path = slash + 1;
    }
    return path;
}

const char *lk_name_as_text(lk_context *context, lk_arena *arena, const char *name, size_t length) {
    char *copy = lk_format(context, arena, "%.*s", (int)length, name);
    json_t *text = json_string(copy);
    for (char *letter = copy; !text && letter && *letter; letter++) {
        if ((unsigned char)*letter >= 0x80) {
            *letter = '?';
        }
    }
    json_decref(text);
    return copy ? copy : "";
}
