// A texel's samples are cut into small chores, so that all work items of a run cost about the same.
// A second kernel then adds up the yields of each texel's chores, in order.
#ifndef LK_KERNEL_CHORES_H
#define LK_KERNEL_CHORES_H

#include "kernel/data.h"

// The end of a chore's samples.
LK_FUNCTION uint32_t lk_chore_end(const lk_data *data, lk_chore chore) {
    uint32_t end = chore.first + data->params.chore_samples;
    return end < chore.count ? end : chore.count;
}

// For the first chore of a texel.
LK_FUNCTION lk_yield lk_sum_yields(const lk_data *data, uint32_t item) {
    lk_yield sum = data->yields[item];
    for (uint32_t i = 1; i * data->params.chore_samples < data->chores[item].count; i++) {
        lk_yield added = data->yields[item + i];
        for (uint32_t group = 0; group < LK_GROUPS; group++) {
            sum.tally.sums[group] = lk_add(sum.tally.sums[group], added.tally.sums[group]);
        }
        sum.nearness += added.nearness;
        sum.near_light += added.near_light;
    }
    return sum;
}

#endif
