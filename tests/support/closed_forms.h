// Irradiance from geometry alone.
#ifndef TESTS_SUPPORT_CLOSED_FORMS_H
#define TESTS_SUPPORT_CLOSED_FORMS_H

#include "support/stage.h"

// From a quad of 1 cd/m² that is wholly above the point's horizon (Lambert 1760).
float lux_from_quad(quad q, lk_vec3 point, lk_vec3 normal);

// The same for a point that faces up.
float level_lux_from_quad(quad q, lk_vec3 point);

// From a lamp of 1 cd, on a point that faces up.
float level_lux_from_lamp(lk_vec3 lamp, lk_vec3 point);

// The share of a disc on one side of a line, which passes `offset` radii from its centre.
float share_of_disc(float offset);

#endif
