// Input past these is refused.
#ifndef LK_IMPORT_MAXIMA_H
#define LK_IMPORT_MAXIMA_H

// Metres from the origin. The square of an area of this size still fits a float.
#define LK_MAX_DISTANCE 1e9
// Lux, candela or cd/m². The sun's disc has 1.6e9 cd/m².
#define LK_MAX_INTENSITY 1e15
// Of all textures together, before they are reduced.
#define LK_MAX_TEXTURE_PIXELS 17179869184.0
// Bytes of one model file, and of all its buffers once decompressed: what a .glb file can hold.
#define LK_MAX_MODEL_SIZE 4294967295.0

enum {
    LK_MAX_JSON_DEPTH = 2048, // Jansson's own
    LK_MAX_NODE_DEPTH = 1 << 17,
    LK_MAX_INSTANCES = 1 << 22,
    // Of all meshes together, each counted once.
    LK_MAX_MESH_TRIANGLES = 1 << 27,
    LK_MAX_MESH_VERTICES = 1 << 29,
    // Of one texture or sky.
    LK_MAX_IMAGE_PIXELS = 1 << 28,
};

#endif
