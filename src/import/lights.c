// KHR_lights_punctual, EXT_lights_area and EXT_lights_ies.
#include "import/lights.h"

#include "import/maxima.h"
#include "import/record.h"

#include <math.h>
#include <string.h>

// A right angle, with room for an exporter's rounding.
#define WIDEST_CONE 1.571
#define INTENSITIES ((lk_limits){0, LK_MAX_INTENSITY})
#define LENGTHS ((lk_limits){0, LK_MAX_DISTANCE})

// One use of a light by a node.
typedef struct light_use {
    lk_light_importer *lights;
    lk_context *context;
    const lk_placed_node *node;
    const json_t *reference, *json;
    lk_light_draft draft;
} light_use;

static void read_cone(light_use *use) {
    const json_t *spot = lk_object_field(use->context, use->json, "spot");
    double outer = lk_number_field(use->context, spot, "outerConeAngle", M_PI / 4,
                                   (lk_limits){0, WIDEST_CONE});
    double inner = lk_number_field(use->context, spot, "innerConeAngle", 0, (lk_limits){0, outer});
    use->draft.light.outer_cone = (float)outer;
    use->draft.light.inner_cone = (float)inner;
}

static void read_strength(light_use *use, double usual_intensity) {
    lk_numbers_field(use->context, use->json, "color", use->draft.color, 3, INTENSITIES);
    use->draft.intensity =
        lk_number_field(use->context, use->json, "intensity", usual_intensity, INTENSITIES);
}

static bool read_punctual_light(light_use *use) {
    lk_scene_light *light = &use->draft.light;
    const char *type = lk_string_field(use->context, use->json, "type", "");
    if (strcmp(type, "directional") == 0) {
        light->kind = LK_SCENE_SUN;
    } else if (strcmp(type, "point") == 0) {
        light->kind = LK_SCENE_POINT;
    } else if (strcmp(type, "spot") == 0) {
        light->kind = LK_SCENE_SPOT;
        read_cone(use);
    } else {
        return LK_REFUSE(use->context, "type '%s' is unknown", type);
    }
    read_strength(use, 1);
    if (light->kind != LK_SCENE_SUN) {
        double range =
            lk_number_field(use->context, use->json, "range", 0, (lk_limits){0, DBL_MAX});
        light->range = range < LK_MAX_DISTANCE ? (float)range : 0;
    }
    return !lk_failed(use->context);
}

static double largest_scale(const lk_affine *affine) {
    double largest = 0;
    for (int axis = 0; axis < 3; axis++) {
        largest = fmax(largest, hypot(hypot(affine->rows[0][axis], affine->rows[1][axis]),
                                      affine->rows[2][axis]));
    }
    return largest;
}

static bool read_area_light(light_use *use) {
    lk_context *context = use->context;
    lk_scene_light *light = &use->draft.light;
    const char *type = lk_string_field(context, use->json, "type", "");
    double aspect = 1;
    if (strcmp(type, "rect") == 0) {
        light->kind = LK_SCENE_RECTANGLE;
        aspect = lk_number_field(context, lk_object_field(context, use->json, "rect"), "aspect", 1,
                                 LK_NOT_NEGATIVE);
    } else if (strcmp(type, "disk") == 0) {
        light->kind = LK_SCENE_DISC;
    } else {
        return LK_REFUSE(context, "type '%s' is unknown; an area light is a 'rect' or a 'disk'",
                         type);
    }
    read_strength(use, 1000);
    double height = lk_number_field(context, use->json, "size", 1, LK_NOT_NEGATIVE) *
                    largest_scale(&use->node->to_world);
    if (!lk_check_number(context, "its size", fmax(height, height * aspect), LENGTHS)) {
        return false;
    }
    light->height = (float)height;
    light->width = (float)(height * aspect);
    return !lk_failed(context);
}

static bool read_ies_light(light_use *use) {
    lk_light_draft *draft = &use->draft;
    draft->light.kind = LK_SCENE_POINT;
    if (!lk_use_profile(use->lights, use->json, draft)) {
        return false;
    }
    draft->intensity = use->lights->importer->scene->profiles[draft->light.profile - 1].peak *
                       lk_number_field(use->context, use->reference, "multiplier", 1, INTENSITIES);
    lk_numbers_field(use->context, use->reference, "color", draft->color, 3, LK_ANY_FLOAT);
    for (int i = 0; i < 3; i++) {
        draft->color[i] = fmin(fmax(draft->color[i], 0), 1);
    }
    return !lk_failed(use->context);
}

static bool check_mobility(lk_context *context, const json_t *settings) {
    const char *mobility = lk_string_field(context, settings, "mobility", "static");
    if (json_object_get(settings, "group")) {
        return LK_REFUSE(context, "light groups are not supported yet");
    }
    if (strcmp(mobility, "stationary") == 0 || strcmp(mobility, "movable") == 0) {
        return LK_REFUSE(context, "mobility '%s' is not supported yet, only 'static'", mobility);
    }
    return strcmp(mobility, "static") == 0 ||
           LK_REFUSE(context, "mobility '%s' is unknown; use 'static'", mobility);
}

static bool check_extras(lk_context *context, const lk_light_draft *draft) {
    const lk_light_settings *given = &draft->settings.values.light;
    if (draft->settings.given & (LK_LIGHT_BIT(position) | LK_LIGHT_BIT(direction) |
                                 LK_LIGHT_BIT(x_axis) | LK_LIGHT_BIT(ies))) {
        return LK_REFUSE(context, "position, direction, x_axis and ies are for settings files");
    }
    if (draft->light.kind == LK_SCENE_SUN) {
        return given->radius == 0 || LK_REFUSE(context, "a sun has an angle, not a radius");
    }
    return given->angle == 0 || LK_REFUSE(context, "a lamp has a radius, not an angle");
}

