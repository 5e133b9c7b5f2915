#include "store/meshes.h"

#include "import/accessors.h"
#include "store/accessors.h"
#include "store/reindex.h"

// `was_read` has an entry for each accessor, as many primitives may share one.
static bool check_attributes(lk_context *context, const lk_gltf *source, json_t *attributes,
                             bool *was_read, uint32_t *vertex_count) {
    const char *name = NULL;
    json_t *number = NULL;
    json_object_foreach(attributes, name, number) {
        lk_arena scratch = {0};
        lk_gltf_accessor values;
        json_int_t index = lk_whole_value(context, number, name);
        bool readable =
            lk_gltf_describe_accessor(context, source, index, &values) &&
            (was_read[index] || lk_gltf_read_accessor(context, &scratch, source, index, &values));
        lk_arena_free(&scratch);
        if (!readable) {
            return lk_blame(context, name);
        }
        was_read[index] = true;
        if (*vertex_count && values.count != *vertex_count) {
            return lk_fail(context, LK_ERROR_INPUT, "%s has %u elements, and other attributes %u",
                           name, values.count, *vertex_count);
        }
        *vertex_count = values.count;
    }
    return true;
}

static bool check_mesh(lk_context *context, const lk_gltf *source, const json_t *mesh,
                       bool *was_read) {
    bool good = true;
    for (size_t p = 0; good && p < lk_list_size(mesh, "primitives"); p++) {
        const json_t *primitive = lk_item_at(mesh, "primitives", p);
        uint32_t count = 0;
        good = check_attributes(context, source, json_object_get(primitive, "attributes"), was_read,
                                &count);
        for (size_t i = 0; good && i < lk_list_size(primitive, "targets"); i++) {
            good = check_attributes(context, source, lk_item_at(primitive, "targets", i), was_read,
                                    &count);
        }
    }
    return good;
}

bool lk_check_meshes(lk_context *context, const lk_gltf *source) {
    lk_arena scratch = {0};
    bool *was_read = LK_NEW(context, &scratch, bool, lk_list_size(source->root, "accessors"));
    bool good = was_read != NULL;
    for (size_t i = 0; good && i < lk_list_size(source->root, "meshes"); i++) {
        const json_t *mesh = lk_item_at(source->root, "meshes", i);
        good = check_mesh(context, source, mesh, was_read) ||
               lk_blame_item(context, "mesh", mesh, (int64_t)i);
    }
    lk_arena_free(&scratch);
    return good;
}

static void strip_primitive(json_t *primitive) {
    static const char *const keys[] = {"attributes", "indices", "targets", "mode"};
    for (size_t i = 0; i < LK_COUNT_OF(keys); i++) {
        json_object_del(primitive, keys[i]);
    }
}

void lk_strip_mesh(lk_draft *draft, const lk_scene_data *scene, uint32_t mesh) {
    json_t *object = lk_item_at(draft->document.root, "meshes", mesh);
    for (uint32_t i = 0; i < scene->meshes[mesh].primitive_count; i++) {
        const lk_scene_primitive *primitive = &scene->meshes[mesh].primitives[i];
        if (primitive->triangle_count) {
            strip_primitive(lk_item_at(object, "primitives", primitive->source));
        }
    }
}

// The first set that no primitive has, but for one that we wrote. Engines look for lightmap UVs in
// set 1, never in set 0.
static uint32_t free_uv_set(const json_t *root, const json_t *mesh) {
    json_t *primitives = json_object_get(mesh, "primitives");
    uint32_t set = 1;
    size_t unchecked = json_array_size(primitives);
    while (unchecked > 0) {
        json_t *attributes =
            json_object_get(json_array_get(primitives, unchecked - 1), "attributes");
        const json_t *attribute = json_object_get(attributes, lk_name_uv_set(set).text);
        if (attribute && lk_author_of_uvs(root, attribute) == LK_UVS_BY_OTHERS) {
            set++;
            unchecked = json_array_size(primitives);
        } else {
            unchecked--;
        }
    }
    return set;
}

static json_t *store_uvs(lk_draft *draft, const float *uvs, uint32_t count) {
    lk_gltf_accessor values = {
        .components = 2,
        .component_type = LK_GL_FLOAT,
        .element_size = 2 * sizeof *uvs,
        .elements = (const uint8_t *)uvs,
    };
    return lk_store_accessor(draft, &values, (lk_selection){.count = count}, LK_TARGET_VERTICES);
}

// glTF allows no gap in the sets. Zeros fill one, since that is what a missing set reads as.
static void add_uv_sets(lk_draft *draft, lk_arena *scratch, json_t *attributes,
                        const lk_reindexed *vertices, const lk_stored_mesh *stored) {
    uint32_t uv_set = stored->uv_set;
    json_t *zeros_number = NULL;
    for (uint32_t set = 0; set < uv_set; set++) {
        if (json_object_get(attributes, lk_name_uv_set(set).text)) {
            continue;
        }
        if (!zeros_number) {
            float *zeros =
                lk_allocate(draft->context, scratch, vertices->vertex_count, 2 * sizeof *zeros);
            zeros_number = zeros ? store_uvs(draft, zeros, vertices->vertex_count) : NULL;
        }
        lk_set_member(draft->context, attributes, lk_name_uv_set(set).text,
                      json_incref(zeros_number));
    }
    json_decref(zeros_number);
    json_t *number = store_uvs(draft, vertices->uvs, vertices->vertex_count);
    if (!lk_failed(draft->context)) {
        lk_set_member(draft->context,
                      lk_item_at(draft->document.root, "accessors", lk_index_in(number)), "name",
                      json_string(stored->has_atlas_uvs ? LK_ATLAS_UVS_NAME : LK_KEPT_UVS_NAME));
    }
    lk_set_member(draft->context, attributes, lk_name_uv_set(uv_set).text, number);
}

