// The steps from Assimp's scene to a glTF document. They record a failure and carry on.
#ifndef LK_IMPORT_FOREIGN_CONVERTER_H
#define LK_IMPORT_FOREIGN_CONVERTER_H

#include "import/foreign/foreign.h"
#include "import/parts.h"

#include <assimp/scene.h>

typedef struct lk_converter {
    lk_context *context;
    const struct aiScene *scene;
    const lk_model_source *source;
    const char *path;
    lk_gltf *gltf;
    lk_arena scratch;
    bool is_fbx, is_collada, is_from_blender;
    size_t fbx_material_count; // in the file itself

    // Assimp refers to nodes by name. The keys of these objects need not be UTF-8.
    json_t *moving;            // the names of animated nodes
    json_t *nodes;             // the index of the first node of each name
    json_t *lights, *cameras;  // for each name, the numbers of those that no node has taken yet
    json_t *meshes, *textures; // what has been converted, by what it was made from
    lk_material_id *materials; // zero until converted; for each of Assimp's, plain and tinted
    bool shares_meshes;
} lk_converter;

// Reads the file, and side files from its folder. Free the scene with aiReleaseImport.
bool lk_run_assimp(lk_converter *converter);

// Whether a file that starts so is for our own reader.
bool lk_looks_like_gltf(lk_bytes start);

// In this order. `to_gltf` takes the root's space to metres with +Y up.
void lk_find_moving_nodes(lk_converter *converter);
void lk_list_lights_and_cameras(lk_converter *converter);
void lk_convert_nodes(lk_converter *converter, const lk_affine *to_gltf);
void lk_convert_animations(lk_converter *converter);

// These give the converted node at `index` what belongs to `node`.
void lk_convert_lights_and_cameras(lk_converter *converter, const struct aiNode *node,
                                   json_int_t index);
void lk_convert_meshes(lk_converter *converter, const struct aiNode *node, json_int_t index);

// NULL if the mesh has no triangles. The vertices of one that deforms stay as they are numbered.
json_t *lk_convert_primitive(lk_converter *converter, const struct aiMesh *mesh, bool deforms);

// The mesh's material, converted at its first use.
lk_material_id lk_convert_material(lk_converter *converter, const struct aiMesh *mesh);

// Whether Assimp made a material of this name up, for a mesh without one.
bool lk_is_invented_material(const char *name);

typedef struct lk_texture_wish {
    const char *color, *opacity; // the files' names; either may be NULL
    bool clamp;
    // For warnings: whose it is, and the material setting that can replace `color`, or NULL.
    const char *material, *setting;
} lk_texture_wish;

typedef struct lk_converted_texture {
    lk_texture_id id; // zero, after a warning, if neither file can be read
    bool has_color, has_opacity;
    bool soft; // the opacity has many values between clear and opaque
} lk_converted_texture;

lk_converted_texture lk_convert_texture(lk_converter *converter, lk_texture_wish wish);

// Returns the skin of a node's meshes, or NULL if they have no bones. `slots` gets each bone's
// place among its joints. The last joint is the node itself, for vertices without a bone.
json_t *lk_convert_skin(lk_converter *converter, const struct aiNode *node, json_int_t index,
                        json_t *slots);
void lk_convert_weights(lk_converter *converter, const struct aiMesh *mesh, const json_t *slots,
                        json_t *attributes);
void lk_convert_morphs(lk_converter *converter, const struct aiMesh *mesh, unsigned count,
                       json_t *primitive);

// lk_name_as_text, in the scratch arena.
const char *lk_convert_name(lk_converter *converter, const char *name);

// Tells the source's watcher whether Assimp or its scene is in use.
void lk_set_watched(const lk_model_source *source, bool watched);

// Takes over `value`.
void lk_remember(lk_converter *converter, json_t *object, const char *key, json_t *value);

// The value with this key and type, or NULL.
const void *lk_find_metadata(const struct aiMetadata *metadata, const char *key,
                             aiMetadataType type);

lk_affine lk_convert_matrix(const struct aiMatrix4x4 *matrix);

#endif
