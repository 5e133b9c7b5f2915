// The public calls that put model files and terrains into a scene.
#include "bake/placing.h"

#include "base/jobs.h"
#include "import/maxima.h"
#include "import/parts.h"
#include "import/shared_images.h"
#include "import/terrain/terrain.h"
#include "scene/space.h"

enum {
    MOST_WARNINGS = LK_MAX_WARNINGS / 2,
};

// What models and terrains have in common: where a document goes, and under which name.
typedef struct placing {
    const char *path, *id;
    lk_affine transform;
    double metres;
    const lk_node_settings *settings;
} placing;

static lk_affine affine_of(const lk_conversion *conversion) {
    lk_affine affine = {0};
    for (int i = 0; i < 9; i++) {
        affine.rows[i / 3][i % 3] = conversion->metres * conversion->turn[i / 3][i % 3];
    }
    return affine;
}

// Zeros stand for the identity.
static bool read_matrix(lk_context *context, const double matrix[16], lk_affine *affine) {
    bool given = false;
    for (int i = 0; i < 16; i++) {
        given |= matrix[i] != 0;
        lk_check_number(context, "an element of matrix", matrix[i],
                        (lk_limits){-LK_MAX_DISTANCE, LK_MAX_DISTANCE});
    }
    *affine = LK_IDENTITY;
    lk_pose outer, inner;
    if (given && !lk_affine_from_columns(matrix, affine)) {
        return LK_REFUSE(context, "elements 3, 7, 11 and 15 of matrix must be 0, 0, 0 and 1; it is "
                                  "read column by column, with the translation in 12 to 14");
    }
    // Engines do scale an axis to 0, but axes in one plane are a slip.
    double way[3];
    bool has_axes = lk_affine_axis(affine, 0, way) && lk_affine_axis(affine, 1, way) &&
                    lk_affine_axis(affine, 2, way);
    return !lk_failed(context) && (!has_axes || lk_affine_split(affine, &outer, &inner) ||
                                   LK_REFUSE(context, "its matrix flattens the model"));
}

static bool plan_model(lk_context *context, const lk_model_desc *desc, placing *plan) {
    lk_affine matrix;
    if (!lk_check_space(context, desc->space) || !read_matrix(context, desc->matrix, &matrix)) {
        return false;
    }
    lk_conversion conversion = lk_has_bare_numbers(desc->path)
                                   ? lk_convert_bare_numbers(desc->space)
                                   : lk_convert_stated_numbers(desc->space);
    lk_affine to_gltf = affine_of(&conversion);
    *plan = (placing){desc->path, desc->id, lk_affine_product(&matrix, &to_gltf), conversion.metres,
                      &desc->settings};
    return true;
}

// Free its settings after success.
static bool make_holder(lk_context *context, lk_scene *scene, const placing *plan,
                        lk_holder *holder) {
    const char *file = lk_leaf_of(plan->path);
    *holder = (lk_holder){plan->id, plan->transform, plan->metres, NULL};
    if (!plan->id) {
        holder->name =
            lk_name_as_text(context, &scene->arena, file, lk_length_without_extension(file));
    }
    holder->settings =
        lk_check_name(context, plan->id) ? lk_pack_node_settings(context, plan->settings) : NULL;
    return holder->settings != NULL;
}

// Joins the document that was read into `guest`, unless reading failed, and keeps it.
static const lk_guest *take_in(lk_context *context, lk_scene *scene, lk_guest *guest) {
    lk_guest *guests = lk_failed(context) ? NULL
                                          : lk_resize(context, &scene->arena, scene->guests,
                                                      scene->guest_count + 1, sizeof *guests);
    scene->guests = guests ? guests : scene->guests;
    if (guests && lk_gltf_join(context, &scene->gltf, guest)) {
        scene->seen_images = scene->seen_images ? scene->seen_images : json_object();
        lk_share_images(context, &scene->gltf, guest, scene->seen_images);
        guests[scene->guest_count] = *guest;
        return &guests[scene->guest_count++];
    }
    if (guests && guest->gltf.path) {
        lk_blame(context, guest->gltf.path);
    }
    lk_gltf_free(&guest->gltf);
    return NULL;
}

