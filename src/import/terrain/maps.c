#include "import/terrain/maps.h"

#include "import/any_image.h"
#include "import/codecs.h"
#include "import/terrain/terrain.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MAX_TILES_ALONG = 256,
    // Tiles share their edge if the step across it is this many times less than the one before it,
    // and do not meet if it is this many times more.
    EDGE_RATIO = 8,
};

typedef struct tiling {
    lk_context *context;
    lk_arena *arena;
    const lk_terrain_desc *desc;
    lk_gltf *gltf;
    const char *path;
    bool (*decode)(const struct tiling *, const char *path, lk_bytes file, lk_map *tile);
    size_t cell_size;
    // Where the path has the zeros of NAME_x0_y0, and how many. No digits: it is no tile.
    int x_at, x_digits, y_at, y_digits;
    uint32_t columns, rows;
    lk_map *tiles; // row by row
} tiling;

// How many zeros stand before `end`, after `mark`. 0 if the mark is not there.
static int zeros_after(const char *path, int end, const char *mark) {
    int start = end;
    while (start > 0 && path[start - 1] == '0') {
        start--;
    }
    return start >= 2 && strncasecmp(path + start - 2, mark, 2) == 0 ? end - start : 0;
}

static void read_pattern(tiling *set) {
    int end = (int)lk_length_without_extension(set->path);
    set->y_digits = zeros_after(set->path, end, "_y");
    set->y_at = end - set->y_digits;
    set->x_digits = set->y_digits ? zeros_after(set->path, set->y_at - 2, "_x") : 0;
    set->x_at = set->y_at - 2 - set->x_digits;
}

bool lk_brings_tile(const char *first, const char *other) {
    tiling set = {.path = first};
    read_pattern(&set);
    return set.x_digits > 0 && strcmp(first, other) != 0 && strncmp(first, other, set.x_at) == 0 &&
           strspn(other + set.x_at, "0123456789_yY") == strcspn(other + set.x_at, ".");
}

static const char *tile_path(const tiling *set, uint32_t column, uint32_t row) {
    if (set->x_digits == 0) {
        return set->path;
    }
    return lk_format(set->context, set->arena, "%.*s%0*u%.2s%0*u%s", set->x_at, set->path,
                     set->x_digits, column, set->path + set->y_at - 2, set->y_digits, row,
                     set->path + set->y_at + set->y_digits);
}

static bool has_tile(const tiling *set, uint32_t column, uint32_t row) {
    const char *path = tile_path(set, column, row);
    return path && lk_file_exists(path);
}

// Grows while there is any tile along the border, so that a gap is an error and not the end.
static void count_tiles(tiling *set) {
    set->columns = set->rows = 1;
    for (uint32_t i = 1; set->x_digits > 0 && i < MAX_TILES_ALONG; i++) {
        set->columns = has_tile(set, i, 0) ? i + 1 : set->columns;
        set->rows = has_tile(set, 0, i) ? i + 1 : set->rows;
    }
    for (bool grows = set->x_digits > 0;
         grows && set->columns + set->rows <= 2 * MAX_TILES_ALONG;) {
        bool wider = false, deeper = false;
        for (uint32_t row = 0; row <= set->rows; row++) {
            wider |= has_tile(set, set->columns, row);
        }
        for (uint32_t column = 0; column <= set->columns; column++) {
            deeper |= has_tile(set, column, set->rows);
        }
        set->columns += wider;
        set->rows += deeper;
        grows = wider || deeper;
    }
}

static bool read_tile(const tiling *set, const char *path, lk_map *tile) {
    lk_context *context = set->context;
    lk_bytes file;
    if (!path || !lk_read_file(context, set->arena, path, &file)) {
        return false;
    }
    lk_note_input(context, set->gltf, path);
    const lk_map *first = set->tiles;
    bool read = set->decode(set, path, file, tile) &&
                ((tile->width == first->width && tile->height == first->height) ||
                 LK_REFUSE(context, "it is %u x %u, but the first tile is %u x %u", tile->width,
                           tile->height, first->width, first->height)) &&
                lk_check_image_size(context, (int64_t)tile->width * set->columns,
                                    (int64_t)tile->height * set->rows);
    return read || lk_blame(context, path);
}

