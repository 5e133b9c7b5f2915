// Seam stitching by least squares, after Iwanicki 2013 and Sylvan 2015.
// Departures: steps and changes count relative to the light, so that dark seams close as well as
// bright ones; steps that look like real edges count for little or nothing; and no texel may leave
// the range of the light around it, which rules out rings and halos.
#include "filter/finish.h"

#include "base/jobs.h"
#include "base/sort.h"
#include "filter/seams.h"

enum {
    TAPS = 8, // two bilinear look-ups
    MOST_ITERATIONS = 48,
    GROUPS_PER_JOB = 16,
};

static const float SAMPLES_PER_TEXEL = 3;
static const float SEAM_WEIGHT = 200;    // of a texel's length of seam, against a whole texel's 1
static const float GUTTER_WEIGHT = 0.1f; // of an uncovered pixel
static const float WALL_RATIO = 1.5f;    // between the sides, where a wall may stand on the seam
static const float EDGE_RATIO = 3;       // between the sides anywhere: a shadow runs along the seam
static const float NOISE_STEP = 0.15f;   // a relative step of this size counts half
static const float SHADOW_CONTRAST = 0.25f; // likewise, among the pixels of one look-up
static const float LEAST_SLACK =
    0.02f;                            // how far a pixel may leave the range around it, at a shadow
static const float MOST_SLACK = 0.2f; // and in even light
static const float DARK_CHANNEL = 0.02f; // of the brightness; a fainter channel is measured as this
static const float BLACK = 1e-30f;
static const float SETTLED = 4e-4f; // the mean relative step that is still to be closed, at the end

// One pixel. The solver's variable is its change, in units of `reach`.
typedef struct unknown {
    lk_vec3 reach, change, residual, direction, product;
    lk_vec3 lowest, highest; // of the light around it
    float contrast;          // the most that any of its samples sees
    uint32_t pixel;
} unknown;

// One point of a seam. Its step is `scale` × the sum of weights × pixels.
typedef struct sample {
    uint32_t taps[TAPS]; // unknowns
    float weights[TAPS];
    lk_vec3 scale;
} sample;

// One bilinear look-up, and the range of its four pixels.
typedef struct reading {
    lk_vec3 light, lowest, highest;
    bool touched;
} reading;

typedef struct stitcher {
    lk_context *context;
    const lk_world *world;
    const uint8_t *touched;
    const float *coverage;
    lk_vec3 *pixels;
    lk_arena scratch;
    lk_seams seams;
    uint32_t *order;      // the seams, group by group
    size_t *group_starts; // in `order`, and its end
    size_t group_count;
    uint32_t *slots; // for each pixel, its unknown in its group plus 1, or 0
} stitcher;

// The equations of one group: charts that seams join. Groups share no pixel.
typedef struct equations {
    sample *samples;
    unknown *unknowns;
    size_t sample_count, unknown_count;
    float length; // of the seams, in texels
} equations;

static lk_vec3 divide(lk_vec3 a, lk_vec3 b) {
    return lk_vec(b.x > 0 ? a.x / b.x : 0, b.y > 0 ? a.y / b.y : 0, b.z > 0 ? a.z / b.z : 0);
}

static uint32_t clamped_index(float index, uint32_t size) {
    return (uint32_t)lk_clamp(index, 0, (float)(size - 1));
}

// The four pixels and weights of a bilinear look-up at a place along one side of a seam.
static void find_taps(const lk_world *world, const lk_seam_side *side, float t, uint32_t *pixels,
                      float *weights) {
    const lk_page *page = &world->pages[world->surfaces[side->triangle].atlas];
    float x = side->ends[0].x + t * (side->ends[1].x - side->ends[0].x) - 0.5f;
    float y = side->ends[0].y + t * (side->ends[1].y - side->ends[0].y) - 0.5f;
    float left = floorf(x);
    float top = floorf(y);
    for (int tap = 0; tap < 4; tap++) {
        pixels[tap] = page->first_pixel + clamped_index(left + (float)(tap & 1), page->width) +
                      clamped_index(top + (float)(tap >> 1), page->height) * page->width;
        weights[tap] = (tap & 1 ? x - left : 1 - (x - left)) * (tap >> 1 ? y - top : 1 - (y - top));
    }
}

