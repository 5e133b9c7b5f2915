// A bilinear look-up at a chart's rim takes every pixel to hold the light at its centre. A partly
// covered texel holds the light at its covered part instead, and a gutter pixel holds none. Both
// get the light at their centres by following the chart's slope outwards, as far as a limiter
// (minmod, Roe 1986) trusts it: at a shadow's edge or in noise the slope is taken as flat.
#include "filter/finish.h"

#include "base/jobs.h"

enum {
    ROWS_PER_JOB = 16,
    LONGEST_RUN = 4,   // texels in line that must agree on a slope
    SHORTEST_RUN = 3,  // in a chart that has no more
    FAR = 255,         // the distance of a pixel that no ring has reached
    SLOPE_STEPS = 512, // in a slope of 1
};

static const float WHOLE = 0.999f;
static const float STEEPEST = 0.24f; // anything steeper is a shadow's edge

typedef struct note {
    int8_t slopes[2]; // change of light for each texel along x and y, as a share of the light
    uint8_t distance; // to a covered texel
} note;

typedef struct sheet {
    int32_t width, height;
    float *pixels;
    const float *coverage;
    note *notes;
    int ring;     // that is being filled
    bool *filled; // for each pixel
} sheet;

static bool is_inside(const sheet *s, int32_t x, int32_t y) {
    return (uint32_t)x < (uint32_t)s->width && (uint32_t)y < (uint32_t)s->height;
}

static size_t index_of(const sheet *s, int32_t x, int32_t y) {
    return (size_t)y * (size_t)s->width + (size_t)x;
}

static float coverage_at(const sheet *s, int32_t x, int32_t y) {
    return is_inside(s, x, y) ? s->coverage[index_of(s, x, y)] : 0;
}

static lk_vec3 *light_at(const sheet *s, int32_t x, int32_t y) {
    return (lk_vec3 *)s->pixels + index_of(s, x, y);
}

// From a texel's centre to the centroid of its covered part, if a straight rim crosses it.
static lk_vec3 centroid_offset(const sheet *s, int32_t x, int32_t y) {
    float uncovered = 1 - coverage_at(s, x, y);
    if (uncovered < 1 - WHOLE) {
        return lk_splat(0);
    }
    lk_vec3 inwards = lk_vec(coverage_at(s, x + 1, y) - coverage_at(s, x - 1, y),
                             coverage_at(s, x, y + 1) - coverage_at(s, x, y - 1), 0);
    return lk_scale(lk_normalize(inwards), uncovered / 2);
}

// The slope that all steps of a run share: the gentlest, less a part of their disagreement.
static float slope_of_run(const sheet *s, int32_t x, int32_t y, int32_t dx, int32_t dy,
                          int32_t length) {
    float least = LK_FAR;
    float most = -LK_FAR;
    float last_light = 0;
    float last_place = 0;
    for (int32_t i = 0; i < length; i++, x += dx, y += dy) {
        lk_vec3 offset = centroid_offset(s, x, y);
        float place = (float)i + (dx ? offset.x : offset.y);
        float light = lk_brightness(*light_at(s, x, y));
        if (i > 0) {
            float slope = (light - last_light) / lk_max(place - last_place, 0.5f);
            least = lk_min(least, slope);
            most = lk_max(most, slope);
        }
        last_light = light;
        last_place = place;
    }
    float doubt = (most - least) / 4;
    return lk_max(least - doubt, 0) + lk_min(most + doubt, 0);
}

static int8_t slope_along(const sheet *s, int32_t x, int32_t y, int32_t dx, int32_t dy) {
    int32_t before = 0;
    int32_t after = 0;
    while (before + 1 + after < LONGEST_RUN) {
        bool can_go_back = coverage_at(s, x - (before + 1) * dx, y - (before + 1) * dy) > 0;
        bool can_go_on = coverage_at(s, x + (after + 1) * dx, y + (after + 1) * dy) > 0;
        if (can_go_back && (before < after || !can_go_on)) {
            before++;
        } else if (can_go_on) {
            after++;
        } else if (before + 1 + after >= SHORTEST_RUN) {
            break;
        } else {
            return 0;
        }
    }
    float slope = slope_of_run(s, x - before * dx, y - before * dy, dx, dy, before + 1 + after);
    float light = lk_brightness(*light_at(s, x, y));
    if (!(fabsf(slope) < STEEPEST * light)) {
        return 0;
    }
    return (int8_t)(slope / light * SLOPE_STEPS + copysignf(0.5f, slope));
}

// Along a shadow's edge a run can look like a gentle slope; the texels beside it tell otherwise.
static bool is_at_shadow_edge(const sheet *s, int32_t x, int32_t y) {
    float light = lk_brightness(*light_at(s, x, y));
    for (int32_t row = y - 1; row <= y + 1; row++) {
        for (int32_t column = x - 1; column <= x + 1; column++) {
            if (coverage_at(s, column, row) > 0 &&
                fabsf(lk_brightness(*light_at(s, column, row)) - light) > STEEPEST * light) {
                return true;
            }
        }
    }
    return false;
}

static note note_rim(const sheet *s, int32_t x, int32_t y) {
    note n = {.slopes = {slope_along(s, x, y, 1, 0), slope_along(s, x, y, 0, 1)}};
    return (n.slopes[0] || n.slopes[1]) && is_at_shadow_edge(s, x, y) ? (note){0} : n;
}

