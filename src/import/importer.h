// The steps of lk_gltf_import, and what they hand to each other.
#ifndef LK_IMPORT_IMPORTER_H
#define LK_IMPORT_IMPORTER_H

#include "import/fields.h"
#include "import/gltf.h"
#include "import/transform.h"

// A node of the default scene.
typedef struct lk_placed_node {
    const json_t *json;
    uint32_t index;
    bool animated; // it or a node above it moves
    bool hidden;   // it or a node above it is not visible
    uint32_t depth;
    lk_affine to_world;
    const struct lk_placed_node *parent;   // or NULL
    const struct lk_placed_node *replaces; // the finest level, if MSFT_lod alone brings it in
    lk_node_settings settings;
    bool has_own_lod;         // the next two are not merely its parent's
    uint8_t lod, replaced_at; // as in lk_scene_instance
} lk_placed_node;

// Which UVs a texture reads, and what KHR_texture_transform does to them.
typedef struct lk_uv_source {
    int64_t set;
    bool transformed;
    double rows[2][3];
} lk_uv_source;

typedef struct lk_material_use {
    lk_uv_source base, emission;
    bool used;     // by a static instance
    bool is_milky; // light passes, but the eye does not everywhere, so it needs a lightmap
} lk_material_use;

typedef struct lk_importer {
    lk_context *context;
    const lk_gltf *gltf;
    lk_import_options options;
    lk_scene_data *scene;
    lk_arena scratch;

    lk_placed_node *nodes; // parents before their children
    size_t node_count;
    lk_material_use *materials; // one for each of the scene's
    bool *mesh_is_used;         // by a static node
} lk_importer;

// In this order.
bool lk_import_hierarchy(lk_importer *importer);
bool lk_import_node_settings(lk_importer *importer);
bool lk_import_lods(lk_importer *importer);
bool lk_import_materials(lk_importer *importer);
bool lk_import_material_settings(lk_importer *importer);
bool lk_import_instances(lk_importer *importer);
bool lk_import_meshes(lk_importer *importer);
bool lk_finish_instances(lk_importer *importer);
bool lk_import_uv_sources(lk_importer *importer);
bool lk_import_lights(lk_importer *importer);
bool lk_import_cameras(lk_importer *importer);
bool lk_import_textures(lk_importer *importer);

// An item's name, or "", in the scene's arena.
const char *lk_import_name(lk_importer *importer, const json_t *item);

// Refuses a node that lies past LK_MAX_DISTANCE.
bool lk_import_position(lk_context *context, const lk_placed_node *node, double position[3]);

#endif
