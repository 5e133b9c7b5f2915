// Smaller images that give the same light.
#ifndef LK_IMPORT_REDUCE_H
#define LK_IMPORT_REDUCE_H

#include "scene/scene.h"

// Fills `small`, which has its size and room, and is no larger than `large` along either side.
// Colours are averaged as light is; where `alpha` is not opaque, weighted by what is there.
// A mask's alpha is not averaged, which would close a fence or dissolve it. It is taken from one
// random pixel of each block, which keeps the share of holes for every cutoff, provided that the
// result is read without filtering.
void lk_reduce_image(const lk_scene_image *large, lk_scene_alpha alpha, lk_scene_image *small);

#endif
