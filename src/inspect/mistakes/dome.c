// A dome or a box that an engine draws as the sky, and that here shuts the real sky out.
#include "inspect/mistakes/inquiry.h"

enum {
    RAYS = 128,
};

static const double LEAST_WIDTH = 20; // metres; a smaller one is a room
static const double HEIGHT_OVER_REST = 2;
static const float LOWEST_SINE = 0.1f; // of the rays above the horizon

static bool has_sun(const lk_scene_data *scene) {
    for (uint32_t i = 0; i < scene->light_count; i++) {
        if (scene->lights[i].kind == LK_SCENE_SUN && !lk_is_black(scene->lights[i].intensity)) {
            return true;
        }
    }
    return false;
}

// The instance that reaches far higher than all others, and a point under it but above them.
static const lk_scene_instance *find_canopy(const lk_scene_data *scene, const lk_extents *boxes,
                                            double point[3]) {
    uint32_t top = 0;
    for (uint32_t i = 0; i < scene->instance_count; i++) {
        top = boxes[i].along[1].high > boxes[top].along[1].high ? i : top;
    }
    lk_interval rest = LK_EMPTY_INTERVAL;
    for (uint32_t i = 0; i < scene->instance_count; i++) {
        if (i != top) {
            lk_include(&rest, boxes[i].along[1].low);
            lk_include(&rest, boxes[i].along[1].high);
        }
    }
    const lk_interval *along = boxes[top].along;
    point[0] = (along[0].low + along[0].high) / 2;
    point[1] = rest.high + 0.01 * (along[1].high - rest.high);
    point[2] = (along[2].low + along[2].high) / 2;
    bool towers = scene->instance_count > 1 && lk_extent_along(&boxes[top], 0) >= LEAST_WIDTH &&
                  along[1].high - rest.low > HEIGHT_OVER_REST * (rest.high - rest.low);
    return towers ? &scene->instances[top] : NULL;
}

static bool covers(lk_inquiry *inquiry, const double point[3]) {
    lk_ray *rays = LK_NEW(inquiry->context, &inquiry->arena, lk_ray, RAYS);
    for (uint32_t i = 0; rays && i < RAYS; i++) {
        rays[i] = lk_endless_ray(lk_world_point(inquiry->bake->world, point),
                                 lk_direction_in_cone(lk_vec(0, 1, 0), LOWEST_SINE, i, RAYS));
    }
    const lk_hit *hits = rays ? lk_cast_for_inquiry(inquiry, rays, RAYS) : NULL;
    bool is_covered = hits != NULL;
    for (uint32_t i = 0; is_covered && i < RAYS; i++) {
        is_covered = lk_is_stopped(inquiry, hits[i]);
    }
    return is_covered;
}

bool lk_find_sky_dome(lk_inquiry *inquiry) {
    const lk_scene_data *scene = inquiry->bake->scene;
    bool is_sunny = has_sun(scene);
    if (!is_sunny && (lk_is_black(scene->sky.color) || scene->sky_reach > 0)) {
        return false;
    }
    const lk_extents *boxes = lk_boxes_for_inquiry(inquiry);
    double point[3];
    const lk_scene_instance *dome = boxes ? find_canopy(scene, boxes, point) : NULL;
    if (!dome || !covers(inquiry, point)) {
        return false;
    }
    lk_warn(inquiry->context,
            "%s covers the whole scene and blocks the %s; if it is a sky dome, set its role to "
            "\"ignored\", or to \"probes\" with no_shadow to keep it in pictures",
            lk_label_instance(scene, dome).text, is_sunny ? "sun" : "sky");
    return true;
}
