// For each axis of a chart and each of a few zooms, the trial's light is averaged into the larger
// texels and read back linearly. The zooms with the least error plus price of texels win.
#include "atlas/adaptive.h"

#include "atlas/charting.h"
#include "base/jobs.h"
#include "base/sort.h"

#include <stdlib.h>
#include <string.h>

static const double ZOOMS[] = {1, 0.8, 0.64, 0.5, 0.4, 0.3, 0.2, 0.125};

// A texel's price is the relative error, on one texel's area, that is accepted to save it. It is
// set within these bounds so that this share of the texels is left, unless that adds more than
// this error on average, which includes some of the trial's noise.
static const double LEAST_PRICE = 0.001;
static const double MOST_PRICE = 0.08;
static const double WANTED_SHARE = 0.48;
static const double MOST_MEAN_ERROR = 0.008;

// Errors in light far below this share of the usual, or of the texel beside it, do not show.
static const float DIM_SHARE = 0.05f;

// Relative errors below this are mostly the trial's own noise, and count for less.
static const float TRIAL_NOISE = 0.01f;

enum {
    ZOOM_COUNT = LK_COUNT_OF(ZOOMS),
    GRAIN = 64,
    PRICE_STEPS = 8,
};

// One chart of one instance.
typedef struct loss {
    double errors[2][ZOOM_COUNT]; // relative error × texels, for each axis of the atlas
    double area;
    uint32_t copies;
} loss;

// A chart that may shrink, with the losses of all its instances.
typedef struct candidate {
    const lk_cutout *cutout;
    lk_chart *chart;
    const loss *sum;
} candidate;

typedef struct adapter {
    lk_context *context;
    lk_charting *charting;
    const lk_world *world;
    const lk_coverage *coverage;
    const lk_vec3 *pixels;
    float dim_light;
    uint32_t *order;  // the texels, chart after chart
    uint32_t *starts; // of the world's charts in `order`, and its end
    loss *losses;
} adapter;

// A texel as one line of its chart sees it.
typedef struct stop {
    uint32_t line, place;
    lk_vec3 light;
    float area, dim_light;
} stop;

static int compare_stops(const void *left, const void *right) {
    const stop *a = left;
    const stop *b = right;
    uint32_t first = a->line != b->line ? a->line : a->place;
    uint32_t second = a->line != b->line ? b->line : b->place;
    return (first > second) - (first < second);
}

typedef struct bin {
    lk_vec3 light;
    float area;
} bin;

static float relative_error(lk_vec3 light, lk_vec3 truth, float dim_light) {
    lk_vec3 error = lk_abs(lk_sub(light, truth));
    lk_vec3 level = lk_add(truth, lk_splat(dim_light));
    float mean = (error.x / level.x + error.y / level.y + error.z / level.z) / 3;
    return mean * mean / (mean + TRIAL_NOISE);
}

// `bins` has room for the line's larger texels, and one more at each end.
static double line_error(const stop *stops, size_t count, float zoom, bin *bins) {
    size_t first = (size_t)(((float)stops[0].place + 0.5f) * zoom);
    size_t last = (size_t)(((float)stops[count - 1].place + 0.5f) * zoom) + 2;
    memset(bins + first, 0, (last + 1 - first) * sizeof *bins);
    for (const stop *s = stops; s < stops + count; s++) {
        bin *b = &bins[(size_t)(((float)s->place + 0.5f) * zoom) + 1];
        b->area += s->area;
        b->light = lk_mix(b->light, s->light, s->area / b->area);
    }
    double error = 0;
    for (const stop *s = stops; s < stops + count; s++) {
        float place = ((float)s->place + 0.5f) * zoom;
        const bin *own = &bins[(size_t)place + 1];
        float aside = lk_fraction(place) - 0.5f;
        const bin *other = aside < 0 ? own - 1 : own + 1;
        lk_vec3 light = lk_mix(own->light, other->light, other->area > 0 ? fabsf(aside) : 0);
        error += s->area * lk_min(relative_error(light, s->light, s->dim_light), 1);
    }
    return error;
}

static void measure_axis(stop *stops, size_t count, bin *bins, double *errors) {
    uint32_t low = UINT32_MAX;
    uint32_t high = 0;
    for (size_t i = 0; i < count; i++) {
        low = stops[i].place < low ? stops[i].place : low;
        high = stops[i].place > high ? stops[i].place : high;
    }
    for (size_t i = 0; i < count; i++) {
        stops[i].place -= low;
    }
    double length = high + 1 - low;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && stops[end].line == stops[first].line) {
            end++;
        }
        for (int step = 1; step < ZOOM_COUNT; step++) {
            float zoom = (float)(lk_texels_for(length * ZOOMS[step]) / length);
            errors[step] += line_error(stops + first, end - first, zoom, bins);
        }
    }
}

