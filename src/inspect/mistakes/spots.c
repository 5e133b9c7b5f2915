// One instance of each lightmapped mesh is examined, at spots spread evenly over its area.
#include "inspect/mistakes/inquiry.h"

#include "kernel/random.h"
#include "kernel/surface.h"

// The spots on each mesh follow the size of the bake, so that they stay a small part of its work.
enum {
    PIXELS_PER_SPOT = 128,
    FREE_SPOTS = 512,
    FEWEST_SPOTS = 8,
    MOST_SPOTS = 48,
};

typedef struct specimen {
    const lk_scene_instance *instance; // the mesh's first that has texels
    uint32_t number, spot_count;
    double area, passed;
} specimen;

// Returns how many meshes have one.
static uint32_t choose_specimens(const lk_inquiry *inquiry, specimen *meshes) {
    uint32_t count = 0;
    for (uint32_t triangle = 0; triangle < inquiry->bake->world->triangle_count; triangle++) {
        const lk_scene_instance *instance = lk_instance_at(inquiry, triangle);
        if (!meshes[instance->mesh].instance && lk_is_mapped(&inquiry->data.surfaces[triangle])) {
            meshes[instance->mesh] = (specimen){.instance = instance, .number = count++};
        }
    }
    return count;
}

static lk_spot make_spot(const lk_inquiry *inquiry, uint32_t triangle, uint32_t number) {
    const lk_data *data = &inquiry->data;
    lk_vec2 at = lk_triangle_point(lk_sobol(number, 0));
    float clearance =
        1e-5f * lk_length(data->triangles[triangle].corners[0]) + 1e-3f * data->params.texel_size;
    return (lk_spot){triangle, lk_position_at(data, triangle, at.x, at.y),
                     lk_normalize(lk_area_vector(data, triangle)), clearance,
                     lk_light_at(inquiry, triangle, at.x, at.y)};
}

// The first time only measures the specimens, and the second places their spots.
static void visit_triangles(const lk_inquiry *inquiry, specimen *meshes, bool places) {
    uint32_t each = inquiry->spots_each;
    for (uint32_t triangle = 0; triangle < inquiry->bake->world->triangle_count; triangle++) {
        const lk_scene_instance *instance = lk_instance_at(inquiry, triangle);
        specimen *s = &meshes[instance->mesh];
        if (s->instance != instance) {
            continue;
        }
        *(places ? &s->passed : &s->area) += lk_length(lk_area_vector(&inquiry->data, triangle));
        for (; s->spot_count < each && (s->spot_count + 0.5) * s->area < each * s->passed;
             s->spot_count++) {
            inquiry->spots[(size_t)s->number * each + s->spot_count] =
                make_spot(inquiry, triangle, s->spot_count);
        }
    }
}

bool lk_spread_spots(lk_inquiry *inquiry) {
    specimen *meshes =
        LK_NEW(inquiry->context, &inquiry->arena, specimen, inquiry->bake->scene->mesh_count);
    uint32_t count = meshes ? choose_specimens(inquiry, meshes) : 0;
    if (count == 0) {
        return false;
    }
    uint32_t affordable =
        (FREE_SPOTS + inquiry->bake->world->pixel_count / PIXELS_PER_SPOT) / count;
    inquiry->spots_each = (uint32_t)lk_clamp((float)affordable, FEWEST_SPOTS, MOST_SPOTS);
    inquiry->spot_count = (size_t)inquiry->spots_each * count;
    inquiry->spots = LK_NEW(inquiry->context, &inquiry->arena, lk_spot, inquiry->spot_count);
    if (!inquiry->spots) {
        return false;
    }
    visit_triangles(inquiry, meshes, false);
    visit_triangles(inquiry, meshes, true);
    return true;
}
