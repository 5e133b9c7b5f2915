#include "import/merge.h"

#include "import/parts.h"

#include <string.h>

static void mark_nodes(const json_t *indices, bool *marks, size_t count) {
    for (size_t i = 0; i < json_array_size(indices); i++) {
        size_t index = lk_index_in(json_array_get(indices, i));
        if (index < count) {
            marks[index] = true;
        }
    }
}

// A document without scenes shows every node that no other holds.
static bool ensure_scene(lk_context *context, lk_gltf *gltf) {
    if (lk_list_size(gltf->root, "scenes") > 0) {
        return true;
    }
    size_t count = lk_list_size(gltf->root, "nodes");
    bool *held = LK_NEW(context, &gltf->arena, bool, count);
    json_t *scene = json_object();
    for (size_t i = 0; held && i < count; i++) {
        const json_t *node = lk_node_at(gltf, (json_int_t)i);
        mark_nodes(json_object_get(node, "children"), held, count);
        mark_nodes(json_object_get(lk_extension_field(context, node, "MSFT_lod"), "ids"), held,
                   count);
    }
    for (size_t i = 0; held && i < count; i++) {
        if (!held[i]) {
            lk_append_item(context, scene, "nodes", json_integer((json_int_t)i));
        }
    }
    lk_release(&gltf->arena, held);
    json_object_del(gltf->root, "scene");
    lk_append_item(context, gltf->root, "scenes", scene);
    return !lk_failed(context);
}

// NULL on failure. Its roots are known to be nodes.
static json_t *default_scene(lk_context *context, const lk_gltf *gltf) {
    int64_t index = lk_whole_field(context, gltf->root, "scene", 0);
    json_t *scene = lk_list_item(context, gltf->root, "scenes", index);
    const json_t *roots = lk_array_field(context, scene, "nodes");
    for (size_t i = 0; i < json_array_size(roots); i++) {
        int64_t root = lk_whole_value(context, json_array_get(roots, i), "a root of the scene");
        lk_list_item(context, gltf->root, "nodes", root);
    }
    return lk_failed(context) ? NULL : scene;
}

// `dropped` collects the names.
static void drop_unknown_extensions(json_t *value, json_t *dropped) {
    const char *key = NULL;
    json_t *member = NULL;
    void *next = NULL;
    json_t *extensions = json_object_get(value, "extensions");
    json_object_foreach_safe(extensions, next, key, member) {
        if (!lk_can_renumber(key)) {
            json_object_set_new(dropped, key, json_true());
            json_object_del(extensions, key);
        }
    }
    json_object_foreach(value, key, member) {
        if (strcmp(key, "extras") != 0) {
            drop_unknown_extensions(member, dropped);
        }
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        drop_unknown_extensions(json_array_get(value, i), dropped);
    }
}

static void keep_known_extensions(lk_context *context, lk_gltf *guest) {
    json_t *dropped = json_object();
    drop_unknown_extensions(guest->root, dropped);
    for (void *at = json_object_iter(dropped); at; at = json_object_iter_next(dropped, at)) {
        lk_warn(context, "the unknown extension %s is left out of the merged model, from %s",
                json_object_iter_key(at), guest->path);
    }
    json_decref(dropped);
}

static void warn_of_lost_settings(lk_context *context, const lk_gltf *guest) {
    const json_t *extras = json_object_get(json_object_get(guest->root, "asset"), "extras");
    if (json_object_get(json_object_get(extras, "luxkiln"), "settings")) {
        lk_warn(context, "the settings that %s was baked with are not used", guest->path);
    }
}

static void list_extensions(lk_context *context, lk_gltf *host, const lk_gltf *guest,
                            const char *list) {
    const json_t *names = json_object_get(guest->root, list);
    for (size_t i = 0; i < json_array_size(names); i++) {
        json_t *name = json_array_get(names, i);
        const json_t *listed = json_object_get(host->root, list);
        bool wanted = json_is_string(name) && lk_can_renumber(json_string_value(name));
        for (size_t other = 0; wanted && other < json_array_size(listed); other++) {
            wanted = !json_equal(name, json_array_get(listed, other));
        }
        if (wanted) {
            lk_append_item(context, host->root, list, json_incref(name));
        }
    }
}

