// The public light meter.
#include "bake/studio.h"

#include <math.h>

static bool check_points(lk_context *context, const lk_sample_point *points, size_t count) {
    for (size_t i = 0; i < count; i++) {
        bool finite = true;
        bool directed = false;
        for (int axis = 0; axis < 3; axis++) {
            finite &= isfinite(points[i].position[axis]) && isfinite(points[i].normal[axis]);
            directed |= points[i].normal[axis] != 0;
        }
        if (!finite || !directed) {
            return lk_fail(context, LK_ERROR_INPUT, "point %zu: %s", i,
                           finite ? "its normal is zero" : "a number is not finite");
        }
    }
    return true;
}

bool lk_bake_sample(const lk_bake *bake, const lk_sample_point *points, size_t count,
                    lk_sample_result *results, lk_error *error) {
    lk_context context = {0};
    lk_studio studio = {0};
    if (lk_require(&context, bake, "bake") && count > 0 && lk_require(&context, points, "points") &&
        lk_require(&context, results, "results") && check_points(&context, points, count) &&
        lk_require_light(&context, bake) &&
        lk_furnish_studio(&context, bake, LK_FINEST_TO_SEE, &studio)) {
        lk_baked_scene view = lk_view_bake(bake, &studio);
        lk_read_meter(&context, &view, points, count, results);
    }
    lk_close_studio(&studio);
    return lk_finish_call(&context, error);
}
