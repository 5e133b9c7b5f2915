// What the importer needs of accessors beyond gltf.h.
#ifndef LK_IMPORT_ACCESSORS_H
#define LK_IMPORT_ACCESSORS_H

#include "import/gltf.h"

// Fills in all but the elements, without touching the data.
bool lk_gltf_describe_accessor(lk_context *context, const lk_gltf *gltf, json_int_t index,
                               lk_gltf_accessor *accessor);

// Refuses anything but unsigned scalars.
bool lk_gltf_check_indices(lk_context *context, const lk_gltf_accessor *accessor);

// The names of the accessors of lightmap UVs that we wrote, by which a later run knows them. The
// first kind fits only one bake's atlas, and the second is there to be kept.
#define LK_ATLAS_UVS_NAME "Luxkiln atlas UVs"
#define LK_KEPT_UVS_NAME "Luxkiln lightmap UVs"

typedef enum lk_uv_author {
    LK_UVS_BY_OTHERS,
    LK_UVS_FOR_ATLAS,
    LK_UVS_TO_KEEP,
} lk_uv_author;

// `attribute` is the value of a TEXCOORD member, or NULL.
lk_uv_author lk_author_of_uvs(const json_t *root, const json_t *attribute);

// Gives `accessor` the min and max of some elements: the first `count` if `numbers` is NULL.
void lk_gltf_add_bounds(lk_context *context, json_t *accessor, const lk_gltf_accessor *values,
                        const uint32_t *numbers, uint32_t count);

#endif