static void append_items(lk_context *context, lk_gltf *host, lk_gltf_list list,
                         const json_t *items) {
    lk_list_name name = lk_name_of_list(list);
    for (size_t i = 0; i < json_array_size(items); i++) {
        json_t *owner = name.extension
                            ? lk_ensure_extension(context, host, host->root, name.extension)
                            : host->root;
        lk_append_item(context, owner, name.key, json_incref(json_array_get(items, i)));
    }
}

static void take_buffers(lk_context *context, lk_gltf *host, lk_gltf *guest) {
    lk_arena_adopt(&host->arena, &guest->arena);
    lk_bytes *buffers = lk_resize(context, &host->arena, host->buffers,
                                  host->buffer_count + guest->buffer_count, sizeof *buffers);
    for (size_t i = 0; buffers && i < guest->buffer_count; i++) {
        buffers[host->buffer_count++] = guest->buffers[i];
    }
    host->buffers = buffers ? buffers : host->buffers;
}

// Licences ask for these to be kept.
static void keep_copyright(lk_context *context, lk_gltf *host, const lk_gltf *guest) {
    json_t *asset = json_object_get(host->root, "asset");
    const char *known = json_string_value(json_object_get(asset, "copyright"));
    const char *added =
        json_string_value(json_object_get(json_object_get(guest->root, "asset"), "copyright"));
    if (added && !(known && strstr(known, added))) {
        lk_set_member(context, asset, "copyright",
                      json_sprintf("%s%s%s", known ? known : "", known ? "\n" : "", added));
    }
}

// A renumbered copy of one of the guest's lists, or NULL if it has none.
static json_t *copy_list(lk_context *context, const lk_guest *guest, const size_t *offsets,
                         lk_gltf_list list) {
    const json_t *items = lk_find_list(guest->gltf.root, list);
    json_t *copy = json_deep_copy(items);
    if (items && !copy) {
        lk_fail(context, LK_ERROR_MEMORY, "out of memory for a copy of the model");
    }
    lk_renumber(context, guest->gltf.root, offsets, list, copy);
    return copy;
}

// Shared lists are renumbered for good. The others are only tried, to find their faults now.
static bool renumber_guest(lk_context *context, const lk_gltf *host, lk_guest *guest) {
    const json_t *root = guest->gltf.root;
    for (lk_gltf_list list = 0; list < LK_GLTF_LISTS; list++) {
        guest->offsets[list] = json_array_size(lk_find_list(host->root, list));
    }
    for (lk_gltf_list list = 0; list < LK_GLTF_LISTS && !lk_failed(context); list++) {
        if (list < LK_NODES) {
            lk_renumber(context, root, guest->offsets, list, lk_find_list(root, list));
        } else {
            json_decref(copy_list(context, guest, guest->offsets, list));
        }
    }
    return !lk_failed(context);
}

bool lk_gltf_join(lk_context *context, lk_gltf *host, lk_guest *guest) {
    lk_gltf *source = &guest->gltf;
    if (!ensure_scene(context, source) || !default_scene(context, source) ||
        !lk_gltf_embed_files(context, source)) {
        return false;
    }
    keep_known_extensions(context, source);
    warn_of_lost_settings(context, source);
    if (!renumber_guest(context, host, guest) || !ensure_scene(context, host) ||
        !default_scene(context, host)) {
        return false;
    }
    take_buffers(context, host, source);
    keep_copyright(context, host, source);
    for (lk_gltf_list list = 0; list < LK_NODES; list++) {
        append_items(context, host, list, lk_find_list(source->root, list));
    }
    list_extensions(context, host, source, "extensionsUsed");
    list_extensions(context, host, source, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(source->inputs); i++) {
        lk_note_input(context, host, json_string_value(json_array_get(source->inputs, i)));
    }
    if (source->path) {
        lk_note_input(context, host, source->path);
    }
    return !lk_failed(context);
}

