// A light's settings are its extras.luxkiln, or those that made it, then the rules that match.
#include "import/ies.h"
#include "import/lights.h"
#include "import/maxima.h"
#include "scene/light_units.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define GIVEN(draft, field) (((draft)->settings.given & LK_LIGHT_BIT(field)) != 0)
#define GIVEN_OR(draft, field, otherwise)                                                          \
    (GIVEN(draft, field) ? (draft)->settings.values.light.field : (otherwise))

enum {
    MAX_PROFILE_BYTES = 1 << 27, // of all together
};

static bool decode_profile(lk_light_importer *lights, const json_t *source,
                           lk_light_profile *profile) {
    lk_context *context = lights->importer->context;
    lk_arena *arena = &lights->importer->scene->arena;
    lk_bytes file = {(uint8_t *)json_string_value(source), json_string_length(source)};
    bool decoded = file.data ? lk_decode_ies(context, arena, file, profile)
                             : lk_gltf_read_profile(context, arena, lights->importer->gltf, source,
                                                    &file, profile);
    lights->profile_bytes += file.size;
    return decoded && (lights->profile_bytes <= MAX_PROFILE_BYTES ||
                       LK_REFUSE(context, "the IES files may have up to %d MB in all",
                                 MAX_PROFILE_BYTES >> 20));
}

// Returns the new profile's number, or 0.
static uint32_t add_profile(lk_light_importer *lights, const json_t *source) {
    lk_importer *importer = lights->importer;
    lk_scene_data *scene = importer->scene;
    lk_light_profile *profiles = lk_resize(importer->context, &scene->arena, scene->profiles,
                                           scene->profile_count + 1, sizeof *profiles);
    if (!profiles) {
        return 0;
    }
    scene->profiles = profiles;
    return decode_profile(lights, source, &profiles[scene->profile_count]) ? ++scene->profile_count
                                                                           : 0;
}

bool lk_use_profile(lk_light_importer *lights, const json_t *source, lk_light_draft *draft) {
    char key[32];
    snprintf(key, sizeof key, "%p", (const void *)source);
    uint32_t number = (uint32_t)json_integer_value(json_object_get(lights->profile_numbers, key));
    number = number ? number : add_profile(lights, source);
    if (number == 0) {
        return false;
    }
    json_object_set_new(lights->profile_numbers, key, json_integer(number));
    draft->light.profile = number;
    return true;
}

// An empty key takes back an earlier profile.
static bool take_profile(lk_light_importer *lights, const lk_rule_book *book, const char *key,
                         lk_light_draft *draft) {
    lk_scene_light *light = &draft->light;
    draft->has_given_profile = key[0] != '\0';
    if (!draft->has_given_profile) {
        light->profile = 0;
        return true;
    }
    // Nobody aims a plain point light, and one that was never tilted looks at the horizon.
    if (light->kind == LK_SCENE_POINT && !light->profile && fabsf(light->direction[1]) < 1e-4f) {
        lk_orient_light((double[]){0, -1, 0},
                        (double[]){light->x_axis[0], light->x_axis[1], light->x_axis[2]}, light);
    }
    const json_t *text = json_object_get(book->profiles, key);
    return json_is_string(text)
               ? lk_use_profile(lights, text, draft)
               : LK_REFUSE(lights->importer->context, "the model lacks its IES profile '%s'", key);
}

static bool take_rule(lk_light_importer *lights, const lk_rule_book *book, lk_rule rule,
                      lk_light_draft *draft) {
    // A unit on its own is that of the model's number, and of no other.
    if ((rule.given & LK_LIGHT_BIT(unit)) && !(rule.given & LK_LIGHT_BIT(intensity))) {
        draft->unit = rule.values.light.unit;
        rule.given &= ~LK_LIGHT_BIT(unit);
    }
    lk_merge_rule(LK_NEW_LIGHTS, &rule, &draft->settings);
    const char *key = rule.values.light.ies;
    return !key || (draft->light.kind != LK_SCENE_POINT && draft->light.kind != LK_SCENE_SPOT) ||
           take_profile(lights, book, key, draft);
}

