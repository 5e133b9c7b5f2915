#include "import/shared_images.h"

#include "base/mappings.h"

#include <xxhash.h>

static json_t *view_of(const lk_gltf *gltf, size_t image) {
    const json_t *json = json_array_get(lk_find_list(gltf->root, LK_IMAGES), image);
    return json_array_get(lk_find_list(gltf->root, LK_VIEWS),
                          lk_index_in(json_object_get(json, "bufferView")));
}

// The first image with the same bytes. A faulty one stands for itself, and is left to the import.
static size_t first_alike(const lk_gltf *gltf, size_t image, json_t *seen) {
    const json_t *view = view_of(gltf, image);
    lk_bytes contents;
    if (!view || !lk_gltf_locate(&(lk_context){0}, gltf, view, &contents)) {
        return image;
    }
    XXH128_hash_t hash = XXH3_128bits(contents.data, contents.size);
    if (lk_is_mapped(&gltf->arena, contents.data)) {
        lk_rest_mapped_bytes(contents);
    }
    const json_t *first = json_object_getn(seen, (const char *)&hash, sizeof hash);
    if (!first) {
        json_object_setn_new_nocheck(seen, (const char *)&hash, sizeof hash,
                                     json_integer((json_int_t)image));
    }
    return first ? lk_index_in(first) : image;
}

void lk_share_images(lk_context *context, lk_gltf *host, const lk_guest *guest, json_t *seen) {
    size_t start = guest->offsets[LK_IMAGES], count = lk_list_size(host->root, "images") - start;
    size_t *firsts = LK_NEW(context, &host->arena, size_t, count);
    for (size_t i = 0; firsts && i < count; i++) {
        firsts[i] = first_alike(host, start + i, seen);
        if (view_of(host, firsts[i]) != view_of(host, start + i)) {
            // Views of the same bytes are saved once.
            json_t *view = view_of(host, start + i), *first = view_of(host, firsts[i]);
            json_object_del(view, "byteOffset");
            json_t *copy = json_deep_copy(first);
            if (json_object_update_new(view, copy) != 0) {
                lk_fail(context, LK_ERROR_MEMORY, "out of memory for a view");
            }
        }
    }
    const json_t *textures = lk_find_list(host->root, LK_TEXTURES);
    for (size_t i = guest->offsets[LK_TEXTURES]; firsts && i < json_array_size(textures); i++) {
        json_t *texture = json_array_get(textures, i);
        size_t own = lk_index_in(json_object_get(texture, "source")) - start;
        if (own < count) {
            lk_set_member(context, texture, "source", json_integer((json_int_t)firsts[own]));
        }
    }
    lk_release(&host->arena, firsts);
}
