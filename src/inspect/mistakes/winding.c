// A face is inside out if its back is where one would stand to see it, and its front is not.
#include "inspect/mistakes/inquiry.h"

enum {
    RAYS = 8, // on each side of a spot
    FEWEST_SPOTS = 2,
};

static const float LEVEL = 0.7f;        // of a normal's Y
static const float VIEW_COSINE = 0.25f; // grazing rays tell little
static const float LEAST_SHARE = 0.1f;  // of a mesh's spots
static const float LIT_OVER_DARK = 10;
static const float CLOSE = 0.15f;    // metres
static const double ROOM_HEIGHT = 2; // metres

// Counts of rays.
typedef struct outlook {
    int escaped, own, backs, lit, close;
} outlook;

static outlook look(const lk_inquiry *inquiry, const lk_spot *spot, const lk_hit *hits) {
    outlook seen = {0};
    for (const lk_hit *hit = hits; hit < hits + RAYS; hit++) {
        if (hit->triangle == LK_NONE) {
            seen.escaped++;
            continue;
        }
        seen.own +=
            lk_instance_at(inquiry, hit->triangle) == lk_instance_at(inquiry, spot->triangle);
        seen.close += hit->t < CLOSE;
        seen.backs += hit->back != 0;
        seen.lit += !hit->back && lk_light_at(inquiry, hit->triangle, hit->u, hit->v) >
                                      LIT_OVER_DARK * inquiry->darkness;
    }
    return seen;
}

static bool is_inside_out(const lk_inquiry *inquiry, const lk_spot *spot, const lk_hit *hits) {
    outlook front = look(inquiry, spot, hits), back = look(inquiry, spot, hits + RAYS);
    if (back.close > RAYS / 4) {
        // Nobody stands behind it. Leaves and layers are often this tightly packed.
        return false;
    }
    bool faces_down = spot->normal.y < -LEVEL;
    if (front.escaped == RAYS) {
        // A floor that is upside down has nothing below it, and open space above.
        return faces_down && back.backs == 0 && back.own == 0;
    }
    if (front.close == RAYS && back.backs == 0 && back.lit > RAYS / 2) {
        // It is turned to the wall, with its back to the room.
        return true;
    }
    if (front.escaped > 0 || front.own < RAYS / 2) {
        return false;
    }
    if (front.backs >= RAYS / 2) {
        // It looks into its own solid. So does a wall behind a cupboard, with the void at its back.
        return back.backs == 0 && (back.lit >= RAYS / 4 || faces_down);
    }
    return spot->light <= inquiry->darkness && front.lit == 0 &&
           back.escaped + back.lit >= RAYS / 2;
}

// `ahead` is what lies along the spot's normal.
static bool is_suspect(const lk_inquiry *inquiry, const lk_spot *spot, lk_hit ahead) {
    if (spot->triangle >= inquiry->bake->world->opaque_count ||
        inquiry->data.shadings[spot->triangle].twin != LK_NONE) {
        return false;
    }
    if (ahead.triangle == LK_NONE) {
        return spot->normal.y < -LEVEL;
    }
    return ahead.back || ahead.t < CLOSE || spot->light <= inquiry->darkness;
}

// Marks the spots that are worth a closer look, and returns their rays' hits.
static const lk_hit *examine_spots(lk_inquiry *inquiry, bool *suspects) {
    lk_ray *rays =
        LK_NEW(inquiry->context, &inquiry->arena, lk_ray, 2 * RAYS * inquiry->spot_count);
    for (size_t i = 0; rays && i < inquiry->spot_count; i++) {
        rays[i] = lk_ray_from_spot(&inquiry->spots[i], 1, inquiry->spots[i].normal);
    }
    const lk_hit *ahead = rays ? lk_cast_for_inquiry(inquiry, rays, inquiry->spot_count) : NULL;
    size_t count = 0;
    for (size_t i = 0; ahead && i < inquiry->spot_count; i++) {
        const lk_spot *spot = &inquiry->spots[i];
        suspects[i] = is_suspect(inquiry, spot, ahead[i]);
        for (uint32_t ray = 0; suspects[i] && ray < 2 * RAYS; ray++) {
            float side = ray < RAYS ? 1 : -1;
            lk_vec3 axis = lk_scale(spot->normal, side);
            rays[count++] = lk_ray_from_spot(
                spot, side, lk_direction_in_cone(axis, VIEW_COSINE, ray % RAYS, RAYS));
        }
    }
    return ahead ? lk_cast_for_inquiry(inquiry, rays, count) : NULL;
}

static bool holds(const lk_extents *box, const double point[3]) {
    bool is_within = true;
    for (int axis = 0; axis < 3; axis++) {
        is_within &= point[axis] > box->along[axis].low && point[axis] < box->along[axis].high;
    }
    return is_within;
}

// A dark room is the same shape as a solid that is inside out, but it has things in it.
static bool is_room(lk_inquiry *inquiry, const lk_scene_instance *instance) {
    const lk_scene_data *scene = inquiry->bake->scene;
    const lk_extents *boxes = lk_boxes_for_inquiry(inquiry);
    const lk_extents *room = boxes ? &boxes[instance - scene->instances] : NULL;
    if (!room || lk_extent_along(room, 1) < ROOM_HEIGHT) {
        return false;
    }
    for (uint32_t i = 0; i < scene->light_count; i++) {
        if (scene->lights[i].kind != LK_SCENE_SUN && holds(room, scene->lights[i].position)) {
            return true;
        }
    }
    for (uint32_t i = 0; i < scene->instance_count; i++) {
        const lk_interval *along = boxes[i].along;
        if (scene->instances[i].lod == instance->lod &&
            holds(room, (double[]){along[0].low, along[1].high, along[2].low}) &&
            holds(room, (double[]){along[0].high, along[1].high, along[2].high})) {
            return true;
        }
    }
    return false;
}

bool lk_find_inside_out_faces(lk_inquiry *inquiry) {
    bool *suspects = LK_NEW(inquiry->context, &inquiry->arena, bool, inquiry->spot_count);
    const lk_hit *hits = suspects ? examine_spots(inquiry, suspects) : NULL;
    uint32_t found = 0;
    for (size_t first = 0; hits && first < inquiry->spot_count; first += inquiry->spots_each) {
        uint32_t count = 0, lit = 0;
        for (size_t i = first; i < first + inquiry->spots_each; i++) {
            count += suspects[i] && is_inside_out(inquiry, &inquiry->spots[i], hits);
            hits += suspects[i] ? 2 * RAYS : 0;
            lit += inquiry->spots[i].light > inquiry->darkness;
        }
        const lk_scene_instance *instance = lk_instance_at(inquiry, inquiry->spots[first].triangle);
        bool is_guilty = count >= FEWEST_SPOTS &&
                         (float)count >= LEAST_SHARE * (float)inquiry->spots_each &&
                         !(2 * lit < inquiry->spots_each && is_room(inquiry, instance));
        if (is_guilty && found++ < LK_MOST_NAMED) {
            lk_warn(inquiry->context,
                    "%s has faces that are inside out, so its lightmap is of the side that is not "
                    "seen; flip them, as Blender's Mesh > Normals > Recalculate Outside does",
                    lk_label_instance(inquiry->bake->scene, instance).text);
        }
    }
    if (found > LK_MOST_NAMED) {
        lk_warn(inquiry->context, "%u meshes in all have faces that are inside out", found);
    }
    return found > 0;
}
