// First fit by falling size on a bitmap. A stencil's probes test 64 places at a time.
#include "atlas/pack.h"

#include "base/sort.h"

#include <string.h>

enum {
    SIZE_CLASSES = 64,
    MAX_WIDTHS = 48,
    // Work is counted in probes. Within this much, every piece searches the sheet from the top and
    // further widths are tried.
    THOROUGH_WORK = 1 << 14,
    THOROUGH_WORK_PER_PIECE = 1 << 11,
    MAX_THOROUGH_WORK = 1 << 21,
    STRIDES_PER_HEIGHT = 8,
};

typedef struct place {
    uint32_t x, y, turns;
    uint32_t bottom; // 0: nowhere
} place;

typedef struct packer {
    const lk_pack_options *options;
    lk_piece *pieces;
    const uint32_t *chosen;
    uint32_t count;
    uint64_t area;
    uint32_t longest, max_height;

    uint32_t width;
    size_t stride;
    uint64_t *taken;
    lk_sheet used;
    uint64_t work, thorough_work;
    place *places;
    // The row where the last search for a like stencil ended: by fullness, width and height.
    uint16_t resume_rows[2][SIZE_CLASSES][SIZE_CLASSES];
} packer;

// Exact up to 16, then four to a doubling.
static uint32_t size_class(uint32_t size) {
    if (size < 16) {
        return size;
    }
    uint32_t doublings = 0;
    for (; size >= 8; size /= 2) {
        doublings++;
    }
    return 4 * doublings + size + 4;
}

static bool is_box(const lk_stencil *stencil) {
    return stencil->area == stencil->width * stencil->height;
}

static lk_sheet turned_size(const lk_stencil *stencil, uint32_t turns) {
    return turns % 2 ? (lk_sheet){stencil->height, stencil->width}
                     : (lk_sheet){stencil->width, stencil->height};
}

static lk_stencil_probe turned_texel(const lk_stencil *stencil, uint32_t turns,
                                     lk_stencil_probe texel) {
    lk_xy last = {stencil->width - 1, stencil->height - 1};
    lk_xy turned = lk_turn_point((lk_xy){texel.x, texel.y}, last, turns);
    return (lk_stencil_probe){(uint16_t)turned.x, (uint16_t)turned.y};
}

// Bit i says whether the probe is free with the stencil's corner i texels right of `corner`.
static uint64_t free_under(const packer *p, const uint64_t *corner, lk_stencil_probe probe) {
    const uint64_t *word = corner + probe.y * p->stride + probe.x / 64;
    return ~(word[0] >> probe.x % 64 | word[1] << 1 << (63 - probe.x % 64));
}

// Finds the first place in the row `at->y`. `probes` are turned.
static bool search_row(packer *p, const lk_stencil *stencil, place *at, lk_stencil_probe *probes) {
    uint32_t last_x = p->width - turned_size(stencil, at->turns).width;
    for (uint32_t x = 0; x <= last_x; x += 64) {
        const uint64_t *corner = p->taken + at->y * p->stride + x / 64;
        uint64_t open = last_x - x >= 63 ? UINT64_MAX : UINT64_MAX >> (63 - (last_x - x));
        uint32_t tried = 0;
        for (; open && tried < stencil->probe_count; tried++) {
            open &= free_under(p, corner, probes[tried]);
        }
        p->work += tried;
        if (open) {
            at->x = x + lk_lowest_bit(open);
            return true;
        }
        // The probe that ruled these places out is likely to rule out the next ones.
        if (tried > 8) {
            lk_stencil_probe decisive = probes[tried - 1];
            probes[tried - 1] = probes[at->y % 8];
            probes[at->y % 8] = decisive;
        }
    }
    return false;
}

