// bake.json, which names everything else in a bake folder.
#ifndef LK_STORE_MANIFEST_H
#define LK_STORE_MANIFEST_H

#include "base/files.h"

#define LK_MANIFEST_NAME "bake.json"

typedef struct lk_manifest_atlas {
    uint32_t width, height;
    const char *light; // NULL in a layout without light
    uint32_t lod;
    int32_t square[2]; // written where there is a group size, and not read
} lk_manifest_atlas;

typedef struct lk_manifest_placement {
    uint32_t node, primitive, instance, atlas, uv_set;
    float uv_scale[2], uv_offset[2];
} lk_manifest_placement;

// A static mesh that has no lightmap, or one clear primitive of a mesh that has.
typedef struct lk_manifest_unmapped {
    uint32_t node;
    uint32_t primitive; // or LK_WHOLE_NODE
    lk_role role;
} lk_manifest_unmapped;

#define LK_WHOLE_NODE UINT32_MAX

// File names are plain: they cannot lead out of the folder.
typedef struct lk_manifest {
    bool by_luxkiln; // set by reading
    const char *model;
    double scale;
    float texel_size; // 0: not known
    float group_size; // 0: no streaming groups
    float sky_color[3];
    const char *sky_image; // or NULL
    double sky_scale;
    bool sky_is_stand_in;
    size_t atlas_count, placement_count, unmapped_count;
    lk_manifest_atlas *atlases;
    lk_manifest_placement *placements;
    lk_manifest_unmapped *unmapped;
} lk_manifest;

bool lk_encode_manifest(lk_context *context, lk_arena *arena, const lk_manifest *manifest,
                        lk_bytes *file);

// The same for a model without light: only its texel size, atlas sizes and placements.
bool lk_encode_layout(lk_context *context, lk_arena *arena, const lk_manifest *manifest,
                      lk_bytes *file);

// Checks all that can be checked without the other files.
bool lk_decode_manifest(lk_context *context, lk_arena *arena, lk_bytes file, lk_manifest *manifest);

// The files that a manifest lists, one for each number from 0, and then NULL.
const char *lk_manifest_file(const lk_manifest *manifest, size_t number);

#endif