static bool set_place(lk_context *context, lk_light_draft *draft) {
    lk_scene_light *light = &draft->light;
    const lk_light_settings *given = &draft->settings.values.light;
    double direction[3], x_axis[3];
    for (int i = 0; i < 3; i++) {
        light->position[i] = GIVEN(draft, position) ? given->position[i] : light->position[i];
        direction[i] = GIVEN(draft, direction) ? given->direction[i] : light->direction[i];
        x_axis[i] = GIVEN(draft, x_axis) ? given->x_axis[i] : light->x_axis[i];
        lk_check_number(context, "its position", light->position[i],
                        (lk_limits){-LK_MAX_DISTANCE, LK_MAX_DISTANCE});
    }
    if (GIVEN(draft, direction) && direction[0] == 0 && direction[1] == 0 && direction[2] == 0) {
        return LK_REFUSE(context, "its direction has no length");
    }
    if (GIVEN(draft, direction) || GIVEN(draft, x_axis) || lk_is_black(light->direction)) {
        lk_orient_light(direction, x_axis, light);
    }
    return !lk_failed(context);
}

static float cone_of(bool is_given, float degrees, float radians) {
    return is_given ? (float)(degrees * M_PI / 180) : radians;
}

static bool set_shape(lk_context *context, lk_light_draft *draft) {
    lk_scene_light *light = &draft->light;
    const lk_light_settings *given = &draft->settings.values.light;
    if (light->kind == LK_SCENE_SUN) {
        light->angle = given->angle;
    } else if (light->kind == LK_SCENE_RECTANGLE) {
        light->width = GIVEN_OR(draft, width, light->width);
        light->height = GIVEN_OR(draft, height, light->height);
    } else if (light->kind == LK_SCENE_DISC) {
        light->width = light->height = GIVEN_OR(draft, width, light->width);
    } else {
        light->radius = given->radius;
    }
    if (light->kind == LK_SCENE_SPOT) {
        light->outer_cone = cone_of(GIVEN(draft, outer_cone), given->outer_cone, light->outer_cone);
        light->inner_cone = cone_of(GIVEN(draft, inner_cone), given->inner_cone, light->inner_cone);
        light->inner_cone = fminf(light->inner_cone, light->outer_cone);
    }
    lk_limits sides = {LK_LEAST_LIGHT_SIDE, LK_MAX_DISTANCE};
    return !lk_is_area_light(light) ||
           (lk_check_number(context, "its width", light->width, sides) &&
            lk_check_number(context, "its height", light->height, sides));
}

static bool set_falloff(lk_context *context, const lk_conventions *conventions,
                        lk_light_draft *draft) {
    lk_scene_light *light = &draft->light;
    const lk_light_settings *given = &draft->settings.values.light;
    if (light->kind == LK_SCENE_SUN) {
        return true;
    }
    light->range = GIVEN_OR(draft, range, light->range);
    light->falloff = given->falloff ? given->falloff : conventions->falloff;
    light->exponent = GIVEN_OR(draft, exponent, conventions->exponent);
    light->fade_start = fminf(given->fade_start, light->range);
    return light->range > 0 || !lk_ignores_inverse_square(light) ||
           LK_REFUSE(context, "the falloff '%s' needs a range; give it one in the settings",
                     lk_falloff_names[light->falloff]);
}

