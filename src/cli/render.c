// luxkiln render
#include "cli.h"
#include "progress.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define RADIANS_PER_DEGREE 0.017453292519943295

enum {
    OUTPUT,
    SIZE,
    EYE,
    TARGET,
    FOV,
    EXPOSURE,
    LIGHT_ONLY,
    VIEW,
    LOD,
    ATLAS,
    DEVICE,
    THREADS,
    OPTION_COUNT,
};

static const lk_option options[OPTION_COUNT] = {
    [OUTPUT] = {"--output", "PNG", "The picture to write. Required.", "-o"},
    [SIZE] = {"--size", "WIDTHxHEIGHT", "In pixels. Default: 960x540.", NULL},
    [EYE] = {"--eye", "X,Y,Z",
             "Where to stand, in metres. Default: the scene's first camera, or a viewpoint chosen "
             "from the scene.",
             NULL},
    [TARGET] = {"--target", "X,Y,Z", "What to look at. Goes with --eye.", NULL},
    [FOV] = {"--fov", "DEGREES", "The vertical field of view. Default: the viewpoint's, or 60.",
             NULL},
    [EXPOSURE] = {"--exposure", "STOPS",
                  "Multiply luminance in cd/m2 by 2 to this power. Default: chosen from the "
                  "picture.",
                  NULL},
    [LIGHT_ONLY] = {"--light-only", NULL, "Show the light alone, on white surfaces.", NULL},
    [VIEW] = {"--view", "VIEW", "lit, density for a square on each texel, or charts. Default: lit.",
              NULL},
    [LOD] = {"--lod", "N", "The level of detail to show. Default: 0.", NULL},
    [ATLAS] = {"--atlas", "N", "Draw the charts of this atlas, from 0, in place of the scene.",
               NULL},
    [DEVICE] = {"--device", "DEVICE", "auto, cpu, gpu or opencl:N. Default: cpu.", NULL},
    [THREADS] = {"--threads", "N", "How many threads to use. Default: every core.", NULL},
};

static bool refuse(const lk_arguments *arguments, int option, const char *wanted) {
    lk_complain("%s \"%s\": must be %s", options[option].flag, arguments->values[option], wanted);
    return false;
}

static bool read_numbers(const lk_arguments *arguments, int option, double *numbers, size_t count) {
    const char *text = arguments->values[option];
    return !text || lk_parse_numbers(text, ',', numbers, count) ||
           refuse(arguments, option, count == 1 ? "a number" : "three numbers, such as 0,1.6,-2");
}

static bool take_count(double number, uint32_t *count) {
    if (number < 1 || number > UINT32_MAX || number != floor(number)) {
        return false;
    }
    *count = (uint32_t)number;
    return true;
}

static bool read_counts(const lk_arguments *arguments, lk_render_desc *desc) {
    const char *size = arguments->values[SIZE];
    const char *threads = arguments->values[THREADS];
    double numbers[2];
    if (size && !(lk_parse_numbers(size, 'x', numbers, 2) && take_count(numbers[0], &desc->width) &&
                  take_count(numbers[1], &desc->height))) {
        return refuse(arguments, SIZE, "a width and a height, such as 1920x1080");
    }
    if (threads &&
        !(lk_parse_numbers(threads, ',', numbers, 1) && take_count(numbers[0], &desc->threads))) {
        return refuse(arguments, THREADS, "a whole number above 0");
    }
    return true;
}

static bool read_index(const lk_arguments *arguments, int option, uint32_t *index) {
    const char *text = arguments->values[option];
    double number = 0;
    uint32_t count = 1;
    if (text && !(lk_parse_numbers(text, ',', &number, 1) && take_count(number + 1, &count))) {
        return refuse(arguments, option, "a whole number, 0 or more");
    }
    *index = count - 1;
    return true;
}

static bool read_view(const lk_arguments *arguments, lk_render_desc *desc) {
    static const char *const views[] = {
        [LK_VIEW_LIT] = "lit", [LK_VIEW_DENSITY] = "density", [LK_VIEW_CHARTS] = "charts"};
    const char *name = arguments->values[VIEW] ? arguments->values[VIEW] : views[LK_VIEW_LIT];
    for (desc->view = LK_VIEW_LIT; desc->view <= LK_VIEW_CHARTS; desc->view++) {
        if (strcmp(name, views[desc->view]) == 0) {
            return read_index(arguments, LOD, &desc->lod);
        }
    }
    return refuse(arguments, VIEW, "lit, density or charts");
}