static bool seems_a_tile(const char *path) {
    for (const char *at = strchr(lk_leaf_of(path), '_'); at; at = strchr(at + 1, '_')) {
        int length = 0;
        sscanf(at, "_%*1[xXyY]%*[0-9]_%*1[xXyY]%*[0-9].%n", &length);
        if (length > 0) {
            return true;
        }
    }
    return false;
}

static void reverse_tile_rows(const tiling *set) {
    for (size_t i = 0; i < (size_t)set->rows / 2 * set->columns; i++) {
        size_t opposite = (set->rows - 1 - i / set->columns) * set->columns + i % set->columns;
        lk_map tile = set->tiles[i];
        set->tiles[i] = set->tiles[opposite];
        set->tiles[opposite] = tile;
    }
}

static bool read_tiles(tiling *set) {
    read_pattern(set);
    count_tiles(set);
    if (set->x_digits == 0 && seems_a_tile(set->path)) {
        lk_warn(set->context,
                "%s is read alone: only a tile named NAME_x0_y0 brings its neighbours", set->path);
    }
    if (set->columns > MAX_TILES_ALONG || set->rows > MAX_TILES_ALONG) {
        return LK_REFUSE(set->context, "%s: the limit is %d tiles a side", set->path,
                         MAX_TILES_ALONG);
    }
    set->tiles = LK_NEW(set->context, set->arena, lk_map, (size_t)set->columns * set->rows);
    for (uint32_t i = 0; i < set->columns * set->rows && !lk_failed(set->context); i++) {
        read_tile(set, tile_path(set, i % set->columns, i / set->columns), &set->tiles[i]);
    }
    return !lk_failed(set->context);
}

// `overlap` is how many rows and columns neighbours have in common.
static bool join_tiles(const tiling *set, uint32_t overlap, lk_map *map) {
    size_t width = set->tiles->width, height = set->tiles->height, size = set->cell_size;
    bool flip = set->desc->flip_rows;
    if (set->columns * set->rows == 1 && !flip) {
        *map = *set->tiles;
        return true;
    }
    *map = (lk_map){.width = (uint32_t)(width - overlap) * set->columns + overlap,
                    .height = (uint32_t)(height - overlap) * set->rows + overlap};
    map->cells = lk_allocate(set->context, set->arena, (size_t)map->width * map->height, size);
    for (size_t i = 0; map->cells && i < (size_t)set->columns * set->rows; i++) {
        size_t left = i % set->columns * (width - overlap),
               top = i / set->columns * (height - overlap);
        for (size_t y = 0; y < height; y++) {
            size_t row = flip ? map->height - 1 - (top + y) : top + y;
            memcpy((char *)map->cells + (row * map->width + left) * size,
                   (char *)set->tiles[i].cells + y * width * size, width * size);
        }
    }
    return map->cells != NULL;
}

static bool decode_raw(const tiling *set, lk_bytes file, lk_map *tile) {
    size_t count = file.size / 2;
    size_t width = set->desc->raw_width ? set->desc->raw_width : (size_t)sqrt((double)count);
    bool fits = set->desc->raw_width ? count % width == 0 : width * width == count;
    if (file.size % 2 != 0 || count == 0 || !fits) {
        return LK_REFUSE(set->context, "%zu bytes are no %s of 16-bit samples; check raw_width",
                         file.size, set->desc->raw_width ? "whole rows" : "square");
    }
    *tile = (lk_map){(uint32_t)width, (uint32_t)(count / width), .cells = file.data};
    size_t high = set->desc->big_endian ? 0 : 1;
    for (size_t i = 0; i < count; i++) {
        ((uint16_t *)tile->cells)[i] =
            (uint16_t)(file.data[2 * i + high] << 8 | file.data[2 * i + 1 - high]);
    }
    return true;
}

// The low bytes of heights are all but random, so the wrong byte order makes the ground rough.
static bool seems_swapped(const lk_map *tile) {
    const uint16_t *heights = tile->cells;
    double as_read = 0, swapped = 0;
    for (size_t i = 1; i < (size_t)tile->width * tile->height; i++) {
        int a = heights[i - 1], b = heights[i];
        as_read += abs(a - b);
        swapped += abs(((a & 255) - (b & 255)) * 256 + (a >> 8) - (b >> 8));
    }
    return as_read > 4 * swapped && as_read > 1024.0 * tile->width * tile->height;
}

