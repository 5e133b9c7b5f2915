// Texels and what the solver keeps for them, as host and kernels share them.
#ifndef LK_KERNEL_TEXEL_TYPES_H
#define LK_KERNEL_TEXEL_TYPES_H

#include "kernel/vector.h"

enum {
    LK_MAX_SITES = 4,
};

// A point that stands for part of a texel: the centroid of what one triangle covers of it.
typedef struct lk_site {
    uint32_t triangle;
    float u, v;
    float area; // in texels; the sites of a texel add up to its covered area
} lk_site;
LK_CHECK_SIZE(lk_site, 16);

typedef struct lk_texel {
    uint32_t pixel;
    uint32_t first_site;
    float area; // the covered share, above 0
    uint16_t site_count;
    uint16_t flags;
} lk_texel;
LK_CHECK_SIZE(lk_texel, 16);

#endif
