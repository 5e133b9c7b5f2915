// Places one glTF document in another, any number of times.
#ifndef LK_IMPORT_MERGE_H
#define LK_IMPORT_MERGE_H

#include "import/renumber.h"
#include "import/transform.h"

// A document that has joined another, which has taken over its arena.
typedef struct lk_guest {
    lk_gltf gltf;
    size_t offsets[LK_GLTF_LISTS]; // where its shared lists begin in the host's
} lk_guest;

// The root node that holds one use of a document.
typedef struct lk_holder {
    const char *name;
    lk_affine transform;
    double metres;    // multiplies the lengths of lights and cameras, which no node scales
    json_t *settings; // for its extras.luxkiln; may be empty or NULL
} lk_holder;

// Adds the guest's meshes, materials and all else that its uses share. Extensions that cannot be
// renumbered are left out, with a warning. A faulty guest leaves the host as it was.
bool lk_gltf_join(lk_context *context, lk_gltf *host, lk_guest *guest);

// Adds a use of the guest's default scene, and returns the holder's index.
json_int_t lk_gltf_place(lk_context *context, lk_gltf *host, const lk_guest *guest,
                         const lk_holder *holder);

// Puts a document's own default scene into a holder. Its other scenes are dropped.
bool lk_gltf_hold(lk_context *context, lk_gltf *gltf, const lk_holder *holder);

#endif
