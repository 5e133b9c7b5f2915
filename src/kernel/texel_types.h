// Texels and what the solver keeps for them, as host and kernels share them.
#ifndef LK_KERNEL_TEXEL_TYPES_H
#define LK_KERNEL_TEXEL_TYPES_H

#include "kernel/vector.h"

enum {
    LK_MAX_SITES = 4,
    LK_LEVELS = 5, // of nodes: the texels, and clusters up to 16 texels wide
    LK_LINKS = 8,  // the most neighbours of a node
    LK_PACKET = 8, // gather samples that share an origin; a multiple of LK_LANES
    LK_GROUPS = 4,
    LK_GUIDE_SIDE = 16,
    LK_GUIDE_BINS = LK_GUIDE_SIDE * LK_GUIDE_SIDE,
};

// What the survey finds out about a texel.
enum {
    LK_TEXEL_TOUCHED = 1,  // other geometry crosses it or stands at its edge
    LK_TEXEL_ENCLOSED = 2, // it sees back faces nearly everywhere: buried, unless light reaches it
    LK_TEXEL_ROOMY = 4,    // enclosed, but by distant double-sided faces: perhaps a room
    LK_TEXEL_MOVED = 8,    // it was enclosed, and its site now lies just outside
    LK_TEXEL_PARTED = 16,  // a wall parts it, or it and a neighbour, into sides that can be seen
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

// A piece of surface. The first nodes are the texels; each later level joins nodes of the one
// before that are close, face the same way and have nothing between them.
typedef struct lk_node {
    lk_vec3 position; // for a texel, a point just off the surface from which rays may start
    uint32_t normal;  // lk_pack_facing
    float area;       // on the surface, in texels of the usual size
    uint32_t parent;  // itself on the top level
} lk_node;
LK_CHECK_SIZE(lk_node, 24);

// What a node above the texels has besides.
typedef struct lk_cluster {
    uint32_t first_child; // in `children`; the next cluster's first child ends the list
    uint32_t texel;       // the one that stands for it
    uint32_t cell;        // among those of its level
    uint32_t flags;       // of all its texels together
} lk_cluster;
LK_CHECK_SIZE(lk_cluster, 16);

// The nodes of one level that lie in one cube of a grid.
typedef struct lk_cell {
    uint32_t x, y, z;
    uint32_t first_node, node_count;
} lk_cell;
LK_CHECK_SIZE(lk_cell, 20);

// Some of the samples that one texel takes in a run.
typedef struct lk_chore {
    uint32_t texel;
    uint16_t first;
    uint16_t count; // of all the texel's chores together: a power of two
} lk_chore;
LK_CHECK_SIZE(lk_chore, 8);

// Sums of samples in a few groups. Each group is evenly spread on its own, so their differences
// show the error of evenly spread samples, which is less than the samples' variance suggests.
typedef struct lk_tally {
    lk_vec3 sums[LK_GROUPS];
} lk_tally;

// The sums of one chore.
typedef struct lk_yield {
    lk_tally tally;
    float nearness;   // of the surfaces that rays hit
    float near_light; // the brightness from aimed rays, times the nearness of their sources
} lk_yield;
LK_CHECK_SIZE(lk_yield, 56);

// Light is irradiance / π throughout.
typedef struct lk_estimate {
    lk_vec3 light;
    float variance; // of `light`, as the mean over its channels
    float samples;  // 0: nothing is known
    float nearness; // of other surfaces: the mean of one texel over their distance, below 1
} lk_estimate;
LK_CHECK_SIZE(lk_estimate, 24);

typedef struct lk_denoised {
    lk_vec3 light;
    float noise; // the relative variance of one sample around here
    float error; // the relative variance that is left in `light`
} lk_denoised;
LK_CHECK_SIZE(lk_denoised, 20);

typedef struct lk_prediction {
    lk_denoised mean;
    float detail; // the relative variance of the true light around that mean
} lk_prediction;
LK_CHECK_SIZE(lk_prediction, 24);

typedef enum lk_standing {
    LK_STANDING_OPEN,
    LK_STANDING_DOUBTFUL, // enclosed, and not yet known to be lit or buried
    LK_STANDING_ROOM,     // enclosed but lit
    LK_STANDING_FILLED,   // buried, with its neighbours' light
} lk_standing;

typedef struct lk_finished {
    lk_vec3 light;
    float smooth;      // the brightness of the part that is not direct
    uint8_t standing;  // lk_standing
    uint8_t is_parted; // from a neighbour, by a wall that must keep light out
    uint16_t outlook;  // lk_pack_outlook, or 0
} lk_finished;
LK_CHECK_SIZE(lk_finished, 20);

// Where the light of one region and facing came from, in fixed point so that sums have no order.
typedef struct lk_guide_counts {
    uint32_t bright[LK_GUIDE_BINS]; // light well above the mean, by direction
    uint32_t total, samples;
} lk_guide_counts;
LK_CHECK_SIZE(lk_guide_counts, 4 * LK_GUIDE_BINS + 8);

typedef struct lk_guide {
    float share; // of the rays that follow the guide
    float cumulative[LK_GUIDE_BINS + 1];
} lk_guide;
LK_CHECK_SIZE(lk_guide, 4 * LK_GUIDE_BINS + 8);

#endif