static uint32_t unknown_for(const stitcher *s, equations *e, uint32_t pixel) {
    if (!s->slots[pixel]) {
        float weight = GUTTER_WEIGHT + (1 - GUTTER_WEIGHT) * s->coverage[pixel];
        lk_vec3 light = s->pixels[pixel];
        e->unknowns[e->unknown_count++] = (unknown){.reach = lk_scale(light, 1 / sqrtf(weight)),
                                                    .lowest = light,
                                                    .highest = light,
                                                    .pixel = pixel};
        s->slots[pixel] = (uint32_t)e->unknown_count;
    }
    return s->slots[pixel] - 1;
}

static reading read_taps(const stitcher *s, const uint32_t *pixels, const float *weights) {
    reading r = {.lowest = lk_splat(LK_FAR)};
    for (int tap = 0; tap < 4; tap++) {
        lk_vec3 light = s->pixels[pixels[tap]];
        r.light = lk_add_scaled(r.light, light, weights[tap]);
        r.lowest = lk_lower(r.lowest, light);
        r.highest = lk_upper(r.highest, light);
        r.touched = r.touched || s->touched[pixels[tap]];
    }
    return r;
}

static float contrast_of(const reading *here, const reading *there) {
    return 1 - lk_min(lk_brightness(here->lowest) / lk_max(lk_brightness(here->highest), BLACK),
                      lk_brightness(there->lowest) / lk_max(lk_brightness(there->highest), BLACK));
}

// How much the step between two readings counts, from 0 to 1.
static float trust_in(const reading *here, const reading *there) {
    lk_vec3 brighter = lk_upper(here->light, there->light);
    lk_vec3 dark = lk_splat(DARK_CHANNEL * lk_brightness(brighter));
    float ratio = lk_largest(divide(brighter, lk_upper(lk_lower(here->light, there->light), dark)));
    if (!(dark.x > BLACK) || ratio > (here->touched || there->touched ? WALL_RATIO : EDGE_RATIO)) {
        return 0;
    }
    // Two grids of texels cannot agree on a shadow's edge, and forcing them would dent it.
    return 1 / (1 + lk_square((ratio - 1) / NOISE_STEP)) /
           (1 + lk_square(lk_square(contrast_of(here, there) / SHADOW_CONTRAST)));
}

static void add_sample(const stitcher *s, equations *e, const lk_seam *seam, float t,
                       float length) {
    sample *next = &e->samples[e->sample_count];
    uint32_t pixels[TAPS];
    find_taps(s->world, &seam->sides[0], t, pixels, next->weights);
    find_taps(s->world, &seam->sides[1], t, pixels + 4, next->weights + 4);
    reading here = read_taps(s, pixels, next->weights);
    reading there = read_taps(s, pixels + 4, next->weights + 4);
    float trust = trust_in(&here, &there);
    if (trust == 0) {
        return;
    }
    lk_vec3 level = lk_mix(here.light, there.light, 0.5f);
    level = lk_upper(level, lk_splat(DARK_CHANNEL * lk_brightness(level)));
    next->scale = divide(lk_splat(sqrtf(SEAM_WEIGHT * length * trust)), level);
    lk_vec3 step = lk_mul(lk_sub(here.light, there.light), next->scale);
    float contrast = contrast_of(&here, &there);
    for (int tap = 0; tap < TAPS; tap++) {
        next->taps[tap] = unknown_for(s, e, pixels[tap]);
        next->weights[tap] *= tap < 4 ? 1.0f : -1.0f;
        unknown *u = &e->unknowns[next->taps[tap]];
        u->contrast = lk_max(u->contrast, contrast);
        u->lowest = lk_lower(u->lowest, lk_lower(here.lowest, there.lowest));
        u->highest = lk_upper(u->highest, lk_upper(here.highest, there.highest));
        u->residual = lk_add_scaled(u->residual, lk_mul(step, lk_mul(next->scale, u->reach)),
                                    -next->weights[tap]);
    }
    e->sample_count++;
    e->length += length;
}