// A file is read at its first use.
static const lk_guest *find_guest(lk_context *context, lk_scene *scene,
                                  const lk_model_source *source) {
    const json_t *known = json_object_get(scene->guest_numbers, source->path);
    if (known) {
        return &scene->guests[json_integer_value(known)];
    }
    lk_guest guest = {0};
    lk_read_model(context, source, &guest.gltf);
    const lk_guest *joined = take_in(context, scene, &guest);
    if (joined) {
        scene->guest_numbers = scene->guest_numbers ? scene->guest_numbers : json_object();
        // Without memory for this, the file is merely read again.
        json_object_set_new_nocheck(scene->guest_numbers, source->path,
                                    json_integer(joined - scene->guests));
    }
    return joined;
}

static lk_node_id place(lk_context *context, lk_scene *scene, const lk_guest *guest,
                        const lk_holder *holder) {
    json_int_t index = guest ? lk_gltf_place(context, &scene->gltf, guest, holder) : 0;
    json_decref(holder->settings);
    scene->revision += guest != NULL;
    return (lk_node_id){lk_failed(context) ? 0 : (uint32_t)index + 1};
}

lk_node_id lk_place_model(lk_context *context, lk_scene *scene, const lk_model_desc *desc,
                          lk_model_source watched) {
    placing plan;
    lk_holder holder;
    if (!plan_model(context, desc, &plan) || !make_holder(context, scene, &plan, &holder)) {
        lk_blame_desc(context, "model", desc->id ? desc->id : desc->path);
        return (lk_node_id){0};
    }
    watched.path = desc->path;
    watched.allowed_folder = desc->allowed_folder;
    return place(context, scene, find_guest(context, scene, &watched), &holder);
}

lk_node_id lk_place_terrain(lk_context *context, lk_scene *scene, const lk_terrain_desc *desc,
                            double along_x) {
    const double *at = desc->position;
    double matrix[16] = {along_x, [5] = 1, [10] = 1, [12] = at[0], at[1], at[2], 1};
    placing plan = {desc->height_map, desc->id, .metres = 1, .settings = &desc->settings};
    lk_holder holder;
    lk_node_id id = {0};
    if (read_matrix(context, matrix, &plan.transform) &&
        make_holder(context, scene, &plan, &holder)) {
        lk_guest guest = {0};
        lk_read_terrain(context, desc, &guest.gltf);
        id = place(context, scene, take_in(context, scene, &guest), &holder);
    }
    if (!id.number) {
        lk_blame_desc(context, "terrain", desc->id ? desc->id : lk_leaf_of(desc->height_map));
    }
    return id;
}

// Loading gets half of a report's warnings at most, so that it cannot crowd out the bake's own.
static void keep_warnings(const lk_context *context, lk_context *kept) {
    for (int i = 0; i < context->warning_count && kept->warning_count <= MOST_WARNINGS; i++) {
        lk_warn(kept, "%s",
                kept->warning_count < MOST_WARNINGS
                    ? context->warnings[i]
                    : "there are further warnings about the model files");
    }
}

bool lk_finish_loading(lk_context *context, lk_scene *scene, double start, lk_error *error) {
    if (scene && !lk_failed(context)) {
        keep_warnings(context, &scene->model_loading);
        scene->model_seconds += lk_now() - start;
    }
    return lk_finish_call(context, error);
}

lk_node_id lk_scene_add_model(lk_scene *scene, const lk_model_desc *desc, lk_error *error) {
    lk_context context = {0};
    double start = lk_now();
    lk_node_id id = {0};
    if (lk_can_add(&context, scene, desc) && lk_require(&context, desc->path, "path")) {
        id = lk_place_model(&context, scene, desc, (lk_model_source){0});
    }
    lk_finish_loading(&context, scene, start, error);
    return id;
}

lk_node_id lk_scene_add_terrain(lk_scene *scene, const lk_terrain_desc *desc, lk_error *error) {
    lk_context context = {0};
    double start = lk_now();
    lk_node_id id = {0};
    if (lk_can_add(&context, scene, desc) && lk_require(&context, desc->height_map, "height_map")) {
        id = lk_place_terrain(&context, scene, desc, 1);
    }
    lk_finish_loading(&context, scene, start, error);
    return id;
}

void lk_adopt_model(lk_context *context, lk_scene *scene, const lk_model_source *source,
                    lk_space space) {
    lk_model_desc desc = {.path = source->path, .space = space};
    placing plan;
    lk_holder holder;
    if (!plan_model(context, &desc, &plan) || !lk_read_model(context, source, &scene->gltf) ||
        lk_is_identity(&plan.transform) || !make_holder(context, scene, &plan, &holder)) {
        return;
    }
    if (!lk_gltf_hold(context, &scene->gltf, &holder)) {
        lk_blame(context, source->path);
    }
    json_decref(holder.settings);
}
