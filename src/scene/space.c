#include "scene/space.h"

#include <string.h>

// Each is what that kind of engine's glTF exporter does.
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

lk_conversion lk_convert_bare_numbers(lk_space space) {
    const lk_space *engine = &engines[space.engine];
    lk_conversion conversion = {.metres = space.scale > 0 ? space.scale : engine->scale};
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
