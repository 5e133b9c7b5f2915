// Units of intensity, and colour temperatures.
#ifndef LK_SCENE_LIGHT_UNITS_H
#define LK_SCENE_LIGHT_UNITS_H

#include "scene/settings.h"

// What turns a number in `unit` into this light's `intensity`. 0 if such a light has no such unit.
// `profile` may be NULL.
double lk_unit_factor(lk_light_unit unit, const lk_scene_light *light,
                      const lk_light_profile *profile);

// Of a rectangle or disc, in m².
double lk_area_of_light(const lk_scene_light *light);

// Linear Rec. 709, with a luminance of 1.
void lk_black_body_color(double kelvin, double color[3]);

#endif
