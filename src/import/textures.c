// Decodes the images that light can meet, on every core, and reduces them to a budget.
#include "import/importer.h"

#include "base/capacity.h"
#include "base/jobs.h"
#include "base/mappings.h"
#include "import/attachments.h"
#include "import/maxima.h"
#include "import/reduce.h"

#include <math.h>
#include <string.h>

enum {
    PIXEL_BUDGET = 1 << 25,
    // Of the images that are being decoded at one time, which can take 10 bytes for each.
    PIXELS_IN_HAND = 1 << 26,
    // A cut-out shapes shadows, while a colour only tints bounced light.
    MASK_PIXEL_FACTOR = 4,
    MOST_ABSENCE_WARNINGS = 8,
};

// What a bake loses without an image.
typedef enum image_stake {
    NOTHING, // the settings replace it
    BOUNCED_COLOR,
    DIRECT_LIGHT, // where it starts, or where it passes
} image_stake;

// One for each of the scene's images. The second half of those repeats the document's, with red
// in alpha's place, for transmission.
typedef struct image_job {
    lk_image_use use; // no slot: light never meets it
    image_stake stake;
    lk_scene_alpha alpha;
    uint32_t width, height; // in its file; 0 if there is nothing to decode
    lk_error error;
} image_job;

typedef struct loader {
    lk_importer *importer;
    lk_context *context;
    const lk_gltf *gltf;
    size_t file_count;
    image_job *jobs;
    lk_scene_image *images;
    size_t absent_count;
} loader;

static void want(loader *l, lk_scene_texture *texture, lk_image_use use, lk_scene_alpha alpha,
                 image_stake stake) {
    // A material that no instance uses loses its textures, so that none names an empty image.
    if (!l->importer->materials[use.material].used) {
        texture->image = -1;
    }
    if (texture->image < 0) {
        return;
    }
    image_job *job = &l->jobs[texture->image];
    if (!job->use.slot || stake > job->stake) {
        job->use = use;
        job->stake = stake;
    }
    if (alpha != LK_SCENE_OPAQUE && job->alpha != LK_SCENE_MASK) {
        job->alpha = alpha;
    }
}

static void choose_images(loader *l) {
    for (size_t i = 0; i < l->importer->scene->material_count; i++) {
        lk_scene_material *material = &l->importer->scene->materials[i];
        bool has_holes = material->alpha_mode != LK_SCENE_OPAQUE && !material->has_opacity;
        image_stake color = material->has_albedo ? NOTHING : BOUNCED_COLOR;
        want(l, &material->base_texture, (lk_image_use){"baseColorTexture", i},
             material->alpha_mode, has_holes ? DIRECT_LIGHT : color);
        want(l, &material->emission_texture, (lk_image_use){"emissiveTexture", i}, LK_SCENE_OPAQUE,
             DIRECT_LIGHT);
        if (material->has_transmission_texture) {
            want(l, &material->transmission_texture, (lk_image_use){"transmissionTexture", i},
                 LK_SCENE_OPAQUE, material->has_opacity ? NOTHING : DIRECT_LIGHT);
            material->has_transmission_texture = material->transmission_texture.image >= 0;
        }
    }
}

static bool use_stand_in(loader *l, size_t index, const char *fault, const char *remedy) {
    const image_job *job = &l->jobs[index];
    const char *use = lk_describe_image_use(l->context, &l->importer->scratch, l->gltf, job->use);
    lk_scene_image *image = &l->images[index];
    *image = (lk_scene_image){1, 1, NULL};
    if (!use || !lk_allocate_pixels(l->context, &l->importer->scene->arena, image)) {
        return false;
    }
    if (job->stake == DIRECT_LIGHT) {
        return LK_REFUSE(l->context,
                         "%s decides where light starts or passes, but %s; %s, or set the "
                         "material's emission or opacity in the settings",
                         use, fault, remedy);
    }
    if (job->stake == BOUNCED_COLOR && l->absent_count++ < MOST_ABSENCE_WARNINGS) {
        lk_warn(
            l->context,
            "%s is baked as mid grey, since %s; %s, or set the material's albedo in the settings",
            use, fault, remedy);
    }
    memcpy(image->pixels, lk_stand_in_pixel(job->use.slot), 4);
    return true;
}

