// Where something stands on a seam, as a wall does on the joint of two floor tiles.
#ifndef LK_FILTER_SEAM_WALLS_H
#define LK_FILTER_SEAM_WALLS_H

#include "device/device.h"
#include "filter/seams.h"

typedef struct lk_seam_walls {
    size_t *firsts; // for each seam, where its samples start in `stands`
    bool *stands;
} lk_seam_walls;

// `device` has the world loaded.
bool lk_find_seam_walls(lk_context *context, lk_arena *arena, lk_device *device,
                        const lk_world *world, const lk_seams *seams, lk_seam_walls *walls);

#endif
