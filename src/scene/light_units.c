#include "scene/light_units.h"

#include "scene/engines.h"

#include <math.h>

double lk_area_of_light(const lk_scene_light *light) {
    return (double)light->width * light->height * (light->kind == LK_SCENE_DISC ? M_PI / 4 : 1);
}

// For an `intensity` of 1.
static double lumens_of(lk_light_unit unit, const lk_scene_light *light,
                        const lk_light_profile *profile) {
    if (lk_is_area_light(light)) {
        return M_PI * lk_area_of_light(light);
    }
    if (profile) {
        return profile->solid_angle;
    }
    bool in_cone = unit == LK_UNIT_CONE_LUMENS && light->kind == LK_SCENE_SPOT;
    return in_cone ? 2 * M_PI * (1 - cos((double)light->outer_cone)) : 4 * M_PI;
}

double lk_unit_factor(lk_light_unit unit, const lk_scene_light *light,
                      const lk_light_profile *profile) {
    bool is_area = lk_is_area_light(light);
    bool is_sun = light->kind == LK_SCENE_SUN;
    switch (unit) {
    case LK_UNIT_CANDELA:
    case LK_UNIT_LUX:
        return is_area ? 1 / lk_area_of_light(light) : 1;
    case LK_UNIT_NITS:
        return is_area;
    case LK_UNIT_LUMENS:
    case LK_UNIT_CONE_LUMENS:
        return is_sun ? 0 : 1 / lumens_of(unit, light, profile);
    case LK_UNIT_WATTS: // for each m², from a sun
        return LK_LUMENS_PER_WATT / (is_sun ? 1 : lumens_of(unit, light, profile));
    case LK_UNIT_ENERGY:
        return is_area ? 1 : M_PI;
    default:
        return 1;
    }
}

// The Planckian locus in CIE 1960 coordinates, after Krystek 1985.
void lk_black_body_color(double kelvin, double color[3]) {
    static const double rgb_from_xyz[3][3] = {{3.2409699, -1.5373832, -0.4986108},
                                              {-0.9692436, 1.8759675, 0.0415551},
                                              {0.0556301, -0.2039770, 1.0569715}};
    double t = kelvin;
    double u = (0.860117757 + 1.54118254e-4 * t + 1.28641212e-7 * t * t) /
               (1 + 8.42420235e-4 * t + 7.08145163e-7 * t * t);
    double v = (0.317398726 + 4.22806245e-5 * t + 4.20481691e-8 * t * t) /
               (1 - 2.89741816e-5 * t + 1.61456053e-7 * t * t);
    double x = 1.5 * u / v;
    double z = (2 - 0.5 * u - 5 * v) / v;
    for (int i = 0; i < 3; i++) {
        color[i] = fmax(rgb_from_xyz[i][0] * x + rgb_from_xyz[i][1] + rgb_from_xyz[i][2] * z, 0);
    }
}
