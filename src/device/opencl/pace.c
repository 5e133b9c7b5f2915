#include "device/opencl/pace.h"

static const double AIMED_SECONDS = 0.015;

// A launch takes at least as long as its slowest item, which a launch that does not fill the
// device measures. The aim rises to a few times that, or most of the device would wait for it.
static const double SLOWEST_ITEMS_PER_LAUNCH = 3;
static const double HIGHEST_AIM = 0.05;
static const uint32_t GPU_ITEMS_PER_UNIT = 1024;

// One cheap launch is believed only this far. A costly one is believed at once.
static const double FASTEST_GROWTH = 16;

static const double LARGEST_LAUNCH = 1 << 26;

static uint32_t common_factor(uint32_t a, uint32_t b) {
    return b == 0 ? a : common_factor(b, a % b);
}

lk_launch lk_deal_items(uint32_t first, uint32_t count) {
    uint32_t blocks = (count - 1) / LK_BLOCK_ITEMS + 1;
    // The golden section spreads any number of consecutive steps evenly.
    uint32_t stride = (uint32_t)(blocks * 0.6180339887498949);
    while (common_factor(blocks, stride) != 1) {
        stride++;
    }
    return (lk_launch){
        .first_item = first, .item_count = count, .block_count = blocks, .block_stride = stride};
}

lk_pace lk_first_pace(uint32_t compute_units, uint32_t group_size, bool is_gpu) {
    uint32_t least = compute_units * group_size;
    uint32_t full = is_gpu ? compute_units * GPU_ITEMS_PER_UNIT : least;
    return (lk_pace){.group_size = group_size,
                     .least = least,
                     .full = full,
                     .size = least,
                     .aim = AIMED_SECONDS};
}

lk_pace lk_next_pace(lk_pace pace, double seconds) {
    if (pace.size <= pace.full) {
        pace.aim = fmax(pace.aim, fmin(SLOWEST_ITEMS_PER_LAUNCH * seconds, HIGHEST_AIM));
    }
    double size = pace.size * pace.aim / fmax(seconds, 1e-6);
    size = fmin(size, fmin(FASTEST_GROWTH * pace.size, LARGEST_LAUNCH));
    pace.size = (uint32_t)fmax(size, pace.least) / pace.group_size * pace.group_size;
    return pace;
}
