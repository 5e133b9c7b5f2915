// The atlases are cut into strips of rows. A few strips at a time are clipped into fragments and
// reduced to sites, so that the fragments of a whole atlas never exist at once.
#include "atlas/coverage.h"

#include "atlas/fragments.h"
#include "base/jobs.h"

enum {
    STRIP_ROWS = 32,
    STRIPS_PER_THREAD = 2,
};

// Rounding a UV to a float moves it by up to half of this in a large atlas, in texels.
static const float SPILL = 1e-3f;

typedef struct strip {
    const lk_page *page;
    lk_texel_range rows;
    size_t first_member, member_count;
} strip;

// One strip's work. Its memory serves strip after strip.
typedef struct bench {
    lk_canvas canvas;
    lk_texel *texels;
    lk_site *sites;
    size_t texel_count, site_count;
    size_t first_texel, first_site; // in the result
} bench;

typedef struct finder {
    lk_context *context;
    const lk_world *world;
    lk_coverage *coverage;
    lk_arena scratch;
    size_t strip_count;
    strip *strips;
    size_t *first_strips; // for each atlas
    uint32_t *members;    // the triangles of each strip
    bench *benches;
    size_t first_benched; // the strip on the first bench
    size_t texel_capacity, site_capacity;
} finder;

static bool make_strips(finder *f) {
    const lk_world *world = f->world;
    f->first_strips = LK_NEW(f->context, &f->scratch, size_t, world->atlas_count);
    for (uint32_t i = 0; f->first_strips && i < world->atlas_count; i++) {
        f->first_strips[i] = f->strip_count;
        f->strip_count += (world->pages[i].height + STRIP_ROWS - 1) / STRIP_ROWS;
    }
    f->strips = LK_NEW(f->context, &f->scratch, strip, f->strip_count);
    if (!f->first_strips || !f->strips) {
        return false;
    }
    strip *next = f->strips;
    for (const lk_page *page = world->pages; page < world->pages + world->atlas_count; page++) {
        int32_t height = (int32_t)page->height;
        for (int32_t top = 0; top < height; top += STRIP_ROWS) {
            int32_t bottom = top + STRIP_ROWS < height ? top + STRIP_ROWS : height;
            *next++ = (strip){.page = page, .rows = {top, bottom}};
        }
    }
    return true;
}

// A strip looks one row beyond its own, to tell spill from a small chart.
static lk_texel_range with_margin(lk_texel_range range, uint32_t size) {
    return (lk_texel_range){range.begin - (range.begin > 0),
                            range.end + (range.end < (int32_t)size)};
}

// Counts each strip's members, and lists them too once there is an array for them.
static void enrol_triangles(finder *f) {
    for (uint32_t triangle = 0; triangle < f->world->triangle_count; triangle++) {
        const lk_surface *surface = &f->world->surfaces[triangle];
        if (!lk_is_mapped(surface)) {
            continue;
        }
        uint32_t height = f->world->pages[surface->atlas].height;
        lk_texel_range rows =
            with_margin(lk_rows_of(surface, (lk_texel_range){0, (int32_t)height}), height);
        for (int32_t i = rows.begin / STRIP_ROWS; i * STRIP_ROWS < rows.end; i++) {
            strip *s = &f->strips[f->first_strips[surface->atlas] + i];
            if (f->members) {
                f->members[s->first_member + s->member_count] = triangle;
            }
            s->member_count++;
        }
    }
}

static bool list_members(finder *f) {
    enrol_triangles(f);
    size_t total = 0;
    for (strip *s = f->strips; s < f->strips + f->strip_count; s++) {
        s->first_member = total;
        total += s->member_count;
        s->member_count = 0;
    }
    f->members = LK_NEW(f->context, &f->scratch, uint32_t, total);
    if (f->members) {
        enrol_triangles(f);
    }
    return f->members != NULL;
}

static const lk_fragment_list *list_at(const lk_canvas *canvas, int32_t x, int32_t y) {
    return &canvas->lists[(size_t)(y - canvas->top) * canvas->width + x];
}

