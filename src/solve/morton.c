#include "solve/morton.h"

static uint64_t spread_bits(float coordinate) {
    uint64_t bits = (uint64_t)lk_clamp(coordinate, 0, 1e18f) & 0x1fffff;
    bits = (bits | bits << 32) & 0x001f00000000ffffu;
    bits = (bits | bits << 16) & 0x001f0000ff0000ffu;
    bits = (bits | bits << 8) & 0x100f00f00f00f00fu;
    bits = (bits | bits << 4) & 0x10c30c30c30c30c3u;
    return (bits | bits << 2) & 0x1249249249249249u;
}

uint64_t lk_morton_key(lk_vec3 position, lk_vec3 corner, float cell_size) {
    lk_vec3 cell = lk_scale(lk_sub(position, corner), 1 / cell_size);
    return spread_bits(cell.x) | spread_bits(cell.y) << 1 | spread_bits(cell.z) << 2;
}

uint32_t lk_morton_coordinate(uint64_t key, int axis) {
    uint64_t bits = key >> axis & 0x1249249249249249u;
    bits = (bits | bits >> 2) & 0x10c30c30c30c30c3u;
    bits = (bits | bits >> 4) & 0x100f00f00f00f00fu;
    bits = (bits | bits >> 8) & 0x001f0000ff0000ffu;
    bits = (bits | bits >> 16) & 0x001f00000000ffffu;
    return (uint32_t)(bits | bits >> 32) & 0x1fffff;
}

size_t lk_morton_split(const uint64_t *keys, size_t begin, size_t end) {
    uint64_t highest = keys[begin] ^ keys[end - 1];
    if (highest == 0) {
        return begin + (end - begin) / 2;
    }
    while (highest & (highest - 1)) {
        highest &= highest - 1;
    }
    while (end - begin > 1) {
        size_t middle = begin + (end - begin - 1) / 2;
        if (keys[middle] & highest) {
            end = middle + 1;
        } else {
            begin = middle + 1;
        }
    }
    return begin;
}
