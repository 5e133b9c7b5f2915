// Version 1 of the attribute stream and the colour filter, after appendices A and B of
// KHR_meshopt_compression. The host is little-endian.
#include "import/compression.h"

#include <math.h>
#include <string.h>

enum {
    GROUP = 16,
    MOST_IN_BLOCK = 256,
    BLOCK_BYTES = 8192,
    LEAST_TAIL = 24,
    MAX_STRIDE = 256,
    // How the deltas of one byte of the elements are stored. The other two choose bit lengths.
    ALL_ZERO = 2,
    LITERAL = 3,
    // How the deltas of four bytes are applied.
    BYTE_DELTAS = 0,
    SHORT_DELTAS = 1,
    ROTATED_XOR = 2,
};

typedef struct decoder {
    lk_bytes unread;
    size_t stride;
    const uint8_t *channel_modes;
    uint32_t previous[MAX_STRIDE / 4];
} decoder;

// NULL past the end.
static const uint8_t *take(decoder *d, size_t size) {
    if (size > d->unread.size) {
        return NULL;
    }
    d->unread = (lk_bytes){d->unread.data + size, d->unread.size - size};
    return d->unread.data - size;
}

static uint32_t two_bits_at(const uint8_t *bytes, size_t index) {
    return bytes[index / 4] >> 2 * (index % 4) & 3;
}

// A value with all its bits set stands for the next whole byte after the group.
static bool read_group(decoder *d, uint32_t bits, uint8_t *deltas) {
    const uint8_t *packed = take(d, GROUP * bits / 8);
    uint32_t all_set = (1u << bits) - 1;
    for (uint32_t i = 0; packed && bits > 0 && i < GROUP; i++) {
        uint32_t shift = bits == 1 ? i % 8 : 8 - bits - i * bits % 8;
        deltas[i] = (uint8_t)(packed[i * bits / 8] >> shift & all_set);
        if (bits < 8 && deltas[i] == all_set) {
            const uint8_t *whole = take(d, 1);
            if (!whole) {
                return false;
            }
            deltas[i] = *whole;
        }
    }
    return packed != NULL;
}

// `deltas` are zero before.
static bool read_deltas(decoder *d, uint32_t control, size_t count, uint8_t *deltas) {
    static const uint32_t lengths[] = {0, 1, 2, 4, 8};
    if (control == ALL_ZERO) {
        return true;
    }
    size_t groups = (count + GROUP - 1) / GROUP;
    const uint8_t *head = take(d, control == LITERAL ? count : (groups + 3) / 4);
    if (head && control == LITERAL) {
        memcpy(deltas, head, count);
        return true;
    }
    bool good = head != NULL;
    for (size_t i = 0; good && i < groups; i++) {
        good = read_group(d, lengths[control + two_bits_at(head, i)], deltas + i * GROUP);
    }
    return good;
}

static uint32_t apply_delta(uint32_t previous, uint32_t delta, uint32_t mode) {
    if (mode % 16 == ROTATED_XOR) {
        uint32_t turn = mode / 16; // to the left when encoding
        return previous ^ (delta >> turn | delta << (32 - turn) % 32);
    }
    uint32_t width = mode == SHORT_DELTAS ? 16 : 8;
    uint32_t mask = (1u << width) - 1;
    uint32_t result = 0;
    for (uint32_t shift = 0; shift < 32; shift += width) {
        uint32_t zigzag = delta >> shift & mask;
        uint32_t step = zigzag & 1 ? ~(zigzag >> 1) : zigzag >> 1;
        result |= (((previous >> shift) + step) & mask) << shift;
    }
    return result;
}

static bool read_block(decoder *d, size_t count, uint8_t *elements) {
    const uint8_t *controls = take(d, d->stride / 4);
    for (size_t channel = 0; controls && channel < d->stride / 4; channel++) {
        uint8_t deltas[4][MOST_IN_BLOCK] = {{0}};
        for (size_t byte = 0; byte < 4; byte++) {
            if (!read_deltas(d, two_bits_at(controls, 4 * channel + byte), count, deltas[byte])) {
                return false;
            }
        }
        uint32_t *value = &d->previous[channel];
        for (size_t i = 0; i < count; i++) {
            uint32_t delta = 0;
            memcpy(&delta, (uint8_t[]){deltas[0][i], deltas[1][i], deltas[2][i], deltas[3][i]}, 4);
            *value = apply_delta(*value, delta, d->channel_modes[channel]);
            memcpy(elements + i * d->stride + 4 * channel, value, 4);
        }
    }
    return controls != NULL;
}

bool lk_decode_meshopt_version_1(lk_bytes stream, size_t count, size_t stride, uint8_t *elements) {
    size_t tail = stride + stride / 4;
    size_t padded_tail = tail > LEAST_TAIL ? tail : LEAST_TAIL;
    if (stream.size < 1 + padded_tail) {
        return false;
    }
    const uint8_t *baseline = stream.data + stream.size - tail;
    decoder d = {.unread = {stream.data + 1, stream.size - 1 - padded_tail},
                 .stride = stride,
                 .channel_modes = baseline + stride};
    memcpy(d.previous, baseline, stride);
    bool good = true;
    for (size_t channel = 0; channel < stride / 4; channel++) {
        uint32_t mode = d.channel_modes[channel];
        good &= mode == BYTE_DELTAS || mode == SHORT_DELTAS || mode % 16 == ROTATED_XOR;
    }
    size_t block = BLOCK_BYTES / stride / GROUP * GROUP;
    block = block < MOST_IN_BLOCK ? block : MOST_IN_BLOCK;
    for (size_t done = 0; good && done < count; done += block) {
        good =
            read_block(&d, count - done < block ? count - done : block, elements + done * stride);
    }
    return good && d.unread.size == 0;
}

// Luma, two signed chromas, and alpha below a set bit that tells how many bits all four have.
static void unfilter_color(uint8_t *element, size_t part_size) {
    int largest = part_size == 1 ? UINT8_MAX : UINT16_MAX;
    int parts[4] = {0};
    for (size_t i = 0; i < 4; i++) {
        memcpy(&parts[i], element + i * part_size, part_size);
        parts[i] -= (i == 1 || i == 2) && parts[i] > largest / 2 ? largest + 1 : 0;
    }
    int full = 1;
    while (full < parts[3]) {
        full = 2 * full + 1;
    }
    int luma = parts[0], orange = parts[1], green = parts[2], alpha = parts[3] & full / 2;
    int rgba[4] = {luma + orange - green, luma + green, luma - orange - green,
                   2 * alpha + alpha % 2};
    for (size_t i = 0; i < 4; i++) {
        long value = lround((double)rgba[i] * largest / full);
        memcpy(element + i * part_size, &value, part_size);
    }
}

void lk_unfilter_meshopt_colors(void *elements, size_t count, size_t stride) {
    for (size_t i = 0; i < count; i++) {
        unfilter_color((uint8_t *)elements + i * stride, stride / 4);
    }
}
