#include "import/accessors.h"

#include "import/constants.h"
#include "import/document.h"

#include <math.h>

static json_t *bound_number(const lk_gltf_accessor *values, double bound) {
    double finite = isfinite(bound) ? bound : 0;
    return values->component_type == LK_GL_FLOAT ? json_real(finite)
                                                 : json_integer((json_int_t)finite);
}

// glTF's bounds are of the numbers as stored, whether or not the accessor is normalized.
void lk_gltf_add_bounds(lk_context *context, json_t *accessor, const lk_gltf_accessor *values,
                        const uint32_t *numbers, uint32_t count) {
    for (uint32_t component = 0; component < values->components; component++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < count; i++) {
            size_t offset = (numbers ? numbers[i] : i) * values->element_size;
            double number = lk_gltf_stored_number(values, values->elements + offset, component);
            low = number < low ? number : low;
            high = number > high ? number : high;
        }
        lk_append_item(context, accessor, "min", bound_number(values, low));
        lk_append_item(context, accessor, "max", bound_number(values, high));
    }
}
