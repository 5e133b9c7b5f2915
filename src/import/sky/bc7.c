#include "import/sky/bptc.h"

#include <string.h>

enum {
    ALPHA = 3,
    MOST_ENDPOINTS = 6,
    MODE_COUNT = 8,
};

// All but the first are numbers of bits.
typedef struct mode {
    int subsets, partition, rotation, selection, color, alpha;
    int low_bit_sharers; // the endpoints that share one further low bit; 0: there is none
    int index, second_index;
} mode;

static const mode MODES[MODE_COUNT] = {
    {3, 4, 0, 0, 4, 0, 1, 3, 0}, {2, 6, 0, 0, 6, 0, 2, 3, 0}, {3, 6, 0, 0, 5, 0, 0, 2, 0},
    {2, 6, 0, 0, 7, 0, 1, 2, 0}, {1, 0, 2, 1, 5, 6, 0, 2, 3}, {1, 0, 2, 0, 7, 8, 0, 2, 2},
    {1, 0, 0, 0, 7, 7, 1, 4, 0}, {2, 6, 0, 0, 5, 5, 1, 2, 0},
};

static int bits_of(const mode *m, int channel) {
    return channel == ALPHA ? m->alpha : m->color;
}

static void take_endpoints(lk_bits *bits, const mode *m, int32_t endpoints[MOST_ENDPOINTS][4]) {
    for (int channel = 0; channel < 4; channel++) {
        for (int endpoint = 0; endpoint < 2 * m->subsets; endpoint++) {
            endpoints[endpoint][channel] = lk_take_bits(bits, bits_of(m, channel));
        }
    }
    int added = m->low_bit_sharers > 0;
    int32_t low_bit = 0;
    for (int endpoint = 0; endpoint < 2 * m->subsets; endpoint++) {
        if (added && endpoint % m->low_bit_sharers == 0) {
            low_bit = lk_take_bits(bits, 1);
        }
        for (int channel = 0; channel < 4; channel++) {
            int width = bits_of(m, channel) + added;
            int32_t top = (endpoints[endpoint][channel] << added | low_bit) << (8 - width);
            endpoints[endpoint][channel] = top | top >> width;
        }
    }
}

void lk_decode_bc7(const uint8_t *block, float pixels[][3]) {
    if (block[0] == 0) { // a reserved mode
        memset(pixels, 0, LK_BLOCK_PIXELS * sizeof *pixels);
        return;
    }
    lk_bits bits = lk_bits_of_block(block);
    const mode *m = MODES;
    while (!lk_take_bits(&bits, 1)) {
        m++;
    }
    lk_partition partition = {m->subsets, lk_take_bits(&bits, m->partition)};
    int stored_as_alpha = lk_take_bits(&bits, m->rotation) - 1;
    int color_set = lk_take_bits(&bits, m->selection);
    int32_t endpoints[MOST_ENDPOINTS][4] = {0};
    take_endpoints(&bits, m, endpoints);
    int32_t weights[2][LK_BLOCK_PIXELS] = {0};
    lk_take_weights(&bits, partition, m->index, weights[0]);
    if (m->second_index) {
        lk_take_weights(&bits, partition, m->second_index, weights[1]);
    }
    for (int pixel = 0; pixel < LK_BLOCK_PIXELS; pixel++) {
        int first = 2 * lk_subset_of(partition, pixel);
        for (int channel = 0; channel < 3; channel++) {
            int source = channel == stored_as_alpha ? ALPHA : channel;
            int32_t weight = weights[source == ALPHA ? !color_set : color_set][pixel];
            pixels[pixel][channel] = (float)lk_between_endpoints(
                endpoints[first][source], endpoints[first + 1][source], weight);
        }
    }
}
