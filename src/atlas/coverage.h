// Which texels the triangles cover, found by clipping each triangle to each texel.
#ifndef LK_ATLAS_COVERAGE_H
#define LK_ATLAS_COVERAGE_H

#include "world/world.h"

typedef struct lk_coverage {
    lk_arena arena;
    uint32_t texel_count, site_count;
    lk_texel *texels; // by rising pixel; pixel, area, first_site and site_count are set
    lk_site *sites;   // a texel's sites follow each other, the one nearest its centre first
} lk_coverage;

// The outermost pixels of an atlas are never covered, so every texel has eight neighbours.
bool lk_find_coverage(lk_context *context, const lk_world *world, lk_coverage *coverage);

#endif
