// Splits a sky image into three parts that add up to it. What lies under a ceiling is left to
// gather rays. What stands above the ceiling is aimed at: as a sun around the brightest pixel, and
// as a glow elsewhere.
#include "base/jobs.h"
#include "kernel/ambient.h"
#include "kernel/panorama.h"
#include "solve/solver.h"

enum {
    MAP_SIDE = 256,
    MAP_SAMPLES = 3, // along each side of one of the map's pixels
    CEILING_STEPS = 5,
};

static const float CEILING_OVER_MEAN = 10;
static const float SUN_COSINE = 0.99939f; // 2 degrees
// The faint rim of a sun is drawn into its core. Samples would seldom fall on it, each with the
// whole sun's weight, and so dot the shadows.
static const float SUN_CORE = 0.03f;    // of the brightest pixel
static const double LEAST_SHARE = 0.03; // of the light under the ceiling, to be worth aiming at

typedef enum part {
    SUN,
    GLOW,
} part;

typedef struct splitter {
    const lk_scene_sky *sky;
    float ceiling;
    lk_vec3 sun_direction;
    float peak;
    bool aimed[2];
    lk_vec3 *map;
} splitter;

static lk_vec3 luminance_of(const lk_scene_sky *sky, size_t pixel) {
    const float *rgb = &sky->image.pixels[3 * pixel];
    return lk_vec(rgb[0] * sky->color[0], rgb[1] * sky->color[1], rgb[2] * sky->color[2]);
}

static double solid_angle_in_row(const lk_hdr_image *image, size_t row) {
    double step = 3.14159265358979323846 / image->height;
    return (cos((double)row * step) - cos((double)(row + 1) * step)) * 2 * LK_PI / image->width;
}

static lk_vec3 direction_of(const lk_hdr_image *image, size_t pixel) {
    size_t row = pixel / image->width;
    return lk_panorama_direction(((float)(pixel % image->width) + 0.5f) / (float)image->width,
                                 ((float)row + 0.5f) / (float)image->height);
}

static part part_of(const splitter *s, size_t pixel) {
    return lk_dot(direction_of(&s->sky->image, pixel), s->sun_direction) > SUN_COSINE ? SUN : GLOW;
}

// Luminance × solid angle, summed over the sphere.
static double light_under(const lk_scene_sky *sky, float ceiling) {
    double sum = 0;
    for (size_t row = 0; row < sky->image.height; row++) {
        double row_sum = 0;
        for (size_t pixel = row * sky->image.width; pixel < (row + 1) * sky->image.width; pixel++) {
            row_sum += lk_min(lk_brightness(luminance_of(sky, pixel)), ceiling);
        }
        sum += row_sum * solid_angle_in_row(&sky->image, row);
    }
    return sum;
}

// Returns how many pixels stand above the ceiling.
static size_t find_ceiling(splitter *s) {
    s->ceiling = LK_FAR;
    for (int step = 0; step < CEILING_STEPS; step++) {
        s->ceiling = CEILING_OVER_MEAN * (float)light_under(s->sky, s->ceiling) / (4 * LK_PI);
    }
    size_t above = 0;

    for (size_t pixel = 0; pixel < (size_t)s->sky->image.width * s->sky->image.height; pixel++) {
        float brightness = lk_brightness(luminance_of(s->sky, pixel));
        above += brightness > s->ceiling;
        if (brightness > s->peak) {
            s->peak = brightness;
            s->sun_direction = direction_of(&s->sky->image, pixel);
        }
    }
    return above;
}

// Lists a part's spots from `first` on. The table is empty if they are not worth aiming at.
static lk_range list_spots(splitter *s, part which, double least, uint32_t first,
                           lk_sky_spot *spots, float *cumulative) {
    const lk_hdr_image *image = &s->sky->image;
    uint32_t end = first;
    double total = 0;
    double listed = 0;
    for (size_t pixel = 0; pixel < (size_t)image->width * image->height; pixel++) {
        lk_vec3 luminance = luminance_of(s->sky, pixel);
        float brightness = lk_brightness(luminance);
        if (brightness > s->ceiling && part_of(s, pixel) == which) {
            double light =
                (brightness - s->ceiling) * solid_angle_in_row(image, pixel / image->width);
            total += light;
            if (which == GLOW || brightness >= SUN_CORE * s->peak) {
                spots[end] = (lk_sky_spot){lk_scale(luminance, 1 / brightness), (uint32_t)pixel};
                cumulative[end++] = (float)listed;
                listed += light;
            }
        }
    }
    for (uint32_t i = first; i < end; i++) {
        spots[i].lux = lk_scale(spots[i].lux, (float)total);
        cumulative[i] /= (float)listed;
    }
    s->aimed[which] = total > least;
    return (lk_range){first, s->aimed[which] ? end - first : 0};
}