static void rest_file(const lk_gltf *gltf, const lk_image_file *file) {
    if (lk_is_mapped(&gltf->arena, file->contents.data)) {
        lk_rest_mapped_bytes(file->contents);
    }
}

static bool measure_image(loader *l, lk_arena *arena, size_t index) {
    lk_context *context = l->context;
    lk_image_file file;
    if (!lk_gltf_fetch_image(context, arena, l->gltf, index % l->file_count, &file)) {
        return false;
    }
    if (file.absence) {
        const char *fault = lk_format(context, arena, "it is missing (%s)", file.absence);
        return fault && use_stand_in(l, index, fault, "put the file there");
    }
    if (file.format && !file.format->decode_into) {
        const char *fault = lk_format(context, arena, "image %zu is %s, which cannot be decoded",
                                      index % l->file_count, file.format->name);
        return fault && use_stand_in(l, index, fault, "export it as PNG, JPEG or WebP");
    }
    lk_scene_image size = {0};
    bool good = lk_decode_image_into(context, file.contents, &size);
    rest_file(l->gltf, &file);
    l->jobs[index].width = size.width;
    l->jobs[index].height = size.height;
    return good || lk_blame_image(context, l->gltf, index % l->file_count);
}

// An image that light never meets still goes into the output, so its absence is worth a word.
static bool look_for_image(loader *l, lk_arena *arena, size_t index, lk_image_use use) {
    lk_image_file file;
    if (!lk_gltf_fetch_image(l->context, arena, l->gltf, index, &file)) {
        return false;
    }
    rest_file(l->gltf, &file);
    // Saving would refuse it, but only after the bake.
    lk_scene_image image;
    if (file.is_foreign && !file.absence &&
        !lk_decode_image(l->context, arena, file.contents, &image)) {
        return lk_blame_image(l->context, l->gltf, index);
    }
    const char *what = lk_describe_image_use(l->context, arena, l->gltf, use);
    if (what && file.absence && l->absent_count++ < MOST_ABSENCE_WARNINGS) {
        lk_warn(
            l->context,
            "%s is missing (%s); the light is the same, but the saved model gets a plain colour",
            what, file.absence);
    }
    return what != NULL;
}

static bool measure_images(loader *l) {
    const lk_image_use *uses = lk_find_image_uses(l->context, &l->importer->scratch, l->gltf);
    bool good = uses != NULL;
    for (size_t i = 0; good && i < 2 * l->file_count; i++) {
        lk_arena arena = {0};
        good = !l->jobs[i].use.slot || measure_image(l, &arena, i);
        lk_arena_free(&arena);
    }
    for (size_t i = 0; good && i < l->file_count; i++) {
        lk_arena arena = {0};
        good = l->jobs[i].stake != NOTHING || look_for_image(l, &arena, i, uses[i]);
        lk_arena_free(&arena);
    }
    if (l->absent_count > MOST_ABSENCE_WARNINGS) {
        lk_warn(l->context, "%zu more textures are missing or cannot be decoded",
                l->absent_count - MOST_ABSENCE_WARNINGS);
    }
    return good;
}

// Halves each image until it has at most `most` pixels, and returns how many all have.
static double choose_sizes(const loader *l, double most) {
    double total = 0;
    for (size_t i = 0; i < 2 * l->file_count; i++) {
        const image_job *job = &l->jobs[i];
        uint32_t width = job->width, height = job->height;
        while ((double)width * height >
               most * (job->alpha == LK_SCENE_MASK ? MASK_PIXEL_FACTOR : 1)) {
            width = (width + 1) / 2;
            height = (height + 1) / 2;
        }
        if (width > 0) {
            l->images[i] = (lk_scene_image){width, height, NULL};
        }
        total += (double)width * height;
    }
    return total;
}

