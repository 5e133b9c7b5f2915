// Learning where a region's light comes from, such as windows and sun patches, and sending rays
// there. A guide holds only light well above the mean, so even light keeps plain cosine rays.
#ifndef LK_KERNEL_GUIDE_H
#define LK_KERNEL_GUIDE_H

#include "kernel/data.h"
#include "kernel/random.h"

// One unit of the counts is this share of a texel's light.
#define LK_GUIDE_UNIT (1.0f / 64.0f)

// Bins follow a Z curve over the octahedral map, so that close numbers give close directions.
LK_FUNCTION uint32_t lk_guide_bin_at(uint32_t column, uint32_t row) {
    uint32_t both = column | row << 16;
    both = (both | both << 4) & 0x0f0f0f0fu;
    both = (both | both << 2) & 0x33333333u;
    both = (both | both << 1) & 0x55555555u;
    return (both | both >> 15) & 0xffffu;
}

LK_FUNCTION uint32_t lk_guide_column(uint32_t bin) {
    bin &= 0x5555u;
    bin = (bin | bin >> 1) & 0x3333u;
    bin = (bin | bin >> 2) & 0x0f0fu;
    return (bin | bin >> 4) & 0xffu;
}

LK_FUNCTION uint32_t lk_guide_bin(lk_vec3 direction) {
    lk_vec2 point = lk_to_octahedron(direction);
    float half_side = 0.49999f * LK_GUIDE_SIDE;
    return lk_guide_bin_at((uint32_t)(int32_t)((point.x + 1.0f) * half_side),
                           (uint32_t)(int32_t)((point.y + 1.0f) * half_side));
}

LK_FUNCTION lk_vec3 lk_guided_direction(LK_GLOBAL const lk_guide *guide, lk_vec2 random) {
    uint32_t bin = lk_pick_entry(guide->cumulative, LK_GUIDE_BINS, &random.x);
    float x = ((float)lk_guide_column(bin) + random.x) * (2.0f / LK_GUIDE_SIDE) - 1.0f;
    float z = ((float)lk_guide_column(bin >> 1) + random.y) * (2.0f / LK_GUIDE_SIDE) - 1.0f;
    return lk_from_octahedron(x, z);
}

// Per steradian. The map's area for a steradian is the inverse cube of the direction's 1-norm.
LK_FUNCTION float lk_guided_density(LK_GLOBAL const lk_guide *guide, uint32_t bin,
                                    lk_vec3 direction) {
    float norm = fabsf(direction.x) + fabsf(direction.y) + fabsf(direction.z);
    float chance = guide->cumulative[bin + 1] - guide->cumulative[bin];
    return chance * (LK_GUIDE_BINS / 4.0f) / (norm * norm * norm);
}

LK_FUNCTION uint32_t lk_guide_units(float relative_light, float most) {
    return (uint32_t)(lk_clamp(relative_light, 0.0f, most) / LK_GUIDE_UNIT + 0.5f);
}

// Part of each bin goes to those beside it, since a region's points see a source from different
// angles.
LK_FUNCTION float lk_spread_count(LK_GLOBAL const lk_guide_counts *counts, uint32_t bin) {
    uint32_t column = lk_guide_column(bin);
    uint32_t row = lk_guide_column(bin >> 1);
    uint32_t last = LK_GUIDE_SIDE - 1;
    // The octahedral map folds at its rim: each edge meets its own mirror image.
    uint32_t left = column > 0 ? lk_guide_bin_at(column - 1, row) : lk_guide_bin_at(0, last - row);
    uint32_t right =
        column < last ? lk_guide_bin_at(column + 1, row) : lk_guide_bin_at(last, last - row);
    uint32_t up = row > 0 ? lk_guide_bin_at(column, row - 1) : lk_guide_bin_at(last - column, 0);
    uint32_t down =
        row < last ? lk_guide_bin_at(column, row + 1) : lk_guide_bin_at(last - column, last);
    float beside = (float)counts->bright[left] + (float)counts->bright[right] +
                   (float)counts->bright[up] + (float)counts->bright[down];
    return 0.8f * (float)counts->bright[bin] + 0.05f * beside;
}

LK_FUNCTION void lk_kernel_guide(const lk_data *data, uint32_t item) {
    LK_GLOBAL const lk_guide_counts *counts = &data->guide_counts[item];
    LK_GLOBAL lk_guide *guide = &data->guides[item];
    float sum = 0.0f;
    for (uint32_t bin = 0; bin < LK_GUIDE_BINS; bin++) {
        guide->cumulative[bin] = sum;
        sum += lk_spread_count(counts, bin);
    }
    for (uint32_t bin = 0; bin < LK_GUIDE_BINS && sum > 0.0f; bin++) {
        guide->cumulative[bin] /= sum;
    }
    guide->cumulative[LK_GUIDE_BINS] = 1.0f;
    float trust = (float)counts->samples / ((float)counts->samples + LK_GUIDE_BINS);
    float share = lk_min(sum / lk_max((float)counts->total, 1.0f), 0.75f) * trust;
    guide->share = share > 0.05f ? share : 0.0f;
}

#endif
