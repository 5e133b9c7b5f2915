// The scene's suns and lamps as kernels have them, with a tree over the lamps.
#include "scene/light_units.h"
#include "solve/solver.h"

typedef struct loader {
    lk_solver *solver;
    const lk_scene_data *scene;
    lk_sun *suns;
    lk_lamp *lamps;
    lk_lamp_form *forms;
    uint32_t form_count;
    lk_light_bounds *leaves;
    uint32_t *profile_starts; // in profile_numbers
} loader;

static lk_vec3 vec_from(const float values[3]) {
    return lk_vec(values[0], values[1], values[2]);
}

static lk_window window_of(const lk_scene_light *light) {
    static const lk_window windows[] = {
        [LK_FALLOFF_SQUARED] = LK_WINDOW_SQUARED,
        [LK_FALLOFF_EXPONENT] = LK_WINDOW_EXPONENT,
        [LK_FALLOFF_SMOOTHSTEP] = LK_WINDOW_SMOOTHSTEP,
    };
    return light->range > 0 ? windows[light->falloff] : LK_WINDOW_GLTF;
}

static lk_lamp_form make_form(const loader *l, const lk_scene_light *light) {
    lk_lamp_form form = {
        .window = window_of(light),
        .exponent = light->exponent,
        .fade_start = light->range > 0 ? lk_min(light->fade_start / light->range, 0.9999f) : 0,
        .x_axis = vec_from(light->x_axis),
        .y_axis = vec_from(light->y_axis),
        .half_size = {light->width / 2, light->height / 2},
    };
    if (lk_is_area_light(light)) {
        form.shape = light->kind == LK_SCENE_DISC ? LK_SHAPE_DISC : LK_SHAPE_RECTANGLE;
    } else if (light->profile) {
        const lk_light_profile *profile = &l->scene->profiles[light->profile - 1];
        form.shape = LK_SHAPE_PROFILE_C + profile->photometry - LK_PHOTOMETRY_C;
        form.profile = l->profile_starts[light->profile - 1];
        form.vertical_count = profile->vertical_count;
        form.horizontal_count = profile->horizontal_count;
    }
    return form;
}

static lk_lamp make_lamp(loader *l, const lk_scene_light *light) {
    lk_lamp lamp = {
        .position = lk_world_point(l->solver->world, light->position),
        .radius = light->radius,
        .axis = vec_from(light->direction),
        .inverse_range = light->range > 0 ? 1 / lk_max(light->range, 1e-12f) : 0,
        .candela = vec_from(light->intensity),
        .cone_offset = 1,
        .form = LK_NONE,
    };
    if (light->kind == LK_SCENE_SPOT) {
        lamp.cone_scale = 1 / lk_max(cosf(light->inner_cone) - cosf(light->outer_cone), 0.001f);
        lamp.cone_offset = -cosf(light->outer_cone) * lamp.cone_scale;
    }
    lk_lamp_form form = make_form(l, light);
    if (form.shape != LK_SHAPE_POINT || form.window != LK_WINDOW_GLTF) {
        lamp.form = l->form_count;
        l->forms[l->form_count++] = form;
    }
    return lamp;
}

// The tree takes every lamp to fade as 1 / d². For one that does not, that guess is made right at a
// third of its range, and a box around the lamp keeps it finite.
static lk_light_bounds bounds_of(const lk_scene_light *light, const lk_lamp *lamp, uint32_t index) {
    lk_vec3 half_size = lk_splat(light->radius);
    float power = lk_brightness(lamp->candela);
    if (lk_is_area_light(light)) {
        half_size = lk_add_scaled(lk_scale(lk_abs(vec_from(light->x_axis)), light->width / 2),
                                  lk_abs(vec_from(light->y_axis)), light->height / 2);
        power *= (float)lk_area_of_light(light);
    } else if (lk_ignores_inverse_square(light)) {
        half_size = lk_splat(lk_max(light->radius, light->range / 16));
        power *= lk_square(light->range / 3);
    }
    return (lk_light_bounds){
        .low = lk_sub(lamp->position, half_size),
        .high = lk_add(lamp->position, half_size),
        .power = lk_max(power, 1e-37f),
        .inverse_range = lamp->inverse_range,
        .facing = light->kind == LK_SCENE_POINT ? lk_splat(0) : lamp->axis,
        .light = index,
    };
}

static void add_light(loader *l, const lk_scene_light *light) {
    lk_lighting *lighting = &l->solver->params.lighting;
    lk_vec3 intensity = vec_from(light->intensity);
    if (!(lk_brightness(intensity) > 0)) {
        return;
    }
    if (light->kind == LK_SCENE_SUN) {
        float sine = sinf(lk_min(light->angle, 180) * (LK_PI / 360));
        l->suns[lighting->sun_count++] =
            (lk_sun){lk_scale(vec_from(light->direction), -1), sine, intensity};
        return;
    }
    uint32_t index = lighting->lamp_count++;
    lighting->area_count += lk_is_area_light(light);
    l->lamps[index] = make_lamp(l, light);
    l->leaves[index] = bounds_of(light, &l->lamps[index], index);
}

static bool share_profiles(loader *l) {
    const lk_scene_data *scene = l->scene;
    size_t count = 0;
    for (uint32_t i = 0; i < scene->profile_count; i++) {
        l->profile_starts[i] = (uint32_t)count;
        count += lk_profile_size(&scene->profiles[i]);
    }
    float *numbers = LK_NEW(l->solver->context, &l->solver->arena, float, count);
    for (uint32_t i = 0; numbers && i < scene->profile_count; i++) {
        memcpy(numbers + l->profile_starts[i], scene->profiles[i].numbers,
               lk_profile_size(&scene->profiles[i]) * sizeof *numbers);
    }
    return numbers && lk_device_share(l->solver->device, LK_ARRAY_profile_numbers, numbers, count);
}

bool lk_load_lamps(lk_solver *solver, const lk_scene_data *scene, lk_arena *scratch) {
    lk_context *context = solver->context;
    const lk_lighting *lighting = &solver->params.lighting;
    loader l = {
        .solver = solver,
        .scene = scene,
        .suns = LK_NEW(context, &solver->arena, lk_sun, scene->light_count),
        .lamps = LK_NEW(context, &solver->arena, lk_lamp, scene->light_count),
        .forms = LK_NEW(context, &solver->arena, lk_lamp_form, scene->light_count),
        .leaves = LK_NEW(context, scratch, lk_light_bounds, scene->light_count),
        .profile_starts = LK_NEW(context, scratch, uint32_t, scene->profile_count),
    };
    if (lk_failed(context) || !share_profiles(&l)) {
        return false;
    }
    for (uint32_t i = 0; i < scene->light_count; i++) {
        add_light(&l, &scene->lights[i]);
    }
    return lk_add_light_tree(context, &solver->arena, l.leaves, lighting->lamp_count,
                             &solver->light_trees) &&
           lk_device_share(solver->device, LK_ARRAY_suns, l.suns, lighting->sun_count) &&
           lk_device_share(solver->device, LK_ARRAY_lamps, l.lamps, lighting->lamp_count) &&
           lk_device_share(solver->device, LK_ARRAY_lamp_forms, l.forms, l.form_count);
}
