// What a launch tells its work items, as host and kernels share it.
#ifndef LK_DEVICE_OPENCL_LAUNCH_TYPES_H
#define LK_DEVICE_OPENCL_LAUNCH_TYPES_H

#include "kernel/dialect.h"

enum {
    LK_BLOCK_ITEMS = 1024,
};

// Cheap and costly items come in long stretches. So a run's items are cut into blocks and dealt
// out with a stride, which makes each launch a fair sample of them, and its time a fair forecast.
typedef struct lk_launch {
    uint64_t start; // the place in the deal of this launch's first work item
    uint32_t first_item, item_count;
    uint32_t block_count, block_stride; // with no common factor
} lk_launch;
LK_CHECK_SIZE(lk_launch, 24);

// Counted from the run's first item. The last block may reach past the run's end.
LK_FUNCTION uint32_t lk_dealt_item(lk_launch launch, uint64_t place) {
    uint64_t block = place / LK_BLOCK_ITEMS * launch.block_stride % launch.block_count;
    return (uint32_t)(block * LK_BLOCK_ITEMS + place % LK_BLOCK_ITEMS);
}

#endif
