// Each unwrap becomes a glTF mesh, and each node is pointed at the mesh that it was laid out with.
// A node with several unwraps hands each to a new child. Existing nodes and meshes keep their
// numbers.
#include "store/model.h"

#include "base/sort.h"
#include "import/record.h"
#include "store/accessors.h"
#include "store/glb.h"
#include "store/meshes.h"
#include "store/reclaim.h"

static const char instancing[] = "EXT_mesh_gpu_instancing";

// Where one of the layout's placements ends up.
typedef struct seat {
    uint32_t node, instance;
} seat;

typedef struct model {
    lk_draft draft;
    const lk_scene_data *scene;
    const lk_layout *layout;
    lk_stored_mesh *meshes; // for each unwrap
    seat *seats;            // for each placement
    uint32_t *order;        // placements by node, then by unwrap
} model;

#define MODEL_NEW(m, type, count)                                                                  \
    LK_NEW((m)->draft.context, &(m)->draft.document.arena, type, count)

static const lk_scene_instance *placed_instance(const model *m, uint32_t placement) {
    return &m->scene->instances[m->layout->placements[placement].instance];
}

static bool is_whole(const model *m, const lk_unwrap *unwrap) {
    return unwrap->triangle_count == m->scene->meshes[unwrap->mesh].triangle_count;
}

// Marks the meshes of nodes with no lightmap, such as animated ones and those of other scenes.
static bool *find_unplaced_uses(model *m) {
    json_t *nodes = json_object_get(m->draft.source->root, "nodes");
    bool *placed = MODEL_NEW(m, bool, json_array_size(nodes));
    bool *used = MODEL_NEW(m, bool, m->scene->mesh_count);
    if (!placed || !used) {
        return NULL;
    }
    for (uint32_t i = 0; i < m->layout->placement_count; i++) {
        placed[placed_instance(m, i)->node] = true;
    }
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        json_t *mesh = json_object_get(json_array_get(nodes, i), "mesh");
        size_t number = lk_index_in(mesh);
        if (!placed[i] && number < m->scene->mesh_count) {
            used[number] = true;
        }
    }
    return used;
}

// One unwrap takes over its mesh's number, and the others get copies. A part may take it only if
// no node still needs the whole mesh there.
static bool number_meshes(model *m) {
    const bool *needed_whole = find_unplaced_uses(m);
    bool *taken = MODEL_NEW(m, bool, m->scene->mesh_count);
    if (!needed_whole || !taken) {
        return false;
    }
    json_t *root = m->draft.document.root;
    for (uint32_t i = 0; i < m->layout->unwrap_count; i++) {
        const lk_unwrap *unwrap = &m->layout->unwraps[i];
        if (!taken[unwrap->mesh] && (is_whole(m, unwrap) || !needed_whole[unwrap->mesh])) {
            taken[unwrap->mesh] = true;
            m->meshes[i].number = unwrap->mesh;
            lk_strip_mesh(&m->draft, m->scene, unwrap->mesh);
        } else {
            json_t *copy = json_copy(lk_item_at(root, "meshes", unwrap->mesh));
            json_object_del(copy, "primitives");
            m->meshes[i].number = lk_append_item(m->draft.context, root, "meshes", copy);
        }
    }
    return !lk_failed(m->draft.context);
}

static void set_mesh(model *m, json_t *node, uint32_t placement) {
    size_t mesh = m->meshes[m->layout->placements[placement].unwrap].number;
    lk_set_member(m->draft.context, node, "mesh", json_integer((json_int_t)mesh));
}

// The parent's instancing, cut down to the instances of some placements.
static json_t *select_instances(model *m, const json_t *extension, lk_selection placements) {
    uint32_t *numbers = MODEL_NEW(m, uint32_t, placements.count);
    if (!numbers) {
        return NULL;
    }
    for (uint32_t i = 0; i < placements.count; i++) {
        numbers[i] = placed_instance(m, placements.numbers[i])->number;
    }
    json_t *copy = json_deep_copy(extension);
    lk_set_member(m->draft.context, copy, "attributes",
                  lk_store_attributes(&m->draft, json_object_get(extension, "attributes"),
                                      (lk_selection){numbers, placements.count}, LK_TARGET_OTHER));
    return json_pack("{so}", instancing, copy);
}