static void scale_members(lk_context *context, json_t *owner, double factor) {
    static const char *const lengths[] = {"range", "radius", "fade_start", "width", "height",
                                          "znear", "zfar",   "xmag",       "ymag"};
    for (size_t i = 0; i < LK_COUNT_OF(lengths); i++) {
        double length = json_number_value(json_object_get(owner, lengths[i]));
        if (length > 0 && length <= FLT_MAX) {
            lk_set_member(context, owner, lengths[i], json_real(length * factor));
        }
    }
}

static void scale_lengths(lk_context *context, lk_gltf_list list, const json_t *items,
                          double factor) {
    for (size_t i = 0; list >= LK_CAMERAS && factor != 1 && i < json_array_size(items); i++) {
        json_t *item = json_array_get(items, i);
        scale_members(context, item, factor);
        scale_members(context, json_object_get(item, "perspective"), factor);
        scale_members(context, json_object_get(item, "orthographic"), factor);
        scale_members(context, json_object_get(json_object_get(item, "extras"), "luxkiln"), factor);
    }
}

static json_int_t add_holder(lk_context *context, lk_gltf *host, const lk_holder *holder,
                             const json_t *roots, size_t first_node) {
    lk_node_pair pair = lk_append_posed_nodes(context, host, &holder->transform);
    json_t *node = lk_node_at(host, pair.outer);
    lk_set_member(context, node, "name", json_string(holder->name));
    if (json_object_size(holder->settings) > 0) {
        lk_set_member(context, node, "extras", json_pack("{sO}", "luxkiln", holder->settings));
    }
    for (size_t i = 0; i < json_array_size(roots); i++) {
        size_t root = first_node + lk_index_in(json_array_get(roots, i));
        lk_attach_node(context, host, pair.inner, (json_int_t)root);
    }
    lk_attach_node(context, host, LK_ABSENT, pair.outer);
    return pair.outer;
}

json_int_t lk_gltf_place(lk_context *context, lk_gltf *host, const lk_guest *guest,
                         const lk_holder *holder) {
    size_t offsets[LK_GLTF_LISTS];
    for (lk_gltf_list list = 0; list < LK_GLTF_LISTS; list++) {
        offsets[list] = list < LK_NODES ? guest->offsets[list]
                                        : json_array_size(lk_find_list(host->root, list));
    }
    for (lk_gltf_list list = LK_NODES; list < LK_GLTF_LISTS && !lk_failed(context); list++) {
        json_t *items = copy_list(context, guest, offsets, list);
        scale_lengths(context, list, items, holder->metres);
        append_items(context, host, list, items);
        json_decref(items);
    }
    const json_t *roots = json_object_get(default_scene(context, &guest->gltf), "nodes");
    return add_holder(context, host, holder, roots, offsets[LK_NODES]);
}

bool lk_gltf_hold(lk_context *context, lk_gltf *gltf, const lk_holder *holder) {
    json_t *scene = ensure_scene(context, gltf) ? default_scene(context, gltf) : NULL;
    if (!scene) {
        return false;
    }
    json_t *roots = json_incref(json_object_get(scene, "nodes"));
    json_object_del(scene, "nodes");
    lk_set_member(context, gltf->root, "scenes", json_pack("[O]", scene));
    lk_set_member(context, gltf->root, "scene", json_integer(0));
    for (lk_gltf_list list = LK_NODES; list < LK_GLTF_LISTS; list++) {
        scale_lengths(context, list, lk_find_list(gltf->root, list), holder->metres);
    }
    add_holder(context, gltf, holder, roots, 0);
    json_decref(roots);
    return !lk_failed(context);
}
