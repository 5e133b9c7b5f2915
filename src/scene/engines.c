#include "scene/engines.h"

#include "scene/space.h"
#include "scene/srgb.h"

#include <math.h>
#include <string.h>

typedef struct preset {
    lk_light_unit unit;
    lk_color_space colors;
    lk_falloff falloff;
    float luminance; // cd/m² for an emission or sky of 1
} preset;

static const preset presets[] = {
    [LK_ENGINE_GLTF] = {LK_UNIT_AUTO, LK_COLORS_LINEAR, LK_FALLOFF_AUTO, 1},
    [LK_ENGINE_UNITY] = {LK_UNIT_ENERGY, LK_COLORS_SRGB, LK_FALLOFF_SQUARED, 1},
    [LK_ENGINE_UNREAL] = {LK_UNIT_CANDELA, LK_COLORS_SRGB, LK_FALLOFF_SQUARED, 1},
    [LK_ENGINE_GODOT] = {LK_UNIT_ENERGY, LK_COLORS_SRGB, LK_FALLOFF_SQUARED, 1},
    [LK_ENGINE_BLENDER] = {LK_UNIT_WATTS, LK_COLORS_LINEAR, LK_FALLOFF_AUTO, LK_LUMENS_PER_WATT},
};

static const preset *preset_of(const lk_setting_values *values) {
    return &presets[values->space.engine];
}

static float in_metres(const lk_setting_values *values, float length) {
    return (float)(length * lk_convert_bare_numbers(values->space).metres);
}

bool lk_is_convention(const lk_setting *setting) {
    return setting->offset - offsetof(lk_setting_values, conventions) < sizeof(lk_conventions);
}

void lk_update_conventions(const lk_setting_values *values, lk_conventions *conventions) {
    lk_conventions given = values->conventions;
    given.sky_reach = in_metres(values, given.sky_reach);
    given.falloff = given.falloff ? given.falloff : preset_of(values)->falloff;
    if (lk_is_given(values, &values->space.engine)) {
        conventions->falloff = given.falloff;
        conventions->luminance = preset_of(values)->luminance;
    }
    lk_setting_table table = lk_scene_settings();
    for (size_t i = 0; i < table.count; i++) {
        const lk_setting *row = &table.rows[i];
        if (values->given[i] && lk_is_convention(row)) {
            size_t offset = row->offset - offsetof(lk_setting_values, conventions);
            memcpy((char *)conventions + offset, (const char *)&given + offset, row->size);
        }
    }
}

static void make_linear(const lk_setting_values *values, float color[3]) {
    lk_color_space space = values->color_space ? values->color_space : preset_of(values)->colors;
    for (int i = 0; i < 3; i++) {
        if (space == LK_COLORS_SRGB) {
            color[i] = lk_linear_from_srgb(color[i]);
        } else if (space == LK_COLORS_GAMMA_2_2) {
            color[i] = powf(color[i], 2.2f);
        }
    }
}

static void convert_intensity(const lk_setting_values *values, lk_rule *rule) {
    lk_light_settings *light = &rule->values.light;
    if (lk_is_given(values, &values->light_unit_factor)) {
        light->intensity *= values->light_unit_factor;
    }
    light->unit = light->unit ? light->unit : values->light_unit;
    light->unit = light->unit ? light->unit : preset_of(values)->unit;
    if (light->unit == LK_UNIT_LUMENS && values->space.engine == LK_ENGINE_UNREAL) {
        light->unit = LK_UNIT_CONE_LUMENS;
    }
    if (rule->given & LK_LIGHT_BIT(intensity)) {
        rule->given |= LK_LIGHT_BIT(unit);
    }
}

static void convert_places(const lk_setting_values *values, lk_light_settings *light) {
    float *lengths[] = {&light->range, &light->fade_start, &light->radius, &light->width,
                        &light->height};
    for (size_t i = 0; i < LK_COUNT_OF(lengths); i++) {
        *lengths[i] = in_metres(values, *lengths[i]);
    }
    lk_conversion conversion = lk_convert_bare_numbers(values->space);
    lk_convert_point(&conversion, light->position);
    conversion.metres = 1;
    lk_convert_point(&conversion, light->direction);
    lk_convert_point(&conversion, light->x_axis);
}

lk_rule lk_convert_rule(const lk_setting_values *values, lk_rule_kind kind, lk_rule rule) {
    if (kind == LK_MATERIAL_RULES) {
        make_linear(values, rule.values.material.albedo);
    } else if (kind != LK_NODE_RULES) {
        make_linear(values, rule.values.light.color);
        convert_intensity(values, &rule);
        convert_places(values, &rule.values.light);
    }
    return rule;
}

bool lk_fill_sky_desc(const lk_settings *settings, lk_sky_desc *desc) {
    const lk_setting_values *values = &settings->values;
    bool has_color = lk_is_given(values, values->sky_color);
    bool has_intensity = lk_is_given(values, &values->sky_intensity);
    bool has_image = values->sky_image && values->sky_image[0];
    float plain = has_image || has_intensity ? 1.0f : 0.0f;
    float intensity = (has_intensity ? values->sky_intensity : 1.0f) * preset_of(values)->luminance;

    *desc = (lk_sky_desc){.rotation = values->sky_rotation};
    for (int i = 0; i < 3; i++) {
        desc->color[i] = (has_color ? values->sky_color[i] : plain) * intensity;
        // To a desc, black with an image would mean white.
        if (has_image && desc->color[i] > 0) {
            desc->path = values->sky_image;
        }
    }
    return has_color || has_intensity || values->sky_image;
}
