// Input past these is refused.
#ifndef LK_IMPORT_MAXIMA_H
#define LK_IMPORT_MAXIMA_H

// Metres from the origin. The square of an area of this size still fits a float.
#define LK_MAX_DISTANCE 1e9
// Lux, candela or cd/m². The sun's disc has 1.6e9 cd/m².
#define LK_MAX_INTENSITY 1e15
// Of all textures together.
#define LK_MAX_TEXTURE_PIXELS 4294967296.0

enum {
    LK_MAX_INSTANCES = 1 << 22,
    // Of all meshes together, each counted once.
    LK_MAX_MESH_TRIANGLES = 1 << 27,
    LK_MAX_MESH_VERTICES = 1 << 29,
    // Of one texture or sky.
    LK_MAX_IMAGE_PIXELS = 1 << 28,
};

#endif
