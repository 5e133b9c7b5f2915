// A dome or a box that an engine draws as the sky, and that here shuts the real sky out.
#include "inspect/mistakes/inquiry.h"

enum {
    CORNERS = 4,
    RAYS_EACH = 32,
    RAYS = CORNERS * RAYS_EACH,
};

static const double LEAST_HEADROOM = 10; // metres; with less it is a roof
static const float LOWEST_SINE = 0.1f;   // of the rays above the horizon

static bool has_sun(const lk_scene_data *scene) {
    for (uint32_t i = 0; i < scene->light_count; i++) {
        if (scene->lights[i].kind == LK_SCENE_SUN && !lk_is_black(scene->lights[i].intensity)) {
            return true;
        }
    }
    return false;
}

// Bounds all that is small beside the scene's height. False unless there is far more room above.
static bool bound_contents(const lk_inquiry *inquiry, const lk_extents *boxes,
                           lk_extents *contents) {
    const lk_world *world = inquiry->bake->world;
    *contents = (lk_extents){{LK_EMPTY_INTERVAL, LK_EMPTY_INTERVAL, LK_EMPTY_INTERVAL}};
    for (uint32_t i = 0; i < inquiry->bake->scene->instance_count; i++) {
        bool is_small = lk_greatest_extent(&boxes[i]) < (world->high.y - world->low.y) / 2;
        for (int axis = 0; is_small && axis < 3; axis++) {
            lk_include(&contents->along[axis], boxes[i].along[axis].low);
            lk_include(&contents->along[axis], boxes[i].along[axis].high);
        }
    }
    double height = lk_extent_along(contents, 1);
    double headroom = world->origin[1] + world->high.y - contents->along[1].high;
    return height >= 0 && headroom >= lk_greater(height, LEAST_HEADROOM);
}

// What stops every ray upwards from the upper corners of the contents, or NULL.
static const lk_scene_instance *find_cover(lk_inquiry *inquiry, const lk_extents *contents) {
    lk_ray *rays = LK_NEW(inquiry->context, &inquiry->arena, lk_ray, RAYS);
    const lk_interval *along = contents->along;
    for (uint32_t i = 0; rays && i < RAYS; i++) {
        double corner[3] = {i & 1 ? along[0].low : along[0].high, along[1].high + 0.1,
                            i & 2 ? along[2].low : along[2].high};
        rays[i] = lk_endless_ray(lk_world_point(inquiry->bake->world, corner),
                                 lk_direction_in_cone(lk_vec(0, 1, 0), LOWEST_SINE, i, RAYS));
    }
    const lk_hit *hits = rays ? lk_cast_for_inquiry(inquiry, rays, RAYS) : NULL;
    bool is_covered = hits != NULL;
    for (uint32_t i = 0; is_covered && i < RAYS; i++) {
        is_covered = lk_is_stopped(inquiry, hits[i]);
    }
    return is_covered ? lk_commonest_blocker(inquiry, hits, RAYS) : NULL;
}

bool lk_find_sky_dome(lk_inquiry *inquiry) {
    const lk_scene_data *scene = inquiry->bake->scene;
    bool is_sunny = has_sun(scene);
    if (!is_sunny && (lk_is_black(scene->sky.color) || scene->sky_reach > 0)) {
        return false;
    }
    const lk_extents *boxes = lk_boxes_for_inquiry(inquiry);
    lk_extents contents;
    const lk_scene_instance *dome =
        boxes && bound_contents(inquiry, boxes, &contents) ? find_cover(inquiry, &contents) : NULL;
    if (dome) {
        lk_warn(inquiry->context,
                "%s covers the whole scene and blocks the %s; if it is a sky dome, set its role to "
                "\"ignored\", or to \"probes\" with no_shadow to keep it in pictures",
                lk_label_instance(scene, dome).text, is_sunny ? "sun" : "sky");
    }
    return dome != NULL;
}
