#include "scene/space.h"

#include <math.h>
#include <string.h>

// As the engines' glTF tools do it: Blender's take (x, z, -y), Unity's (-x, y, z) and Unreal's
// (x, z, y).
static const double turns[][3][3] = {
    [LK_AXES_Y_UP] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
    [LK_AXES_Z_UP] = {{1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
    [LK_AXES_Y_UP_LEFT_HANDED] = {{-1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
    [LK_AXES_Z_UP_LEFT_HANDED] = {{1, 0, 0}, {0, 0, 1}, {0, 1, 0}},
};

static const lk_space engines[] = {
    [LK_ENGINE_GLTF] = {.scale = 1, .axes = LK_AXES_Y_UP},
    [LK_ENGINE_UNITY] = {.scale = 1, .axes = LK_AXES_Y_UP_LEFT_HANDED},
    [LK_ENGINE_UNREAL] = {.scale = 0.01f, .axes = LK_AXES_Z_UP_LEFT_HANDED},
    [LK_ENGINE_GODOT] = {.scale = 1, .axes = LK_AXES_Y_UP},
    [LK_ENGINE_BLENDER] = {.scale = 1, .axes = LK_AXES_Z_UP},
};

bool lk_check_space(lk_context *context, lk_space space) {
    if ((size_t)space.engine >= LK_COUNT_OF(engines) || (size_t)space.axes >= LK_COUNT_OF(turns)) {
        return lk_fail(context, LK_ERROR_ARGUMENT, "its space has no such engine or axes");
    }
    return space.scale == 0 || (space.scale >= 1e-9f && space.scale <= 1e9f) ||
           lk_fail(context, LK_ERROR_ARGUMENT, "scale must be a number from 1e-9 to 1e9");
}

// The float nearest to 0.01 is off by 0.2 mm in 10 km, so a scale is rounded to what was written.
static double as_written(double scale) {
    double shift = pow(10, 6 - floor(log10(scale)));
    return round(scale * shift) / shift;
}

lk_conversion lk_convert_bare_numbers(lk_space space) {
    const lk_space *engine = &engines[space.engine];
    lk_conversion conversion = {.metres =
                                    as_written(space.scale > 0 ? space.scale : engine->scale)};
    memcpy(conversion.turn, turns[space.axes ? space.axes : engine->axes], sizeof conversion.turn);
    return conversion;
}

lk_conversion lk_convert_stated_numbers(lk_space space) {
    space.engine = LK_ENGINE_GLTF;
    return lk_convert_bare_numbers(space);
}

void lk_convert_point(const lk_conversion *conversion, double point[3]) {
    double given[3];
    memcpy(given, point, sizeof given);
    for (int axis = 0; axis < 3; axis++) {
        const double *row = conversion->turn[axis];
        point[axis] =
            conversion->metres * (row[0] * given[0] + row[1] * given[1] + row[2] * given[2]);
    }
}

// The matrix becomes turn × matrix × turn⁻¹, and a turn's inverse is its transpose.
void lk_convert_placement(const lk_conversion *conversion, double matrix[16]) {
    lk_conversion turn = *conversion;
    turn.metres = 1;
    for (int row = 0; row < 3; row++) {
        double along[] = {matrix[row], matrix[4 + row], matrix[8 + row]};
        lk_convert_point(&turn, along);
        for (int column = 0; column < 3; column++) {
            matrix[4 * column + row] = along[column];
        }
    }
    for (int column = 0; column < 4; column++) {
        lk_convert_point(column < 3 ? &turn : conversion, matrix + 4 * column);
    }
}
