// From another engine's lights and materials to glTF's.
#ifndef LK_SCENE_ENGINES_H
#define LK_SCENE_ENGINES_H

#include "scene/settings.h"

// At the peak of the eye's sensitivity, which Blender's exporter takes for all light.
#define LK_LUMENS_PER_WATT 683

// Whether a row of the scene's table is a field of its conventions.
bool lk_is_convention(const lk_setting *setting);

// Changes what the settings or their engine have a word on.
void lk_update_conventions(const lk_setting_values *values, lk_conventions *conventions);

// A rule of a settings file in metres, glTF's axes and linear colours, with its unit named.
lk_rule lk_convert_rule(const lk_setting_values *values, lk_rule_kind kind, lk_rule rule);

#endif
