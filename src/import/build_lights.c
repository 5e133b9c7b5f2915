// A caller's light as one of the three glTF extensions. What those have no place for goes into its
// extras.luxkiln.
#include "import/document.h"
#include "import/ies.h"
#include "import/lights.h"
#include "import/maxima.h"

#include <math.h>

static double outer_cone(const lk_light_desc *desc) {
    // The nearest float to a right angle is slightly more than one.
    return desc->outer_cone == 0 ? M_PI / 4 : fmin(desc->outer_cone, M_PI / 2);
}

static void check_sizes(lk_context *context, const lk_light_desc *desc) {
    bool is_sun = desc->type == LK_LIGHT_TYPE_SUN;
    bool is_rectangle = desc->type == LK_LIGHT_TYPE_RECTANGLE;
    lk_limits none = {0, 0};
    lk_limits lengths = is_sun ? none : (lk_limits){0, LK_MAX_DISTANCE};
    lk_limits sides = {LK_LEAST_LIGHT_SIDE, LK_MAX_DISTANCE};
    lk_check_number(context, is_sun ? "a sun's range" : "range", desc->range, lengths);
    lk_check_number(context, "fade_start", desc->fade_start, (lk_limits){0, desc->range});
    lk_check_number(context, is_sun ? "angle" : "a lamp's angle", desc->angle,
                    is_sun ? (lk_limits){0, 180} : none);
    lk_check_number(context, "width", desc->width, is_rectangle ? sides : none);
    lk_check_number(context, "height", desc->height, is_rectangle ? sides : none);
    if (is_rectangle) {
        lk_check_number(context, "a rectangle's radius", desc->radius, none);
    } else {
        lk_check_number(context, is_sun ? "a sun's radius" : "radius", desc->radius,
                        desc->type == LK_LIGHT_TYPE_DISC ? sides : lengths);
    }
}

static bool check_light(lk_context *context, const lk_light_desc *desc) {
    lk_check_number(context, "type", desc->type, (lk_limits){0, LK_LIGHT_TYPE_DISC});
    lk_check_floats(context, "direction", desc->direction, 3, LK_ANY_FLOAT);
    lk_check_floats(context, "x_axis", desc->x_axis, 3, LK_ANY_FLOAT);
    lk_check_floats(context, "color", desc->color, 3, LK_ZERO_TO_ONE);
    lk_check_number(context, "intensity", desc->intensity, (lk_limits){0, LK_MAX_INTENSITY});
    lk_check_number(context, "falloff", desc->falloff, (lk_limits){0, LK_FALLOFF_SMOOTHSTEP});
    lk_check_number(context, "exponent", desc->exponent != 0 ? desc->exponent : 1,
                    (lk_limits){0.01f, 100});
    check_sizes(context, desc);
    if (desc->falloff >= LK_FALLOFF_EXPONENT && desc->range == 0) {
        return LK_REFUSE(context, "its falloff needs a range");
    }
    if (desc->ies_path && desc->type != LK_LIGHT_TYPE_POINT) {
        return LK_REFUSE(context, "only a point light takes an IES file");
    }
    if (desc->type == LK_LIGHT_TYPE_SPOT) {
        lk_check_number(context, "outer_cone", desc->outer_cone, (lk_limits){0, (float)(M_PI / 2)});
        if (!(desc->inner_cone >= 0 && desc->inner_cone < outer_cone(desc))) {
            return LK_REFUSE(context, "inner_cone must be 0 or more, and less than outer_cone");
        }
    }
    return !lk_failed(context);
}

static void set_color(lk_context *context, json_t *owner, const float color[3]) {
    if (!lk_is_black(color)) {
        lk_set_member(context, owner, "color", json_pack("[fff]", color[0], color[1], color[2]));
    }
}

static void set_unless_zero(lk_context *context, json_t *owner, const char *key, double value) {
    if (value > 0) {
        lk_set_member(context, owner, key, json_real(value));
    }
}

static json_t *make_light(lk_context *context, const lk_light_desc *desc) {
    static const char *const types[] = {"point", "spot", "directional", "rect", "disk"};
    json_t *light = json_pack("{ss*sssf}", "name", desc->name, "type", types[desc->type],
                              "intensity", desc->intensity);
    set_color(context, light, desc->color);
    if (desc->type == LK_LIGHT_TYPE_RECTANGLE) {
        lk_set_member(context, light, "size", json_real(desc->height));
        lk_set_member(context, light, "rect",
                      json_pack("{sf}", "aspect", (double)desc->width / desc->height));
    } else if (desc->type == LK_LIGHT_TYPE_DISC) {
        lk_set_member(context, light, "size", json_real(2.0 * desc->radius));
    } else {
        set_unless_zero(context, light, "range", desc->range);
    }
    if (desc->type == LK_LIGHT_TYPE_SPOT) {
        lk_set_member(context, light, "spot",
                      json_pack("{sfsf}", "innerConeAngle", desc->inner_cone, "outerConeAngle",
                                outer_cone(desc)));
    }
    return light;
}

// Also fills in the node's `reference` to it. NULL if the file cannot be used.
static json_t *make_ies_light(lk_context *context, lk_gltf *gltf, const lk_light_desc *desc,
                              json_t *reference) {
    lk_bytes file;
    lk_light_profile profile;
    if (!lk_read_ies_file(context, &gltf->arena, desc->ies_path, &file, &profile)) {
        return NULL;
    }
    lk_release(&gltf->arena, profile.numbers);
    set_unless_zero(context, reference, "multiplier", desc->intensity / profile.peak);
    set_color(context, reference, desc->color);
    return json_pack("{ss*sIss}", "name", desc->name, "bufferView",
                     lk_append_view(context, gltf, file, 0), "mimeType", LK_IES_MEDIA_TYPE);
}

static void add_extras(lk_context *context, const lk_light_desc *desc, json_t *light) {
    json_t *settings = json_object();
    set_unless_zero(context, settings, "radius",
                    desc->type == LK_LIGHT_TYPE_DISC ? 0 : desc->radius);
    set_unless_zero(context, settings, "angle", desc->angle);
    set_unless_zero(context, settings, "range", json_object_get(light, "range") ? 0 : desc->range);
    set_unless_zero(context, settings, "exponent", desc->exponent);
    set_unless_zero(context, settings, "fade_start", desc->fade_start);
    if (desc->falloff) {
        lk_set_member(context, settings, "falloff", json_string(lk_falloff_names[desc->falloff]));
    }
    if (json_object_size(settings) > 0) {
        lk_set_member(context, light, "extras", json_pack("{sO}", "luxkiln", settings));
    }
    json_decref(settings);
}

json_t *lk_gltf_define_light(lk_context *context, lk_gltf *gltf, const lk_light_desc *desc) {
    if (!check_light(context, desc)) {
        return NULL;
    }
    const char *extension =
        desc->type >= LK_LIGHT_TYPE_RECTANGLE ? LK_AREA_LIGHTS : LK_PUNCTUAL_LIGHTS;
    extension = desc->ies_path ? LK_IES_LIGHTS : extension;
    json_t *reference = json_object();
    json_t *light =
        desc->ies_path ? make_ies_light(context, gltf, desc, reference) : make_light(context, desc);
    if (lk_failed(context)) {
        json_decref(light);
        json_decref(reference);
        return NULL;
    }
    add_extras(context, desc, light);
    json_t *library = lk_ensure_extension(context, gltf, gltf->root, extension);
    lk_set_member(context, reference, "light",
                  json_integer(lk_append_item(context, library, "lights", light)));
    return json_pack("{so}", extension, reference);
}
