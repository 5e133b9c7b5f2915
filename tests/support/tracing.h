// Small worlds of loose triangles, and rays cast into them through a device.
#ifndef TESTS_SUPPORT_TRACING_H
#define TESTS_SUPPORT_TRACING_H

#include "device/device.h"

typedef struct rig {
    lk_context context;
    lk_world world; // its arena also holds the rays and hits
    lk_device *device;
    uint32_t ray_count;
    lk_ray *rays;
    lk_hit *hits;
} rig;

enum {
    RIG_OPAQUE,
    RIG_GLASS,
    RIG_CUT_OUT, // a hole wherever u is above a half
};

// Opens a device and makes room for opaque triangles and for rays, all zeroed. Skips the test if
// the device is "opencl:0" and the machine has none.
rig *open_rig(const char *choice, int threads, uint32_t triangle_count, uint32_t ray_count);
void close_rig(rig *r);

// Gives the device the world and the rays as they are now.
void load_rig(rig *r);

// Runs one of the cast kernels over all rays, and fetches the hits. Those for lanes need a
// multiple of LK_TRIAL_RAYS.
void cast_rays(rig *r, lk_kernel_id kernel);

// Within `reach` of zero along each axis.
lk_vec3 random_point(uint64_t *seed, float reach);

// Triangles of many sizes and shapes, and rays of many lengths, within about 1 of zero.
void scatter_soup(rig *r, uint64_t seed);

// Entries for cmocka's list of tests. The state that a test gets is the choice of device.
#define ON_DEVICE(test, choice)                                                                    \
    { #test " on " choice, test, NULL, NULL, choice }
#define ON_BOTH_DEVICES(test) ON_DEVICE(test, "cpu"), ON_DEVICE(test, "opencl:0")

#endif
