#include "base/pieces.h"

#include "base/mappings.h"

#include <string.h>

#define XXH_STATIC_LINKING_ONLY // for a state on the stack
#include <xxhash.h>

enum {
    SLICE_SIZE = 8 << 20,
};

lk_pieces lk_one_piece(lk_context *context, lk_arena *arena, lk_bytes bytes) {
    lk_piece *piece = LK_NEW(context, arena, lk_piece, 1);
    if (piece) {
        piece->bytes = bytes;
    }
    return (lk_pieces){piece, piece != NULL};
}

bool lk_pour_pieces(lk_pieces pieces, bool (*take)(void *data, lk_bytes slice), void *data) {
    for (size_t i = 0; i < pieces.count; i++) {
        lk_bytes bytes = pieces.items[i].bytes;
        for (size_t done = 0; done < bytes.size; done += SLICE_SIZE) {
            size_t left = bytes.size - done;
            lk_bytes slice = {bytes.data + done, left < SLICE_SIZE ? left : SLICE_SIZE};
            if (!take(data, slice)) {
                return false;
            }
            if (pieces.items[i].is_mapped) {
                lk_rest_mapped_bytes(slice);
            }
        }
    }
    return true;
}

static bool append_slice(void *data, lk_bytes slice) {
    lk_bytes *joined = data;
    memcpy(joined->data + joined->size, slice.data, slice.size);
    joined->size += slice.size;
    return true;
}

bool lk_join_pieces(lk_context *context, lk_arena *arena, lk_pieces pieces, lk_bytes *joined) {
    size_t size = 0;
    for (size_t i = 0; i < pieces.count; i++) {
        size += pieces.items[i].bytes.size;
    }
    *joined = (lk_bytes){LK_NEW(context, arena, uint8_t, size), 0};
    return joined->data && lk_pour_pieces(pieces, append_slice, joined);
}

static bool hash_slice(void *state, lk_bytes slice) {
    return XXH3_64bits_update(state, slice.data, slice.size) == XXH_OK;
}

uint64_t lk_hash_pieces(lk_pieces pieces) {
    XXH3_state_t state;
    XXH3_64bits_reset(&state);
    lk_pour_pieces(pieces, hash_slice, &state);
    return XXH3_64bits_digest(&state);
}
