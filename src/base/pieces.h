// A file's contents as a row of pieces, so that a large one need never be in memory at once.
#ifndef LK_BASE_PIECES_H
#define LK_BASE_PIECES_H

#include "base/files.h"

typedef struct lk_piece {
    lk_bytes bytes;
    bool is_mapped; // from a file
} lk_piece;

typedef struct lk_pieces {
    lk_piece *items;
    size_t count;
} lk_pieces;

// No items on failure.
lk_pieces lk_one_piece(lk_context *context, lk_arena *arena, lk_bytes bytes);

// Hands the contents to `take` in order, a few megabytes at most at a time, until it refuses.
bool lk_pour_pieces(lk_pieces pieces, bool (*take)(void *data, lk_bytes slice), void *data);

bool lk_join_pieces(lk_context *context, lk_arena *arena, lk_pieces pieces, lk_bytes *joined);

// XXH3 of the contents.
uint64_t lk_hash_pieces(lk_pieces pieces);

// Like lk_write_file.
bool lk_write_pieces(lk_context *context, const char *path, lk_pieces contents);

#endif
