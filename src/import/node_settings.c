// A node's settings are its parent's, then its extras.luxkiln, then the rules that match its name.
#include "import/rules.h"

static const char *mesh_name_of(const lk_importer *importer, const json_t *node) {
    const json_t *meshes = json_object_get(importer->gltf->root, "meshes");
    const json_t *mesh = json_object_get(node, "mesh");
    return json_is_integer(mesh) ? lk_item_name(json_array_get(meshes, json_integer_value(mesh)))
                                 : NULL;
}

// A density takes back an earlier resolution, which would override it.
static void apply_rule(const lk_rule *rule, lk_node_settings *settings) {
    lk_node_settings asked = {0};
    lk_apply_rule(LK_NODE_RULES, rule, &asked);
    settings->resolution = asked.density > 0 ? 0 : settings->resolution;
    lk_apply_rule(LK_NODE_RULES, rule, settings);
}

static bool settle_node(lk_importer *importer, lk_rule_book *book, lk_placed_node *node) {
    const lk_placed_node *model = node->replaces ? node->replaces : node->parent;
    node->settings = model ? model->settings : importer->options.defaults;
    lk_rule own = {0};
    if (!lk_read_extras(importer, LK_NODE_RULES, lk_extras_of(node->json), &own)) {
        return lk_blame_item(importer->context, "node", node->json, node->index);
    }
    apply_rule(&own, &node->settings);
    const char *name = lk_item_name(node->json);
    const char *mesh_name = mesh_name_of(importer, node->json);
    for (size_t i = 0; i < book->rules.count; i++) {
        if (lk_rule_matches(book, i, name, mesh_name)) {
            apply_rule(&book->rules.items[i], &node->settings);
        }
    }
    return true;
}

bool lk_import_node_settings(lk_importer *importer) {
    const lk_role *roles = importer->options.roles;
    lk_rule_book book;
    bool done = lk_open_rules(importer, LK_NODE_RULES, &book);
    for (size_t i = 0; done && i < importer->node_count; i++) {
        lk_placed_node *node = &importer->nodes[i];
        if (roles) {
            node->settings =
                (lk_node_settings){.role = roles[node->index], .uv_mode = LK_UV_MODE_UNWRAP};
        } else {
            done = settle_node(importer, &book, node);
        }
    }
    return done && lk_close_rules(importer, &book, "node");
}