static lk_vec3 luminance_left(const splitter *s, lk_vec3 direction) {
    const lk_hdr_image *image = &s->sky->image;
    lk_vec2 point = lk_panorama_point(direction);
    size_t column = (size_t)lk_clamp(point.x * (float)image->width, 0, (float)image->width - 1);
    size_t row = (size_t)lk_clamp(point.y * (float)image->height, 0, (float)image->height - 1);
    size_t pixel = row * image->width + column;
    lk_vec3 luminance = luminance_of(s->sky, pixel);
    float brightness = lk_brightness(luminance);
    bool cut = brightness > s->ceiling && s->aimed[part_of(s, pixel)];
    return cut ? lk_scale(luminance, s->ceiling / brightness) : luminance;
}

static void resample_rows(void *data, size_t begin, size_t end) {
    const splitter *s = data;
    const float step = 2.0f / (MAP_SIDE * MAP_SAMPLES);
    for (size_t y = begin * MAP_SAMPLES; y < end * MAP_SAMPLES; y++) {
        for (size_t x = 0; x < (size_t)MAP_SIDE * MAP_SAMPLES; x++) {
            lk_vec3 direction =
                lk_from_octahedron(((float)x + 0.5f) * step - 1, ((float)y + 0.5f) * step - 1);
            lk_vec3 *sum = &s->map[y / MAP_SAMPLES * MAP_SIDE + x / MAP_SAMPLES];
            *sum = lk_add_scaled(*sum, luminance_left(s, direction),
                                 1.0f / (MAP_SAMPLES * MAP_SAMPLES));
        }
    }
}

static bool split_image(lk_solver *solver, splitter *s) {
    lk_lighting *lighting = &solver->params.lighting;
    size_t count = find_ceiling(s);
    lk_sky_spot *spots = LK_NEW(solver->context, &solver->arena, lk_sky_spot, count);
    float *cumulative = LK_NEW(solver->context, &solver->arena, float, count);
    if (!spots || !cumulative) {
        return false;
    }
    double least = LEAST_SHARE * light_under(s->sky, s->ceiling);
    lighting->panorama_width = s->sky->image.width;
    lighting->panorama_height = s->sky->image.height;
    lighting->sky_sun = list_spots(s, SUN, least, 0, spots, cumulative);
    lighting->sky_glow = list_spots(s, GLOW, least, lighting->sky_sun.count, spots, cumulative);
    return lk_parallel_for(solver->context, MAP_SIDE, 8, resample_rows, s) &&
           lk_device_share(solver->device, LK_ARRAY_sky_spots, spots, count) &&
           lk_device_share(solver->device, LK_ARRAY_sky_cumulative, cumulative, count);
}

bool lk_load_sky(lk_solver *solver, const lk_scene_sky *sky) {
    size_t side = sky->image.pixels ? MAP_SIDE : 1;
    solver->params.lighting.sky_side = (uint32_t)side;
    splitter s = {.sky = sky, .map = LK_NEW(solver->context, &solver->arena, lk_vec3, side * side)};
    if (!s.map) {
        return false;
    }
    if (!sky->image.pixels) {
        s.map[0] = lk_vec(sky->color[0], sky->color[1], sky->color[2]);
    } else if (!split_image(solver, &s)) {
        return false;
    }
    return lk_device_share(solver->device, LK_ARRAY_sky, s.map, side * side);
}

// Each term is the sky's projection on one polynomial, times what a cosine keeps of that band.
static void project_image(const lk_scene_sky *sky, lk_vec3 *terms) {
    static const double weights[LK_AMBIENT_TERMS] = {1, 2, 2, 2, 3.75, 3.75, 0.3125, 3.75, 0.9375};
    double sums[LK_AMBIENT_TERMS][3] = {{0}};
    for (size_t row = 0, pixel = 0; row < sky->image.height; row++) {
        double share = solid_angle_in_row(&sky->image, row) / (4 * LK_PI);
        for (; pixel < (row + 1) * sky->image.width; pixel++) {
            float polynomials[LK_AMBIENT_TERMS];
            lk_ambient_polynomials(direction_of(&sky->image, pixel), polynomials);
            lk_vec3 luminance = luminance_of(sky, pixel);
            for (int term = 0; term < LK_AMBIENT_TERMS; term++) {
                double weight = share * weights[term] * polynomials[term];
                sums[term][0] += weight * luminance.x;
                sums[term][1] += weight * luminance.y;
                sums[term][2] += weight * luminance.z;
            }
        }
    }
    for (int term = 0; term < LK_AMBIENT_TERMS; term++) {
        terms[term] = lk_vec((float)sums[term][0], (float)sums[term][1], (float)sums[term][2]);
    }
}

bool lk_load_ambient(lk_solver *solver, const lk_scene_data *scene) {
    solver->params.lighting = (lk_lighting){.sky_side = 1, .sky_reach = scene->sky_reach};
    solver->light_trees = (lk_light_trees){0};
    lk_vec3 *terms = LK_NEW(solver->context, &solver->arena, lk_vec3, LK_AMBIENT_TERMS);
    if (!terms) {
        return false;
    }
    if (scene->sky.image.pixels) {
        project_image(&scene->sky, terms);
    } else {
        terms[0] = lk_vec(scene->sky.color[0], scene->sky.color[1], scene->sky.color[2]);
    }
    return lk_device_share(solver->device, LK_ARRAY_sky, terms, LK_AMBIENT_TERMS);
}
