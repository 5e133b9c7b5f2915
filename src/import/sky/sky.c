#include "import/sky/sky.h"

#include "base/listing.h"
#include "import/any_image.h"
#include "import/codecs.h"
#include "import/fields.h"
#include "import/hdr_values.h"
#include "import/sky/face_files.h"
#include "import/sky/pixel_formats.h"

#include <math.h>
#include <string.h>

enum {
    // Smaller images are swatches, whose shape and edges tell nothing.
    LEAST_JUDGED_SIDE = 16,
    // Turning blurs by a pixel, so wider pixels are first cut into slices.
    LEAST_TURNED_WIDTH = 1024,
};

// Faces do not meet if the contrast across their borders is over both of these.
static const double MISFIT_CONTRAST = 0.04;
static const double MISFIT_OVER_TEXTURE = 3;

static bool decode_picture(lk_context *context, lk_arena *arena, lk_bytes file,
                           lk_hdr_image *image) {
    lk_arena scratch = {0};
    lk_scene_image picture;
    bool done = lk_decode_any_image(context, &scratch, file, &picture);
    lk_gpu_texture texture = {
        .format = LK_PIXELS_RGBA8,
        .is_srgb = true,
        .width = picture.width,
        .height = picture.height,
        .layers = 1,
        .data = {picture.pixels, 4 * (size_t)picture.width * picture.height},
    };
    done = done && lk_decode_gpu_texture(context, arena, &texture, image);
    lk_arena_free(&scratch);
    return done;
}

static bool decode_file(lk_context *context, lk_arena *arena, lk_bytes file, lk_hdr_image *image) {
    if (lk_starts_with(file, "DDS ")) {
        return lk_decode_dds(context, arena, file, image);
    }
    if (lk_starts_with(file, "\xabKTX 20")) {
        return lk_decode_ktx2(context, arena, file, image);
    }
    if (lk_starts_with(file, "\xabKTX 11")) {
        return LK_REFUSE(context, "KTX 1 is not supported; `ktx2ktx2` turns it into KTX2");
    }
    if (lk_starts_with(file, "\x76\x2f\x31\x01")) {
        return lk_decode_exr(context, arena, file, image);
    }
    if (lk_starts_with(file, "#?")) {
        return lk_decode_radiance(context, arena, file, image);
    }
    return decode_picture(context, arena, file, image) ||
           lk_blame(context, "read as an 8-bit image, since it is no .hdr, .exr, DDS or KTX2");
}

static bool read_image(lk_context *context, lk_arena *arena, const char *path,
                       lk_hdr_image *image) {
    lk_arena scratch = {0};
    lk_bytes file;
    bool done = lk_read_file(context, &scratch, path, &file) &&
                (decode_file(context, arena, file, image) || lk_blame(context, path));
    lk_arena_free(&scratch);
    if (done) {
        lk_clean_hdr_values(context, path, image);
    }
    return done;
}

static bool read_faces(lk_context *context, lk_arena *arena, const char *path, lk_cube *cube) {
    lk_face_files files;
    if (!lk_find_face_files(context, arena, path, &files)) {
        return false;
    }
    for (int face = 0; face < LK_FACE_COUNT; face++) {
        lk_hdr_image image = {0};
        if (!read_image(context, arena, files.paths[face], &image)) {
            return false;
        }
        cube->side = face == 0 ? image.width : cube->side;
        if (image.width != cube->side || image.height != cube->side) {
            return LK_REFUSE(context, "%s: it is %u x %u, but all six faces must be %u x %u",
                             files.paths[face], image.width, image.height, cube->side, cube->side);
        }
        if (!lk_check_texture_shape(context, cube->side, cube->side, LK_FACE_COUNT)) {
            return lk_blame(context, path);
        }
        cube->faces[face] = lk_cut_face(&image, cube->side, 0, 0);
    }
    if (!files.by_axis) {
        lk_arrange_faces(context, path, cube);
    }
    return true;
}

static void warn_of_misfits(lk_context *context, const char *path, const lk_cube *cube) {
    static const char *const names[LK_FACE_COUNT] = {"+X", "-X", "+Y", "-Y", "+Z", "-Z"};
    int worst = -1;
    double most = MISFIT_CONTRAST;
    for (int face = 0; face < LK_FACE_COUNT; face++) {
        lk_border_contrast contrast = lk_measure_border(cube, face);
        if (contrast.across > most && contrast.across > MISFIT_OVER_TEXTURE * contrast.within) {
            most = contrast.across;
            worst = face;
        }
    }
    if (worst >= 0 && cube->side >= LEAST_JUDGED_SIDE) {
        lk_warn(context,
                "%s: the face %s does not meet its neighbours, so the faces may be in another "
                "order or turned; `luxkiln render` shows the sky",
                path, names[worst]);
    }
}

static void warn_of_shape(lk_context *context, const char *path, const lk_hdr_image *image) {
    if (image->height >= LEAST_JUDGED_SIDE && fabs(0.5 * image->width / image->height - 1) > 0.05) {
        lk_warn(
            context,
            "%s: %u x %u is stretched to a panorama of 2:1, as it is no cross or strip. For six "
            "faces, give their folder or a path with *",
            path, image->width, image->height);
    }
}

bool lk_read_sky(lk_context *context, lk_arena *arena, const char *path, lk_hdr_image *panorama) {
    lk_arena images = {0};
    lk_cube cube = {0};
    *panorama = (lk_hdr_image){0};
    if (lk_is_folder(path) || (strchr(path, '*') && !lk_file_exists(path))) {
        read_faces(context, &images, path, &cube);
    } else if (read_image(context, arena, path, panorama) && !lk_fold_cube(panorama, &cube)) {
        warn_of_shape(context, path, panorama);
        return true;
    }
    float *net = panorama->pixels;
    bool done = !lk_failed(context) && lk_unroll_cube(context, arena, &cube, panorama);
    if (done) {
        warn_of_misfits(context, path, &cube);
        lk_release(arena, net);
    }
    lk_arena_free(&images);
    return done;
}

// Each pixel is shared between the two that it comes to lie on, which keeps its light and its
// centre.
bool lk_rotate_panorama(lk_context *context, lk_arena *arena, double degrees,
                        lk_hdr_image *panorama) {
    double turns = degrees / 360 - floor(degrees / 360);
    if (turns == 0) {
        return true;
    }
    lk_hdr_image old = *panorama;
    size_t slices = (LEAST_TURNED_WIDTH + old.width - 1) / old.width;
    size_t width = slices * old.width;
    if (!lk_allocate_hdr_image(context, arena, (int64_t)width, old.height, panorama)) {
        return false;
    }
    size_t shift = (size_t)(turns * (double)width);
    float share = (float)(turns * (double)width - (double)shift);
    for (size_t y = 0; y < old.height; y++) {
        const float *row = &old.pixels[3 * y * old.width];
        for (size_t x = 0; x < width; x++) {
            const float *first = &row[3 * ((x + shift) % width / slices)];
            const float *second = &row[3 * ((x + shift + 1) % width / slices)];
            for (size_t channel = 0; channel < 3; channel++) {
                panorama->pixels[3 * (y * width + x) + channel] =
                    (1 - share) * first[channel] + share * second[channel];
            }
        }
    }
    lk_release(arena, old.pixels);
    return true;
}
