// Textures from inside a model or from beside it. Only what decodes as an image is taken.
#include "import/foreign/converter.h"

#include "import/any_image.h"
#include "import/codecs.h"
#include "import/png.h"
#include "import/uri.h"

#include <stdlib.h>
#include <string.h>

// An opacity image with a larger share of half-clear pixels blends, and others cut holes.
#define SOFT_SHARE 0.25

typedef struct picture {
    lk_bytes file;        // no data: it came as pixels
    lk_scene_image image; // no pixels: there is none
} picture;

static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *name) {
    if (name[0] == '*') {
        unsigned long number = strtoul(name + 1, NULL, 10);
        return number < scene->mNumTextures ? scene->mTextures[number] : NULL;
    }
    const struct aiTexture *found = NULL;
    for (unsigned i = 0; i < scene->mNumTextures; i++) {
        const char *own = scene->mTextures[i]->mFilename.data;
        if (strcmp(own, name) == 0 || (!found && strcmp(lk_leaf_of(own), lk_leaf_of(name)) == 0)) {
            found = scene->mTextures[i];
        }
    }
    return found;
}

static const char *try_name(const lk_converter *converter, lk_arena *arena, const char *name) {
    lk_context trial = {0};
    return name ? lk_find_uri(&trial, arena, converter->path, name) : NULL;
}

// A name may hold the folders of the machine that the model was made on, which are dropped one by
// one. Then the usual folders for textures are tried.
static const char *find_file(lk_converter *converter, lk_arena *arena, const char *name) {
    const char *path = try_name(converter, arena, name);
    for (const char *rest = strpbrk(name, "/\\"); !path && rest; rest = strpbrk(rest + 1, "/\\")) {
        path = try_name(converter, arena, rest + 1);
    }
    const char *model = lk_leaf_of(converter->path);
    const char *folders[] = {"textures", "../textures",
                             lk_format(converter->context, arena, "%.*s.fbm",
                                       (int)lk_length_without_extension(model), model)};
    for (size_t i = 0; !path && i < LK_COUNT_OF(folders) && folders[i]; i++) {
        path =
            try_name(converter, arena,
                     lk_format(converter->context, arena, "%s/%s", folders[i], lk_leaf_of(name)));
    }
    return path;
}

static bool copy_texels(lk_context *context, lk_arena *arena, const struct aiTexture *texture,
                        lk_scene_image *image) {
    *image = (lk_scene_image){.width = texture->mWidth, .height = texture->mHeight};
    if (!lk_check_image_size(context, image->width, image->height) ||
        !lk_allocate_pixels(context, arena, image)) {
        return false;
    }
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        struct aiTexel texel = texture->pcData[i];
        memcpy(image->pixels + i * 4, (uint8_t[]){texel.r, texel.g, texel.b, texel.a}, 4);
    }
    return true;
}

static bool fetch(lk_context *context, lk_converter *converter, lk_arena *arena, const char *name,
                  picture *found) {
    const struct aiTexture *embedded = find_embedded(converter->scene, name);
    if (embedded && embedded->mHeight > 0) {
        return copy_texels(context, arena, embedded, &found->image);
    }
    if (embedded) {
        found->file = (lk_bytes){(uint8_t *)embedded->pcData, embedded->mWidth};
        return lk_decode_any_image(context, arena, found->file, &found->image);
    }
    const char *path = find_file(converter, arena, name);
    if (!path) {
        return LK_REFUSE(context, "it is missing; put it beside the model");
    }
    lk_note_input(context, converter->gltf, path);
    return lk_read_file(context, arena, path, &found->file) &&
           lk_decode_any_image(context, arena, found->file, &found->image);
}

static picture read_picture(lk_converter *converter, lk_arena *arena, const char *name,
                            const char *material, const char *setting) {
    lk_context trial = {0};
    picture found = {0};
    if (!name || fetch(&trial, converter, arena, name, &found)) {
        return found;
    }
    if (trial.error.status == LK_ERROR_INPUT) {
        lk_warn(converter->context,
                "%s: texture '%.150s' of material '%.60s' is left out, as %s%s%s", converter->path,
                name, material, trial.error.message,
                setting ? "; or set under \"materials\" its " : "", setting ? setting : "");
    } else {
        lk_fail(converter->context, trial.error.status, "%s: %s", name, trial.error.message);
    }
    return (picture){0};
}

static bool has_alpha(const lk_scene_image *image) {
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        if (image->pixels[i * 4 + 3] < UINT8_MAX) {
            return true;
        }
    }
    return false;
}

static const uint8_t *pixel_under(const lk_scene_image *image, const lk_scene_image *over, size_t x,
                                  size_t y) {
    size_t row = y * image->height / over->height, column = x * image->width / over->width;
    return image->pixels + (row * image->width + column) * 4;
}