static bool set_intensity(const lk_light_importer *lights, lk_light_draft *draft) {
    lk_context *context = lights->importer->context;
    lk_scene_light *light = &draft->light;
    const lk_light_settings *given = &draft->settings.values.light;
    const lk_light_profile *profile =
        light->profile ? &lights->importer->scene->profiles[light->profile - 1] : NULL;
    double intensity = draft->intensity * lights->conventions.light_factor;
    lk_light_unit unit = draft->unit;
    if (GIVEN(draft, intensity)) {
        intensity = given->intensity;
        unit = given->unit;
    } else if (draft->has_given_profile && profile) {
        intensity = profile->peak;
        unit = LK_UNIT_CANDELA;
    }
    double factor = lk_unit_factor(unit, light, profile);
    if (factor == 0) {
        return LK_REFUSE(context,
                         "such a light cannot be measured in %s; give it the \"unit\" \"lux\"",
                         lk_unit_names[unit]);
    }
    intensity *= factor * GIVEN_OR(draft, factor, 1);
    double tint[3] = {1, 1, 1};
    if (GIVEN(draft, temperature)) {
        lk_black_body_color(given->temperature, tint);
    }
    for (int i = 0; i < 3; i++) {
        double value =
            (GIVEN(draft, color) ? given->color[i] : draft->color[i]) * tint[i] * intensity;
        if (!lk_check_number(context, "color times intensity", value,
                             (lk_limits){0, LK_MAX_INTENSITY})) {
            return false;
        }
        light->intensity[i] = (float)value;
    }
    return true;
}

bool lk_finish_light(lk_light_importer *lights, lk_light_draft *draft) {
    lk_context *context = lights->importer->context;
    lk_rule_book *book = &lights->book;
    for (size_t i = 0; i < book->rules.count; i++) {
        if (lk_rule_matches(book, i, draft->light.name, draft->light.node_name) &&
            !take_rule(lights, book, book->rules.items[i], draft)) {
            return false;
        }
    }
    if (draft->settings.values.light.off) {
        return true;
    }
    if (!set_place(context, draft) || !set_shape(context, draft) ||
        !set_falloff(context, &lights->conventions, draft) || !set_intensity(lights, draft)) {
        return false;
    }
    lk_scene_data *scene = lights->importer->scene;
    scene->lights[scene->light_count++] = draft->light;
    return true;
}

bool lk_add_new_light(lk_light_importer *lights, const lk_rule_book *book, const lk_rule *rule) {
    static const lk_scene_light blanks[] = {
        [LK_LIGHT_TYPE_POINT] = {.kind = LK_SCENE_POINT},
        [LK_LIGHT_TYPE_SPOT] = {.kind = LK_SCENE_SPOT, .outer_cone = (float)(M_PI / 4)},
        [LK_LIGHT_TYPE_SUN] = {.kind = LK_SCENE_SUN},
        [LK_LIGHT_TYPE_RECTANGLE] = {.kind = LK_SCENE_RECTANGLE, .width = 1, .height = 1},
        [LK_LIGHT_TYPE_DISC] = {.kind = LK_SCENE_DISC, .width = 1, .height = 1},
    };
    lk_context *context = lights->importer->context;
    const lk_light_settings *given = &rule->values.light;
    lk_light_draft draft = {.light = blanks[given->type], .color = {1, 1, 1}};
    draft.light.name = draft.light.node_name =
        lk_format(context, &lights->importer->scene->arena, "%s", rule->pattern);
    if (given->type == LK_LIGHT_TYPE_DISC && given->radius > 0) {
        draft.light.width = 2 * given->radius;
    }
    uint32_t unsuited = LK_LIGHT_BIT(angle) | LK_LIGHT_BIT(width) | LK_LIGHT_BIT(height) |
                        LK_LIGHT_BIT(inner_cone) | LK_LIGHT_BIT(outer_cone) |
                        (given->ies ? 0 : LK_LIGHT_BIT(direction));
    if (!(rule->given & LK_LIGHT_BIT(type)) && (rule->given & unsuited)) {
        lk_fail(context, LK_ERROR_INPUT, "its keys are not a point light's; give it a \"type\"");
    } else if (given->ies && given->type > LK_LIGHT_TYPE_SPOT) {
        lk_fail(context, LK_ERROR_INPUT, "only a point or spot light takes an IES file");
    }
    return (!lk_failed(context) && take_rule(lights, book, *rule, &draft) &&
            lk_finish_light(lights, &draft)) ||
           lk_blame_rule(context, LK_NEW_LIGHTS, rule->pattern);
}
