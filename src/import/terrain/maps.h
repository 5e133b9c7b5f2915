// A terrain's height and colour maps, each joined from its tiles into one grid.
#ifndef LK_IMPORT_TERRAIN_MAPS_H
#define LK_IMPORT_TERRAIN_MAPS_H

#include "import/parts.h"

typedef struct lk_map {
    uint32_t width, height;
    void *cells;         // uint16_t heights, or RGBA bytes
    lk_bytes file;       // the PNG or JPEG file that holds a whole colour map, if there is one
    bool counts_upwards; // its tile y0 holds the last rows
} lk_map;

// The files are noted as the inputs of `gltf`. Errors name the file.
bool lk_read_height_map(lk_context *context, lk_arena *arena, const lk_terrain_desc *desc,
                        lk_gltf *gltf, lk_map *map);
bool lk_read_color_map(lk_context *context, lk_arena *arena, const lk_terrain_desc *desc,
                       bool counts_upwards, lk_gltf *gltf, lk_map *map);

#endif