// Finds a place in rows from `at->y` up to but not including `end_row`. A tall stencil strides
// over rows until it fits, and then moves back up.
static bool search(packer *p, const lk_stencil *stencil, place *at, uint32_t end_row,
                   lk_stencil_probe *probes) {
    for (uint32_t i = 0; at->y < end_row && i < stencil->probe_count; i++) {
        probes[i] = turned_texel(stencil, at->turns, stencil->probes[i]);
    }
    uint32_t stride = 1 + turned_size(stencil, at->turns).height / STRIDES_PER_HEIGHT;
    for (uint32_t untried = at->y; at->y < end_row;) {
        if (search_row(p, stencil, at, probes)) {
            place higher = *at;
            for (higher.y = untried; higher.y < at->y; higher.y++) {
                *at = search_row(p, stencil, &higher, probes) ? higher : *at;
            }
            return true;
        }
        untried = at->y + 1;
        at->y = untried == end_row         ? end_row
                : at->y + stride < end_row ? at->y + stride
                                           : end_row - 1;
    }
    return false;
}

// Of the turns, takes the one whose bottom edge lies highest.
static place find_place(packer *p, const lk_piece *piece, bool from_top, lk_stencil_probe *probes) {
    const lk_stencil *stencil = piece->stencil;
    uint32_t box_turns = stencil->width == stencil->height ? 1 : 2;
    uint32_t turn_count = piece->upright ? 1 : is_box(stencil) ? box_turns : 4;
    bool full = stencil->area > stencil->width * stencil->height / 8 * 7;
    uint16_t *resume[2];
    uint32_t first_rows[2];
    for (uint32_t turns = 0; turns < 2; turns++) {
        lk_sheet size = turned_size(stencil, turns);
        resume[turns] = &p->resume_rows[full][size_class(size.width)][size_class(size.height)];
        first_rows[turns] = from_top ? 0 : *resume[turns];
    }
    place best = {0};
    for (uint32_t turns = 0; turns < turn_count; turns++) {
        lk_sheet size = turned_size(stencil, turns);
        uint32_t lowest = best.bottom ? best.bottom - 1 : p->max_height;
        if (size.width > p->width || size.height > lowest) {
            continue;
        }
        place at = {.y = first_rows[turns % 2], .turns = turns};
        // Below everything there is always room, whatever other stencils have found.
        at.y = at.y < p->used.height ? at.y : p->used.height;
        if (search(p, stencil, &at, lowest - size.height + 1, probes)) {
            at.bottom = at.y + size.height;
            best = at;
        }
        *resume[turns % 2] = (uint16_t)at.y;
    }
    return best;
}

static void stamp(packer *p, const lk_stencil *stencil, place at) {
    for (const lk_stencil_run *run = stencil->runs; run < stencil->runs + stencil->run_count;
         run++) {
        lk_stencil_probe a =
            turned_texel(stencil, at.turns, (lk_stencil_probe){run->begin, run->y});
        lk_stencil_probe b =
            turned_texel(stencil, at.turns, (lk_stencil_probe){(uint16_t)(run->end - 1), run->y});
        uint32_t left = at.x + (a.x < b.x ? a.x : b.x);
        uint32_t right = at.x + (a.x < b.x ? b.x : a.x);
        for (uint32_t y = a.y < b.y ? a.y : b.y; y <= a.y || y <= b.y; y++) {
            lk_set_bits(p->taken + (at.y + y) * p->stride, left, right + 1);
        }
    }
    uint32_t right = at.x + turned_size(stencil, at.turns).width;
    p->used.width = right > p->used.width ? right : p->used.width;
    p->used.height = at.bottom > p->used.height ? at.bottom : p->used.height;
}

static uint32_t round_up(const packer *p, uint32_t size) {
    uint32_t step = p->options->size_step;
    while (p->options->power_of_two && step < size) {
        step *= 2;
    }
    return (size + step - 1) / step * step;
}

// Returns whether every piece found a place.
static bool fill_sheet(packer *p, uint32_t width, lk_stencil_probe *probes) {
    memset(p->taken, 0, p->used.height * p->stride * sizeof *p->taken);
    memset(p->resume_rows, 0, sizeof p->resume_rows);
    p->width = width;
    p->stride = width / 64 + 2;
    p->used = (lk_sheet){0};
    uint64_t thorough_until = p->work + p->thorough_work;
    bool all_fit = true;
    for (uint32_t i = 0; i < p->count; i++) {
        const lk_piece *piece = &p->pieces[p->chosen[i]];
        bool repeated = i > 0 && piece->stencil == p->pieces[p->chosen[i - 1]].stencil;
        bool from_top = p->work < thorough_until && !repeated;
        p->places[i] = find_place(p, piece, from_top, probes);
        if (p->places[i].bottom) {
            stamp(p, piece->stencil, p->places[i]);
        } else {
            all_fit = false;
        }
    }
    return all_fit;
}

