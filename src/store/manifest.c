#include "store/manifest.h"

#include "import/fields.h"
#include "scene/settings.h"
#include "store/output.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    FORMAT = 1
};

static const char generator[] = "Luxkiln";

const char *lk_manifest_file(const lk_manifest *manifest, size_t number) {
    if (number == 0) {
        return manifest->model;
    }
    if (number <= manifest->atlas_count) {
        return manifest->atlases[number - 1].light;
    }
    return number == manifest->atlas_count + 1 ? manifest->sky_image : NULL;
}

// Gives up the list if the item is missing, so that packing it fails in turn.
static json_t *append(json_t *list, json_t *item) {
    if (json_array_append_new(list, item) == 0) {
        return list;
    }
    json_decref(list);
    return NULL;
}

// The lowest and highest X and Z of the atlas's square of ground, or NULL without groups.
static json_t *pack_group(const lk_manifest *manifest, const lk_manifest_atlas *atlas) {
    double size = manifest->group_size;
    double x = atlas->square[0] * size, z = atlas->square[1] * size;
    return size > 0 ? json_pack("{s[ff]s[ff]}", "x", x, x + size, "z", z, z + size) : NULL;
}

static json_t *pack_atlases(const lk_manifest *manifest) {
    json_t *list = json_array();
    for (size_t i = 0; i < manifest->atlas_count; i++) {
        const lk_manifest_atlas *atlas = &manifest->atlases[i];
        list = append(list, json_pack("{sisiss*siso*}", "width", (int)atlas->width, "height",
                                      (int)atlas->height, "light", atlas->light, "lod",
                                      (int)atlas->lod, "group", pack_group(manifest, atlas)));
    }
    return list;
}

static json_t *pack_placements(const lk_manifest *manifest) {
    json_t *list = json_array();
    for (size_t i = 0; i < manifest->placement_count; i++) {
        const lk_manifest_placement *p = &manifest->placements[i];
        list = append(list,
                      json_pack("{sisisisisis[ff]s[ff]}", "node", (int)p->node, "primitive",
                                (int)p->primitive, "instance", (int)p->instance, "atlas",
                                (int)p->atlas, "uv_set", (int)p->uv_set, "uv_scale", p->uv_scale[0],
                                p->uv_scale[1], "uv_offset", p->uv_offset[0], p->uv_offset[1]));
    }
    return list;
}

static json_t *pack_unmapped(const lk_manifest *manifest) {
    json_t *list = json_array();
    for (size_t i = 0; i < manifest->unmapped_count; i++) {
        const lk_manifest_unmapped *u = &manifest->unmapped[i];
        const char *role = lk_role_name(u->role);
        list = append(list, u->primitive == LK_WHOLE_NODE
                                ? json_pack("{siss}", "node", (int)u->node, "role", role)
                                : json_pack("{sisiss}", "node", (int)u->node, "primitive",
                                            (int)u->primitive, "role", role));
    }
    return list;
}

static json_t *pack_sky(const lk_manifest *manifest) {
    const float *color = manifest->sky_color;
    if (!manifest->sky_image) {
        return json_pack("{s[fff]so*}", "color", color[0], color[1], color[2], "stand_in",
                         manifest->sky_is_stand_in ? json_true() : NULL);
    }
    return json_pack("{s[fff]sssf}", "color", color[0], color[1], color[2], "image",
                     manifest->sky_image, "scale", manifest->sky_scale);
}

bool lk_encode_manifest(lk_context *context, lk_arena *arena, const lk_manifest *manifest,
                        lk_bytes *file) {
    json_t *root =
        json_pack("{sisssssfsfsosososo}", "format", FORMAT, "generator", generator, "model",
                  manifest->model, "scale", manifest->scale, "texel_size", manifest->texel_size,
                  "sky", pack_sky(manifest), "atlases", pack_atlases(manifest), "placements",
                  pack_placements(manifest), "unmapped", pack_unmapped(manifest));
    bool done = lk_encode_json(context, arena, root, JSON_INDENT(1), file);
    json_decref(root);
    return done;
}

