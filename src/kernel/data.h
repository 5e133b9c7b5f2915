// Everything that kernels can see, declared once. Devices derive their bindings from these lists.
#ifndef LK_KERNEL_DATA_H
#define LK_KERNEL_DATA_H

#include "kernel/geometry_types.h"
#include "kernel/light_types.h"
#include "kernel/texel_types.h"

// Set by lk_device_load_world.
#define LK_WORLD_ARRAYS(X)                                                                         \
    X(lk_triangle, triangles)                                                                      \
    X(lk_surface, surfaces)                                                                        \
    X(lk_shading, shadings)                                                                        \
    X(lk_paint, paints)                                                                            \
    X(lk_material, materials)                                                                      \
    X(uint32_t, texture_pixels)                                                                    \
    X(float, srgb_to_linear)                                                                       \
    X(lk_page, pages)

#define LK_LIGHT_ARRAYS(X)                                                                         \
    X(lk_sun, suns)                                                                                \
    X(lk_lamp, lamps)                                                                              \
    X(lk_lamp_form, lamp_forms)                                                                    \
    X(float, profile_numbers) /* as lk_light_profile has them */                                   \
    X(lk_light_node, light_nodes)                                                                  \
    X(uint32_t, emitter_places) /* for each triangle: its place in the tree, or LK_NONE */         \
    X(lk_vec3, sky)                                                                                \
    X(lk_sky_spot, sky_spots)                                                                      \
    X(float, sky_cumulative) /* for each spot: the share of its table before it */

#define LK_TEXEL_ARRAYS(X)                                                                         \
    X(lk_texel, texels)                                                                            \
    X(lk_site, sites)                                                                              \
    X(uint32_t, pixel_texels) /* for each pixel: its texel, or LK_NONE */                          \
    X(lk_node, nodes)                                                                              \
    X(lk_cluster, clusters) /* for each node after the texels */                                   \
    X(uint32_t, children)                                                                          \
    X(uint32_t, links) /* LK_LINKS for each cluster; LK_NONE ends a list */                        \
    X(lk_cell, cells)                                                                              \
    X(uint32_t, cell_table)                                                                        \
    X(uint32_t, texel_guides)                                                                      \
    X(uint32_t, guide_texels) /* for each guide: a texel in the middle of its region */

#define LK_SOLVER_ARRAYS(X)                                                                        \
    X(uint32_t, albedos)        /* for each texel */                                               \
    X(uint32_t, cache)          /* for each pixel */                                               \
    X(lk_estimate, direct)      /* for each texel */                                               \
    X(lk_estimate, gathered)    /* for each node */                                                \
    X(lk_prediction, predicted) /* for each node of one level */                                   \
    X(lk_denoised, denoised)    /* for each node */                                                \
    X(float, demands)           /* for each texel */                                               \
    X(lk_chore, chores)                                                                            \
    X(lk_yield, yields) /* for each chore */                                                       \
    X(lk_guide_counts, guide_counts)                                                               \
    X(lk_guide, guides)                                                                            \
    X(lk_light_sight, sights)                                                                      \
    X(lk_finished, finished) /* twice for each texel: steps read one copy and write the other */

#define LK_SEARCH_ARRAYS(X)                                                                        \
    X(lk_suspect, suspects) /* for each triangle */                                                \
    X(uint32_t, sightings)  /* above 0 once a chart is known to show */                            \
    X(lk_beacon, beacons)

#define LK_ARRAYS(X)                                                                               \
    LK_WORLD_ARRAYS(X)                                                                             \
    LK_LIGHT_ARRAYS(X)                                                                             \
    LK_TEXEL_ARRAYS(X)                                                                             \
    LK_SOLVER_ARRAYS(X)                                                                            \
    LK_SEARCH_ARRAYS(X)                                                                            \
    X(lk_ray, rays)                                                                                \
    X(lk_hit, hits)

// Each name stands for `void lk_kernel_NAME(const lk_data *data, uint32_t item)` in kernels.h.
#define LK_KERNELS(X)                                                                              \
    X(cast)                                                                                        \
    X(vet_beacon)                                                                                  \
    X(search)                                                                                      \
    X(survey)                                                                                      \
    X(join)                                                                                        \
    X(link)                                                                                        \
    X(albedo)                                                                                      \
    X(direct)                                                                                      \
    X(merge_direct)                                                                                \
    X(measure)                                                                                     \
    X(plan_hot_spots)                                                                              \
    X(mark_hot_texels)                                                                             \
    X(plan_direct)                                                                                 \
    X(cache)                                                                                       \
    X(gather)                                                                                      \
    X(merge_gather)                                                                                \
    X(plan_glows)                                                                                  \
    X(plan_gather)                                                                                 \
    X(guide)                                                                                       \
    X(plant_sights)                                                                                \
    X(learn_sights)                                                                                \
    X(pool)                                                                                        \
    X(predict)                                                                                     \
    X(settle)                                                                                      \
    X(conserve)                                                                                    \
    X(inherit)                                                                                     \
    X(combine)                                                                                     \
    X(repair)                                                                                      \
    X(polish)                                                                                      \
    X(keep_polish)

typedef enum lk_cache_use {
    LK_CACHE_UNUSED, // plain path tracing
    LK_CACHE_DIRECT, // it holds direct light only, so paths go on
    LK_CACHE_ALL,    // it holds all light, so paths end there
} lk_cache_use;

typedef enum lk_repair_step {
    LK_REPAIR_ROOMS,
    LK_REPAIR_BURIED,
    LK_REPAIR_OUTLOOKS,
    LK_REPAIR_LEAKS,
} lk_repair_step;

// The values that one run of a kernel shares.
typedef struct lk_params {
    float texel_size;
    float chart_reach;     // texels from the middle of one within which no other chart lies
    float longest_step;    // metres; no true texel is this wide
    uint32_t traced_count; // the triangles after these are ghosts
    uint32_t beacon_count;
    uint32_t texel_count;
    lk_lighting lighting;

    uint32_t seed;
    uint32_t chore_samples;
    float major_lamps;  // the most lamps that are direct light at one point. 0: all are
    float dim_light;    // errors in light far below this do not show
    float room_flux;    // the direct light on a room of this scene, summed over its texels
    float hot_light;    // above which the direct light of hot texels is aimed at. 0: there are none
    uint32_t hot_root;  // of their tree, in light_nodes
    float least_demand; // for gather samples, of a cluster on the top level
    float even_samples; // of direct light, which every texel has had
    float carry;        // what earlier samples still count for
    uint32_t cache_use; // lk_cache_use
    uint32_t heeds_noise;   // bool
    uint32_t chooses_sides; // bool: of the walls that cross texels
    uint32_t guided;        // bool
    uint32_t sighted;       // bool
    uint32_t learning;      // bool: guides are taught
    uint32_t learns_sights; // bool
    uint32_t filtered;      // bool

    uint32_t level_start; // the first node of the level being worked on
    float spacing;        // metres between the clusters that are made or read
    uint32_t step;        // texels between the taps of the polishing filter
    uint32_t cell_mask;   // cell_table's size less one

    uint32_t repair_step; // lk_repair_step
    uint32_t copy;        // of `finished`, which is read
} lk_params;

#define LK_ARRAY_FIELD(type, name) LK_GLOBAL type *name;
typedef struct lk_data {
    LK_ARRAYS(LK_ARRAY_FIELD)
    lk_params params;
    const struct lk_tracer *tracer; // the device's own, for its lk_trace and lk_occluded
} lk_data;

#endif
