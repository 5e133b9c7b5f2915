// A glTF file in memory, whole, so that it can be written back without loss.
#ifndef LK_IMPORT_GLTF_H
#define LK_IMPORT_GLTF_H

#include "base/files.h"
#include "scene/settings.h"

#include <jansson.h>

typedef struct lk_gltf {
    lk_arena arena;
    json_t *root;
    const char *path; // what errors name, and where relative URIs start; NULL if built in memory
    const char *allowed_folder; // may hold buffers too; or NULL
    lk_bytes *buffers;          // the contents of each of root's "buffers"
    size_t buffer_count;
    json_t *inputs; // the paths of further files that it was made from; or NULL
} lk_gltf;

// Reads a .glb or .gltf file and its buffers, and decompresses its meshes. Large buffers are mapped
// files, which the arena holds. Free the document after a failure too.
bool lk_gltf_read(lk_context *context, const char *path, const char *allowed_folder, lk_gltf *gltf);
void lk_gltf_free(lk_gltf *gltf);

// Whether the document was made from this file, which must then never be replaced.
bool lk_gltf_has_input(const lk_gltf *gltf, const char *path);

// lk_gltf_read for a file's contents, which must outlive `gltf`. That is zeroed but for its path.
// Errors of this function and of the lk_gltf_read_ functions below do not name the file.
bool lk_gltf_decode(lk_context *context, lk_bytes file, lk_gltf *gltf);

// Refuses to hold this many bytes of a model's data if they pass the limit or the memory.
bool lk_check_data_size(lk_context *context, double size);

// The bytes that `view` names with buffer, byteOffset and byteLength.
bool lk_gltf_locate(lk_context *context, const lk_gltf *gltf, const json_t *view,
                    lk_bytes *contents);

// Where one of root's "bufferViews" lies in its buffer.
bool lk_gltf_read_view(lk_context *context, const lk_gltf *gltf, json_int_t index,
                       lk_bytes *contents);

// An accessor's elements in their own component type, tightly packed, sparse values applied.
typedef struct lk_gltf_accessor {
    uint32_t count, components, component_type, element_size;
    bool normalized;
    const uint8_t *elements; // may be unaligned
} lk_gltf_accessor;

bool lk_gltf_read_accessor(lk_context *context, lk_arena *arena, const lk_gltf *gltf,
                           json_int_t index, lk_gltf_accessor *accessor);

// The element at `index` of an accessor of unsigned scalars.
uint32_t lk_gltf_unsigned_at(const lk_gltf_accessor *accessor, size_t index);

// One component of an element as it is stored, so not normalized. Not for padded matrices.
double lk_gltf_stored_number(const lk_gltf_accessor *accessor, const uint8_t *element,
                             size_t component);

// An accessor as finite floats, which must have `components` to an element. NULL on failure.
float *lk_gltf_read_floats(lk_context *context, lk_arena *arena, const lk_gltf *gltf,
                           json_int_t index, uint32_t components, uint32_t *count);

// Turns the images and light profiles that have a uri into bufferViews. A file that is not what it
// should be is refused, and a missing image gets a stand-in.
bool lk_gltf_embed_files(lk_context *context, lk_gltf *gltf);

typedef struct lk_import_options {
    lk_node_settings defaults;
    // For the model of a bake: the role of each of its nodes, in place of all other settings.
    const lk_role *roles;
} lk_import_options;

// Decodes the default scene. The sky is left black. The result does not point into `gltf`, and
// primitives may share vertex arrays. `options` may be NULL. Free the scene's arena after a failure
// too.
bool lk_gltf_import(lk_context *context, const lk_gltf *gltf, const lk_import_options *options,
                    lk_scene_data *scene);

#endif