static int covered_in_column(const sheet *s, int32_t x, int32_t y) {
    return (coverage_at(s, x, y - 1) > 0) + (coverage_at(s, x, y) > 0) +
           (coverage_at(s, x, y + 1) > 0);
}

static void take_notes(void *data, size_t begin, size_t end) {
    const sheet *s = data;
    for (int32_t y = (int32_t)begin; y < (int32_t)end; y++) {
        int left = 0;
        int middle = covered_in_column(s, 0, y);
        for (int32_t x = 0; x < s->width; x++) {
            int right = covered_in_column(s, x + 1, y);
            int covered = left + middle + right;
            float coverage = coverage_at(s, x, y);
            note n = {0};
            if (!(coverage > 0)) {
                n.distance = covered > 0 ? 1 : FAR;
            } else if (coverage < WHOLE || covered < 9) {
                n = note_rim(s, x, y);
            }
            s->notes[index_of(s, x, y)] = n;
            left = middle;
            middle = right;
        }
    }
}

// The light at a step of (dx, dy) from a pixel.
static lk_vec3 extrapolate(const sheet *s, int32_t x, int32_t y, float dx, float dy) {
    const int8_t *slopes = s->notes[index_of(s, x, y)].slopes;
    float change = ((float)slopes[0] * dx + (float)slopes[1] * dy) / SLOPE_STEPS;
    return lk_scale(*light_at(s, x, y), 1 + change);
}

static void recentre_rims(void *data, size_t begin, size_t end) {
    const sheet *s = data;
    for (int32_t y = (int32_t)begin; y < (int32_t)end; y++) {
        for (int32_t x = 0; x < s->width; x++) {
            const int8_t *slopes = s->notes[index_of(s, x, y)].slopes;
            if (slopes[0] || slopes[1]) {
                lk_vec3 offset = centroid_offset(s, x, y);
                *light_at(s, x, y) = extrapolate(s, x, y, -offset.x, -offset.y);
            }
        }
    }
}

// Fills a pixel from its neighbours one ring further in. Diagonal ones serve only at corners, which
// keeps a shadow sharp where it crosses the rim.
static bool fill_pixel(const sheet *s, int32_t x, int32_t y, int inner_distance) {
    static const int8_t steps[8][2] = {{-1, 0},  {1, 0},  {0, -1}, {0, 1},
                                       {-1, -1}, {1, -1}, {-1, 1}, {1, 1}};
    lk_vec3 mean = lk_splat(0);
    float total = 0;
    for (int i = 0; i < 8 && !(i == 4 && total > 0); i++) {
        int32_t from_x = x - steps[i][0];
        int32_t from_y = y - steps[i][1];
        if (is_inside(s, from_x, from_y) &&
            s->notes[index_of(s, from_x, from_y)].distance == inner_distance) {
            float weight = 0.1f + coverage_at(s, from_x, from_y);
            total += weight;
            // A running mean, which leaves equal values exactly as they are.
            mean = lk_mix(mean, extrapolate(s, from_x, from_y, steps[i][0], steps[i][1]),
                          weight / total);
        }
    }
    if (total > 0) {
        *light_at(s, x, y) = mean;
    }
    return total > 0;
}

static void fill_ring(void *data, size_t begin, size_t end) {
    const sheet *s = data;
    uint8_t distance = s->ring == 1 ? 1 : FAR;
    for (int32_t y = (int32_t)begin; y < (int32_t)end; y++) {
        for (int32_t x = 0; x < s->width; x++) {
            if (s->notes[index_of(s, x, y)].distance == distance) {
                s->filled[index_of(s, x, y)] = fill_pixel(s, x, y, s->ring - 1);
            }
        }
    }
}

// A step of its own, since other rows read the distances while a ring is filled.
static void note_ring(void *data, size_t begin, size_t end) {
    const sheet *s = data;
    for (size_t i = begin * (size_t)s->width; i < end * (size_t)s->width; i++) {
        if (s->filled[i] && s->notes[i].distance == FAR) {
            s->notes[i].distance = (uint8_t)s->ring;
        }
    }
}

bool lk_fill_gutters(lk_context *context, const lk_world *world, lk_lightmaps *lightmaps) {
    for (const lk_page *page = world->pages; page < world->pages + world->atlas_count; page++) {
        lk_arena scratch = {0};
        sheet s = {
            .width = (int32_t)page->width,
            .height = (int32_t)page->height,
            .pixels = lightmaps->pixels + 3 * (size_t)page->first_pixel,
            .coverage = lightmaps->coverage + page->first_pixel,
            .notes = LK_NEW(context, &scratch, note, (size_t)page->width * page->height),
            .filled = LK_NEW(context, &scratch, bool, (size_t)page->width * page->height),
        };
        lk_parallel_for(context, page->height, ROWS_PER_JOB, take_notes, &s);
        lk_parallel_for(context, page->height, ROWS_PER_JOB, recentre_rims, &s);
        for (s.ring = 1; s.ring <= (int)world->gutter; s.ring++) {
            lk_parallel_for(context, page->height, ROWS_PER_JOB, fill_ring, &s);
            if (s.ring > 1 && s.ring < (int)world->gutter) {
                lk_parallel_for(context, page->height, ROWS_PER_JOB, note_ring, &s);
            }
        }
        lk_arena_free(&scratch);
    }
    return !lk_failed(context);
}
