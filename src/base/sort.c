// Least-significant-digit radix sort, which skips the bits that all keys share.
#include "base/sort.h"

#include "base/jobs.h"
#include "base/memory.h"

#include <string.h>

enum {
    DIGIT_BITS = 11,
    DIGITS = 1 << DIGIT_BITS,
    GRAIN = 1 << 16,
};

typedef struct sort_pass {
    uint64_t *keys, *sorted_keys;
    uint32_t *values, *sorted_values;
    size_t *places; // for each range and digit: first a count, then where its next key goes
    int shift;
} sort_pass;

static void count_digits(void *data, size_t begin, size_t end) {
    const sort_pass *pass = data;
    size_t *counts = pass->places + begin / GRAIN * DIGITS;
    memset(counts, 0, DIGITS * sizeof *counts);
    for (size_t i = begin; i < end; i++) {
        counts[(pass->keys[i] >> pass->shift) % DIGITS]++;
    }
}

static void counts_to_places(size_t *places, size_t ranges) {
    size_t total = 0;
    for (size_t digit = 0; digit < DIGITS; digit++) {
        for (size_t range = 0; range < ranges; range++) {
            size_t count = places[range * DIGITS + digit];
            places[range * DIGITS + digit] = total;
            total += count;
        }
    }
}

static void move_keys(void *data, size_t begin, size_t end) {
    const sort_pass *pass = data;
    size_t *places = pass->places + begin / GRAIN * DIGITS;
    for (size_t i = begin; i < end; i++) {
        size_t place = places[(pass->keys[i] >> pass->shift) % DIGITS]++;
        pass->sorted_keys[place] = pass->keys[i];
        pass->sorted_values[place] = pass->values[i];
    }
}

bool lk_sort_by_key(lk_context *context, uint64_t *keys, uint32_t *values, size_t count) {
    uint64_t differing = 0;
    for (size_t i = 1; i < count; i++) {
        differing |= keys[i] ^ keys[0];
    }
    lk_arena scratch = {0};
    size_t ranges = (count + GRAIN - 1) / GRAIN;
    sort_pass pass = {
        .keys = keys,
        .values = values,
        .sorted_keys = LK_NEW(context, &scratch, uint64_t, count),
        .sorted_values = LK_NEW(context, &scratch, uint32_t, count),
        .places = LK_NEW(context, &scratch, size_t, ranges * DIGITS),
    };
    while (pass.shift < 64 && !lk_failed(context)) {
        if ((differing >> pass.shift & 1) == 0) {
            pass.shift++;
            continue;
        }
        lk_parallel_for(context, count, GRAIN, count_digits, &pass);
        counts_to_places(pass.places, ranges);
        lk_parallel_for(context, count, GRAIN, move_keys, &pass);
        pass = (sort_pass){pass.sorted_keys, pass.keys,   pass.sorted_values,
                           pass.values,      pass.places, pass.shift + DIGIT_BITS};
    }
    if (pass.keys != keys) {
        memcpy(keys, pass.keys, count * sizeof *keys);
        memcpy(values, pass.values, count * sizeof *values);
    }
    lk_arena_free(&scratch);
    return !lk_failed(context);
}

size_t lk_run_length(const uint64_t *keys, size_t count) {
    size_t length = 1;
    while (length < count && keys[length] == keys[0]) {
        length++;
    }
    return length;
}

size_t lk_first_not_below(const uint64_t *keys, size_t count, uint64_t key) {
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (keys[middle] < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}
