// What the importer needs of accessors beyond gltf.h.
#ifndef LK_IMPORT_ACCESSORS_H
#define LK_IMPORT_ACCESSORS_H

#include "import/gltf.h"

// Fills in all but the elements, without touching the data.
bool lk_gltf_describe_accessor(lk_context *context, const lk_gltf *gltf, json_int_t index,
                               lk_gltf_accessor *accessor);

// Refuses anything but unsigned scalars.
bool lk_gltf_check_indices(lk_context *context, const lk_gltf_accessor *accessor);

// The name of an accessor of lightmap UVs that a bake made for its own atlas.
#define LK_ATLAS_UVS_NAME "Luxkiln atlas UVs"

// Whether an attribute's value, which may be NULL, stands for such an accessor.
bool lk_is_atlas_uv_set(const json_t *root, const json_t *attribute);

// Gives `accessor` the min and max of some elements: the first `count` if `numbers` is NULL.
void lk_gltf_add_bounds(lk_context *context, json_t *accessor, const lk_gltf_accessor *values,
                        const uint32_t *numbers, uint32_t count);

#endif