static void add_child(model *m, json_t *parent, uint32_t part, lk_selection placements) {
    lk_draft *draft = &m->draft;
    json_t *child = json_object();
    const char *name = json_string_value(json_object_get(parent, "name"));
    if (name) {
        lk_set_member(draft->context, child, "name", json_sprintf("%s_part%u", name, part));
    }
    set_mesh(m, child, placements.numbers[0]);
    json_t *weights = json_object_get(parent, "weights");
    if (weights) {
        lk_set_member(draft->context, child, "weights", json_incref(weights));
    }
    json_t *extension = json_object_get(json_object_get(parent, "extensions"), instancing);
    if (extension) {
        lk_set_member(draft->context, child, "extensions",
                      select_instances(m, extension, placements));
    }
    json_int_t number = lk_append_item(draft->context, draft->document.root, "nodes", child);
    lk_append_item(draft->context, parent, "children", json_integer(number));
    for (uint32_t i = 0; i < placements.count; i++) {
        m->seats[placements.numbers[i]] = (seat){(uint32_t)number, i};
    }
}

// How many keys from the first on are of the same node.
static uint32_t node_run_length(const uint64_t *keys, uint32_t count) {
    uint32_t length = 1;
    while (length < count && keys[length] >> 32 == keys[0] >> 32) {
        length++;
    }
    return length;
}

static void seat_node(model *m, const uint64_t *keys, const uint32_t *placements, uint32_t count) {
    uint32_t number = placed_instance(m, placements[0])->node;
    json_t *node = lk_item_at(m->draft.document.root, "nodes", number);
    if (keys[0] == keys[count - 1]) {
        set_mesh(m, node, placements[0]);
        for (uint32_t i = 0; i < count; i++) {
            m->seats[placements[i]] = (seat){number, placed_instance(m, placements[i])->number};
        }
        return;
    }
    for (uint32_t first = 0, part = 0; first < count; part++) {
        lk_selection run = {&placements[first],
                            (uint32_t)lk_run_length(&keys[first], count - first)};
        add_child(m, node, part, run);
        first += run.count;
    }
    json_object_del(node, "mesh");
    json_object_del(node, "weights");
    lk_remove_extension(node, instancing);
}

static bool seat_nodes(model *m) {
    uint32_t count = m->layout->placement_count;
    uint64_t *keys = MODEL_NEW(m, uint64_t, count);
    if (!keys) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = (uint64_t)placed_instance(m, i)->node << 32 | m->layout->placements[i].unwrap;
        m->order[i] = i;
    }
    if (!lk_sort_by_key(m->draft.context, keys, m->order, count)) {
        return false;
    }
    for (uint32_t first = 0; first < count;) {
        uint32_t length = node_run_length(&keys[first], count - first);
        seat_node(m, &keys[first], &m->order[first], length);
        first += length;
    }
    return !lk_failed(m->draft.context);
}

static bool store_meshes(model *m) {
    for (uint32_t i = 0; i < m->layout->unwrap_count; i++) {
        m->meshes[i].has_atlas_uvs = !m->layout->stands_alone && !m->layout->unwraps[i].kept_set;
        if (!lk_store_mesh(&m->draft, m->scene, &m->layout->unwraps[i], m->layout->uv_set,
                           &m->meshes[i])) {
            return false;
        }
    }
    return true;
}

// Of all placements, with a lightmap or not.
static size_t count_primitives(const model *m) {
    size_t count = 0;
    for (uint32_t i = 0; i < m->layout->placement_count; i++) {
        count += m->meshes[m->layout->placements[i].unwrap].primitive_count;
    }
    return count;
}

