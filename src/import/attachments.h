// The files that a document's images and light profiles stand for.
#ifndef LK_IMPORT_ATTACHMENTS_H
#define LK_IMPORT_ATTACHMENTS_H

#include "import/codecs.h"
#include "import/gltf.h"

typedef struct lk_image_file {
    lk_bytes contents;             // may be mapped, in the given arena or the document's
    const lk_image_format *format; // NULL if it is no image that we know
    bool is_foreign;               // from outside the model's folder
    const char *absence;           // why there is no file to be had; or NULL
} lk_image_file;

// An image that is merely absent is no failure.
bool lk_gltf_fetch_image(lk_context *context, lk_arena *arena, const lk_gltf *gltf, size_t index,
                         lk_image_file *file);

// Puts the image's name and uri before the error, and returns false.
bool lk_blame_image(lk_context *context, const lk_gltf *gltf, size_t index);

// The image that a texture is best read from, or SIZE_MAX.
size_t lk_texture_source(const json_t *texture);

// Visits each texture that a material refers to, in any extension too.
typedef void (*lk_texture_visitor)(void *data, const char *slot, const json_t *reference);
void lk_visit_textures(json_t *material, lk_texture_visitor visit, void *data);

typedef struct lk_image_use {
    const char *slot; // such as "normalTexture"; NULL if no material uses it
    size_t material;
} lk_image_use;

// The first use of each of the document's images. NULL on failure.
lk_image_use *lk_find_image_uses(lk_context *context, lk_arena *arena, const lk_gltf *gltf);

// What stands in for an absent image in a slot, which may be NULL: RGBA.
const uint8_t *lk_stand_in_pixel(const char *slot);

// "the SLOT of material 'NAME'", or "an image". NULL on failure.
const char *lk_describe_image_use(lk_context *context, lk_arena *arena, const lk_gltf *gltf,
                                  lk_image_use use);

typedef enum lk_embedding {
    LK_EMBED_ALL,        // an absent image is an error
    LK_EMBED_OR_REPLACE, // it gets a stand-in, which an import knows for one
    LK_EMBED_ON_TRIAL,   // likewise; nothing is decoded, so the result must not be written
} lk_embedding;

// lk_gltf_embed_files, with a choice.
bool lk_gltf_embed(lk_context *context, lk_gltf *gltf, lk_embedding how);

#endif