static bool decode_heights(const tiling *set, const char *path, lk_bytes file, lk_map *tile) {
    const char *ending = path + lk_length_without_extension(path);
    bool is_raw = strcasecmp(ending, ".raw") == 0 || strcasecmp(ending, ".r16") == 0;
    lk_grey_image image = {0};
    if (is_raw ? !decode_raw(set, file, tile)
               : !lk_decode_grey_image(set->context, set->arena, file, &image)) {
        return false;
    }
    if (!is_raw) {
        *tile = (lk_map){image.width, image.height, .cells = image.values};
    }
    if (tile == set->tiles && image.is_coarse) {
        lk_warn(set->context, "%s has only 8 bits, so its slopes will show steps", path);
    }
    if (tile == set->tiles && is_raw && seems_swapped(tile)) {
        lk_warn(set->context, "%s would be far smoother in the other byte order; see big_endian",
                path);
    }
    return (tile->width > 1 && tile->height > 1) ||
           LK_REFUSE(set->context, "a height map needs at least 2 x 2 samples");
}

typedef struct edge_steps {
    double across, before;
} edge_steps;

// `last` runs along a tile's far edge, and `next` along its neighbour's near one.
static void measure_edge(const uint16_t *last, const uint16_t *next, size_t count, size_t along,
                         size_t inwards, edge_steps *sums) {
    for (size_t i = 0; i < count; i++, last += along, next += along) {
        sums->across += abs(*last - *next);
        sums->before += abs(*last - *(last - inwards));
    }
}

static edge_steps measure_edges(const tiling *set) {
    size_t width = set->tiles->width, height = set->tiles->height;
    edge_steps sums = {0};
    const lk_map *tile = set->tiles;
    for (uint32_t row = 0; row < set->rows; row++) {
        for (uint32_t column = 0; column < set->columns; column++, tile++) {
            const uint16_t *own = tile->cells;
            if (column + 1 < set->columns) {
                measure_edge(own + width - 1, tile[1].cells, height, width, 1, &sums);
            }
            if (row + 1 < set->rows) {
                measure_edge(own + (height - 1) * width, tile[set->columns].cells, width, 1, width,
                             &sums);
            }
        }
    }
    return sums;
}

// Some programs count rows of tiles from the bottom. Returns whether the tiles were put in that
// order.
static bool choose_order(const tiling *set) {
    edge_steps as_named = measure_edges(set);
    reverse_tile_rows(set);
    bool upwards = 2 * measure_edges(set).across < as_named.across;
    if (!upwards) {
        reverse_tile_rows(set);
    }
    return upwards;
}

// Tiles of 2^n + 1 samples usually repeat their neighbours' edge, and those of 2^n do not. The
// heights decide where they can.
static bool share_edges(const tiling *set) {
    edge_steps sums = measure_edges(set);
    if (sums.across > EDGE_RATIO * sums.before) {
        lk_warn(set->context, "the tiles of %s do not meet, so there are cliffs between them",
                set->path);
    }
    return sums.across + sums.before > 0 ? sums.across * EDGE_RATIO < sums.before
                                         : set->tiles->width % 2 == 1;
}

bool lk_read_height_map(lk_context *context, lk_arena *arena, const lk_terrain_desc *desc,
                        lk_gltf *gltf, lk_map *map) {
    tiling set = {context, arena, desc, gltf, desc->height_map, decode_heights, .cell_size = 2};
    if (!read_tiles(&set)) {
        return false;
    }
    bool upwards = choose_order(&set);
    bool joined = join_tiles(&set, share_edges(&set), map);
    map->counts_upwards = upwards;
    return joined;
}

static bool decode_colors(const tiling *set, const char *path, lk_bytes file, lk_map *tile) {
    (void)path;
    lk_scene_image image;
    if (!lk_decode_any_image(set->context, set->arena, file, &image)) {
        return false;
    }
    *tile = (lk_map){image.width, image.height, image.pixels,
                     .file = lk_is_png_or_jpeg(file) ? file : (lk_bytes){0}};
    return true;
}

bool lk_read_color_map(lk_context *context, lk_arena *arena, const lk_terrain_desc *desc,
                       bool counts_upwards, lk_gltf *gltf, lk_map *map) {
    tiling set = {context, arena, desc, gltf, desc->color_map, decode_colors, .cell_size = 4};
    if (!read_tiles(&set)) {
        return false;
    }
    if (counts_upwards) {
        reverse_tile_rows(&set);
    }
    return join_tiles(&set, 0, map);
}
