// Decodes the images that light can meet, on every core.
#include "import/importer.h"

#include "base/jobs.h"
#include "import/codecs.h"
#include "import/maxima.h"
#include "import/uri.h"

typedef struct image_job {
    bool wanted;
    lk_bytes file;
    lk_scene_image *image;
    lk_error error;
} image_job;

// A material that no instance uses loses its textures, so that none names an empty image.
static void choose_images(lk_importer *importer, image_job *jobs) {
    for (uint32_t i = 0; i < importer->scene->material_count; i++) {
        lk_scene_material *material = &importer->scene->materials[i];
        lk_scene_texture *textures[] = {&material->base_texture, &material->emission_texture};
        for (size_t t = 0; t < LK_COUNT_OF(textures); t++) {
            if (!importer->materials[i].used) {
                textures[t]->image = -1;
            } else if (textures[t]->image >= 0) {
                jobs[textures[t]->image].wanted = true;
            }
        }
    }
}

static bool blame_image(lk_importer *importer, uint32_t index) {
    const json_t *json = lk_list_item(importer->context, importer->gltf->root, "images", index);
    const char *uri = json_string_value(json_object_get(json, "uri"));
    if (uri && !lk_is_data_uri(uri)) {
        lk_blame(importer->context, uri);
    }
    return lk_blame_item(importer->context, "image", json, index);
}

// The other images go into the output. One that is missing should stop the bake now, not then.
static bool check_presence(lk_importer *importer, uint32_t index) {
    lk_arena arena = {0};
    lk_bytes file;
    bool present = lk_gltf_read_image(importer->context, &arena, importer->gltf, index, &file);
    lk_arena_free(&arena);
    return present;
}

static bool measure_images(lk_importer *importer, image_job *jobs) {
    lk_context *context = importer->context;
    double pixels = 0;
    for (uint32_t i = 0; i < importer->scene->image_count; i++) {
        image_job *job = &jobs[i];
        job->image = &importer->scene->images[i];
        if (!job->wanted) {
            if (!check_presence(importer, i)) {
                return false;
            }
            continue;
        }
        if (!lk_gltf_read_image(context, &importer->scratch, importer->gltf, i, &job->file)) {
            return false;
        }
        if (!lk_decode_image_into(context, job->file, job->image)) {
            return blame_image(importer, i);
        }
        pixels += (double)job->image->width * job->image->height;
    }
    return pixels <= LK_MAX_TEXTURE_PIXELS ||
           LK_REFUSE(context, "the textures have %.0f pixels, more than the limit of %.0f", pixels,
                     LK_MAX_TEXTURE_PIXELS);
}

// Each job keeps its own error, so that the one reported does not depend on the threads.
static void decode_images(void *data, size_t begin, size_t end) {
    image_job *jobs = data;
    for (size_t i = begin; i < end; i++) {
        lk_context context = {0};
        if (jobs[i].wanted && !lk_decode_image_into(&context, jobs[i].file, jobs[i].image)) {
            jobs[i].error = context.error;
        }
    }
}

bool lk_import_textures(lk_importer *importer) {
    lk_context *context = importer->context;
    lk_scene_data *scene = importer->scene;
    uint32_t count = (uint32_t)lk_list_size(importer->gltf->root, "images");
    image_job *jobs = LK_NEW(context, &importer->scratch, image_job, count);
    scene->images = LK_NEW(context, &scene->arena, lk_scene_image, count);
    if (lk_failed(context)) {
        return false;
    }
    scene->image_count = count;
    choose_images(importer, jobs);
    if (!measure_images(importer, jobs)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (jobs[i].wanted && !lk_allocate_pixels(context, &scene->arena, jobs[i].image)) {
            return blame_image(importer, i);
        }
    }
    if (!lk_parallel_for(context, count, 1, decode_images, jobs)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (jobs[i].error.status != LK_OK) {
            lk_fail(context, jobs[i].error.status, "%s", jobs[i].error.message);
            return blame_image(importer, i);
        }
    }
    return true;
}