static bool plan_images(loader *l) {
    double total = choose_sizes(l, LK_MAX_IMAGE_PIXELS);
    if (total > LK_MAX_TEXTURE_PIXELS) {
        return LK_REFUSE(l->context, "the textures have %.0f pixels, more than the limit of %.0f",
                         total, LK_MAX_TEXTURE_PIXELS);
    }
    for (uint32_t most = PIXEL_BUDGET; total > PIXEL_BUDGET && most > 0; most /= 2) {
        total = choose_sizes(l, most);
    }
    for (size_t i = 0; i < 2 * l->file_count; i++) {
        if (l->jobs[i].width &&
            !lk_allocate_pixels(l->context, &l->importer->scene->arena, &l->images[i])) {
            return false;
        }
    }
    return true;
}

static bool decode_image(const loader *l, lk_context *context, lk_arena *arena, size_t index) {
    const image_job *job = &l->jobs[index];
    lk_image_file file;
    lk_scene_image whole;
    if (!lk_gltf_fetch_image(context, arena, l->gltf, index % l->file_count, &file)) {
        return false;
    }
    bool good = lk_decode_image(context, arena, file.contents, &whole) &&
                ((whole.width == job->width && whole.height == job->height) ||
                 LK_REFUSE(context, "it changed while it was being read"));
    rest_file(l->gltf, &file);
    if (!good) {
        return lk_blame_image(context, l->gltf, index % l->file_count);
    }
    for (size_t i = 0; index >= l->file_count && i < (size_t)whole.width * whole.height; i++) {
        whole.pixels[4 * i + 3] = whole.pixels[4 * i];
    }
    lk_reduce_image(&whole, job->alpha, &l->images[index]);
    return true;
}

// Each job keeps its own error, so that the one reported does not depend on the threads.
static void decode_range(void *data, size_t begin, size_t end) {
    const loader *l = data;
    for (size_t i = begin; i < end && l->jobs[i].width; i++) {
        lk_context context = {0};
        lk_arena arena = {0};
        if (!decode_image(l, &context, &arena, i)) {
            l->jobs[i].error = context.error;
        }
        lk_arena_free(&arena);
    }
}

static bool decode_images(loader *l) {
    double largest = 1;
    for (size_t i = 0; i < 2 * l->file_count; i++) {
        largest = fmax(largest, (double)l->jobs[i].width * l->jobs[i].height);
    }
    double in_hand = fmin(PIXELS_IN_HAND, lk_usable_memory() / 32);
    lk_context crew = {.threads =
                           (int)fmin(lk_thread_count(l->context), fmax(in_hand / largest, 1))};
    lk_parallel_for(&crew, 2 * l->file_count, 1, decode_range, l);
    for (size_t i = 0; i < 2 * l->file_count; i++) {
        if (l->jobs[i].error.status != LK_OK) {
            return lk_fail(l->context, l->jobs[i].error.status, "%s", l->jobs[i].error.message);
        }
    }
    return true;
}

// See lk_reduce_image.
static void unfilter_reduced_masks(const loader *l) {
    for (size_t i = 0; i < l->importer->scene->material_count; i++) {
        lk_scene_material *material = &l->importer->scene->materials[i];
        int32_t image = material->base_texture.image;
        if (image >= 0 && material->alpha_mode == LK_SCENE_MASK) {
            material->base_texture.nearest |= l->images[image].width < l->jobs[image].width ||
                                              l->images[image].height < l->jobs[image].height;
        }
    }
}

bool lk_import_textures(lk_importer *importer) {
    lk_scene_data *scene = importer->scene;
    loader l = {.importer = importer, .context = importer->context, .gltf = importer->gltf};
    l.file_count = lk_list_size(l.gltf->root, "images");
    l.jobs = LK_NEW(l.context, &importer->scratch, image_job, 2 * l.file_count);
    l.images = LK_NEW(l.context, &scene->arena, lk_scene_image, 2 * l.file_count);
    if (!l.jobs || !l.images) {
        return false;
    }
    scene->images = l.images;
    scene->image_count = (uint32_t)(2 * l.file_count);
    choose_images(&l);
    if (l.file_count == 0) {
        return true;
    }
    if (!measure_images(&l) || !plan_images(&l) || !decode_images(&l)) {
        return false;
    }
    unfilter_reduced_masks(&l);
    return true;
}
