#include "import/sky/bptc.h"

enum {
    ENDPOINTS = 4,
    MOST_RUNS = 24,
};

// The channels of the endpoints, after the mark that ends a mode's runs.
// clang-format off
enum { END, R0, G0, B0, R1, G1, B1, R2, G2, B2, R3, G3, B3 };
// clang-format on

// Bits of a field, from one to another in the order in which they are stored.
typedef struct run {
    uint8_t field, from, to;
} run;

typedef struct mode {
    int precision;     // of the first endpoint; 0 in a reserved mode
    int other_bits[3]; // of the other endpoints; if fewer, they hold differences from the first
    run runs[MOST_RUNS];
} mode;

// clang-format off
static const mode MODES[32] = {
    [0] = {10, {5, 5, 5}, {{G2, 4, 4}, {B2, 4, 4}, {B3, 4, 4}, {R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9},
        {R1, 0, 4}, {G3, 4, 4}, {G2, 0, 3}, {G1, 0, 4}, {B3, 0, 0}, {G3, 0, 3}, {B1, 0, 4},
        {B3, 1, 1}, {B2, 0, 3}, {R2, 0, 4}, {B3, 2, 2}, {R3, 0, 4}, {B3, 3, 3}}},
    [1] = {7, {6, 6, 6}, {{G2, 5, 5}, {G3, 4, 5}, {R0, 0, 6}, {B3, 0, 1}, {B2, 4, 4}, {G0, 0, 6},
        {B2, 5, 5}, {B3, 2, 2}, {G2, 4, 4}, {B0, 0, 6}, {B3, 3, 3}, {B3, 5, 4}, {R1, 0, 5},
        {G2, 0, 3}, {G1, 0, 5}, {G3, 0, 3}, {B1, 0, 5}, {B2, 0, 3}, {R2, 0, 5}, {R3, 0, 5}}},
    [2] = {11, {5, 4, 4}, {{R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 4}, {R0, 10, 10}, {G2, 0, 3},
        {G1, 0, 3}, {G0, 10, 10}, {B3, 0, 0}, {G3, 0, 3}, {B1, 0, 3}, {B0, 10, 10}, {B3, 1, 1},
        {B2, 0, 3}, {R2, 0, 4}, {B3, 2, 2}, {R3, 0, 4}, {B3, 3, 3}}},
    [3] = {10, {10, 10, 10}, {{R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 9}, {G1, 0, 9},
        {B1, 0, 9}}},
    [6] = {11, {4, 5, 4}, {{R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 3}, {R0, 10, 10}, {G3, 4, 4},
        {G2, 0, 3}, {G1, 0, 4}, {G0, 10, 10}, {G3, 0, 3}, {B1, 0, 3}, {B0, 10, 10}, {B3, 1, 1},
        {B2, 0, 3}, {R2, 0, 3}, {B3, 0, 0}, {B3, 2, 2}, {R3, 0, 3}, {G2, 4, 4}, {B3, 3, 3}}},
    [7] = {11, {9, 9, 9}, {{R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 8}, {R0, 10, 10}, {G1, 0, 8},
        {G0, 10, 10}, {B1, 0, 8}, {B0, 10, 10}}},
    [10] = {11, {4, 4, 5}, {{R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 3}, {R0, 10, 10},
        {B2, 4, 4}, {G2, 0, 3}, {G1, 0, 3}, {G0, 10, 10}, {B3, 0, 0}, {G3, 0, 3}, {B1, 0, 4},
        {B0, 10, 10}, {B2, 0, 3}, {R2, 0, 3}, {B3, 1, 2}, {R3, 0, 3}, {B3, 4, 3}}},
    [11] = {12, {8, 8, 8}, {{R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 7}, {R0, 11, 10},
        {G1, 0, 7}, {G0, 11, 10}, {B1, 0, 7}, {B0, 11, 10}}},
    [14] = {9, {5, 5, 5}, {{R0, 0, 8}, {B2, 4, 4}, {G0, 0, 8}, {G2, 4, 4}, {B0, 0, 8}, {B3, 4, 4},
        {R1, 0, 4}, {G3, 4, 4}, {G2, 0, 3}, {G1, 0, 4}, {B3, 0, 0}, {G3, 0, 3}, {B1, 0, 4},
        {B3, 1, 1}, {B2, 0, 3}, {R2, 0, 4}, {B3, 2, 2}, {R3, 0, 4}, {B3, 3, 3}}},
    [15] = {16, {4, 4, 4}, {{R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 3}, {R0, 15, 10},
        {G1, 0, 3}, {G0, 15, 10}, {B1, 0, 3}, {B0, 15, 10}}},
    [18] = {8, {6, 5, 5}, {{R0, 0, 7}, {G3, 4, 4}, {B2, 4, 4}, {G0, 0, 7}, {B3, 2, 2}, {G2, 4, 4},
        {B0, 0, 7}, {B3, 3, 4}, {R1, 0, 5}, {G2, 0, 3}, {G1, 0, 4}, {B3, 0, 0}, {G3, 0, 3},
        {B1, 0, 4}, {B3, 1, 1}, {B2, 0, 3}, {R2, 0, 5}, {R3, 0, 5}}},
    [22] = {8, {5, 6, 5}, {{R0, 0, 7}, {B3, 0, 0}, {B2, 4, 4}, {G0, 0, 7}, {G2, 5, 4}, {B0, 0, 7},
        {G3, 5, 5}, {B3, 4, 4}, {R1, 0, 4}, {G3, 4, 4}, {G2, 0, 3}, {G1, 0, 5}, {G3, 0, 3},
        {B1, 0, 4}, {B3, 1, 1}, {B2, 0, 3}, {R2, 0, 4}, {B3, 2, 2}, {R3, 0, 4}, {B3, 3, 3}}},
    [26] = {8, {5, 5, 6}, {{R0, 0, 7}, {B3, 1, 1}, {B2, 4, 4}, {G0, 0, 7}, {B2, 5, 5}, {G2, 4, 4},
        {B0, 0, 7}, {B3, 5, 4}, {R1, 0, 4}, {G3, 4, 4}, {G2, 0, 3}, {G1, 0, 4}, {B3, 0, 0},
        {G3, 0, 3}, {B1, 0, 5}, {B2, 0, 3}, {R2, 0, 4}, {B3, 2, 2}, {R3, 0, 4}, {B3, 3, 3}}},
    [30] = {6, {6, 6, 6}, {{R0, 0, 5}, {G3, 4, 4}, {B3, 0, 1}, {B2, 4, 4}, {G0, 0, 5}, {G2, 5, 5},
        {B2, 5, 5}, {B3, 2, 2}, {G2, 4, 4}, {B0, 0, 5}, {G3, 5, 5}, {B3, 3, 3}, {B3, 5, 4},
        {R1, 0, 5}, {G2, 0, 3}, {G1, 0, 5}, {G3, 0, 3}, {B1, 0, 5}, {B2, 0, 3}, {R2, 0, 5},
        {R3, 0, 5}}},
};
// clang-format on

