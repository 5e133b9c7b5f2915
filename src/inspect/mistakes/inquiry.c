#include "inspect/mistakes/inquiry.h"

#include "kernel/random.h"
#include "kernel/surface.h"

#include <stdio.h>
#include <string.h>

enum {
    LONGEST_NAME = 40,
};

static const float DARK_SHARE = 0.01f; // of the bake's mean light
static const float GOLDEN_TURN = 0.618034f;

static lk_label make_label(const char *noun, const char *name, size_t number) {
    lk_label label;
    int length = (int)strnlen(name, LONGEST_NAME);
    while (length > 0 && (name[length] & 0xc0) == 0x80) { // within a character of UTF-8
        length--;
    }
    if (name[0]) {
        snprintf(label.text, sizeof label.text, "%s '%.*s%s'", noun, length, name,
                 name[length] ? "..." : "");
    } else {
        snprintf(label.text, sizeof label.text, "%s %zu", noun, number);
    }
    return label;
}

lk_label lk_label_instance(const lk_scene_data *scene, const lk_scene_instance *instance) {
    const char *mesh = scene->meshes[instance->mesh].name;
    return instance->name[0] || !mesh[0] ? make_label("node", instance->name, instance->node)
                                         : make_label("mesh", mesh, 0);
}

lk_label lk_label_light(const lk_scene_data *scene, const lk_scene_light *light) {
    return make_label("light", light->node_name[0] ? light->node_name : light->name,
                      (size_t)(light - scene->lights));
}

static lk_extents bound_mesh(const lk_scene_mesh *mesh) {
    lk_extents box = {{LK_EMPTY_INTERVAL, LK_EMPTY_INTERVAL, LK_EMPTY_INTERVAL}};
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        const lk_scene_primitive *primitive = &mesh->primitives[i];
        for (size_t corner = 0; corner < 3 * (size_t)primitive->triangle_count; corner++) {
            const float *position = &primitive->positions[3 * (size_t)primitive->indices[corner]];
            for (int axis = 0; axis < 3; axis++) {
                lk_include(&box.along[axis], position[axis]);
            }
        }
    }
    return mesh->triangle_count > 0 ? box : (lk_extents){0};
}

lk_extents *lk_bound_instances(lk_context *context, lk_arena *arena, const lk_scene_data *scene) {
    lk_extents *meshes = LK_NEW(context, arena, lk_extents, scene->mesh_count);
    lk_extents *boxes = LK_NEW(context, arena, lk_extents, scene->instance_count);
    if (!meshes || !boxes) {
        return NULL;
    }
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        meshes[i] = bound_mesh(&scene->meshes[i]);
    }
    for (uint32_t i = 0; i < scene->instance_count; i++) {
        const lk_scene_instance *instance = &scene->instances[i];
        for (int row = 0; row < 3; row++) {
            const double *factors = instance->matrix[row];
            lk_interval *span = &boxes[i].along[row];
            *span = (lk_interval){factors[3], factors[3]};
            for (int axis = 0; axis < 3; axis++) {
                lk_interval own = meshes[instance->mesh].along[axis];
                span->low += lk_lesser(factors[axis] * own.low, factors[axis] * own.high);
                span->high += lk_greater(factors[axis] * own.low, factors[axis] * own.high);
            }
        }
    }
    return boxes;
}

float lk_light_at(const lk_inquiry *inquiry, uint32_t triangle, float u, float v) {
    return lk_is_mapped(&inquiry->data.surfaces[triangle])
               ? lk_brightness(lk_lightmap_at(inquiry->bake, triangle, u, v))
               : -1;
}

lk_vec3 lk_direction_in_cone(lk_vec3 axis, float cosine, uint32_t number, uint32_t count) {
    float height = 1 - (1 - cosine) * ((float)number + 0.5f) / (float)count;
    float radius = sqrtf(1 - height * height);
    lk_vec2 circle = lk_circle_point(lk_fraction(GOLDEN_TURN * (float)number + 0.1f));
    return lk_from_frame(lk_frame_around(axis), radius * circle.x, radius * circle.y, height);
}

lk_hit *lk_cast_for_inquiry(lk_inquiry *inquiry, lk_ray *rays, size_t count) {
    lk_hit *hits = LK_NEW(inquiry->context, &inquiry->arena, lk_hit, count);
    if (!hits || (count > 0 && !lk_device_cast(inquiry->bake->device, rays, count, hits))) {
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        hits[i] = lk_prefer_front(&inquiry->data, hits[i]);
    }
    return hits;
}

bool lk_is_stopped(const lk_inquiry *inquiry, lk_hit hit) {
    return hit.triangle != LK_NONE &&
           lk_blocking_at(&inquiry->data, hit.triangle, hit.u, hit.v) == LK_SOLID;
}

const lk_extents *lk_boxes_for_inquiry(lk_inquiry *inquiry) {
    if (!inquiry->boxes) {
        inquiry->boxes =
            lk_bound_instances(inquiry->context, &inquiry->arena, inquiry->bake->scene);
    }
    return inquiry->boxes;
}

const lk_scene_instance *lk_commonest_blocker(const lk_inquiry *inquiry, const lk_hit *hits,
                                              size_t count) {
    const lk_scene_instance *commonest = NULL;
    size_t most = 0;
    for (size_t i = 0; i < count; i++) {
        const lk_scene_instance *instance = lk_instance_at(inquiry, hits[i].triangle);
        size_t votes = 0;
        for (size_t other = i; other < count; other++) {
            votes += lk_instance_at(inquiry, hits[other].triangle) == instance;
        }
        if (votes > most && lk_is_stopped(inquiry, hits[i])) {
            most = votes;
            commonest = instance;
        }
    }
    return commonest;
}

bool lk_warn_of_lost_light(lk_context *context, const lk_baked_scene *bake) {
    lk_inquiry inquiry = {.context = context,
                          .bake = bake,
                          .data = lk_world_data(bake->world),
                          .darkness = DARK_SHARE * lk_brightness(bake->mean_light)};
    if (lk_spread_spots(&inquiry)) {
        bool has_dome = lk_find_sky_dome(&inquiry);
        bool has_lamps = lk_find_shut_in_lamps(&inquiry);
        // A dome or a room without its light is the same as a solid that is inside out.
        bool has_faces = !has_dome && !(has_lamps && inquiry.darkness == 0) &&
                         lk_find_inside_out_faces(&inquiry);
        lk_explain_darkness(&inquiry, has_dome || has_lamps || has_faces);
    }
    lk_arena_free(&inquiry.arena);
    return !lk_failed(context);
}