bool lk_encode_layout(lk_context *context, lk_arena *arena, const lk_manifest *manifest,
                      lk_bytes *file) {
    json_t *root = json_pack("{sssfsososo}", "generator", generator, "texel_size",
                             manifest->texel_size, "atlases", pack_atlases(manifest), "placements",
                             pack_placements(manifest), "unmapped", pack_unmapped(manifest));
    bool done = lk_encode_json(context, arena, root, JSON_INDENT(1), file);
    json_decref(root);
    return done;
}

typedef struct reader {
    lk_context *context;
    lk_arena *arena;
    lk_manifest *manifest;
} reader;

static bool refuse(const reader *r, const char *cause) {
    return lk_fail(r->context, LK_ERROR_INPUT, "%s", cause);
}

static bool unpack(const reader *r, json_t *value, const char *format, ...) {
    json_error_t error;
    va_list arguments;
    va_start(arguments, format);
    int result = json_vunpack_ex(value, &error, 0, format, arguments);
    va_end(arguments);
    return result == 0 || refuse(r, error.text);
}

static bool keep_name(const reader *r, const char **name) {
    if (**name == '\0' || strpbrk(*name, "/\\:")) {
        return lk_fail(r->context, LK_ERROR_INPUT, "'%s' is not a plain file name", *name);
    }
    *name = lk_format(r->context, r->arena, "%s", *name);
    return *name != NULL;
}

static bool keep_numbers(const reader *r, const json_int_t *numbers, uint32_t *const *fields,
                         size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (numbers[i] < 0 || numbers[i] > INT32_MAX) {
            return lk_fail(r->context, LK_ERROR_INPUT, "%" JSON_INTEGER_FORMAT " is out of range",
                           numbers[i]);
        }
        *fields[i] = (uint32_t)numbers[i];
    }
    return true;
}

static bool keep_floats(const reader *r, const double *numbers, float *floats, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (fabs(numbers[i]) > FLT_MAX) {
            return lk_fail(r->context, LK_ERROR_INPUT, "%g is out of range", numbers[i]);
        }
        floats[i] = (float)numbers[i];
    }
    return true;
}

static bool check_scale(const reader *r, double scale) {
    return (scale > 0 && scale <= FLT_MAX) ||
           lk_fail(r->context, LK_ERROR_INPUT, "a scale of %g is out of range", scale);
}

static bool read_atlas(const reader *r, json_t *item, size_t number) {
    lk_manifest_atlas *atlas = &r->manifest->atlases[number];
    json_int_t n[3] = {0};
    uint32_t *fields[] = {&atlas->width, &atlas->height, &atlas->lod};
    return unpack(r, item, "{sIsIsss?I}", "width", &n[0], "height", &n[1], "light", &atlas->light,
                  "lod", &n[2]) &&
           keep_numbers(r, n, fields, 3) && keep_name(r, &atlas->light) &&
           (atlas->lod < LK_MAX_LODS || refuse(r, "its lod is out of range"));
}

static bool read_placement(const reader *r, json_t *item, size_t number) {
    lk_manifest_placement *p = &r->manifest->placements[number];
    json_int_t n[5] = {0};
    uint32_t *fields[] = {&p->node, &p->primitive, &p->instance, &p->atlas, &p->uv_set};
    double scale[2] = {0}, offset[2] = {0};
    return unpack(r, item, "{sIsIs?IsIsIs[FF!]s[FF!]}", "node", &n[0], "primitive", &n[1],
                  "instance", &n[2], "atlas", &n[3], "uv_set", &n[4], "uv_scale", &scale[0],
                  &scale[1], "uv_offset", &offset[0], &offset[1]) &&
           keep_numbers(r, n, fields, 5) && keep_floats(r, scale, p->uv_scale, 2) &&
           keep_floats(r, offset, p->uv_offset, 2) &&
           (p->atlas < r->manifest->atlas_count ||
            lk_fail(r->context, LK_ERROR_INPUT, "there is no atlas %u", p->atlas));
}

static bool read_unmapped(const reader *r, json_t *item, size_t number) {
    lk_manifest_unmapped *u = &r->manifest->unmapped[number];
    json_int_t n[2] = {0};
    uint32_t *fields[] = {&u->node, &u->primitive};
    const char *role = NULL;
    if (!unpack(r, item, "{sIs?Iss}", "node", &n[0], "primitive", &n[1], "role", &role) ||
        !keep_numbers(r, n, fields, 2)) {
        return false;
    }
    u->primitive = json_object_get(item, "primitive") ? u->primitive : LK_WHOLE_NODE;
    for (u->role = LK_ROLE_PROBES; lk_role_name(u->role); u->role++) {
        if (strcmp(role, lk_role_name(u->role)) == 0) {
            return true;
        }
    }
    return lk_fail(r->context, LK_ERROR_INPUT, "the role '%s' is unknown", role);
}

