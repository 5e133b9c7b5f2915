// Packs stencils into sheets: atlases, or the rectangles that instances of a mesh share.
#ifndef LK_ATLAS_PACK_H
#define LK_ATLAS_PACK_H

#include "atlas/stencil.h"

#define LK_NO_SHEET UINT32_MAX

typedef struct lk_piece {
    const lk_stencil *stencil;
    uint32_t group; // pieces of a group follow each other
    bool upright;   // may not be turned

    uint32_t sheet, x, y;
    uint32_t turns; // quarter turns
} lk_piece;

typedef struct lk_sheet {
    uint32_t width, height;
} lk_sheet;

typedef struct lk_pack_options {
    uint32_t max_size; // a multiple of size_step that every stencil fits in
    uint32_t size_step;
    uint32_t copies;   // of each sheet that will be made; more are worth a longer search
    bool power_of_two; // for both sides; max_size is one
    bool square;       // the sheet is to be max_size wide, and only has to hold the pieces
    bool report_progress;
} lk_pack_options;

typedef struct lk_sheets {
    lk_sheet *sheets;
    uint32_t count;
} lk_sheets;

// A group lands on one sheet, or on several in a row if it does not fit one by itself.
bool lk_pack(lk_context *context, lk_arena *arena, const lk_pack_options *options, lk_piece *pieces,
             uint32_t count, lk_sheets *sheets);

// Puts the chosen pieces on as small a sheet as it can find. Their `sheet` becomes 0, or
// LK_NO_SHEET for those that do not fit. `chosen` ends up with the largest first.
bool lk_pack_sheet(lk_context *context, const lk_pack_options *options, lk_piece *pieces,
                   uint32_t *chosen, uint32_t count, lk_sheet *sheet);

// Where a point in a box of this size lies after the box has been turned.
static inline lk_xy lk_turn_point(lk_xy point, lk_xy size, uint32_t turns) {
    switch (turns) {
    case 1:
        return (lk_xy){size.y - point.y, point.x};
    case 2:
        return lk_xy_sub(size, point);
    case 3:
        return (lk_xy){point.y, size.x - point.x};
    default:
        return point;
    }
}

#endif
