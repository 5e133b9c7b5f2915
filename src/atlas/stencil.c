#include "atlas/stencil.h"

#include "atlas/box.h"
#include "atlas/buckets.h"

// Texels that a triangle comes this near to count as covered, since its UVs will be rounded.
static const double NEAR = 0.8 * LK_BOX_MARGIN;

// Rows of bits, with an empty row above and below and an empty word between rows.
typedef struct bitmap {
    uint32_t width, height;
    size_t stride;
    uint64_t *words;
} bitmap;

void lk_set_bits(uint64_t *row, uint32_t begin, uint32_t end) {
    uint32_t last = (end - 1) / 64;
    uint64_t bits = UINT64_MAX << begin % 64;
    for (uint32_t word = begin / 64; word < last; word++) {
        row[word] |= bits;
        bits = UINT64_MAX;
    }
    row[last] |= bits & UINT64_MAX >> (63 - (end - 1) % 64);
}

static uint64_t *row_of(const bitmap *map, uint32_t y) {
    return map->words + (y + 1) * map->stride;
}

static bool start_bitmap(const lk_stencil_maker *maker, uint32_t width, uint32_t height,
                         uint32_t cell, bitmap *map) {
    width = (width + maker->gap - 1) / cell + 1;
    height = (height + maker->gap - 1) / cell + 1;
    *map = (bitmap){width, height, width / 64 + 2, NULL};
    map->words = LK_NEW(maker->context, maker->arena, uint64_t, (map->height + 2) * map->stride);
    return map->words != NULL;
}

static void draw_triangle(const bitmap *map, const lk_xy uvs[3], uint32_t gap) {
    uint32_t top = (uint32_t)(lk_lesser(lk_lesser(uvs[0].y, uvs[1].y), uvs[2].y) - NEAR);
    uint32_t bottom = (uint32_t)(lk_greater(lk_greater(uvs[0].y, uvs[1].y), uvs[2].y) + NEAR);
    for (uint32_t y = top; y <= bottom; y++) {
        lk_interval xs = LK_EMPTY_INTERVAL;
        for (int side = 0; side < 3; side++) {
            lk_interval ys = {y - NEAR, y + 1 + NEAR};
            lk_include_segment(&xs, uvs[side], uvs[(side + 1) % 3], ys);
        }
        if (xs.low <= xs.high) {
            lk_set_bits(row_of(map, y), (uint32_t)(xs.low - NEAR),
                        (uint32_t)(xs.high + NEAR) + 1 + gap);
        }
    }
}

static void spread_down(const bitmap *map, uint32_t gap) {
    for (uint32_t y = map->height - 1; y > 0; y--) {
        for (uint32_t above = y > gap ? y - gap : 0; above < y; above++) {
            for (size_t word = 0; word < map->stride; word++) {
                row_of(map, y)[word] |= row_of(map, above)[word];
            }
        }
    }
}

// Counts a row's runs, and stores them once the stencil has room.
static void trace_runs(const bitmap *map, uint32_t y, lk_stencil *stencil) {
    const uint64_t *row = row_of(map, y);
    uint32_t begin = 0;
    for (const uint64_t *word = row; word < row + map->stride - 1; word++) {
        for (uint64_t steps = *word ^ (*word << 1 | word[-1] >> 63); steps; steps &= steps - 1) {
            uint32_t x = 64 * (uint32_t)(word - row) + lk_lowest_bit(steps);
            if (*word >> x % 64 & 1) {
                begin = x;
                continue;
            }
            if (stencil->runs) {
                stencil->runs[stencil->run_count] =
                    (lk_stencil_run){(uint16_t)y, (uint16_t)begin, (uint16_t)x};
            }
            stencil->run_count++;
            stencil->area += x - begin;
        }
    }
}

// Any stencil is made of squares with sides of gap + 1, and each square holds a point of a lattice
// with that spacing. From a texel that two stencils share, walk towards that point: the walk ends,
// along each axis, on the lattice or at this stencil's border. Such texels are the probes.
static void trace_probes(const bitmap *map, uint32_t y, uint32_t spacing, lk_stencil *stencil) {
    const uint64_t *row = row_of(map, y);
    for (const uint64_t *word = row; word < row + map->stride - 1; word++) {
        uint64_t between_sides = (*word << 1 | word[-1] >> 63) & (*word >> 1 | word[1] << 63);
        uint64_t between_rows = y % spacing ? *(word - map->stride) & word[map->stride] : 0;
        for (uint64_t bits = *word & ~between_rows; bits; bits &= bits - 1) {
            uint32_t x = 64 * (uint32_t)(word - row) + lk_lowest_bit(bits);
            if (x % spacing && between_sides >> x % 64 & 1) {
                continue;
            }
            if (stencil->probes) {
                stencil->probes[stencil->probe_count] =
                    (lk_stencil_probe){(uint16_t)x, (uint16_t)y};
            }
            stencil->probe_count++;
        }
    }
}

