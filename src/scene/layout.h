// Where each surface lies in the atlases, and the light that the atlases hold.
#ifndef LK_SCENE_LAYOUT_H
#define LK_SCENE_LAYOUT_H

#include "base/memory.h"

#include <math.h>

// The chart of a triangle that has no texels: it is hidden, clear or without area. Its corners lie
// on one point of a chart, so that an engine shows some light of the neighbourhood there.
#define LK_NO_CHART UINT32_MAX

// Lightmap UVs for one mesh, or for one part of a mesh that is too large for an atlas.
typedef struct lk_unwrap {
    uint32_t mesh;
    uint32_t triangle_count;
    uint32_t *triangles; // the mesh's triangle numbers, rising; a mesh's parts hold each just once
    float *uvs;          // 6 per triangle, in the mesh's corner order, within 0 to 1
    uint32_t *charts;    // 1 per triangle, below chart_count or LK_NO_CHART
    uint32_t chart_count;
    uint32_t kept_set; // LK_UV_SET of the mesh's own set that `uvs` equal, or 0
} lk_unwrap;

// Atlas UV = the unwrap's UV × uv_scale + uv_offset.
typedef struct lk_layout_placement {
    uint32_t instance, unwrap, atlas;
    float uv_scale[2], uv_offset[2];
} lk_layout_placement;

typedef struct lk_layout_atlas {
    uint32_t width, height;
    uint32_t first_pixel; // atlases follow each other in one array of pixels, top row first
    uint32_t lod;         // of all that lies in it; it does not fall from one atlas to the next
    int32_t square[2];    // of ground, along X and Z, where there are streaming groups
} lk_layout_atlas;

// Every instance that has a lightmap has one placement, or one for each part of its mesh.
typedef struct lk_layout {
    lk_arena arena;
    float texel_size; // metres
    float group_size; // metres; 0: there are no streaming groups
    float coarseness; // the size of the largest texels over the usual one of their level of detail
    // Filled texels around every chart. A texel is covered if a triangle overlaps it by any area.
    uint32_t gutter;
    // The fewest texels between covered ones of two charts, diagonally too. It is twice the gutter,
    // unless a kept set has less.
    uint32_t gap;
    uint32_t uv_set;   // LK_UV_SET that the model is to have them in, or 0 for the default
    bool stands_alone; // each mesh has whole UVs of its own, which would do for any other atlas
    uint32_t unwrap_count, placement_count, atlas_count;
    uint32_t pixel_count; // of all atlases
    lk_unwrap *unwraps;
    lk_layout_placement *placements; // by rising instance
    lk_layout_atlas *atlases;
} lk_layout;

// Each level of detail has half the texels of the one before.
static inline double lk_lod_coarseness(uint32_t lod) {
    return sqrt(1u << lod);
}

typedef struct lk_lightmaps {
    lk_arena arena;
    float *pixels;   // RGB irradiance / π for each of the layout's pixels; 0 far from any chart
    float *coverage; // the share of each pixel that triangles cover; NULL in a bake read from disk
} lk_lightmaps;

#endif
