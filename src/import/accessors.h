// What the importer needs of accessors beyond gltf.h.
#ifndef LK_IMPORT_ACCESSORS_H
#define LK_IMPORT_ACCESSORS_H

#include "import/gltf.h"

// Fills in all but the elements, without touching the data.
bool lk_gltf_describe_accessor(lk_context *context, const lk_gltf *gltf, json_int_t index,
                               lk_gltf_accessor *accessor);

// Refuses anything but unsigned scalars.
bool lk_gltf_check_indices(lk_context *context, const lk_gltf_accessor *accessor);

#endif
