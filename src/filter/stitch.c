// Sets up the equations of seam_system.h for each group of charts that seams join. No pixel may
// leave the range of the light around it by much, which rules out rings and halos, and none gets
// brighter where that could carry light through a wall.
#include "filter/finish.h"

#include "base/jobs.h"
#include "base/sets.h"
#include "base/sort.h"
#include "filter/seam_system.h"
#include "filter/seam_walls.h"
#include "kernel/surface.h"

enum {
    GROUPS_PER_JOB = 16,
};

static const float GUTTER_STIFFNESS = 0.02f;
static const float WALL_RATIO = 1.5f; // between the sides, above which a wall parts them
static const float LEAK_RATIO = 4; // among the pixels of a sample, above which a wall may be near
static const float SHADOW_RATIO = 1.35f; // within a look-up, above which a shadow's edge is near
static const float EDGE_RATIO = 3;       // between the sides, above which one runs along the seam
static const float FLAT_COSINE = 0.9999f;
static const float SHADOW_WEIGHT = 1e-3f;

// The factors by which a pixel may leave the range around it.
static const float TEXEL_SLACK = 1.1f;
static const float SHADOW_SLACK = 1.02f;
static const float GUTTER_SLACK = 20;

// Of a texel's light. Without this, a buried neighbour would pull it down to black.
static const float LEAST_KEPT = 0.5f;

enum {
    NEAR_WALL = 1,   // the pixel must not get brighter
    NEAR_SHADOW = 2, // it must stay within the range around it
};

enum {
    // The surface goes on behind a wall here. Other geometry that merely touches it lets no light
    // through.
    GOES_BEHIND_WALL = LK_TEXEL_ENCLOSED | LK_TEXEL_MOVED | LK_TEXEL_PARTED,
};

// One bilinear look-up, and the range of its four pixels.
typedef struct reading {
    float light, lowest, highest; // brightness
    uint8_t flags;                // that any of their texels has
} reading;

typedef struct stitcher {
    lk_context *context;
    const lk_world *world;
    const uint8_t *texel_flags;
    const float *coverage;
    lk_vec3 *pixels;
    lk_arena scratch;
    lk_seams seams;
    lk_seam_walls walls;
    uint32_t *order;      // the seams, group by group
    size_t *group_starts; // in `order`, and its end
    size_t group_count;
    uint32_t *slots; // for each pixel, its unknown in its group plus 1, or 0. Groups share no pixel
} stitcher;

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

static uint32_t unknown_for(const stitcher *s, lk_seam_system *e, uint32_t pixel) {
    if (!s->slots[pixel]) {
        lk_vec3 light = s->pixels[pixel];
        e->unknowns[e->unknown_count++] = (lk_seam_unknown){
            .light = light,
            .lowest = lk_brightness(light),
            .highest = lk_brightness(light),
            .stiffness = GUTTER_STIFFNESS + (1 - GUTTER_STIFFNESS) * s->coverage[pixel],
            .pixel = pixel,
        };
        s->slots[pixel] = (uint32_t)e->unknown_count;
    }
    return s->slots[pixel] - 1;
}

static reading read_taps(const stitcher *s, const uint32_t *pixels, const float *weights) {
    reading r = {.lowest = LK_FAR};
    for (int tap = 0; tap < 4; tap++) {
        float light = lk_brightness(s->pixels[pixels[tap]]);
        r.light += light * weights[tap];
        r.lowest = lk_min(r.lowest, light);
        r.highest = lk_max(r.highest, light);
        r.flags |= s->texel_flags[pixels[tap]];
    }
    return r;
}

static bool differ_by(float factor, float a, float b) {
    return lk_max(a, b) > factor * lk_min(a, b);
}

// Whether a shadow's edge crosses a seam in a plane. Two grids of texels cannot agree on that, and
// forcing them would smear it along the seam. On a bend, such contrast comes from the shape.
static bool is_at_shadow(const lk_world *world, const lk_seam *seam, reading here, reading there) {
    lk_data data = {.triangles = world->triangles};
    bool is_sharp = differ_by(SHADOW_RATIO, here.lowest, here.highest) ||
                    differ_by(SHADOW_RATIO, there.lowest, there.highest) ||
                    differ_by(EDGE_RATIO, here.light, there.light);
    return is_sharp &&
           lk_dot(lk_normalize(lk_area_vector(&data, seam->sides[0].triangle)),
                  lk_normalize(lk_area_vector(&data, seam->sides[1].triangle))) > FLAT_COSINE;
}