// In texels, on the side that has more of them.
static float length_of(const lk_seam *seam) {
    return lk_max(lk_atlas_distance(seam->sides[0].ends[0], seam->sides[0].ends[1]),
                  lk_atlas_distance(seam->sides[1].ends[0], seam->sides[1].ends[1]));
}

static size_t samples_of(const lk_seam *seam) {
    return (size_t)(length_of(seam) * SAMPLES_PER_TEXEL) + 1;
}

static bool set_up(const stitcher *s, size_t group, lk_arena *arena, equations *e) {
    const uint32_t *first = s->order + s->group_starts[group];
    const uint32_t *end = s->order + s->group_starts[group + 1];
    size_t capacity = 0;
    for (const uint32_t *index = first; index < end; index++) {
        capacity += samples_of(&s->seams.items[*index]);
    }
    e->samples = lk_resize(s->context, arena, NULL, capacity, sizeof *e->samples);
    e->unknowns = lk_resize(s->context, arena, NULL, capacity * TAPS, sizeof *e->unknowns);
    if (!e->samples || !e->unknowns) {
        return false;
    }
    for (const uint32_t *index = first; index < end; index++) {
        const lk_seam *seam = &s->seams.items[*index];
        size_t count = samples_of(seam);
        float length = length_of(seam) / (float)count;
        for (size_t i = 0; i < count; i++) {
            add_sample(s, e, seam, ((float)i + 0.5f) / (float)count, length);
        }
    }
    return true;
}

// Sets each `product` to the normal equations' matrix times `direction`. Returns their dot product.
static lk_vec3 multiply(const equations *e) {
    for (const sample *p = e->samples; p < e->samples + e->sample_count; p++) {
        lk_vec3 step = lk_splat(0);
        for (int tap = 0; tap < TAPS; tap++) {
            const unknown *u = &e->unknowns[p->taps[tap]];
            step = lk_add_scaled(step, lk_mul(u->direction, u->reach), p->weights[tap]);
        }
        step = lk_mul(lk_mul(step, p->scale), p->scale);
        for (int tap = 0; tap < TAPS; tap++) {
            unknown *u = &e->unknowns[p->taps[tap]];
            u->product = lk_add_scaled(u->product, step, p->weights[tap]);
        }
    }
    lk_vec3 dot = lk_splat(0);
    for (unknown *u = e->unknowns; u < e->unknowns + e->unknown_count; u++) {
        u->product = lk_add(u->direction, lk_mul(u->product, u->reach));
        dot = lk_add(dot, lk_mul(u->direction, u->product));
    }
    return dot;
}

// Moves along `direction`, and returns the residual's squared length.
static lk_vec3 advance(const equations *e, lk_vec3 distance) {
    lk_vec3 error = lk_splat(0);
    for (unknown *u = e->unknowns; u < e->unknowns + e->unknown_count; u++) {
        u->change = lk_add(u->change, lk_mul(u->direction, distance));
        u->residual = lk_sub(u->residual, lk_mul(u->product, distance));
        error = lk_add(error, lk_mul(u->residual, u->residual));
    }
    return error;
}

static void turn(const equations *e, lk_vec3 kept) {
    for (unknown *u = e->unknowns; u < e->unknowns + e->unknown_count; u++) {
        u->direction = lk_add(u->residual, lk_mul(u->direction, kept));
        u->product = lk_splat(0);
    }
}

// Conjugate gradients, for the three channels side by side.
static void solve(const equations *e) {
    float enough = lk_square(SETTLED * SEAM_WEIGHT) * e->length;
    lk_vec3 error = advance(e, lk_splat(0));
    lk_vec3 last_error = lk_splat(0);
    for (int i = 0; i < MOST_ITERATIONS && lk_largest(error) > enough; i++) {
        turn(e, divide(error, last_error));
        last_error = error;
        error = advance(e, divide(error, multiply(e)));
    }
}

