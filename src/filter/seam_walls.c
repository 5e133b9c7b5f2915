// Two rays for each sample: from just above the seam, down to each side.
#include "filter/seam_walls.h"

#include "kernel/ray.h"
#include "kernel/surface.h"

// In texels.
static const float ARCH_HEIGHT = 0.1f;
static const float ARCH_REACH = 0.3f;
static const float FOOT_HEIGHT = 0.05f;

// The rays start this share of their length before the top, or both could miss a wall that stands
// exactly there.
static const float OVERLAP = 0.1f;

enum {
    BATCH_SAMPLES = 1 << 18,
};

static void aim_arch(const lk_data *data, const lk_seam *seam, size_t sample, lk_ray rays[2]) {
    float texel = data->params.texel_size;
    lk_vec3 along = lk_normalize(lk_sub(seam->ends[1], seam->ends[0]));
    lk_vec3 point = lk_mix(seam->ends[0], seam->ends[1], lk_seam_place(seam, sample));
    lk_vec3 faces[2];
    for (int side = 0; side < 2; side++) {
        faces[side] = lk_normalize(lk_area_vector(data, seam->sides[side].triangle));
    }
    lk_vec3 top =
        lk_add_scaled(point, lk_normalize(lk_add(faces[0], faces[1])), ARCH_HEIGHT * texel);
    for (int side = 0; side < 2; side++) {
        lk_vec3 inwards = lk_cross(faces[side], along);
        lk_vec3 foot = lk_add_scaled(point, inwards, (side ? -ARCH_REACH : ARCH_REACH) * texel);
        foot = lk_add_scaled(foot, faces[side], FOOT_HEIGHT * texel);
        rays[side] = lk_ray_between(lk_mix(top, foot, -OVERLAP), foot);
    }
}

bool lk_find_seam_walls(lk_context *context, lk_arena *arena, lk_device *device,
                        const lk_world *world, const lk_seams *seams, lk_seam_walls *walls) {
    size_t *firsts = walls->firsts = LK_NEW(context, arena, size_t, seams->count + 1);
    for (size_t i = 0; firsts && i < seams->count; i++) {
        firsts[i + 1] = firsts[i] + lk_seam_sample_count(&seams->items[i]);
    }
    size_t total = firsts ? firsts[seams->count] : 0;
    size_t batch = total < BATCH_SAMPLES ? total : BATCH_SAMPLES;
    walls->stands = LK_NEW(context, arena, bool, total);
    lk_ray *rays = LK_NEW(context, arena, lk_ray, 2 * batch);
    lk_hit *hits = LK_NEW(context, arena, lk_hit, 2 * batch);
    lk_data data = lk_world_data(world);
    for (size_t first = 0, seam = 0; first < total && !lk_failed(context); first += batch) {
        size_t count = total - first < batch ? total - first : batch;
        for (size_t i = 0; i < count; i++) {
            seam += first + i == firsts[seam + 1];
            aim_arch(&data, &seams->items[seam], first + i - firsts[seam], &rays[2 * i]);
        }
        bool cast = lk_device_cast(device, rays, 2 * count, hits);
        for (size_t i = 0; cast && i < count; i++) {
            walls->stands[first + i] =
                hits[2 * i].triangle != LK_NONE || hits[2 * i + 1].triangle != LK_NONE;
        }
    }
    return !lk_failed(context);
}
