// Whether a bake can fit the memory, known before any of it is spent.
#ifndef LK_BAKE_ESTIMATE_H
#define LK_BAKE_ESTIMATE_H

#include "atlas/atlas.h"

// Refuses a bake that surely cannot, with the figure and the setting to change.
bool lk_check_bake_memory(lk_context *context, const lk_scene_data *scene,
                          const lk_atlas_options *options);

#endif