static void write_back(const stitcher *s, const equations *e) {
    for (const unknown *u = e->unknowns; u < e->unknowns + e->unknown_count; u++) {
        lk_vec3 before = s->pixels[u->pixel];
        float slack =
            1 + lk_max(MOST_SLACK * (1 - lk_square(u->contrast / SHADOW_CONTRAST)), LEAST_SLACK);
        lk_vec3 lowest = lk_upper(lk_scale(u->lowest, 1 / slack), lk_scale(before, 0.5f));
        lk_vec3 highest = lk_lower(lk_scale(u->highest, slack), lk_scale(before, 2));
        lk_vec3 after = lk_add(before, lk_mul(u->change, u->reach));
        s->pixels[u->pixel] = lk_lower(lk_upper(after, lowest), highest);
    }
}

static void stitch_groups(void *data, size_t begin, size_t end) {
    const stitcher *s = data;
    for (size_t group = begin; group < end; group++) {
        lk_arena arena = {0};
        equations e = {0};
        if (set_up(s, group, &arena, &e)) {
            solve(&e);
            write_back(s, &e);
        }
        lk_arena_free(&arena);
    }
}

// Union and find, with path halving.
static uint32_t group_of(const stitcher *s, uint32_t *parents, const lk_seam_side *side) {
    uint32_t chart = s->world->charts[side->triangle];
    while (parents[chart] != chart) {
        parents[chart] = parents[parents[chart]];
        chart = parents[chart];
    }
    return chart;
}

static uint32_t *join_charts(stitcher *s) {
    uint32_t last = 0;
    for (uint32_t i = 0; i < s->world->triangle_count; i++) {
        last = s->world->charts[i] > last ? s->world->charts[i] : last;
    }
    uint32_t *parents = LK_NEW(s->context, &s->scratch, uint32_t, (size_t)last + 1);
    if (!parents) {
        return NULL;
    }
    for (uint32_t chart = 0; chart <= last; chart++) {
        parents[chart] = chart;
    }
    for (const lk_seam *seam = s->seams.items; seam < s->seams.items + s->seams.count; seam++) {
        uint32_t first = group_of(s, parents, &seam->sides[0]);
        parents[group_of(s, parents, &seam->sides[1])] = first;
    }
    return parents;
}

static bool group_seams(stitcher *s) {
    size_t count = s->seams.count;
    uint32_t *parents = join_charts(s);
    uint64_t *groups = LK_NEW(s->context, &s->scratch, uint64_t, count);
    s->order = LK_NEW(s->context, &s->scratch, uint32_t, count);
    s->group_starts = LK_NEW(s->context, &s->scratch, size_t, count + 1);
    if (!parents || !groups || !s->order || !s->group_starts) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        groups[i] = group_of(s, parents, &s->seams.items[i].sides[0]);
        s->order[i] = (uint32_t)i;
    }
    if (!lk_sort_by_key(s->context, groups, s->order, count)) {
        return false;
    }
    for (size_t i = 1; i <= count; i++) {
        if (i == count || groups[i] != groups[i - 1]) {
            s->group_starts[++s->group_count] = i;
        }
    }
    return true;
}

bool lk_stitch_seams(lk_context *context, const lk_world *world, const uint8_t *touched,
                     lk_lightmaps *lightmaps) {
    stitcher s = {.context = context,
                  .world = world,
                  .touched = touched,
                  .coverage = lightmaps->coverage,
                  .pixels = (lk_vec3 *)lightmaps->pixels};
    s.slots = LK_NEW(context, &s.scratch, uint32_t, world->pixel_count);
    bool stitched = s.slots && lk_find_seams(context, &s.scratch, world, &s.seams) &&
                    group_seams(&s) &&
                    lk_parallel_for(context, s.group_count, GROUPS_PER_JOB, stitch_groups, &s);
    lk_arena_free(&s.scratch);
    return stitched;
}
