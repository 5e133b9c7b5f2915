// A node's settings are its parent's, then its extras.luxkiln, then the rules that match its name.
#include "import/importer.h"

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

static bool apply_extras(lk_context *context, lk_placed_node *node) {
    json_t *extras = json_object_get(json_object_get(node->json, "extras"), "luxkiln");
    lk_rule rule = {0};
    if (extras && !lk_read_rule(context, LK_NODE_RULES, extras, &rule)) {
        lk_blame(context, "extras.luxkiln");
        return lk_blame_item(context, "node", node->json, node->index);
    }
    apply_rule(&rule, &node->settings);
    return true;
}

static void apply_rules(const lk_importer *importer, lk_placed_node *node, bool *matched) {
    lk_rules rules = importer->options.node_rules;
    const char *name = lk_item_name(node->json);
    const char *mesh_name = mesh_name_of(importer, node->json);
    for (size_t i = 0; i < rules.count; i++) {
        const char *pattern = rules.items[i].pattern;
        if (lk_name_matches(pattern, name) || (mesh_name && lk_name_matches(pattern, mesh_name))) {
            apply_rule(&rules.items[i], &node->settings);
            matched[i] = true;
        }
    }
}

bool lk_import_node_settings(lk_importer *importer) {
    const lk_import_options *options = &importer->options;
    bool *matched = LK_NEW(importer->context, &importer->scratch, bool, options->node_rules.count);
    for (size_t i = 0; matched && i < importer->node_count; i++) {
        lk_placed_node *node = &importer->nodes[i];
        if (options->roles) {
            node->settings = (lk_node_settings){.role = options->roles[node->index],
                                                .uv_mode = LK_UV_MODE_UNWRAP};
            continue;
        }
        const lk_placed_node *model = node->replaces ? node->replaces : node->parent;
        node->settings = model ? model->settings : options->defaults;
        if (!apply_extras(importer->context, node)) {
            return false;
        }
        apply_rules(importer, node, matched);
    }
    for (size_t i = 0; matched && i < options->node_rules.count; i++) {
        if (!matched[i]) {
            lk_warn(importer->context, "no node's name matches \"%s\" in the settings",
                    options->node_rules.items[i].pattern);
        }
    }
    return matched != NULL;
}
