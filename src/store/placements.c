#include "store/placements.h"

#include "base/sort.h"
#include "store/draft.h"

#include <math.h>

// How far rounding may take a UV past an atlas's edge.
#define UV_SLACK 1e-4f

typedef struct mesh_state {
    bool unwrapped;
    uint32_t unwrap, uv_set;
    float low[2], high[2]; // of its UVs
} mesh_state;

typedef struct rebuilder {
    lk_context *context;
    lk_arena scratch;
    const lk_manifest *manifest;
    const lk_gltf *model;
    const lk_scene_data *scene;
    lk_layout *layout;
    mesh_state *meshes;
    uint32_t *order; // the manifest's placements by node, instance and primitive
    uint64_t *keys;  // their nodes and instances, in that order
    size_t used;     // how many of them belong to the instances so far
} rebuilder;

static uint64_t instance_key(uint32_t node, uint32_t instance) {
    return (uint64_t)node << 32 | instance;
}

static bool sort_placements(rebuilder *r) {
    size_t count = r->manifest->placement_count;
    const lk_manifest_placement *placements = r->manifest->placements;
    for (uint32_t i = 0; i < count; i++) {
        r->keys[i] = placements[i].primitive;
        r->order[i] = i;
    }
    if (!lk_sort_by_key(r->context, r->keys, r->order, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        r->keys[i] = instance_key(placements[r->order[i]].node, placements[r->order[i]].instance);
    }
    return lk_sort_by_key(r->context, r->keys, r->order, count);
}

static bool copy_uvs(rebuilder *r, const json_t *mesh, const lk_scene_primitive *primitive,
                     mesh_state *state, float *corner_uvs) {
    lk_uv_set_name set = lk_name_uv_set(state->uv_set);
    const char *name = set.text;
    json_t *object = lk_item_at(mesh, "primitives", primitive->source);
    json_t *number = json_object_get(json_object_get(object, "attributes"), name);
    uint32_t count = 0;
    float *uvs = lk_index_in(number) != SIZE_MAX
                     ? lk_gltf_read_floats(r->context, &r->scratch, r->model,
                                           (json_int_t)lk_index_in(number), 2, &count)
                     : NULL;
    if (!uvs || count != primitive->vertex_count) {
        return lk_fail(r->context, LK_ERROR_INPUT, "the model has no %s for it", name);
    }
    for (size_t i = 0; i < 6 * (size_t)primitive->triangle_count; i++) {
        size_t axis = i % 2;
        float value = uvs[2 * (size_t)primitive->indices[i / 2] + axis];
        if (!isfinite(value)) {
            return lk_fail(r->context, LK_ERROR_INPUT, "the model's %s is not finite", name);
        }
        state->low[axis] = value < state->low[axis] ? value : state->low[axis];
        state->high[axis] = value > state->high[axis] ? value : state->high[axis];
        corner_uvs[i] = value;
    }
    lk_release(&r->scratch, uvs);
    return true;
}

static bool add_unwrap(rebuilder *r, uint32_t number, uint32_t uv_set) {
    const lk_scene_mesh *mesh = &r->scene->meshes[number];
    lk_arena *arena = &r->layout->arena;
    lk_unwrap unwrap = {
        .mesh = number,
        .triangle_count = mesh->triangle_count,
        .triangles = LK_NEW(r->context, arena, uint32_t, mesh->triangle_count),
        .uvs = LK_NEW(r->context, arena, float, 6 * (size_t)mesh->triangle_count),
        .charts = LK_NEW(r->context, arena, uint32_t, mesh->triangle_count),
        .chart_count = 1,
    };
    if (!unwrap.triangles || !unwrap.uvs || !unwrap.charts) {
        return false;
    }
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        unwrap.triangles[i] = i;
    }
    mesh_state *state = &r->meshes[number];
    *state = (mesh_state){
        true, r->layout->unwrap_count, uv_set, {INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    r->layout->unwraps[r->layout->unwrap_count++] = unwrap;
    json_t *object = lk_item_at(r->model->root, "meshes", number);
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        const lk_scene_primitive *primitive = &mesh->primitives[i];
        float *uvs = &unwrap.uvs[6 * (size_t)primitive->first_triangle];
        if (primitive->triangle_count && !copy_uvs(r, object, primitive, state, uvs)) {
            return false;
        }
    }
    return true;
}

static bool same_mapping(const lk_manifest_placement *a, const lk_manifest_placement *b) {
    return a->atlas == b->atlas && a->uv_set == b->uv_set && a->uv_scale[0] == b->uv_scale[0] &&
           a->uv_scale[1] == b->uv_scale[1] && a->uv_offset[0] == b->uv_offset[0] &&
           a->uv_offset[1] == b->uv_offset[1];
}

// The first of an instance's placements, once all are found to agree. NULL on failure.
static const lk_manifest_placement *find_mapping(rebuilder *r, const lk_scene_instance *instance) {
    const lk_scene_mesh *mesh = &r->scene->meshes[instance->mesh];
    uint64_t key = instance_key(instance->node, instance->number);
    size_t count = r->manifest->placement_count;
    size_t next = lk_first_not_below(r->keys, count, key);
    const lk_manifest_placement *first = NULL;
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        if (mesh->primitives[i].triangle_count == 0 ||
            !lk_is_lightmapped(instance, &mesh->primitives[i])) {
            continue;
        }
        bool found = next < count && r->keys[next] == key;
        const lk_manifest_placement *p = found ? &r->manifest->placements[r->order[next++]] : NULL;
        if (!p || p->primitive != mesh->primitives[i].source) {
            lk_fail(r->context, LK_ERROR_INPUT, "primitive %u needs exactly one placement",
                    mesh->primitives[i].source);
            return NULL;
        }
        first = first ? first : p;
        if (!same_mapping(first, p)) {
            lk_fail(r->context, LK_ERROR_INPUT, "its primitives' placements differ");
            return NULL;
        }
        r->used++;
    }
    return first;
}