static json_t *store_indices(lk_draft *draft, const lk_reindexed *vertices, uint32_t count) {
    // An index type's largest value is reserved.
    bool narrow = vertices->vertex_count <= UINT16_MAX;
    lk_gltf_accessor values = {
        .components = 1,
        .component_type = narrow ? LK_GL_UNSIGNED_SHORT : LK_GL_UNSIGNED_INT,
        .element_size = narrow ? 2 : 4,
        .elements = (const uint8_t *)vertices->indices,
    };
    uint16_t *short_indices = NULL;
    if (narrow) {
        short_indices = LK_NEW(draft->context, &draft->document.arena, uint16_t, count);
        if (!short_indices) {
            return NULL;
        }
        for (uint32_t i = 0; i < count; i++) {
            short_indices[i] = (uint16_t)vertices->indices[i];
        }
        values.elements = (const uint8_t *)short_indices;
    }
    json_t *number =
        lk_store_accessor(draft, &values, (lk_selection){.count = count}, LK_TARGET_INDICES);
    lk_release(&draft->document.arena, short_indices);
    return number;
}

static json_t *store_primitive(lk_draft *draft, const json_t *original,
                               const lk_mapped_triangles *mapped, const lk_stored_mesh *stored) {
    lk_arena scratch = {0};
    json_t *primitive = json_deep_copy(original);
    strip_primitive(primitive);
    lk_reindexed vertices;
    if (lk_reindex(draft->context, &scratch, mapped, &vertices)) {
        lk_selection sources = {vertices.sources, vertices.vertex_count};
        json_t *carried = json_copy(json_object_get(original, "attributes"));
        json_object_del(carried, lk_name_uv_set(stored->uv_set).text);
        json_t *attributes =
            carried ? lk_store_attributes(draft, carried, sources, LK_TARGET_VERTICES) : NULL;
        json_decref(carried);
        add_uv_sets(draft, &scratch, attributes, &vertices, stored);
        lk_set_member(draft->context, primitive, "attributes", attributes);
        lk_set_member(draft->context, primitive, "indices",
                      store_indices(draft, &vertices, 3 * mapped->count));
        size_t i = 0;
        json_t *target = NULL;
        json_array_foreach(json_object_get(original, "targets"), i, target) {
            lk_append_item(draft->context, primitive, "targets",
                           lk_store_attributes(draft, target, sources, LK_TARGET_VERTICES));
        }
    }
    lk_arena_free(&scratch);
    return primitive;
}

// The unwrap's triangles in `primitive`, from `*next` on. Moves `*next` past them.
static lk_mapped_triangles take_triangles(const lk_unwrap *unwrap,
                                          const lk_scene_primitive *primitive, uint32_t *next) {
    lk_mapped_triangles mapped = {
        .primitive = primitive,
        .triangles = &unwrap->triangles[*next],
        .uvs = &unwrap->uvs[6 * (size_t)*next],
    };
    uint32_t end = primitive->first_triangle + primitive->triangle_count;
    for (; *next < unwrap->triangle_count && unwrap->triangles[*next] < end; ++*next) {
        mapped.count++;
    }
    return mapped;
}

// A part of a mesh leaves out the primitives in which it has no triangle. Points and lines go with
// the part that has the first triangle.
static void store_primitives(lk_draft *draft, const json_t *original, const lk_scene_mesh *decoded,
                             const lk_unwrap *unwrap, json_t *mesh, lk_stored_mesh *stored) {
    uint32_t next_decoded = 0, next_triangle = 0;
    size_t i = 0;
    json_t *item = NULL;
    json_array_foreach(json_object_get(original, "primitives"), i, item) {
        const lk_scene_primitive *primitive = NULL;
        if (next_decoded < decoded->primitive_count &&
            decoded->primitives[next_decoded].source == i) {
            primitive = &decoded->primitives[next_decoded++];
        }
        if (primitive && primitive->triangle_count) {
            lk_mapped_triangles mapped = take_triangles(unwrap, primitive, &next_triangle);
            if (mapped.count) {
                json_t *lightmapped = store_primitive(draft, item, &mapped, stored);
                stored->sources[stored->primitive_count] = primitive;
                stored->primitives[stored->primitive_count++] =
                    (uint32_t)lk_append_item(draft->context, mesh, "primitives", lightmapped);
            }
        } else if (unwrap->triangles[0] == 0) {
            lk_append_item(draft->context, mesh, "primitives", json_deep_copy(item));
        }
    }
}

bool lk_store_mesh(lk_draft *draft, const lk_scene_data *scene, const lk_unwrap *unwrap,
                   uint32_t uv_set, lk_stored_mesh *stored) {
    const lk_scene_mesh *decoded = &scene->meshes[unwrap->mesh];
    json_t *original = lk_item_at(draft->source->root, "meshes", unwrap->mesh);
    if (!uv_set && unwrap->kept_set != LK_UV_SET(LK_NAMED_UV_SET)) {
        uv_set = unwrap->kept_set;
    }
    stored->uv_set = uv_set ? uv_set - LK_UV_SET(0) : free_uv_set(draft->source->root, original);
    stored->sources = LK_NEW(draft->context, &draft->document.arena, const lk_scene_primitive *,
                             decoded->primitive_count);
    stored->primitives =
        LK_NEW(draft->context, &draft->document.arena, uint32_t, decoded->primitive_count);
    if (!stored->primitives || !stored->sources) {
        return false;
    }
    json_t *mesh = lk_item_at(draft->document.root, "meshes", stored->number);
    lk_set_member(draft->context, mesh, "primitives", json_array());
    store_primitives(draft, original, decoded, unwrap, mesh, stored);
    return !lk_failed(draft->context);
}
