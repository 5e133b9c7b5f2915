// Where to stand for a picture. Rays dropped through the scene find floors, and a coarse panorama
// at eye height above each says whether it is indoors and which way has depth and light.
#include "inspect/inspect.h"

#include "inspect/lens.h"
#include "kernel/surface.h"

enum {
    DROPS = 512,
    MAX_SPOTS = 96,
    HEADINGS = 24,
    RINGS = 6,
    PANORAMA_RAYS = HEADINGS * RINGS,
    VIEW_RINGS = 4, // the first ones, which a level camera sees
    VIEW_REACH = 3, // the headings that it sees to each side
    GLANCE_SIDE = 16,
};

static const float RING_DEGREES[RINGS] = {-14, -3, 6, 18, 40, 65};
static const float EYE_HEIGHT = 1.6f;
static const float TALLEST_ROOM = 100; // metres; a taller one was modelled in another unit
static const float INSIDE_FOV = 1.0f, OUTSIDE_FOV = 0.6f, OUTSIDE_PITCH = 0.55f;

// A spot is indoors if this share of its panorama meets a front, and the scene is an interior if
// that holds for the second share of its spots.
static const float INDOOR_COVER = 0.8f, INTERIOR_SHARE = 0.25f;

// A scene this many times wider than high is a town or a landscape, and may overflow the picture.
static const float FLATNESS = 6, FLAT_CROP = 0.4f;

typedef struct viewpoint {
    lk_vec3 eye, forward;
    float vertical_fov;
    float score;
} viewpoint;

typedef struct survey {
    size_t spot_count;
    lk_vec3 spots[MAX_SPOTS];
    lk_ray rays[MAX_SPOTS * PANORAMA_RAYS];
    lk_sight sights[MAX_SPOTS * PANORAMA_RAYS];
    lk_hit hits[DROPS];
} survey;

static lk_vec3 direction_at(float heading, float pitch) {
    return lk_vec(cosf(pitch) * sinf(heading), sinf(pitch), -cosf(pitch) * cosf(heading));
}

static float heading_angle(int heading) {
    return 2 * LK_PI * (float)heading / HEADINGS;
}

// Points spread evenly through the bounds, by the R3 sequence of Roberts 2018.
static lk_vec3 point_within(const lk_world *world, int number) {
    float n = (float)number + 1;
    lk_vec3 share =
        lk_vec(fmodf(n * 0.8191725f, 1), fmodf(n * 0.6710436f, 1), fmodf(n * 0.5497005f, 1));
    return lk_add(world->low, lk_mul(share, lk_sub(world->high, world->low)));
}

static bool find_spots(const lk_baked_scene *bake, survey *s) {
    const lk_world *world = bake->world;
    for (int i = 0; i < DROPS; i++) {
        s->rays[i] = lk_endless_ray(point_within(world, i), lk_vec(0, -1, 0));
    }
    if (!lk_device_cast(bake->device, s->rays, DROPS, s->hits)) {
        return false;
    }
    lk_data data = lk_world_data(world);
    float height = world->high.y - world->low.y;
    float eye_height = lk_min(height > TALLEST_ROOM ? LK_FAR : EYE_HEIGHT, 0.45f * height);
    for (int i = 0; i < DROPS && s->spot_count < MAX_SPOTS; i++) {
        lk_hit hit = s->hits[i];
        // The drop's own length shows that there is room to stand.
        if (hit.triangle != LK_NONE && hit.t > eye_height &&
            lk_normalize(lk_area_vector(&data, hit.triangle)).y > 0.8f) {
            lk_vec3 spot = s->rays[i].origin;
            spot.y += eye_height - hit.t;
            s->spots[s->spot_count++] = spot;
        }
    }
    return true;
}

static bool look_around(lk_context *context, const lk_baked_scene *bake, survey *s) {
    for (int i = 0; i < PANORAMA_RAYS; i++) {
        float pitch = RING_DEGREES[i / HEADINGS] * LK_PI / 180;
        lk_vec3 direction = direction_at(heading_angle(i % HEADINGS), pitch);
        for (size_t spot = 0; spot < s->spot_count; spot++) {
            s->rays[spot * PANORAMA_RAYS + i] = lk_endless_ray(s->spots[spot], direction);
        }
    }
    return lk_look_along(context, bake, false, s->rays, s->spot_count * PANORAMA_RAYS, s->sights);
}

static bool is_lit_front(lk_sight sight) {
    return sight.distance < LK_FAR && !sight.back && lk_brightness(sight.luminance) > 0;
}

static bool is_indoors(const lk_sight *panorama) {
    int fronts = 0;
    for (int i = 0; i < PANORAMA_RAYS; i++) {
        fronts += is_lit_front(panorama[i]);
    }
    return (float)fronts >= INDOOR_COVER * PANORAMA_RAYS;
}