// A texel that is barely covered is left to the gutter, if it has a neighbour to fill it.
static bool is_spill(const lk_canvas *canvas, const lk_page *page, int32_t x, int32_t y) {
    if (list_at(canvas, x, y)->area >= SPILL) {
        return false;
    }
    lk_texel_range columns = with_margin((lk_texel_range){x, x + 1}, page->width);
    lk_texel_range rows = with_margin((lk_texel_range){y, y + 1}, page->height);
    for (int32_t row = rows.begin; row < rows.end; row++) {
        for (int32_t column = columns.begin; column < columns.end; column++) {
            if (list_at(canvas, column, row)->area >= SPILL) {
                return true;
            }
        }
    }
    return false;
}

// Takes the fragments that matter as they are. Returns 0 if there are too many for that.
static int take_fragments(const lk_canvas *canvas, lk_fragment_list list, lk_fragment *chosen) {
    int count = 0;
    float dropped = 0;
    for (uint32_t i = list.last; i; i = canvas->fragments[i].earlier) {
        if (canvas->fragments[i].site.area < SPILL * list.area) {
            dropped += canvas->fragments[i].site.area;
        } else if (count < LK_MAX_SITES) {
            chosen[count++] = canvas->fragments[i];
        } else {
            return 0;
        }
    }
    return dropped <= LK_MAX_SITES * SPILL * list.area ? count : 0;
}

// A linear congruential step, with its weak low bits stirred into the rest. From 0 to 1.
static float draw(uint32_t *state) {
    *state = (*state ^ *state >> 15) * 0x2c1b3c6du + 0x9e3779b9u;
    return (float)(*state >> 8) * 0x1p-24f;
}

// Draws one fragment for each quadrant, with odds in proportion to area (Chao's reservoir, 1982).
static int draw_fragments(const lk_canvas *canvas, lk_fragment_list list, uint32_t seed,
                          lk_fragment *chosen) {
    _Static_assert(LK_MAX_SITES >= 4, "each quadrant needs a site");
    uint32_t picks[4] = {0};
    float areas[4] = {0};
    draw(&seed);
    for (uint32_t i = list.last; i; i = canvas->fragments[i].earlier) {
        const lk_fragment *fragment = &canvas->fragments[i];
        int quadrant = (fragment->offset.x > 0) + 2 * (fragment->offset.y > 0);
        areas[quadrant] += fragment->site.area;
        picks[quadrant] =
            draw(&seed) * areas[quadrant] <= fragment->site.area ? i : picks[quadrant];
    }
    int count = 0;
    for (int quadrant = 0; quadrant < 4; quadrant++) {
        if (picks[quadrant]) {
            chosen[count] = canvas->fragments[picks[quadrant]];
            chosen[count++].site.area = areas[quadrant];
        }
    }
    return count;
}

static float squared_offset(const lk_fragment *fragment) {
    return lk_square(fragment->offset.x) + lk_square(fragment->offset.y);
}

static void add_texel(bench *b, lk_fragment_list list, uint32_t pixel) {
    lk_fragment chosen[LK_MAX_SITES];
    int count = take_fragments(&b->canvas, list, chosen);
    if (count == 0) {
        count = draw_fragments(&b->canvas, list, pixel, chosen);
    }
    int nearest = 0;
    float chosen_area = 0;
    for (int i = 0; i < count; i++) {
        nearest = squared_offset(&chosen[i]) < squared_offset(&chosen[nearest]) ? i : nearest;
        chosen_area += chosen[i].site.area;
    }
    float area = lk_min(list.area, 1);
    b->texels[b->texel_count++] = (lk_texel){.pixel = pixel,
                                             .first_site = (uint32_t)b->site_count,
                                             .area = area,
                                             .site_count = (uint16_t)count};
    for (int i = 0; i < count; i++) {
        lk_site site = chosen[i == 0 ? nearest : i - (i <= nearest)].site;
        site.area *= area / chosen_area;
        b->sites[b->site_count++] = site;
    }
}

static bool clip_strip(const finder *f, const strip *s, lk_canvas *canvas) {
    bool clipped = lk_reset_canvas(f->context, canvas, (int32_t)s->page->width,
                                   with_margin(s->rows, s->page->height));
    for (size_t i = 0; clipped && i < s->member_count; i++) {
        uint32_t triangle = f->members[s->first_member + i];
        clipped = lk_add_fragments(f->context, canvas, &f->world->surfaces[triangle], triangle);
    }
    return clipped;
}

