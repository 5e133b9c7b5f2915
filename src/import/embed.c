// A model must not be able to copy just any local file into the output. So a file from its own
// folder has to look like an image, and one from elsewhere has to decode as one.
#include "import/attachments.h"

#include "base/mappings.h"
#include "import/document.h"
#include "import/ies.h"
#include "import/png.h"

#include <string.h>

typedef struct embedder {
    lk_context *context;
    lk_gltf *gltf;
    lk_embedding how;
    lk_image_use *uses;
    bool *is_replaced; // for each image
    double held;       // bytes of files in memory
} embedder;

static void embed(embedder *e, json_t *item, lk_bytes contents, const char *type) {
    if (lk_is_mapped(&e->gltf->arena, contents.data)) {
        lk_rest_mapped_bytes(contents);
    } else {
        e->held += (double)contents.size;
        lk_check_data_size(e->context, e->held);
    }
    json_object_del(item, "uri");
    lk_set_member(e->context, item, "bufferView",
                  json_integer(lk_append_view(e->context, e->gltf, contents, 0)));
    lk_set_member(e->context, item, "mimeType", json_string(type));
}

static bool replace_image(embedder *e, size_t index, json_t *image, const char *absence) {
    lk_arena *arena = &e->gltf->arena;
    const char *use = lk_describe_image_use(e->context, arena, e->gltf, e->uses[index]);
    if (!use || e->how == LK_EMBED_ALL) {
        return use && LK_REFUSE(e->context, "%s is missing: %s", use, absence);
    }
    // So that whoever bakes the result still knows that the image is missing.
    if (!json_is_object(json_object_get(image, "extras"))) {
        lk_set_member(e->context, image, "extras", json_object());
    }
    lk_set_member(e->context, json_object_get(image, "extras"), "luxkiln",
                  json_pack("{sO}", "missing", json_object_get(image, "uri")));
    uint8_t pixel[4];
    memcpy(pixel, lk_stand_in_pixel(e->uses[index].slot), sizeof pixel);
    lk_bytes png;
    if (!lk_encode_png(e->context, arena, &(lk_scene_image){1, 1, pixel}, &png)) {
        return false;
    }
    if (!json_object_get(image, "name")) {
        lk_set_member(e->context, image, "name", json_incref(json_object_get(image, "uri")));
    }
    e->is_replaced[index] = true;
    embed(e, image, png, "image/png");
    return !lk_failed(e->context);
}

static bool check_image(const embedder *e, const lk_image_file *file) {
    if (!file->format) {
        return LK_REFUSE(e->context, "this is not PNG, JPEG, WebP, KTX2, AVIF or DDS");
    }
    lk_arena scratch = {0};
    lk_scene_image image;
    bool good = !file->is_foreign || e->how == LK_EMBED_ON_TRIAL ||
                lk_decode_image(e->context, &scratch, file->contents, &image);
    lk_arena_free(&scratch);
    return good;
}

static bool embed_image(embedder *e, size_t index, json_t *image) {
    lk_image_file file;
    if (!lk_gltf_fetch_image(e->context, &e->gltf->arena, e->gltf, index, &file)) {
        return false;
    }
    if (file.absence) {
        return replace_image(e, index, image, file.absence);
    }
    if (!check_image(e, &file)) {
        return lk_blame_image(e->context, e->gltf, index);
    }
    embed(e, image, file.contents, file.format->media_type);
    return !lk_failed(e->context);
}

// An extension's source must have that extension's format, which a stand-in has not.
static void mend_texture(const embedder *e, json_t *texture) {
    const char *name = NULL;
    json_t *extension = NULL;
    void *next = NULL;
    json_t *extensions = json_incref(json_object_get(texture, "extensions"));
    json_object_foreach_safe(extensions, next, name, extension) {
        json_t *source = json_object_get(extension, "source");
        size_t image = lk_index_in(source);
        if (image >= lk_list_size(e->gltf->root, "images") || !e->is_replaced[image]) {
            continue;
        }
        if (!json_object_get(texture, "source")) {
            lk_set_member(e->context, texture, "source", json_incref(source));
        }
        lk_remove_extension(texture, name);
    }
    json_decref(extensions);
}

static bool embed_images(embedder *e) {
    size_t i = 0;
    json_t *item = NULL;
    json_array_foreach(json_object_get(e->gltf->root, "images"), i, item) {
        if (json_object_get(item, "uri") && !embed_image(e, i, item)) {
            return false;
        }
    }
    json_array_foreach(json_object_get(e->gltf->root, "textures"), i, item) {
        mend_texture(e, item);
    }
    return !lk_failed(e->context);
}

static bool embed_profiles(embedder *e) {
    const json_t *library = lk_extension_field(e->context, e->gltf->root, "EXT_lights_ies");
    size_t i = 0;
    json_t *item = NULL;
    json_array_foreach(json_object_get(library, "lights"), i, item) {
        lk_bytes contents;
        lk_light_profile profile;
        if (!json_object_get(item, "uri")) {
            continue;
        }
        if (lk_failed(e->context) || !lk_gltf_read_profile(e->context, &e->gltf->arena, e->gltf,
                                                           item, &contents, &profile)) {
            return lk_blame_item(e->context, "light profile", item, (int64_t)i);
        }
        embed(e, item, contents, LK_IES_MEDIA_TYPE);
    }
    return !lk_failed(e->context);
}

bool lk_gltf_embed(lk_context *context, lk_gltf *gltf, lk_embedding how) {
    embedder e = {.context = context, .gltf = gltf, .how = how};
    e.uses = lk_find_image_uses(context, &gltf->arena, gltf);
    e.is_replaced = LK_NEW(context, &gltf->arena, bool, lk_list_size(gltf->root, "images"));
    return e.uses && e.is_replaced && embed_images(&e) && embed_profiles(&e);
}

bool lk_gltf_embed_files(lk_context *context, lk_gltf *gltf) {
    return lk_gltf_embed(context, gltf, LK_EMBED_OR_REPLACE);
}