static bool read_list(const reader *r, const json_t *list, const char *item_name,
                      bool (*read_item)(const reader *, json_t *, size_t)) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (!read_item(r, json_array_get(list, i), i)) {
            return lk_blame_item(r->context, item_name, NULL, (int64_t)i);
        }
    }
    return true;
}

static bool read_lists(const reader *r, const json_t *root) {
    json_t *atlases = json_object_get(root, "atlases");
    json_t *placements = json_object_get(root, "placements");
    if (!json_is_array(atlases) || !json_is_array(placements)) {
        return refuse(r, "\"atlases\" and \"placements\" must be lists");
    }
    lk_manifest *m = r->manifest;
    m->atlas_count = json_array_size(atlases);
    m->placement_count = json_array_size(placements);
    m->atlases = LK_NEW(r->context, r->arena, lk_manifest_atlas, m->atlas_count);
    m->placements = LK_NEW(r->context, r->arena, lk_manifest_placement, m->placement_count);
    json_t *unmapped = json_object_get(root, "unmapped");
    m->unmapped_count = json_array_size(unmapped);
    m->unmapped = LK_NEW(r->context, r->arena, lk_manifest_unmapped, m->unmapped_count);
    return m->atlases && m->placements && m->unmapped &&
           read_list(r, unmapped, "unmapped item", read_unmapped) &&
           read_list(r, atlases, "atlas", read_atlas) &&
           read_list(r, placements, "placement", read_placement);
}

static bool read_sky(const reader *r, json_t *sky) {
    lk_manifest *m = r->manifest;
    double color[3] = {0};
    m->sky_scale = 1;
    m->sky_is_stand_in = json_is_true(json_object_get(sky, "stand_in"));
    bool good =
        unpack(r, sky, "{s[FFF!]s?ss?F}", "color", &color[0], &color[1], &color[2], "image",
               &m->sky_image, "scale", &m->sky_scale) &&
        keep_floats(r, color, m->sky_color, 3) && check_scale(r, m->sky_scale) &&
        (!m->sky_image || keep_name(r, &m->sky_image)) &&
        (fmin(color[0], fmin(color[1], color[2])) >= 0 || refuse(r, "a colour is negative"));
    return good || lk_blame(r->context, "sky");
}

static bool read_root(const reader *r, json_t *root) {
    lk_manifest *m = r->manifest;
    const char *author = json_string_value(json_object_get(root, "generator"));
    m->by_luxkiln = author && strcmp(author, generator) == 0;
    json_int_t format = 0;
    if (!unpack(r, root, "{sI}", "format", &format)) {
        return false;
    }
    if (format != FORMAT) {
        return lk_fail(r->context, LK_ERROR_INPUT,
                       "it has format %" JSON_INTEGER_FORMAT ", and this version reads only %d",
                       format, FORMAT);
    }
    double texel_size = 0;
    json_t *sky = json_object_get(root, "sky");
    return unpack(r, root, "{sssFs?F}", "model", &m->model, "scale", &m->scale, "texel_size",
                  &texel_size) &&
           keep_name(r, &m->model) && check_scale(r, m->scale) &&
           keep_floats(r, &texel_size, &m->texel_size, 1) &&
           (texel_size >= 0 || refuse(r, "texel_size is negative")) && (!sky || read_sky(r, sky)) &&
           read_lists(r, root);
}

bool lk_decode_manifest(lk_context *context, lk_arena *arena, lk_bytes file,
                        lk_manifest *manifest) {
    *manifest = (lk_manifest){0};
    json_error_t error;
    json_t *root = json_loadb((const char *)file.data, file.size, 0, &error);
    if (!root) {
        return lk_fail(context, LK_ERROR_INPUT, "line %d is not valid JSON: %s", error.line,
                       error.text);
    }
    bool done = read_root(&(reader){context, arena, manifest}, root);
    json_decref(root);
    return done;
}