static bool resize_arrays(lk_context *context, lk_arena *arena, lk_texel **texels,
                          size_t texel_count, lk_site **sites, size_t site_count) {
    *texels = lk_resize(context, arena, *texels, texel_count, sizeof **texels);
    *sites = lk_resize(context, arena, *sites, site_count, sizeof **sites);
    return *texels && *sites;
}

static void cover_strip(void *data, size_t index, size_t end) {
    (void)end;
    const finder *f = data;
    const strip *s = &f->strips[f->first_benched + index];
    bench *b = &f->benches[index];
    lk_canvas *canvas = &b->canvas;
    b->texel_count = b->site_count = 0;
    if (!clip_strip(f, s, canvas) ||
        !resize_arrays(f->context, &canvas->arena, &b->texels, (size_t)canvas->width * STRIP_ROWS,
                       &b->sites, (size_t)canvas->width * STRIP_ROWS * LK_MAX_SITES)) {
        return;
    }
    for (int32_t y = canvas->top + 1; y < canvas->bottom - 1; y++) {
        for (int32_t x = 1; x < canvas->width - 1; x++) {
            lk_fragment_list list = *list_at(canvas, x, y);
            if (list.last && !is_spill(canvas, s->page, x, y)) {
                add_texel(b, list, s->page->first_pixel + (uint32_t)y * s->page->width + x);
            }
        }
    }
}

static void copy_strip(void *data, size_t index, size_t end) {
    (void)end;
    const finder *f = data;
    const bench *b = &f->benches[index];
    memcpy(f->coverage->sites + b->first_site, b->sites, b->site_count * sizeof *b->sites);
    for (size_t i = 0; i < b->texel_count; i++) {
        lk_texel texel = b->texels[i];
        texel.first_site += (uint32_t)b->first_site;
        f->coverage->texels[b->first_texel + i] = texel;
    }
}

static bool make_room(finder *f, size_t texels, size_t sites) {
    lk_coverage *coverage = f->coverage;
    f->texel_capacity = texels;
    f->site_capacity = sites;
    return resize_arrays(f->context, &coverage->arena, &coverage->texels, texels, &coverage->sites,
                         sites);
}

static bool append_strips(finder *f, size_t count) {
    lk_coverage *coverage = f->coverage;
    size_t texels = coverage->texel_count;
    size_t sites = coverage->site_count;
    for (bench *b = f->benches; b < f->benches + count; b++) {
        b->first_texel = texels;
        b->first_site = sites;
        texels += b->texel_count;
        sites += b->site_count;
    }
    if (sites >= LK_NONE) {
        return lk_fail(f->context, LK_ERROR_INPUT,
                       "the lightmaps need more than %u sample points; use larger texels", LK_NONE);
    }
    coverage->texel_count = (uint32_t)texels;
    coverage->site_count = (uint32_t)sites;
    bool fits = texels <= f->texel_capacity && sites <= f->site_capacity;
    return (fits || make_room(f, 2 * texels, 2 * sites)) &&
           lk_parallel_for(f->context, count, 1, copy_strip, f);
}

static bool cover_strips(finder *f) {
    size_t bench_count = (size_t)lk_thread_count(f->context) * STRIPS_PER_THREAD;
    f->benches = LK_NEW(f->context, &f->scratch, bench, bench_count);
    if (!f->benches) {
        return false;
    }
    bool covered = make_room(f, 0, 0);
    for (; covered && f->first_benched < f->strip_count; f->first_benched += bench_count) {
        size_t left = f->strip_count - f->first_benched;
        size_t count = left < bench_count ? left : bench_count;
        covered = lk_parallel_for(f->context, count, 1, cover_strip, f) && append_strips(f, count);
    }
    for (size_t i = 0; i < bench_count; i++) {
        lk_arena_free(&f->benches[i].canvas.arena);
    }
    return covered && make_room(f, f->coverage->texel_count, f->coverage->site_count);
}

bool lk_find_coverage(lk_context *context, const lk_world *world, lk_coverage *coverage) {
    *coverage = (lk_coverage){0};
    finder f = {.context = context, .world = world, .coverage = coverage};
    bool found = make_strips(&f) && list_members(&f) && cover_strips(&f);
    lk_arena_free(&f.scratch);
    return found;
}