static bool lies_in_atlas(const mesh_state *state, const lk_manifest_placement *p) {
    for (int axis = 0; axis < 2; axis++) {
        float from = state->low[axis] * p->uv_scale[axis] + p->uv_offset[axis];
        float to = state->high[axis] * p->uv_scale[axis] + p->uv_offset[axis];
        if (fminf(from, to) < -UV_SLACK || fmaxf(from, to) > 1 + UV_SLACK) {
            return false;
        }
    }
    return true;
}

static bool place_instance(rebuilder *r, uint32_t number) {
    const lk_scene_instance *instance = &r->scene->instances[number];
    const mesh_state *state = &r->meshes[instance->mesh];
    const lk_manifest_placement *p = find_mapping(r, instance);
    if (!p || (!state->unwrapped && !add_unwrap(r, instance->mesh, p->uv_set))) {
        return false;
    }
    if (p->uv_set != state->uv_set) {
        return lk_fail(r->context, LK_ERROR_INPUT, "its uv_set differs from its mesh's others");
    }
    if (!lies_in_atlas(state, p)) {
        return lk_fail(r->context, LK_ERROR_INPUT, "its placement lies outside the atlas");
    }
    r->layout->placements[r->layout->placement_count++] = (lk_layout_placement){
        .instance = number,
        .unwrap = state->unwrap,
        .atlas = p->atlas,
        .uv_scale = {p->uv_scale[0], p->uv_scale[1]},
        .uv_offset = {p->uv_offset[0], p->uv_offset[1]},
    };
    return true;
}

static bool place_instances(rebuilder *r) {
    for (uint32_t i = 0; i < r->scene->instance_count; i++) {
        const lk_scene_instance *instance = &r->scene->instances[i];
        if (lk_has_lightmap(instance, &r->scene->meshes[instance->mesh]) && !place_instance(r, i)) {
            return lk_blame_item(r->context, "node", NULL, instance->node);
        }
    }
    size_t count = r->manifest->placement_count;
    return r->used == count ||
           lk_fail(r->context, LK_ERROR_INPUT, "only %zu of %zu placements match the model",
                   r->used, count);
}

bool lk_rebuild_placements(lk_context *context, const lk_manifest *manifest, const lk_gltf *model,
                           const lk_scene_data *scene, lk_layout *layout) {
    rebuilder r = {
        .context = context, .manifest = manifest, .model = model, .scene = scene, .layout = layout};
    r.meshes = LK_NEW(context, &r.scratch, mesh_state, scene->mesh_count);
    r.order = LK_NEW(context, &r.scratch, uint32_t, manifest->placement_count);
    r.keys = LK_NEW(context, &r.scratch, uint64_t, manifest->placement_count);
    layout->unwraps = LK_NEW(context, &layout->arena, lk_unwrap, scene->mesh_count);
    layout->placements =
        LK_NEW(context, &layout->arena, lk_layout_placement, scene->instance_count);
    bool done = r.meshes && r.order && r.keys && layout->unwraps && layout->placements &&
                sort_placements(&r) && place_instances(&r);
    lk_arena_free(&r.scratch);
    return done;
}
