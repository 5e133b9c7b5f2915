#include "world/runs.h"

#include "world/materials.h"

// Keeps every index of a corner within 32 bits, with room to spare.
static const uint64_t MAX_TRIANGLES = 1u << 28;

enum {
    RUN_LENGTH = 8192,
};

typedef struct lister {
    const lk_scene_data *scene;
    const lk_layout *layout;
    lk_world_options options;
    lk_painter painter;
    lk_runs *runs;
} lister;

double lk_cofactors_of(const double matrix[3][4], double cofactors[3][3]) {
    for (int row = 0; row < 3; row++) {
        const double *next = matrix[(row + 1) % 3];
        const double *last = matrix[(row + 2) % 3];
        for (int column = 0; column < 3; column++) {
            cofactors[row][column] = next[(column + 1) % 3] * last[(column + 2) % 3] -
                                     next[(column + 2) % 3] * last[(column + 1) % 3];
        }
    }
    return matrix[0][0] * cofactors[0][0] + matrix[0][1] * cofactors[0][1] +
           matrix[0][2] * cofactors[0][2];
}

static bool takes_part(const lk_scene_instance *instance, lk_world_options options) {
    bool is_drawn = instance->settings.role != LK_ROLE_SHADOW_ONLY;
    return lk_is_present_at(instance, options.lod) &&
           (is_drawn || options.use == LK_WORLD_TO_LIGHT);
}

static lk_presence presence_of(const lister *l, const lk_run_of_triangles *run) {
    uint32_t flags = l->painter.world->materials[run->material].flags;
    bool is_opaque = !(flags & (LK_MATERIAL_MASKED | LK_MATERIAL_SHEER));
    if (l->options.use != LK_WORLD_TO_SEE && run->instance->settings.no_shadow) {
        return LK_GHOST;
    }
    if (l->options.use == LK_WORLD_TO_SEARCH && !is_opaque) {
        return LK_GHOST;
    }
    return is_opaque ? LK_OPAQUE : LK_SEE_THROUGH;
}

static bool shows_lightmap(const lister *l, const lk_run_of_triangles *run) {
    return lk_is_lightmapped(run->instance, run->primitive) &&
           (l->options.use == LK_WORLD_TO_SEE || run->instance->lod == l->options.lod);
}

static uint32_t number_at(const lk_run_of_triangles *run, uint32_t index) {
    return run->numbers ? run->numbers[index] : index;
}

// `next` has the instance, the placement, the first chart and `count` numbers.
static bool add_runs(lister *l, lk_run_of_triangles next, uint32_t count) {
    const lk_scene_mesh *mesh = &l->scene->meshes[next.instance->mesh];
    const lk_layout_placement *placement = next.placement;
    double cofactors[3][3];
    next.mirrored = lk_cofactors_of(next.instance->matrix, cofactors) < 0;
    next.first_paint = LK_NONE;
    for (uint32_t number = 0; number < mesh->primitive_count; number++) {
        next.primitive = &mesh->primitives[number];
        next.material = next.primitive->material;
        if (next.instance->settings.role == LK_ROLE_SHADOW_ONLY) {
            next.material += l->scene->material_count;
        }
        next.presence = presence_of(l, &next);
        next.placement = shows_lightmap(l, &next) ? placement : NULL;
        if (l->options.use != LK_WORLD_TO_SEARCH &&
            !lk_paint_primitive(&l->painter, next.instance->mesh, number, next.mirrored,
                                &next.first_paint)) {
            return false;
        }
        uint32_t limit = next.primitive->first_triangle + next.primitive->triangle_count;
        while (next.end < count && number_at(&next, next.end) < limit) {
            next.begin = next.end;
            while (next.end < count && number_at(&next, next.end) < limit &&
                   next.end - next.begin < RUN_LENGTH) {
                next.end++;
            }
            l->runs->items[l->runs->count++] = next;
        }
    }
    return true;
}

static bool add_instances(lister *l) {
    const lk_layout *layout = l->layout;
    uint32_t next = 0;
    lk_run_of_triangles run = {0};
    bool added = true;
    for (uint32_t i = 0; added && i < l->scene->instance_count; i++) {
        run.instance = &l->scene->instances[i];
        run.placement = NULL;
        run.numbers = NULL;
        bool wanted = takes_part(run.instance, l->options);
        for (; next < layout->placement_count && layout->placements[next].instance == i; next++) {
            run.placement = &layout->placements[next];
            const lk_unwrap *unwrap = &layout->unwraps[run.placement->unwrap];
            run.numbers = unwrap->triangles;
            added = added && (!wanted || add_runs(l, run, unwrap->triangle_count));
            run.first_chart += unwrap->chart_count;
        }
        if (wanted && !run.placement) {
            added = add_runs(l, run, l->scene->meshes[run.instance->mesh].triangle_count);
        }
    }
    return added;
}

bool lk_list_runs(lk_context *context, lk_arena *arena, const lk_scene_data *scene,
                  const lk_layout *layout, lk_world_options options, lk_world *world,
                  lk_runs *runs) {
    uint64_t triangles = 0;
    size_t capacity = 0;
    for (uint32_t i = 0; i < scene->instance_count; i++) {
        const lk_scene_mesh *mesh = &scene->meshes[scene->instances[i].mesh];
        triangles += mesh->triangle_count;
        capacity += mesh->primitive_count + mesh->triangle_count / RUN_LENGTH;
    }
    for (uint32_t i = 0; i < layout->placement_count; i++) {
        capacity +=
            scene->meshes[layout->unwraps[layout->placements[i].unwrap].mesh].primitive_count;
    }
    if (triangles > MAX_TRIANGLES) {
        return lk_fail(context, LK_ERROR_INPUT,
                       "the scene has %.0f triangles, counting every instance; the limit is %.0f",
                       (double)triangles, (double)MAX_TRIANGLES);
    }
    *runs = (lk_runs){LK_NEW(context, arena, lk_run_of_triangles, capacity), 0};
    lister l = {.scene = scene, .layout = layout, .options = options, .runs = runs};
    return runs->items && lk_start_painter(context, arena, scene, world, &l.painter) &&
           add_instances(&l);
}
