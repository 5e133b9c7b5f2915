// From another engine's units and axes to glTF's.
#ifndef LK_SCENE_SPACE_H
#define LK_SCENE_SPACE_H

#include "base/context.h"

// A point in glTF's space is `metres` × `turn` × the point.
typedef struct lk_conversion {
    double metres;
    double turn[3][3]; // rows; it mirrors if the handedness differs
} lk_conversion;

// Holds a caller's struct to its ranges.
bool lk_check_space(lk_context *context, lk_space space);

// For numbers that state no units or axes, such as those of a settings file.
lk_conversion lk_convert_bare_numbers(lk_space space);

// For a file that has already been read by its own units and axes.
lk_conversion lk_convert_stated_numbers(lk_space space);

void lk_convert_point(const lk_conversion *conversion, double point[3]);

// A matrix, column by column, that works in the one space becomes one that works in glTF's.
void lk_convert_placement(const lk_conversion *conversion, double matrix[16]);

#endif