static void take_fields(lk_bits *bits, const mode *m, int32_t endpoints[ENDPOINTS][3]) {
    for (const run *r = m->runs; r->field != END; r++) {
        int32_t *field = &endpoints[(r->field - R0) / 3][(r->field - R0) % 3];
        if (r->from <= r->to) {
            *field |= lk_take_bits(bits, r->to - r->from + 1) << r->from;
            continue;
        }
        for (int bit = r->from; bit >= r->to; bit--) {
            *field |= lk_take_bits(bits, 1) << bit;
        }
    }
}

static int32_t extend_sign(int32_t value, int bits) {
    return value - (value >> (bits - 1) << bits);
}

// Stretches a value over 16 bits.
static int32_t widen(int32_t value, int bits) {
    if (bits >= 15 || value == 0) {
        return value;
    }
    return value == (1 << bits) - 1 ? 0xffff : ((value << 16) + 0x8000) >> bits;
}

static int32_t widen_signed(int32_t stored, int bits) {
    int32_t value = extend_sign(stored, bits);
    if (bits == 16) {
        return value;
    }
    int32_t size = value < 0 ? -value : value;
    int32_t wide = size >> (bits - 1) ? 0x7fff : widen(size, bits - 1) >> 1;
    return value < 0 ? -wide : wide;
}

static void take_endpoints(lk_bits *bits, const mode *m, bool is_signed,
                           int32_t endpoints[ENDPOINTS][3]) {
    take_fields(bits, m, endpoints);
    // The first endpoint goes last, as the others need it as it was stored.
    for (int endpoint = ENDPOINTS - 1; endpoint >= 0; endpoint--) {
        for (int channel = 0; channel < 3; channel++) {
            int32_t value = endpoints[endpoint][channel];
            if (endpoint > 0 && m->other_bits[channel] < m->precision) {
                value = endpoints[0][channel] + extend_sign(value, m->other_bits[channel]);
                value &= (1 << m->precision) - 1;
            }
            endpoints[endpoint][channel] =
                is_signed ? widen_signed(value, m->precision) : widen(value, m->precision);
        }
    }
}

void lk_decode_bc6h(const uint8_t *block, bool is_signed, float pixels[][3]) {
    lk_bits bits = lk_bits_of_block(block);
    int32_t number = lk_take_bits(&bits, block[0] & 2 ? 5 : 2);
    int32_t endpoints[ENDPOINTS][3] = {0};
    if (MODES[number].precision > 0) {
        take_endpoints(&bits, &MODES[number], is_signed, endpoints);
    }
    bool is_whole = (number & 3) == 3;
    lk_partition partition = {is_whole ? 1 : 2, lk_take_bits(&bits, is_whole ? 0 : 5)};
    int32_t weights[LK_BLOCK_PIXELS];
    lk_take_weights(&bits, partition, is_whole ? 4 : 3, weights);
    for (int pixel = 0; pixel < LK_BLOCK_PIXELS; pixel++) {
        int first = 2 * lk_subset_of(partition, pixel);
        for (int channel = 0; channel < 3; channel++) {
            int32_t value = lk_between_endpoints(endpoints[first][channel],
                                                 endpoints[first + 1][channel], weights[pixel]);
            int32_t half = value > 0 ? value * 31 >> (is_signed ? 5 : 6) : 0;
            pixels[pixel][channel] = lk_small_float(half, 10);
        }
    }
}
