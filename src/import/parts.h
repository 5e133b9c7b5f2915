// Parts that documents are put together from. Like document.h, these record a failure and carry on.
#ifndef LK_IMPORT_PARTS_H
#define LK_IMPORT_PARTS_H

#include "import/document.h"
#include "import/transform.h"

#define LK_IDENTITY ((lk_affine){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}})

bool lk_is_identity(const lk_affine *transform);

typedef struct lk_array_desc {
    const void *elements;
    uint32_t count;
    uint32_t components; // 1 to 4, or 16 for a matrix
    int component_type;  // LK_GL_FLOAT, LK_GL_UNSIGNED_INT or LK_GL_UNSIGNED_SHORT
    int target;          // or 0
    bool bounded;        // glTF demands the bounds of positions and of times
} lk_array_desc;

// Copies the elements, and returns the index of their accessor.
json_int_t lk_append_accessor(lk_context *context, lk_gltf *gltf, lk_array_desc array);

// Floats of vertices, as `attributes[name]`.
void lk_append_attribute(lk_context *context, lk_gltf *gltf, json_t *attributes, const char *name,
                         const float *elements, uint32_t count, uint32_t components);

// No single node can shear, but a turned node inside a stretched one can. Without shear, both of
// these are the same node.
typedef struct lk_node_pair {
    json_int_t outer, inner;
} lk_node_pair;

// Appends nodes that have no parent yet. The transform must be finite.
lk_node_pair lk_append_posed_nodes(lk_context *context, lk_gltf *gltf, const lk_affine *transform);

json_t *lk_node_at(const lk_gltf *gltf, json_int_t index);

// With LK_ABSENT for a parent, the node becomes a root of the default scene.
void lk_attach_node(lk_context *context, lk_gltf *gltf, json_int_t parent, json_int_t node);

// A texture that shows a PNG or JPEG file, which is copied.
lk_texture_id lk_append_encoded_texture(lk_context *context, lk_gltf *gltf, const char *name,
                                        lk_bytes file, bool clamp);

// A texture that shows an image, which it takes over.
lk_texture_id lk_append_texture(lk_context *context, lk_gltf *gltf, json_t *image, bool clamp);

// Records a file that the document was made from.
void lk_note_input(lk_context *context, lk_gltf *gltf, const char *path);

// A path without its folders, which either kind of slash may part.
const char *lk_leaf_of(const char *path);

// A copy of a name from outside, in which each byte past ASCII becomes "?" unless it is UTF-8.
// "" on failure.
const char *lk_name_as_text(lk_context *context, lk_arena *arena, const char *name, size_t length);

#endif
