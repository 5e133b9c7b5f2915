// Ground from a height map.
#ifndef LK_IMPORT_TERRAIN_TERRAIN_H
#define LK_IMPORT_TERRAIN_TERRAIN_H

#include "import/gltf.h"

// A document of square chunks that starts at the origin: the desc's id, position and settings are
// not used. Free it after a failure too.
bool lk_read_terrain(lk_context *context, const lk_terrain_desc *desc, lk_gltf *gltf);

// Whether the height map `first` brings the other along as one of its tiles.
bool lk_brings_tile(const char *first, const char *other);

#endif