static bool read_viewpoint(const lk_arguments *arguments, lk_render_desc *desc) {
    const char *const *values = arguments->values;
    double degrees = 0;
    if (!read_numbers(arguments, EYE, desc->eye, 3) ||
        !read_numbers(arguments, TARGET, desc->target, 3) ||
        !read_numbers(arguments, FOV, &degrees, 1)) {
        return false;
    }
    if (!values[EYE] != !values[TARGET]) {
        lk_complain("--eye and --target go together");
        return false;
    }
    if (values[EYE] && desc->eye[0] == desc->target[0] && desc->eye[1] == desc->target[1] &&
        desc->eye[2] == desc->target[2]) {
        return refuse(arguments, TARGET, "away from the eye");
    }
    if (values[FOV] && (degrees <= 0 || degrees >= 180)) {
        return refuse(arguments, FOV, "between 0 and 180");
    }
    desc->vertical_fov = (float)(degrees * RADIANS_PER_DEGREE);
    return true;
}

static bool read_desc(const lk_arguments *arguments, lk_render_desc *desc) {
    if (!arguments->values[OUTPUT]) {
        lk_complain("-o PNG is missing; see \"luxkiln render --help\"");
        return false;
    }
    if (!lk_check_ending(arguments, OUTPUT, ".png") || !read_view(arguments, desc)) {
        return false;
    }
    double exposure = 0;
    if (!read_counts(arguments, desc) || !read_viewpoint(arguments, desc) ||
        !read_numbers(arguments, EXPOSURE, &exposure, 1)) {
        return false;
    }
    desc->fixed_exposure = arguments->values[EXPOSURE] != NULL;
    desc->exposure = (float)exposure;
    desc->light_only = arguments->values[LIGHT_ONLY] != NULL;
    desc->device = arguments->values[DEVICE];
    return true;
}

static void print_viewpoint(const lk_picture *picture, const char *path) {
    const double *eye = picture->eye;
    const double *target = picture->target;
    fprintf(stderr,
            "Wrote %s with --eye %.3f,%.3f,%.3f --target %.3f,%.3f,%.3f --fov %.4g --exposure "
            "%.4g\n",
            path, eye[0], eye[1], eye[2], target[0], target[1], target[2],
            picture->vertical_fov / RADIANS_PER_DEGREE, picture->exposure);
}

static lk_exit run(const lk_arguments *arguments) {
    lk_render_desc desc = {0};
    uint32_t atlas = 0;
    if (!read_desc(arguments, &desc) || !read_index(arguments, ATLAS, &atlas)) {
        return LK_EXIT_USAGE;
    }
    lk_error error;
    lk_bake *bake = lk_bake_open(arguments->operands[0], &error);
    if (!bake) {
        return lk_exit_for(&error);
    }
    lk_progress_display display = lk_start_progress();
    desc.progress = lk_show_progress;
    desc.progress_user = &display;
    bool of_atlas = arguments->values[ATLAS] != NULL;
    lk_picture *picture =
        of_atlas ? lk_bake_draw_atlas(bake, atlas, &error) : lk_bake_render(bake, &desc, &error);
    lk_end_progress(&display);
    bool saved = picture && lk_picture_save(picture, arguments->values[OUTPUT], &error);
    if (saved && !of_atlas) {
        print_viewpoint(picture, arguments->values[OUTPUT]);
    }
    lk_picture_free(picture);
    lk_bake_free(bake);
    return saved ? LK_EXIT_DONE : lk_exit_for(&error);
}

const lk_command lk_render_command = {
    .name = "render",
    .operands = {"FOLDER"},
    .summary = "Take a picture of a bake.",
    .details = "Surfaces are shaded as an engine would shade them: base colour times lightmap, "
               "plus emission.",
    .options = options,
    .option_count = OPTION_COUNT,
    .run = run,
};
