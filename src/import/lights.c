// KHR_lights_punctual, with the size of a light taken from its extras.luxkiln.
#include "import/importer.h"

#include "import/maxima.h"

#include <math.h>
#include <string.h>

// A right angle, with room for an exporter's rounding.
#define WIDEST_CONE 1.571

static bool read_kind(lk_context *context, const json_t *json, lk_scene_light *light) {
    const char *type = lk_string_field(context, json, "type", "");
    if (strcmp(type, "directional") == 0) {
        light->kind = LK_SCENE_SUN;
    } else if (strcmp(type, "point") == 0) {
        light->kind = LK_SCENE_POINT;
    } else if (strcmp(type, "spot") == 0) {
        light->kind = LK_SCENE_SPOT;
    } else {
        return LK_REFUSE(context, "type '%s' is unknown", type);
    }
    return true;
}

static void read_intensity(lk_context *context, const json_t *json, lk_scene_light *light) {
    lk_limits limits = {0, LK_MAX_INTENSITY};
    double color[3] = {1, 1, 1};
    lk_numbers_field(context, json, "color", color, 3, limits);
    double intensity = lk_number_field(context, json, "intensity", 1, limits);
    for (int i = 0; i < 3; i++) {
        lk_check_number(context, "color times intensity", color[i] * intensity, limits);
        light->intensity[i] = (float)(color[i] * intensity);
    }
}

static void read_reach(lk_context *context, const json_t *json, lk_scene_light *light) {
    if (light->kind != LK_SCENE_SUN) {
        double range = lk_number_field(context, json, "range", 0, (lk_limits){0, DBL_MAX});
        light->range = range < LK_MAX_DISTANCE ? (float)range : 0;
    }
    if (light->kind == LK_SCENE_SPOT) {
        const json_t *spot = lk_object_field(context, json, "spot");
        double outer =
            lk_number_field(context, spot, "outerConeAngle", M_PI / 4, (lk_limits){0, WIDEST_CONE});
        double inner = lk_number_field(context, spot, "innerConeAngle", 0, (lk_limits){0, outer});
        light->outer_cone = (float)outer;
        light->inner_cone = (float)inner;
    }
}

static bool check_setting_names(lk_context *context, json_t *settings) {
    const char *key;
    json_t *value;
    json_object_foreach(settings, key, value) {
        if (strcmp(key, "group") == 0) {
            return LK_REFUSE(context, "light groups are not supported yet");
        }
        if (strcmp(key, "radius") != 0 && strcmp(key, "angle") != 0 &&
            strcmp(key, "mobility") != 0) {
            return LK_REFUSE(context, "unknown key '%s' (a light takes radius, angle and mobility)",
                             key);
        }
    }
    return true;
}

static bool check_mobility(lk_context *context, const json_t *settings) {
    const char *mobility = lk_string_field(context, settings, "mobility", "static");
    if (strcmp(mobility, "stationary") == 0 || strcmp(mobility, "movable") == 0) {
        return LK_REFUSE(context, "mobility '%s' is not supported yet, only 'static'", mobility);
    }
    return strcmp(mobility, "static") == 0 ||
           LK_REFUSE(context, "mobility '%s' is unknown; use 'static'", mobility);
}

static bool read_settings(lk_context *context, const json_t *json, lk_scene_light *light) {
    json_t *settings = lk_object_field(context, json_object_get(json, "extras"), "luxkiln");
    light->radius =
        (float)lk_number_field(context, settings, "radius", 0, (lk_limits){0, LK_MAX_DISTANCE});
    light->angle = (float)lk_number_field(context, settings, "angle", 0, (lk_limits){0, 180});
    if (light->kind == LK_SCENE_SUN && light->radius > 0) {
        return LK_REFUSE(context, "a sun has an angle, not a radius");
    }
    if (light->kind != LK_SCENE_SUN && light->angle > 0) {
        return LK_REFUSE(context, "a point or spot light has a radius, not an angle");
    }
    return check_setting_names(context, settings) && check_mobility(context, settings) &&
           !lk_failed(context);
}

static bool read_light(lk_context *context, const json_t *json, lk_scene_light *light) {
    if (!read_kind(context, json, light)) {
        return false;
    }
    read_intensity(context, json, light);
    read_reach(context, json, light);
    return !lk_failed(context) &&
           (read_settings(context, json, light) || lk_blame(context, "extras.luxkiln"));
}

static bool place_light(lk_context *context, const lk_placed_node *node, lk_scene_light *light) {
    double back[3] = {0, 0, 1};
    if (light->kind != LK_SCENE_POINT && !lk_affine_axis(&node->to_world, 2, back)) {
        return LK_REFUSE(context, "its light has no direction, because its scale is 0");
    }
    for (int axis = 0; axis < 3; axis++) {
        light->direction[axis] = (float)-back[axis];
    }
    return lk_import_position(context, node, light->position);
}

static bool import_light(lk_importer *importer, const json_t *library, const lk_placed_node *node,
                         const json_t *use) {
    lk_context *context = importer->context;
    int64_t index = lk_whole_field(context, use, "light", LK_REQUIRED);
    const json_t *json = lk_list_item(context, library, "lights", index);
    if (!json) {
        return false;
    }
    lk_scene_light *light = &importer->scene->lights[importer->scene->light_count++];
    light->name = lk_import_name(importer, json);
    light->node_name = lk_import_name(importer, node->json);
    if (!read_light(context, json, light)) {
        return lk_blame_item(context, "light", json, index);
    }
    return place_light(context, node, light);
}

bool lk_import_lights(lk_importer *importer) {
    static const char extension[] = "KHR_lights_punctual";
    lk_context *context = importer->context;
    lk_scene_data *scene = importer->scene;
    const json_t *library = lk_extension_field(context, importer->gltf->root, extension);
    scene->lights = LK_NEW(context, &scene->arena, lk_scene_light, importer->node_count);
    if (lk_failed(context)) {
        return false;
    }
    size_t animated = 0;
    for (size_t i = 0; i < importer->node_count; i++) {
        const lk_placed_node *node = &importer->nodes[i];
        const json_t *use = lk_extension_field(context, node->json, extension);
        // A coarser level of detail would shine a second time.
        if (use && node->lod == 0 && node->settings.role != LK_ROLE_IGNORED) {
            import_light(importer, library, node, use);
            animated += node->animated;
        }
        if (lk_failed(context)) {
            return lk_blame_item(context, "node", node->json, node->index);
        }
    }
    if (animated > 0) {
        lk_warn(context, "animated lights are baked where they rest: %zu in all", animated);
    }
    return true;
}