// In stops, of the geometric means: so one thing close to the lens spoils a deep view.
static float score_view(const lk_sight *panorama, int heading) {
    float depth = 0;
    float light = 0;
    float fronts = 0;
    float all = 0;
    for (int ring = 0; ring < VIEW_RINGS; ring++) {
        for (int side = -VIEW_REACH; side <= VIEW_REACH; side++) {
            lk_sight sight = panorama[ring * HEADINGS + (heading + side + HEADINGS) % HEADINGS];
            float weight = 1 / (1 + 0.25f * (float)(side * side));
            all += weight;
            if (is_lit_front(sight)) {
                fronts += weight;
                depth += weight * log2f(sight.distance + 1e-6f);
                light += weight * log2f(lk_brightness(sight.luminance));
            }
        }
    }
    return fronts > 0 ? (depth + 0.25f * light) / fronts + 3 * log2f(fronts / all) : -LK_FAR;
}

// False if the scene is no interior.
static bool best_inside(const survey *s, viewpoint *best) {
    *best = (viewpoint){.score = -LK_FAR};
    size_t indoors = 0;
    for (size_t spot = 0; spot < s->spot_count; spot++) {
        const lk_sight *panorama = &s->sights[spot * PANORAMA_RAYS];
        if (!is_indoors(panorama)) {
            continue;
        }
        indoors++;
        for (int heading = 0; heading < HEADINGS; heading++) {
            float score = score_view(panorama, heading);
            if (score > best->score) {
                *best = (viewpoint){s->spots[spot], direction_at(heading_angle(heading), 0),
                                    INSIDE_FOV, score};
            }
        }
    }
    return (float)indoors > INTERIOR_SHARE * (float)s->spot_count;
}

// Steps back from the middle of the bounds until their corners are in the picture.
static lk_lens frame_bounds(const lk_world *world, lk_vec3 forward, float aspect) {
    lk_vec3 middle = lk_mix(world->low, world->high, 0.5f);
    lk_vec3 half = lk_sub(world->high, middle);
    if (lk_min(half.x, half.z) > FLATNESS * half.y) {
        half = lk_mul(half, lk_vec(FLAT_CROP, 1, FLAT_CROP));
    }
    lk_lens lens = lk_make_lens(middle, forward, lk_vec(0, 1, 0), OUTSIDE_FOV, aspect);
    float distance = 1e-3f;
    for (int i = 0; i < 8; i++) {
        lk_vec3 corner = lk_mul(half, lk_vec(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1));
        float across = fabsf(lk_dot(corner, lens.right)) / lk_dot(lens.right, lens.right);
        float down = fabsf(lk_dot(corner, lens.up)) / lk_dot(lens.up, lens.up);
        distance = lk_max(distance, lk_max(across, down) - lk_dot(corner, forward));
    }
    lens.eye = lk_add_scaled(middle, forward, -distance);
    return lens;
}

// The best lit of the four three-quarter views. glTF models face +Z, so that side wins a near tie.
static bool best_outside(lk_context *context, const lk_baked_scene *bake, float aspect, survey *s,
                         viewpoint *best) {
    static const float headings[] = {-0.6f, 0.6f, LK_PI - 0.6f, LK_PI + 0.6f};
    for (size_t i = 0; i < LK_COUNT_OF(headings); i++) {
        lk_lens lens = frame_bounds(bake->world, direction_at(headings[i], -OUTSIDE_PITCH), aspect);
        if (!lk_glance(context, bake, &lens, false, GLANCE_SIDE, GLANCE_SIDE, s->sights)) {
            return false;
        }
        float score = 0;
        for (int cell = 0; cell < GLANCE_SIDE * GLANCE_SIDE; cell++) {
            lk_sight sight = s->sights[cell];
            score += is_lit_front(sight) ? sqrtf(lk_brightness(sight.luminance)) : 0;
        }
        if (i == 0 || score > 1.2f * best->score) {
            *best = (viewpoint){lens.eye, lens.forward, OUTSIDE_FOV, score};
        }
    }
    return true;
}

bool lk_choose_viewpoint(lk_context *context, const lk_baked_scene *bake, float aspect,
                         lk_scene_camera *camera) {
    if (bake->scene->camera_count > 0) {
        *camera = bake->scene->cameras[0];
        return true;
    }
    lk_arena scratch = {0};
    survey *s = LK_NEW(context, &scratch, survey, 1);
    viewpoint best = {0};
    bool chosen = s && find_spots(bake, s) && look_around(context, bake, s) &&
                  (best_inside(s, &best) || best_outside(context, bake, aspect, s, &best));
    lk_arena_free(&scratch);
    const double *origin = bake->world->origin;
    *camera = (lk_scene_camera){
        .position = {origin[0] + best.eye.x, origin[1] + best.eye.y, origin[2] + best.eye.z},
        .forward = {best.forward.x, best.forward.y, best.forward.z},
        .up = {0, 1, 0},
        .vertical_fov = best.vertical_fov};
    return chosen;
}
