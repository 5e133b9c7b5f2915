// Sheets that are modelled as two copies of each triangle, facing opposite ways.
#ifndef LK_WORLD_TWINS_H
#define LK_WORLD_TWINS_H

#include "world/world.h"

// Sets the `twin` of each such triangle's shading.
bool lk_find_twins(lk_context *context, lk_world *world);

#endif
