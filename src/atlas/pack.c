// Shares groups out among sheets: the largest that are waiting, topped up with the smallest.
#include "atlas/pack.h"

#include "base/sort.h"

// After groups have failed to fit, the next try takes at most this share of their area.
static const double BACK_OFF = 0.96;

// A group that is split offers a sheet this many times its area to choose from.
static const double SPLIT_OFFER = 1.5;

typedef struct group {
    uint32_t first, end; // in the waiting pieces
    double area;
} group;

typedef struct dealer {
    lk_context *context;
    const lk_pack_options *options;
    lk_piece *pieces;
    uint32_t *waiting;
    group *groups;
    uint32_t *by_area;   // groups, largest first
    uint32_t head, tail; // the part of by_area that still waits
    uint32_t *chosen;
    uint32_t chosen_count;
    double chosen_area;
} dealer;

static bool find_groups(dealer *d, uint32_t count, uint64_t *keys) {
    for (uint32_t i = 0; i < count; i++) {
        if (i == 0 || d->pieces[i].group != d->pieces[i - 1].group) {
            d->groups[d->tail++].first = i;
        }
        d->groups[d->tail - 1].end = i + 1;
        d->groups[d->tail - 1].area += d->pieces[i].stencil->area;
        d->waiting[i] = i;
    }
    for (uint32_t i = 0; i < d->tail; i++) {
        d->by_area[i] = i;
        keys[i] = ~(uint64_t)d->groups[i].area;
    }
    return lk_sort_by_key(d->context, keys, d->by_area, d->tail);
}

static void choose_pieces(dealer *d, const group *from, double most_area) {
    for (uint32_t i = from->first; i < from->end && d->chosen_area < most_area; i++) {
        d->chosen[d->chosen_count++] = d->waiting[i];
        d->chosen_area += d->pieces[d->waiting[i]].stencil->area;
    }
}

static bool choose_group(dealer *d, uint32_t rank, double budget) {
    const group *next = &d->groups[d->by_area[rank]];
    if (d->chosen_area + next->area > budget) {
        return false;
    }
    choose_pieces(d, next, INFINITY);
    return true;
}

// Gives the chosen pieces that have a place to this sheet, and returns their area.
static double claim_placed(dealer *d, uint32_t sheet) {
    double area = 0;
    for (uint32_t i = 0; i < d->chosen_count; i++) {
        lk_piece *piece = &d->pieces[d->chosen[i]];
        if (piece->sheet != LK_NO_SHEET) {
            piece->sheet = sheet;
            area += piece->stencil->area;
        }
    }
    return area;
}

// The pieces that were chosen from the group and left over go on waiting.
static void keep_leftovers(dealer *d, group *split, double placed_area) {
    split->first += d->chosen_count;
    split->area -= placed_area;
    for (uint32_t i = d->chosen_count; i-- > 0;) {
        if (d->pieces[d->chosen[i]].sheet == LK_NO_SHEET) {
            d->waiting[--split->first] = d->chosen[i];
        }
    }
    d->head += split->first == split->end;
}

static bool deal_sheet(dealer *d, uint32_t number, lk_sheet *sheet) {
    double capacity = (double)d->options->max_size * d->options->max_size;
    group *largest = &d->groups[d->by_area[d->head]];
    for (double budget = capacity;;) {
        d->chosen_count = 0;
        d->chosen_area = 0;
        choose_pieces(d, largest, SPLIT_OFFER * capacity);
        uint32_t head = d->head + 1;
        uint32_t tail = d->tail;
        while (head < tail && choose_group(d, head, budget)) {
            head++;
        }
        while (head < tail && choose_group(d, tail - 1, budget)) {
            tail--;
        }
        if (!lk_pack_sheet(d->context, d->options, d->pieces, d->chosen, d->chosen_count, sheet)) {
            return false;
        }
        double placed_area = claim_placed(d, number);
        if (head == d->head + 1 && tail == d->tail) {
            keep_leftovers(d, largest, placed_area);
            return true;
        }
        if (placed_area == d->chosen_area) {
            d->head = head;
            d->tail = tail;
            return true;
        }
        budget = lk_lesser(placed_area, BACK_OFF * d->chosen_area);
    }
}

bool lk_pack(lk_context *context, lk_arena *arena, const lk_pack_options *options, lk_piece *pieces,
             uint32_t count, lk_sheets *sheets) {
    *sheets = (lk_sheets){.sheets = LK_NEW(context, arena, lk_sheet, count)};
    lk_arena scratch = {0};
    dealer d = {
        .context = context,
        .options = options,
        .pieces = pieces,
        .waiting = LK_NEW(context, &scratch, uint32_t, count),
        .groups = LK_NEW(context, &scratch, group, count),
        .by_area = LK_NEW(context, &scratch, uint32_t, count),
        .chosen = LK_NEW(context, &scratch, uint32_t, count),
    };
    uint64_t *keys = LK_NEW(context, &scratch, uint64_t, count);
    bool ok = !lk_failed(context) && find_groups(&d, count, keys);
    for (double done = 0; ok && d.head < d.tail; sheets->count++) {
        ok = deal_sheet(&d, sheets->count, &sheets->sheets[sheets->count]);
        done = lk_lesser(done + (double)d.chosen_count / count, 1);
        ok = ok && (!options->report_progress || lk_progress(context, done));
    }
    lk_arena_free(&scratch);
    return ok;
}