static float dim_light_at(const adapter *a, uint32_t pixel, lk_page page) {
    uint32_t x = (pixel - page.first_pixel) % page.width;
    uint32_t y = (pixel - page.first_pixel) / page.width;
    uint32_t beside[] = {pixel - (x > 0), pixel + (x + 1 < page.width),
                         y > 0 ? pixel - page.width : pixel,
                         y + 1 < page.height ? pixel + page.width : pixel};
    float brightest = 0;
    for (size_t i = 0; i < LK_COUNT_OF(beside); i++) {
        brightest = lk_max(brightest, lk_brightness(a->pixels[beside[i]]));
    }
    return lk_max(a->dim_light, DIM_SHARE * brightest);
}

static void measure_chart(const adapter *a, size_t chart, stop *stops, bin *bins) {
    size_t count = a->starts[chart + 1] - a->starts[chart];
    const uint32_t *texels = a->order + a->starts[chart];
    uint32_t triangle = a->coverage->sites[a->coverage->texels[texels[0]].first_site].triangle;
    lk_page page = a->world->pages[a->world->surfaces[triangle].atlas];
    loss *result = &a->losses[chart];
    for (size_t i = 0; i < count; i++) {
        lk_texel texel = a->coverage->texels[texels[i]];
        uint32_t pixel = texel.pixel - page.first_pixel;
        stops[i] = (stop){pixel / page.width, pixel % page.width, a->pixels[texel.pixel],
                          texel.area, dim_light_at(a, texel.pixel, page)};
        result->area += texel.area;
    }
    measure_axis(stops, count, bins, result->errors[0]);
    for (size_t i = 0; i < count; i++) {
        uint32_t line = stops[i].line;
        stops[i].line = stops[i].place;
        stops[i].place = line;
    }
    qsort(stops, count, sizeof *stops, compare_stops);
    measure_axis(stops, count, bins, result->errors[1]);
}

static void measure_charts(void *data, size_t begin, size_t end) {
    const adapter *a = data;
    lk_arena scratch = {0};
    stop *stops = LK_NEW(a->context, &scratch, stop, a->starts[end] - a->starts[begin]);
    bin *bins = LK_NEW(a->context, &scratch, bin, a->charting->options.max_atlas_size + 3);
    for (size_t chart = begin; stops && bins && chart < end; chart++) {
        measure_chart(a, chart, stops, bins);
    }
    lk_arena_free(&scratch);
}

static uint32_t triangle_under(const adapter *a, uint32_t texel) {
    return a->coverage->sites[a->coverage->texels[texel].first_site].triangle;
}

// Sets the dim light from the mean logarithm, and returns how many charts have texels.
static size_t sort_texels(adapter *a, lk_arena *scratch) {
    uint32_t count = a->coverage->texel_count;
    uint64_t *keys = LK_NEW(a->context, scratch, uint64_t, count);
    a->order = LK_NEW(a->context, scratch, uint32_t, count);
    a->starts = LK_NEW(a->context, scratch, uint32_t, (size_t)count + 1);
    if (!keys || !a->order || !a->starts) {
        return 0;
    }
    double logarithms = 0;
    double lit = 0;
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = a->world->charts[triangle_under(a, i)];
        a->order[i] = i;
        float light = lk_brightness(a->pixels[a->coverage->texels[i].pixel]);
        logarithms += light > 0 ? logf(light) : 0;
        lit += light > 0;
    }
    a->dim_light = lit > 0 ? lk_max(DIM_SHARE * (float)exp(logarithms / lit), 1e-30f) : 1;
    size_t charts = 0;
    bool sorted = lk_sort_by_key(a->context, keys, a->order, count);
    for (uint32_t first = 0; sorted && first < count; charts++) {
        first += (uint32_t)lk_run_length(keys + first, count - first);
        a->starts[charts + 1] = first;
    }
    return charts;
}

static double texels_at(const candidate *c, lk_xy zoom) {
    const lk_chart *chart = c->chart;
    double width = lk_texels_for(chart->size.x * chart->zoom.x * zoom.x);
    double height = lk_texels_for(chart->size.y * chart->zoom.y * zoom.y);
    double surface = c->sum->area * width * height / ((double)chart->width * chart->height);
    double gap = c->cutout->gap;
    return surface + c->sum->copies * gap * (width + height + gap);
}

