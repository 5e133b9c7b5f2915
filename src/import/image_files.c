// Where a document's images are, and what its materials use them for.
#include "import/attachments.h"

#include "base/mappings.h"
#include "import/fields.h"
#include "import/uri.h"

#include <string.h>

enum {
    LEAST_MAPPED_SIZE = 256 << 10,
};

static bool fetch_file(lk_context *context, lk_arena *arena, const lk_gltf *gltf, const char *uri,
                       lk_image_file *file) {
    const char *path = lk_find_uri(context, arena, gltf->path, uri);
    if (!path && context->error.status == LK_ERROR_INPUT) {
        file->absence = lk_format(context, arena, "%s", context->error.message);
        lk_forget_failure(context);
        return file->absence || lk_fail(context, LK_ERROR_MEMORY, "out of memory");
    }
    file->is_foreign = path && !lk_is_at_home(gltf, path);
    return path && lk_map_file(context, arena, path, LEAST_MAPPED_SIZE, &file->contents);
}

static bool fetch(lk_context *context, lk_arena *arena, const lk_gltf *gltf, const json_t *image,
                  lk_image_file *file) {
    const char *uri = lk_string_field(context, image, "uri", NULL);
    int64_t view = lk_whole_field(context, image, "bufferView", LK_ABSENT);
    if (lk_failed(context)) {
        return false;
    }
    const json_t *notes = json_object_get(json_object_get(image, "extras"), "luxkiln");
    const char *lost = json_string_value(json_object_get(notes, "missing"));
    if (lost && !uri) {
        file->absence = lk_format(context, arena, "%.200s: there was no such file", lost);
        return file->absence != NULL;
    }
    if (!uri) {
        return view == LK_ABSENT ? LK_REFUSE(context, "it has neither a uri nor a bufferView")
                                 : lk_gltf_read_view(context, gltf, view, &file->contents);
    }
    return lk_is_data_uri(uri) ? lk_read_uri(context, arena, NULL, uri, &file->contents)
                               : fetch_file(context, arena, gltf, uri, file);
}

bool lk_gltf_fetch_image(lk_context *context, lk_arena *arena, const lk_gltf *gltf, size_t index,
                         lk_image_file *file) {
    *file = (lk_image_file){0};
    const json_t *image = lk_list_item(context, gltf->root, "images", (int64_t)index);
    if (!image || !fetch(context, arena, gltf, image, file)) {
        return image && lk_blame_item(context, "image", image, (int64_t)index);
    }
    file->format = lk_identify_image(file->contents);
    if (file->is_foreign && file->format && !file->format->decode_into) {
        file->absence = lk_format(
            context, arena, "%.200s: %s is taken only from the model's folder or --allow-folder",
            json_string_value(json_object_get(image, "uri")), file->format->name);
    }
    return !lk_failed(context);
}

bool lk_blame_image(lk_context *context, const lk_gltf *gltf, size_t index) {
    const json_t *json = json_array_get(json_object_get(gltf->root, "images"), index);
    const char *uri = json_string_value(json_object_get(json, "uri"));
    if (uri && !lk_is_data_uri(uri)) {
        lk_blame(context, uri);
    }
    return lk_blame_item(context, "image", json, (int64_t)index);
}

size_t lk_texture_source(const json_t *texture) {
    json_t *extensions = json_object_get(texture, "extensions");
    const json_t *source =
        json_object_get(json_object_get(extensions, "EXT_texture_webp"), "source");
    source = source ? source : json_object_get(texture, "source");
    const char *name = NULL;
    json_t *extension = NULL;
    json_object_foreach(extensions, name, extension) {
        source = source ? source : json_object_get(extension, "source");
    }
    return lk_index_in(source);
}

typedef struct survey {
    const json_t *root;
    size_t material;
    lk_image_use *uses;
} survey;

static void note_use(void *data, const char *slot, const json_t *reference) {
    const survey *s = data;
    size_t texture = lk_index_in(json_object_get(reference, "index"));
    size_t image = lk_texture_source(json_array_get(json_object_get(s->root, "textures"), texture));
    if (image < lk_list_size(s->root, "images") && !s->uses[image].slot) {
        s->uses[image] = (lk_image_use){slot, s->material};
    }
}

void lk_visit_textures(json_t *material, lk_texture_visitor visit, void *data) {
    static const char ending[] = "Texture";
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(material, key, value) {
        size_t length = strlen(key);
        if (length >= strlen(ending) && strcmp(key + length - strlen(ending), ending) == 0 &&
            json_object_get(value, "index")) {
            visit(data, key, value);
        } else if (strcmp(key, "extras") != 0) {
            lk_visit_textures(value, visit, data);
        }
    }
}

lk_image_use *lk_find_image_uses(lk_context *context, lk_arena *arena, const lk_gltf *gltf) {
    survey s = {.root = gltf->root,
                .uses = LK_NEW(context, arena, lk_image_use, lk_list_size(gltf->root, "images"))};
    const json_t *materials = json_object_get(gltf->root, "materials");
    for (; s.uses && s.material < json_array_size(materials); s.material++) {
        lk_visit_textures(json_array_get(materials, s.material), note_use, &s);
    }
    return s.uses;
}

// The factor beside a colour texture is mostly white, and white walls would flood a room.
const uint8_t *lk_stand_in_pixel(const char *slot) {
    static const uint8_t white[] = {255, 255, 255, 255};
    static const struct {
        const char *part_of_slot;
        uint8_t pixel[4];
    } stand_ins[] = {
        {"baseColor", {188, 188, 188, 255}}, // reflects a half
        {"diffuseTexture", {188, 188, 188, 255}}, {"emissive", {0, 0, 0, 255}},
        {"ormalTexture", {128, 128, 255, 255}},   {"metallicRoughness", {255, 255, 0, 255}},
    };
    for (size_t i = 0; slot && i < LK_COUNT_OF(stand_ins); i++) {
        if (strstr(slot, stand_ins[i].part_of_slot)) {
            return stand_ins[i].pixel;
        }
    }
    return white;
}

const char *lk_describe_image_use(lk_context *context, lk_arena *arena, const lk_gltf *gltf,
                                  lk_image_use use) {
    if (!use.slot) {
        return "an image";
    }
    const char *name =
        lk_item_name(json_array_get(json_object_get(gltf->root, "materials"), use.material));
    return name[0] ? lk_format(context, arena, "the %.40s of material '%.80s'", use.slot, name)
                   : lk_format(context, arena, "the %.40s of material %zu", use.slot, use.material);
}