static void trace(const bitmap *map, uint32_t gap, lk_stencil *stencil) {
    for (uint32_t y = 0; y < map->height; y++) {
        trace_runs(map, y, stencil);
        trace_probes(map, y, gap + 1, stencil);
    }
}

// In a scattered order, a few probes are enough to rule out most places.
static void scatter_probes(lk_stencil *stencil) {
    for (uint32_t i = 1; i < stencil->probe_count; i++) {
        uint32_t other = lk_cell_key(i, 0, 0) % (i + 1);
        lk_stencil_probe probe = stencil->probes[i];
        stencil->probes[i] = stencil->probes[other];
        stencil->probes[other] = probe;
    }
}

// Sets each cell of `cells` that holds a set texel.
static void gather_cells(const bitmap *texels, uint32_t cell, const bitmap *cells) {
    for (uint32_t y = 0; y < texels->height; y++) {
        for (uint32_t x = 0; x < texels->width; x += cell) {
            if (row_of(texels, y)[x / 64] >> x % 64 & ((1u << cell) - 1)) {
                lk_set_bits(row_of(cells, y / cell), x / cell, x / cell + 1);
            }
        }
    }
}

static const lk_stencil *finish_stencil(const lk_stencil_maker *maker, const bitmap *map) {
    lk_stencil counts = {0};
    trace(map, maker->gap / maker->cell, &counts);
    size_t size = sizeof(lk_stencil) + counts.run_count * sizeof(lk_stencil_run) +
                  counts.probe_count * sizeof(lk_stencil_probe);
    lk_stencil *stencil = lk_allocate(maker->context, maker->arena, 1, size);
    if (stencil) {
        *stencil = (lk_stencil){.width = map->width, .height = map->height};
        stencil->runs = (lk_stencil_run *)(stencil + 1);
        stencil->probes = (lk_stencil_probe *)(stencil->runs + counts.run_count);
        trace(map, maker->gap / maker->cell, stencil);
        scatter_probes(stencil);
    }
    lk_release(maker->arena, map->words);
    return stencil;
}

const lk_stencil *lk_box_stencil(lk_stencil_maker *maker, uint32_t width, uint32_t height) {
    const lk_stencil *large = NULL;
    bool small = width < LK_SMALL_BOX && height < LK_SMALL_BOX;
    const lk_stencil **stencil = small ? &maker->small_boxes[width][height] : &large;
    bitmap map;
    if (!*stencil && start_bitmap(maker, width, height, maker->cell, &map)) {
        for (uint32_t y = 0; y < map.height; y++) {
            lk_set_bits(row_of(&map, y), 0, map.width);
        }
        *stencil = finish_stencil(maker, &map);
    }
    return *stencil;
}

const lk_stencil *lk_chart_stencil(lk_stencil_maker *maker, const lk_charts *charts,
                                   const lk_chart *chart) {
    // Nothing could use the corners that so small a chart leaves empty.
    if (chart->height == 1 || chart->width * chart->height <= 6) {
        return lk_box_stencil(maker, chart->width, chart->height);
    }
    bitmap map;
    if (!start_bitmap(maker, chart->width, chart->height, 1, &map)) {
        return NULL;
    }
    for (uint32_t i = chart->first; i < chart->first + chart->count; i++) {
        lk_xy uvs[3];
        for (size_t corner = 0; corner < 3; corner++) {
            uvs[corner] = lk_fitted_corner(charts, chart, 3 * (size_t)charts->members[i] + corner);
        }
        draw_triangle(&map, uvs, maker->gap);
    }
    spread_down(&map, maker->gap);
    if (maker->cell == 1) {
        return finish_stencil(maker, &map);
    }
    bitmap cells;
    if (!start_bitmap(maker, chart->width, chart->height, maker->cell, &cells)) {
        return NULL;
    }
    gather_cells(&map, maker->cell, &cells);
    lk_release(maker->arena, map.words);
    return finish_stencil(maker, &cells);
}