// glTF keeps opacity in the colour's alpha. An opacity image without alpha is white where opaque.
// Returns the share of half-clear pixels.
static double combine(const lk_scene_image *color, const lk_scene_image *opacity,
                      const lk_scene_image *result) {
    bool from_alpha = has_alpha(opacity);
    size_t half_clear = 0;
    for (size_t y = 0; y < result->height; y++) {
        for (size_t x = 0; x < result->width; x++) {
            uint8_t *pixel = result->pixels + (y * result->width + x) * 4;
            const uint8_t *hole = pixel_under(opacity, result, x, y);
            memcpy(pixel, pixel_under(color, result, x, y), 3);
            pixel[3] = from_alpha ? hole[3] : (uint8_t)((hole[0] + hole[1] + hole[2]) / 3);
            half_clear += pixel[3] > 16 && pixel[3] < 240;
        }
    }
    return (double)half_clear / result->width / result->height;
}

static picture add_opacity(lk_context *context, lk_arena *arena, picture color, picture opacity,
                           bool *soft) {
    lk_scene_image white = {.width = 1, .height = 1, .pixels = (uint8_t[]){255, 255, 255, 255}};
    const lk_scene_image *tint = color.image.pixels ? &color.image : &white;
    picture result = {.image = tint->width > opacity.image.width ? *tint : opacity.image};
    if (lk_allocate_pixels(context, arena, &result.image)) {
        *soft = combine(tint, &opacity.image, &result.image) > SOFT_SHARE;
    }
    return result;
}

// A PNG or JPEG file stays where it is, and is read as those of a glTF model are. NULL for others.
static json_t *refer_to_file(lk_converter *converter, const char *name) {
    lk_context trial = {0};
    lk_arena arena = {0};
    lk_bytes file;
    json_t *image = NULL;
    const char *path =
        find_embedded(converter->scene, name) ? NULL : find_file(converter, &arena, name);
    if (path && lk_read_file(&trial, &arena, path, &file) && lk_is_png_or_jpeg(file) &&
        lk_decode_image_into(&trial, file, &(lk_scene_image){0})) {
        size_t folder = (size_t)(lk_leaf_of(converter->path) - converter->path);
        const char *uri = strncmp(path, converter->path, folder) == 0 ? path + folder : path;
        image = json_pack("{ssss}", "name", lk_leaf_of(path), "uri", uri);
        lk_note_input(converter->context, converter->gltf, path);
    }
    lk_arena_free(&arena);
    return image;
}

static lk_converted_texture convert(lk_converter *converter, lk_texture_wish wish) {
    lk_context *context = converter->context;
    json_t *image = wish.opacity ? NULL : refer_to_file(converter, wish.color);
    if (image) {
        return (lk_converted_texture){
            lk_append_texture(context, converter->gltf, image, wish.clamp), .has_color = true};
    }
    lk_arena arena = {0};
    bool one_file = wish.color && wish.opacity && strcmp(wish.color, wish.opacity) == 0;
    picture shown = read_picture(converter, &arena, wish.color, wish.material, wish.setting);
    picture holes =
        one_file ? shown : read_picture(converter, &arena, wish.opacity, wish.material, "opacity");
    // Exporters plug a colour's file into opacity even if it has no alpha.
    lk_converted_texture result = {
        .has_color = shown.image.pixels != NULL,
        .has_opacity = holes.image.pixels && (!one_file || has_alpha(&holes.image)),
    };
    if (result.has_opacity) {
        picture combined = add_opacity(context, &arena, shown, holes, &result.soft);
        shown = one_file ? shown : combined;
    }
    if (shown.image.pixels && (lk_is_png_or_jpeg(shown.file) ||
                               lk_encode_png(context, &arena, &shown.image, &shown.file))) {
        const char *name = lk_leaf_of(result.has_color ? wish.color : wish.opacity);
        result.id = lk_append_encoded_texture(
            context, converter->gltf, lk_convert_name(converter, name), shown.file, wish.clamp);
    }
    lk_arena_free(&arena);
    return result;
}

lk_converted_texture lk_convert_texture(lk_converter *converter, lk_texture_wish wish) {
    lk_context *context = converter->context;
    const char *key =
        lk_format(context, &converter->scratch, "%s\n%s\n%d", wish.color ? wish.color : "",
                  wish.opacity ? wish.opacity : "", wish.clamp);
    if (!key || (!wish.color && !wish.opacity)) {
        return (lk_converted_texture){0};
    }
    lk_converted_texture texture; // the table holds its bytes as a string
    const char *known = json_string_value(json_object_get(converter->textures, key));
    if (known) {
        memcpy(&texture, known, sizeof texture);
    } else {
        // Images take time and memory that the model's size does not explain.
        lk_set_watched(converter->source, false);
        texture = convert(converter, wish);
        lk_set_watched(converter->source, true);
        lk_remember(converter, converter->textures, key,
                    json_stringn_nocheck((const char *)&texture, sizeof texture));
    }
    return texture;
}
