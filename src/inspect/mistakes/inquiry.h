// What the searches for mistakes share.
#ifndef LK_INSPECT_MISTAKES_INQUIRY_H
#define LK_INSPECT_MISTAKES_INQUIRY_H

#include "atlas/points.h"
#include "inspect/mistakes/mistakes.h"
#include "inspect/shade.h"

enum {
    LK_MOST_NAMED = 3, // culprits of one kind; the rest are only counted
};

// Such as "node 'Wall'" or "node 7". A long name is cut.
typedef struct lk_label {
    char text[56];
} lk_label;

lk_label lk_label_instance(const lk_scene_data *scene, const lk_scene_instance *instance);
lk_label lk_label_light(const lk_scene_data *scene, const lk_scene_light *light);

typedef struct lk_extents {
    lk_interval along[3];
} lk_extents;

// A box around each instance, or NULL on failure.
lk_extents *lk_bound_instances(lk_context *context, lk_arena *arena, const lk_scene_data *scene);

static inline double lk_extent_along(const lk_extents *box, int axis) {
    return box->along[axis].high - box->along[axis].low;
}

static inline double lk_greatest_extent(const lk_extents *box) {
    return lk_greater(lk_extent_along(box, 0),
                      lk_greater(lk_extent_along(box, 1), lk_extent_along(box, 2)));
}

// A point of a surface that should have light.
typedef struct lk_spot {
    uint32_t triangle;
    lk_vec3 position, normal;
    float clearance; // how far from the surface a ray must start
    float light;     // -1 on a hidden face
} lk_spot;

typedef struct lk_inquiry {
    lk_context *context;
    const lk_baked_scene *bake;
    lk_data data;
    lk_arena arena;
    lk_spot *spots; // the same number on each lightmapped mesh, one mesh after another
    size_t spot_count;
    uint32_t spots_each;
    lk_extents *boxes; // made when first needed
    float darkness;    // light up to this is as good as none
} lk_inquiry;

// False on failure, and if no mesh has texels.
bool lk_spread_spots(lk_inquiry *inquiry);

// Around each instance, or NULL on failure.
const lk_extents *lk_boxes_for_inquiry(lk_inquiry *inquiry);

// The brightness of the lightmap, or -1 where there is none.
float lk_light_at(const lk_inquiry *inquiry, uint32_t triangle, float u, float v);

// `side` is 1 for the front and -1 for the back.
static inline lk_ray lk_ray_from_spot(const lk_spot *spot, float side, lk_vec3 direction) {
    return lk_endless_ray(lk_add_scaled(spot->position, spot->normal, side * spot->clearance),
                          direction);
}

// One of `count` directions spread evenly over a cone, whose edge has this cosine.
lk_vec3 lk_direction_in_cone(lk_vec3 axis, float cosine, uint32_t number, uint32_t count);

// The nearest hits, or NULL on failure. Of two faces back to back, a ray meets the front.
lk_hit *lk_cast_for_inquiry(lk_inquiry *inquiry, lk_ray *rays, size_t count);

// Whether the ray met something that lets no light through.
bool lk_is_stopped(const lk_inquiry *inquiry, lk_hit hit);

// NULL for LK_NONE.
static inline const lk_scene_instance *lk_instance_at(const lk_inquiry *inquiry,
                                                      uint32_t triangle) {
    const lk_baked_scene *bake = inquiry->bake;
    return triangle == LK_NONE
               ? NULL
               : &bake->scene->instances[bake->world->provenances[triangle].instance];
}

// The instance that stopped the most rays, or NULL. It takes time in the square of `count`.
const lk_scene_instance *lk_commonest_blocker(const lk_inquiry *inquiry, const lk_hit *hits,
                                              size_t count);

// Each warns of one kind of mistake, and says whether it found any.
bool lk_find_inside_out_faces(lk_inquiry *inquiry);
bool lk_find_shut_in_lamps(lk_inquiry *inquiry);
bool lk_find_sky_dome(lk_inquiry *inquiry);

// `is_explained`: a mistake has been found that may be the cause.
void lk_explain_darkness(lk_inquiry *inquiry, bool is_explained);

#endif