typedef struct choice {
    lk_xy zoom;
    double error, texels;
} choice;

static choice best_choice(const candidate *c, double price) {
    choice best = {.zoom = {1, 1}, .error = INFINITY};
    for (int x = 0; x < ZOOM_COUNT; x++) {
        for (int y = 0; y < ZOOM_COUNT; y++) {
            choice next = {.zoom = {ZOOMS[x], ZOOMS[y]}};
            next.error = c->sum->errors[c->chart->turned][x] + c->sum->errors[!c->chart->turned][y];
            next.texels = texels_at(c, next.zoom);
            if (next.error + price * next.texels < best.error + price * best.texels) {
                best = next;
            }
        }
    }
    return best;
}

static bool is_too_dear(const candidate *candidates, size_t count, double price) {
    double before = 0;
    double after = 0;
    double area = 0;
    double error = 0;
    for (const candidate *c = candidates; c < candidates + count; c++) {
        choice best = best_choice(c, price);
        before += texels_at(c, (lk_xy){1, 1});
        after += best.texels;
        area += c->sum->area;
        error += best.error;
    }
    return after < WANTED_SHARE * before || error > MOST_MEAN_ERROR * area;
}

static void shrink_candidates(const candidate *candidates, size_t count) {
    lk_interval prices = {LEAST_PRICE, MOST_PRICE};
    for (int step = 0; step < PRICE_STEPS; step++) {
        double price = sqrt(prices.low * prices.high);
        *(is_too_dear(candidates, count, price) ? &prices.high : &prices.low) = price;
    }
    for (size_t i = 0; i < count; i++) {
        lk_xy zoom = best_choice(&candidates[i], prices.high).zoom;
        lk_chart *chart = candidates[i].chart;
        chart->zoom = (lk_xy){chart->zoom.x * zoom.x, chart->zoom.y * zoom.y};
    }
}

// A chart's instances decide together. One that some other level of detail uses too stays as it is,
// as do those with a fixed resolution.
static bool shrink_charts(const adapter *a, lk_arena *scratch, size_t count) {
    const lk_charting *c = a->charting;
    loss **sums = LK_NEW(a->context, scratch, loss *, c->families.count);
    candidate *candidates = LK_NEW(a->context, scratch, candidate, count);
    size_t candidate_count = 0;
    for (size_t i = 0; sums && candidates && i < count && !lk_failed(a->context); i++) {
        lk_provenance from = a->world->provenances[triangle_under(a, a->order[a->starts[i]])];
        uint32_t number = c->instance_cutouts[from.instance];
        const lk_cutout *cutout = &c->cutouts[number];
        if (cutout->mode == LK_UV_MODE_KEEP || cutout->family->model->settings.resolution) {
            continue;
        }
        sums[number] =
            sums[number] ? sums[number] : LK_NEW(a->context, scratch, loss, cutout->charts.count);
        if (!sums[number]) {
            return false;
        }
        uint32_t chart = cutout->charts.numbers[from.triangle];
        loss *sum = &sums[number][chart];
        for (int step = 0; step < ZOOM_COUNT; step++) {
            sum->errors[0][step] += a->losses[i].errors[0][step];
            sum->errors[1][step] += a->losses[i].errors[1][step];
        }
        sum->area += a->losses[i].area;
        if (++sum->copies == cutout->family->member_count) {
            candidates[candidate_count++] = (candidate){cutout, &cutout->charts.charts[chart], sum};
        }
    }
    shrink_candidates(candidates, candidate_count);
    return !lk_failed(a->context);
}

bool lk_shrink_flat_charts(lk_context *context, lk_charting *charting, const lk_world *world,
                           const lk_coverage *coverage, const lk_lightmaps *lightmaps) {
    lk_arena scratch = {0};
    adapter a = {.context = context,
                 .charting = charting,
                 .world = world,
                 .coverage = coverage,
                 .pixels = (const lk_vec3 *)lightmaps->pixels};
    size_t count = sort_texels(&a, &scratch);
    a.losses = LK_NEW(context, &scratch, loss, count);
    bool shrunk = a.losses && lk_parallel_for(context, count, GRAIN, measure_charts, &a) &&
                  shrink_charts(&a, &scratch, count);
    lk_arena_free(&scratch);
    return shrunk;
}
