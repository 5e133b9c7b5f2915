#ifndef LK_STORE_RECLAIM_H
#define LK_STORE_RECLAIM_H

#include "store/draft.h"

// Drops the accessors that the source used and the draft no longer does, and their bytes.
// Everything that stays keeps its number.
bool lk_reclaim_accessors(lk_draft *draft);

#endif