static void keep_places(const packer *p) {
    for (uint32_t i = 0; i < p->count; i++) {
        lk_piece *piece = &p->pieces[p->chosen[i]];
        piece->sheet = p->places[i].bottom ? 0 : LK_NO_SHEET;
        piece->x = p->places[i].x;
        piece->y = p->places[i].y;
        piece->turns = p->places[i].turns;
    }
}

// The first is a little over the side of a square, and steps of the golden ratio spread the others
// evenly from 0.7 to 1.7 times that side.
static uint32_t width_for(const packer *p, uint32_t attempt) {
    double factor = 0.7 + fmod(0.35 + 0.618034 * attempt, 1);
    if (p->options->square) {
        return p->options->max_size;
    }
    double width = lk_greater(factor * sqrt((double)p->area), p->longest);
    return round_up(p, (uint32_t)lk_lesser(width, p->options->max_size));
}

static lk_sheet try_widths(packer *p, lk_stencil_probe *probes) {
    lk_sheet best = {0};
    uint32_t width = 0;
    for (uint32_t i = 0; i < MAX_WIDTHS && p->work < p->thorough_work; i++) {
        if (width == width_for(p, i)) {
            continue;
        }
        width = width_for(p, i);
        bool all_fit = fill_sheet(p, width, probes);
        if (!all_fit && i > 0) {
            continue;
        }
        if (!all_fit && width < p->options->max_size) {
            all_fit = fill_sheet(p, p->options->max_size, probes);
        }
        lk_sheet size = {round_up(p, p->used.width), round_up(p, p->used.height)};
        if (i == 0 || size.width * size.height < best.width * best.height) {
            best = size;
            keep_places(p);
        }
        if (!all_fit) {
            break;
        }
    }
    return best;
}

// Rises as pieces get smaller. Those that cannot turn go by height, so that they form rows.
static uint64_t order_of(const lk_piece *piece) {
    const lk_stencil *stencil = piece->stencil;
    uint64_t height = stencil->height;
    uint64_t size = height * (piece->upright ? height : stencil->width);
    return ~(size << 32 | stencil->area);
}

bool lk_pack_sheet(lk_context *context, const lk_pack_options *options, lk_piece *pieces,
                   uint32_t *chosen, uint32_t count, lk_sheet *sheet) {
    lk_arena scratch = {0};
    packer p = {.options = options, .pieces = pieces, .chosen = chosen, .count = count};
    uint64_t *keys = LK_NEW(context, &scratch, uint64_t, count);
    uint32_t most_probes = 0;
    for (uint32_t i = 0; keys && i < count; i++) {
        const lk_stencil *stencil = pieces[chosen[i]].stencil;
        keys[i] = order_of(&pieces[chosen[i]]);
        p.area += stencil->area;
        p.longest = stencil->width > p.longest ? stencil->width : p.longest;
        p.max_height += p.max_height < options->max_size ? stencil->width + stencil->height : 0;
        most_probes = stencil->probe_count > most_probes ? stencil->probe_count : most_probes;
    }
    p.max_height = p.max_height < options->max_size ? p.max_height : options->max_size;
    p.thorough_work = (THOROUGH_WORK + THOROUGH_WORK_PER_PIECE * (uint64_t)count) * options->copies;
    p.thorough_work = p.thorough_work < MAX_THOROUGH_WORK ? p.thorough_work : MAX_THOROUGH_WORK;
    p.places = LK_NEW(context, &scratch, place, count);
    p.taken =
        LK_NEW(context, &scratch, uint64_t, (size_t)p.max_height * (options->max_size / 64 + 2));
    lk_stencil_probe *probes = LK_NEW(context, &scratch, lk_stencil_probe, most_probes);
    if (!lk_failed(context) && lk_sort_by_key(context, keys, chosen, count)) {
        *sheet = try_widths(&p, probes);
    }
    lk_arena_free(&scratch);
    return !lk_failed(context);
}