static bool list_placements(const model *m, lk_arena *arena, lk_manifest *manifest) {
    manifest->placements =
        LK_NEW(m->draft.context, arena, lk_manifest_placement, count_primitives(m));
    for (uint32_t i = 0; manifest->placements && i < m->layout->placement_count; i++) {
        const lk_layout_placement *placement = &m->layout->placements[i];
        const lk_stored_mesh *mesh = &m->meshes[placement->unwrap];
        for (uint32_t p = 0; p < mesh->primitive_count; p++) {
            if (!lk_is_lightmapped(placed_instance(m, i), mesh->sources[p])) {
                continue;
            }
            manifest->placements[manifest->placement_count++] = (lk_manifest_placement){
                .node = m->seats[i].node,
                .primitive = mesh->primitives[p],
                .instance = m->seats[i].instance,
                .atlas = placement->atlas,
                .uv_set = mesh->uv_set,
                .uv_scale = {placement->uv_scale[0], placement->uv_scale[1]},
                .uv_offset = {placement->uv_offset[0], placement->uv_offset[1]},
            };
        }
    }
    return manifest->placements != NULL;
}

static void add_unmapped(lk_manifest *manifest, uint32_t node, uint32_t primitive, lk_role role) {
    manifest->unmapped[manifest->unmapped_count++] = (lk_manifest_unmapped){node, primitive, role};
}

static bool list_unmapped(const model *m, lk_arena *arena, lk_manifest *manifest) {
    const lk_scene_data *scene = m->scene;
    size_t most = (size_t)scene->ignored_count + scene->instance_count + count_primitives(m) -
                  manifest->placement_count;
    manifest->unmapped = LK_NEW(m->draft.context, arena, lk_manifest_unmapped, most);
    if (!manifest->unmapped) {
        return false;
    }
    for (uint32_t i = 0; i < scene->ignored_count; i++) {
        add_unmapped(manifest, scene->ignored_nodes[i], LK_WHOLE_NODE, LK_ROLE_IGNORED);
    }
    for (uint32_t i = 0; i < scene->instance_count; i++) {
        const lk_scene_instance *instance = &scene->instances[i];
        lk_role role = instance->settings.role;
        if (instance->number == 0 && !lk_has_lightmap(instance, &scene->meshes[instance->mesh])) {
            add_unmapped(manifest, instance->node, LK_WHOLE_NODE,
                         role == LK_ROLE_AUTO ? LK_ROLE_PROBES : role);
        }
    }
    for (uint32_t i = 0; i < m->layout->placement_count; i++) {
        const lk_stored_mesh *mesh = &m->meshes[m->layout->placements[i].unwrap];
        for (uint32_t p = 0; m->seats[i].instance == 0 && p < mesh->primitive_count; p++) {
            if (!lk_is_lightmapped(placed_instance(m, i), mesh->sources[p])) {
                add_unmapped(manifest, m->seats[i].node, mesh->primitives[p], LK_ROLE_PROBES);
            }
        }
    }
    return true;
}

static bool edit_model(model *m) {
    m->meshes = MODEL_NEW(m, lk_stored_mesh, m->layout->unwrap_count);
    m->seats = MODEL_NEW(m, seat, m->layout->placement_count);
    m->order = MODEL_NEW(m, uint32_t, m->layout->placement_count);
    return m->meshes && m->seats && m->order && number_meshes(m) && seat_nodes(m) &&
           lk_reclaim_accessors(&m->draft) && store_meshes(m);
}

static bool blame_source(lk_context *context, const lk_gltf *source) {
    return source->path && lk_blame(context, source->path);
}

bool lk_encode_model(lk_context *context, lk_arena *arena, const lk_gltf *source,
                     const lk_scene_data *scene, const lk_layout *layout, lk_pieces *file,
                     lk_manifest *manifest) {
    model m = {.scene = scene, .layout = layout};
    bool done = lk_draft_open(context, source, LK_EMBED_OR_REPLACE, &m.draft) &&
                lk_restore_record(context, m.draft.document.root, scene->record) &&
                edit_model(&m) && list_placements(&m, arena, manifest) &&
                list_unmapped(&m, arena, manifest) && lk_finish_glb(&m.draft, arena, file);
    lk_draft_free(&m.draft);
    return done || blame_source(context, source);
}

bool lk_check_model(lk_context *context, const lk_gltf *source) {
    lk_arena scratch = {0};
    lk_draft draft;
    lk_pieces file;
    bool good = lk_draft_open(context, source, LK_EMBED_ON_TRIAL, &draft) &&
                lk_check_meshes(context, source) && lk_finish_glb(&draft, &scratch, &file);
    lk_draft_free(&draft);
    lk_arena_free(&scratch);
    return good || blame_source(context, source);
}