// An intensity in extras is the model's own, as much as the one that it replaces.
static void adopt_intensity(lk_light_draft *draft) {
    lk_rule *extras = &draft->settings;
    if (extras->given & LK_LIGHT_BIT(intensity)) {
        draft->intensity = extras->values.light.intensity;
    }
    draft->unit = extras->values.light.unit;
    extras->given &= ~LK_LIGHT_BIT(intensity);
}

static bool read_extras(light_use *use) {
    json_t *extras = json_copy(lk_extras_of(use->json));
    bool read = check_mobility(use->context, extras) || lk_blame(use->context, "extras.luxkiln");
    json_object_del(extras, "mobility");
    read = read &&
           lk_read_extras(use->lights->importer, LK_LIGHT_RULES, extras, &use->draft.settings) &&
           (check_extras(use->context, &use->draft) || lk_blame(use->context, "extras.luxkiln"));
    json_decref(extras);
    adopt_intensity(&use->draft);
    return read;
}

static bool place_light(lk_context *context, const lk_placed_node *node, lk_scene_light *light) {
    double axes[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    if (!lk_affine_axis(&node->to_world, 2, axes[2]) &&
        (light->kind != LK_SCENE_POINT || light->profile)) {
        return LK_REFUSE(context, "its light has no direction, because its scale is 0");
    }
    lk_affine_axis(&node->to_world, 0, axes[0]);
    lk_affine_axis(&node->to_world, 1, axes[1]);
    lk_orient_light((double[]){-axes[2][0], -axes[2][1], -axes[2][2]}, axes[0], light);
    const float *y = light->y_axis;
    bool mirrors = y[0] * axes[1][0] + y[1] * axes[1][1] + y[2] * axes[1][2] < 0;
    for (int i = 0; i < 3; i++) {
        light->direction[i] = (float)-axes[2][i];
        light->y_axis[i] = mirrors ? -y[i] : y[i];
    }
    return lk_import_position(context, node, light->position);
}

static const struct extension {
    const char *name;
    bool (*read)(light_use *use);
} extensions[] = {
    {LK_PUNCTUAL_LIGHTS, read_punctual_light},
    {LK_AREA_LIGHTS, read_area_light},
    {LK_IES_LIGHTS, read_ies_light},
};

static bool import_light(light_use *use, const struct extension *extension) {
    lk_context *context = use->context;
    lk_importer *importer = use->lights->importer;
    const json_t *library = lk_extension_field(context, importer->gltf->root, extension->name);
    int64_t index = lk_whole_field(context, use->reference, "light", LK_REQUIRED);
    use->json = lk_list_item(context, library, "lights", index);
    if (!use->json) {
        return false;
    }
    use->draft = (lk_light_draft){.light = {.name = lk_import_name(importer, use->json),
                                            .node_name = lk_import_name(importer, use->node->json)},
                                  .color = {1, 1, 1}};
    if (lk_failed(context) || !extension->read(use) || !read_extras(use)) {
        return lk_blame_item(context, "light", use->json, index);
    }
    return place_light(context, use->node, &use->draft.light) &&
           (lk_finish_light(use->lights, &use->draft) ||
            lk_blame_item(context, "light", use->json, index));
}

// A coarser level of detail would shine a second time.
static bool can_shine(const lk_placed_node *node) {
    return node->lod == 0 && node->settings.role != LK_ROLE_IGNORED &&
           json_object_get(node->json, "extensions");
}

static bool import_node_lights(lk_light_importer *lights, const lk_placed_node *node) {
    lk_context *context = lights->importer->context;
    for (size_t i = 0; i < LK_COUNT_OF(extensions); i++) {
        light_use use = {lights, context, node,
                         .reference = lk_extension_field(context, node->json, extensions[i].name)};
        if (lk_failed(context) || (use.reference && !import_light(&use, &extensions[i]))) {
            return lk_blame_item(context, "node", node->json, node->index);
        }
    }
    return true;
}

static bool import_lights(lk_light_importer *lights, const lk_rule_book *added) {
    lk_importer *importer = lights->importer;
    lk_scene_data *scene = importer->scene;
    const lk_placed_node *end = importer->nodes + importer->node_count;
    size_t most = added->rules.count;
    for (const lk_placed_node *node = importer->nodes; node < end; node++) {
        most += can_shine(node) ? LK_COUNT_OF(extensions) : 0;
    }
    scene->lights = LK_NEW(importer->context, &scene->arena, lk_scene_light, most);
    bool done = scene->lights != NULL;
    size_t animated = 0;
    for (const lk_placed_node *node = importer->nodes; done && node < end; node++) {
        uint32_t before = scene->light_count;
        done = !can_shine(node) || import_node_lights(lights, node);
        animated += node->animated ? scene->light_count - before : 0;
    }
    for (size_t i = 0; done && i < added->rules.count; i++) {
        done = lk_add_new_light(lights, added, &added->rules.items[i]);
    }
    if (animated > 0) {
        lk_warn(importer->context, "animated lights are baked where they rest: %zu in all",
                animated);
    }
    return done;
}

bool lk_import_lights(lk_importer *importer) {
    lk_light_importer lights = {importer, .profile_numbers = json_object()};
    lk_rule_book added;
    bool done = lk_read_conventions(importer->context, importer->gltf->root, &lights.conventions) &&
                lk_open_rules(importer, LK_LIGHT_RULES, &lights.book) &&
                lk_open_rules(importer, LK_NEW_LIGHTS, &added) && import_lights(&lights, &added) &&
                lk_close_rules(importer, &lights.book, "light");
    importer->scene->sky_reach = lights.conventions.sky_reach;
    json_decref(lights.profile_numbers);
    return done;
}
