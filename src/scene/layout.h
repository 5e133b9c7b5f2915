// Where each surface lies in the atlases, and the light that the atlases hold.
#ifndef LK_SCENE_LAYOUT_H
#define LK_SCENE_LAYOUT_H

#include "base/memory.h"

enum {
    // Filled texels around every chart. A texel is covered if a triangle overlaps it by any area.
    // Covered texels of two charts have twice this many texels between them, diagonally too.
    LK_GUTTER = 2,
};

// Lightmap UVs for one mesh, or for one part of a mesh that is too large for an atlas.
typedef struct lk_unwrap {
    uint32_t mesh;
    uint32_t triangle_count;
    uint32_t *triangles; // the mesh's triangle numbers, rising; a mesh's parts hold each just once
    float *uvs;          // 6 per triangle, in the mesh's corner order, within 0 to 1
    uint32_t *charts;    // 1 per triangle, below chart_count
    uint32_t chart_count;
} lk_unwrap;

// Atlas UV = the unwrap's UV × uv_scale + uv_offset.
typedef struct lk_layout_placement {
    uint32_t instance, unwrap, atlas;
    float uv_scale[2], uv_offset[2];
} lk_layout_placement;

typedef struct lk_layout_atlas {
    uint32_t width, height;
    uint32_t first_pixel; // atlases follow each other in one array of pixels, top row first
} lk_layout_atlas;

// Every instance that has triangles has one placement, or one for each part of its mesh.
typedef struct lk_layout {
    lk_arena arena;
    float texel_size; // metres
    uint32_t unwrap_count, placement_count, atlas_count;
    uint32_t pixel_count; // of all atlases
    lk_unwrap *unwraps;
    lk_layout_placement *placements; // by rising instance
    lk_layout_atlas *atlases;
} lk_layout;

typedef struct lk_lightmaps {
    lk_arena arena;
    float *pixels;   // RGB irradiance / π for each of the layout's pixels; 0 far from any chart
    float *coverage; // the share of each pixel that triangles cover; NULL in a bake read from disk
} lk_lightmaps;

#endif