// `cautions` has an entry for each unknown.
static void add_sample(const stitcher *s, lk_seam_system *e, uint8_t *cautions, uint32_t number,
                       size_t index) {
    const lk_seam *seam = &s->seams.items[number];
    lk_seam_sample *next = &e->samples[e->sample_count];
    float t = lk_seam_place(seam, index);
    uint32_t pixels[LK_SEAM_TAPS];
    find_taps(s->world, &seam->sides[0], t, pixels, next->weights);
    find_taps(s->world, &seam->sides[1], t, pixels + 4, next->weights + 4);
    reading here = read_taps(s, pixels, next->weights);
    reading there = read_taps(s, pixels + 4, next->weights + 4);
    uint8_t flags = here.flags | there.flags;
    bool walled = flags != 0 && s->walls.stands[s->walls.firsts[number] + index];
    if (walled && differ_by(WALL_RATIO, here.light, there.light)) {
        return;
    }
    float lowest = lk_min(here.lowest, there.lowest);
    float highest = lk_max(here.highest, there.highest);
    uint8_t caution =
        ((flags & GOES_BEHIND_WALL) && differ_by(LEAK_RATIO, lowest, highest) ? NEAR_WALL : 0) |
        (is_at_shadow(s->world, seam, here, there) ? NEAR_SHADOW : 0);
    for (int tap = 0; tap < LK_SEAM_TAPS; tap++) {
        next->taps[tap] = unknown_for(s, e, pixels[tap]);
        next->weights[tap] *= tap < 4 ? 1.0f : -1.0f;
        lk_seam_unknown *u = &e->unknowns[next->taps[tap]];
        u->lowest = lk_min(u->lowest, lowest);
        u->highest = lk_max(u->highest, highest);
        u->least_reach = lk_max(u->least_reach, highest);
        cautions[next->taps[tap]] |= caution;
    }
    next->length = lk_seam_length(seam) / (float)lk_seam_sample_count(seam);
    next->length *= caution & NEAR_SHADOW ? SHADOW_WEIGHT : 1;
    e->sample_count++;
}

static void loosen_bounds(const stitcher *s, lk_seam_unknown *u, uint8_t cautions) {
    bool guarded = cautions & NEAR_WALL;
    bool covered = s->coverage[u->pixel] > 0;
    float slack = cautions & NEAR_SHADOW ? SHADOW_SLACK : covered ? TEXEL_SLACK : GUTTER_SLACK;
    float light = lk_brightness(u->light);
    u->lowest = lk_max(u->lowest / slack, covered ? LEAST_KEPT * light : 0);
    u->highest = guarded ? TEXEL_SLACK * light : slack * u->highest;
    u->least_reach = guarded ? 0 : u->least_reach;
}

static bool set_up(const stitcher *s, size_t group, lk_arena *arena, lk_seam_system *e) {
    const uint32_t *first = s->order + s->group_starts[group];
    const uint32_t *end = s->order + s->group_starts[group + 1];
    size_t capacity = 0;
    for (const uint32_t *number = first; number < end; number++) {
        capacity += lk_seam_sample_count(&s->seams.items[*number]);
    }
    e->samples = lk_resize(s->context, arena, NULL, capacity, sizeof *e->samples);
    e->unknowns = lk_resize(s->context, arena, NULL, capacity * LK_SEAM_TAPS, sizeof *e->unknowns);
    uint8_t *cautions = LK_NEW(s->context, arena, uint8_t, capacity * LK_SEAM_TAPS);
    if (!e->samples || !e->unknowns || !cautions) {
        return false;
    }
    for (const uint32_t *number = first; number < end; number++) {
        size_t count = lk_seam_sample_count(&s->seams.items[*number]);
        for (size_t i = 0; i < count; i++) {
            add_sample(s, e, cautions, *number, i);
        }
    }
    for (size_t i = 0; i < e->unknown_count; i++) {
        loosen_bounds(s, &e->unknowns[i], cautions[i]);
    }
    return true;
}

static void stitch_groups(void *data, size_t begin, size_t end) {
    const stitcher *s = data;
    for (size_t group = begin; group < end; group++) {
        lk_arena arena = {0};
        lk_seam_system e = {0};
        if (set_up(s, group, &arena, &e)) {
            lk_close_seams(&e);
        }
        for (size_t i = 0; i < e.unknown_count; i++) {
            s->pixels[e.unknowns[i].pixel] = e.unknowns[i].light;
        }
        lk_arena_free(&arena);
    }
}

static uint32_t chart_of(const stitcher *s, const lk_seam_side *side) {
    return s->world->charts[side->triangle];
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
        lk_join_sets(parents, chart_of(s, &seam->sides[0]), chart_of(s, &seam->sides[1]));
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
        groups[i] = lk_find_set(parents, chart_of(s, &s->seams.items[i].sides[0]));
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

bool lk_stitch_seams(lk_context *context, lk_device *device, const lk_world *world,
                     const uint8_t *texel_flags, lk_lightmaps *lightmaps) {
    stitcher s = {.context = context,
                  .world = world,
                  .texel_flags = texel_flags,
                  .coverage = lightmaps->coverage,
                  .pixels = (lk_vec3 *)lightmaps->pixels};
    s.slots = LK_NEW(context, &s.scratch, uint32_t, world->pixel_count);
    bool stitched = s.slots && lk_find_seams(context, &s.scratch, world, &s.seams) &&
                    lk_find_seam_walls(context, &s.scratch, device, world, &s.seams, &s.walls) &&
                    group_seams(&s) &&
                    lk_parallel_for(context, s.group_count, GROUPS_PER_JOB, stitch_groups, &s);
    lk_arena_free(&s.scratch);
    return stitched;
}
