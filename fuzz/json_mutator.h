// Random bytes seldom leave JSON whole. So most mutations of a JSON input change its tree instead:
// one value is dropped, doubled, or replaced by a stranger or by another of the input's values.
#ifndef FUZZ_JSON_MUTATOR_H
#define FUZZ_JSON_MUTATOR_H

#include <jansson.h>
#include <stdint.h>
#include <stdlib.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

typedef struct place {
    json_t *parent, *value;
    const char *key; // NULL in an array
    size_t index;
} place;

// Each place is equally likely. `seen` counts them.
static void pick_place(json_t *parent, unsigned *seed, size_t *seen, place *picked) {
    void *member = json_object_iter(parent);
    for (size_t i = 0; member || i < json_array_size(parent); i++) {
        json_t *value = member ? json_object_iter_value(member) : json_array_get(parent, i);
        if ((size_t)rand_r(seed) % ++*seen == 0) {
            *picked = (place){parent, value, json_object_iter_key(member), i};
        }
        pick_place(value, seed, seen, picked);
        member = json_object_iter_next(parent, member);
    }
}

static json_t *make_stranger(unsigned *seed) {
    static const char *const texts[] = {
        "0",     "1",    "2",    "3",    "4",    "5",          "6",        "-1",
        "0.5",   "1.0",  "255",  "5121", "5125", "4294967295", "1e38",     "1e-40",
        "65536", "null", "true", "[]",   "{}",   "\"\"",       "\"VEC4\"", "\"MAT3\"",
    };
    size_t count = sizeof texts / sizeof *texts;
    return json_loads(texts[(size_t)rand_r(seed) % count], JSON_DECODE_ANY, NULL);
}

static void mutate_tree(json_t *root, unsigned *seed) {
    place target = {0}, donor = {0};
    pick_place(root, seed, &(size_t){0}, &target);
    pick_place(root, seed, &(size_t){0}, &donor);
    int choice = rand_r(seed) % 8;
    if (!target.parent) {
        return;
    }
    if (choice == 0) {
        target.key ? json_object_del(target.parent, target.key)
                   : json_array_remove(target.parent, target.index);
    } else if (choice < 3 && !target.key) {
        json_array_append_new(target.parent, json_deep_copy(target.value));
    } else if (choice < 3 && donor.key) {
        json_object_set_new(target.parent, donor.key, json_deep_copy(donor.value));
    } else {
        json_t *value = choice == 3 ? json_deep_copy(donor.value) : make_stranger(seed);
        target.key ? json_object_set_new(target.parent, target.key, value)
                   : json_array_set_new(target.parent, target.index, value);
    }
}

// NOLINTNEXTLINE(misc-definitions-in-headers): a fuzzer is one file
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    json_t *root = rand_r(&seed) % 4 ? json_loadb((const char *)data, size, 0, NULL) : NULL;
    if (!root) {
        return LLVMFuzzerMutate(data, size, most);
    }
    mutate_tree(root, &seed);
    size_t length = json_dumpb(root, NULL, 0, JSON_COMPACT);
    size = length <= most ? json_dumpb(root, (char *)data, most, JSON_COMPACT) : size;
    json_decref(root);
    return size;
}

#endif
